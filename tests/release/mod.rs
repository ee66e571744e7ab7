//! What users stored or wrote with the release 371f605 must keep working. That release wrote the
//! files beside this one, so they never change.

mod api;
mod campaigns;
mod comparisons;
mod corpora;
mod crashes;
mod fixtures;
mod languages;
mod reports;

use std::path::PathBuf;

fn fixture(path: &str) -> PathBuf {
    crate::common::in_repository("tests/release").join(path)
}
