//! One run of a program in a fresh process, within limits.

use crate::system::{self, Usage};
use crate::{End, Run};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use std::env;
use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
pub const TICK: Duration = Duration::from_millis(10);

/// How to start a program. No shell is involved.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// Where it runs, if not in a scratch folder.
    pub folder: Option<PathBuf>,
}

/// The form for the log. Every word is quoted, so that no file's name can act on a terminal.
impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.environment {
            write!(f, "{}={value:?} ", name.display())?;
        }
        write!(f, "{:?}", self.program)?;
        self.arguments.iter().try_for_each(|word| write!(f, " {word:?}"))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// The time that it may spend asleep or waiting.
    pub idle: Duration,
    /// Resident bytes. Address space that is only reserved does not count.
    pub memory: u64,
    pub output: usize,
    /// How much of the end of standard error is kept.
    pub stderr: usize,
}

impl Limits {
    pub fn new(time: Duration, memory: u64) -> Self {
        let idle = time.saturating_mul(2).saturating_add(Duration::from_secs(1));
        Self { time, idle, memory, output: 64 << 20, stderr: 8 << 10 }
    }
}

/// A scratch folder in which one thread runs programs.
pub struct Workspace {
    folder: TempDir,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        system::prepare();
        let folder = tempfile::Builder::new().prefix("twinfall-").tempdir();
        let error =
            |cause| Error::machine(format!("write to {}", env::temp_dir().display()), cause);
        Ok(Self { folder: folder.map_err(error)? })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn run(&self, launch: &Launch, input: &[u8], limits: Limits) -> Result<Run> {
        let run = self.try_run(launch, input, limits);
        self.empty();
        let error = |cause| Error::machine(format!("run {}", launch.program.display()), cause);
        let run = run.map_err(error)?.ok_or(Error::Interrupted)?;
        tracing::debug!("{launch} on {} bytes {} after {:.1?}", input.len(), run.end, run.cpu);
        Ok(run)
    }

    /// Writes a file for a program to read. It reuses the file, which is far quicker than a new one.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.path().join(name);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let written = file
            .and_then(|file| file.write_all_at(content, 0).and(file.set_len(content.len() as u64)));
        written.map_err(|cause| Error::machine(format!("write {}", path.display()), cause))?;
        Ok(path)
    }

    pub fn command(&self, launch: &Launch) -> Command {
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).envs(launch.environment.iter().cloned());
        command.current_dir(launch.folder.as_deref().unwrap_or(self.path()));
        command.env("TMPDIR", self.path()).process_group(0);
        command
    }

    /// Removes what a run left, so that the next one cannot depend on it. Tells if there was any.
    pub fn empty(&self) -> bool {
        let mut had_files = false;
        for entry in fs::read_dir(self.path()).into_iter().flatten().flatten() {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            had_files = true;
        }
        had_files
    }

    fn try_run(&self, launch: &Launch, input: &[u8], limits: Limits) -> io::Result<Option<Run>> {
        // A file, not a pipe: it cannot deadlock, and programs may seek in it or map it.
        let stdin = system::anonymous_file()?;
        stdin.write_all_at(input, 0)?;
        let mut child = self
            .command(launch)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let pid = Pid::from_child(&child);
        system::restrain(pid, Some(limits.time), MAX_FILE_BYTES);
        let mut outputs = [
            Capture::new(child.stdout.take().map(OwnedFd::from), Keep::Start(limits.output)),
            Capture::new(child.stderr.take().map(OwnedFd::from), Keep::End(limits.stderr)),
        ];
        let stopped = supervise(pid, &mut outputs, limits);
        let (status, used) = system::end_group(pid)?;
        let stopped = stopped?;
        if interrupt::requested() {
            return Ok(None);
        } else if status.signal() == Some(libc::SIGXFSZ) && system::file_limit() < MAX_FILE_BYTES {
            return Err(io::Error::other(
                "it met this machine's limit on a file's size (ulimit -f)",
            ));
        }
        for output in &mut outputs {
            output.read()?;
        }
        let [stdout, stderr] = outputs.map(|output| output.bytes);
        let is_too_long = stdout.len() > limits.output;
        let end = stopped.or(is_too_long.then_some(End::OverOutput));
        Ok(Some(Run {
            end: end.unwrap_or_else(|| ending(status, used, limits)),
            stdout,
            stderr,
            cpu: used.cpu,
            is_warm: false,
        }))
    }
}

fn ending(status: ExitStatus, used: Usage, limits: Limits) -> End {
    match status.signal() {
        _ if used.memory > limits.memory && used.memory > system::inherited_peak() => {
            End::OverMemory
        }
        _ if used.cpu > limits.time => End::OverTime,
        Some(libc::SIGXFSZ) => End::OverOutput,
        Some(signal) => End::Signalled(signal),
        None => End::Exited(status.code().unwrap_or(-1)),
    }
}

/// Collects output until the child ends or an interrupt comes, or until it breaks the limit returned.
fn supervise(pid: Pid, outputs: &mut [Capture; 2], limits: Limits) -> io::Result<Option<End>> {
    for pipe in outputs.iter().flat_map(|output| &output.pipe) {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    let notice = system::exit_notice(pid);
    let mut meter = Meter::new(pid, limits);
    while !interrupt::requested() {
        let pipes = outputs.iter().filter_map(|output| output.pipe.as_ref().map(File::as_fd));
        let mut waits: Vec<_> = (pipes.chain(notice.as_ref().map(OwnedFd::as_fd)))
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        let timeout = if waits.is_empty() { TICK / 50 } else { TICK };
        wait_for(&mut waits, timeout)?;
        if system::has_ended(pid) {
            break;
        }
        for output in outputs.iter_mut() {
            output.read()?;
        }
        if outputs[0].bytes.len() > limits.output {
            return Ok(Some(End::OverOutput));
        } else if let Some(end) = meter.check() {
            return Ok(Some(end));
        }
    }
    Ok(None)
}

pub fn wait_for(waits: &mut [PollFd<'_>], timeout: Duration) -> io::Result<()> {
    match poll(waits, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Compares what a running child uses with its limits.
pub struct Meter {
    pid: Pid,
    limits: Limits,
    checked: Instant,
    /// The CPU time that does not count. `None` until the first check.
    earlier_cpu: Option<Duration>,
    cpu: Duration,
    idle: Duration,
}

impl Meter {
    pub fn new(pid: Pid, limits: Limits) -> Self {
        Self { earlier_cpu: Some(Duration::ZERO), ..Self::for_batch(pid, limits) }
    }

    /// Counts the CPU time from now on only, for a warm process that has run earlier batches.
    pub fn for_batch(pid: Pid, limits: Limits) -> Self {
        let (earlier_cpu, cpu, idle) = Default::default();
        Self { pid, limits, checked: Instant::now(), earlier_cpu, cpu, idle }
    }

    pub fn check(&mut self) -> Option<End> {
        let gap = Some(self.checked.elapsed()).filter(|&gap| gap >= TICK)?;
        self.checked = Instant::now();
        let used = system::current_usage(self.pid);
        // Waiting for a core is the machine's doing, and so is a long gap between two checks.
        if std::mem::replace(&mut self.cpu, used.cpu) == used.cpu && !used.is_busy {
            self.idle += gap.min(5 * TICK);
        }
        let breaches = [
            (used.memory > self.limits.memory, End::OverMemory),
            (
                used.cpu.saturating_sub(*self.earlier_cpu.get_or_insert(used.cpu))
                    > self.limits.time,
                End::OverTime,
            ),
            (self.idle > self.limits.idle, End::OverIdle),
        ];
        breaches.into_iter().find_map(|(is_breached, end)| is_breached.then_some(end))
    }
}

enum Keep {
    Start(usize),
    End(usize),
}

/// One of a child's output pipes, read with bounded memory.
struct Capture {
    pipe: Option<File>,
    bytes: Vec<u8>,
    keep: Keep,
}

impl Capture {
    /// One read takes at most a full pipe, so that a flood cannot keep the limits from being checked.
    const CHUNK: u64 = 1 << 20;

    fn new(pipe: Option<OwnedFd>, keep: Keep) -> Self {
        Self { pipe: pipe.map(File::from), bytes: Vec::new(), keep }
    }

    /// Reads what is there now, up to a chunk.
    fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        let most = match self.keep {
            Keep::Start(most) => {
                Self::CHUNK.min((most + 1).saturating_sub(self.bytes.len()) as u64)
            }
            Keep::End(_) => Self::CHUNK,
        };
        match pipe.take(most).read_to_end(&mut self.bytes) {
            Ok(count) if (count as u64) < most => self.pipe = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        if let Keep::End(most) = self.keep {
            self.bytes.drain(..self.bytes.len().saturating_sub(most));
        }
        Ok(())
    }
}
