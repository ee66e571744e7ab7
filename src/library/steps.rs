//! Stateful tests: the same steps on a real structure and on its model.

use super::{Cases, Test};
use std::fmt::{self, Debug};
use std::sync::Arc;
use twinfall_core::choice::Choices;

type Apply<M, S, R> = Arc<dyn Fn(&mut M, &S) -> R + Send + Sync>;

/// A model, and a generator of steps that may depend on its state: the start of a stateful [`Test`].
///
/// ```
/// use std::collections::{BTreeSet, HashSet};
///
/// twinfall::Steps::new(
///     "set",
///     |_| BTreeSet::new(),
///     |choices, _model| (choices.chance(1, 2), choices.int(0..20)),
///     |model, &(is_insert, key)| if is_insert { model.insert(key) } else { model.remove(&key) },
/// )
/// .label("large", |model| model.len() > 8)
/// .compare(
///     |_| HashSet::new(),
///     |real, &(is_insert, key)| if is_insert { real.insert(key) } else { real.remove(&key) },
/// )
/// .cases(1000)
/// .run();
/// ```
#[must_use]
pub struct Steps<M, S, R> {
    cases: Cases<Script<M, S>>,
    apply: Apply<M, S, R>,
}

struct Script<M, S> {
    start: M,
    steps: Vec<S>,
}

/// What each step has returned.
#[derive(PartialEq)]
struct Results<R>(Vec<R>);

fn numbered<T: Debug>(items: &[T]) -> impl Iterator<Item = String> {
    (1..).zip(items).map(|(number, item)| format!("{number}. {item:?}"))
}

impl<M: Debug, S: Debug> Debug for Script<M, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {:?}", self.start)?;
        numbered(&self.steps).try_for_each(|line| write!(f, "\n{line}"))
    }
}

impl<R: Debug> Debug for Results<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(numbered(&self.0)).join("\n"))
    }
}

impl<M: Clone + Debug + 'static, S: Debug + 'static, R: PartialEq + Debug + 'static>
    Steps<M, S, R>
{
    /// `start` makes the model, and `next` a step that suits its state. `apply` takes that step, and
    /// returns what the real structure must return too.
    ///
    /// While a failure shrinks, each step is drawn again for the state that it then meets. So no
    /// step runs that `next` could not have made.
    pub fn new(
        name: &str,
        start: impl Fn(&mut Choices<'_>) -> M + Send + Sync + 'static,
        next: impl Fn(&mut Choices<'_>, &M) -> S + Send + Sync + 'static,
        apply: impl Fn(&mut M, &S) -> R + Send + Sync + 'static,
    ) -> Self {
        let apply: Apply<M, S, R> = Arc::new(apply);
        let apply_to_model = Arc::clone(&apply);
        let cases = Cases::new(name, move |choices| {
            let start = start(choices);
            let mut model = start.clone();
            let steps = choices.vec(.., |choices| {
                let step = choices.step(|it| next(it, &model));
                apply_to_model(&mut model, &step);
                step
            });
            Script { start, steps }
        });
        Self { cases, apply }
    }

    /// Like [`Cases::label`], for the cases in which the model is ever in such a state.
    #[track_caller]
    pub fn label(self, name: &str, holds: impl Fn(&M) -> bool + Send + Sync + 'static) -> Self {
        let apply = Arc::clone(&self.apply);
        let has_it = move |script: &Script<M, S>| {
            let mut model = script.start.clone();
            holds(&model)
                || script.steps.iter().any(|step| {
                    apply(&mut model, step);
                    holds(&model)
                })
        };
        Self { cases: self.cases.label(name, has_it), ..self }
    }

    /// Tests that the real structure returns what the model does at each step, and never panics.
    /// `start` makes it from the model's first state. To check more, return more: its length, say.
    pub fn compare<Real>(
        self,
        start: impl Fn(&M) -> Real + Send + Sync + 'static,
        apply: impl Fn(&mut Real, &S) -> R + Send + Sync + 'static,
    ) -> Test {
        let on_model = self.apply;
        self.cases.compare(
            move |script| {
                let mut real = start(&script.start);
                Results(script.steps.iter().map(|step| apply(&mut real, step)).collect())
            },
            move |script| {
                let mut model = script.start.clone();
                Results(script.steps.iter().map(|step| on_model(&mut model, step)).collect())
            },
        )
    }
}
