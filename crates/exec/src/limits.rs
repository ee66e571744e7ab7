//! The limits of a run, and the meter that polls a running process against them.

use crate::{End, system};
use rustix::process::Pid;
use std::time::{Duration, Instant};

pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// How often a running process is polled.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// The limit on CPU time plus the time that the process spends asleep or blocked.
    pub with_sleep: Duration,
    /// A wall-clock deadline, which holds however little CPU time the process has had.
    pub until: Option<Instant>,
    /// Resident bytes. Address space that is only reserved does not count.
    pub memory: u64,
    pub output: usize,
    /// The problem states `output`, so the length of the answer must not change it.
    pub is_output_stated: bool,
    /// How much of the end of standard error is kept.
    pub stderr: usize,
}

impl Limits {
    pub fn new(time: Duration, memory: u64) -> Self {
        let with_sleep = time.saturating_mul(2).saturating_add(Duration::from_secs(1));
        let (output, is_output_stated) = (64 << 20, false);
        Self { time, with_sleep, until: None, memory, output, is_output_stated, stderr: 8 << 10 }
    }

    /// These limits, with the limit on output that a problem states, if it states one.
    pub fn with_output(self, stated: Option<usize>) -> Self {
        Self { output: stated.unwrap_or(self.output), is_output_stated: stated.is_some(), ..self }
    }

    /// These limits, with at most `time` for running and sleeping together.
    pub fn within(self, time: Duration) -> Self {
        Self { time: self.time.min(time), with_sleep: self.with_sleep.min(time), ..self }
    }
}

/// Compares what a running child uses with its limits.
pub struct Meter {
    pid: Pid,
    limits: Limits,
    checked: Instant,
    /// The CPU time that the process had used before this run. `None` until the first check.
    earlier_cpu: Option<Duration>,
    cpu: Duration,
    idle: Duration,
    /// The most resident bytes at any check.
    pub peak: u64,
    /// The process used no CPU time between the latest two checks, and is not waiting for a core.
    pub is_idle: bool,
}

impl Meter {
    pub fn new(pid: Pid, limits: Limits) -> Self {
        Self { earlier_cpu: Some(Duration::ZERO), ..Self::for_batch(pid, limits) }
    }

    /// Counts the CPU time from now on only, for a warm process that has run earlier batches.
    pub fn for_batch(pid: Pid, limits: Limits) -> Self {
        let (earlier_cpu, cpu, idle, peak, is_idle) = Default::default();
        Self { pid, limits, checked: Instant::now(), earlier_cpu, cpu, idle, peak, is_idle }
    }

    pub fn check(&mut self) -> Option<End> {
        let gap = Some(self.checked.elapsed()).filter(|&gap| gap >= POLL_INTERVAL)?;
        self.checked = Instant::now();
        let used = system::current_usage(self.pid);
        // A busy machine is not the program's fault, so waiting for a core is not idle time, and a
        // long gap between two checks counts only in part.
        self.is_idle = std::mem::replace(&mut self.cpu, used.cpu) == used.cpu && !used.is_busy;
        if self.is_idle {
            self.idle += gap.min(5 * POLL_INTERVAL);
        }
        self.peak = self.peak.max(used.memory);
        let cpu = used.cpu.saturating_sub(*self.earlier_cpu.get_or_insert(used.cpu));
        let breaches = [
            (used.memory > self.limits.memory, End::OverMemory),
            (cpu > self.limits.time, End::OverTime),
            (self.limits.until.is_some_and(|end| self.checked > end), End::OverTime),
            (cpu + self.idle > self.limits.with_sleep, End::OverIdle),
        ];
        breaches.into_iter().find_map(|(is_breached, end)| is_breached.then_some(end))
    }
}
