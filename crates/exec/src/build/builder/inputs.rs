//! What goes into a build besides its command: the files that the command names, and those that
//! the compiler reports.
//!
//! The compiler reports only after a build. So its latest report on each source is kept, and the
//! next build's key has the present state of the files in that report.

use super::Builder;
use crate::build::language::Template;
use crate::cache;
use crate::dependencies::{Dependencies, Dependency, Report, guess, names_in};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, iter};
use twinfall_core::text::short_hash;

pub struct Inputs {
    source: PathBuf,
    /// The program's other sources, and the files that a user's command or flags name, such as a
    /// forced header or a build script.
    named: Vec<PathBuf>,
    /// The files in the folders that the linker is told to search.
    libraries: Vec<PathBuf>,
    include_path: Vec<PathBuf>,
    tool: PathBuf,
    /// The command is the user's, so its tool may follow imports without reporting them.
    is_users_command: bool,
}

impl Builder<'_> {
    pub(super) fn inputs(&self, template: &Template, tool: &Path) -> Inputs {
        let is_users_command = self.language.settings.is_some();
        let words = template.0.iter().skip(1).filter(|_| is_users_command);
        let words = Vec::from_iter(words.chain(&self.options.flags).map(String::as_str));
        // A file may be a part of a word, as in `-r:a.dll`, `--extern a=liba.rlib` or `@flags.txt`.
        let parts = words.iter().flat_map(|&word| {
            let parts = word.split(['=', ':', ',', '@']).filter(move |it| *it != word);
            iter::once(word).chain(parts)
        });
        let files = parts.map(|it| self.home.join(it)).filter(|it| it.is_file());
        let after_flag = words.windows(2).filter(|it| it[0] == "-L").map(|it| it[1]);
        let joined =
            words.iter().filter_map(|it| it.strip_prefix("-L")).filter(|it| !it.is_empty());
        let from_variable = env::var_os("LIBRARY_PATH");
        let folders = after_flag.chain(joined).map(|it| self.home.join(it));
        let folders = folders.chain(from_variable.iter().flat_map(env::split_paths));
        let libraries = folders.flat_map(|folder| {
            let names = names_in(&folder).into_iter();
            names
                .filter(|it| it.as_encoded_bytes().starts_with(b"lib"))
                .map(move |it| folder.join(it))
        });
        Inputs {
            source: self.source.path.clone(),
            named: self.source.others.iter().cloned().chain(files).collect(),
            libraries: libraries.filter(|it| it.is_file()).collect(),
            include_path: self.source.include_path.clone(),
            tool: tool.into(),
            is_users_command,
        }
    }
}

impl Inputs {
    /// The user's folders in which the compiler looks for files.
    fn folders(&self) -> Vec<PathBuf> {
        let sources = iter::once(&self.source).chain(&self.named);
        sources.map(|it| it.with_file_name("")).chain(self.include_path.clone()).collect()
    }

    /// The files that may cure a failed build. Its report lacks whatever was not found or reached.
    pub fn possible_cures(&self, report: &Report) -> [Dependency; 2] {
        let texts = Vec::from_iter(self.own_files(report).iter().map(|it| guess::text_of(it)));
        let files = texts.iter().flat_map(|it| guess::quoted(it)).map(PathBuf::from).collect();
        let folders = self.folders().into_iter().collect();
        [self.guessed_imports(), Dependency::Search { folders, files }]
    }

    fn guessed_imports(&self) -> Dependency {
        Dependency::Imports { source: self.source.clone(), folders: self.include_path.clone() }
    }

    /// The user's files that went into the build, with the source first.
    pub fn own_files(&self, report: &Report) -> Vec<PathBuf> {
        iter::once(self.source.clone())
            .chain(report.own_files(&self.tool, &self.folders()))
            .collect()
    }

    /// The state of all that went into the build, apart from the source.
    pub fn dependencies(&self, report: &Report) -> Dependencies {
        let named = self.named.iter().cloned().map(Dependency::Content);
        let libraries = self.libraries.iter().cloned().map(Dependency::Installed);
        let guessed = (self.is_users_command && !report.is_given).then(|| self.guessed_imports());
        let reported = report.dependencies(&self.tool, &self.folders());
        // A copy of the source in another folder shares its build, unless that used files beside it.
        let folder = self.source.with_file_name("");
        let has_neighbours = report.files.iter().any(|it| it.starts_with(&folder));
        let place = has_neighbours.then_some(Dependency::Presence(folder));
        named.chain(libraries).chain(guessed).chain(reported).chain(place).collect()
    }

    /// A hash of the user's code and flags. Saved cases record it, so it has no path and nothing
    /// that is installed. A header counts even under an `#if` that is false on this machine.
    pub fn digest(&self, report: &Report, flags: &[String]) -> String {
        let real = |it: &PathBuf| it.canonicalize().ok();
        let mut read = BTreeSet::from_iter(self.own_files(report).iter().filter_map(real));
        let is_module = |line: &str, name: &str| {
            line.contains("mod ") && read.iter().any(|it| it.ends_with(name))
        };
        let is_quoted = |line: &str, name: &str| {
            let after = ["include", "import", "#[path"].iter().find_map(|it| line.split_once(it));
            after.is_some_and(|(_, rest)| rest.split(['"', '<', '>']).nth(1) == Some(name))
        };
        let accepts = |line: &str, name: &str| is_quoted(line, name) || is_module(line, name);
        let roots = iter::once(&self.source).chain(&self.named);
        let files =
            Vec::from_iter(roots.flat_map(|it| guess::imported(it, &self.include_path, &accepts)));
        read.retain(|it| !files.contains(it));
        let contents = files.iter().chain(&read).flat_map(fs::read);
        short_hash(&Vec::from_iter(contents.chain([flags.concat().into()])).concat())
    }

    /// The files with the latest reports for this key: one for the source at this path, and one
    /// for any copy of it.
    fn report_files(&self, key: &[u8]) -> impl Iterator<Item = PathBuf> {
        let keys = [[key, self.source.as_os_str().as_encoded_bytes()].concat(), key.into()];
        let name = |key: Vec<u8>| format!("{}.report", &blake3::hash(&key).to_hex()[..24]);
        keys.into_iter().flat_map(move |key| cache::learned_file(&name(key)))
    }

    /// Any report is safe to try. A build is found only if it had these very files and states.
    pub fn earlier_report(&self, key: &[u8]) -> Option<Report> {
        self.report_files(key).find_map(|it| postcard::from_bytes(&fs::read(it).ok()?).ok())
    }

    /// A report that cannot be kept only costs another build.
    pub fn keep_report(&self, key: &[u8], report: &Report) {
        if let Ok(bytes) = postcard::to_stdvec(report) {
            self.report_files(key).for_each(|path| drop(fs::write(path, &bytes)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_has_the_order_that_saved_cases_record_and_then_the_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let source =
            "#include \"a.h\"\n#ifdef LOCAL\n#include <lib/debug>\n#endif\n#include NAME\n";
        let files = [
            ("main.c", source),
            ("lib/debug", "debug"),
            ("a.h", "#include \"b.h\""),
            ("b.h", "b"),
            ("0.h", "named by a macro"),
        ];
        files
            .iter()
            .for_each(|(name, text)| cache::write(&folder.path().join(name), text).unwrap());
        let mut report = Report::default();
        report
            .files
            .extend(["0.h", "a.h", "b.h", "/usr/include/stdio.h"].map(|it| folder.path().join(it)));
        let inputs = Inputs {
            source: folder.path().join("main.c"),
            named: Vec::new(),
            libraries: Vec::new(),
            include_path: Vec::new(),
            tool: "/usr/bin/env".into(),
            is_users_command: false,
        };
        let all = files.map(|it| it.1).concat() + "-O3";
        assert_eq!(inputs.digest(&report, &["-O3".into()]), short_hash(all.as_bytes()));
    }
}
