//! Whether a reference's answer can be believed on a case that it was not written for.

use crate::verdict::Novelty;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::words;
use twinfall_exec::{BuildOptions, End, Job, Limits, Program, Run, Runner, sanitizer};
use twinfall_format::{Case, CaseSpec, Format, Maxima};

/// So many tiny cases show which lines overflow on purpose. They are sought among twenty times as many.
const TINY_CASES: usize = 30;
/// A longer input may have 32 cells, which is too many for `1 << n`.
const TINY_BYTES: usize = 32;
const TINY_TIME: Duration = Duration::from_secs(2);

/// The reference's build with overflow and bounds checked.
struct Checked {
    program: Arc<Program>,
    /// The places at which it overflows on tiny cases too, as a hash does.
    meant: Option<BTreeSet<String>>,
}

pub struct Trust {
    reference: Arc<Program>,
    /// What its checked build is made from.
    source: (PathBuf, BuildOptions),
    limits: Limits,
    /// It is marked as accepted.
    pub is_accepted: bool,
    /// It has shown a conversion to a narrower type, which the checked build cannot see.
    has_wrapped: AtomicBool,
    /// Holds the user's own cases.
    given: Mutex<Maxima>,
    /// It is built when it is first needed, and is `None` inside if there can be none.
    checked: Mutex<Option<Option<Checked>>>,
}

impl Trust {
    pub fn new(
        reference: &Arc<Program>,
        path: PathBuf,
        options: BuildOptions,
        limits: Limits,
        is_accepted: bool,
    ) -> Self {
        let options =
            BuildOptions { sanitize: true, standard: reference.standard.clone(), ..options };
        let (reference, (has_wrapped, given, checked)) =
            (Arc::clone(reference), Default::default());
        Self {
            reference,
            source: (path, options),
            limits,
            is_accepted,
            has_wrapped,
            given,
            checked,
        }
    }

    /// The same, for the cases of another format.
    pub fn anew(&self) -> Self {
        Self::new(
            &self.reference,
            self.source.0.clone(),
            self.source.1.clone(),
            self.limits,
            self.is_accepted,
        )
    }

    /// Whether the reference gives this answer without undefined behaviour, as far as that can be told.
    pub fn is_defined(&self, format: &Format, input: &[u8], answer: &[u8]) -> Result<bool> {
        if self.reference.is_python() {
            return Ok(true);
        }
        let (is_sound, _) = self.check(format, input, answer)?;
        let has_no_checks =
            matches!(*self.checked.lock().unwrap_or_else(PoisonError::into_inner), Some(None));
        Ok(is_sound.unwrap_or(has_no_checks))
    }

    pub fn note_given(&self, maxima: &Maxima) {
        self.given.lock().unwrap_or_else(PoisonError::into_inner).widen(maxima);
    }

    /// `None` if the case is like those that the reference was written for, and nothing speaks against
    /// its `answer`. `output` is the candidate's.
    pub fn novelty(
        &self,
        format: &Format,
        case: &Case,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Option<Novelty>> {
        if is_tiny(format, case) {
            return Ok(None);
        }
        let mut known = format.small_maxima();
        let given = self.given.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let is_usual = case.maxima.is_within(&known) || case.maxima.is_within(&given);
        known.widen(&given);
        let name = &self.reference.name;
        let (is_sound, why) = match () {
            () if self.is_accepted => (Some(true), "it is marked as accepted".into()),
            () if self.reference.is_python() => {
                (Some(true), "Python neither overflows nor overruns".into())
            }
            () if is_wrapped(answer, output) => {
                self.has_wrapped.store(true, Relaxed);
                (Some(false), "its answer is the solution's, cut to a machine integer".into())
            }
            () if !is_usual && self.has_wrapped.load(Relaxed) => {
                (Some(false), "it has cut an answer to a machine integer before".into())
            }
            () => self.check(format, &case.text, answer)?,
        };
        let is_trusted = is_sound.unwrap_or(is_usual);
        if is_trusted && is_usual {
            return Ok(None);
        }
        let verdict = if is_trusted { "is believed" } else { "may be the one that is wrong" };
        let rule = [known, format.small_maxima(), format.tiny_maxima()]
            .iter()
            .find_map(|it| format.rule_against(&case.maxima, it));
        let cure = rule.map(|rule| format!(" To leave such cases out, give --where '{rule}'."));
        let remark = format!(
            "The case is new to the reference: it may be larger than those that it was written for. {name} {verdict}, since {why}.{}",
            cure.unwrap_or_default()
        );
        Ok(Some(Novelty { is_trusted, remark }))
    }

    /// Whether the checked build bears an answer out, if there is one, and the reason.
    fn check(
        &self,
        format: &Format,
        input: &[u8],
        answer: &[u8],
    ) -> Result<(Option<bool>, String)> {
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
            return Ok((None, why.into()));
        };
        let run = run(&checked.program, input, self.limits)?;
        let tripped = tripped_lines(&run);
        if !tripped.is_empty() && checked.meant.is_none() {
            checked.meant = Some(self.meant_lines(format, &checked.program)?);
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let stop = sanitizer::Report::find(&stderr).filter(|_| run.end != End::Exited(0));
        Ok(match (tripped.difference(checked.meant.as_ref().unwrap_or(&tripped)).next(), stop) {
            (Some(_), Some(stop)) => {
                (Some(false), format!("its checked build finds {}", stop.site()))
            }
            (Some(place), None) => (Some(false), format!("it overflows at {place}")),
            (None, Some(stop)) => {
                (None, format!("its checked build finds {} on tiny cases too", stop.site()))
            }
            _ if run.end != End::Exited(0) => (None, format!("its checked build {}", run.end)),
            _ if run.stdout != answer => {
                (Some(false), "its checked build gives another answer".into())
            }
            _ => (Some(true), "it passes the case with overflow and bounds checked".into()),
        })
    }

    fn meant_lines(&self, format: &Format, program: &Arc<Program>) -> Result<BTreeSet<String>> {
        let mut lines = BTreeSet::new();
        let cases = (0..20 * TINY_CASES as u64).filter_map(|index| {
            let aim = CaseSpec { size: Size::Small, index, constants: &[] };
            format.generate(&mut Choices::seeded(0, index), aim).ok()
        });
        for case in cases.filter(|it| is_tiny(format, it)).take(TINY_CASES) {
            let run = run(program, &case.text, self.limits.within(TINY_TIME))?;
            lines.extend(tripped_lines(&run));
            // A guessed case may not be valid, and then the others are likely to hang too.
            if run.end.is_time_out() {
                break;
            }
        }
        Ok(lines)
    }
}

fn run(program: &Arc<Program>, input: &[u8], limits: Limits) -> Result<Run> {
    let limits = Limits { stderr: sanitizer::STDERR_BYTES, ..limits };
    let jobs = [Job { input, ..Job::default() }];
    Ok(Runner::new(program, &Arc::default())?
        .run(&jobs, Policy::new(limits, Start::Fresh))?
        .swap_remove(0))
}

/// No brute force overflows on such a case, so a failure on it need not wait for the checked build.
fn is_tiny(format: &Format, case: &Case) -> bool {
    case.text.len() <= TINY_BYTES && case.maxima.is_within(&format.tiny_maxima())
}

/// Where a run of the checked build overflowed, and where it was stopped.
fn tripped_lines(run: &Run) -> BTreeSet<String> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let stop = sanitizer::Report::find(&stderr).filter(|_| run.end != End::Exited(0));
    sanitizer::overflows(&stderr).into_iter().chain(stop.map(|it| it.site())).collect()
}

/// Whether the first word that differs is what a machine integer keeps of the output's.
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
