//! One warm process, and the protocol that all the runners in `support/` speak.
//!
//! Numbers are 32 bits in native byte order, and a *field* is a number and that many bytes.
//! A request is one field that holds jobs. A job is two fields: its words, each ended by a zero
//! byte (the seed, then the arguments), and its input. The reply has two numbers for each job:
//! its exit status, and the length of standard output after it.
//!
//! Descriptors 0 and 1 are real in-memory files, so that `mmap` and `/dev/stdin` work. The runner
//! opens the two pipes through `/proc`, because a child that inherits more cannot be spawned cheaply.

use super::{Level, Warm};
use crate::interrupt;
use crate::program::process::{MAX_FILE_BYTES, Meter, TICK, wait_for};
use crate::program::{Job, Limits, Workspace, system};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::process::Stdio;

/// What a runner reports for a program that it cannot undo, such as one with a live thread.
const STATUS_UNFIT: u32 = 1000;

pub enum Answer {
    Ended { status: u32, stdout: Vec<u8> },
    Unfit,
}

pub struct Server {
    pid: Pid,
    exit_notice: OwnedFd,
    requests: PipeWriter,
    replies: PipeReader,
    stdout: File,
    /// What the runner opens through `/proc`.
    _lent: Vec<OwnedFd>,
    pub level: Level,
    pub hash_seed: Option<u32>,
}

fn push_field(buffer: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = buffer.len() + 4;
    buffer.resize(start, 0);
    write(buffer);
    let length = (buffer.len() - start) as u32;
    buffer[start - 4..start].copy_from_slice(&length.to_ne_bytes());
}

impl Server {
    pub fn start(
        warm: &Warm,
        level: Level,
        hash_seed: Option<u32>,
        workspace: &Workspace,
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
            command.env(
                variable,
                format!("/proc/{}/fd/{}", std::process::id(), descriptor.as_raw_fd()),
            );
        }
        command.envs((level == Level::Fork).then_some(("TWINFALL_FORK", "1")));
        command.envs(hash_seed.map(|seed| ("PYTHONHASHSEED", seed.to_string())));
        let stdout = system::anonymous_file()?;
        command.stdin(system::anonymous_file()?).stdout(stdout.try_clone()?).stderr(Stdio::null());
        let pid = Pid::from_child(&command.spawn()?);
        system::restrain(pid, None, MAX_FILE_BYTES / 4);
        let Some(exit_notice) = system::exit_notice(pid) else {
            return system::end_group(pid).and(Err(io::ErrorKind::Unsupported.into()));
        };
        let _lent = lent.into_iter().map(|(_, descriptor)| descriptor).collect();
        Ok(Self { pid, exit_notice, requests, replies, stdout, _lent, level, hash_seed })
    }

    /// One answer for each job, or `None` if the runner died or the batch as a whole broke a limit.
    pub fn run(&mut self, jobs: &[Job<'_>], limits: Limits) -> Option<Vec<Answer>> {
        let mut request = Vec::new();
        push_field(&mut request, |request| {
            for job in jobs {
                push_field(request, |words| {
                    words.extend(
                        job.seed
                            .map(|seed| seed.to_string())
                            .unwrap_or_default()
                            .bytes()
                            .chain([0]),
                    );
                    job.arguments
                        .iter()
                        .for_each(|word| words.extend(word.as_encoded_bytes().iter().chain(&[0])));
                });
                push_field(request, |input| input.extend(job.input));
            }
        });
        let reply = self.exchange(&request, 8 * jobs.len(), limits).ok()?;
        let numbers: Vec<_> =
            reply.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes)).collect();
        let total = Some(*numbers.last()? as usize).filter(|&total| total <= limits.output)?;
        let mut output = vec![0; total];
        self.stdout.read_exact_at(&mut output, 0).ok()?;
        self.stdout.set_len(0).and_then(|()| self.stdout.rewind()).ok()?;

        let mut start = 0;
        let answer = |&[status, end]: &[u32; 2]| {
            let stdout =
                output.get(std::mem::replace(&mut start, end as usize)..end as usize)?.to_vec();
            Some(if status == STATUS_UNFIT {
                Answer::Unfit
            } else {
                Answer::Ended { status, stdout }
            })
        };
        numbers.as_chunks().0.iter().map(answer).collect()
    }

    fn exchange(
        &mut self,
        mut request: &[u8],
        reply_bytes: usize,
        limits: Limits,
    ) -> io::Result<Vec<u8>> {
        let mut reply = vec![0; reply_bytes];
        let mut received = 0;
        let mut meter = Meter::for_batch(self.pid, limits);
        while received < reply_bytes {
            if !request.is_empty() {
                match self.requests.write(request) {
                    Ok(count) => request = &request[count..],
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    Err(error) => return Err(error),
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
            } else if has_ended || interrupt::requested() || meter.check().is_some() {
                return Err(io::ErrorKind::UnexpectedEof.into());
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
