//! Compiles C++ with its preamble precompiled, where that header is ready, and else asks for one.
//!
//! The compiler gets the header and a copy of the source that lacks the preamble, so each directive
//! takes effect once and in its place. Whatever goes wrong, the plain build has the last word.

use super::errand::Errand;
use super::preamble::{Preamble, TESTLIB, preambles};
use super::{cache, compiler, includes};
use crate::{Launch, Run, Workspace};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Error, Result, tolerate};

/// A header takes seconds and 100 MB, so only a build that needs this much CPU time asks for one.
const SLOW_BUILD: Duration = Duration::from_millis(500);
const HEADER: &str = "preamble.hpp";
/// gcc and clang both look for this beside a header that is named by `-include`.
const PRECOMPILED: &str = "preamble.hpp.gch";
const INCLUDE_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

pub struct Source<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub include_path: &'a [PathBuf],
    pub testlib: Option<&'a Path>,
}

struct Header {
    preamble: Preamble,
    path: PathBuf,
    errand: Errand,
}

/// Text that a compiler takes for that of `origin`, from this line on.
pub fn with_origin(text: &[u8], origin: &Path, line: usize) -> Vec<u8> {
    let escape = |byte: &u8| format!("\\{byte:03o}");
    let name = String::from_iter(origin.as_os_str().as_encoded_bytes().iter().map(escape));
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    [format!("#line {line} \"{name}\"\n").as_bytes(), text].concat()
}

pub fn compile(plain: &Launch, source: &Source<'_>, name: &str) -> Result<Run> {
    let headers = tolerate(headers(plain, source))?.unwrap_or_default();
    let ready = headers.iter().rfind(|it| it.errand.result.is_file());
    let run = match ready.map(|it| (it, it.compile(plain, source, name))) {
        None => compiler::compile(plain, name)?,
        Some((header, Err(Error::Usage(message)))) if !is_about(source, &message) => {
            let run = compiler::compile(plain, name)?;
            tracing::info!("{:?} does not work here, and is given up: {message:?}", header.path);
            header.errand.give_up();
            run
        }
        Some((_, result)) => result?,
    };
    if run.cpu >= SLOW_BUILD {
        headers.iter().for_each(|it| it.errand.send());
    }
    Ok(run)
}

/// Whether a compiler's first error is on a line of the source, which no header can have caused.
fn is_about(source: &Source<'_>, message: &str) -> bool {
    let first = message.lines().find(|line| line.contains("error: "));
    first.is_some_and(|line| {
        line.starts_with(&*source.path.to_string_lossy())
            && !line.contains("fatal")
            && !line.contains("internal")
    })
}

fn headers(plain: &Launch, source: &Source<'_>) -> Result<Vec<Header>> {
    let Some(command) = for_header(plain, source.path, &cache::support()?) else {
        return Ok(Vec::new());
    };
    let testlib = source.testlib.and_then(|it| fs::read(it).ok());
    let folders = [source.path.with_file_name(""), "/usr/local/include".into()];
    let is_local = |name: &str| match name {
        TESTLIB => testlib.is_none(),
        _ => folders.iter().chain(source.include_path).any(|it| it.join(name).is_file()),
    };
    let variables = INCLUDE_VARIABLES.map(std::env::var_os);
    let identity = format!("{} {variables:?}", compiler::identity(&command));
    let header = |preamble: Preamble| {
        let testlib = testlib.as_deref().filter(|_| preamble.header.contains(TESTLIB));
        let key = [identity.as_bytes(), preamble.header.as_bytes(), testlib.unwrap_or_default()];
        let folder = cache::entry(&key, |folder| {
            testlib.map_or(Ok(()), |it| cache::write(&folder.join(TESTLIB), it))?;
            cache::write(&folder.join(HEADER), &preamble.header)
        })?;
        let (path, mut launch) = (folder.join(HEADER), command.clone());
        launch.arguments.extend(["-x".into(), "c++-header".into(), path.clone().into()]);
        Ok(Header { preamble, path, errand: Errand::new(launch, folder.join(PRECOMPILED)) })
    };
    let mut preambles = preambles(source.bytes, &is_local);
    if preambles.iter().any(|it| !it.pragmas.is_empty()) && tests_built_in_macro(source)? {
        preambles.retain(|it| it.pragmas.is_empty());
    }
    preambles.into_iter().map(header).collect()
}

/// A pragma in a header defines macros such as `__AVX2__`. In a plain build by gcc, it comes too late for that.
fn tests_built_in_macro(source: &Source<'_>) -> Result<bool> {
    let is_test = |line: &str| {
        line.trim_start().starts_with('#') && line.contains("if") && line.contains("__")
    };
    let files = includes::contents(source.path, source.include_path)?;
    Ok(files.iter().any(|it| String::from_utf8_lossy(it).lines().any(is_test)))
}

/// The command without what concerns one source or the linker. `None` if it is not known to suit a header.
fn for_header(plain: &Launch, source: &Path, support: &Path) -> Option<Launch> {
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
    (has_source && tool.contains("++")).then(|| Launch {
        arguments,
        environment: Vec::new(),
        ..plain.clone()
    })
}

impl Header {
    fn compile(&self, plain: &Launch, source: &Source<'_>, name: &str) -> Result<Run> {
        let (start, rest) = source.bytes.split_at(self.preamble.bytes);
        let line = 1 + memchr::memchr_iter(b'\n', start).count();
        let text =
            [self.preamble.pragmas.as_bytes(), &with_origin(rest, source.path, line)].concat();
        let workspace = Workspace::new()?;
        // It lies as deep as the source, so that `#include "../a.h"` finds nothing from here.
        let parts = source.path.iter().filter(|it| !["/", ".."].map(OsStr::new).contains(it));
        let copy = workspace.path().join(PathBuf::from_iter(parts));
        cache::write(&copy, text)?;
        let folder = source.path.with_file_name("");
        let added: [OsString; 4] =
            ["-iquote".into(), folder.into(), "-include".into(), self.path.clone().into()];
        let own =
            |word: &OsString| if word == source.path { copy.clone().into() } else { word.clone() };
        let arguments = added.into_iter().chain(plain.arguments.iter().map(own)).collect();
        compiler::compile(&Launch { arguments, ..plain.clone() }, name)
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
            let header = for_header(&plain, "a.cpp".as_ref(), "own".as_ref())?;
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
