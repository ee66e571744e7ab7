//! The programs and settings that judge a user's own problem.

use super::Comparison;
use super::any_answer::{AnyAnswer, Mismatch};
use super::checker::Checkers;
use super::function::WRITE_CHECKER;
use super::kattis::DefaultValidator;
use super::reals::{ALWAYS_ACCEPTED, is_surely_near};
use super::validators::Validators;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use twinfall_core::notices::Notices;
use twinfall_core::policy::Start;
use twinfall_core::text::words;
use twinfall_exec::{End, Limits, Program, Run};

/// The user is warned if the reference's first answers, this many of them, are all empty.
const EMPTY_ANSWERS: u64 = 5;

/// A sample's answer with more decimals than this comes from no floating-point type, so the problem
/// may want every digit.
const MAX_ROUNDED_DECIMALS: usize = 40;

/// The reference is allowed at least this much time for a case, even if the search's time is nearly
/// up.
pub(super) const MIN_REFERENCE_TIME: Duration = Duration::from_secs(1);

/// One of the problem's own inputs, with the answer that came with it.
pub struct Sample {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

/// The programs and settings that judge a problem. All threads share them.
#[derive(Default)]
pub struct Judges {
    pub problem: String,
    pub reference: Option<Arc<Program>>,
    /// A judge has accepted the reference, so it is trusted on any valid input.
    pub is_reference_accepted: bool,
    pub validators: Validators,
    pub checkers: Checkers,
    pub comparison: Comparison,
    /// Compares the outputs if `comparison` is [`Comparison::Kattis`].
    pub default_validator: DefaultValidator,
    pub tolerance: Option<f64>,
    /// The judge or the user has said how outputs are compared, or there is a checker. So no other
    /// output than those that it accepts can be right.
    pub has_unique_answers: bool,
    /// Says that the statement allows several answers, and quotes it.
    pub any_answer: Option<String>,
    /// The comparison of `--any-answer`, if that was given.
    pub by_first_words: Option<Arc<AnyAnswer>>,
    pub samples: Arc<[Sample]>,
    /// The most digits after the point in the samples' answers. `None` if they have no real number.
    pub sample_decimals: Option<usize>,
    pub limits: Limits,
    pub notices: Arc<Notices>,
    /// How many of the reference's first answers were empty. An answer that is not empty sets it above [`EMPTY_ANSWERS`].
    pub empty_answers: AtomicU64,
    /// The reference has given an answer that is not empty.
    pub has_printed: AtomicBool,
    /// Several generators share the search's time.
    pub shares_time: bool,
    pub has_timed_out: AtomicBool,
    pub has_accepted_other_integer: AtomicBool,
    pub has_accepted_other_real: AtomicBool,
    /// What [`Self::apart`] gives. All its users share one copy, and so its warm runners.
    pub apart: OnceLock<Arc<Self>>,
}

impl Judges {
    /// A copy for inputs that may be invalid. Its warnings are dropped, and its crashes do not turn off the original's warm runners.
    pub fn apart(&self) -> Arc<Self> {
        Arc::clone(self.apart.get_or_init(|| Arc::new(self.independent_copy())))
    }

    fn independent_copy(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            reference: self.reference.as_ref().map(|it| Arc::new(it.independent_copy())),
            validators: self.validators.apart(),
            checkers: self.checkers.apart(),
            default_validator: self.default_validator,
            comparison: self.comparison,
            tolerance: self.tolerance,
            is_reference_accepted: self.is_reference_accepted,
            has_unique_answers: self.has_unique_answers,
            any_answer: self.any_answer.clone(),
            by_first_words: self.by_first_words.clone(),
            samples: Arc::clone(&self.samples),
            sample_decimals: self.sample_decimals,
            limits: self.limits,
            ..Self::default()
        }
    }

    /// Whether an output can be checked on an input that has no saved answer.
    pub fn can_check_any_input(&self) -> bool {
        self.reference.is_some() || !self.checkers.programs.is_empty()
    }

    pub fn reference_name(&self) -> &str {
        self.reference.as_ref().map_or("", |it| &it.name)
    }

    pub fn reference_source(&self) -> &str {
        self.reference.as_ref().map_or("", |it| it.source())
    }

    /// Whether an output that differs from the answer may be another right one.
    pub fn allows_any_answer(&self) -> bool {
        (self.any_answer.is_some() && !self.has_unique_answers) || self.by_first_words.is_some()
    }

    /// What `--any-answer` has against an output. `None` without that option too.
    pub fn mismatch(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        self.by_first_words.as_ref()?.mismatch(input, answer, output, &|a, b| self.accepts(a, b))
    }

    /// Whether the problem's answers are real numbers, it states no tolerance, and any would accept `actual`.
    pub fn is_same_real(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.sample_decimals.is_some_and(|it| it <= MAX_ROUNDED_DECIMALS)
            && self.tolerance.is_none()
            && !self.has_unique_answers
            && is_surely_near(expected, actual)
    }

    fn accepts_as_reals(&self, expected: &[u8], actual: &[u8]) -> bool {
        let is_accepted = self.sample_decimals.is_some()
            && self.comparison.accepts(Some(ALWAYS_ACCEPTED), expected, actual)
            && words(expected)
                .zip(words(actual))
                .all(|(a, b)| self.comparison.accepts(None, a, b) || self.is_same_real(a, b));
        if is_accepted && !self.has_accepted_other_real.swap(true, Relaxed) {
            self.notices.warn(format!(
                "the answers are real numbers, so an absolute or relative error of up to {ALWAYS_ACCEPTED:e} passes: give the statement's own with --tolerance"
            ));
        }
        is_accepted
    }

    /// Whether an output matches the answer, if there is no checker.
    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        if self.comparison == Comparison::Kattis {
            return self.default_validator.accepts(expected, actual);
        }
        let is_accepted = self.comparison.accepts(self.tolerance, expected, actual);
        let integer = |word| str::from_utf8(word).ok()?.parse::<i128>().ok();
        let differing = |(a, b)| Some((integer(a)?, integer(b)?)).filter(|(a, b)| a != b);
        if is_accepted
            && self.tolerance.is_some()
            && let Some((a, b)) = words(expected).zip(words(actual)).find_map(differing)
            && !self.has_accepted_other_integer.swap(true, Relaxed)
        {
            self.notices.warn(format!(
                "--tolerance accepted the integer {b} for {a}: if integers must be exact, leave it out, or {WRITE_CHECKER}"
            ));
        }
        is_accepted || self.accepts_as_reals(expected, actual)
    }

    /// When to stop the reference so that it does not hold up the search's end. Until it has answered or
    /// timed out once, it gets its whole time limit.
    pub(super) fn reference_deadline(
        &self,
        start: Start,
        search: Option<Instant>,
    ) -> Option<Instant> {
        let (now, has_timed_out) = (Instant::now(), self.has_timed_out.load(Relaxed));
        let left = search?.saturating_duration_since(now);
        let has_answered = self.empty_answers.load(Relaxed) > 0;
        match start {
            Start::Checked if self.shares_time => Some(now + (left / 2).max(MIN_REFERENCE_TIME)),
            Start::Checked if has_answered => Some(now + left.max(MIN_REFERENCE_TIME)),
            _ => has_timed_out.then(|| now + left.max(MIN_REFERENCE_TIME)),
        }
    }

    pub fn watch_for_silence(&self, answer: &Run) {
        if !answer.stdout.trim_ascii().is_empty() {
            self.empty_answers.fetch_max(EMPTY_ANSWERS + 1, Relaxed);
            self.has_printed.store(true, Relaxed);
        } else if answer.end == End::Exited(0)
            && self.empty_answers.fetch_add(1, Relaxed) + 1 == EMPTY_ANSWERS
        {
            self.notices.warn(format!(
                "the reference {} has printed nothing so far: its output is always empty, or goes to a file",
                self.reference_name()
            ));
        }
    }

    /// Whether the reference seems to print nothing whatever its input, as when it writes to a file.
    pub fn is_reference_silent(&self) -> bool {
        let opens_file = self.reference.as_ref().is_some_and(|it| it.file_io_hint().is_some());
        self.samples.is_empty()
            && !self.has_printed.load(Relaxed)
            && (opens_file || self.has_answered())
    }

    /// Whether the reference has given an answer that is not empty, or the user has already been
    /// warned that it prints nothing.
    pub fn has_answered(&self) -> bool {
        self.empty_answers.load(Relaxed) >= EMPTY_ANSWERS
    }
}
