//! Judges single inputs, and outlives a candidate that hangs or aborts.

use crate::guard::{STACK_BYTES, Stuck, TICK, Watch};
use crate::harness::Harness;
use crate::verdict::{Check, Failure, Judgement, Verdict};
use crate::worker::Worker;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::Policy;

pub struct GuardedWorker {
    harness: Harness,
    /// `None` before the first input, and after a hang.
    place: Option<Place>,
    has_lost_thread: bool,
}

enum Place {
    Here(Box<dyn Worker>),
    Watched(Thread),
}

impl GuardedWorker {
    pub fn new(harness: &Harness) -> Self {
        Self { harness: harness.clone(), place: None, has_lost_thread: false }
    }

    /// True once a hang has cost a thread and no child process can take over.
    /// Each further hang would leave one more thread spinning.
    pub fn is_worn_out(&self) -> bool {
        self.has_lost_thread && self.harness.in_process.is_some()
    }

    pub fn judge(
        &mut self,
        input: &[u8],
        answer: Option<&[u8]>,
        policy: Policy,
    ) -> Result<Judgement> {
        let place = match (&mut self.place, &self.harness.in_process) {
            (Some(place), _) => place,
            (place, None) => place.insert(Place::Here((self.harness.new_worker)()?)),
            (place, Some(in_process)) => {
                place.insert(Place::Watched(Thread::start(&self.harness, in_process.time_limit)?))
            }
        };
        let stuck = match place {
            Place::Here(worker) => return worker.judge(input, answer, policy),
            Place::Watched(thread) => {
                match thread.ask((input.to_vec(), answer.map(Vec::from), policy)) {
                    Ok(result) => return result,
                    Err(stuck) => stuck,
                }
            }
        };
        self.place = None;
        self.has_lost_thread = true;
        if stuck.party != Party::Candidate {
            return Err(stuck.blame(Some(input)));
        }
        match self.harness.isolated() {
            Some(isolated) => {
                twinfall_core::log!(
                    "the engine hung or aborted, and runs in a child process from now on"
                );
                self.harness = isolated;
                self.judge(input, answer, policy)
            }
            None => {
                let mut failure =
                    Failure::new(Verdict::TimeLimit, Check::Reference, input.to_vec());
                failure.notes.push("It did not return, and a thread cannot be stopped.".into());
                Ok(Failure { is_fatal: true, ..failure }.into())
            }
        }
    }
}

type Request = (Vec<u8>, Option<Vec<u8>>, Policy);

/// A thread that can be left behind.
struct Thread {
    requests: Sender<Request>,
    results: Receiver<Result<Judgement>>,
    watch: Watch,
}

impl Thread {
    fn start(harness: &Harness, time_limit: Duration) -> Result<Self> {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, results) = mpsc::channel();
        let watch = Watch::new(time_limit);
        let (watched, new_worker) = (Arc::clone(&watch.watched), Arc::clone(&harness.new_worker));
        let serve = move || {
            watched.attach();
            let mut worker = new_worker();
            for (input, answer, policy) in inbox {
                let worker = worker.as_mut().map_err(|error| error.clone());
                let result =
                    worker.and_then(|worker| worker.judge(&input, answer.as_deref(), policy));
                if outbox.send(result).is_err() {
                    break;
                }
            }
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve);
        thread.map_err(|cause| Error::machine("start a thread", cause))?;
        Ok(Self { requests, results, watch })
    }

    fn ask(&mut self, request: Request) -> Result<Result<Judgement>, Stuck> {
        // If the thread is gone, receiving says so.
        let _ = self.requests.send(request);
        loop {
            match self.results.recv_timeout(TICK) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.watch.check().map_or(Ok(()), Err)?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Err(Error::usage("the judging thread ended unexpectedly")));
                }
            }
        }
    }
}
