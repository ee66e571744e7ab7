//! A generator of values that have no text form.

use super::Test;
use super::adapter::Adapter;
use crate::guard;
use crate::problem::Problem;
use crate::shrinking::Shrinking;
use arbitrary::{Arbitrary, Unstructured};
use std::fmt::{Debug, Write};
use std::rc::Rc;
use std::sync::Arc;
use twinfall_core::choice::{Choices, ChoicesExt, Drawn, Size};
use twinfall_core::error::Party;
use twinfall_core::shrink::{shrink_choices, shrinker};
use twinfall_core::text::InputError;

const HEADING: &str = "choices:";

type Generate<T> = Box<dyn Fn(&mut Choices<'_>) -> Option<T> + Send + Sync>;

/// A named generator: the start of a [`Test`].
///
/// Failures shrink by their recorded choices, so there is no shrinker to write.
#[must_use]
pub struct Cases<T> {
    name: String,
    /// Gives `None` for a case that is not valid.
    generate: Generate<T>,
    /// The choices are bytes, whose order says little about how simple a value is.
    is_arbitrary: bool,
}

impl<T: Debug + 'static> Cases<T> {
    /// Cases that `generate` builds from its choices and nothing else.
    ///
    /// `name` is the folder of the saved cases, so each test needs its own.
    pub fn new(
        name: &str,
        generate: impl Fn(&mut Choices<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            generate: Box::new(move |choices| Some(generate(choices))),
            is_arbitrary: false,
        }
    }

    /// Cases of any [`Arbitrary`] type. A fuzzer's bytes mean what they mean to `fuzz_target!`.
    ///
    /// ```
    /// twinfall::Cases::<(u8, String)>::arbitrary("repeat")
    ///     .compare(|(n, s)| s.repeat(*n as usize).len(), |(n, s)| *n as usize * s.len())
    ///     .cases(1000)
    ///     .run();
    /// ```
    pub fn arbitrary(name: &str) -> Self
    where
        T: for<'a> Arbitrary<'a>,
    {
        let generate = |choices: &mut Choices<'_>| {
            T::arbitrary_take_rest(Unstructured::new(&choices.raw_bytes())).ok()
        };
        Self { name: name.into(), generate: Box::new(generate), is_arbitrary: true }
    }

    /// Leaves out the cases that are not valid, in the search and while shrinking.
    pub fn filter(self, is_valid: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let generate = self.generate;
        Self { generate: Box::new(move |choices| generate(choices).filter(&is_valid)), ..self }
    }

    /// Tests that `candidate` returns what `reference` does, and neither panics nor hangs.
    pub fn compare<O: PartialEq + Debug + 'static>(
        self,
        candidate: impl Fn(&T) -> O + Send + Sync + 'static,
        reference: impl Fn(&T) -> O + Send + Sync + 'static,
    ) -> Test {
        self.compare_by(candidate, reference, O::eq)
    }

    /// Like [`compare`](Self::compare), with `agree(actual, expected)` in place of equality.
    ///
    /// ```
    /// twinfall::Cases::new("mean", |choices| choices.vec(1..50, |it| f64::from(it.int(0..1000))))
    ///     .compare_by(
    ///         |all| all.iter().map(|it| it / all.len() as f64).sum::<f64>(),
    ///         |all| all.iter().sum::<f64>() / all.len() as f64,
    ///         |actual, expected| (actual - expected).abs() < 1e-9,
    ///     )
    ///     .cases(1000)
    ///     .run();
    /// ```
    pub fn compare_by<A: Debug + 'static, E: Debug + 'static>(
        self,
        candidate: impl Fn(&T) -> A + Send + Sync + 'static,
        reference: impl Fn(&T) -> E + Send + Sync + 'static,
        agree: impl Fn(&A, &E) -> bool + Send + Sync + 'static,
    ) -> Test {
        let reference = Box::new(reference);
        let solve = move |case: &Case<T>| Output::Actual(candidate(valid(case)));
        Test::from_adapter(
            Arc::new(Recorded { cases: self, reference, agree: Arc::new(agree) }),
            Arc::new(solve),
        )
    }
}

type Case<T> = Rc<Drawn<Option<T>>>;
type Agree<A, E> = Arc<dyn Fn(&A, &E) -> bool + Send + Sync>;

fn valid<T>(case: &Case<T>) -> &T {
    case.value.as_ref().expect("only valid cases are run")
}

/// An output of either side. The reference's holds the `agree` function, so that `==` can call it.
enum Output<A, E> {
    Actual(A),
    Expected(E, Agree<A, E>),
}

impl<A, E> PartialEq for Output<A, E> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Expected(expected, agree), Self::Actual(actual))
            | (Self::Actual(actual), Self::Expected(expected, agree)) => agree(actual, expected),
            _ => false,
        }
    }
}

/// A problem whose text is a line of choices and then the `Debug` text of what they make.
struct Recorded<T, A, E> {
    cases: Cases<T>,
    reference: Box<dyn Fn(&T) -> E + Send + Sync>,
    agree: Agree<A, E>,
}

fn read_choices(text: &[u8]) -> Option<Vec<u64>> {
    let line = str::from_utf8(text).ok()?.lines().next()?.strip_prefix(HEADING)?;
    line.split_whitespace().map(|word| word.parse().ok()).collect()
}

impl<T: Debug + 'static, A: Debug + 'static, E: Debug + 'static> Problem for Recorded<T, A, E> {
    type Case = Case<T>;
    type Output = Output<A, E>;

    fn name(&self) -> &str {
        &self.cases.name
    }

    fn generate(&self, choices: &mut Choices<'_>, _: Size) -> Case<T> {
        Rc::new(choices.record(|choices| (self.cases.generate)(choices)))
    }

    fn reference(&self, case: &Case<T>) -> Output<A, E> {
        Output::Expected((self.reference)(valid(case)), Arc::clone(&self.agree))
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
            Output::Actual(value) => format!("{value:?}\n"),
            Output::Expected(value, _) => format!("{value:?}\n"),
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

    fn fuzz_case(&self, bytes: &[u8]) -> Case<T> {
        self.generate(&mut Choices::from_bytes(bytes), Size::Small)
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) {
        let driver = &mut shrinking.driver;
        // A case is simpler if it has fewer choices, and then if they are lower. For `Arbitrary`
        // bytes, fewer or lower digits in the value's `Debug` text count before lower choices.
        let is_arbitrary = self.cases.is_arbitrary;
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
            guard::run(Party::Generator, || {
                self.generate(&mut Choices::replayed(values), Size::Small)
            })
            .ok()
        };
        let Some(start) = read_choices(driver.best()).and_then(|values| regenerate(&values)) else {
            return;
        };
        let write = |case: &Case<T>| self.is_valid(case).then(|| self.write_case(case).into());
        shrink_choices(&mut shrinker(start, driver, &write), &regenerate);
    }
}
