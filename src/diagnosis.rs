//! What is known of why a candidate goes wrong on a case. `diagnose/` works it out.

#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub near: Option<Near>,
    /// The input with `?` for each value that could be anything. `None` if there is no such value.
    pub pattern: Option<Vec<u8>>,
    pub condition: Option<Condition>,
    /// The likeliest first.
    pub lines: Vec<Line>,
    /// The text to which `lines` refer.
    pub source: String,
    pub fix: Option<Fix>,
    pub debug_output: Option<DebugOutput>,
    /// Sentences that say why a part is missing.
    pub notes: Vec<String>,
    /// The user has asked for it, with `twinfall why`. Otherwise it has only what was cheap.
    pub is_thorough: bool,
}

/// An input that is close to the failing one, and on which the candidate does not go wrong.
#[derive(Clone, Debug)]
pub struct Near {
    pub input: Vec<u8>,
    /// Completes "it passes if", as `-1 is 0` does. `None` if more than one value differs.
    pub change: Option<String>,
    /// The output was compared with an answer. Otherwise the run is only known to end well.
    pub is_checked: bool,
}

/// Something that is true of every failing input that was tried, and of few others.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// Completes "only when", as `N is 1` does.
    pub text: String,
    pub failing: usize,
    /// How many passing inputs meet the condition, and how many do not.
    pub passing_within: usize,
    pub passing_outside: usize,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    /// Whole sentences.
    pub reason: String,
    /// Its share of the suspicion, from 0 to 1.
    pub share: f64,
}

/// A change of one line with which the candidate has passed the samples, every failure and a new search.
#[derive(Clone, Debug)]
pub struct Fix {
    pub line: usize,
    pub old_text: String,
    pub text: String,
    /// How many failing cases it mends, and how many new cases it has passed.
    pub failing_cases: usize,
    pub new_cases: u64,
    /// The length of the largest of those.
    pub largest_bytes: usize,
    pub has_samples: bool,
    /// Sentences about what to mind when taking it.
    pub caveats: Vec<String>,
}

/// What the candidate prints for its author on the failing case.
#[derive(Clone, Debug)]
pub struct DebugOutput {
    /// How it was built, such as `with -DLOCAL`. Empty for the usual build.
    pub build: String,
    pub text: Vec<u8>,
}
