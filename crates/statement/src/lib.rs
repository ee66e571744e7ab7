//! Reads a problem's statement: its samples, how a solution is judged, and the format of its inputs.
//!
//! `page` removes the markup, and `text` and `phrases` turn each of the `sentences` into tokens and tags. From
//! those, `layout` finds which values stand where, and `rules` what is promised of them. Both are
//! checked against the samples, and what is not understood is quoted in the [`Reading`].
//!
//! This crate is a part of `twinfall`, and may change in any release.

mod draft;
mod layout;
mod page;
mod phrases;
mod reading;
mod rules;
mod sections;
mod sentences;
mod text;

pub use page::{Asked, Block, Judging, Page, Sample, TooLong};
pub use reading::{NOT_UNDERSTOOD, Reading};
