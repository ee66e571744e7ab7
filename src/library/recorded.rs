//! The [`Problem`] behind [`Cases`](super::Cases). Its cases have no text form, so each is saved as
//! the choices that generated it.

use super::adapter::Adapter;
use super::property::Violation;
use crate::guard;
use crate::problem::{Problem, Relations};
use crate::shrinking::Shrinking;
use std::fmt::{Debug, Write};
use std::rc::Rc;
use std::sync::Arc;
use twinfall_core::choice::{Choices, Drawn, Size};
use twinfall_core::error::Party;
use twinfall_core::shrink::{shrink_choices, shrinker};
use twinfall_core::text::InputError;

const HEADING: &str = "choices:";

pub type Case<T> = Rc<Drawn<Option<T>>>;
type Expect<T, A, E> = Box<dyn Fn(&T) -> Output<A, E> + Send + Sync>;
pub type Agree<A, E> = Arc<dyn Fn(&A, &E) -> bool + Send + Sync>;

type Predicate<T> = Box<dyn Fn(&T) -> bool + Send + Sync>;
type Generate<T> = Box<dyn Fn(&mut Choices<'_>) -> Option<T> + Send + Sync>;

/// A user's generator, with its name and labels.
pub struct Generator<T> {
    pub name: String,
    /// Gives `None` for a case that is not valid.
    pub generate: Generate<T>,
    /// The choices are bytes for `Arbitrary`, whose order says little about how simple a value is.
    pub is_arbitrary: bool,
    pub labels: Vec<(String, Predicate<T>)>,
}

pub fn valid<T>(case: &Case<T>) -> &T {
    case.value.as_ref().expect("only valid cases are run")
}

/// An output of either side. The reference's holds the `agree` function, so that `==` can call it.
pub enum Output<A, E> {
    Actual(GuardedOutput<A>),
    Expected(E, Agree<A, E>),
    /// The result of a property: `None` if it holds.
    Checked(Option<Violation>),
}

/// The candidate's output. Dropping it runs the candidate's code too, which may panic or overflow
/// the stack, so the drop is guarded like a call of the candidate.
pub struct GuardedOutput<A>(pub Option<A>);

impl<A> Drop for GuardedOutput<A> {
    fn drop(&mut self) {
        if let Err(panic) = guard::run(Party::Candidate, || self.0 = None)
            && !std::thread::panicking()
        {
            panic.resume();
        }
    }
}

impl<A, E> PartialEq for Output<A, E> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Expected(expected, agree), Self::Actual(actual))
            | (Self::Actual(actual), Self::Expected(expected, agree)) => {
                actual.0.as_ref().is_some_and(|it| agree(it, expected))
            }
            _ => false,
        }
    }
}

/// A problem whose case is saved as a line of choices, followed by the `Debug` text of its value.
pub struct Recorded<T, A, E> {
    pub generator: Generator<T>,
    /// `None` for a property.
    pub reference: Option<Expect<T, A, E>>,
}

fn read_choices(text: &[u8]) -> Option<Vec<u64>> {
    let line = str::from_utf8(text).ok()?.lines().next()?.strip_prefix(HEADING)?;
    line.split_whitespace().map(|word| word.parse().ok()).collect()
}

impl<T: Debug + 'static, A: Debug + 'static, E: Debug + 'static> Problem for Recorded<T, A, E> {
    type Case = Case<T>;
    type Output = Output<A, E>;

    fn name(&self) -> &str {
        &self.generator.name
    }

    fn generate(&self, choices: &mut Choices<'_>, _: Size) -> Case<T> {
        Rc::new(choices.record(|choices| (self.generator.generate)(choices)))
    }

    fn reference(&self, case: &Case<T>) -> Output<A, E> {
        self.reference.as_ref().map_or(Output::Checked(None), |it| it(valid(case)))
    }

    fn can_afford(&self, _: &Case<T>) -> bool {
        self.reference.is_some()
    }

    /// A panic in this method is blamed on the reference, so the panic that `same` caught is
    /// resumed here.
    fn check_relations(
        &self,
        _: &Case<T>,
        output: &Self::Output,
        _: &dyn Fn(&Case<T>) -> Self::Output,
    ) -> Relations {
        match output {
            Output::Checked(Some(Violation::Reference(panic))) => panic.resume(),
            Output::Checked(Some(_)) => Relations::Broken("the test's property".into()),
            _ => Relations::Hold,
        }
    }

    fn write_case(&self, case: &Case<T>) -> String {
        let mut text = String::from(HEADING);
        // Writing to a string cannot fail.
        let _ = case.recording.values.iter().try_for_each(|value| write!(text, " {value}"));
        case.value.iter().fold(text + "\n", |text, value| format!("{text}{value:?}\n"))
    }

    fn read_case(&self, text: &str) -> Result<Case<T>, InputError> {
        let values = read_choices(text.as_bytes());
        let values = values
            .ok_or_else(|| InputError::on_line(1, format!("expected `{HEADING}` and numbers")))?;
        Ok(self.generate(&mut Choices::replayed(&values), Size::Small))
    }

    fn write_output(&self, output: &Output<A, E>) -> String {
        match output {
            Output::Actual(value) => value.0.iter().map(|it| format!("{it:?}\n")).collect(),
            Output::Expected(value, _) => format!("{value:?}\n"),
            Output::Checked(Some(Violation::Message(text))) => text.clone(),
            Output::Checked(_) => String::new(),
        }
    }

    fn is_valid(&self, case: &Case<T>) -> bool {
        case.value.is_some()
    }
}

impl<T: Debug + 'static, A: Debug + 'static, E: Debug + 'static> Adapter for Recorded<T, A, E> {
    type Problem = Self;
    const SAVES_CHOICES: bool = true;

    fn problem(self: &Arc<Self>) -> Arc<Self> {
        Arc::clone(self)
    }

    fn labels(&self) -> Vec<String> {
        self.generator.labels.iter().map(|it| it.0.clone()).collect()
    }

    fn survey(problem: &Self, case: &Case<T>) -> Option<u64> {
        let (value, labels) = (case.value.as_ref()?, &problem.generator.labels);
        Some(labels.iter().rfold(0, |bits, (_, has_it)| bits << 1 | u64::from(has_it(value))))
    }

    fn fuzz_case(&self, bytes: &[u8]) -> Case<T> {
        self.generate(&mut Choices::from_bytes(bytes), Size::Small)
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) {
        let driver = &mut shrinking.driver;
        // A case is simpler if it has fewer choices, and then if they are lower. For `Arbitrary`
        // bytes, fewer or lower digits in the value's `Debug` text count before lower choices.
        let is_arbitrary = self.generator.is_arbitrary;
        driver.order_by(move |a, b| {
            let key = |text: &[u8]| {
                let value = text.iter().skip_while(|&&byte| byte != b'\n');
                let digits: Vec<_> =
                    value.copied().filter(|it| is_arbitrary && it.is_ascii_digit()).collect();
                read_choices(text).map(|values| (values.len(), digits.len(), digits, values))
            };
            key(a) < key(b)
        });
        let regenerate = |values: &[u64]| {
            let choices = &mut Choices::replayed(values);
            guard::run(Party::Generator, || self.generate(choices, Size::Small)).ok()
        };
        let Some(start) = read_choices(driver.best()).and_then(|values| regenerate(&values)) else {
            return;
        };
        let write = |case: &Case<T>| self.is_valid(case).then(|| self.write_case(case).into());
        shrink_choices(&mut shrinker(start, driver, &write), &regenerate);
    }
}
