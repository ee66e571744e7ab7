//! Runs a command of the user's as their own shell would: in the current folder, with their
//! environment, and with none of a judge's limits on CPU time, memory or files.

use crate::limits::POLL_INTERVAL;
use crate::process::{Tail, readable, wait_for};
use crate::{End, Run, system};
use rustix::process::Pid;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

const KEPT_STDERR_BYTES: usize = 8 << 10;

/// Runs `command` with `input` on its standard input. It is stopped, with all that it has started,
/// after `time` by the clock or once it has printed more than `max_output` bytes.
pub fn run_in_shell(command: &str, input: &[u8], time: Duration, max_output: usize) -> Result<Run> {
    let run = try_run(command, input, time, max_output);
    let run = run.map_err(|cause| Error::machine("run /bin/sh", cause))?;
    if interrupt::requested() { Err(Error::Interrupted) } else { Ok(run) }
}

fn try_run(command: &str, input: &[u8], time: Duration, max_output: usize) -> io::Result<Run> {
    // Writing to a pipe would block if the command did not read it.
    let stdin = system::anonymous_file()?;
    stdin.write_all_at(input, 0)?;
    let ((stdout, their_stdout), (stderr, their_stderr)) = (io::pipe()?, io::pipe()?);
    let mut streams = [Tail::new(stdout, max_output + 1)?, Tail::new(stderr, KEPT_STDERR_BYTES)?];
    let child = Command::new("/bin/sh")
        .args(["-c", command])
        .stdin(stdin)
        .stdout(their_stdout)
        .stderr(their_stderr)
        .process_group(0)
        .spawn()?;
    let pid = Pid::from_child(&child);
    let stopped = supervise(pid, &mut streams, time, max_output);
    let (status, used) = system::end_group(pid)?;
    let own_end = status.signal().map_or(End::Exited(status.code().unwrap_or(-1)), End::Signalled);
    let (end, [stdout, stderr]) = (stopped?.unwrap_or(own_end), streams.map(|it| it.bytes));
    Ok(Run {
        end,
        stdout,
        unused_stdout: Vec::new(),
        stderr,
        cpu: used.cpu,
        memory: used.memory,
        is_warm: false,
    })
}

/// Reads both streams until the command ends, an interrupt comes, or it breaks a limit, which is
/// returned. It does not wait for the streams to close, since a server may have inherited them.
fn supervise(
    pid: Pid,
    streams: &mut [Tail; 2],
    time: Duration,
    max_output: usize,
) -> io::Result<Option<End>> {
    let started = Instant::now();
    loop {
        let has_ended = system::has_ended(pid);
        streams.iter_mut().try_for_each(Tail::read)?;
        if streams[0].bytes.len() > max_output {
            return Ok(Some(End::OverOutput));
        } else if has_ended || interrupt::requested() {
            return Ok(None);
        } else if started.elapsed() > time {
            return Ok(Some(End::OverTime));
        }
        let pipes = streams.iter().filter_map(|it| it.pipe.as_ref());
        wait_for(&mut Vec::from_iter(pipes.map(|it| readable(it.as_fd()))), POLL_INTERVAL)?;
    }
}
