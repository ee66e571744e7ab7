//! What users stored or wrote with the release 371f605 must keep working. That release wrote the
//! files beside this one, so they never change. The folder `1e27413` does the same for that commit.

mod api;
mod campaigns;
#[path = "1e27413/mod.rs"]
mod commit_1e27413;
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
