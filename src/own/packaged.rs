//! The set-up of a Kattis package.

use super::folder::FORMAT;
use super::setup::{Setup, Solution, name_of};
use crate::corpus::{CaseFile, ProblemRecord, real};
use crate::oracle::Comparison;
use crate::package::{Package, Test};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::Result;

/// A format is learned from the samples and about so many other tests of up to so many bytes.
const EXAMPLES: usize = 24;
const EXAMPLE_BYTES: u64 = 8 << 10;
/// Where all tests are larger, so many of the smallest are taken.
const LARGE_EXAMPLES: usize = 2;
/// Among accepted solutions that have not been timed, those in these languages are the likelier to be quick.
const QUICK_FIRST: [&str; 8] = ["cpp", "cc", "c", "cxx", "rs", "java", "py", "js"];

impl Test {
    pub fn bytes(&self) -> u64 {
        self.input.metadata().map_or(0, |it| it.len())
    }

    pub fn case(&self) -> CaseFile {
        CaseFile { input: self.input.clone(), answer: self.answer.clone(), ..CaseFile::default() }
    }
}

/// The tests to learn from and to vary, smallest first.
fn examples(package: &Package) -> Vec<CaseFile> {
    let mut seen = BTreeSet::new();
    let mut tests =
        Vec::from_iter(package.tests.iter().filter(|it| seen.insert(it.input.canonicalize().ok())));
    tests.sort_by_cached_key(|it| it.bytes());
    let small = tests.partition_point(|it| it.bytes() <= EXAMPLE_BYTES);
    let is_taken = |(at, test): &(usize, &Test)| {
        package.groups[test.group].is_sample()
            || *at < LARGE_EXAMPLES
            || (*at < small && at % small.div_ceil(EXAMPLES) == 0)
    };
    tests.into_iter().enumerate().filter(is_taken).map(|it| it.1.case()).collect()
}

impl Setup {
    pub(super) fn from_package(folder: &Path) -> Result<Self> {
        let package = Package::read(folder)?;
        let [validator, output_validator] = [&package.input_validators, &package.output_validators]
            .map(|it| it.as_ref().map(|it| it.0.clone()));
        let is_interactive = package.settings.is_interactive;
        let judges = ProblemRecord {
            validator,
            checker: output_validator.clone().filter(|_| !is_interactive),
            interactor: output_validator.filter(|_| is_interactive),
            package: Some(folder.into()),
            format: Some(folder.join(FORMAT)).filter(|it| it.is_file()),
            compare: Comparison::Kattis,
            ..ProblemRecord::default()
        };
        let solutions = package
            .submissions
            .iter()
            .map(|it| Solution { path: it.path.clone(), claim: it.claim.clone() });
        let setup = Self {
            name: name_of(folder),
            fixed: examples(&package),
            judges,
            solutions: solutions.collect(),
            time_limit: package.settings.time_limit,
            memory_limit: Some(package.settings.memory_limit),
            left_out: package.left_out.clone(),
            package: Some(Arc::new(package)),
            ..Self::default()
        };
        let accepted =
            setup.solutions.iter().filter(|it| it.claim.is_accepted()).map(|it| it.path.clone());
        let mut accepted = Vec::from_iter(
            accepted.filter(|it| setup.options_for(it, &Default::default()).is_ok()),
        );
        accepted.sort_by_key(|path| {
            QUICK_FIRST
                .iter()
                .position(|it| path.extension() == Some(it.as_ref()))
                .unwrap_or(usize::MAX)
        });
        Ok(setup.with_accepted(&accepted))
    }

    /// The first of these becomes the reference, and the others its witnesses.
    pub fn with_accepted(mut self, accepted: &[PathBuf]) -> Self {
        self.judges.reference = accepted.first().cloned();
        self.witnesses = accepted.iter().skip(1).cloned().collect();
        self
    }

    /// The programs that a judge's path stands for, if it is the folder of the package's input or output validators.
    pub(super) fn packaged(&self, path: &Path) -> Option<(&Package, &[PathBuf])> {
        let package = self.package.as_deref()?;
        let mut own = package.input_validators.iter().chain(&package.output_validators);
        own.find(|it| real(&it.0) == real(path)).map(|it| (package, &it.1[..]))
    }

    /// A solution's name in reports. In a package, several folders may have files of one name.
    pub fn name_of(&self, path: &Path) -> String {
        let submission = self.package.as_ref().and_then(|it| it.submission(path));
        submission.map_or_else(
            || path.file_name().unwrap_or_default().to_string_lossy().into(),
            |it| it.name.clone(),
        )
    }

    /// The package's tests, or else the fixed cases.
    pub fn tests(&self) -> Vec<Test> {
        let test = |case: &CaseFile| {
            let name = case.input.file_name().unwrap_or_default().to_string_lossy().into();
            Test { name, input: case.input.clone(), answer: case.answer.clone(), group: 0 }
        };
        self.package
            .as_ref()
            .map_or_else(|| self.fixed.iter().map(test).collect(), |it| it.tests.clone())
    }
}
