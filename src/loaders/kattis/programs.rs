//! What a package's programs consist of, and how a judge builds them.

use super::files::{Reading, extension, is_allowed, visible_entries};
use super::languages::{self, family, language_of};
use super::{Package, Submission};
use crate::spec::file_name;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail, usage};
use twinfall_core::text::read_file;
use twinfall_exec::{BuildOptions, Bundle, Languages, find_tool};

/// The exit status with which a Kattis validator accepts.
const SUCCESS: i32 = 42;
/// How many levels of nested folders are read. Without a limit, a link to a parent folder would be
/// followed for ever.
pub const MAX_DEPTH: usize = 8;
/// Files with these extensions often lie beside validators, and need no mention.
const COMPANIONS: [&str; 4] = ["md", "h", "hpp", "pyc"];
const SCRIPTS: [&str; 2] = ["build", "run"];

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The validators in these folders of the package, and the first folder that has any.
pub fn find_validators(
    folders: &[&str],
    reading: &mut Reading,
) -> Result<Option<(PathBuf, Vec<PathBuf>)>> {
    let languages = Languages::near(&reading.folder)?;
    let is_source = |file: &Path| {
        language_of(file, b"", &languages).is_some()
            || languages::is_judges_source(file)
            || extension(file) == "ctd"
    };
    let is_script = |file: &Path| SCRIPTS.iter().any(|it| file.ends_with(it)) && !file.is_dir();
    let (mut first, mut programs) = (None, Vec::new());
    for name in folders {
        let folder = reading.folder.join(name);
        let mut entries = reading.entries(&folder)?;
        // In 2025-09 the folder is itself the program. Its drafts had the program inside.
        if *name == "output_validator" && entries.iter().any(|it| is_source(it) || is_script(it)) {
            entries = vec![folder.clone()];
        }
        for path in entries {
            let files = paths_in(&path, true, MAX_DEPTH)?;
            if files.iter().any(|it| is_source(it) || (path.is_dir() && is_script(it))) {
                first.get_or_insert(folder.clone());
                programs.push(path);
            } else if !COMPANIONS.contains(&extension(&path)) {
                reading.leave_out(
                    &path,
                    "a judge takes only sources and `build` or `run` scripts for validators",
                );
            }
        }
    }
    Ok(first.map(|it| (it, programs)))
}

/// The files of a program, which is a file or a folder.
pub fn paths_in(path: &Path, is_packaged: bool, depth: usize) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut entries = visible_entries(path)?;
    entries.retain(|it| depth > 0 && (!is_packaged || is_allowed(it)));
    entries.iter().map(|it| paths_in(it, is_packaged, depth - 1)).flatten_ok().collect()
}

/// The target of a link to another file in the same folder or below it.
fn inner_link(path: &Path) -> Option<PathBuf> {
    let is_inner = |part: Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir);
    path.read_link().ok().filter(|target| target.components().all(is_inner))
}

/// The source called `name`, which may also be a class such as `contest.Main` or Kotlin's `MainKt`.
fn source_named<'a>(sources: &[&'a PathBuf], name: &str) -> Option<&'a PathBuf> {
    let class = name.rsplit('.').next().unwrap_or(name);
    let has_stem =
        |path: &Path, stem: &str| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
    let by_stem = |stem: &str| sources.iter().find(|it| has_stem(it, stem));
    let by_path = sources.iter().find(|it| it.ends_with(name));
    by_path.or_else(|| by_stem(class)).or_else(|| by_stem(class.strip_suffix("Kt")?)).copied()
}

fn main_source<'a>(sources: &[&'a PathBuf]) -> Option<&'a PathBuf> {
    ["__main__", "main"].into_iter().find_map(|name| source_named(sources, name))
}

/// The source that a program starts in: its `main` file, or else one that has a main function.
fn likeliest_entry<'a>(sources: &[&'a PathBuf], files: &Files) -> Option<&'a PathBuf> {
    let has_main = |source: &&&PathBuf| {
        let text = String::from_utf8_lossy(&files[**source]);
        ["main(", "main (", "Main(", "__main__"].iter().any(|mark| text.contains(mark))
    };
    // A Python program needs no main function, but no other source of it imports the one it starts in.
    let is_imported = |source: &Path| {
        let module = source.file_stem().unwrap_or_default().to_string_lossy();
        let marks = [format!("import {module}"), format!("from {module} ")];
        sources
            .iter()
            .any(|it| marks.iter().any(|mark| String::from_utf8_lossy(&files[*it]).contains(mark)))
    };
    let others = || {
        let roots = || sources.iter().filter(|it| !is_imported(it));
        roots().find(has_main).or(roots().next()).or(sources.first()).copied()
    };
    main_source(sources).or_else(others)
}

/// The files that are sources in a language, or in one that shares its extension.
fn sources_in<'a>(files: &'a Files, language: &str, known: &Languages) -> Vec<&'a PathBuf> {
    let is_own = |file: &&PathBuf| {
        language_of(file, b"", known).is_some_and(|it| family(&it) == family(language))
    };
    files.keys().filter(is_own).collect()
}

/// A program's language, and the source that it starts in.
struct Start {
    language: String,
    entry: PathBuf,
    /// What had to be assumed, as the end of a sentence about the program.
    assumption: Option<String>,
}

impl Package {
    /// A program's files. If it is one of the package's own, its constants are replaced.
    fn files_of(&self, path: &Path, is_packaged: bool) -> Result<Bundle> {
        let (mut bundle, root) = (Bundle::default(), path.parent().filter(|_| !path.is_dir()));
        let has_build = path.join("build").is_file();
        for file in paths_in(path, is_packaged, MAX_DEPTH)? {
            let name = file.strip_prefix(root.unwrap_or(path)).unwrap_or(&file).to_path_buf();
            if let Some(target) = inner_link(&file).filter(|_| has_build) {
                bundle.links.insert(name, target);
            } else if is_packaged {
                let bytes = read_file(&file)?;
                let replaced = bytes.utf8_chunks().flat_map(|it| {
                    [self.settings.with_constants(it.valid()).into_bytes(), it.invalid().into()]
                });
                bundle.files.insert(name, replaced.flatten().collect());
            } else {
                bundle.files.insert(name, read_file(&file)?);
            }
        }
        Ok(bundle)
    }

    /// As under problemtools, a program is in the language that most of its sources have.
    fn start_of(
        &self,
        files: &Files,
        stated: Option<&str>,
        is_packaged: bool,
    ) -> Result<Option<Start>> {
        let known = Languages::near(&self.folder)?;
        let found = files.keys().filter_map(|it| language_of(it, b"", &known));
        let counts = found.map(|it| family(&it).to_string()).counts();
        // A shell script beside other sources is a tool of their author's.
        let rank = |&(name, count): &(&String, &usize)| {
            (name != "shell", *count, languages::priority(name), name.clone())
        };
        let commonest = counts.iter().max_by_key(rank).map(|it| it.0.as_str());
        let Some(chosen) = stated.or(commonest) else { return Ok(None) };
        let mut sources = sources_in(files, chosen, &known);
        if sources.is_empty() && files.len() == 1 {
            sources.extend(files.keys());
        }
        let Some(entry) = likeliest_entry(&sources, files).cloned() else { return Ok(None) };
        let own = language_of(&entry, &files[&entry], &known);
        let mut language = match (stated, own) {
            // Either of the two compilers of C# will do.
            (None | Some("mono"), Some(own)) => own,
            _ => chosen.into(),
        };
        let mut assumption = (stated.is_none() && counts.len() > 1).then(|| {
            format!("has sources in several languages, and starts in {}", entry.display())
        });
        let may_be_old = is_packaged && self.settings.is_legacy && stated.is_none();
        let is_old =
            |it: &&PathBuf| languages::needs_python_2(&String::from_utf8_lossy(&files[*it]));
        if may_be_old && language == "python" && sources.iter().any(is_old) {
            language = "python2".into();
            assumption = Some("is taken for Python 2, although no `#!` line says so".into());
        }
        Ok(Some(Start { language, entry, assumption }))
    }

    /// A sentence for each program whose language is not plain from its files' names.
    pub(super) fn assumptions(&self, reading: &Reading) -> Vec<String> {
        let submissions = self.submissions.iter().filter(|it| it.language.is_none());
        let validators = self.validators.iter().filter(|it| !is_scripted(it));
        // A program that cannot be read is reported when it is built.
        let assumption = |path: &PathBuf| {
            let start =
                self.start_of(&self.files_of(path, true).ok()?.files, None, true).ok()??;
            Some(format!("{} {}", reading.name_of(path), start.assumption?))
        };
        validators.chain(submissions.map(|it| &it.spec.path)).filter_map(assumption).collect()
    }

    /// How to build one of its input or output validators.
    pub(super) fn validator_options(
        &self,
        path: &Path,
        options: &BuildOptions,
    ) -> Result<BuildOptions> {
        let mut bundle = self.files_of(path, true)?;
        let mut language = None;
        if !is_scripted(path) {
            let start = self.start_of(&bundle.files, None, true)?;
            let checktestdata = bundle.files.keys().find(|it| extension(it) == "ctd").cloned();
            let entry;
            (language, entry) = start.map(|it| (it.language, it.entry)).unzip();
            bundle.entry = Some(entry.or(checktestdata).ok_or_else(|| unknown_language(path))?);
        }
        let bundle = unless_plain(path, bundle);
        Ok(BuildOptions {
            language,
            bundle,
            success: SUCCESS,
            omits_online_judge: true,
            ..options.clone()
        })
    }

    /// How to build a solution together with the package's `include` files. `submission` is `None` for a user's own.
    pub(super) fn submission_options(
        &self,
        path: &Path,
        submission: Option<&Submission>,
        options: &BuildOptions,
    ) -> Result<BuildOptions> {
        let mut options = BuildOptions { omits_online_judge: true, ..options.clone() };
        let (known, mut bundle) =
            (Languages::near(&self.folder)?, self.files_of(path, submission.is_some())?);
        let (stated, named) =
            submission.map_or((None, None), |it| (it.language.as_deref(), it.entry.as_deref()));
        let wanted = options.language.as_deref().or(stated.map(languages::name_of_code));
        let Some(Start { mut language, entry, .. }) =
            self.start_of(&bundle.files, wanted, submission.is_some())?
        else {
            let may_run = submission.is_none() || options.language.is_some();
            return if may_run { Ok(options) } else { Err(unknown_language(path)) };
        };
        known.named(&language)?;
        let code = stated.unwrap_or(languages::code_of_name(&language)).to_string();
        self.check_rules(path, &bundle.files, &code)?;

        let mut included = Files::new();
        for folder in ["default", &code].map(|it| self.folder.join("include").join(it)) {
            if folder.is_dir() {
                included.extend(self.files_of(&folder, true)?.files);
            }
        }
        let driver = main_source(&sources_in(&included, &language, &known)).cloned();
        bundle.files.extend(included);
        let sources = sources_in(&bundle.files, &language, &known);
        let named = match named.map(|name| source_named(&sources, name).ok_or(name)) {
            Some(Err(name)) if sources.len() > 1 => {
                bail!("{} has no source for its entry point {name}", file_name(path))
            }
            named => named.and_then(Result::ok).cloned(),
        };
        let entry = driver.or(named).unwrap_or(entry);

        let has = |test: &dyn Fn(&str) -> bool| {
            sources.iter().any(|it| test(&String::from_utf8_lossy(&bundle.files[*it])))
        };
        // Kattis runs Python under PyPy, and its problems' limits and verdicts count on that.
        let needs_cpython = || code == "python3numpy" || has(&languages::imports_numpy);
        if language == "python" && !needs_cpython() && find_tool("pypy3", &self.folder).is_some() {
            language = "pypy".into();
        }
        // A solution that does not use the library must build on a machine that lacks it.
        for (header, library) in [("gmpxx.h", "-lgmpxx"), ("gmp", "-lgmp")] {
            let is_used = code.ends_with("gmp") && has(&|it| it.contains(&format!("<{header}")));
            options.flags.extend(is_used.then(|| library.into()));
        }
        let is_usual = known.of(&entry).is_some_and(|it| it.name == language);
        options.language = options.language.or((!is_usual).then_some(language));
        bundle.entry = Some(entry);
        Ok(BuildOptions { bundle: unless_plain(path, bundle), ..options })
    }

    /// Refuses a solution that the judge would refuse before it builds it.
    fn check_rules(&self, path: &Path, files: &Files, code: &str) -> Result<()> {
        let (name, allowed) = (file_name(path), &self.settings.languages);
        let bytes: usize = files.values().map(Vec::len).sum();
        if let Some(limit) = self.settings.code_limit.filter(|&limit| bytes > limit) {
            bail!("{name} has {bytes} bytes, and the `code` limit in problem.yaml allows {limit}");
        } else if !allowed.is_empty()
            && allowed.iter().all(|it| languages::name_of_code(it) != languages::name_of_code(code))
        {
            bail!("{name} is in {code}, and problem.yaml allows only {}", allowed.join(", "));
        }
        Ok(())
    }
}

fn is_scripted(program: &Path) -> bool {
    SCRIPTS.iter().any(|it| program.join(it).is_file())
}

/// `None` for a single file that needs no change, which is built where it is.
fn unless_plain(path: &Path, bundle: Bundle) -> Option<Arc<Bundle>> {
    let is_plain = read_file(path).is_ok_and(|own| bundle.files.values().eq([&own]));
    (!is_plain).then(|| Arc::new(bundle))
}

fn unknown_language(path: &Path) -> Error {
    usage!("{} is in a language that twinfall lacks: twinfall.toml can add it", file_name(path))
}
