//! Holds a twin's workers to their share of the time.

use crate::guard::TICK;
use crate::harness::Harness;
use crate::source::Seeding;
use crate::verdict::{Judged, Judgement};
use crate::worker::Worker;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;

/// The twin runs this long without a pause, and from then on for a fifth of the time.
const FIRST_SHARE: Duration = Duration::from_secs(2);
/// A longer turn is mostly the wait for a slow helper, and must not cost the twin the rest of the run.
const LONGEST_TURN: Duration = Duration::from_millis(500);

/// The same harness, whose workers pause so that the ordinary search keeps most of its rate, until that `is_over`.
pub fn with_pauses(twin: &Harness, is_over: &Arc<AtomicBool>) -> Harness {
    let (new_worker, is_over) = (Arc::clone(&twin.new_worker), Arc::clone(is_over));
    let new_worker = move || {
        let (worker, started, busy) = (new_worker()?, Instant::now(), Duration::ZERO);
        Ok(Box::new(Pausing { worker, started, busy, is_over: Arc::clone(&is_over) })
            as Box<dyn Worker>)
    };
    Harness { new_worker: Arc::new(new_worker), ..twin.clone() }
}

struct Pausing {
    worker: Box<dyn Worker>,
    started: Instant,
    busy: Duration,
    is_over: Arc<AtomicBool>,
}

impl Worker for Pausing {
    fn run(
        &mut self,
        seeding: &Seeding,
        indices: Range<u64>,
        deadline: Option<Instant>,
        judged: &mut Vec<Judged>,
    ) -> Result<()> {
        while self.busy > FIRST_SHARE + self.started.elapsed() / 5
            && !self.is_over.load(Relaxed)
            && !interrupt::requested()
        {
            thread::sleep(TICK);
        }
        let started = Instant::now();
        let result = self.worker.run(seeding, indices, deadline, judged);
        self.busy += started.elapsed().min(LONGEST_TURN);
        result
    }

    fn input(&mut self, seeding: &Seeding, index: u64) -> Result<Vec<u8>> {
        self.worker.input(seeding, index)
    }

    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, policy: Policy) -> Result<Judgement> {
        self.worker.judge(input, answer, policy)
    }
}
