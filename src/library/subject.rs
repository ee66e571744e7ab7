//! A user's problem as the pipeline sees it.

use crate::candidate::generated;
use crate::choice::{Choices, Drawn, Recording};
use crate::error::Party;
use crate::guard;
use crate::matchup::{Notices, Subject};
use crate::problem::{Problem, Size};
use crate::shrink::{self, Driver, Shrinker, shrink_choices};
use crate::source::Source;
use crate::text::{InputError, decode};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

pub type CaseOf<A> = <<A as Adapter>::Problem as Problem>::Case;

/// What differs between a problem with a text form and one that saves its choices.
pub trait Adapter: Send + Sync + 'static {
    type Problem: Problem;
    const SAVES_CHOICES: bool;

    fn problem(self: &Arc<Self>) -> Arc<Self::Problem>;

    fn fuzz_case(&self, bytes: &[u8]) -> CaseOf<Self>;

    /// Is told of each crash file that is about to be shrunk.
    fn note_crash(&self, _bytes: &[u8]) {}

    /// Is told of each index that failed.
    fn note_failure(&self, _source: &Source, _index: u64) {}

    fn shrink(&self, driver: &mut Driver<'_>);
}

pub struct Adapted<A: Adapter> {
    pub adapter: Arc<A>,
    pub problem: Arc<A::Problem>,
    /// The problem's name, made fit to be a folder's.
    pub name: String,
    pub notices: Arc<Notices>,
}

impl<A: Adapter> Subject for Adapted<A> {
    fn name(&self) -> &str {
        &self.name
    }

    fn generator_version(&self) -> String {
        self.problem.generator_version().to_string()
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        // A problem's own text is taken as it is, unless only its tidied form can be read.
        let read =
            |text: &str| generated(|| self.problem.read_case(text)).map_err(InputError::new)?;
        let case = str::from_utf8(raw)
            .ok()
            .and_then(|text| read(text).ok())
            .map_or_else(|| read(&decode(raw)?), Ok)?;
        let text = self.problem.write_case(&case);
        let saved = String::from_utf8_lossy(raw);
        if A::SAVES_CHOICES && meaning(&saved) != meaning(&text) {
            let [was, is] =
                [&saved, &text[..]].map(|text| text.lines().nth(1).unwrap_or("not valid"));
            self.notices.warn(format!(
                "a case in corpus/{} no longer matches the generator: it was {was:.200} and is now {is:.200}; delete it, or keep the old one as a plain test",
                self.name
            ));
        }
        Ok(text.into())
    }

    fn shrink(&self, driver: &mut Driver<'_>) {
        if let Err(panic) = guard::run(Party::Generator, || self.adapter.shrink(driver)) {
            driver.remark(format!("Shrinking stopped early: the problem {panic}."));
        }
    }
}

/// The `Debug` text of a saved case. Hash maps and sets print in any order, so their letters are sorted.
fn meaning(saved: &str) -> Vec<u8> {
    let mut letters: Vec<_> = saved.lines().skip(1).flat_map(str::bytes).collect();
    let mut open = Vec::new();
    for at in 0..letters.len() {
        if letters[at] == b'{' {
            open.push(at);
        } else if letters[at] == b'}'
            && let Some(start) = open.pop()
        {
            // A struct has a space after its brace.
            if letters[start + 1] != b' ' {
                letters[start + 1..at].sort_unstable();
            }
        }
    }
    letters
}

/// A problem with a text form. Its failures are generated again, to shrink their choices first.
pub struct Textual<P> {
    problem: Arc<P>,
    /// The choices behind the texts that may have failed.
    recordings: Mutex<HashMap<Vec<u8>, (Recording, Size)>>,
}

impl<P: Problem> Textual<P> {
    pub fn new(problem: P) -> Self {
        Self { problem: Arc::new(problem), recordings: Mutex::default() }
    }

    fn draw(&self, mut choices: Choices<'_>, size: Size) -> Drawn<P::Case> {
        choices.record(|choices| self.problem.generate(choices, size))
    }

    fn remember(&self, drawn: Drawn<P::Case>, size: Size) {
        let mut recordings = self.recordings.lock().unwrap_or_else(PoisonError::into_inner);
        // A test may be run any number of times.
        if recordings.len() >= 256 {
            recordings.clear();
        }
        recordings.insert(self.problem.write_case(&drawn.value).into(), (drawn.recording, size));
    }
}

impl<P: Problem> Adapter for Textual<P> {
    type Problem = P;
    const SAVES_CHOICES: bool = false;

    fn problem(self: &Arc<Self>) -> Arc<P> {
        Arc::clone(&self.problem)
    }

    fn fuzz_case(&self, bytes: &[u8]) -> P::Case {
        let mut choices = Choices::from_bytes(bytes);
        let size = choices.fuzz_size();
        // Recorded, since only then does a loop end once the bytes have run out.
        self.draw(choices, size).value
    }

    fn note_crash(&self, bytes: &[u8]) {
        let mut choices = Choices::from_bytes(bytes);
        let size = choices.fuzz_size();
        self.remember(self.draw(choices, size), size);
    }

    fn note_failure(&self, source: &Source, index: u64) {
        let size = source.sizes.of(index);
        self.remember(self.draw(source.choices(index), size), size);
    }

    fn shrink(&self, driver: &mut Driver<'_>) {
        let problem = &*self.problem;
        let recorded =
            self.recordings.lock().unwrap_or_else(PoisonError::into_inner).remove(driver.best());
        if let Some((recording, size)) = recorded {
            let regenerate = |values: &[u64]| {
                generated(|| Rc::new(self.draw(Choices::replayed(values), size))).ok()
            };
            let write = |it: &Rc<Drawn<P::Case>>| {
                problem.is_valid(&it.value).then(|| problem.write_case(&it.value).into())
            };
            if let Some(start) = regenerate(&recording.values) {
                shrink_choices(&mut Shrinker::new(start, driver, &write), &regenerate);
            }
        }
        shrink::with_cases(problem, driver, |shrinker| {
            shrinker.repeat(|shrinker| problem.shrink(shrinker))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_order_within_a_map_or_a_set_means_nothing() {
        let are_alike =
            |a, b| meaning(&format!("choices:\n{a}")) == meaning(&format!("choices:\n{b}"));
        assert!(are_alike("(1, {2: {3, 4}, 5: {}})", "(1, {5: {}, 2: {4, 3}})"));
        assert!(!are_alike("(7, 3)", "(3, 7)"));
        assert!(!are_alike("P { x: 7, y: 3 }", "P { x: 3, y: 7 }"));
        assert!(!are_alike("({1}, {2})", "({2}, {1})"));
    }
}
