//! What a package's programs consist of, and in which languages they are.

use super::{Package, Submission, entries};
use crate::spec::file_name;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail, usage};
use twinfall_core::text::read_file;
use twinfall_exec::{BuildOptions, Bundle, Languages, find_tool};

/// The exit status with which a Kattis validator accepts.
const SUCCESS: i32 = 42;
/// How many levels of nested folders are read. Without a limit, a link to a parent folder would be
/// followed for ever.
const MAX_DEPTH: usize = 8;
/// Kattis's code and twinfall's name, for each language where the two differ.
const CODES: [(&str, &str); 4] =
    [("csharp", "mono"), ("python3", "python"), ("python3", "pypy"), ("bash", "shell")];
/// Files with these extensions lie beside programs, but are not programs.
const NO_PROGRAMS: [&str; 6] = ["md", "txt", "h", "hpp", "pyc", "yaml"];

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The first of the named folders that holds any program, and the programs in it.
pub fn find(package: &Path, names: &[&str]) -> Result<Option<(PathBuf, Vec<PathBuf>)>> {
    for name in names {
        let (folder, mut programs) = (package.join(name), entries(&package.join(name))?);
        programs.retain(|it| {
            !NO_PROGRAMS.contains(&extension(it)) && !file_name(it).starts_with("README")
        });
        // In 2025-09 the folder is itself the program. Its drafts had the program inside.
        if *name == "output_validator" && programs.iter().any(|it| it.is_file()) {
            programs = vec![folder.clone()];
        }
        if !programs.is_empty() {
            return Ok(Some((folder, programs)));
        }
    }
    Ok(None)
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

fn add_files(path: &Path, name: &Path, files: &mut Files) -> Result<()> {
    if !path.is_dir() {
        files.insert(name.into(), read_file(path)?);
    } else if name.components().count() < MAX_DEPTH {
        for entry in entries(path)? {
            add_files(&entry, &name.join(file_name(&entry)), files)?;
        }
    }
    Ok(())
}

/// Whether a source looks like Python 2. Old archives hold that in `.py` files, and as Python 3 it
/// would crash or not compile.
fn is_python_2(source: &str) -> bool {
    let uses = |name: &str| {
        source.contains(&format!("{name}("))
            && !source.contains(&format!("{name} = "))
            && !source.contains(&format!("def {name}"))
    };
    let prints = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ").map(str::trim_start);
        rest.is_some_and(|it| {
            it.starts_with(|first: char| first.is_alphanumeric() || "\"'".contains(first))
        })
    };
    match source.lines().next().filter(|it| it.starts_with("#!")) {
        Some(line) if line.contains("python2") => true,
        Some(line) if line.contains("python3") => false,
        _ => {
            uses("raw_input")
                || uses("xrange")
                || (!source.contains("print(") && source.lines().any(prints))
        }
    }
}

fn language_of(file: &Path, source: &[u8], languages: &Languages) -> Option<String> {
    Some(match (extension(file), languages.of(file)) {
        ("py", _) if is_python_2(&String::from_utf8_lossy(source)) => "python2".into(),
        (_, Some(language)) => language.name.clone(),
        ("py2", _) => "python2".into(),
        ("py3", _) => "python".into(),
        ("sh" | "bash", _) => "shell".into(),
        _ => return None,
    })
}

/// The source that a program starts in: the `named` one, or else one called `main` or `__main__`.
fn main_file<'a>(sources: &[(&'a PathBuf, &Vec<u8>)], named: Option<&str>) -> Option<&'a PathBuf> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let by_name = |name: &str| {
        sources.iter().find(|it| it.0 == Path::new(name) || stem(it.0) == name.to_lowercase())
    };
    named.into_iter().chain(["__main__", "main"]).find_map(by_name).map(|it| it.0)
}

impl Package {
    fn files_of(&self, path: &Path, has_constants: bool) -> Result<Files> {
        let (mut files, name) =
            (Files::new(), if path.is_dir() { String::new() } else { file_name(path) });
        add_files(path, name.as_ref(), &mut files)?;
        for bytes in files.values_mut().filter(|_| has_constants) {
            if let Ok(text) = str::from_utf8(bytes) {
                *bytes = self.settings.with_constants(text).into();
            }
        }
        Ok(files)
    }

    /// The one language of a program's files, and the source that it starts in.
    fn start_of(
        &self,
        path: &Path,
        files: &Files,
        named: Option<&str>,
    ) -> Result<Option<(String, PathBuf)>> {
        let languages = Languages::near(&self.folder)?;
        let language = |(file, bytes): (&PathBuf, &Vec<u8>)| language_of(file, bytes, &languages);
        let sources = Vec::from_iter(files.iter().filter(|&it| language(it).is_some()));
        let has_main = |it: &&(&PathBuf, &Vec<u8>)| {
            let text = String::from_utf8_lossy(it.1);
            ["main(", "main (", "Main(", "__main__"].iter().any(|mark| text.contains(mark))
        };
        let likeliest = sources.iter().find(has_main).or(sources.first()).map(|it| it.0);
        let Some(entry) = main_file(&sources, named).or(likeliest) else { return Ok(None) };
        let family = |name: String| name.trim_end_matches('2').to_string();
        let own = language((entry, &files[entry])).unwrap_or_default();
        if named.is_none() && !sources.iter().map(|&it| language(it).map(family)).all_equal() {
            bail!("{} has sources in several languages", file_name(path));
        }
        Ok(Some((own, entry.clone())))
    }

    /// The files to build a program from. `None` for a single file that needs no change, which is
    /// built where it is.
    fn bundle(path: &Path, files: Files, entry: Option<PathBuf>) -> Option<Arc<Bundle>> {
        let is_as_it_is =
            files.len() == 1 && read_file(path).is_ok_and(|own| files.values().eq([&own]));
        (!is_as_it_is).then(|| Arc::new(Bundle { files, entry }))
    }

    /// How to build one of its input or output validators.
    pub(super) fn validator_options(
        &self,
        path: &Path,
        options: &BuildOptions,
    ) -> Result<BuildOptions> {
        let (files, options) =
            (self.files_of(path, true)?, BuildOptions { success: SUCCESS, ..options.clone() });
        let is_scripted =
            path.is_dir() && ["build", "run"].iter().any(|it| files.contains_key(Path::new(it)));
        let (language, entry) = match self.start_of(path, &files, None) {
            _ if is_scripted => (None, None),
            Ok(Some((language, entry))) => (Some(language), Some(entry)),
            Ok(None) if extension(path) == "ctd" => (None, Some(file_name(path).into())),
            Ok(None) => return Err(unknown_language(path)),
            Err(error) => return Err(error),
        };
        Ok(BuildOptions { language, bundle: Self::bundle(path, files, entry), ..options })
    }

    /// How to build a solution together with the package's `include` files. `submission` is `None` for a user's own.
    pub(super) fn submission_options(
        &self,
        path: &Path,
        submission: Option<&Submission>,
        options: &BuildOptions,
    ) -> Result<BuildOptions> {
        let mut files = self.files_of(path, submission.is_some())?;
        let (stated, named) =
            submission.map_or((None, None), |it| (it.language.as_deref(), it.entry.as_deref()));
        let Some((found, mut entry)) = self.start_of(path, &files, named)? else {
            let may_run = submission.is_none() || options.language.is_some();
            return if may_run { Ok(options.clone()) } else { Err(unknown_language(path)) };
        };
        let stated = stated
            .map(|code| CODES.iter().find(|it| it.0 == code).map_or(code, |it| it.1).to_string());
        let mut language = stated.unwrap_or(found);
        // Kattis runs Python under PyPy, and its problems' limits and verdicts count on that.
        let needs_cpython = files.values().any(|it| String::from_utf8_lossy(it).contains("numpy"));
        if language == "python" && !needs_cpython && find_tool("pypy3", &self.folder).is_some() {
            language = "pypy".into();
        }
        let language = options.language.clone().unwrap_or(language);
        let code = CODES.iter().find(|it| it.1 == language).map_or(&*language, |it| it.0);
        let includes = [code, "default"].map(|it| self.folder.join("include").join(it));
        if let Some(folder) = includes.iter().find(|it| it.is_dir()) {
            let included = self.files_of(folder, true)?;
            entry = main_file(&Vec::from_iter(&included), None).cloned().unwrap_or(entry);
            files.extend(included);
        }
        let is_usual =
            Languages::near(&self.folder)?.of(&entry).is_some_and(|it| it.name == language);
        let language = options.language.clone().or((!is_usual).then_some(language));
        let bundle = Self::bundle(path, files, Some(entry));
        Ok(BuildOptions { language, bundle, ..options.clone() })
    }
}

fn unknown_language(path: &Path) -> Error {
    usage!("{} is in no language that twinfall or twinfall.toml has", file_name(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_known_by_its_first_line_or_by_what_python_3_lacks() {
        for old in
            ["#!/usr/bin/env python2\nprint(1)", "print 'a'", "n = raw_input()", "if a:\n  print n"]
        {
            assert!(is_python_2(old), "{old}");
        }
        for new in [
            "print (1)",
            "print = f",
            "'''\nprint its value\n'''\nprint(1)",
            "xrange = range\nxrange(3)",
            "#!/bin/python3\n# xrange(2)",
        ] {
            assert!(!is_python_2(new), "{new}");
        }
    }
}
