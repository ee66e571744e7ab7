//! A wrong structure for `Steps`. Commit 1e27413 ran this very file to write `corpora/steps/`, so
//! it must not change.

use std::collections::VecDeque;
use twinfall::{Steps, Test};

#[derive(Debug)]
enum Step {
    Push(u8),
    Remove(usize),
}

/// The real queue loses the value 77 if it arrives when the queue holds three values.
pub fn queue() -> Test {
    Steps::new(
        "queue",
        |choices| vec![choices.int(1..=9_u8)],
        |choices, model| match !model.is_empty() && choices.chance(1, 3) {
            true => Step::Remove(choices.int(0..model.len())),
            false => Step::Push(choices.int(..)),
        },
        |model, step| match *step {
            Step::Push(value) => {
                model.push(value);
                None
            }
            Step::Remove(at) => Some(model.remove(at)),
        },
    )
    .compare(
        |model| VecDeque::from(model.clone()),
        |real, step| match *step {
            Step::Push(value) => {
                real.push_back(if value == 77 && real.len() == 3 { 0 } else { value });
                None
            }
            Step::Remove(at) => real.remove(at),
        },
    )
}
