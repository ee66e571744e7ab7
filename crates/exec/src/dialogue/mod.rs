//! A solution and an interactor that talk to each other.
//!
//! All that they say passes through this process. So it is recorded, neither is killed by a broken
//! pipe, and neither learns of the other's end before its own part in that is known.

mod side;
mod transcript;

use crate::limits::TICK;
use crate::process::wait_for;
use crate::runner::MACHINE;
use crate::warm::{Level, Server};
use crate::{End, Job, Limits, Program, Run, Workspace};
use side::Side;
use std::io;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};
use transcript::Transcript;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start};

/// After a stall, each side has this long to write what it had kept back.
const LAST_WORDS: Duration = Duration::from_millis(150);
const LAST_BYTES: usize = 4096;

/// One thread's means to start a program for dialogues.
pub struct Speaker {
    pub program: Arc<Program>,
    // Declared before the workspace, so that it is killed before its folder is removed.
    server: Option<Server>,
    workspace: Workspace,
}

pub struct Dialogue {
    /// Its output is the end of the dialogue, with `>` before its lines and `<` before the interactor's.
    pub solution: Run,
    pub interactor: Run,
    /// The interactor failed or gave its verdict while the solution could still have said more.
    pub is_interactor_first: bool,
    /// Set if each waited for the other: what the solution and the interactor wrote once their input was closed.
    pub stall: Option<[Vec<u8>; 2]>,
}

impl Speaker {
    pub fn new(program: &Arc<Program>) -> Result<Self> {
        Ok(Self { program: Arc::clone(program), server: None, workspace: Workspace::new()? })
    }

    fn may_fork(&self, start: Start) -> bool {
        start < Start::Fresh && self.program.can_fork() && self.program.level() != Level::Cold
    }

    /// Runs this solution with an interactor, which has the `job` and the `limits` of a helper.
    /// A policy that allows it forks both from warm runners, and then only a pass can be believed.
    pub fn talk_to(
        &mut self,
        interactor: &mut Self,
        job: &Job<'_>,
        limits: Limits,
        policy: Policy<Limits>,
    ) -> Result<Dialogue> {
        let is_alone = policy.start == Start::Alone;
        let _alone = is_alone.then(|| MACHINE.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!is_alone).then(|| MACHINE.read().unwrap_or_else(PoisonError::into_inner));
        let name = self.program.name.clone();
        let mut talk = || {
            let interactor = Side::start(interactor, job, Policy { limits, ..policy })?;
            relay(Side::start(self, &Job::default(), policy)?, interactor)
        };
        let dialogue = talk().map_err(|cause| Error::machine(format!("run {name}"), cause))?;
        dialogue.ok_or(Error::Interrupted)
    }
}

/// `None` after an interrupt.
fn relay<'a>(mut solution: Side<'a>, mut interactor: Side<'a>) -> io::Result<Option<Dialogue>> {
    let (mut transcript, mut is_interactor_first, mut stall) = (Transcript::default(), false, None);
    let (mut checked, mut has_spoken, mut idle) = (Instant::now(), true, Duration::ZERO);
    let mut was_stalled = false;
    while solution.end().is_none() || interactor.end().is_none() {
        let mut waits = Vec::from_iter(solution.waits().chain(interactor.waits()));
        wait_for(&mut waits, TICK)?;
        if interrupt::requested() {
            return Ok(None);
        }
        let (told, asked) = (interactor.listen()?, solution.listen()?);
        transcript.add(b'<', &told);
        transcript.add(b'>', &asked);
        has_spoken |= solution.tell(&told)? | interactor.tell(&asked)?;

        if interactor.end().is_some_and(|it| it != End::Exited(0)) && interactor.can_hear() {
            is_interactor_first = true;
            solution.stop(End::Signalled(libc::SIGKILL))?;
        }
        if interactor.is_mute() {
            solution.hang_up();
        }
        if solution.end() == Some(End::Exited(0)) {
            interactor.hang_up();
        }
        let Some(gap) = Some(checked.elapsed()).filter(|&it| it >= TICK) else { continue };
        solution.check_limits()?;
        interactor.check_limits()?;
        checked = Instant::now();
        let is_quiet = !std::mem::take(&mut has_spoken);
        // The interactor first gets to judge all that a crashed solution has said.
        if is_quiet && solution.is_mute() && interactor.is_idle() {
            interactor.hang_up();
        }
        let is_idle = is_quiet && solution.is_idle() && interactor.is_idle();
        idle += if is_idle { gap.min(5 * TICK) } else { Duration::ZERO };
        let is_stalled = is_idle && solution.is_reading() && interactor.is_reading();
        if is_stalled && was_stalled {
            stall = Some(last_words([&mut solution, &mut interactor])?);
        } else if idle > solution.limits.with_sleep {
            let is_waited_for = solution.end().is_some() || solution.is_reading();
            let is_late = is_waited_for && interactor.end().is_none() && !interactor.is_reading();
            if is_late { &mut interactor } else { &mut solution }.stop(End::OverIdle)?;
            idle = Duration::ZERO;
        }
        was_stalled = is_stalled;
    }
    let solution = Run { stdout: transcript.finish(), ..solution.finish() };
    Ok(Some(Dialogue { solution, interactor: interactor.finish(), is_interactor_first, stall }))
}

/// Ends a stalled dialogue. A program that ends flushes its output, which shows what it had kept back.
fn last_words(mut sides: [&mut Side<'_>; 2]) -> io::Result<[Vec<u8>; 2]> {
    let (started, mut words) = (Instant::now(), [Vec::new(), Vec::new()]);
    sides.iter_mut().for_each(|side| side.hang_up());
    while started.elapsed() < LAST_WORDS && sides.iter().any(|it| it.end().is_none()) {
        wait_for(&mut Vec::from_iter(sides.iter().flat_map(|it| it.waits())), TICK)?;
        for (side, words) in sides.iter_mut().zip(&mut words) {
            words.extend(side.listen()?);
            if words.len() > LAST_BYTES {
                side.stop(End::OverIdle)?;
            }
        }
    }
    sides.iter_mut().try_for_each(|side| side.stop(End::OverIdle))?;
    Ok(words)
}
