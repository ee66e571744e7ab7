//! [`Cases`], the usual start of a library test: a generator of values of any type.

use super::Test;
use super::property::{Holds, Violation};
use super::recorded::{Agree, Case, Generator, GuardedOutput, Output, Recorded, valid};
use arbitrary::{Arbitrary, Unstructured};
use std::fmt::Debug;
use std::sync::Arc;
use twinfall_core::choice::Choices;

/// A named generator: the start of a [`Test`].
///
/// Failures shrink by their recorded choices, so there is no shrinker to write.
#[must_use]
pub struct Cases<T>(Generator<T>);

impl<T: Debug + 'static> Cases<T> {
    /// Cases that `generate` builds from its choices and nothing else.
    ///
    /// `name` is the folder of the saved cases, so each test needs its own.
    pub fn new(
        name: &str,
        generate: impl Fn(&mut Choices<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        let generate = Box::new(move |choices: &mut Choices<'_>| Some(generate(choices)));
        Self(Generator { name: name.into(), generate, is_arbitrary: false, labels: Vec::new() })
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
        Self::of_bytes(name, |bytes| T::arbitrary_take_rest(Unstructured::new(&bytes)).ok())
    }

    pub(super) fn of_bytes(name: &str, read: fn(Vec<u8>) -> Option<T>) -> Self {
        let generate = Box::new(move |choices: &mut Choices<'_>| read(choices.raw_bytes()));
        Self(Generator { name: name.into(), generate, is_arbitrary: true, labels: Vec::new() })
    }

    /// Counts the cases for which `has_it` returns true. A test that passes reports their share of
    /// all cases, and [`Test::require`] can demand a minimum share.
    ///
    /// # Panics
    /// At the 65th label.
    #[track_caller]
    pub fn label(
        mut self,
        name: &str,
        has_it: impl Fn(&T) -> bool + Send + Sync + 'static,
    ) -> Self {
        assert!(self.0.labels.len() < u64::BITS as usize, "a test can have 64 labels at most");
        self.0.labels.push((name.into(), Box::new(has_it)));
        self
    }

    /// Tests a property, which needs no reference. It fails by a panic, `false` or an `Err`.
    ///
    /// ```
    /// use twinfall::Cases;
    ///
    /// Cases::new("trim", |choices| choices.string(..))
    ///     .check(|text| text.trim().len() <= text.len())
    ///     .cases(1000)
    ///     .run();
    /// ```
    ///
    /// To compare two outputs that borrow from the case, call [`same`](crate::same) in the
    /// property.
    pub fn check<R: Holds>(self, property: impl Fn(&T) -> R + Send + Sync + 'static) -> Test {
        let solve =
            move |case: &Case<T>| Output::Checked(Violation::find(|| property(valid(case))));
        let problem = Recorded::<T, (), ()> { generator: self.0, reference: None };
        Test::from_adapter(Arc::new(problem), Arc::new(solve))
    }

    /// Leaves out the cases that are not valid, in the search and while shrinking.
    pub fn filter(self, is_valid: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let unfiltered = self.0.generate;
        let generate = Box::new(move |it: &mut Choices<'_>| unfiltered(it).filter(&is_valid));
        Self(Generator { generate, ..self.0 })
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
        let agree: Agree<A, E> = Arc::new(agree);
        let expect = move |case: &T| Output::Expected(reference(case), Arc::clone(&agree));
        let solve =
            move |case: &Case<T>| Output::Actual(GuardedOutput(Some(candidate(valid(case)))));
        let problem = Recorded { generator: self.0, reference: Some(Box::new(expect)) };
        Test::from_adapter(Arc::new(problem), Arc::new(solve))
    }
}
