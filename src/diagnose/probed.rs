//! The first build of a diagnosis, which traces the original.
//!
//! `stress` has no time for a second build. So for it, this one also holds the likeliest mutants,
//! although it is not yet known which code the failing case runs.

use super::pool::Case;
use super::subject::Subject;
use super::suite::Suite;
use super::symptoms::Symptoms;
use crate::mutation::{Build, Mutable};
use twinfall_core::error::Result;
use twinfall_mutants::{Language, Mutant, Schema, Slip};

/// How many mutants the build holds for `stress`. C++ and Java take longer to compile.
const MUTANTS: usize = 500;
const MUTANTS_IF_SLOW: usize = 150;
/// The mutants of these slips often do not compile, which would cost a second run of the compiler.
const RISKY: [Slip; 6] =
    [Slip::Wrapper, Slip::Term, Slip::Flow, Slip::Surplus, Slip::Order, Slip::Reset];

pub struct Probed {
    pub mutable: Mutable,
    pub build: Build,
    /// The mutants to which the build's selectors refer.
    pub mutants: Vec<Mutant>,
}

impl Probed {
    /// `None` if the source does not compile with probes.
    pub fn build(subject: &Subject<'_>, mutable: Mutable) -> Result<Option<Self>> {
        let mutants =
            if subject.effort.is_thorough { Vec::new() } else { likeliest(subject, &mutable) };
        let build = mutable.build_together(&Vec::from_iter(&mutants))?;
        Ok(build.map(|build| Self { mutable, build, mutants }))
    }

    /// Traces the cases. A program in C or C++ that has undefined behaviour may pass them once it
    /// has probes. It is then built again with sanitizers.
    pub fn trace(self, subject: &Subject<'_>, cases: &mut [Case]) -> Result<Option<(Self, Suite)>> {
        if let Some(suite) = Suite::trace(subject, &self.mutable, &self.build, cases)? {
            return Ok(Some((self, suite)));
        } else if subject.solution.sanitized.is_none() || subject.solution.is_sanitized_copy {
            return Ok(None);
        }
        let Some(sanitized) = Self::build(subject, self.mutable.sanitized())? else {
            return Ok(None);
        };
        let suite = Suite::trace(subject, &sanitized.mutable, &sanitized.build, cases)?;
        Ok(suite.map(|it| (sanitized, it)))
    }
}

fn likeliest(subject: &Subject<'_>, Mutable { source, .. }: &Mutable) -> Vec<Mutant> {
    let may_run = source.sites_that_may_run();
    let mut mutants = Symptoms::of(subject.evidence).mutants(source, &|site| may_run[site]);
    let is_slow = [Language::Cpp, Language::Java].contains(&source.language);
    mutants.retain(|it| it.fits_schema && !(is_slow && RISKY.contains(&it.slip)));
    mutants.truncate(if is_slow { MUTANTS_IF_SLOW } else { MUTANTS });
    mutants.truncate(Schema::capacity(source, &Vec::from_iter(&mutants)));
    mutants
}
