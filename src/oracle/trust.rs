//! Whether a reference's answer can be believed on a case that it was not written for.

use crate::harness::Novelty;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{BuildOptions, End, Job, Limits, Program, Run, Runner, sanitizer};
use twinfall_format::{Aim, Case, Extent, Format};

/// So many small cases show which lines overflow on purpose. They are sought among ten times as many.
const SMALL_CASES: usize = 30;

/// The reference's build with overflow and bounds checked.
struct Checked {
    program: Arc<Program>,
    /// The places at which it overflows on small cases too, as a hash does.
    meant: Option<BTreeSet<String>>,
}

pub struct Trust {
    reference: Arc<Program>,
    /// What its checked build is made from.
    source: (PathBuf, BuildOptions),
    limits: Limits,
    /// It is marked as accepted.
    pub is_accepted: bool,
    /// Holds the user's own cases.
    given: Mutex<Extent>,
    /// It is built when it is first needed, and is `None` inside if there can be none.
    checked: Mutex<Option<Option<Checked>>>,
}

impl Trust {
    pub fn new(
        reference: &Arc<Program>,
        path: PathBuf,
        options: BuildOptions,
        limits: Limits,
    ) -> Self {
        let is_accepted = reference.name.to_lowercase().starts_with("correct");
        let options =
            BuildOptions { sanitize: true, standard: reference.standard.clone(), ..options };
        let (reference, (given, checked)) = (Arc::clone(reference), Default::default());
        Self { reference, source: (path, options), limits, is_accepted, given, checked }
    }

    pub fn note_given(&self, extent: &Extent) {
        self.given.lock().unwrap_or_else(PoisonError::into_inner).widen(extent);
    }

    /// `None` if the case is like those that the reference was written for.
    pub fn novelty(&self, format: &Format, case: &Case, answer: &[u8]) -> Result<Option<Novelty>> {
        let mut known = format.small_extent();
        let given = self.given.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if case.extent.is_within(&known) || case.extent.is_within(&given) {
            return Ok(None);
        }
        known.widen(&given);
        let name = &self.reference.name;
        let (is_trusted, why) = match () {
            () if self.is_accepted => (true, "it is marked as accepted".into()),
            () if self.reference.is_python() => {
                (true, "Python neither overflows nor overruns".into())
            }
            () => self.check(format, &case.text, answer)?,
        };
        let verdict = if is_trusted { "is believed" } else { "may be the one that is wrong" };
        let rule = [known, format.small_extent()]
            .iter()
            .find_map(|it| format.rule_against(&case.extent, it));
        let cure = rule.map(|rule| format!(" To leave such cases out, give --where '{rule}'."));
        let remark = format!(
            "The case is new to the reference: it is larger than those that a brute force is written for. {name} {verdict}, since {why}.{}",
            cure.unwrap_or_default()
        );
        Ok(Some(Novelty { is_trusted, remark }))
    }

    /// Whether the checked build bears an answer out, and the reason.
    fn check(&self, format: &Format, input: &[u8], answer: &[u8]) -> Result<(bool, String)> {
        let mut built = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        if built.is_none() {
            *built = Some(match twinfall_exec::build(&self.source.0, &self.source.1) {
                Ok(it) => Some(Checked { program: Arc::new(sanitizer::lenient(&it)), meant: None }),
                Err(Error::Usage(_)) => None,
                Err(error) => return Err(error),
            });
        }
        let Some(Some(checked)) = &mut *built else {
            let why = "it cannot be built with checks for overflow; if it is an accepted solution, name it correct.*";
            return Ok((false, why.into()));
        };
        let run = self.run(&checked.program, input)?;
        let stderr = String::from_utf8_lossy(&run.stderr);
        if run.end != End::Exited(0) {
            let site = sanitizer::Report::find(&stderr).map(|it| format!("finds {}", it.site()));
            return Ok((
                false,
                format!("its checked build {}", site.unwrap_or(run.end.to_string())),
            ));
        }
        let overflows = sanitizer::overflows(&stderr);
        if !overflows.is_empty() && checked.meant.is_none() {
            checked.meant = Some(self.meant_overflows(format, &checked.program)?);
        }
        Ok(match overflows.difference(checked.meant.as_ref().unwrap_or(&overflows)).next() {
            Some(place) => (false, format!("it overflows at {place}")),
            None if run.stdout != answer => {
                (false, "its checked build gives another answer".into())
            }
            None => (true, "it passes the case with overflow and bounds checked".into()),
        })
    }

    fn meant_overflows(&self, format: &Format, program: &Arc<Program>) -> Result<BTreeSet<String>> {
        let (small, mut places) = (format.small_extent(), BTreeSet::new());
        let cases = (0..10 * SMALL_CASES as u64).filter_map(|index| {
            let aim = Aim { size: Size::Small, index, constants: &[] };
            format.generate(&mut Choices::seeded(0, index), aim).ok()
        });
        for case in cases.filter(|it| it.extent.is_within(&small)).take(SMALL_CASES) {
            let run = self.run(program, &case.text)?;
            places.extend(sanitizer::overflows(&String::from_utf8_lossy(&run.stderr)));
        }
        Ok(places)
    }

    fn run(&self, program: &Arc<Program>, input: &[u8]) -> Result<Run> {
        let limits = Limits { stderr: sanitizer::STDERR_BYTES, ..self.limits };
        let jobs = [Job { input, ..Job::default() }];
        Ok(Runner::new(program, &Arc::default())?
            .run(&jobs, Policy::new(limits, Start::Fresh))?
            .swap_remove(0))
    }
}
