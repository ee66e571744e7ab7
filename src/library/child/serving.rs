//! The child's side.

use super::messages::{Message, Request};
use crate::evaluator::Evaluator;
use crate::evidence::{Judged, Judgement};
use crate::guard::{STACK_BYTES, Watched};
use crate::sources::{Seeding, Sizes};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{fmt, io, process, thread};
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

pub const VARIABLE: &str = "TWINFALL_CHILD";

thread_local! {
    static CALLS: Cell<u64> = const { Cell::new(0) };
}

/// One call of `try_run`. A test may make several, even under one name.
pub struct Role {
    number: u64,
    name: String,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.number, self.name)
    }
}

impl Role {
    pub fn next(name: &str) -> Self {
        Self { number: CALLS.replace(CALLS.get() + 1), name: name.into() }
    }

    /// In a child, whether this is the call that it was started for. `None` in any other process.
    pub fn is_wanted(&self) -> Option<bool> {
        std::env::var_os(VARIABLE).map(|it| *it == *self.to_string())
    }
}

/// Judges on a thread of its own, so that this one can end the process when the parent is gone.
pub fn serve(evaluator: &Evaluator) -> ! {
    let ((sender, requests), evaluator) = (mpsc::channel(), evaluator.clone());
    let work = move || {
        if let Err(error) = judge_all(&evaluator, &requests) {
            Message::Judged(Err(error)).send();
        }
        process::exit(1)
    };
    if thread::Builder::new().name("twinfall".into()).stack_size(STACK_BYTES).spawn(work).is_ok() {
        let mut stdin = io::stdin().lock();
        while Request::read(&mut stdin).is_some_and(|it| sender.send(it).is_ok()) {}
    }
    process::exit(0)
}

fn judge_all(evaluator: &Evaluator, requests: &Receiver<Request>) -> Result<()> {
    let mut worker = (evaluator.new_worker)()?;
    Message::Ready.send();
    Arc::new(Watched::announcing(|party| Message::Running(party).send())).attach();
    for request in requests {
        match request {
            Request::Judge(input) => {
                let judgement = worker.judge(&input, None, Policy::strict(Variables::default()));
                Message::Judged(judgement.map(Judged::from)).send();
            }
            Request::Run(seed, indices) => {
                for index in indices {
                    let (seeding, mut judged) = (Seeding::new(seed, Sizes::Mixed), Vec::new());
                    let result = worker.run(&seeding, index..index + 1, None, &mut judged);
                    let own = result.map(|()| judged.pop().unwrap_or(Judgement::Skipped.into()));
                    let is_last =
                        !own.as_ref().is_ok_and(|it| !matches!(it.judgement, Judgement::Fail(_)));
                    Message::Judged(own).send();
                    if is_last {
                        break;
                    }
                }
            }
        }
    }
    Ok(())
}
