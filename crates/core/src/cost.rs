//! The largest input, time and memory seen in a program's runs, for reports.

use std::time::Duration;

/// The greatest input size, time and memory of any run. Each maximum may come from a different run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub input_bytes: usize,
    /// CPU time, over the cold runs.
    pub seconds: f64,
    /// Resident bytes, over the cold runs.
    pub memory: u64,
}

impl Cost {
    pub fn new(input_bytes: usize, cpu: Duration, memory: u64) -> Self {
        Self { input_bytes, seconds: cpu.as_secs_f64(), memory }
    }

    pub fn raise_to(&mut self, other: Self) {
        self.input_bytes = self.input_bytes.max(other.input_bytes);
        self.seconds = self.seconds.max(other.seconds);
        self.memory = self.memory.max(other.memory);
    }

    /// False if no program has run.
    pub fn is_known(&self) -> bool {
        self.memory > 0
    }

    pub fn mebibytes(&self) -> f64 {
        self.memory as f64 / f64::from(1 << 20)
    }
}
