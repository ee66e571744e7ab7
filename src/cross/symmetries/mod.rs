//! Objects to an output that breaks a symmetry which the solution mostly keeps. For example, it
//! prints the same for a list and for its reverse on the samples and on 97 of 100 other inputs, but
//! not on this one.
//!
//! The format suggests the symmetries. One that fails on a sample is dropped at once. The others
//! are tried on the search's cases, and the first break of each leads to its [trial](trial).

mod effect;
mod inputs;
#[cfg(test)]
mod tests;
mod trial;

use super::{Answered, CrossCheck, Runs, Setting};
use crate::evidence::Contrast;
use crate::formatted::Formatted;
use crate::oracles::Objection;
use crate::oracles::judges::Judges;
use crate::oracles::programs::ProgramOracle;
use effect::Effect;
use inputs::MAX_SMALL_BYTES;
use parking_lot::{Mutex, MutexGuard};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};
use trial::{Grounds, Record, Solver, Stop, Subject, Trials};
use twinfall_core::error::Result;
use twinfall_format::{Image, Symmetry, SymmetryKind};

/// A search runs this many images of a small case, and one of a larger case.
const IMAGES_PER_SMALL_CASE: usize = 2;
/// A search makes no image of a larger input, since that would take longer than running it.
const MAX_SEARCHED_BYTES: usize = 256 << 10;

/// A symmetry, and what is known about it so far.
struct Claim {
    symmetry: Symmetry,
    /// Holds `None` if the samples speak against it.
    effect: OnceLock<Option<Effect>>,
    /// Holds `None` if it has failed its trial.
    record: OnceLock<Option<Record>>,
}

impl Claim {
    fn is_refuted(&self) -> bool {
        self.effect.get() == Some(&None) || self.record.get() == Some(&None)
    }

    fn has_passed_trial(&self) -> bool {
        matches!(self.record.get(), Some(Some(_)))
    }
}

struct Symmetries {
    formatted: Arc<Formatted>,
    judges: Arc<Judges>,
    are_inputs_valid: bool,
    claims: OnceLock<Vec<Claim>>,
    trials: Mutex<Trials>,
}

pub fn new(setting: &Arc<Setting>) -> Option<Box<dyn CrossCheck>> {
    let Setting { spec, judges, .. } = &**setting;
    let formatted = setting.format.as_ref().filter(|_| setting.is_format_saved())?;
    let has_one_answer = !judges.allows_any_answer() && judges.checkers.programs.is_empty();
    let are_inputs_valid = setting.is_format_sure;
    let grounds = Grounds { are_inputs_valid, has_reference: spec.reference.is_some() };
    // The copy of the judges gives no warnings about outputs that the user never sees.
    let check = || Symmetries::new(formatted, &judges.apart(), grounds);
    // Other solutions are surer witnesses, and the first suspect would silence them.
    let is_alone = setting.other_solutions().is_empty();
    (has_one_answer && is_alone && !judges.samples.is_empty()).then(|| Box::new(check()) as _)
}

impl Solver for Runs {
    fn output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.candidate(input)
    }

    fn quick_output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.candidate_warm(input)
    }

    fn is_search_over(&self) -> bool {
        Runs::is_search_over(self)
    }
}

impl CrossCheck for Symmetries {
    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>> {
        if case.is_searched {
            self.try_a_few(case, runs)
        } else {
            self.try_all(case, runs.is_shrinking(), runs)
        }
    }
}

impl Symmetries {
    fn new(formatted: &Arc<Formatted>, judges: &Arc<Judges>, grounds: Grounds) -> Self {
        let trials = Mutex::new(Trials::new(formatted, judges, grounds));
        let are_inputs_valid = grounds.are_inputs_valid;
        let (formatted, judges) = (Arc::clone(formatted), Arc::clone(judges));
        Self { formatted, judges, are_inputs_valid, claims: OnceLock::new(), trials }
    }

    fn open_claims(&self) -> Vec<&Claim> {
        let claim = |symmetry| Claim { symmetry, effect: OnceLock::new(), record: OnceLock::new() };
        let list = || self.formatted.whole.symmetries().into_iter().map(claim).collect();
        self.claims.get_or_init(list).iter().filter(|it| !it.is_refuted()).collect()
    }

    /// The value of `known`, which `find` works out if no thread has done so. `None` if there is no
    /// time for that. A search does not wait for another thread's trial either.
    fn settled<T: Copy>(
        &self,
        known: &OnceLock<Option<T>>,
        subject: &mut Subject<'_>,
        find: impl FnOnce(&mut Trials, &mut Subject<'_>) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>> {
        let lock = || -> Option<MutexGuard<'_, Trials>> {
            if subject.is_searched { self.trials.try_lock() } else { Some(self.trials.lock()) }
        };
        if let Some(mut trials) = known.get().is_none().then(lock).flatten() {
            match find(&mut trials, subject) {
                Ok(found) => _ = known.set(found),
                Err(Stop::OutOfTime) => {}
                Err(Stop::Error(error)) => return Err(error),
            }
        }
        Ok(known.get().copied().flatten())
    }

    fn effect(&self, claim: &Claim, subject: &mut Subject<'_>) -> Result<Option<Effect>> {
        self.settled(&claim.effect, subject, |trials, it| {
            trials.effect_on_samples(&claim.symmetry, it)
        })
    }

    /// The input chooses which images are run, so that a seed leads to the same ones again.
    fn try_a_few(&self, case: &Answered<'_>, solver: &mut dyn Solver) -> Result<Option<Objection>> {
        let mut images_left = match case.input.len() {
            ..=MAX_SMALL_BYTES => IMAGES_PER_SMALL_CASE,
            bytes if bytes <= MAX_SEARCHED_BYTES => 1,
            _ => return Ok(None),
        };
        let (claims, subject) = (self.open_claims(), &mut Subject { solver, is_searched: true });
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(case.input);
        let [first, variant] = [hash >> 32, hash & 0xffff].map(|it| it as usize);
        for claim in claims.iter().cycle().skip(first % claims.len().max(1)).take(claims.len()) {
            let Some(effect) = self.effect(claim, subject)? else { continue };
            let variant = variant % claim.symmetry.variants();
            let image = trial::image(&self.formatted, case.input, &claim.symmetry, variant);
            let Some(image) = image else { continue };
            let objection = self.compare(case, claim, effect, image, subject)?;
            images_left -= 1;
            if objection.is_some() || images_left == 0 {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    /// Symmetries that have passed their trial go first. Shrinking needs no others, since the case
    /// that it began with broke one of those.
    fn try_all(
        &self,
        case: &Answered<'_>,
        is_shrinking: bool,
        solver: &mut dyn Solver,
    ) -> Result<Option<Objection>> {
        let (mut claims, subject) =
            (self.open_claims(), &mut Subject { solver, is_searched: false });
        claims.retain(|it| it.has_passed_trial() || !is_shrinking);
        claims.sort_by_key(|it| !it.has_passed_trial());
        for claim in claims {
            let Some(effect) = self.effect(claim, subject)? else { continue };
            for variant in (0..claim.symmetry.variants()).take_while(|_| !claim.is_refuted()) {
                let image = trial::image(&self.formatted, case.input, &claim.symmetry, variant);
                let Some(image) = image else { continue };
                if let Some(objection) = self.compare(case, claim, effect, image, subject)? {
                    return Ok(Some(objection));
                }
            }
        }
        Ok(None)
    }

    /// Runs one image of the case, and objects if that breaks a symmetry which passes its trial.
    fn compare(
        &self,
        case: &Answered<'_>,
        claim: &Claim,
        effect: Effect,
        image: Image,
        subject: &mut Subject<'_>,
    ) -> Result<Option<Objection>> {
        let breaks = |it: &Vec<u8>| !effect.holds(&self.judges, case.output, it, image.amount);
        let Some(output) = subject.solver.output(&image.text)?.filter(breaks) else {
            return Ok(None);
        };
        let record = self.settled(&claim.record, subject, |trials, it| {
            trials.record(&claim.symmetry, effect, it)
        })?;
        let Some(record) = record else { return Ok(None) };
        let is_valid = self.judges.validators.is_empty()
            || ProgramOracle::new(&self.judges)?.is_valid(&image.text)? == Some(true);
        Ok(is_valid.then(|| self.objection(&claim.symmetry, effect, record, image, output)))
    }

    fn objection(
        &self,
        symmetry: &Symmetry,
        effect: Effect,
        record: Record,
        image: Image,
        output: Vec<u8>,
    ) -> Objection {
        let (Symmetry { phrase, .. }, Record { kept, cases }, verb) =
            (symmetry, record, effect.verb());
        let note = format!(
            "On the samples and on {kept} of {cases} other inputs, {phrase} {verb}. Here it does not."
        );
        let allowed = if self.are_inputs_valid { "" } else { " and allows both inputs" };
        let doubt = format!(
            "If the problem has this symmetry{allowed}, one of the two outputs is wrong. Work both out by hand, or give a brute force with --reference."
        );
        let title = title(symmetry.kind, image.amount);
        Objection {
            site: "symmetry".into(),
            notes: vec![note],
            doubt: Some(doubt),
            contrasts: vec![Contrast { title, input: Some(image.text), output }],
        }
    }
}

/// Heads an image in the report.
fn title(kind: SymmetryKind, amount: i64) -> String {
    match kind {
        SymmetryKind::Reorder => "Reordered".into(),
        SymmetryKind::Reverse => "Reversed".into(),
        SymmetryKind::Renumber => "Renumbered".into(),
        SymmetryKind::Swap => "Swapped".into(),
        SymmetryKind::Transpose => "Transposed".into(),
        SymmetryKind::Rename => "Renamed".into(),
        SymmetryKind::Mirror => "Mirrored".into(),
        SymmetryKind::Shift => format!("Shifted by {amount}"),
        SymmetryKind::Scale => format!("Multiplied by {amount}"),
    }
}
