//! One running program of a dialogue, fresh or forked from its warm runner.

use super::Speaker;
use crate::limits::{MAX_FILE_BYTES, Meter};
use crate::process::{Tail, ending};
use crate::warm::{Level, Server};
use crate::{End, Job, Limits, Run, system};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;
use twinfall_core::policy::Policy;

/// A side may be this far ahead of the other's reading.
const MOST_UNREAD: usize = 64 << 20;

enum Process {
    /// The descriptor is readable when it has ended.
    Fresh(Option<OwnedFd>, Tail),
    Forked {
        server: Server,
        /// Its ends of the pipes, which it opens through `/proc`.
        _lent: (PipeReader, PipeWriter),
    },
    Ended(Run),
}

pub struct Side<'a> {
    speaker: &'a mut Speaker,
    pub limits: Limits,
    pid: Pid,
    process: Process,
    meter: Meter,
    stdin: Option<PipeWriter>,
    /// What is still to be written to it.
    unread: VecDeque<u8>,
    /// Its input is closed when all is written.
    is_hung_up: bool,
    stdout: Tail,
}

impl<'a> Side<'a> {
    pub fn start(
        speaker: &'a mut Speaker,
        job: &Job<'_>,
        policy: Policy<Limits>,
    ) -> io::Result<Self> {
        let ((their_stdin, stdin), (stdout, their_stdout)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let (stdout, limits) = (Tail::new(stdout, usize::MAX)?, policy.limits);
        let variables = policy.variables.for_reader(speaker.program.variables());
        // Waiting for the other side is no fault, so only the dialogue as a whole can be idle.
        let metered = Limits { with_sleep: Duration::MAX, ..limits };
        let (pid, process, meter) = match speaker.program.warm.as_ref() {
            Some(warm) if speaker.may_fork(policy.start) => {
                let start =
                    || Server::start(warm, Level::Fork, variables, &speaker.workspace, false);
                let server = speaker.server.take().filter(|it| it.suits(Level::Fork, variables));
                let (mut server, lent) =
                    (server.map_or_else(start, Ok)?, (their_stdin, their_stdout));
                server.fork_onto(job, &lent)?;
                let pid = server.pid;
                (pid, Process::Forked { server, _lent: lent }, Meter::for_batch(pid, metered))
            }
            _ => {
                let (stderr, their_stderr) = io::pipe()?;
                let stderr = Tail::new(stderr, limits.stderr)?;
                let mut command =
                    speaker.workspace.command(&speaker.program.launch_for(job, variables));
                command.stdin(their_stdin).stdout(their_stdout).stderr(their_stderr);
                let pid = Pid::from_child(&command.spawn()?);
                system::restrain(pid, Some(limits.time), MAX_FILE_BYTES);
                (pid, Process::Fresh(system::exit_notice(pid), stderr), Meter::new(pid, metered))
            }
        };
        let (stdin, unread) = (Some(stdin), VecDeque::new());
        Ok(Self { speaker, limits, pid, process, meter, stdin, unread, is_hung_up: false, stdout })
    }

    pub fn end(&self) -> Option<End> {
        if let Process::Ended(run) = &self.process { Some(run.end) } else { None }
    }

    /// It will say no more.
    pub fn is_mute(&self) -> bool {
        self.stdout.pipe.is_none() && self.stdout.bytes.is_empty()
    }

    /// It has not been told that the other side will say no more.
    pub fn can_hear(&self) -> bool {
        !self.is_hung_up
    }

    pub fn is_idle(&self) -> bool {
        self.meter.is_idle || self.end().is_some()
    }

    pub fn is_reading(&self) -> bool {
        self.end().is_none() && self.unread.is_empty() && system::is_reading(self.pid)
    }

    /// What tells that there is something to do for it.
    pub fn waits(&self) -> impl Iterator<Item = PollFd<'_>> {
        let own = match &self.process {
            Process::Fresh(notice, stderr) => {
                [notice.as_ref().map(AsFd::as_fd), stderr.pipe.as_ref().map(AsFd::as_fd)]
            }
            Process::Forked { server, .. } => [Some(server.notice()), None],
            Process::Ended(_) => [None, None],
        };
        let readable = own.into_iter().flatten().chain(self.stdout.pipe.iter().map(AsFd::as_fd));
        let writable = self.stdin.iter().filter(|_| !self.unread.is_empty());
        readable
            .map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN))
            .chain(writable.map(|it| PollFd::new(it, PollFlags::OUT)))
    }

    /// What it has written since the last call. This also notices its end.
    pub fn listen(&mut self) -> io::Result<Vec<u8>> {
        match &mut self.process {
            Process::Fresh(..) if system::has_ended(self.pid) => self.reap(None, true)?,
            Process::Fresh(_, stderr) => stderr.read()?,
            Process::Forked { server, .. } => {
                if let Some(status) = server.status()? {
                    self.reap(Some(End::Exited(status)), true)?;
                }
            }
            Process::Ended(_) => {}
        }
        self.stdout.read()?;
        Ok(std::mem::take(&mut self.stdout.bytes))
    }

    /// Passes bytes on to it, and returns whether anything has moved.
    pub fn tell(&mut self, bytes: &[u8]) -> io::Result<bool> {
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
        // A flood is cut off as a full disk would cut it: the reader sees an early end.
        self.is_hung_up |= self.unread.len() > MOST_UNREAD;
        self.stdin.take_if(|_| {
            self.unread.len() > MOST_UNREAD || (self.is_hung_up && self.unread.is_empty())
        });
        Ok(!bytes.is_empty() || self.unread.len() < before)
    }

    /// Closes its input, once all that is owed to it is written.
    pub fn hang_up(&mut self) {
        self.is_hung_up = true;
        self.stdin.take_if(|_| self.unread.is_empty());
    }

    pub fn check_limits(&mut self) -> io::Result<()> {
        let breach = self.end().is_none().then(|| self.meter.check()).flatten();
        breach.map_or(Ok(()), |end| self.stop(end))
    }

    /// Kills it, unless it has ended.
    pub fn stop(&mut self, end: End) -> io::Result<()> {
        if self.end().is_none() { self.reap(Some(end), false) } else { Ok(()) }
    }

    fn reap(&mut self, end: Option<End>, has_ended: bool) -> io::Result<()> {
        let mut run = Run::warm(0, Vec::new());
        match std::mem::replace(&mut self.process, Process::Ended(run.clone())) {
            Process::Fresh(_, mut stderr) => {
                let (status, used) = system::end_group(self.pid)?;
                stderr.read()?;
                let (end, memory) = (ending(status, used, self.limits), used.peak(self.meter.peak));
                run =
                    Run { end, stderr: stderr.bytes, cpu: used.cpu, memory, is_warm: false, ..run };
            }
            Process::Forked { server, .. } => {
                self.speaker.server = (has_ended && !system::has_ended(self.pid)).then_some(server);
            }
            Process::Ended(ended) => run = ended,
        }
        run.end = self.speaker.program.usual_end(end.unwrap_or(run.end));
        self.process = Process::Ended(run);
        self.stdout.read()?;
        (self.stdout.pipe, self.stdin) = (None, None);
        self.speaker.workspace.empty();
        Ok(())
    }

    /// The run of a side that has ended.
    pub fn finish(self) -> Run {
        let Process::Ended(run) = &self.process else { unreachable!("the dialogue is over") };
        tracing::debug!("in a dialogue, {:?} {}", self.speaker.program.name, run.end);
        run.clone()
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        // Only an interrupt or an error leaves it running, and that is what is reported.
        let _ = self.stop(End::OverTime);
    }
}
