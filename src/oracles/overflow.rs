//! Checks whether the reference overflows or overruns an array on a case larger than it was written for.

use super::second_opinion::{Dispute, SecondOpinion};
use crate::evidence::Opinion;
use crate::formatted::Formatted;
use crate::lazy_build::{LazyBuild, run_once};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::Result;
use twinfall_core::text::words;
use twinfall_exec::{End, Limits, Program, Run, sanitizer};
use twinfall_format::{Case, CaseSpec, Format};

/// A line that overflows on tiny cases does so on purpose, as a hash does. This many are run to find such lines.
const TINY_CASES: usize = 30;
/// The most bytes of a tiny case. A longer input may have 32 cells, on which a brute force's
/// `1 << n` overflows.
const MAX_TINY_BYTES: usize = 32;
const TINY_TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct OverflowCheck {
    reference: Arc<Program>,
    /// The reference with sanitizers, which reports call its checked build.
    checked: LazyBuild,
    limits: Limits,
    /// The reference is marked as an accepted solution.
    pub is_accepted: bool,
    /// The reference has already given an answer that was the candidate's number cut to 32 or 64
    /// bits. Sanitizers do not report such a cut.
    has_wrapped: AtomicBool,
    /// The lines that overflow on purpose, by the digest of the format whose tiny cases showed them.
    intended: Mutex<BTreeMap<String, BTreeSet<String>>>,
}

/// Whether the reference's answer is sound, if that can be told, and the reason.
type Soundness = (Option<bool>, String);

impl SecondOpinion for OverflowCheck {
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>> {
        let (&Dispute { case, given, answer, output, .. }, format) =
            (dispute, &dispute.format.format);
        if is_tiny(format, case) {
            return Ok(None);
        }
        let mut known = format.small_maxima();
        let is_usual = case.maxima.is_within(&known) || case.maxima.is_within(given);
        known.widen(given);
        let (is_sound, why) = if self.is_accepted {
            (Some(true), "it is marked as accepted".into())
        } else if self.reference.is_python() {
            (Some(true), "Python neither overflows nor overruns".into())
        } else if is_wrapped(answer, output) {
            self.has_wrapped.store(true, Relaxed);
            (Some(false), "its answer is the solution's, cut to a machine integer".into())
        } else if !is_usual && self.has_wrapped.load(Relaxed) {
            (Some(false), "it has cut an answer to a machine integer before".into())
        } else {
            self.run_checked(dispute.format, &case.text, answer)?
        };
        let maxima = [known, format.small_maxima(), format.tiny_maxima()];
        let rule = maxima.iter().find_map(|it| format.rule_against(&case.maxima, it));
        let cure = rule.map(|it| format!(" To leave such cases out, give --where '{it}'."));
        let text = |verdict: &str| {
            format!(
                "The case may be larger than those that the reference was written for. {} {verdict}, since {why}.{}",
                self.reference.name,
                cure.unwrap_or_default()
            )
        };
        Ok(match is_sound.unwrap_or(is_usual) {
            true if is_usual => None,
            true => Some(Opinion::Believed(text("is believed"))),
            false => Some(Opinion::Doubted(text("may be the one that is wrong"))),
        })
    }
}

impl OverflowCheck {
    pub fn new(
        reference: Arc<Program>,
        checked: LazyBuild,
        limits: Limits,
        is_accepted: bool,
    ) -> Self {
        let (has_wrapped, intended) = Default::default();
        let limits = Limits { stderr: sanitizer::STDERR_BYTES, ..limits };
        Self { reference, checked, limits, is_accepted, has_wrapped, intended }
    }

    /// Whether the reference gives this answer without undefined behaviour. True if it cannot be checked.
    pub fn is_defined(&self, format: &Formatted, input: &[u8], answer: &[u8]) -> Result<bool> {
        Ok(self.reference.is_python()
            || self.checked.if_it_builds()?.is_none()
            || self.run_checked(format, input, answer)?.0 == Some(true))
    }

    fn run_checked(&self, format: &Formatted, input: &[u8], answer: &[u8]) -> Result<Soundness> {
        let Some(program) = self.checked.if_it_builds()? else {
            let why = "it cannot be built with checks for overflow; if it is an accepted solution, name it correct.*";
            return Ok((None, why.into()));
        };
        let program = Arc::new(sanitizer::lenient(&program));
        let run = run_once(&program, input, self.limits)?;
        let mut tripped = tripped_lines(&run);
        if !tripped.is_empty() {
            let mut intended = self.intended.lock();
            if !intended.contains_key(&format.digest) {
                let lines = self.trip_on_tiny_cases(&format.format, &program)?;
                intended.insert(format.digest.clone(), lines);
            }
            tripped.retain(|it| !intended[&format.digest].contains(it));
        }
        Ok(match (tripped.first(), stopped_at(&run)) {
            (Some(_), Some(site)) => (Some(false), format!("its checked build finds {site}")),
            (Some(place), None) => (Some(false), format!("it overflows at {place}")),
            (None, Some(site)) => {
                (None, format!("its checked build finds {site} on tiny cases too"))
            }
            _ if run.end != End::Exited(0) => (None, format!("its checked build {}", run.end)),
            _ if run.stdout != answer => {
                (Some(false), "its checked build gives another answer".into())
            }
            _ => (Some(true), "it passes the case with overflow and bounds checked".into()),
        })
    }

    fn trip_on_tiny_cases(
        &self,
        format: &Format,
        program: &Arc<Program>,
    ) -> Result<BTreeSet<String>> {
        let mut lines = BTreeSet::new();
        let cases = (0..20 * TINY_CASES as u64).filter_map(|index| {
            let aim = CaseSpec { size: Size::Small, index, constants: &[] };
            format.generate(&mut Choices::seeded(0, index), aim).ok()
        });
        for case in cases.filter(|it| is_tiny(format, it)).take(TINY_CASES) {
            let run = run_once(program, &case.text, self.limits.within(TINY_TIME_LIMIT))?;
            lines.extend(tripped_lines(&run));
            // A case of a guessed format may be invalid, and then the others are likely to hang too.
            if run.end.is_time_out() {
                break;
            }
        }
        Ok(lines)
    }
}

/// Whether a case is too small for a brute force to overflow on. A failure on it need not wait for
/// the reference's sanitized build.
fn is_tiny(format: &Format, case: &Case) -> bool {
    case.text.len() <= MAX_TINY_BYTES && case.maxima.is_within(&format.tiny_maxima())
}

/// The error and the line at which a sanitizer stopped a run.
fn stopped_at(run: &Run) -> Option<String> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    sanitizer::Report::find(&stderr).filter(|_| run.end != End::Exited(0)).map(|it| it.site())
}

/// The lines at which a run of the checked build overflowed or was stopped.
fn tripped_lines(run: &Run) -> BTreeSet<String> {
    let overflows = sanitizer::overflows(&String::from_utf8_lossy(&run.stderr));
    overflows.into_iter().chain(stopped_at(run)).collect()
}

/// Whether, at the first difference, the reference's number is the candidate's cut to 32 or 64 bits.
fn is_wrapped(answer: &[u8], output: &[u8]) -> bool {
    let number = |word| str::from_utf8(word).ok()?.parse::<i128>().ok();
    let pair = words(answer).zip(words(output)).find(|(kept, whole)| kept != whole);
    pair.and_then(|(kept, whole)| number(kept).zip(number(whole))).is_some_and(|(kept, whole)| {
        // An unsigned cut of a negative output is more likely the candidate's own overflow.
        let unsigned = if whole > 0 { (whole as u32).into() } else { whole };
        kept != whole && [(whole as i32).into(), (whole as i64).into(), unsigned].contains(&kept)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_counts_as_wrapped() {
        assert!(is_wrapped(b"7 -2147483648", b"7 2147483648") && is_wrapped(b"5", b"4294967301"));
        assert!(!is_wrapped(b"2147483648", b"-2147483648") && !is_wrapped(b"5", b"6"));
    }
}
