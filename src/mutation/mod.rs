//! Builds and runs the mutants of a solution. The crate `twinfall-mutants` makes them.
//!
//! Nothing here knows why they are wanted: whether to find a fix, or to grade a set of tests.

mod runner;

pub use runner::{MutantRunner, TracedRun};

use crate::evaluator::Solution;
use crate::lazy_build::LazyBuild;
use parking_lot::Mutex;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};
use twinfall_core::error::{Error, Result};
use twinfall_core::log;
use twinfall_exec::{BuildOptions, LanguageKind, Limits, Program};
use twinfall_mutants::{Language, Mutant, Schema, Selector, Source};

/// A schema is compiled at most this often. javac reports errors of types and of flow in turn.
const MAX_COMPILATIONS: usize = 6;

/// Matches a line of a compiler's message that blames a line of a source. Its group is the number.
static BLAMED_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(?:[^\n]*?):(\d+)(?::\d+)?: +(?:error|required from here|note: in (?:expansion|instantiation))";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A solution whose source can be mutated.
pub struct Mutable {
    pub source: Source,
    name: String,
    origin: Arc<LazyBuild>,
    limits: Limits,
    /// The sites that have turned out not to compile with a probe.
    plain_sites: Mutex<BTreeSet<usize>>,
}

/// A program that runs some mutants.
pub struct Build {
    program: Arc<Program>,
    /// The mutants that compile, each by its position among those that were asked for.
    pub selectors: Vec<(usize, Selector)>,
}

impl Mutable {
    /// `None` unless the solution is built from a source in C, C++, Java or Python.
    pub fn of(solution: &Solution) -> Option<Self> {
        let Solution { program, limits, .. } = solution;
        let language = match program.language? {
            LanguageKind::C => Language::C,
            LanguageKind::Cpp => Language::Cpp,
            LanguageKind::Java => Language::Java,
            LanguageKind::Python => Language::Python,
            _ => return None,
        };
        // What the builder would read from a source is taken from the original.
        let origin = solution.origin.as_ref()?.with(|it| BuildOptions {
            sanitize: program.is_sanitized,
            is_cold: !program.has_warm_runner(),
            named_files: program.named_files.clone(),
            takes_files_from_source: false,
            ..it
        });
        let source = Source::parse(program.source(), language)?;
        Some(Self {
            source,
            name: program.name.clone(),
            origin,
            limits: *limits,
            plain_sites: Mutex::default(),
        })
    }

    /// The same source, with sanitizers in all its builds.
    pub fn sanitized(self) -> Self {
        Self { origin: self.origin.with(|it| BuildOptions { sanitize: true, ..it }), ..self }
    }

    fn compile(&self, text: &str) -> Result<Arc<Program>> {
        let replacement = Some(text.into());
        self.origin.with(|it| BuildOptions { replacement, has_mutants: true, ..it }).get()
    }

    /// Builds one program with all of these mutants that compile, and with the original. With no
    /// mutants, it only traces the original. `None` if even that does not compile.
    pub fn build_together(&self, mutants: &[&Mutant]) -> Result<Option<Build>> {
        let mut schema = Schema::new(&self.source, mutants, self.plain_sites.lock().clone());
        for _ in 0..MAX_COMPILATIONS {
            let message = match self.compile(schema.text()) {
                Ok(program) => {
                    self.plain_sites.lock().extend(schema.plain_sites());
                    return Ok(Some(Build { program, selectors: schema.selectors().collect() }));
                }
                Err(Error::Usage(message)) => message,
                Err(error) => return Err(error),
            };
            let lines = blamed_lines(&message, &self.name);
            let first = message
                .lines()
                .skip_while(|it| !it.contains("error"))
                .take(2)
                .collect::<Vec<_>>()
                .join(" ");
            log!("{} lines of a build of mutants have errors, such as: {first}", lines.len());
            if !schema.leave_out(&lines) {
                break;
            }
        }
        Ok(None)
    }

    /// Builds a mutant that no schema can hold. `None` if it does not compile.
    pub fn build_alone(&self, mutant: &Mutant) -> Result<Option<Build>> {
        match self.compile(&self.source.edited_for_trial(mutant)) {
            Ok(program) => Ok(Some(Build { program, selectors: vec![(0, Selector::ORIGINAL)] })),
            Err(Error::Usage(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The lines of the source with this name that a compiler's message blames.
fn blamed_lines(message: &str, name: &str) -> BTreeSet<usize> {
    let blames = BLAMED_LINE
        .captures_iter(message)
        .filter(|it| it[0].contains(&format!("{name}:{}", &it[1])));
    blames.filter_map(|it| it[1].parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_errors_in_the_source_are_blamed() {
        let message = "/c/a.cpp:3:5: error: no\n/c/a.cpp:4:1: note: declared here
/usr/include/vector:90:2: error: deep\n/c/a.cpp:7:9:   required from here\na.cpp:12: error: lossy";
        assert_eq!(Vec::from_iter(super::blamed_lines(message, "a.cpp")), [3, 7, 12]);
    }
}
