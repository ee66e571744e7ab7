//! The files and settings of a user's own problem.

use super::site::Site;
use super::{HeadStart, KeptHelpers};
use crate::claim::Claim;
use crate::corpus::{CaseFile, ProblemRecord, real};
use crate::formatted::Formatted;
use crate::package::Package;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_exec::BuildOptions;
use twinfall_format::constants_in;

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub name: String,
    pub generators: Vec<PathBuf>,
    /// Each generator runs with each of these. `{seed}` stands for the seed, which otherwise comes last.
    pub argument_lists: Vec<Vec<String>>,
    /// Generators of one case each.
    pub singles: Vec<PathBuf>,
    /// Inputs that came with the problem.
    pub fixed: Vec<CaseFile>,
    pub judges: ProblemRecord,
    /// The format that `judges` names, once it is read.
    pub formatted: Option<Arc<Formatted>>,
    /// The numbers that a format's cases aim at.
    pub constants: Vec<i64>,
    /// twinfall adds cases of its own, from a format that it learns if none is written.
    pub explores: bool,
    pub solutions: Vec<Solution>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// Set for a folder of testcase.ac.
    pub site: Option<Site>,
    pub reference_time_limit: Option<Duration>,
    /// Language tags by file name, such as `cpp14` or `pypy3`.
    pub tags: BTreeMap<String, String>,
    /// Many answers are right, so outputs cannot just be compared.
    pub needs_checker: bool,
    /// Only limits are to be checked.
    pub needs_no_answers: bool,
    /// The package that `judges` names, once it is read.
    pub package: Option<Arc<Package>>,
    /// The user has named the reference, so no accepted solution takes its place.
    pub has_given_reference: bool,
    /// Accepted solutions besides the reference.
    pub witnesses: Vec<PathBuf>,
    /// What the problem has that twinfall does without, one sentence each.
    pub left_out: Vec<String>,
    /// Set if its files were found beside this solution.
    pub found_beside: Option<PathBuf>,
    /// Its samples have no solution's name, and the folder has other solutions.
    pub has_doubtful_samples: bool,
    /// The folders of headers that the candidate's flags name. Helpers often use the same library.
    pub include_folders: Vec<PathBuf>,
    /// What the helpers may do while the candidate is compiled.
    pub head_start: Option<HeadStart>,
    pub kept_helpers: Option<Arc<KeptHelpers>>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub path: PathBuf,
    pub claim: Claim,
}

/// The name of a problem whose files are in this folder.
pub fn name_of(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| real(folder));
    folder.file_name().map_or("problem".into(), |name| name.to_string_lossy().into())
}

impl Setup {
    /// An empty set-up, named after the folder of one of its files.
    pub fn beside(file: &Path) -> Self {
        Self { name: name_of(real(file).parent().unwrap_or(file)), ..Self::default() }
    }

    /// The set-up that a saved case has recorded.
    pub fn recorded(name: &str, judges: ProblemRecord) -> Result<Self> {
        let package = judges.package.as_deref().map(Package::read).transpose()?.map(Arc::new);
        Ok(Self { name: name.into(), judges, package, ..Self::default() })
    }

    pub fn has_cases(&self) -> bool {
        self.indices() > 0 || !self.fixed.is_empty()
    }

    /// Where the user has a generator, a format only validates and shrinks.
    pub fn is_made_by_format(&self) -> bool {
        self.formatted.is_some() && self.generators.is_empty() && self.singles.is_empty()
    }

    /// Whether a search has nothing but fixed cases to go by, so that its format must be learned.
    pub fn is_learned(&self) -> bool {
        self.explores && self.indices() == 0 && !self.fixed.is_empty()
    }

    /// The files that a search's cases come from.
    pub fn makers(&self) -> Vec<PathBuf> {
        let format = self.judges.format.iter().filter(|_| self.is_made_by_format());
        self.generators.iter().chain(format).cloned().collect()
    }

    /// The programs that make and judge its cases, and its format.
    pub fn helpers(&self) -> impl Iterator<Item = &PathBuf> {
        let ProblemRecord { reference, validator, checker, interactor, format, .. } = &self.judges;
        let judges = [reference, validator, checker, interactor, format].into_iter().flatten();
        self.generators.iter().chain(&self.singles).chain(judges)
    }

    /// How many cases there are to generate.
    pub fn indices(&self) -> u64 {
        if self.makers().is_empty() { self.singles.len() as u64 } else { u64::MAX }
    }

    /// The same, with the constants of these programs' sources and of the reference's.
    pub fn aimed_at<'a>(&'a self, programs: impl Iterator<Item = &'a PathBuf>) -> Self {
        let sources = programs.chain(&self.judges.reference);
        // An executable is no text, and a file that cannot be read is reported when it is built.
        let texts: Vec<_> = sources.filter_map(|path| std::fs::read_to_string(path).ok()).collect();
        Self { constants: constants_in(&texts.join("\n")), ..self.clone() }
    }

    /// `options`, with the language and the further files that the problem gives this program.
    pub fn options_for(&self, path: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        if let Some(package) = &self.package {
            return package.solution_options(path, options);
        }
        let tag =
            path.file_name().and_then(|name| self.tags.get(name.to_str()?)).map(String::as_str);
        let language = options.language.clone().or((tag == Some("pypy3")).then(|| "pypy".into()));
        let standard = tag.and_then(|tag| tag.strip_prefix('c')).map(|it| it.replace("pp", "++"));
        let standard = standard.filter(|it| it.ends_with(|last: char| last.is_ascii_digit()));
        Ok(BuildOptions { language, standard, ..options.clone() })
    }
}
