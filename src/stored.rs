//! Declares the types of stored files, apart from those that a run works with.
//!
//! Each key and each name in a file is a string in its declaration, so renaming a field breaks no
//! file. A new field does not compile until its declaration says whether it is stored.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// The form in which a `T` is stored.
pub trait Stores<T> {
    fn store(value: &T) -> Self;
    fn load(self) -> T;
}

/// Declares a stored struct. Each line is a key, the field that it holds, and its stored type.
/// The fields after a `;` are not stored, and are loaded as their defaults.
macro_rules! stored_struct {
    ($(#[$all:meta])* $name:ident for $run:ident {
        $($(#[$own:meta])* $key:literal => $field:ident: $type:ty),* $(; $($unstored:ident),*)?
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$all])*
        pub struct $name {
            $(#[serde(rename = $key)] $(#[$own])* $field: $type),*
        }

        impl Stores<$run> for $name {
            fn store(value: &$run) -> Self {
                Self { $($field: Stores::store(&value.$field)),* }
            }

            fn load(self) -> $run {
                $run { $($field: self.$field.load(),)* $($($unstored: Default::default()),*)? }
            }
        }
    };
}

/// Declares a stored enum, with a name for each variant.
macro_rules! stored_enum {
    ($name:ident for $run:ident { $($key:literal => $variant:ident),* }) => {
        #[derive(serde::Serialize, serde::Deserialize, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            $(#[serde(rename = $key)] $variant),*
        }

        impl Stores<$run> for $name {
            fn store(value: &$run) -> Self {
                match value { $($run::$variant => Self::$variant),* }
            }

            fn load(self) -> $run {
                match self { $(Self::$variant => $run::$variant),* }
            }
        }
    };
}

pub(crate) use {stored_enum, stored_struct};

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {$(
        impl Stores<Self> for $type {
            fn store(value: &Self) -> Self {
                value.to_owned()
            }

            fn load(self) -> Self {
                self
            }
        }
    )*};
}

stored_as_they_are!(bool, u8, u32, u64, usize, f64, String, PathBuf);

impl<T, S: Stores<T>> Stores<Option<T>> for Option<S> {
    fn store(value: &Option<T>) -> Self {
        value.as_ref().map(S::store)
    }

    fn load(self) -> Option<T> {
        self.map(S::load)
    }
}

impl<T, S: Stores<T>> Stores<Vec<T>> for Vec<S> {
    fn store(values: &Vec<T>) -> Self {
        values.iter().map(S::store).collect()
    }

    fn load(self) -> Vec<T> {
        self.into_iter().map(S::load).collect()
    }
}

impl<A: Ord, B, S: Stores<A> + Ord, T: Stores<B>> Stores<BTreeMap<A, B>> for BTreeMap<S, T> {
    fn store(map: &BTreeMap<A, B>) -> Self {
        map.iter().map(|(key, value)| (S::store(key), T::store(value))).collect()
    }

    fn load(self) -> BTreeMap<A, B> {
        self.into_iter().map(Stores::load).collect()
    }
}

impl<A, B, S: Stores<A>, T: Stores<B>> Stores<(A, B)> for (S, T) {
    fn store((a, b): &(A, B)) -> Self {
        (S::store(a), T::store(b))
    }

    fn load(self) -> (A, B) {
        (self.0.load(), self.1.load())
    }
}
