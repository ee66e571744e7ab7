//! Runs a range of a stage's cases on a rayon pool.
//!
//! Workers claim blocks of indices in ascending order, and finished blocks are added to the tally in
//! that order. So the tally always describes a gapless prefix, whatever the number of threads.

use super::plan::BLOCK;
use super::{Plan, Tally};
use crate::evaluator::Evaluator;
use crate::evidence::{Judged, Judgement};
use crate::guard::{STACK_BYTES, Stuck, TICK, Watch, Watched};
use crate::sources::Method;
use crate::time::Clock;
use parking_lot::{Condvar, Mutex};
use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::{self, Context};

/// Workers pause while the finished blocks that wait behind a slow one take this much memory.
const MAX_WAITING_BYTES: usize = 4 << 20;

/// A callback that gets the tally so far about every [`TICK`], and returns whether the sweep should
/// go on.
pub type OnTick<'a> = dyn FnMut(&Tally) -> Result<bool> + 'a;

/// What a sweep saw at positions that its tally does not cover yet.
#[derive(Default)]
pub struct Beyond {
    /// The call at the lowest position that did not return.
    pub stuck: Option<Stuck>,
    /// The lowest position that failed while an earlier one was unfinished.
    pub failed: Option<u64>,
}

#[derive(Default)]
struct Block {
    /// Passes that wait behind a slow block are only counted, so that they take no room.
    counted: Tally,
    judged: Vec<Judged>,
    /// The error at the index that follows the last judged case.
    error: Option<Error>,
}

impl Block {
    fn bytes(&self) -> usize {
        let bytes = |case: &Judged| match &case.judgement {
            Judgement::Fail(failure) => size_of_val(case) + failure.heap_bytes(),
            _ => size_of_val(case),
        };
        size_of_val(self) + self.judged.iter().map(bytes).sum::<usize>()
    }

    /// The offset of the first failure or error.
    fn first_failure(&self) -> Option<u64> {
        let failed =
            self.judged.iter().position(|case| matches!(case.judgement, Judgement::Fail(_)));
        failed.or(self.error.as_ref().map(|_| self.judged.len())).map(|offset| offset as u64)
    }
}

#[derive(Default)]
struct State {
    tally: Tally,
    unclaimed: u64,
    waiting: BTreeMap<u64, Block>,
    waiting_bytes: usize,
    error: Option<Error>,
    /// The workers that have neither ended nor been given up.
    is_running: Vec<bool>,
}

struct Shared {
    evaluator: Evaluator,
    plan: Plan,
    clock: Arc<dyn Clock>,
    deadline: Option<Instant>,
    /// Workers start no position at or beyond this one. It never increases.
    end: AtomicU64,
    state: Mutex<State>,
    worker_ended: Condvar,
}

/// Runs the positions from `tally.next` to `end`, or until a failure, the deadline or an interrupt.
pub fn sweep(
    evaluator: &Evaluator,
    plan: &Plan,
    tally: &mut Tally,
    end: u64,
    clock: &Arc<dyn Clock>,
    deadline: Option<Instant>,
    on_tick: &mut OnTick<'_>,
) -> Result<Beyond> {
    // If a library user's function calls rayon, its jobs run in this pool, so the pool needs spare threads.
    let is_users = evaluator.in_process.as_ref().is_some_and(|inside| inside.isolated.is_none());
    let idle =
        if is_users { std::thread::available_parallelism().map_or(1, usize::from) } else { 0 };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(plan.jobs + idle).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|cause| Error::machine("start threads", cause))?;
    let jobs = plan.jobs.min(pool.current_num_threads());
    let is_running = vec![true; jobs];
    let state =
        State { unclaimed: tally.next, tally: tally.clone(), is_running, ..State::default() };
    let shared = Arc::new(Shared {
        evaluator: evaluator.clone(),
        plan: plan.clone(),
        clock: Arc::clone(clock),
        deadline,
        end: end.into(),
        state: Mutex::new(state),
        worker_ended: Condvar::new(),
    });

    let time_limit =
        evaluator.in_process.as_ref().map_or(Duration::MAX, |inside| inside.time_limit);
    let mut watches: Vec<_> = (0..jobs).map(|_| Watch::new(time_limit)).collect();
    let views: Vec<_> = watches.iter().map(|watch| Arc::clone(&watch.watched)).collect();
    let (for_workers, scope) = (Arc::clone(&shared), Context::current());
    // A rayon scope would wait for a thread that hangs, so the threads are detached.
    pool.spawn_broadcast(move |thread| {
        if let Some(view) = views.get(thread.index()) {
            scope.clone().run(|| for_workers.work(thread.index(), view));
        }
    });

    let mut beyond = Beyond::default();
    let mut state = shared.state.lock();
    while state.is_running.contains(&true) {
        shared.worker_ended.wait_for(&mut state, TICK);
        for (watch, is_running) in watches.iter_mut().zip(&mut state.is_running) {
            if *is_running && let Some(stuck) = watch.check() {
                *is_running = false;
                shared.end.fetch_min(stuck.index, Relaxed);
                beyond.stuck =
                    beyond.stuck.filter(|other| other.index < stuck.index).or(Some(stuck));
            }
        }
        let goes_on = on_tick(&state.tally).unwrap_or_else(|error| {
            state.error.get_or_insert(error);
            false
        });
        if !goes_on
            || clock.has_passed(deadline)
            || interrupt::requested()
            || evaluator.notices.wants_redo()
        {
            shared.end.store(0, Relaxed);
        }
    }
    tally.clone_from(&state.tally);
    beyond.failed =
        state.waiting.iter().find_map(|(start, block)| Some(start + block.first_failure()?));
    state.error.take().map_or(Ok(beyond), Err)
}

impl Shared {
    fn work(&self, thread: usize, watched: &Arc<Watched>) {
        watched.attach();
        let result = self.run_blocks(watched);
        let mut state = self.state.lock();
        if let Err(error) = result {
            self.end.store(0, Relaxed);
            state.error.get_or_insert(error);
        }
        state.is_running[thread] = false;
        self.worker_ended.notify_all();
    }

    fn run_blocks(&self, watched: &Watched) -> Result<()> {
        let mut worker = (self.evaluator.new_worker)()?;
        let mut finished = None;
        // With `--cases`, the clock must not decide which cases a source makes.
        let deadline = self.deadline.filter(|_| self.plan.cases.is_none());
        while let Some(positions) = self.next_block(finished) {
            let mut block =
                Block { judged: Vec::with_capacity(BLOCK as usize), ..Block::default() };
            loop {
                let done = block.judged.len();
                let rest = positions.start + done as u64..positions.end.min(self.end.load(Relaxed));
                if rest.is_empty() {
                    break;
                }
                watched.set_index(rest.start);
                let first = self.plan.index(rest.start);
                let own = first..first + (rest.end - rest.start);
                block.error =
                    worker.run(&self.plan.seeding, own, deadline, &mut block.judged).err();
                let wrong =
                    block.judged[done..].iter_mut().filter_map(|it| it.judgement.evidence_mut());
                wrong.for_each(|it| self.evaluator.add_doubts(it));
                let failed = |case: &Judged| matches!(case.judgement, Judgement::Fail(_));
                let has_failed = !self.plan.keep_going && block.judged[done..].iter().any(failed);
                if block.error.is_some() || has_failed {
                    self.end.fetch_min(positions.start + block.judged.len() as u64, Relaxed);
                    break;
                }
            }
            finished = Some((positions.start, block));
        }
        Ok(())
    }

    /// Hands in a finished block, and claims the positions of the next one.
    fn next_block(&self, finished: Option<(u64, Block)>) -> Option<Range<u64>> {
        let mut state = self.state.lock();
        if let Some((start, block)) = finished {
            state.queue(start, block, &self.plan);
            if state.fold(&self.plan) {
                self.end.store(0, Relaxed);
            }
        }
        while state.unclaimed < self.end.load(Relaxed) && !self.clock.has_passed(self.deadline) {
            if state.waiting_bytes < MAX_WAITING_BYTES {
                let start = state.unclaimed;
                state.unclaimed = (start / BLOCK + 1).saturating_mul(BLOCK);
                return Some(start..state.unclaimed);
            }
            self.worker_ended.wait_for(&mut state, Duration::from_millis(1));
        }
        None
    }
}

impl State {
    /// Keeps a block until the earlier ones are finished. Adjacent blocks of passes are joined to save memory.
    fn queue(&mut self, mut start: u64, mut block: Block, plan: &Plan) {
        // An exhaustive search ends at a count of valid cases, which may lie within the block.
        if start > self.tally.next
            && block.first_failure().is_none()
            && plan.seeding.method != Method::Exhaustive
        {
            std::mem::take(&mut block.judged)
                .into_iter()
                .for_each(|it| block.counted.add(it, None));
            let end = start + block.counted.next;
            let before = self
                .waiting
                .range(..start)
                .next_back()
                .filter(|(at, it)| *at + it.counted.next == start);
            for at in before.map(|(&at, _)| at).into_iter().chain([end]) {
                if let Entry::Occupied(other) = self.waiting.entry(at)
                    && other.get().counted.next > 0
                {
                    self.waiting_bytes -= other.get().bytes();
                    let mut counted = other.remove().counted;
                    counted.absorb(block.counted);
                    (start, block.counted) = (start.min(at), counted);
                }
            }
        }
        self.waiting_bytes += block.bytes();
        self.waiting.insert(start, block);
    }

    /// Adds to the tally the waiting blocks that follow it without a gap. Returns whether the sweep is over.
    fn fold(&mut self, plan: &Plan) -> bool {
        while self.error.is_none()
            && let Some(block) = self.waiting.remove(&self.tally.next)
        {
            self.waiting_bytes -= block.bytes();
            self.tally.absorb(block.counted);
            for case in block.judged {
                if plan.is_over(&self.tally) {
                    return true;
                }
                self.tally.add(case, Some(plan.index(self.tally.next)));
            }
            if plan.is_over(&self.tally) {
                return true;
            }
            self.error = block.error.map(|error| error.at(plan.index(self.tally.next)));
        }
        self.error.is_some()
    }
}
