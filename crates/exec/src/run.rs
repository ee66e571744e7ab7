//! What one run of a program gave.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    /// A program whose success is another status ended with 0.
    ExitedWithZero,
    Signalled(i32),
    /// A helper's thread ended on an exception, which leaves the exit status at 0.
    ThreadCrashed,
    OverTime,
    OverIdle,
    OverMemory,
    OverOutput,
}

impl End {
    pub fn is_time_out(self) -> bool {
        matches!(self, Self::OverTime | Self::OverIdle)
    }

    pub fn is_over_limit(self) -> bool {
        self.is_time_out() || matches!(self, Self::OverMemory | Self::OverOutput)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "ended with exit status {status}"),
            Self::ExitedWithZero => f.write_str("ended with exit status 0, where 42 means success"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::ThreadCrashed => f.write_str("crashed in a thread"),
            Self::OverTime => f.write_str("went over the time limit"),
            Self::OverIdle => f.write_str("slept or waited far beyond the time limit"),
            Self::OverMemory => f.write_str("went over the memory limit"),
            Self::OverOutput => f.write_str("wrote too much and was cut off"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub end: End,
    pub stdout: Vec<u8>,
    /// What it wrote to standard output, if `stdout` is from its named output file instead.
    pub unused_stdout: Vec<u8>,
    /// The last bytes of standard error.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// Resident bytes at the peak.
    pub memory: u64,
    /// A warm run has no standard error, no time and no memory.
    pub is_warm: bool,
}

impl Run {
    pub fn warm(status: i32, stdout: Vec<u8>) -> Self {
        let (unused_stdout, stderr, cpu, memory) = Default::default();
        Self { end: End::Exited(status), stdout, unused_stdout, stderr, cpu, memory, is_warm: true }
    }

    /// How the run ended, with the last lines of its standard error.
    pub fn complaint(&self) -> String {
        let stderr = String::from_utf8_lossy(&self.stderr);
        let lines: Vec<_> = stderr.trim_end().lines().collect();
        let last = &lines[lines.len().saturating_sub(8)..];
        last.iter().fold(self.end.to_string(), |text, line| format!("{text}\n  {line:.300}"))
    }
}
