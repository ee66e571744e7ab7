//! `twinfall why`: the search of `stress`, and then a thorough diagnosis of what it finds.

use super::search::{Args, Diagnosing};
use super::{Status, stress};
use crate::sources::Method;
use std::time::Duration;
use twinfall_core::error::{Result, bail};

pub const EXAMPLES: &str = "\
Examples:
  twinfall why C.cpp
  twinfall why C.py --html why.html
  twinfall why --generator gen.py --reference brute.py sol.cpp --time 2m";

const DEFAULT_TIME: Duration = Duration::from_secs(30);

pub fn run(args: &Args) -> Result<Status> {
    if args.shard.is_some() {
        bail!(
            "a shard is only a part of a search: give --shard to `stress`, and run `why` on the merged corpus"
        );
    }
    let time = args.search.time.unwrap_or(DEFAULT_TIME);
    stress::run(args, Method::Generator, Diagnosing::Thorough(time))
}
