//! Runs a solution together with the interactor of an interactive problem.
//!
//! Their output is relayed through this process. That way it can be recorded, neither program is
//! killed by a broken pipe, and twinfall can tell which of them ended first.

mod side;
mod transcript;

use crate::limits::POLL_INTERVAL;
use crate::process::wait_for;
use crate::runner::MACHINE_LOCK;
use crate::warm::{Level, Server};
use crate::{End, Job, Limits, Program, Run, Workspace, missing};
use side::Side;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use transcript::Transcript;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start};

/// After a deadlock, each side has this long to write the output that it had buffered.
const MAX_FLUSH_TIME: Duration = Duration::from_millis(150);
const MAX_FLUSH_BYTES: usize = 4096;

/// A solution or an interactor, with what one thread needs to run it in dialogues.
pub struct Participant {
    pub program: Arc<Program>,
    // Declared before `workspace`, so that the server is killed before its folder is removed.
    server: Option<Server>,
    workspace: Workspace,
    /// The least that its dialogues are isolated from each other.
    least_level: Level,
}

pub struct Dialogue {
    /// The solution's run. Its `stdout` holds the last part of the dialogue, with `>` before the
    /// solution's lines and `<` before the interactor's.
    pub solution: Run,
    pub interactor: Run,
    /// The interactor failed or gave its verdict while the solution could still have said more.
    pub is_interactor_first: bool,
    /// What the solution and the interactor wrote once their inputs were closed after a deadlock,
    /// which shows who forgot to flush. `None` unless each was waiting for the other.
    pub stall: Option<[Vec<u8>; 2]>,
}

impl Participant {
    pub fn new(program: &Arc<Program>) -> Result<Self> {
        let (workspace, least_level) = (program.workspace()?, Level::InProcess);
        Ok(Self { program: Arc::clone(program), server: None, workspace, least_level })
    }

    fn level(&self) -> Level {
        self.program.level().max(self.least_level)
    }

    fn may_be_warm(&self, start: Start) -> bool {
        start < Start::Cold && self.program.can_fork() && self.level() != Level::Cold
    }

    /// From now on, gives each warm dialogue a fork of its own.
    pub fn fork_each_dialogue(&mut self) {
        self.least_level = Level::Fork;
    }

    /// Runs this solution with an interactor. `job` and `limits` are the interactor's. If the
    /// policy allows it, both run in warm runners, and then a failure must be confirmed
    /// cold.
    pub fn talk_to(
        &mut self,
        interactor: &mut Self,
        job: &Job<'_>,
        limits: Limits,
        policy: Policy<Limits>,
    ) -> Result<Dialogue> {
        let is_alone = policy.start == Start::Alone;
        let _alone = is_alone.then(|| MACHINE_LOCK.write());
        let _shared = (!is_alone).then(|| MACHINE_LOCK.read());
        let name = self.program.name.clone();
        let mut talk = || {
            let interactor = Side::start(interactor, job, Policy { limits, ..policy })?;
            relay(Side::start(self, &Job::default(), policy)?, interactor)
        };
        let dialogue = talk().map_err(|cause| Error::machine(format!("run {name}"), cause))?;
        let dialogue = dialogue.ok_or(Error::Interrupted)?;
        missing::check(&interactor.program, &dialogue.interactor)?;
        missing::check(&self.program, &dialogue.solution)?;
        Ok(dialogue)
    }
}

/// Passes each side's output to the other until both have ended. Returns `None` after an interrupt.
fn relay<'a>(mut solution: Side<'a>, mut interactor: Side<'a>) -> io::Result<Option<Dialogue>> {
    let (mut transcript, mut is_interactor_first, mut stall) = (Transcript::default(), false, None);
    let (mut checked, mut has_traffic, mut idle) = (Instant::now(), true, Duration::ZERO);
    let (mut was_stalled, mut timed_out_at) = (false, None);
    while solution.end().is_none() || interactor.end().is_none() {
        let mut waits =
            Vec::from_iter(solution.poll_descriptors().chain(interactor.poll_descriptors()));
        wait_for(&mut waits, POLL_INTERVAL)?;
        if interrupt::requested() {
            return Ok(None);
        }
        let (told, asked) = (interactor.read_output()?, solution.read_output()?);
        transcript.add(b'<', &told);
        transcript.add(b'>', &asked);
        has_traffic |= solution.write_input(&told)? | interactor.write_input(&asked)?;

        if interactor.end().is_some_and(|it| it != End::Exited(0)) && interactor.is_input_open() {
            is_interactor_first = true;
            solution.stop(End::Signalled(libc::SIGKILL))?;
        }
        if interactor.has_closed_output() {
            solution.close_input();
        }
        if solution.end() == Some(End::Exited(0)) {
            interactor.close_input();
        }
        let Some(gap) = Some(checked.elapsed()).filter(|&it| it >= POLL_INTERVAL) else { continue };
        solution.check_limits()?;
        interactor.check_limits()?;
        checked = Instant::now();
        let is_quiet = !std::mem::take(&mut has_traffic);
        // If the solution crashed, the interactor's input is closed only after it has judged all of
        // the solution's output.
        if is_quiet && solution.has_closed_output() && interactor.is_idle() {
            interactor.close_input();
        }
        let is_idle = is_quiet && solution.is_idle() && interactor.is_idle();
        idle += if is_idle { gap.min(5 * POLL_INTERVAL) } else { Duration::ZERO };
        let is_stalled = is_idle && solution.is_reading() && interactor.is_reading();
        if is_stalled && was_stalled {
            stall = Some(collect_buffered_output([&mut solution, &mut interactor])?);
        } else if idle > solution.limits.with_sleep {
            let is_waited_for = solution.end().is_some() || solution.is_reading();
            let is_late = is_waited_for && interactor.end().is_none() && !interactor.is_reading();
            if is_late { &mut interactor } else { &mut solution }.stop(End::OverIdle)?;
            idle = Duration::ZERO;
        }
        was_stalled = is_stalled;
        // A solution that writes without end leaves more than a slow interactor can ever read.
        if solution.end().is_some_and(|it| it.is_time_out())
            && timed_out_at.get_or_insert(checked).elapsed() > solution.limits.time
        {
            interactor.stop(End::OverIdle)?;
        }
    }
    let solution = Run { stdout: transcript.finish(), ..solution.finish() };
    Ok(Some(Dialogue { solution, interactor: interactor.finish(), is_interactor_first, stall }))
}

/// Ends a deadlocked dialogue by closing both inputs. A program flushes its output when it ends,
/// which shows what it had buffered.
fn collect_buffered_output(mut sides: [&mut Side<'_>; 2]) -> io::Result<[Vec<u8>; 2]> {
    let (started, mut words) = (Instant::now(), [Vec::new(), Vec::new()]);
    sides.iter_mut().for_each(|side| side.close_input());
    while started.elapsed() < MAX_FLUSH_TIME && sides.iter().any(|it| it.end().is_none()) {
        let mut waits = Vec::from_iter(sides.iter().flat_map(|it| it.poll_descriptors()));
        wait_for(&mut waits, POLL_INTERVAL)?;
        for (side, words) in sides.iter_mut().zip(&mut words) {
            words.extend(side.read_output()?);
            if words.len() > MAX_FLUSH_BYTES {
                side.stop(End::OverIdle)?;
            }
        }
    }
    sides.iter_mut().try_for_each(|side| side.stop(End::OverIdle))?;
    Ok(words)
}
