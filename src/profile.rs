//! What is known of why an input is slow.

use std::path::PathBuf;
use twinfall_core::cost::Cost;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The input's recipe in words or, if it has none, where it came from.
    pub recipe: String,
    /// An input of the same recipe that is small enough to read.
    pub specimen: Option<Vec<u8>>,
    pub growth: Option<Growth>,
    /// A file and a line, as `sol.cpp:12`.
    pub hottest: Option<String>,
}

/// How the cost of a recipe's input grows with its size: about as the size to the power `exponent`.
#[derive(Clone, Debug)]
pub struct Growth {
    /// The name of the size in `points`, such as `N`. `others` names the sizes that grew with it.
    pub name: String,
    pub others: Vec<String>,
    pub exponent: f64,
    pub unit: Unit,
    /// A size and a cost for each run, in rising order.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Steps counted by the profiled build of a C or C++ program.
    Steps,
    Seconds,
    /// CPU seconds of a JVM whose JIT compiler is turned off.
    InterpretedSeconds,
    Bytes,
}

/// The input that came nearest to a limit, or went over it.
#[derive(Clone, Debug)]
pub struct Slowest {
    /// The time and memory of the ordinary build, in a cold run with no other program running.
    pub cost: Cost,
    /// The run was stopped, so it would have taken longer.
    pub is_cut_off: bool,
    pub time_limit: f64,
    pub memory_limit: u64,
    /// The most memory that any input took.
    pub peak_memory: u64,
    /// The input was made from a guessed format and no validator has accepted it, so it may be
    /// invalid.
    pub is_inferred: bool,
    pub profile: Profile,
    /// `None` if it could not be saved.
    pub path: Option<PathBuf>,
}
