//! One run of a program in a fresh process, within limits.

use crate::limits::{MAX_FILE_BYTES, Meter, TICK};
use crate::system::{self, Usage};
use crate::{End, Limits, Run, environment};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use std::env;
use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use tempfile::TempDir;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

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
        environment::set_as_at_a_judge(&mut command);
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
        // These are files, as at a judge. They cannot deadlock, programs may seek in them or map
        // them, and Node loses nothing of its output when it exits early.
        let (stdin, stdout) = (system::anonymous_file()?, system::anonymous_file()?);
        stdin.write_all_at(input, 0)?;
        let (pipe, stderr) = io::pipe()?;
        let child =
            self.command(launch).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr).spawn()?;
        let pid = Pid::from_child(&child);
        system::restrain(pid, Some(limits.time), MAX_FILE_BYTES);
        let mut stderr = Tail::new(pipe, limits.stderr)?;
        let mut meter = Meter::new(pid, limits);
        let stopped = supervise(pid, &mut meter, &stdout, &mut stderr, limits);
        let (status, used) = system::end_group(pid)?;
        let (stopped, length) = (stopped?, stdout.metadata()?.len());
        let file_limit = system::file_limit();
        if interrupt::requested() {
            return Ok(None);
        } else if (status.signal() == Some(libc::SIGXFSZ) || length >= file_limit)
            && file_limit < MAX_FILE_BYTES
        {
            return Err(io::Error::other(
                "it met this machine's limit on a file's size (ulimit -f)",
            ));
        }
        stderr.read()?;
        let mut output = vec![0; limits.output.min(length as usize)];
        stdout.read_exact_at(&mut output, 0)?;
        let end = stopped.or((length > limits.output as u64).then_some(End::OverOutput));
        Ok(Some(Run {
            end: end.unwrap_or_else(|| ending(status, used, limits)),
            stdout: output,
            stderr: stderr.bytes,
            cpu: used.cpu,
            memory: used.peak(meter.peak),
            is_warm: false,
        }))
    }
}

pub fn ending(status: ExitStatus, used: Usage, limits: Limits) -> End {
    match status.signal() {
        _ if used.memory > limits.memory && used.own_peak().is_some() => End::OverMemory,
        _ if used.cpu > limits.time => End::OverTime,
        Some(libc::SIGXFSZ) => End::OverOutput,
        Some(signal) => End::Signalled(signal),
        None => End::Exited(status.code().unwrap_or(-1)),
    }
}

/// Waits until the child ends or an interrupt comes, or until it breaks the limit returned.
fn supervise(
    pid: Pid,
    meter: &mut Meter,
    stdout: &File,
    stderr: &mut Tail,
    limits: Limits,
) -> io::Result<Option<End>> {
    let notice = system::exit_notice(pid);
    while !interrupt::requested() {
        let waits = stderr.pipe.iter().map(AsFd::as_fd).chain(notice.iter().map(OwnedFd::as_fd));
        let mut waits: Vec<_> =
            waits.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        let timeout = if waits.is_empty() { TICK / 50 } else { TICK };
        wait_for(&mut waits, timeout)?;
        if system::has_ended(pid) {
            break;
        }
        stderr.read()?;
        if stdout.metadata()?.len() > limits.output as u64 {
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

/// The end of what a child writes to a pipe.
pub struct Tail {
    pub pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
    kept: usize,
}

impl Tail {
    /// One read takes at most a full pipe, so that a flood cannot keep the limits from being checked.
    const CHUNK: u64 = 1 << 20;

    pub fn new(pipe: PipeReader, kept: usize) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe: Some(pipe), bytes: Vec::new(), kept })
    }

    /// Reads what is there now, up to a chunk.
    pub fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        match pipe.take(Self::CHUNK).read_to_end(&mut self.bytes) {
            Ok(count) if (count as u64) < Self::CHUNK => self.pipe = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        self.bytes.drain(..self.bytes.len().saturating_sub(self.kept));
        Ok(())
    }
}
