//! Recognizes a run that failed because a module or a library is not installed.
//!
//! That is a fault of this machine. It says nothing about the input, so it must not become a
//! failing case, a rejected input or a helper's crash.

use crate::{End, Program, Run, hints};
use regex_lite::Regex;
use std::path::Path;
use twinfall_core::error::{Error, Result};

/// What a runtime prints, and what twinfall then says after the program's name. `{0}` is the first
/// group of the pattern, `{1}` is the second, and `{python}` is the interpreter.
///
/// The first word of each row is a part of every match. It saves compiling the pattern for an
/// ordinary crash.
const MESSAGES: [(&str, &str, &str); 15] = [
    (
        "No module named",
        r"^(?:ModuleNotFound|Import)Error: No module named '?([^'\s]+)",
        "imports the module `{0}`, which is not installed: install its package with `{python} -m pip install`, or put it beside the source",
    ),
    (
        "cannot import name",
        r"^ImportError: cannot import name '([^']+)' from '([^']+)'",
        "imports `{0}` from the module `{1}`, which has no such name under {python}: correct the name, or choose the judge's version of Python with `tools` in twinfall.toml",
    ),
    (
        "Cannot find",
        r"^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '([^']+)'",
        "loads the module `{0}`, which Node cannot find: install it with `npm install` in the source's folder, or correct its path",
    ),
    (
        "ERR_UNKNOWN_BUILTIN_MODULE",
        r"^Error \[ERR_UNKNOWN_BUILTIN_MODULE\]: No such built-in module: (\S+)",
        "loads the module `{0}`, which this version of Node lacks: install a newer Node",
    ),
    (
        "cannot open shared object",
        r"(?:error while loading shared libraries|^ImportError): (\S+): cannot open shared object",
        "needs the library {0}, which is not installed: install it, or add its folder to LD_LIBRARY_PATH",
    ),
    (
        "not found (required by",
        r": version `([^']+)' not found \(required by",
        "needs a library of version {0}, which is not installed: build the program on this machine, or add the newer library's folder to LD_LIBRARY_PATH",
    ),
    (
        "Library not loaded",
        r"^dyld.*: Library not loaded: (\S+)",
        "needs the library {0}, which is not installed: install it, or build the program on this machine",
    ),
    (
        "NoClassDefFoundError",
        r"^Caused by: java\.lang\.ClassNotFoundException: (\S+)",
        "needs the class `{0}`, which is not on Java's class path: put it in the source, or add its archive to `run` in twinfall.toml",
    ),
    (
        "UnsupportedClassVersionError",
        r"UnsupportedClassVersionError: \S+ has been compiled by a more recent version",
        "was compiled for a newer Java than the one that runs it: put `java` and `javac` of one JDK first on PATH",
    ),
    (
        "ICU",
        r"Couldn't find a valid ICU package",
        "needs the library ICU, with which .NET compares strings at a judge: install libicu. For a judge without it, give --flags=-p:InvariantGlobalization=true",
    ),
    (
        "Could not load file or assembly",
        r"FileNotFoundException: Could not load file or assembly '([^',]+)",
        "needs the assembly `{0}`, which is not installed: install it, or put its code in the source",
    ),
    (
        "You must install or update .NET",
        r"^You must install or update \.NET",
        "needs another version of the .NET runtime: install the one that it was built for",
    ),
    (
        "(LoadError)",
        r"cannot load such file -- (\S+) \(LoadError\)",
        "loads `{0}`, which Ruby cannot find: install it with `gem install`, or correct its path",
    ),
    (
        "in @INC",
        r"^Can't locate (\S+) in @INC",
        "loads `{0}`, which Perl cannot find: install it with `cpan`, or correct its path",
    ),
    (
        "env: ",
        r"^(?:/usr/bin/)?env: [‘']?([^\s’':]+)[’']?: No such file or directory",
        "needs `{0}`, which is not installed: install it, or correct the script's first line",
    ),
];

/// A shell ends with this status if it cannot find a command.
const NO_SUCH_COMMAND: End = End::Exited(127);

/// An error if this cold run of `program` failed for lack of a module or a library.
pub fn check(program: &Program, run: &Run) -> Result<()> {
    let has_crashed = match run.end {
        End::Exited(0) | End::ExitedWithZero => hints::has_crashed_thread(&run.stderr),
        end => !end.is_over_limit(),
    };
    let explained = has_crashed.then(|| explain(&String::from_utf8_lossy(&run.stderr), run.end));
    let Some(what) = explained.flatten() else { return Ok(()) };
    let tool = Path::new(&program.launch.program);
    let name = tool.file_name().unwrap_or_default().to_string_lossy();
    let is_python = program.is_python() || name.starts_with("python") || name.starts_with("pypy");
    let python = if is_python { tool.to_string_lossy() } else { "python3".into() };
    let python = shlex::try_quote(&python).unwrap_or_default();
    Err(Error::NotInstalled(format!("{} {}", program.name, what.replace("{python}", &python))))
}

fn explain(stderr: &str, end: End) -> Option<String> {
    // Python also prints the exceptions that a program has caught before the one that ended it.
    let last = stderr.rsplit("Traceback (most recent call last)").next()?;
    let command = (
        "not found",
        r"([^\s:]+): (?:command )?not found$",
        "runs the command `{0}`, which is not installed: install it, or add its folder to PATH",
    );
    let mut rows = MESSAGES.into_iter().chain((end == NO_SUCH_COMMAND).then_some(command));
    rows.find_map(|(part, pattern, message)| {
        let pattern =
            last.contains(part).then(|| Regex::new(pattern).expect("the pattern is valid"))?;
        let groups = last.lines().find_map(|line| pattern.captures(line))?;
        let group = |at| groups.get(at).map_or("", |it| it.as_str()).escape_debug().to_string();
        Some(message.replace("{1}", &group(2)).replace("{0}", &group(1)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtimes_message_names_what_is_missing() {
        for (stderr, name) in [
            ("ModuleNotFoundError: No module named 'a.b'; 'a' is not a package", "`a.b`"),
            ("ImportError: No module named numpy", "`numpy`"),
            (
                "ImportError: cannot import name 'gcd' from 'fractions' (/f.py)",
                "`gcd` from the module `fractions`",
            ),
            ("ImportError: libblas.so.3: cannot open shared object file", "libblas.so.3"),
            ("Error: Cannot find module 'lodash'\nRequire stack:", "`lodash`"),
            ("Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'x' imported from /a.mjs", "`x`"),
            ("Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:x", "`node:x`"),
            (
                "./a: error while loading shared libraries: libgmp.so.10: cannot open shared object file",
                "libgmp.so.10",
            ),
            ("./a: /lib/libc.so.6: version `GLIBC_2.38' not found (required by ./a)", "GLIBC_2.38"),
            ("dyld[7]: Library not loaded: /opt/libgmp.dylib", "libgmp.dylib"),
            (
                "java.lang.NoClassDefFoundError: a/B\nCaused by: java.lang.ClassNotFoundException: a.B",
                "`a.B`",
            ),
            (
                "java.lang.UnsupportedClassVersionError: A has been compiled by a more recent version",
                "newer Java",
            ),
            ("Process terminated. Couldn't find a valid ICU package installed", "libicu"),
            (
                "System.IO.FileNotFoundException: Could not load file or assembly 'Acl, Version=1'",
                "`Acl`",
            ),
            ("You must install or update .NET to run this application.", ".NET runtime"),
            ("a.rb:1:in `require': cannot load such file -- rbtree (LoadError)", "`rbtree`"),
            ("Can't locate A/B.pm in @INC (you may need", "`A/B.pm`"),
            ("/usr/bin/env: ‘python’: No such file or directory", "`python`"),
            ("a.sh: line 2: bc: command not found", "`bc`"),
        ] {
            let message = explain(stderr, NO_SUCH_COMMAND).unwrap_or_default();
            assert!(message.contains(name), "{stderr} gave {message:?}");
        }
    }

    #[test]
    fn a_programs_own_crash_is_no_missing_module() {
        for stderr in [
            "Traceback (most recent call last):\nModuleNotFoundError: No module named 'numpy'\n\n\
             During handling of the above exception, another exception occurred:\n\n\
             Traceback (most recent call last):\nIndexError: list index out of range",
            "ValueError: No module named 'x'",
            "java.lang.NoClassDefFoundError: Could not initialize class A",
            "key: not found",
        ] {
            assert_eq!(explain(stderr, End::Exited(1)), None, "{stderr}");
        }
    }
}
