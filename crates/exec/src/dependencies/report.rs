//! Asks a compiler which files it read for a build.

use super::{Dependency, guess};
use crate::compiler::{self, Family};
use crate::{Launch, Run, cache};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};
use tempfile::TempDir;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;

/// Compilers and their libraries are installed below these folders.
const SYSTEM_FOLDERS: [&str; 5] = ["/usr", "/opt", "/nix", "/Library", "/Applications"];
/// gcc and clang search this folder before the one with the standard headers.
const LOCAL_HEADERS: &str = "/usr/local/include";
/// Makes `go list` print a package's folder and files, unless it is part of Go itself. The package
/// of the command line is given by its files, so a new file in its folder changes nothing.
const GO_TEMPLATE: &str = r#"{{if not .Standard}}{{$in := .Dir}}
{{if or .DepOnly .EmbedFiles}}{{$in}}{{end}}
{{range .GoFiles}}{{$in}}/{{.}}
{{end}}{{range .IgnoredGoFiles}}{{$in}}/{{.}}
{{end}}{{range .CgoFiles}}{{$in}}/{{.}}
{{end}}{{range .CFiles}}{{$in}}/{{.}}
{{end}}{{range .HFiles}}{{$in}}/{{.}}
{{end}}{{range .SFiles}}{{$in}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$in}}/{{.}}
{{end}}{{end}}"#;

/// What a compiler said that it read.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Whether the compiler answered at all.
    pub is_given: bool,
    pub files: BTreeSet<PathBuf>,
    /// The names of other files that it would have read if they existed.
    pub wanted: BTreeSet<PathBuf>,
    /// The folders that it says it searched.
    folders: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
}

/// The folders that these flags and the environment put on the include path of C and C++.
pub fn include_path(flags: &[String]) -> Vec<PathBuf> {
    let lists = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
    let from_variables = lists.iter().flatten().flat_map(env::split_paths);
    compiler::include_folders(flags).into_iter().chain(from_variables).collect()
}

impl Report {
    /// Runs a build command like [`compiler::compile`], and adds what it read to this report. A
    /// build that fails may have read files too.
    pub fn compile(&mut self, launch: &Launch, name: &str) -> Result<Run> {
        let (scratch, mut asked) = (plain_folder()?, launch.clone());
        let [rule, list] = ["rule", "list"].map(|it| scratch.path().join(it));
        let family = Family::of(launch);
        match family {
            Some(Family::Rust) => {
                asked.arguments.push(format!("--emit=link,dep-info={}", rule.display()).into())
            }
            Some(Family::Java) => asked.arguments.push("-verbose".into()),
            Some(Family::Go) => return self.compile_go(launch, name),
            // gcc reads the first variable, and clang the others. Unlike `-MD`, they reach a
            // compiler that a script starts, and they cover every source of the command.
            Some(Family::C) | None => asked.environment.extend([
                ("SUNPRO_DEPENDENCIES".into(), format!("{} main", rule.display()).into()),
                ("CC_PRINT_HEADERS".into(), "1".into()),
                ("CC_PRINT_HEADERS_FILE".into(), list.clone().into()),
            ]),
        }
        let run = compiler::compile(&asked, name);
        let text = |path| fs::read(path).ok().map(|it| String::from_utf8_lossy(&it).into_owned());
        let mut said = Self::default();
        text(&rule).inspect(|it| said.read_make_rules(it));
        text(&list).inspect(|it| said.read_header_list(it));
        if let (Some(Family::Java), Ok(run)) = (family, &run) {
            said.read_javac_log(&String::from_utf8_lossy(&run.stderr));
        }
        // An unknown compiler may start gcc for a part of its work, and gcc speaks only for itself.
        said.is_given &= family.is_some();
        self.add(said, launch);
        run
    }

    /// `go build` says nothing of the packages in its own cache, so `go list` runs beside it.
    fn compile_go(&mut self, launch: &Launch, name: &str) -> Result<Run> {
        let is_for_list = |word: &&OsString| {
            word.to_str().is_some_and(|it| it.ends_with(".go") || it.starts_with("-tags="))
        };
        let arguments = ["list", "-e", "-deps", "-f", GO_TEMPLATE].map(OsString::from).into_iter();
        let arguments = arguments.chain(launch.arguments.iter().filter(is_for_list).cloned());
        let (list, context) =
            (Launch { arguments: arguments.collect(), ..launch.clone() }, Context::current());
        let (run, listed) = std::thread::scope(|threads| {
            let listed = threads.spawn(|| context.run(|| compiler::compile(&list, name)));
            (compiler::compile(launch, name), listed.join())
        });
        if let Some(listed) = listed.map_or(Ok(None), ok_unless_fatal)? {
            let text = String::from_utf8_lossy(&listed.stdout);
            let files = text.lines().filter(|it| !it.is_empty()).map(PathBuf::from).collect();
            self.add(Self { is_given: true, files, ..Self::default() }, launch);
        }
        run
    }

    /// Adds a report whose relative paths start in the working folder of `launch`.
    fn add(&mut self, other: Self, launch: &Launch) {
        let absolute = |path: PathBuf| match &launch.folder {
            Some(folder) => Some(folder.join(path)),
            // The command ran in an empty scratch folder.
            None => path.is_absolute().then_some(path),
        };
        self.is_given |= other.is_given;
        // A file that is gone already was the build's own.
        self.files.extend(other.files.into_iter().filter_map(absolute).filter(|it| it.exists()));
        self.folders.extend(other.folders.into_iter().filter_map(absolute));
        self.wanted.extend(other.wanted);
        self.variables.extend(other.variables);
    }

    /// Reads rules such as `main: a.h my\ b.h`, as gcc and rustc write them.
    fn read_make_rules(&mut self, text: &str) {
        self.is_given = true;
        for line in text.replace("\\\n", " ").lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                self.variables.extend(variable.split('=').next().map(String::from));
            } else if let Some((_, files)) =
                line.split_once(": ").filter(|_| !line.starts_with('#'))
            {
                for word in files.replace("\\ ", "\0").split_ascii_whitespace() {
                    // gcc escapes `$` and `#`, and rustc does not. The wrong reading names no file.
                    let plain = word.replace('\0', " ");
                    self.files.insert(plain.replace("$$", "$").replace("\\#", "#").into());
                    self.files.insert(plain.into());
                }
            }
        }
    }

    /// Reads clang's list, which has a path on each line, escaped as in a C string.
    fn read_header_list(&mut self, text: &str) {
        self.is_given = true;
        let plain = |line: &str| line.replace("\\\"", "\"").replace("\\\\", "\\").into();
        self.files.extend(text.lines().map(plain));
    }

    /// Reads the lines of `javac -verbose`.
    fn read_javac_log(&mut self, text: &str) {
        self.is_given = true;
        for line in text.lines().filter_map(|it| it.strip_prefix('[')?.strip_suffix(']')) {
            if let Some(loaded) = line.strip_prefix("loading ") {
                // A class in an archive is given as `lib.jar(/a/B.class)`.
                let in_archive = loaded.strip_suffix(')').and_then(|it| it.rsplit_once('('));
                let (file, class) = in_archive.unwrap_or((loaded, loaded));
                self.files.insert(file.into());
                self.wanted.extend(["java", "class"].map(|it| Path::new(class).with_extension(it)));
            } else if let Some((_, paths)) =
                line.strip_prefix("search path for ").and_then(|it| it.split_once(": "))
            {
                self.folders.extend(paths.split(',').map(PathBuf::from));
            }
        }
    }

    /// The reported files that are the user's. Such a file is in one of `folders`, or else outside
    /// the folders in which compilers are installed.
    pub fn own_files(&self, tool: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
        let prefix = tool.canonicalize().ok().and_then(|it| Some(it.ancestors().nth(2)?.into()));
        let system = SYSTEM_FOLDERS.map(PathBuf::from).into_iter();
        let system = Vec::from_iter(system.chain(prefix).chain(cache::lasting_root()));
        let is_own = |file: &&PathBuf| {
            let depth = |folders: &[PathBuf]| {
                folders.iter().filter(|it| file.starts_with(it)).map(|it| it.iter().count()).max()
            };
            depth(folders) >= depth(&system)
        };
        self.files.iter().filter(is_own).cloned().collect()
    }

    /// Notes the names that these files may test with `__has_include`. No compiler reports a file
    /// that it did not find.
    pub fn note_tested_names<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) {
        for text in files.map(|it| guess::text_of(it)).filter(|it| it.contains("__has_include")) {
            let directives = text.lines().filter(|it| it.trim_start().starts_with('#'));
            let names = directives.flat_map(guess::words).filter(|it| it.contains(['.', '/']));
            self.wanted.extend(names.map(PathBuf::from));
        }
    }

    /// What the build depends on. `folders` are the user's folders that the compiler searches.
    pub fn dependencies(&self, tool: &Path, folders: &[PathBuf]) -> Vec<Dependency> {
        let own = self.own_files(tool, folders);
        let beside_own = own.iter().filter_map(|it| it.parent()).chain([LOCAL_HEADERS.as_ref()]);
        let search = Dependency::Search {
            folders: folders
                .iter()
                .chain(&self.folders)
                .cloned()
                .chain(beside_own.map(Into::into))
                .collect(),
            files: self.files.union(&self.wanted).cloned().collect(),
        };
        let file = |path: &PathBuf| match own.contains(path) {
            true => Dependency::Content(path.clone()),
            false => Dependency::Installed(path.clone()),
        };
        let variables = self.variables.iter().cloned().map(Dependency::Variable);
        self.files.iter().map(file).chain(variables).chain([search]).collect()
    }
}

/// A temporary folder whose path has no space or comma, at which gcc or rustc would cut it.
fn plain_folder() -> Result<TempDir> {
    let is_plain =
        |it: &PathBuf| it.is_absolute() && it.to_str().is_some_and(|it| !it.contains([' ', ',']));
    let parent = Some(env::temp_dir()).filter(is_plain).unwrap_or("/tmp".into());
    TempDir::with_prefix_in("twinfall-", &parent)
        .map_err(|cause| Error::machine(format!("write to {}", parent.display()), cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths<const N: usize>(paths: [&str; N]) -> BTreeSet<PathBuf> {
        paths.map(PathBuf::from).into()
    }

    #[test]
    fn make_rules_give_files_and_variables() {
        let mut report = Report::default();
        report.read_make_rules(
            "main: /a.h \\\n /my\\ b.h\nmain: /$$c.h\n\n/a.h:\n# env-dep:N=a: b\n",
        );
        assert_eq!(report.files, paths(["/a.h", "/my b.h", "/$c.h", "/$$c.h"]));
        assert_eq!(report.variables, ["N".to_string()].into());
    }

    #[test]
    fn javacs_log_gives_archives_and_the_classes_that_a_new_file_could_replace() {
        let mut report = Report::default();
        report.read_javac_log(
            "[search path for source files: /a,.]\n[loading /l.jar(/p/B.class)]\n[loading ./K.java]",
        );
        assert_eq!(report.files, paths(["/l.jar", "./K.java"]));
        assert_eq!(report.folders, paths(["/a", "."]));
        assert!(report.wanted.contains(Path::new("/p/B.java")));
    }

    #[test]
    fn the_nearest_folder_says_whose_a_file_is() {
        let files = paths(["/usr/include/stdio.h", "/usr/src/app/k.h", "/home/me/lib.h"]);
        let report = Report { files, ..Report::default() };
        let own = report.own_files("/usr/bin/env".as_ref(), &["/usr/src/app".into()]);
        assert_eq!(BTreeSet::from_iter(own), paths(["/usr/src/app/k.h", "/home/me/lib.h"]));
    }
}
