//! The files and settings of a user's own problem.

use super::OwnProblem;
use super::learn::Learner;
use super::learning::Learning;
use super::site::Site;
use crate::corpus::{CaseFile, ProblemRecord, digest_of, real};
use crate::formatted::Formatted;
use crate::oracle::programs::Programs;
use crate::oracle::sparing::Sparing;
use crate::oracle::trust::Trust;
use crate::source::format::FormatCases;
use crate::source::generators::{Generator, Generators};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::notices::Notices;
use twinfall_core::text::{clean_plain, read_file};
use twinfall_exec::{BuildOptions, Limits, Program};
use twinfall_format::constants_in;

const DEFAULT_REFERENCE_TIME: Duration = Duration::from_secs(10);
const HELPER_MEMORY: u64 = 4 << 30;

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
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub path: PathBuf,
    pub is_rejected: bool,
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

    /// `options`, with the language that the problem gives this file.
    pub fn options_for(&self, path: &Path, options: &BuildOptions) -> BuildOptions {
        let tag =
            path.file_name().and_then(|name| self.tags.get(name.to_str()?)).map(String::as_str);
        let language = options.language.clone().or((tag == Some("pypy3")).then(|| "pypy".into()));
        let standard = tag.and_then(|tag| tag.strip_prefix('c')).map(|it| it.replace("pp", "++"));
        let standard = standard.filter(|it| it.ends_with(|last: char| last.is_ascii_digit()));
        BuildOptions { language, standard, ..options.clone() }
    }

    /// Builds the problem's programs, several at a time: one that uses testlib takes seconds.
    pub fn build(&self, is_cold: bool) -> Result<OwnProblem> {
        let options = BuildOptions {
            is_cold,
            is_helper: true,
            memory: HELPER_MEMORY,
            ..BuildOptions::default()
        };
        let ProblemRecord { reference, validator, checker, .. } = &self.judges;
        let generators = self.generators.iter().chain(&self.singles).map(|path| (path, true));
        let judges =
            [validator, checker, reference].into_iter().flatten().map(|path| (path, false));
        let build = |(path, is_generator): (&PathBuf, bool)| {
            let options = BuildOptions { is_generator, ..self.options_for(path, &options) };
            twinfall_exec::build(path, &options).map(Arc::new)
        };
        let files: Vec<_> = generators.chain(judges).collect();
        let built: Vec<Result<Arc<Program>>> =
            files.into_par_iter().with_max_len(1).map(build).collect();
        let built = built.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let notices = Arc::<Notices>::default();
        let cases = self
            .formatted
            .as_ref()
            .map(|it| FormatCases::new(it, self.constants.clone(), &notices));
        built.iter().filter_map(|it| it.remark.clone()).for_each(|remark| notices.warn(remark));
        let mut built = built.into_iter();

        let lists =
            if self.argument_lists.is_empty() { &[Vec::new()][..] } else { &self.argument_lists };
        let with_each_list =
            |program| lists.iter().map(move |list| Generator::new(&program, list.clone(), None));
        let seeded: Vec<_> =
            built.by_ref().take(self.generators.len()).flat_map(with_each_list).collect();
        let single = |(path, program): (&PathBuf, _)| {
            let mut answer = path.clone().into_os_string();
            answer.push(".out");
            let answer = tolerate(read_file(answer.as_ref()))?;
            Ok(Generator::new(
                &program,
                Vec::new(),
                answer.map(|raw| clean_plain(&raw).unwrap_or(raw)),
            ))
        };
        let singles = self.singles.iter().zip(built.by_ref()).map(single).collect::<Result<_>>()?;
        let [validator, checker, reference] =
            [validator, checker, reference].map(|it| it.as_ref().and_then(|_| built.next()));
        let time = self.reference_time_limit.unwrap_or(DEFAULT_REFERENCE_TIME);
        let limits = Limits::new(time, HELPER_MEMORY).within(time);
        let (shares_time, allows_blank) = (seeded.len() > 1, validator.is_some());
        let generators =
            Generators { singles, seeded, limits, allows_blank, notices: Arc::clone(&notices) };
        let trust = reference.as_ref().zip(self.judges.reference.clone()).map(|(program, path)| {
            let options = self.options_for(&path, &options);
            Trust::new(program, path, options, limits)
        });
        let programs = Arc::new(Programs {
            problem: self.name.clone(),
            reference,
            validator,
            checker,
            comparison: self.judges.compare,
            tolerance: self.judges.tolerance,
            limits,
            notices,
            shares_time,
            ..Programs::default()
        });
        let oracle = Arc::new(Sparing::new(&programs, trust, self.reference_time_limit.is_some()));
        let (makers, generators) = (self.makers(), Arc::new(generators));
        let learner = Learner {
            setup: self.clone(),
            generators: Arc::clone(&generators),
            programs: Arc::clone(&programs),
        };
        Ok(OwnProblem {
            setup: self.clone(),
            generators,
            generators_digest: (!makers.is_empty()).then(|| digest_of(&makers)),
            programs,
            written: cases.map(Arc::new),
            oracle,
            learning: Learning::new(learner),
            samples: OnceLock::new(),
            answered: OnceLock::new(),
        })
    }
}
