//! What users stored or wrote with the release 371f605 must keep working. That release wrote the
//! files beside this one, so they never change.

#![cfg(feature = "cli")]

mod api;
mod campaigns;
#[path = "../common/mod.rs"]
mod common;
mod comparisons;
mod corpora;
mod crashes;
mod fixtures;
mod languages;
mod reports;

use std::path::PathBuf;

fn fixture(path: &str) -> PathBuf {
    common::in_repository("tests/release").join(path)
}
