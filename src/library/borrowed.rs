//! Cases of `Arbitrary` types that borrow from their bytes.

use super::Cases;
use arbitrary::{Arbitrary, Unstructured};
use std::fmt::{self, Debug};
use std::marker::PhantomData;

/// Names a type that has a lifetime. [`borrowing!`](crate::borrowing) implements it for you.
pub trait Borrowing: 'static {
    /// The type, for one lifetime.
    type Value<'a>: Arbitrary<'a> + Debug;
}

/// The bytes of a value that borrows from them. It prints as that value.
pub struct Borrowed<B>(Vec<u8>, PhantomData<fn() -> B>);

impl<B: Borrowing> Borrowed<B> {
    /// Cases of the type that `B` names.
    pub fn cases(name: &str) -> Cases<Self> {
        Cases::of_bytes(name, |bytes| Some(Self(bytes, PhantomData)).filter(|it| it.read().is_ok()))
    }

    fn read(&self) -> arbitrary::Result<B::Value<'_>> {
        Arbitrary::arbitrary_take_rest(Unstructured::new(&self.0))
    }

    /// The value.
    pub fn get(&self) -> B::Value<'_> {
        self.read().expect("the same bytes have given a value before")
    }
}

impl<B: Borrowing> Debug for Borrowed<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// Like [`Cases::arbitrary`], for a type that borrows. Each case is a [`Borrowed`].
///
/// ```
/// twinfall::borrowing!("prefix", for<'a> (&'a str, &'a str))
///     .check(|case| {
///         let (text, start) = case.get();
///         text.starts_with(start) == text.strip_prefix(start).is_some()
///     })
///     .cases(1000)
///     .run();
/// ```
#[macro_export]
macro_rules! borrowing {
    ($name:expr, for<$lifetime:lifetime> $type:ty) => {{
        struct Named;
        impl $crate::Borrowing for Named {
            type Value<$lifetime> = $type;
        }
        $crate::Borrowed::<Named>::cases($name)
    }};
}
