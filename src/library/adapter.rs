//! A user's problem as the engine sees it.

use crate::evaluator::AnyProblem;
use crate::guard::{self, generated};
use crate::problem::Problem;
use crate::shrinking::Shrinking;
use crate::sources::Seeding;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use twinfall_core::choice::{Choices, Drawn, Recording, Size};
use twinfall_core::error::{Error, Party};
use twinfall_core::notices::Notices;
use twinfall_core::shrink::{shrink_choices, shrinker};
use twinfall_core::text::{InputError, decode};

pub type CaseOf<A> = <<A as Adapter>::Problem as Problem>::Case;

/// What differs between a problem with a text form and one that saves its choices.
pub trait Adapter: Send + Sync + 'static {
    type Problem: Problem;
    const SAVES_CHOICES: bool;

    fn problem(self: &Arc<Self>) -> Arc<Self::Problem>;

    fn labels(&self) -> Vec<String> {
        Vec::new()
    }

    /// The labels that a case has, one bit for each. `None` if it is not valid.
    fn survey(problem: &Self::Problem, case: &CaseOf<Self>) -> Option<u64> {
        problem.is_valid(case).then_some(0)
    }

    fn fuzz_case(&self, bytes: &[u8]) -> CaseOf<Self>;

    /// Called with each fuzzer crash file that is about to be shrunk.
    fn note_crash(&self, _bytes: &[u8]) {}

    /// Called with the index of each generated case that failed.
    fn note_failure(&self, _seeding: &Seeding, _index: u64) {}

    fn shrink(&self, shrinking: &mut Shrinking<'_>);
}

pub struct Adapted<A: Adapter> {
    pub adapter: Arc<A>,
    pub problem: Arc<A::Problem>,
    /// The problem's name, made safe to use as a folder name.
    pub name: String,
    pub notices: Arc<Notices>,
}

impl<A: Adapter> AnyProblem for Adapted<A> {
    fn name(&self) -> &str {
        &self.name
    }

    fn generator_version(&self) -> String {
        self.problem.generator_version().to_string()
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        // Try the text as it is first, and tidy it only if the problem cannot read it that way.
        let read =
            |text: &str| generated(|| self.problem.read_case(text)).map_err(InputError::new)?;
        let untouched = str::from_utf8(raw).ok().and_then(|text| read(text).ok());
        let case = untouched.map_or_else(|| read(&decode(raw)?), Ok)?;
        let text = self.problem.write_case(&case);
        let saved = String::from_utf8_lossy(raw);
        if A::SAVES_CHOICES && meaning(&saved) != meaning(&text) {
            let [was, is] = [&saved, &text[..]]
                .map(|text| text.trim_end().split_once('\n').map_or("not valid", |it| it.1));
            self.notices.warn(format!(
                "a case in corpus/{} no longer matches the generator: it was {was:.200} and is now {is:.200}; delete it, or keep the old one as a plain test",
                self.name
            ));
        }
        Ok(text.into())
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<(), Error> {
        if let Err(panic) = guard::run(Party::Generator, || self.adapter.shrink(shrinking)) {
            shrinking.report.remarks.push(format!("Shrinking stopped early: the problem {panic}."));
        }
        Ok(())
    }
}

/// The `Debug` text of a saved case, in a form that can be compared. Hash maps and sets print in
/// any order, so the bytes between their braces are sorted.
fn meaning(saved: &str) -> Vec<u8> {
    let mut letters: Vec<_> = saved.lines().skip(1).flat_map(str::bytes).collect();
    let mut open = Vec::new();
    for at in 0..letters.len() {
        if letters[at] == b'{' {
            open.push(at);
        } else if letters[at] == b'}'
            && let Some(start) = open.pop()
        {
            // A space after the brace marks a struct, whose fields have a fixed order.
            if letters[start + 1] != b' ' {
                letters[start + 1..at].sort_unstable();
            }
        }
    }
    letters
}

/// A problem with a text form. A failing case is generated again to record its choices, which are
/// shrunk before the problem's own shrinker runs.
pub struct Textual<P> {
    problem: Arc<P>,
    /// The choices and size behind each case that may need shrinking, keyed by its text.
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
        let mut recordings = self.recordings.lock();
        // Bound the memory, since a test may be run any number of times.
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
        // Draw with a recording, since only then does a seed take over from exhausted bytes.
        // Without that, a loop such as "draw until the value is new" would never end.
        self.draw(choices, size).value
    }

    fn note_crash(&self, bytes: &[u8]) {
        let mut choices = Choices::from_bytes(bytes);
        let size = choices.fuzz_size();
        self.remember(self.draw(choices, size), size);
    }

    fn note_failure(&self, seeding: &Seeding, index: u64) {
        let size = seeding.size(index);
        self.remember(self.draw(seeding.choices(index), size), size);
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) {
        let problem = &*self.problem;
        let recorded = self.recordings.lock().remove(shrinking.driver.best());
        if let Some((recording, size)) = recorded {
            let regenerate = |values: &[u64]| {
                generated(|| Rc::new(self.draw(Choices::replayed(values), size))).ok()
            };
            let write = |it: &Rc<Drawn<P::Case>>| {
                problem.is_valid(&it.value).then(|| problem.write_case(&it.value).into())
            };
            if let Some(start) = regenerate(&recording.values) {
                shrink_choices(&mut shrinker(start, &mut shrinking.driver, &write), &regenerate);
            }
        }
        shrinking.with_cases(problem, |shrinker| {
            shrinker.start_pass("Problem::shrink");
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
