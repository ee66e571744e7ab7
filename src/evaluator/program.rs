//! A candidate that is a program. Besides being judged, it can be measured and built in other ways.

use crate::codec::{Input, Plain};
use crate::executors::{End, Executor, Interaction, ProgramExecutor};
use crate::lazy_build::LazyBuild;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Result, usage};
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_exec::{BuildOptions, Limits, Program, profile};

#[derive(Clone)]
pub struct Solution {
    pub program: Arc<Program>,
    pub limits: Limits,
    /// The interactor and its helpers. `None` unless the problem is interactive.
    pub interaction: Option<Arc<Interaction>>,
    /// Its source and the options that it was built with. `None` for a command or a built-in engine.
    pub origin: Option<Arc<LazyBuild>>,
    /// The solution built with sanitizers, if it is C or C++ and the user has not turned them off.
    pub sanitized: Option<Arc<LazyBuild>>,
    /// The solution built for profiling, to count its steps or to find its hottest line.
    pub profiled: Option<Arc<LazyBuild>>,
    /// The solution under PyPy, if it is Python and nobody has said which interpreter the judge runs.
    pub under_pypy: Option<Arc<LazyBuild>>,
    /// The solution rewritten to compute with wider numbers, if its language allows that.
    pub widened: Option<Arc<LazyBuild>>,
    /// `program` is the sanitized copy of the solution, so only sanitizers' reports and wrong answers count.
    pub is_sanitized_copy: bool,
}

/// What to measure in a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    /// CPU time and memory.
    Cost,
    /// CPU time, memory, and the steps that the profiled build counts. Only C and C++ can count
    /// steps.
    Steps,
    /// The CPU time of a JVM without its JIT compiler, which is in proportion to the work done.
    Interpreted,
}

#[derive(Clone, Debug)]
pub struct Measurement {
    pub end: End,
    pub cost: Cost,
    pub steps: u64,
}

impl Solution {
    pub fn new(program: Arc<Program>, limits: Limits) -> Self {
        let (interaction, origin, sanitized, profiled, under_pypy, widened, is_sanitized_copy) =
            Default::default();
        Self {
            program,
            limits,
            interaction,
            origin,
            sanitized,
            profiled,
            under_pypy,
            widened,
            is_sanitized_copy,
        }
    }

    /// The solution as `build` compiles it, with sanitizers. The call waits for the compiler.
    pub fn sanitized_copy(&self, build: &LazyBuild) -> Result<Self> {
        let mut program = build.get()?.independent_copy();
        // Sanitizers keep a compiler from seeing some of the mistakes that it would warn of.
        program.warnings.clone_from(&self.program.warnings);
        Ok(Self { program: Arc::new(program), is_sanitized_copy: true, ..self.clone() })
    }

    /// The solution with another text in place of its source, built in all the same ways.
    pub fn with_source(&self, text: &str) -> Result<Self> {
        let replacement = Some(text.into());
        let edited = |build: &Option<Arc<LazyBuild>>| {
            Some(build.as_ref()?.with(|it| BuildOptions { replacement: replacement.clone(), ..it }))
        };
        let [origin, sanitized, profiled, under_pypy, widened] =
            [&self.origin, &self.sanitized, &self.profiled, &self.under_pypy, &self.widened]
                .map(edited);
        let program =
            origin.as_ref().ok_or_else(|| usage!("{} has no source", self.program.name))?.get()?;
        Ok(Self { program, origin, sanitized, profiled, under_pypy, widened, ..self.clone() })
    }

    pub fn executor(&self, notices: &Arc<Notices>) -> Result<ProgramExecutor> {
        let new = match self.is_sanitized_copy {
            true => ProgramExecutor::for_sanitized_copy,
            false => ProgramExecutor::new,
        };
        new(&self.program, self.limits, notices)?.talking_to(self.interaction.as_ref())
    }

    /// The build that can measure what `probe` asks for, such as the profiled build for
    /// [`Probe::Steps`]. `None` if the solution cannot have that build. It may have to be compiled
    /// first.
    pub fn build_for(&self, probe: Probe) -> Result<Option<Arc<Program>>> {
        match probe {
            Probe::Cost => Ok(Some(Arc::clone(&self.program))),
            Probe::Interpreted => Ok(self.program.interpreted().map(Arc::new)),
            Probe::Steps if self.program.can_be_sanitized => self.profiled_build(),
            Probe::Steps => Ok(None),
        }
    }

    fn profiled_build(&self) -> Result<Option<Arc<Program>>> {
        self.profiled.as_ref().map_or(Ok(None), |it| it.if_it_builds())
    }

    /// Measures a run on an input for at most `time`, and judges nothing. If the solution lacks the
    /// build that `probe` needs, the ordinary build runs.
    pub fn measure(
        &self,
        input: &[u8],
        probe: Probe,
        time: Duration,
        start: Start,
    ) -> Result<Measurement> {
        let program = self.build_for(probe)?.unwrap_or_else(|| Arc::clone(&self.program));
        let output = Some(self.limits.output).filter(|_| self.limits.is_output_stated);
        let (limits, notices) =
            (Limits::new(time, self.limits.memory).with_output(output), Arc::default());
        let mut executor = Self { program, limits, ..self.clone() }.executor(&notices)?;
        let (input, policy) =
            (Input::new(input.into(), None), Policy::new(TimeLimit::Stated, start));
        let run = executor.run(&Plain, &[&input], &|| None, policy)?.swap_remove(0);
        let steps = profile::steps(&run.stderr).unwrap_or(0);
        Ok(Measurement { end: run.end, cost: notices.take_cost(), steps })
    }

    /// The line that does the most work on an input, as `sol.cpp:12`.
    pub fn hottest_line(&self, input: &[u8], time: Duration) -> Result<Option<String>> {
        let Some(profiled) = self.profiled_build()?.filter(|_| self.interaction.is_none()) else {
            return Ok(None);
        };
        let limits = Limits::new(time, 4 * self.limits.memory + (2 << 30));
        let line = profile::hottest_line(&profiled, input, limits)?;
        Ok(line.map(|line| format!("{}:{line}", self.program.name)))
    }
}
