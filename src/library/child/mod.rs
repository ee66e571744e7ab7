//! Judges cases in a child process, so that an abort or a hang is only one more failure.
//!
//! A closure cannot be sent to another process. So the child is this test again, which runs up to the
//! same call of `try_run` and serves there. It says who runs, so that the right party is blamed when it ends.

mod messages;
mod serving;

pub use serving::{Role, serve};

use crate::evidence::{Evidence, Judged, Judgement};
use crate::guard::{Stuck, TICK, TRUSTED_LIMIT};
use crate::sources::Seeding;
use crate::verdict::{Check, Verdict};
use crate::worker::Worker;
use messages::{Message, Request};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::process::{self, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use twinfall_core::error::{Error, Party, Result, bail};
use twinfall_core::policy::{Policy, TimeLimit};

/// The child may take this long to run the test up to the call of `try_run`.
const START_TIME: Duration = Duration::from_secs(120);
/// The time limit while a hang is shrunk, since each step that still hangs takes the whole limit.
/// The result must break the stated limit too.
const SHORT_TIME: Duration = Duration::from_millis(40);
const MIN_STEP_TIME: Duration = Duration::from_secs(1);
const STDERR_LINES: usize = 5;

pub type NoteFailure = dyn Fn(&Seeding, u64) + Send + Sync;

/// How to start a child.
pub struct Launch {
    arguments: Vec<OsString>,
    /// Which call of `try_run` the child serves, since one `#[test]` may make several.
    role: String,
    time_limit: Duration,
}

impl Launch {
    /// Call it on the test's own thread, which `cargo test` has named after the test.
    pub fn new(role: &Role, time_limit: Duration) -> Result<Self> {
        let arguments = match thread::current().name() {
            Some("main") => std::env::args_os().skip(1).collect(),
            Some(test) => {
                [test, "--exact", "--nocapture", "--include-ignored"].map(Into::into).into()
            }
            None => {
                bail!("an isolated test must run on the thread of its #[test]");
            }
        };
        Ok(Self { arguments, role: role.to_string(), time_limit })
    }

    pub fn time_to_start(&self) -> Result<Duration> {
        let started = Instant::now();
        Child::start(self).map(|_| started.elapsed())
    }
}

struct Child {
    process: process::Child,
    messages: Receiver<Message>,
    stderr: Option<JoinHandle<VecDeque<String>>>,
    /// The child's temporary folder. The parent owns it, since a killed child cannot clean up.
    _scratch: TempDir,
}

/// How a child has failed to reply.
struct Lost {
    party: Party,
    /// `None` if it hangs.
    end: Option<(String, Vec<String>)>,
}

impl Child {
    fn start(launch: &Launch) -> Result<Self> {
        let mut child =
            Self::spawn(launch).map_err(|cause| Error::machine("start a child process", cause))?;
        match child.messages.recv_timeout(START_TIME) {
            Ok(Message::Ready) => Ok(child),
            _ => {
                let said = child.end().1.join("\n");
                let why = format!(
                    "its #[test] did not get there again in a child process; it must do the same each time, on its own thread\n{said}"
                );
                Err(Error::machine("isolate the test", why.trim_end()))
            }
        }
    }

    fn spawn(launch: &Launch) -> io::Result<Self> {
        let (scratch, mut command) = (TempDir::new()?, Command::new(std::env::current_exe()?));
        command.args(&launch.arguments).env(serving::VARIABLE, &launch.role);
        command.envs(["TMPDIR", "TMP"].map(|it| (it, scratch.path())));
        let ((stdout, their_stdout), (stderr, their_stderr)) = (io::pipe()?, io::pipe()?);
        let (sender, messages) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while Message::read(&mut stdout).is_some_and(|it| sender.send(it).is_ok()) {}
        })?;
        let stderr = thread::Builder::new().spawn(move || {
            let mut last = VecDeque::new();
            let lines = BufReader::new(stderr).split(b'\n').map_while(Result::ok);
            for line in lines.filter(|it| !it.is_empty()) {
                last.push_back(format!("{:.300}", String::from_utf8_lossy(&line)));
                last.drain(..last.len().saturating_sub(STDERR_LINES));
            }
            last
        })?;
        let process =
            command.stdin(Stdio::piped()).stdout(their_stdout).stderr(their_stderr).spawn()?;
        Ok(Self { process, messages, stderr: Some(stderr), _scratch: scratch })
    }

    fn send(&mut self, request: &Request) {
        // A write fails if the child has ended, which `reply` then reports.
        let _ = self.process.stdin.as_mut().map(|it| request.write(it));
    }

    fn reply(&mut self, time_limit: Duration) -> Result<Result<Judged>, Lost> {
        let mut party = Party::Generator;
        loop {
            let limit =
                if party == Party::Candidate { time_limit } else { time_limit.max(TRUSTED_LIMIT) };
            match self.messages.recv_timeout(limit) {
                Ok(Message::Running(now)) => party = now,
                Ok(Message::Judged(judged)) => return Ok(judged),
                Ok(Message::Ready) => {}
                Err(RecvTimeoutError::Timeout) => return Err(Lost { party, end: None }),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Lost { party, end: Some(self.end()) });
                }
            }
        }
    }

    /// The child's exit status, and the last lines of its standard error.
    fn end(&mut self) -> (String, Vec<String>) {
        // Wait for both the status and the end of standard error, but only briefly. The child
        // closes the pipe before it has a status, and a process that it started may hold the pipe
        // open.
        let started = Instant::now();
        while started.elapsed() < 100 * TICK
            && (matches!(self.process.try_wait(), Ok(None))
                || self.stderr.as_ref().is_some_and(|it| !it.is_finished()))
        {
            thread::sleep(TICK / 50);
        }
        let status = self.process.try_wait().ok().flatten().map(|it| it.to_string());
        let lines = self.stderr.take_if(|it| it.is_finished()).and_then(|it| it.join().ok());
        (status.unwrap_or_default(), lines.unwrap_or_default().into())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Either call fails only if the child has ended already.
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl Lost {
    fn judge(self, input: Vec<u8>) -> Result<Judged> {
        if self.party != Party::Candidate {
            return Err(Stuck { party: self.party, index: 0, aborted: self.end.is_some() }
                .blame(Some(&input)));
        }
        let (verdict, site, notes) = match self.end {
            None => (Verdict::TimeLimit, String::new(), vec!["It did not return.".into()]),
            Some((status, said)) => {
                let notes = [vec![format!("It ended its process ({status}).")], said].concat();
                (Verdict::RuntimeError, status, notes)
            }
        };
        let failure = Evidence { site, notes, ..Evidence::new(verdict, Check::Reference, input) };
        Ok(Judgement::from(failure).into())
    }
}

pub struct ChildWorker {
    launch: Arc<Launch>,
    /// A worker in this process, which only makes inputs and never runs the candidate.
    local: Box<dyn Worker>,
    note_failure: Arc<NoteFailure>,
    child: Option<Child>,
    /// The indices whose judgements the child still has to send.
    owed: Range<u64>,
}

impl ChildWorker {
    pub fn new(
        launch: &Arc<Launch>,
        local: Box<dyn Worker>,
        note_failure: &Arc<NoteFailure>,
    ) -> Self {
        let (launch, note_failure) = (Arc::clone(launch), Arc::clone(note_failure));
        Self { launch, local, note_failure, child: None, owed: 0..0 }
    }

    fn ask(
        &mut self,
        request: Option<Request>,
        time_limit: Duration,
    ) -> Result<Result<Result<Judged>, Lost>> {
        let child = self.child.take().filter(|_| request.is_none() || self.owed.is_empty());
        let mut child = child.map_or_else(|| Child::start(&self.launch), Ok)?;
        request.iter().for_each(|it| child.send(it));
        Ok(child.reply(time_limit).inspect(|_| self.child = Some(child)))
    }
}

impl Worker for ChildWorker {
    fn run(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
        _: Option<Instant>,
        judged: &mut Vec<Judged>,
    ) -> Result<()> {
        let index = indices.start;
        let is_new = self.owed.is_empty() || self.owed.start != index;
        let request = is_new.then(|| Request::Run(seeding.seed, indices.clone()));
        let reply = self.ask(request, self.launch.time_limit)?;
        let end = if is_new { indices.end } else { self.owed.end };
        self.owed = 0..0;
        let own = reply.unwrap_or_else(|lost| match lost.party {
            // The input is not made again here, since the generator would hang or abort this process too.
            Party::Generator => {
                Err(Stuck { party: lost.party, index, aborted: lost.end.is_some() }.blame(None))
            }
            _ => lost.judge(self.local.input(seeding, index)?),
        })?;
        match own.judgement {
            Judgement::Fail(_) => (self.note_failure)(seeding, index),
            _ => self.owed = index + 1..end,
        }
        judged.push(own);
        Ok(())
    }

    fn input(&mut self, seeding: &Seeding, index: u64) -> Result<Vec<u8>> {
        self.local.input(seeding, index)
    }

    fn judge(&mut self, input: &[u8], _: Option<&[u8]>, policy: Policy) -> Result<Judgement> {
        let stated = self.launch.time_limit;
        let limit = match policy.limits {
            TimeLimit::Short => SHORT_TIME,
            TimeLimit::Step => MIN_STEP_TIME.max(stated / 10),
            TimeLimit::Stated | TimeLimit::Long => stated,
        };
        let reply = self.ask(Some(Request::Judge(input.into())), limit.min(stated));
        self.owed = 0..0;
        Ok(reply?.unwrap_or_else(|lost| lost.judge(input.into()))?.judgement)
    }
}
