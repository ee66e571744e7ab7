//! Calls a candidate that is a function in this process. Only a watchdog can hold it to a limit.

use super::{End, Executor, Observation};
use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::guard::{self, Panic};
use twinfall_core::error::{Party, Result};
use twinfall_core::policy::Policy;

pub struct Function<C: Codec>(pub Solve<C>);

impl<C: Codec> Function<C> {
    pub fn call(&self, case: &C::Case) -> Observation<C> {
        match guard::run(Party::Candidate, || self.0(case)) {
            Ok(output) => Observation::new(End::Finished, Output::Typed(output)),
            Err(panic) => panic.into(),
        }
    }
}

impl<C: Codec> From<Panic> for Observation<C> {
    fn from(panic: Panic) -> Self {
        let (end, note) = match panic.out_of_steps {
            true => (End::OverTime, "It went over its limit of steps.".into()),
            false => (End::Crashed(panic.site.clone()), format!("It {panic}")),
        };
        Self { notes: vec![note], ..Self::new(end, Output::Text(Vec::new())) }
    }
}

impl<C: Codec> Executor<C> for Function<C> {
    fn run(
        &mut self,
        _: &C,
        inputs: &[&Input<C>],
        _: &dyn Fn() -> Option<usize>,
        _: Policy,
    ) -> Result<Batch<Observation<C>>> {
        Ok([self.call(&inputs[0].case)].into())
    }

    fn function(&self) -> Option<&Solve<C>> {
        Some(&self.0)
    }
}
