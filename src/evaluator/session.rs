//! Judges one input after another, and survives a candidate in this process that hangs or aborts.

use super::Evaluator;
use crate::evidence::{Evidence, Judgement};
use crate::guard::{STACK_BYTES, Stuck, TICK, Watch};
use crate::verdict::{Check, Verdict};
use crate::worker::Worker;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::Policy;

pub struct Session {
    pub evaluator: Evaluator,
    /// `None` before the first input, and after a hang.
    place: Option<Place>,
    has_lost_thread: bool,
}

enum Place {
    Here(Box<dyn Worker>),
    Watched(Thread),
}

impl Session {
    pub fn new(evaluator: &Evaluator) -> Self {
        Self { evaluator: evaluator.clone(), place: None, has_lost_thread: false }
    }

    /// True once a hang has cost a thread and no child process can take over.
    /// Each further hang would leave one more thread spinning.
    pub fn is_worn_out(&self) -> bool {
        self.has_lost_thread && self.evaluator.in_process.is_some()
    }

    /// Judges a clean input. `answer` is the output that was saved with it.
    pub fn judge(
        &mut self,
        input: &[u8],
        answer: Option<&[u8]>,
        policy: Policy,
    ) -> Result<Judgement> {
        let mut judgement = self.run(input, answer, policy)?;
        judgement.evidence_mut().into_iter().for_each(|it| self.evaluator.add_doubts(it));
        Ok(judgement)
    }

    fn run(&mut self, input: &[u8], answer: Option<&[u8]>, policy: Policy) -> Result<Judgement> {
        let place = match (&mut self.place, &self.evaluator.in_process) {
            (Some(place), _) => place,
            (place, None) => place.insert(Place::Here((self.evaluator.new_worker)()?)),
            (place, Some(in_process)) => {
                place.insert(Place::Watched(Thread::start(&self.evaluator, in_process.time_limit)?))
            }
        };
        let stuck = match place {
            Place::Here(worker) => return worker.judge(input, answer, policy),
            Place::Watched(thread) => {
                match thread.ask((input.into(), answer.map(Vec::from), policy)) {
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
        if let Some(isolated) = self.evaluator.isolated() {
            twinfall_core::log!(
                "the engine hung or aborted, and runs in a child process from now on"
            );
            self.evaluator = isolated;
            return self.run(input, answer, policy);
        }
        let mut failure = Evidence::new(Verdict::TimeLimit, Check::Reference, input.to_vec());
        failure.notes.push("It did not return, and a thread cannot be stopped.".into());
        Ok(Evidence { is_fatal: true, ..failure }.into())
    }
}

type Request = (Vec<u8>, Option<Vec<u8>>, Policy);

/// A thread that runs the candidate. If the candidate hangs, the thread is abandoned.
struct Thread {
    requests: Sender<Request>,
    results: Receiver<Result<Judgement>>,
    watch: Watch,
}

impl Thread {
    fn start(evaluator: &Evaluator, time_limit: Duration) -> Result<Self> {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, results) = mpsc::channel();
        let watch = Watch::new(time_limit);
        let (watched, new_worker) = (Arc::clone(&watch.watched), Arc::clone(&evaluator.new_worker));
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
        // If the thread has ended, the `recv_timeout` below reports that.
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
