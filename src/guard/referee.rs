//! Judges single inputs, and outlives a candidate that hangs or aborts.

use super::{Stuck, TICK, Watch};
use crate::error::{Error, Party, Result};
use crate::matchup::{Matchup, Rigor, Worker};
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

pub struct Referee {
    matchup: Matchup,
    bench: Option<Bench>,
    has_lost_thread: bool,
    hash_seed: u32,
}

enum Bench {
    Here(Box<dyn Worker>),
    Watched(Helper),
}

impl Referee {
    pub fn new(matchup: &Matchup) -> Self {
        Self { matchup: matchup.clone(), bench: None, has_lost_thread: false, hash_seed: 1 }
    }

    pub fn set_hash_seed(&mut self, seed: Option<u32>) {
        self.hash_seed = seed.unwrap_or(1);
    }

    /// True once a hang has cost a thread and no child process can take over.
    /// Each further hang would leave one more thread spinning.
    pub fn is_worn_out(&self) -> bool {
        self.has_lost_thread && self.matchup.in_process.is_some()
    }

    pub fn judge(
        &mut self,
        input: &[u8],
        answer: Option<&[u8]>,
        rigor: Rigor,
    ) -> Result<Judgement> {
        let bench = match (&mut self.bench, &self.matchup.in_process) {
            (Some(bench), _) => bench,
            (bench, None) => bench.insert(Bench::Here((self.matchup.new_worker)()?)),
            (bench, Some(in_process)) => {
                bench.insert(Bench::Watched(Helper::start(&self.matchup, in_process.time_limit)?))
            }
        };
        let stuck = match bench {
            Bench::Here(worker) => {
                worker.set_hash_seed(self.hash_seed);
                return worker.judge(input, answer, rigor);
            }
            Bench::Watched(helper) => {
                match helper.ask((input.to_vec(), answer.map(Vec::from), rigor)) {
                    Ok(result) => return result,
                    Err(stuck) => stuck,
                }
            }
        };
        self.bench = None;
        self.has_lost_thread = true;
        if stuck.party != Party::Candidate {
            return Err(stuck.blame(Some(input)));
        }
        match self.matchup.isolated() {
            Some(isolated) => {
                self.matchup = isolated;
                self.judge(input, answer, rigor)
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

type Request = (Vec<u8>, Option<Vec<u8>>, Rigor);

/// A thread that can be left behind.
struct Helper {
    requests: Sender<Request>,
    results: Receiver<Result<Judgement>>,
    watch: Watch,
}

impl Helper {
    fn start(matchup: &Matchup, time_limit: Duration) -> Result<Self> {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, results) = mpsc::channel();
        let watch = Watch::new(time_limit);
        let (watched, new_worker) = (Arc::clone(&watch.watched), Arc::clone(&matchup.new_worker));
        let serve = move || {
            watched.attach();
            let mut worker = new_worker();
            for (input, answer, rigor) in inbox {
                let worker = worker.as_mut().map_err(|error| error.clone());
                let result =
                    worker.and_then(|worker| worker.judge(&input, answer.as_deref(), rigor));
                if outbox.send(result).is_err() {
                    break;
                }
            }
        };
        let thread = std::thread::Builder::new().stack_size(super::STACK_BYTES).spawn(serve);
        thread.map_err(|cause| Error::usage(format!("cannot start a thread: {cause}")))?;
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
