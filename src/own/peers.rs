//! Builds the solutions that a candidate is compared with, and tries them on the samples.

use crate::cross::Peer;
use crate::lazy_build::{if_installed, run_once};
use crate::oracles::judges::Judges;
use crate::oracles::notation::may_be_right;
use crate::paths::real;
use crate::spec::{ProblemSpec, file_name};
use itertools::Itertools;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::{Error, Result};
use twinfall_exec::{BuildOptions, End, Program};

/// The name of the first sample on which a solution crashes or is clearly wrong.
fn failed_sample<'a>(program: &Arc<Program>, judges: &'a Judges) -> Result<Option<&'a str>> {
    for sample in judges.samples.iter() {
        let run = if_installed(run_once(program, &sample.input, judges.limits))?;
        let is_right = |output: &[u8]| {
            !judges.checkers.programs.is_empty()
                || judges.accepts(&sample.answer, output)
                || may_be_right(judges, &sample.answer, output)
        };
        // A brute force may be too slow for a large sample, and still be of use on small cases.
        let passes =
            |end: &End, output| end.is_over_limit() || (*end == End::Exited(0) && is_right(output));
        if !run.as_ref().is_some_and(|it| passes(&it.end, &it.stdout)) {
            return Ok(Some(&sample.name));
        }
    }
    Ok(None)
}

fn build_one(
    path: &Path,
    spec: &ProblemSpec,
    options: &BuildOptions,
    judges: &Judges,
) -> Result<Option<Peer>> {
    let leave_out = |cause: String| {
        // A solution of the folder has a report of its own, which says the same.
        if spec.solution_at(path).is_none() {
            judges
                .notices
                .warn(format!("{} is left out of the comparison: {cause}", file_name(path)));
        }
        Ok(None)
    };
    let is_given = spec.given_peers.iter().any(|it| real(it) == real(path));
    let program = match twinfall_exec::build(path, &spec.solution_options(path, options)?) {
        Err(Error::Usage(cause) | Error::NotInstalled(cause)) if !is_given => {
            return leave_out(cause);
        }
        built => Arc::new(built?),
    };
    match failed_sample(&program, judges)? {
        Some(sample) => leave_out(format!("it fails {sample}")),
        None => Ok(Some(Peer { path: path.into(), program })),
    }
}

/// The peers that have a vote. One that the user has named must build.
pub fn build(spec: &ProblemSpec, options: &BuildOptions, judges: &Judges) -> Result<Arc<[Peer]>> {
    let build = |path: &PathBuf| build_one(path, spec, options, judges);
    let built: Vec<_> = spec.peers.par_iter().with_max_len(1).map(build).collect();
    built.into_iter().flatten_ok().collect()
}
