//! One warm process, and the protocol that all the runners in `support/` speak.
//!
//! Numbers are 32 bits in native byte order, and a *field* is a number and that many bytes.
//! A request is one field that holds jobs. A job is two fields: its words, each ended by a zero
//! byte (the seed, then the arguments), and its input. The reply has two numbers for each job:
//! its exit status, and the length of standard output after it.
//!
//! A forking runner also takes part in dialogues. That job has `pipes` for its seed, and its input
//! is two paths, each ended by a zero byte, which the child opens as descriptors 0 and 1.
//!
//! Descriptors 0 and 1 are real in-memory files, so that `mmap` and `/dev/stdin` work. The runner
//! opens the two pipes through `/proc`, because a child that inherits more cannot be spawned cheaply.

use super::{Level, Warm};
use crate::limits::{MAX_FILE_BYTES, Meter, TICK};
use crate::process::wait_for;
use crate::{Job, Limits, Run, Workspace, hints, system};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::process::Stdio;
use std::time::{Duration, Instant};
use twinfall_core::interrupt;
use twinfall_core::variables::Variables;

/// What a runner reports for a program that it cannot undo, such as one with a live thread.
const STATUS_UNFIT: u32 = 1000;
/// A runner is replaced at this age. So it can have a CPU limit, which ends an endless loop
/// even if this process is killed, and what it leaks stays bounded.
const LIFETIME: Duration = Duration::from_secs(60);

/// Standard output starts with this in a batch, so that a program which writes over it is noticed.
const MARK: &[u8] = b"\0batch\0";

/// Why a batch gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The batch as a whole broke a limit, which none of its cases need have done.
    OverLimit,
    /// The runner died or made no sense.
    Broken,
    /// The program has a thread or a child that the runner cannot undo.
    Unfit,
    /// Files could carry something from one case of a batch to the next.
    LeftFiles,
    /// The program no longer runs warm.
    Withdrawn,
    /// A helper wrote something to standard error that overrules its exit status.
    Overruled,
}

impl From<io::Error> for Loss {
    fn from(_: io::Error) -> Self {
        Self::Broken
    }
}

pub struct Server {
    pub pid: Pid,
    exit_notice: OwnedFd,
    requests: PipeWriter,
    replies: PipeReader,
    stdout: File,
    /// Only a helper's is kept.
    stderr: Option<File>,
    /// What the runner opens through `/proc`.
    _lent: Vec<OwnedFd>,
    level: Level,
    variables: Variables,
    started: Instant,
    /// The program opens `/dev/stdout` anew, and so would wipe the other outputs of a batch.
    rewinds_output: bool,
}

fn push_field(buffer: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = buffer.len() + 4;
    buffer.resize(start, 0);
    write(buffer);
    let length = (buffer.len() - start) as u32;
    buffer[start - 4..start].copy_from_slice(&length.to_ne_bytes());
}

fn push_job(request: &mut Vec<u8>, seed: &str, job: &Job<'_>) {
    push_field(request, |words| {
        let arguments = job.arguments.iter().map(|word| word.as_encoded_bytes());
        for word in [seed.as_bytes()].into_iter().chain(arguments) {
            words.extend(word.iter().chain(&[0]));
        }
    });
    push_field(request, |input| input.extend(job.input));
}

/// The path by which a child can open one of this process's descriptors.
fn path_of(descriptor: &impl AsRawFd) -> String {
    format!("/proc/{}/fd/{}", std::process::id(), descriptor.as_raw_fd())
}

impl Server {
    pub fn start(
        warm: &Warm,
        level: Level,
        variables: Variables,
        workspace: &Workspace,
        is_helper: bool,
    ) -> io::Result<Self> {
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&requests, true)?;
        let mut lent = vec![
            ("TWINFALL_REQUESTS", their_requests.into()),
            ("TWINFALL_REPLIES", their_replies.into()),
        ];
        let mut command = workspace.command(&warm.launch);
        if let Some(shim) = &warm.shim {
            // By descriptor, since this variable cannot hold a path with a space.
            lent.push(("LD_PRELOAD", OwnedFd::from(File::open(shim)?)));
            // Lazy binding would be undone, and paid for again, with every case.
            command.env("LD_BIND_NOW", "1");
        }
        for (variable, descriptor) in &lent {
            command.env(variable, path_of(descriptor));
        }
        command.envs((level == Level::Fork).then_some(("TWINFALL_FORK", "1")));
        command.envs(variables.environment());
        let stdout = system::anonymous_file()?;
        let stderr = is_helper.then(system::anonymous_file).transpose()?;
        command.stdin(system::anonymous_file()?).stdout(stdout.try_clone()?);
        command.stderr(
            stderr.as_ref().map_or(Ok(Stdio::null()), |it| it.try_clone().map(Stdio::from))?,
        );
        tracing::debug!("starting a warm runner: {command:?}");
        let pid = Pid::from_child(&command.spawn()?);
        system::restrain(pid, Some(LIFETIME), MAX_FILE_BYTES / 4);
        let Some(exit_notice) = system::exit_notice(pid) else {
            return system::end_group(pid).and(Err(io::ErrorKind::Unsupported.into()));
        };
        let _lent = lent.into_iter().map(|(_, descriptor)| descriptor).collect();
        let started = Instant::now();
        Ok(Self {
            pid,
            exit_notice,
            requests,
            replies,
            stdout,
            stderr,
            _lent,
            level,
            variables,
            started,
            rewinds_output: false,
        })
    }

    pub fn suits(&self, level: Level, variables: Variables) -> bool {
        (self.level, self.variables) == (level, variables) && self.started.elapsed() < LIFETIME
    }

    /// Starts a child on these pipes, which must stay open until [`Self::status`] has its end.
    pub fn fork_onto(&mut self, job: &Job<'_>, pipes: &(PipeReader, PipeWriter)) -> io::Result<()> {
        let (paths, mut request) =
            (format!("{}\0{}\0", path_of(&pipes.0), path_of(&pipes.1)), Vec::new());
        let job = Job { input: paths.as_bytes(), ..job.clone() };
        push_field(&mut request, |request| push_job(request, "pipes", &job));
        self.requests.write_all(&request)
    }

    /// It is readable when that child has ended.
    pub fn notice(&self) -> BorrowedFd<'_> {
        self.replies.as_fd()
    }

    /// That child's exit status, if it has ended.
    pub fn status(&mut self) -> io::Result<Option<i32>> {
        let mut waits = [self.replies.as_fd(), self.exit_notice.as_fd()]
            .map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN));
        wait_for(&mut waits, Duration::ZERO)?;
        let [has_reply, has_ended] = waits.map(|wait| wait.revents().contains(PollFlags::IN));
        if !has_reply {
            return Ok(has_ended.then_some(STATUS_UNFIT as i32));
        }
        let mut reply = [[0; 4]; 2];
        self.replies.read_exact(reply.as_flattened_mut())?;
        Ok(Some(i32::from_ne_bytes(reply[0])))
    }

    /// One run for each job.
    pub fn run(&mut self, jobs: &[Job<'_>], limits: Limits) -> Result<Vec<Run>, Loss> {
        if jobs.len() > 1 && !self.rewinds_output {
            match self.run_after(MARK, jobs, limits)? {
                Some(runs) => return Ok(runs),
                None => self.rewinds_output = true,
            }
        }
        let mut runs = Vec::new();
        for job in jobs.chunks(1) {
            runs.extend(self.run_after(b"", job, limits)?.ok_or(Loss::Broken)?);
        }
        Ok(runs)
    }

    /// Runs jobs whose outputs follow `mark`. `None` if that is gone afterwards.
    fn run_after(
        &mut self,
        mark: &[u8],
        jobs: &[Job<'_>],
        limits: Limits,
    ) -> Result<Option<Vec<Run>>, Loss> {
        self.stdout.write_all(mark)?;
        let mut request = Vec::new();
        push_field(&mut request, |request| {
            for job in jobs {
                let seed = job.seed.map(|seed| seed.to_string()).unwrap_or_default();
                push_job(request, &seed, job);
            }
        });
        let reply = self.exchange(&request, 8 * jobs.len(), limits)?;
        let numbers: Vec<_> =
            reply.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes)).collect();
        let total = numbers.last().map_or(0, |&end| end as usize);
        if total > limits.output {
            return Err(Loss::OverLimit);
        }
        let mut output = vec![0; total];
        self.stdout.read_exact_at(&mut output, 0)?;
        self.stdout.set_len(0).and_then(|()| self.stdout.rewind())?;

        if numbers.iter().step_by(2).any(|&status| status == STATUS_UNFIT) {
            return Err(Loss::Unfit);
        }
        if let Some(mut stderr) = self.stderr.as_ref()
            && let length @ 1.. = stderr.metadata()?.len()
        {
            let mut text = vec![0; length as usize];
            stderr.read_exact_at(&mut text, 0)?;
            stderr.set_len(0).and_then(|()| stderr.rewind())?;
            if hints::has_crashed_thread(&text) || hints::is_partial_score(&text) {
                return Err(Loss::Overruled);
            }
        }
        let mut start = mark.len();
        let answer = |&[status, end]: &[u32; 2]| {
            let stdout = output.get(std::mem::replace(&mut start, end as usize)..end as usize)?;
            Some(Run::warm(status as i32, stdout.to_vec()))
        };
        let runs: Option<_> = numbers.as_chunks().0.iter().map(answer).collect();
        Ok(runs.filter(|_| output.starts_with(mark)))
    }

    fn exchange(
        &mut self,
        mut request: &[u8],
        reply_bytes: usize,
        limits: Limits,
    ) -> Result<Vec<u8>, Loss> {
        let mut reply = vec![0; reply_bytes];
        let mut received = 0;
        let mut meter = Meter::for_batch(self.pid, limits);
        while received < reply_bytes {
            if !request.is_empty() {
                match self.requests.write(request) {
                    Ok(count) => request = &request[count..],
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    Err(error) => return Err(error.into()),
                }
            }
            let room = if request.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
            let mut waits = [
                PollFd::from_borrowed_fd(self.replies.as_fd(), PollFlags::IN),
                PollFd::from_borrowed_fd(self.exit_notice.as_fd(), PollFlags::IN),
                PollFd::from_borrowed_fd(self.requests.as_fd(), room),
            ];
            wait_for(&mut waits, TICK)?;
            let [has_reply, has_ended, _] =
                waits.map(|wait| wait.revents().contains(PollFlags::IN));
            if has_reply {
                received += self.replies.read(&mut reply[received..])?;
            } else if has_ended {
                return Err(Loss::Broken);
            } else if interrupt::requested() || meter.check().is_some() {
                return Err(Loss::OverLimit);
            }
        }
        Ok(reply)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It is killed, so its status says nothing.
        let _ = system::end_group(self.pid);
    }
}
