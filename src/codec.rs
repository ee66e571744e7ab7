//! Cases and outputs, as Rust values or as text.
//!
//! Sources, oracles and executors get the problem's [`Codec`], and convert only if they need the other
//! form. So any of them can be combined, and a typed case that passes is never turned into text.

use crate::guard;
use crate::problem::Problem;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::sync::Arc;
use twinfall_core::error::{Error, Party, Result};

/// The cases that are run together. A program takes many at once. A function takes one, which is
/// stored inline to avoid an allocation.
pub type Batch<T> = SmallVec<[T; 1]>;

/// A function in this process that answers a case.
pub type Solve<C> = Arc<dyn Fn(&<C as Codec>::Case) -> <C as Codec>::Output + Send + Sync>;

pub trait Codec: Send + Sync + 'static {
    type Case;
    type Output;

    /// `None` if the text is not a case.
    fn parse(&self, text: Vec<u8>) -> Result<Option<Self::Case>>;

    /// Why a text is not a case, if the generator is to blame for that. It completes "a case that ...".
    fn objection(&self, _text: &[u8]) -> Option<String> {
        None
    }

    fn case_text<'a>(&self, case: &'a Self::Case) -> Cow<'a, [u8]>;

    fn output_text(&self, output: &Self::Output) -> Vec<u8>;
}

impl<P: Problem> Codec for P {
    type Case = P::Case;
    type Output = P::Output;

    fn parse(&self, text: Vec<u8>) -> Result<Option<P::Case>> {
        guard::run(Party::Validator, || self.read_case(str::from_utf8(&text).ok()?).ok())
            .map_err(|panic| Error::blame(Party::Validator, panic, Some(&text)))
    }

    fn case_text<'a>(&self, case: &'a P::Case) -> Cow<'a, [u8]> {
        self.write_case(case).into_bytes().into()
    }

    fn output_text(&self, output: &P::Output) -> Vec<u8> {
        // A wrong output may be too broken to write.
        guard::run(Party::Checker, || self.write_output(output))
            .unwrap_or_else(|panic| format!("(writing it {panic})"))
            .into_bytes()
    }
}

/// The codec of a problem whose cases are known only as text.
pub struct Plain;

impl Codec for Plain {
    type Case = Vec<u8>;
    type Output = Vec<u8>;

    fn parse(&self, text: Vec<u8>) -> Result<Option<Vec<u8>>> {
        Ok(Some(text))
    }

    fn case_text<'a>(&self, case: &'a Vec<u8>) -> Cow<'a, [u8]> {
        case.into()
    }

    fn output_text(&self, output: &Vec<u8>) -> Vec<u8> {
        output.clone()
    }
}

/// A case, with what its source knows about it.
pub struct Input<C: Codec> {
    pub case: C::Case,
    /// `None` unless it is one of a search's cases.
    pub index: Option<u64>,
    /// The answer that came with it.
    pub answer: Option<Vec<u8>>,
    /// The case is as large as the problem allows. It always gets a cold process, so that its time
    /// and memory are measured.
    pub is_at_limits: bool,
    /// A hash of the case, where the source may repeat itself.
    pub digest: Option<u64>,
    /// A user's generator made it, so the helpers were written for it.
    pub is_given: bool,
}

#[cfg(feature = "cli")]
pub fn digest(text: &[u8]) -> u64 {
    blake3::hash(text).as_bytes().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

impl<C: Codec> Input<C> {
    pub fn new(case: C::Case, index: Option<u64>) -> Self {
        Self { case, index, answer: None, is_at_limits: false, digest: None, is_given: false }
    }
}

/// What a function returned, or what a program printed.
pub enum Output<C: Codec> {
    Typed(C::Output),
    Text(Vec<u8>),
}

impl<C: Codec> Output<C> {
    pub fn text(&self, codec: &C) -> Cow<'_, [u8]> {
        match self {
            Self::Typed(output) => codec.output_text(output).into(),
            Self::Text(text) => text.into(),
        }
    }
}
