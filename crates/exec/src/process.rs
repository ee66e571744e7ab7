//! Cold runs: starts a program in a process of its own, and holds it to its limits.

use crate::limits::{MAX_FILE_BYTES, Meter, POLL_INTERVAL};
use crate::named_files::overwrite;
use crate::{Bundle, End, Limits, NamedFiles, Run, environment, given_files, system};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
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
    /// The program's working folder. With `None`, it runs in a scratch folder.
    pub folder: Option<PathBuf>,
}

impl Launch {
    pub fn new(program: impl Into<OsString>, arguments: &[&dyn AsRef<OsStr>]) -> Self {
        let arguments = arguments.iter().map(|it| it.as_ref().into()).collect();
        Self { program: program.into(), arguments, ..Self::default() }
    }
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
    /// The files that every run finds in the folder.
    given: Option<Arc<Bundle>>,
    named_files: NamedFiles,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        system::prepare();
        // The hooks in `support/` know a scratch folder by this name.
        let folder = tempfile::Builder::new().prefix("twinfall-scratch-").tempdir();
        let error =
            |cause| Error::machine(format!("write to {}", env::temp_dir().display()), cause);
        Ok(Self { folder: folder.map_err(error)?, given: None, named_files: NamedFiles::default() })
    }

    /// A folder that holds a bundle's files, if there is one, before each run.
    pub fn with_files(given: Option<Arc<Bundle>>, named_files: NamedFiles) -> Result<Self> {
        let workspace = Self { given, named_files, ..Self::new()? };
        if let Some(bundle) = &workspace.given {
            given_files::write(bundle, workspace.path()).map_err(|cause| {
                Error::machine(format!("write to {}", workspace.path().display()), cause)
            })?;
        }
        Ok(workspace)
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

    /// Writes a file for a program to read.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.path().join(name);
        let written = overwrite(&path, content);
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

    /// Removes the files that a run left, so that the next run cannot depend on them. Returns
    /// whether there were any.
    pub fn empty(&self) -> bool {
        if self.given.as_ref().is_some_and(|it| given_files::are_untouched(it, self.path())) {
            return false;
        }
        let mut had_files = false;
        for entry in fs::read_dir(self.path()).into_iter().flatten().flatten() {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            had_files = true;
        }
        if let Some(bundle) = &self.given {
            // The same files have just been removed, so there is room for them.
            let _ = given_files::write(bundle, self.path());
            return true;
        }
        had_files
    }

    fn try_run(&self, launch: &Launch, input: &[u8], limits: Limits) -> io::Result<Option<Run>> {
        // Standard input and output are files, as at a judge. Unlike pipes they cannot deadlock,
        // programs may seek in them or map them, and Node loses none of its output when it exits
        // early.
        let (stdin, stdout) = (system::anonymous_file()?, system::anonymous_file()?);
        stdin.write_all_at(input, 0)?;
        self.named_files.prepare(self.path(), input)?;
        let mut command = self.command(launch);
        command.stdin(stdin).stdout(stdout.try_clone()?);
        let mut child = Child::spawn(command, limits)?;
        let mut meter = Meter::new(child.pid, limits);
        let stdout_length = || stdout.metadata().map(|it| it.len());
        let answer_length =
            || self.named_files.output_length(self.path()).map_or_else(stdout_length, Ok);
        let stopped = child.supervise(&mut meter, answer_length);
        let mut run = child.finish(meter.peak)?;
        let (stopped, length) = (stopped?, answer_length()?);
        let file_limit = system::file_limit();
        if interrupt::requested() {
            return Ok(None);
        } else if file_limit < MAX_FILE_BYTES
            && (run.end == End::OverOutput || length >= file_limit)
        {
            let cause = "it met this machine's limit on a file's size (ulimit -f)";
            return Err(io::Error::other(cause));
        }
        run.stdout = vec![0; limits.output.min(stdout_length()? as usize)];
        stdout.read_exact_at(&mut run.stdout, 0)?;
        self.named_files.read_output(self.path(), &mut run, limits.output)?;
        let is_cut_off = length > limits.output as u64;
        run.end = stopped.or(is_cut_off.then_some(End::OverOutput)).unwrap_or(run.end);
        Ok(Some(run))
    }
}

/// The process of one cold run.
pub struct Child {
    pub pid: Pid,
    pub stderr: Tail,
    exit_notice: Option<OwnedFd>,
    limits: Limits,
}

impl Child {
    /// Starts a command whose standard input and output are already set.
    pub fn spawn(mut command: Command, limits: Limits) -> io::Result<Self> {
        let (pipe, their_stderr) = io::pipe()?;
        let stderr = Tail::new(pipe, limits.stderr)?;
        let pid = Pid::from_child(&command.stderr(their_stderr).spawn()?);
        system::set_kernel_limits(pid, limits.time, MAX_FILE_BYTES);
        Ok(Self { pid, stderr, exit_notice: system::exit_notice(pid), limits })
    }

    /// The descriptors that become readable when the child ends or writes to standard error.
    pub fn descriptors(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [self.exit_notice.as_ref().map(AsFd::as_fd), self.stderr.pipe.as_ref().map(AsFd::as_fd)]
    }

    /// Waits until the child ends, an interrupt comes, or the child breaks a limit, which is returned.
    fn supervise(
        &mut self,
        meter: &mut Meter,
        answer_length: impl Fn() -> io::Result<u64>,
    ) -> io::Result<Option<End>> {
        while !interrupt::requested() {
            let mut waits = Vec::from_iter(self.descriptors().into_iter().flatten().map(readable));
            let timeout = if waits.is_empty() { POLL_INTERVAL / 50 } else { POLL_INTERVAL };
            wait_for(&mut waits, timeout)?;
            if system::has_ended(self.pid) {
                break;
            }
            self.stderr.read()?;
            if answer_length()? > self.limits.output as u64 {
                return Ok(Some(End::OverOutput));
            } else if let Some(end) = meter.check() {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    /// Kills the child if it still runs, and returns its run without the standard output.
    /// `polled_peak` is the most memory that a [`Meter`] saw it use.
    pub fn finish(mut self, polled_peak: u64) -> io::Result<Run> {
        let (status, used) = system::end_group(self.pid)?;
        self.stderr.read()?;
        let end = match status.signal() {
            _ if used.memory > self.limits.memory && used.own_peak().is_some() => End::OverMemory,
            _ if used.cpu > self.limits.time => End::OverTime,
            Some(libc::SIGXFSZ) => End::OverOutput,
            Some(signal) => End::Signalled(signal),
            None => End::Exited(status.code().unwrap_or(-1)),
        };
        let (stderr, memory) = (self.stderr.bytes, used.peak(polled_peak));
        Ok(Run {
            end,
            stdout: Vec::new(),
            unused_stdout: Vec::new(),
            stderr,
            cpu: used.cpu,
            memory,
            is_warm: false,
        })
    }
}

pub fn readable(descriptor: BorrowedFd<'_>) -> PollFd<'_> {
    PollFd::from_borrowed_fd(descriptor, PollFlags::IN)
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
    /// One read takes at most this many bytes, so that a child that writes without pause cannot
    /// keep its limits from being checked.
    const MAX_READ_BYTES: u64 = 1 << 20;

    pub fn new(pipe: PipeReader, kept: usize) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe: Some(pipe), bytes: Vec::new(), kept })
    }

    /// Reads what the pipe holds now, without waiting for more.
    pub fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        match pipe.take(Self::MAX_READ_BYTES).read_to_end(&mut self.bytes) {
            Ok(count) if (count as u64) < Self::MAX_READ_BYTES => self.pipe = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        self.bytes.drain(..self.bytes.len().saturating_sub(self.kept));
        Ok(())
    }
}
