//! The calls to the operating system that running programs needs. Other Unixes offer less than
//! Linux: there, limits are checked only when a program ends or its wall-clock time is up.

#[cfg_attr(not(target_os = "linux"), path = "no_procfs.rs")]
mod procfs;

use parking_lot::Mutex;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const MIN_STACK_BYTES: u64 = 256 << 20;
/// Each thread reserves a stack of this size too, and Linux refuses a reservation that exceeds its
/// memory.
const MAX_STACK_BYTES: u64 = 2 << 30;
/// What a small program needs besides its stack.
const BASE_MEMORY: u64 = 8 << 20;

static PREPARED: Once = Once::new();

/// What a process and its descendants have used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// The total size of its page faults. It is known only after the process has ended.
    pub touched: u64,
    /// The process or a descendant is running, or is waiting for a core or a disk.
    pub is_busy: bool,
}

impl Usage {
    /// The child's peak memory, if the kernel's figure can be trusted. Linux starts a child's peak
    /// at its parent's, so only a peak above the parent's is the child's own.
    pub fn own_peak(&self) -> Option<u64> {
        // A peak only grows, so for most children the last reading decides, and none is needed.
        static PARENT_PEAK: AtomicU64 = AtomicU64::new(0);
        if self.memory > PARENT_PEAK.load(Relaxed) {
            // The kernel updates its counts lazily, so 2 MiB are added as a margin.
            PARENT_PEAK.fetch_max(procfs::own_peak().map_or(0, |it| it + (2 << 20)), Relaxed);
        }
        (self.memory > PARENT_PEAK.load(Relaxed)).then_some(self.memory)
    }

    /// The child's peak memory, or else an estimate from `seen`, the most that was polled while it
    /// ran.
    pub fn peak(&self, seen: u64) -> u64 {
        self.own_peak().unwrap_or(seen.max(self.touched).min(self.memory))
    }
}

/// The stack that goes with a memory limit. It is a little smaller, so that endless recursion
/// ends as a crash.
pub fn stack_for(memory: u64) -> u64 {
    memory.saturating_sub(BASE_MEMORY).clamp(MIN_STACK_BYTES, MAX_STACK_BYTES)
}

/// Lets all programs from now on have the stack that goes with this memory limit.
pub fn allow_stack(memory: u64) {
    static ALLOWED: Mutex<u64> = Mutex::new(0);
    let mut allowed = ALLOWED.lock();
    *allowed = stack_for(memory).max(*allowed);
    set_limit(Resource::Stack, *allowed);
}

fn set_limit(resource: Resource, wanted: u64) {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    // If this fails, programs still run, with the limit as it was.
    let _ = process::setrlimit(resource, Rlimit { current, maximum });
}

/// Sets the limits that children inherit. Setting them in each child would take a `fork`,
/// which is several times slower than `posix_spawn`.
pub fn prepare() {
    PREPARED.call_once(|| {
        allow_stack(0);
        set_limit(Resource::Core, 0);
        // This process then adopts the programs' orphans, so that it can end them.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    });
}

/// Detaches this process from the terminal and lowers its priority. Errors are ignored, since a
/// build works without either.
pub fn detach() {
    let _ = (process::setsid(), process::nice(10));
    // With autogroups, Linux shares time between sessions first, so the new session needs a low
    // priority too.
    let _ = std::fs::write("/proc/self/autogroup", "10");
}

/// A seekable file with no name.
pub fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("twinfall", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile()
}

/// A descriptor that becomes readable when the child ends.
pub fn exit_notice(_child: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return process::pidfd_open(_child, process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

/// Has the kernel end a child that fills the disk, or that spins on after this process is killed.
pub fn set_kernel_limits(_child: Pid, _cpu: Duration, _file_bytes: u64) {
    #[cfg(target_os = "linux")]
    for (resource, limit) in [
        (Resource::Cpu, Some(_cpu.as_secs().saturating_mul(2).saturating_add(5))),
        (Resource::Fsize, Some(_file_bytes)),
    ] {
        // This fails if the child has ended already.
        let _ = process::prlimit(Some(_child), resource, Rlimit { current: limit, maximum: limit });
    }
}

/// The size up to which this process may write a file. Its children inherit that.
pub fn file_limit() -> u64 {
    process::getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX)
}

/// Whether the child has ended. The child is not reaped, so its id still names its process group.
pub fn has_ended(child: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(child), options), Ok(None))
}

/// Kills a child's whole group, and reaps it.
pub fn end_group(child: Pid) -> io::Result<(ExitStatus, Usage)> {
    if !has_ended(child) {
        // A descendant may have left the group, so each is killed by its own id too.
        for member in family(child) {
            let _ = process::kill_process(member, Signal::KILL);
        }
    }
    let _ = process::kill_process_group(child, Signal::KILL);
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and `wait4` only writes to the two places it is given.
    // No safe wrapper returns the usage of one child.
    let used = unsafe {
        let mut used = std::mem::zeroed::<libc::rusage>();
        while libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut used) < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        used
    };
    while process::waitpgid(child, WaitOptions::empty()).is_ok() {}
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let memory = used.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    let cpu = duration(used.ru_utime) + duration(used.ru_stime);
    let touched = used.ru_minflt as u64 * rustix::param::page_size() as u64;
    Ok((ExitStatus::from_raw(status), Usage { cpu, memory, touched, is_busy: false }))
}

/// Ends the processes that left their group and were orphaned. Call it when no program runs.
pub fn end_orphans(spared: &[Pid]) {
    while PREPARED.is_completed() {
        let mut orphans = procfs::children(process::getpid());
        orphans.retain(|it| !spared.contains(it));
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            if process::kill_process(orphan, Signal::KILL).is_err() {
                return;
            }
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

/// A process and all its descendants.
fn family(root: Pid) -> Vec<Pid> {
    let mut family = vec![root];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        family.extend(procfs::children(parent));
        next += 1;
    }
    family
}

/// What a running child and its descendants use now. Without `/proc` it is nothing.
pub fn current_usage(child: Pid) -> Usage {
    let mut total = Usage::default();
    for used in family(child).into_iter().filter_map(procfs::usage) {
        total.cpu += used.cpu;
        // The largest counts and not the sum, since a forked child shares its parent's pages.
        total.memory = total.memory.max(used.memory);
        total.is_busy |= used.is_busy;
    }
    total
}

/// Whether a child or a descendant is known to wait for a pipe, and for no timer.
pub fn is_reading(child: Pid) -> bool {
    let places = String::from_iter(family(child).into_iter().map(procfs::wait_channels));
    // The kernel's function is `pipe_wait`, `pipe_read` or `anon_pipe_read`, by its version.
    (places.contains("pipe_read") || places.contains("pipe_wait")) && !places.contains("sleep")
}
