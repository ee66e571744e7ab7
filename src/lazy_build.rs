//! A program that is only built when it is first needed, since most runs do without it.

use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{BuildOptions, Job, Limits, Program, Run, Runner};

pub struct LazyBuild {
    pub source: PathBuf,
    options: BuildOptions,
    built: Mutex<Option<Result<Arc<Program>>>>,
}

impl LazyBuild {
    pub fn new(source: PathBuf, options: BuildOptions) -> Self {
        Self { source, options, built: Mutex::new(None) }
    }

    /// Another build of the same source.
    pub fn with(&self, change: impl FnOnce(BuildOptions) -> BuildOptions) -> Arc<Self> {
        Arc::new(Self::new(self.source.clone(), change(self.options.clone())))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.options.flags.iter().any(|it| it == flag)
    }

    /// A compile error is remembered. A build that was interrupted is tried again.
    pub fn get(&self) -> Result<Arc<Program>> {
        let mut built = self.built.lock();
        if !matches!(*built, Some(Ok(_) | Err(Error::Usage(_)))) {
            *built = None;
        }
        let build = || twinfall_exec::build(&self.source, &self.options).map(Arc::new);
        built.get_or_insert_with(build).clone()
    }

    pub fn if_it_builds(&self) -> Result<Option<Arc<Program>>> {
        match self.get() {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            built => ok_unless_fatal(built),
        }
    }
}

/// Runs a program that is not the candidate on one input, in a cold process.
pub fn run_once(program: &Arc<Program>, input: &[u8], limits: Limits) -> Result<Run> {
    run(program, input, Policy::new(limits, Start::Cold))
}

/// Like [`run_once`], while no other program runs, so that its time can be believed.
pub fn run_alone(program: &Arc<Program>, input: &[u8], limits: Limits) -> Result<Run> {
    run(program, input, Policy::new(limits, Start::Alone))
}

/// For a run that only gives a second opinion: `None` if the program lacks a module.
pub fn if_installed(run: Result<Run>) -> Result<Option<Run>> {
    match run {
        Err(Error::NotInstalled(_)) => Ok(None),
        run => run.map(Some),
    }
}

fn run(program: &Arc<Program>, input: &[u8], policy: Policy<Limits>) -> Result<Run> {
    Runner::new(program, &Arc::default())?.run_one(&Job::with_input(input), policy)
}
