//! What Linux's `/proc` says about running processes. A process may end at any moment, so every
//! error means "nothing to report".

use super::Usage;
use procfs::WithCurrentSystemInfo;
use procfs::process::{Process, Task};
use rustix::process::Pid;
use std::time::Duration;

fn threads(pid: Pid) -> impl Iterator<Item = Task> {
    let tasks = Process::new(pid.as_raw_pid()).and_then(|it| it.tasks());
    tasks.into_iter().flatten().flatten()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let ids = threads(parent).flat_map(|it| it.children().unwrap_or_default());
    ids.filter_map(|id| Pid::from_raw(id as i32)).collect()
}

/// What one process uses now. Its CPU time includes that of the children that it has reaped.
pub fn usage(pid: Pid) -> Option<Usage> {
    let stat = Process::new(pid.as_raw_pid()).ok()?.stat().ok()?;
    let ticks = (stat.utime + stat.stime).saturating_add_signed(stat.cutime + stat.cstime);
    let cpu = Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
    let is_busy = matches!(stat.state, 'R' | 'D');
    Some(Usage { cpu, memory: stat.rss_bytes().get(), touched: 0, is_busy })
}

/// The names of the kernel functions in which a process's threads wait, joined together.
pub fn wait_channels(pid: Pid) -> String {
    threads(pid).filter_map(|it| Process::new(it.tid).ok()?.wchan().ok()).collect()
}

/// The peak resident bytes of this process.
pub fn own_peak() -> Option<u64> {
    Some(Process::myself().ok()?.status().ok()?.vmhwm? * 1024)
}
