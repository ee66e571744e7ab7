//! Compiles C++ with a precompiled header for its leading includes. If that header is not ready,
//! the source is compiled without it, and the header is built in the background for next time.
//!
//! The compiler gets the header and a copy of the source without those lines, so each directive
//! takes effect exactly once. If the header causes an error, the plain build decides.

use super::leading_includes::{LeadingIncludes, TESTLIB, find_precompilable};
use super::source::Source;
use crate::dependencies::{Report, guess};
use crate::{BackgroundBuild, Launch, Run, Workspace, cache, compiler};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, ok_unless_fatal};

/// A header takes seconds and 100 MB to build, so only a build that needs this much CPU time gets
/// one.
const MIN_BUILD_TIME: Duration = Duration::from_millis(500);
const HEADER: &str = "includes.hpp";
/// gcc and clang both look for this beside a header that is named by `-include`.
const PRECOMPILED: &str = "includes.hpp.gch";

struct Header {
    prefix: LeadingIncludes,
    path: PathBuf,
    build: BackgroundBuild,
}

/// Puts a `#line` directive before `text`, so that messages name `origin` and count from `line`.
pub fn with_origin(text: &[u8], origin: &Path, line: usize) -> Vec<u8> {
    let escape = |byte: &u8| format!("\\{byte:03o}");
    let name = String::from_iter(origin.as_os_str().as_encoded_bytes().iter().map(escape));
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    [format!("#line {line} \"{name}\"\n").as_bytes(), text].concat()
}

pub fn compile(plain: &Launch, source: &Source, name: &str, report: &mut Report) -> Result<Run> {
    let headers = ok_unless_fatal(headers(plain, source))?.unwrap_or_default();
    let ready = headers.iter().rev().find_map(|it| Some((it, it.build.current_dependencies()?)));
    let with_header = ready.map(|(header, dependencies)| {
        let result = header.compile(plain, source, name, report);
        // The compiler does not report the files within a precompiled header.
        report.files.retain(|it| !it.starts_with(header.path.with_file_name("")));
        report.files.extend(dependencies.files_read().cloned());
        (header, result)
    });
    let run = match with_header {
        None => {
            let started = Instant::now();
            // A build that is always cut off by a deadline would otherwise never get its header.
            report.compile(plain, name).inspect_err(|error| {
                if matches!(error, Error::Interrupted) && started.elapsed() >= MIN_BUILD_TIME {
                    headers.iter().for_each(|it| it.build.start());
                }
            })?
        }
        Some((header, Err(Error::Usage(message)))) if !is_first_error_in(source, &message) => {
            let run = report.compile(plain, name)?;
            tracing::info!("{:?} does not work here, and is given up: {message:?}", header.path);
            header.build.give_up();
            run
        }
        Some((_, result)) => result?,
    };
    if run.cpu >= MIN_BUILD_TIME {
        headers.iter().for_each(|it| it.build.start());
    }
    Ok(run)
}

/// Whether a compiler's first error is on a line of the source, which no header can have caused.
fn is_first_error_in(source: &Source, message: &str) -> bool {
    let first = message.lines().find(|line| line.contains("error: "));
    first.is_some_and(|line| {
        line.starts_with(&*source.path.to_string_lossy())
            && !line.contains("fatal")
            && !line.contains("internal")
    })
}

fn headers(plain: &Launch, source: &Source) -> Result<Vec<Header>> {
    let Some(command) = command_for_header(plain, &source.path, &cache::support()?) else {
        return Ok(Vec::new());
    };
    let testlib = source.testlib.as_ref().and_then(|it| fs::read(it).ok());
    let folders = [source.path.with_file_name(""), "/usr/local/include".into()];
    let is_local = |name: &str| match name {
        TESTLIB => testlib.is_none(),
        _ => folders.iter().chain(&source.include_path).any(|it| it.join(name).is_file()),
    };
    let identity = compiler::identity(&command);
    let header = |prefix: LeadingIncludes| {
        let testlib = testlib.as_deref().filter(|_| prefix.header.contains(TESTLIB));
        let key = [identity.as_bytes(), prefix.header.as_bytes(), testlib.unwrap_or_default()];
        let folder = cache::entry(&key, |folder| {
            testlib.map_or(Ok(()), |it| cache::write(&folder.join(TESTLIB), it))?;
            cache::write(&folder.join(HEADER), &prefix.header)
        })?;
        let (path, mut launch) = (folder.join(HEADER), command.clone());
        launch.arguments.extend(["-x".into(), "c++-header".into(), path.clone().into()]);
        let build = BackgroundBuild { launch, result: folder.join(PRECOMPILED) };
        Ok(Header { prefix, path, build })
    };
    let mut prefixes = find_precompilable(&source.bytes, &is_local);
    if prefixes.iter().any(|it| !it.pragmas.is_empty()) && tests_built_in_macro(source) {
        prefixes.retain(|it| it.pragmas.is_empty());
    }
    prefixes.into_iter().map(header).collect()
}

/// Whether the source tests a built-in macro such as `__AVX2__`. With gcc, `#pragma GCC target`
/// defines it when the pragma is precompiled but not in a plain build, so the two builds would
/// differ.
fn tests_built_in_macro(source: &Source) -> bool {
    let is_test = |line: &str| {
        line.trim_start().starts_with('#') && line.contains("if") && line.contains("__")
    };
    let files =
        guess::imported(&source.path, &source.include_path, &|line, _| line.contains("include"));
    files.iter().any(|it| guess::text_of(it).lines().any(is_test))
}

/// The build command without its source, its output and the linker's flags. `None` if it has flags
/// that a precompiled header may not support.
fn command_for_header(plain: &Launch, source: &Path, support: &Path) -> Option<Launch> {
    let tool = Path::new(&plain.program).file_name()?.to_str()?;
    let (mut arguments, mut words, mut has_source) = (Vec::new(), plain.arguments.iter(), false);
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let starts = |starts: &[&str]| starts.iter().any(|it| text.starts_with(it));
        match &*text {
            _ if word == source => has_source = true,
            "-o" | "-L" => drop(words.next()),
            "-iquote" | "-idirafter" => {
                let folder = words.next().filter(|&it| it == support);
                arguments.extend(folder.into_iter().flat_map(|it| [word.clone(), it.clone()]));
            }
            "-I" | "-isystem" | "-D" | "-U" => {
                arguments.extend([word.clone(), words.next()?.clone()])
            }
            _ if starts(&["-l", "-L", "-Wl,"]) || text.ends_with(".o") || text.ends_with(".a") => {}
            _ if !starts(&["-"]) || starts(&["-include", "-imacros", "-x", "-M", "-fmodules"]) => {
                return None;
            }
            _ => arguments.push(word.clone()),
        }
    }
    let launch = Launch { arguments, environment: Vec::new(), ..plain.clone() };
    (has_source && tool.contains("++")).then_some(launch)
}

impl Header {
    fn compile(
        &self,
        plain: &Launch,
        source: &Source,
        name: &str,
        report: &mut Report,
    ) -> Result<Run> {
        let (start, rest) = source.bytes.split_at(self.prefix.bytes);
        let line = 1 + memchr::memchr_iter(b'\n', start).count();
        let text =
            [self.prefix.pragmas.as_bytes(), &with_origin(rest, &source.path, line)].concat();
        let workspace = Workspace::new()?;
        // The copy is nested as deeply as the source, so that `#include "../a.h"` cannot find a
        // file outside the workspace.
        let parts = source.path.iter().filter(|it| !["/", ".."].map(OsStr::new).contains(it));
        let copy = workspace.path().join(PathBuf::from_iter(parts));
        cache::write(&copy, text)?;
        let folder = source.path.with_file_name("");
        let added: [OsString; 4] =
            ["-iquote".into(), folder.into(), "-include".into(), self.path.clone().into()];
        let own =
            |word: &OsString| if *word == source.path { copy.clone().into() } else { word.clone() };
        let arguments = added.into_iter().chain(plain.arguments.iter().map(own)).collect();
        let run = report.compile(&Launch { arguments, ..plain.clone() }, name);
        report.files.remove(&copy);
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_gets_the_flags_that_concern_it() {
        let flags = |line: &str| {
            let mut words = line.split(' ').map(OsString::from);
            let plain =
                Launch { program: words.next()?, arguments: words.collect(), ..Launch::default() };
            let header = command_for_header(&plain, "a.cpp".as_ref(), "own".as_ref())?;
            header.arguments.join(" ".as_ref()).into_string().ok()
        };
        let line =
            "g++-12 -O2 -idirafter own -iquote t -idirafter t x.o a.cpp -o a -D N -I lib -lm";
        assert_eq!(flags(line).unwrap(), "-O2 -idirafter own -D N -I lib");
        for unfit in ["g++ a.cpp b.cpp", "g++ -include d.h a.cpp", "sh a.cpp", "g++ b.cpp"] {
            assert_eq!(flags(unfit), None, "{unfit}");
        }
    }
}
