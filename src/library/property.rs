//! Properties: checks of one case that need no reference.

use super::difference;
use crate::guard::{self, Panic};
use std::cell::Cell;
use std::fmt::{self, Debug};
use std::panic::{self, AssertUnwindSafe};
use twinfall_core::error::Party;

/// What a property may return: `()`, a `bool`, or a `Result` of those.
pub trait Holds {
    /// `None` if the property holds. Otherwise a message, which may be empty.
    fn objection(self) -> Option<String>;
}

impl Holds for () {
    fn objection(self) -> Option<String> {
        None
    }
}

impl Holds for bool {
    fn objection(self) -> Option<String> {
        (!self).then(String::new)
    }
}

impl<T: Holds, E: Debug> Holds for Result<T, E> {
    fn objection(self) -> Option<String> {
        self.map_or_else(|error| Some(format!("{error:?}")), T::objection)
    }
}

thread_local! {
    /// True while a property runs. Only then can [`same`] report a panic as the reference's.
    static IS_CHECKING: Cell<bool> = const { Cell::new(false) };
}

/// Why a property did not hold.
pub enum Violation {
    Message(String),
    /// The reference in a call of [`same`] has panicked.
    Reference(Panic),
}

impl Violation {
    /// Runs a property, and returns `None` if it holds.
    pub fn find<R: Holds>(property: impl FnOnce() -> R) -> Option<Self> {
        let outer = IS_CHECKING.replace(true);
        let result = panic::catch_unwind(AssertUnwindSafe(property));
        IS_CHECKING.set(outer);
        match result.map_err(|it| it.downcast::<Panic>()) {
            Ok(result) => result.objection().map(Self::Message),
            Err(Ok(panic)) => Some(Self::Reference(*panic)),
            Err(Err(payload)) => panic::resume_unwind(payload),
        }
    }
}

/// Two outputs that differ. It prints both, and their first difference.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Compares two outputs inside [`Cases::check`](crate::Cases::check), where they may borrow from the case.
/// A panic of `reference` is reported as its own.
///
/// ```
/// use twinfall::{Cases, same};
///
/// Cases::new("first-word", |choices| choices.string(..))
///     .check(|text| same(|| text.split(' ').next(), || Some(text.split_once(' ').map_or(&text[..], |it| it.0))))
///     .cases(1000)
///     .run();
/// ```
pub fn same<A: PartialEq<E> + Debug, E: Debug>(
    candidate: impl FnOnce() -> A,
    reference: impl FnOnce() -> E,
) -> Result<(), Mismatch> {
    let expected = match IS_CHECKING.get() {
        true => guard::run(Party::Reference, reference)
            .unwrap_or_else(|it| panic::resume_unwind(Box::new(it))),
        false => reference(),
    };
    let actual = candidate();
    if actual == expected {
        return Ok(());
    }
    Err(Mismatch(difference::describe(&format!("{expected:?}"), &format!("{actual:?}"))))
}
