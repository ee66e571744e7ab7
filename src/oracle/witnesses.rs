//! A package's other accepted solutions. They settle who is wrong when the reference and a candidate differ.

use super::Grade;
use super::programs::{ProgramOracle, Programs};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{BuildOptions, End, Job, Program, Runner};

/// A source with its options, and its build once that was needed. That is `None` if it failed.
struct Witness(PathBuf, BuildOptions, OnceLock<Option<Arc<Program>>>);

#[derive(Default)]
pub struct Witnesses(Vec<Witness>);

impl Witnesses {
    pub fn new(sources: impl Iterator<Item = (PathBuf, BuildOptions)>) -> Self {
        Self(sources.map(|(path, options)| Witness(path, options, OnceLock::new())).collect())
    }

    /// Says why the reference's answer is in doubt, unless most accepted solutions give it.
    pub fn doubt(
        &self,
        programs: &Arc<Programs>,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<String>> {
        let (mut agreeing, mut differing) = (1, Vec::new());
        for (asked, Witness(path, options, built)) in self.0.iter().enumerate() {
            if agreeing > differing.len() + self.0.len() - asked {
                break;
            }
            let program = match built.get() {
                Some(program) => program,
                None => {
                    let program =
                        ok_unless_fatal(twinfall_exec::build(path, options))?.map(Arc::new);
                    built.get_or_init(|| program)
                }
            };
            let Some(program) = program else { continue };
            let (jobs, policy) =
                ([Job { input, ..Job::default() }], Policy::new(programs.limits, Start::Cold));
            let run = Runner::new(program, &Arc::default())?.run(&jobs, policy)?.swap_remove(0);
            if run.end == End::Exited(0) {
                match ok_unless_fatal(ProgramOracle::new(programs)?.compare(
                    input,
                    Some(answer),
                    &run.stdout,
                    Start::Cold,
                ))? {
                    Some(Grade::Right) => agreeing += 1,
                    _ => differing.push(program.name.as_str()),
                }
            }
        }
        Ok((agreeing <= differing.len()).then(|| {
            let (reference, others) = (programs.reference_name(), differing.join(", "));
            format!("The accepted solutions disagree on this valid case: the reference {reference} may be the one that is wrong, since its answer is not that of {others}.")
        }))
    }
}
