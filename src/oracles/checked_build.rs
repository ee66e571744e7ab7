//! A program built with checks for overflow and array bounds, which shows whether its answer can be trusted.

use super::judges::Sample;
use crate::lazy_build::{LazyBuild, run_once};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_exec::{End, Limits, Run, sanitizer};

pub struct CheckedBuild {
    build: Arc<LazyBuild>,
    limits: Limits,
    samples: Arc<[Sample]>,
    /// What the checks report on the samples. A line that overflows there does so on purpose, as a
    /// hash does. `None` until it is first needed.
    intended: Mutex<Option<BTreeSet<Trip>>>,
}

/// Something that the checks have reported.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trip {
    /// The place, such as `C.cpp:5`.
    Overflow(String),
    /// The kind of error and its place.
    Stop(String),
    /// Nothing was reported, but the output is not the ordinary build's.
    OtherOutput,
}

impl Trip {
    /// Completes a sentence that starts with the program's name.
    pub fn describe(&self) -> String {
        match self {
            Self::Overflow(place) => format!("has an integer overflow at {place}"),
            Self::Stop(site) => format!("has undefined behaviour ({site})"),
            Self::OtherOutput => "gives another answer when it is compiled differently".into(),
        }
    }
}

impl CheckedBuild {
    pub fn new(build: Arc<LazyBuild>, limits: Limits, samples: &Arc<[Sample]>) -> Self {
        // The checks take memory of their own.
        let memory = limits.memory.max(4 << 30);
        let limits = Limits { stderr: sanitizer::STDERR_BYTES, memory, ..limits };
        Self { build, limits, samples: Arc::clone(samples), intended: Mutex::default() }
    }

    pub fn prepare(&self) {
        // An error is reported when the build is used.
        let _ = self.build.get();
    }

    /// What the checks find on an input for which the ordinary build printed `output`. `None` if they
    /// find nothing, or if the program cannot be built with them.
    pub fn trip(&self, input: &[u8], output: &[u8]) -> Result<Option<Trip>> {
        let Some(program) = self.build.if_it_builds()? else { return Ok(None) };
        let program = Arc::new(sanitizer::lenient(&program));
        let run = run_once(&program, input, self.limits)?;
        let mut found = trips(&run);
        if !found.is_empty() {
            let mut intended = self.intended.lock();
            if intended.is_none() {
                let mut all = BTreeSet::new();
                for sample in self.samples.iter() {
                    all.extend(trips(&run_once(&program, &sample.input, self.limits)?));
                }
                *intended = Some(all);
            }
            found.retain(|trip| intended.iter().all(|it| !it.contains(trip)));
        }
        let has_other_output = run.end == End::Exited(0) && run.stdout != output;
        Ok(found.pop_first().or(has_other_output.then_some(Trip::OtherOutput)))
    }
}

fn trips(run: &Run) -> BTreeSet<Trip> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let overflows = sanitizer::overflows(&stderr).into_iter();
    let report = sanitizer::Report::find(&stderr);
    let stop = report.filter(|it| !sanitizer::is_arithmetic(it.kind) && !it.is_for_lack_of_room());
    let site = |it: sanitizer::Report<'_>| match it.place {
        Some(place) => format!("{} at {}", it.kind, file_and_line(place)),
        None => it.kind.into(),
    };
    let overflows = overflows.map(|it| Trip::Overflow(file_and_line(&it)));
    overflows.chain(stop.map(site).map(Trip::Stop)).collect()
}

/// `C.cpp:5` for `/home/me/C.cpp:5:12`.
pub fn file_and_line(place: &str) -> String {
    let name = Path::new(place).file_name().unwrap_or_default().to_string_lossy();
    Vec::from_iter(name.split(':').take(2)).join(":")
}
