//! One side of a dialogue: a running program, cold or in its warm runner, with its pipes.

use super::Participant;
use crate::limits::Meter;
use crate::process::{Child, Tail, readable};
use crate::warm::Server;
use crate::{End, Job, Limits, Run, system};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;
use twinfall_core::policy::Policy;

/// How many bytes one side may write ahead of what the other has read.
const MAX_UNREAD_BYTES: usize = 64 << 20;

enum Process {
    Cold(Child),
    Warm {
        server: Server,
        /// The program's ends of the pipes, which it opens through `/proc`.
        _lent: (PipeReader, PipeWriter),
    },
    Ended(Run),
}

pub struct Side<'a> {
    participant: &'a mut Participant,
    pub limits: Limits,
    pid: Pid,
    process: Process,
    meter: Meter,
    stdin: Option<PipeWriter>,
    /// Bytes from the other side that are not yet written to `stdin`.
    unread: VecDeque<u8>,
    /// `stdin` is closed as soon as `unread` is empty.
    is_input_closing: bool,
    stdout: Tail,
}

impl<'a> Side<'a> {
    pub fn start(
        participant: &'a mut Participant,
        job: &Job<'_>,
        policy: Policy<Limits>,
    ) -> io::Result<Self> {
        let ((their_stdin, stdin), (stdout, their_stdout)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let (stdout, limits) = (Tail::new(stdout, usize::MAX)?, policy.limits);
        let variables = policy.variables.for_reader(participant.program.variables());
        // Waiting for the other side is no fault, so only the dialogue as a whole can be idle.
        let metered = Limits { with_sleep: Duration::MAX, ..limits };
        let (pid, process, meter) = match participant.program.warm.as_ref() {
            Some(warm) if participant.may_be_warm(policy.start) => {
                let level = participant.level();
                let (workspace, is_helper) =
                    (&participant.workspace, participant.program.is_helper);
                let start = || Server::start(warm, level, variables, workspace, is_helper);
                let server = participant.server.take().filter(|it| it.suits(level, variables));
                let (mut server, lent) =
                    (server.map_or_else(start, Ok)?, (their_stdin, their_stdout));
                server.start_on(job, &lent)?;
                let pid = server.pid;
                (pid, Process::Warm { server, _lent: lent }, Meter::for_batch(pid, metered))
            }
            _ => {
                let mut command =
                    participant.workspace.command(&participant.program.launch_for(job, variables));
                command.stdin(their_stdin).stdout(their_stdout);
                let child = Child::spawn(command, limits)?;
                let pid = child.pid;
                (pid, Process::Cold(child), Meter::new(pid, metered))
            }
        };
        let (stdin, unread) = (Some(stdin), VecDeque::new());
        Ok(Self {
            participant,
            limits,
            pid,
            process,
            meter,
            stdin,
            unread,
            is_input_closing: false,
            stdout,
        })
    }

    pub fn end(&self) -> Option<End> {
        if let Process::Ended(run) = &self.process { Some(run.end) } else { None }
    }

    /// Whether this program's standard output is closed and fully read.
    pub fn has_closed_output(&self) -> bool {
        self.stdout.pipe.is_none() && self.stdout.bytes.is_empty()
    }

    /// Whether the other side may still send input to this program.
    pub fn is_input_open(&self) -> bool {
        !self.is_input_closing
    }

    pub fn is_idle(&self) -> bool {
        self.meter.is_idle || self.end().is_some()
    }

    pub fn is_reading(&self) -> bool {
        self.end().is_none() && self.unread.is_empty() && system::is_reading(self.pid)
    }

    /// The descriptors that become ready when this program has output, has ended, or can take more
    /// input.
    pub fn poll_descriptors(&self) -> impl Iterator<Item = PollFd<'_>> {
        let own = match &self.process {
            Process::Cold(child) => child.descriptors(),
            Process::Warm { server, .. } => [Some(server.notice()), None],
            Process::Ended(_) => [None, None],
        };
        let outputs = own.into_iter().flatten().chain(self.stdout.pipe.iter().map(AsFd::as_fd));
        let input = self.stdin.iter().filter(|_| !self.unread.is_empty());
        outputs.map(readable).chain(input.map(|it| PollFd::new(it, PollFlags::OUT)))
    }

    /// Returns the program's output since the last call, and reaps the program if it has ended.
    pub fn read_output(&mut self) -> io::Result<Vec<u8>> {
        match &mut self.process {
            Process::Cold(_) if system::has_ended(self.pid) => self.reap(None, true)?,
            Process::Cold(child) => child.stderr.read()?,
            Process::Warm { server, .. } => {
                if let Some(status) = server.status()? {
                    self.reap(Some(End::Exited(status)), true)?;
                }
            }
            Process::Ended(_) => {}
        }
        self.stdout.read()?;
        Ok(std::mem::take(&mut self.stdout.bytes))
    }

    /// Queues bytes for this program's standard input, and writes what fits. Returns whether any
    /// bytes were queued or written.
    pub fn write_input(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let Some(stdin) = &mut self.stdin else { return Ok(!bytes.is_empty()) };
        self.unread.extend(bytes);
        let before = self.unread.len();
        match (before > 0).then(|| stdin.write(self.unread.as_slices().0)) {
            None => {}
            Some(Ok(count)) => drop(self.unread.drain(..count)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.unread.clear(),
            Some(Err(error)) => return Err(error),
        }
        // If the queue grows too long, the input is closed, and the reader sees an early end of
        // file.
        let is_flooded = self.unread.len() > MAX_UNREAD_BYTES;
        self.is_input_closing |= is_flooded;
        self.stdin.take_if(|_| is_flooded || (self.is_input_closing && self.unread.is_empty()));
        Ok(!bytes.is_empty() || self.unread.len() < before)
    }

    /// Closes this program's standard input once the queued bytes are written.
    pub fn close_input(&mut self) {
        self.is_input_closing = true;
        self.stdin.take_if(|_| self.unread.is_empty());
    }

    pub fn check_limits(&mut self) -> io::Result<()> {
        let breach = self.end().is_none().then(|| self.meter.check()).flatten();
        breach.map_or(Ok(()), |end| self.stop(end))
    }

    /// Kills this program and records `end` as the way it ended, unless it has ended already.
    pub fn stop(&mut self, end: End) -> io::Result<()> {
        if self.end().is_none() { self.reap(Some(end), false) } else { Ok(()) }
    }

    fn reap(&mut self, end: Option<End>, has_ended: bool) -> io::Result<()> {
        let mut run = Run::warm(0, Vec::new());
        match std::mem::replace(&mut self.process, Process::Ended(run.clone())) {
            Process::Cold(child) => run = child.finish(self.meter.peak)?,
            Process::Warm { server, .. } => {
                // An interactor gives its score on standard error.
                run.stderr = server.take_stderr()?;
                self.participant.server =
                    (has_ended && !system::has_ended(self.pid)).then_some(server);
            }
            Process::Ended(ended) => run = ended,
        }
        run.end = self.participant.program.normalize_end(end.unwrap_or(run.end));
        self.process = Process::Ended(run);
        self.stdout.read()?;
        (self.stdout.pipe, self.stdin) = (None, None);
        self.participant.workspace.empty();
        Ok(())
    }

    /// The run of a side that has ended.
    pub fn finish(self) -> Run {
        let Process::Ended(run) = &self.process else { unreachable!("the dialogue is over") };
        tracing::debug!("in a dialogue, {:?} {}", self.participant.program.name, run.end);
        run.clone()
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        // The program still runs only after an interrupt or an error, which is reported in place of
        // this end.
        let _ = self.stop(End::OverTime);
    }
}
