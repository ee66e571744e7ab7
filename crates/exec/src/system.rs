//! What running programs needs from the operating system. Linux has more to offer than other
//! Unixes: there, limits are checked only when a program ends or its wall-clock time is up.

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

const LEAST_STACK: u64 = 256 << 20;
/// Each thread reserves this much too, and the system refuses what it could never provide.
const MOST_STACK: u64 = 2 << 30;
/// What a small program needs besides its stack.
const BASE_MEMORY: u64 = 8 << 20;

static PREPARED: Once = Once::new();

/// What a process and its descendants have used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// The bytes of the pages that it faulted in. It is known only when it has ended.
    pub touched: u64,
    /// One of them is running, or is waiting for a core or a disk.
    pub is_busy: bool,
}

impl Usage {
    /// Linux starts a child's peak memory at its parent's, so only a peak above that is the child's.
    pub fn own_peak(&self) -> Option<u64> {
        (self.memory > inherited_peak()).then_some(self.memory)
    }

    /// Its peak, or an estimate from the most that was `seen` while it ran.
    pub fn peak(&self, seen: u64) -> u64 {
        self.own_peak().unwrap_or(seen.max(self.touched).min(self.memory))
    }
}

/// The stack that goes with a memory limit. It is a little smaller, so that endless recursion
/// ends as a crash.
pub fn stack_for(memory: u64) -> u64 {
    memory.saturating_sub(BASE_MEMORY).clamp(LEAST_STACK, MOST_STACK)
}

/// Lets all programs from now on have the stack that goes with this memory limit.
pub fn allow_stack(memory: u64) {
    static ALLOWED: Mutex<u64> = Mutex::new(0);
    let mut allowed = ALLOWED.lock().unwrap_or_else(PoisonError::into_inner);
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
        // Orphans then come to this process, which can end them.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    });
}

/// Leaves the terminal, and lets other work go first. If any of it fails, the work is still done.
pub fn detach() {
    let _ = (process::setsid(), process::nice(10));
    // Linux may share time between sessions first, and between their processes only then.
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
pub fn restrain(_child: Pid, _cpu: Option<Duration>, _file_bytes: u64) {
    #[cfg(target_os = "linux")]
    for (resource, limit) in [
        (Resource::Cpu, _cpu.map(|cpu| cpu.as_secs().saturating_mul(2).saturating_add(5))),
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

/// Whether the child has ended. It is not reaped, so its number still names its group.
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

fn inherited_peak() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    // The kernel updates its counts lazily, so 2 MiB are added as a margin.
    peak.and_then(|kilobytes| kilobytes.parse::<u64>().ok())
        .map_or(0, |kilobytes| (kilobytes + 2048) * 1024)
}

/// Ends the processes that left their group and were orphaned. Call it when no program runs.
pub fn end_orphans(spared: &[Pid]) {
    let orphans = || {
        Vec::from_iter(children(process::getpid()).into_iter().filter(|it| !spared.contains(it)))
    };
    while PREPARED.is_completed()
        && let orphans @ [_, ..] = &orphans()[..]
    {
        for &orphan in orphans {
            if process::kill_process(orphan, Signal::KILL).is_err() {
                return;
            }
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

fn children(parent: Pid) -> Vec<Pid> {
    let tasks =
        std::fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten();
    let lists =
        tasks.filter_map(|task| std::fs::read_to_string(task.ok()?.path().join("children")).ok());
    let pids = |list: String| {
        list.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect::<Vec<_>>()
    };
    lists.flat_map(pids).collect()
}

fn family(root: Pid) -> Vec<Pid> {
    let mut family = vec![root];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        family.extend(children(parent));
        next += 1;
    }
    family
}

/// What a running child and its descendants use now. Without `/proc` it is nothing.
pub fn current_usage(child: Pid) -> Usage {
    let mut total = Usage::default();
    for member in family(child) {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", member.as_raw_nonzero()))
            .unwrap_or_default();
        // The fields after the command's name, numbered from 3 in proc_pid_stat(5).
        let fields: Vec<_> = stat.rsplit(')').next().unwrap_or("").split_whitespace().collect();
        let field = |number: usize| {
            fields.get(number - 3).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0)
        };
        let ticks: u64 = (14..=17).map(field).sum();
        total.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        // The largest, not the sum, since a forked child shares its parent's pages.
        total.memory = total.memory.max(field(24) * rustix::param::page_size() as u64);
        total.is_busy |= matches!(fields.first(), Some(&("R" | "D")));
    }
    total
}

/// Whether a child or a descendant is known to wait for a pipe, and for no timer.
pub fn is_reading(child: Pid) -> bool {
    let tasks = family(child).into_iter().flat_map(|member| {
        std::fs::read_dir(format!("/proc/{}/task", member.as_raw_nonzero())).into_iter().flatten()
    });
    let place = |task: std::fs::DirEntry| std::fs::read_to_string(task.path().join("wchan")).ok();
    let places = String::from_iter(tasks.flatten().filter_map(place));
    // The kernel's function is `pipe_wait`, `pipe_read` or `anon_pipe_read`, by its version.
    (places.contains("pipe_read") || places.contains("pipe_wait")) && !places.contains("sleep")
}
