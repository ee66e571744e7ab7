//! Runs a build tool, and reads what it says.

use crate::{End, Launch, Limits, Run, Workspace};
use itertools::Itertools;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};
use twinfall_core::error::{Error, Result, ok_unless_fatal, usage};
use twinfall_core::interrupt;

pub const INCLUDE_FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// These variables choose a compiler, or tell it where to look for files.
const VARIABLES: &str = "
    CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX SDKROOT DEVELOPER_DIR
    RUSTUP_HOME RUSTUP_TOOLCHAIN CLASSPATH JAVA_HOME DOTNET_ROOT
    GOROOT GOPATH GOFLAGS GO111MODULE GOTOOLCHAIN GOARCH GOAMD64 CGO_ENABLED";

const MAX_SHOWN_LINES: usize = 60;
const MAX_SHOWN_WARNINGS: usize = 3;

/// The starts of the names of gcc's and clang's warnings that mean a bug, and not a matter of style.
const BUG_WARNINGS: &str = "
    aggressive-loop-optimizations array-bounds dangling div-by-zero division-by-zero format=
    format] format-overflow free-nonheap-object infinite-recursion integer-overflow maybe-uninitialized
    overflow return-local-addr return-stack-address return-type sequence-point shift-count
    shift-overflow sometimes-uninitialized stringop-overflow uninitialized unsequenced use-after-free";

/// Runs a build command. If it fails, the error says that `name` does not compile.
pub fn compile(launch: &Launch, name: &str) -> Result<Run> {
    if interrupt::requested() {
        return Err(Error::Interrupted);
    }
    let limits = Limits { stderr: 1 << 20, ..Limits::new(Duration::from_secs(300), 16 << 30) };
    tracing::info!("building: {launch}");
    let run = Workspace::new()?.run(launch, b"", limits)?;
    if run.end == End::Exited(0) {
        return Ok(run);
    }
    let message = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    // `javac -verbose` lists in brackets what it reads.
    let message =
        message.lines().filter(|it| !(it.starts_with('[') && it.ends_with(']'))).join("\n");
    let tool = Path::new(&launch.program).file_name().unwrap_or_default().display();
    Err(usage!("{name} does not compile: {tool} {}\n{message}", run.end))
}

/// An error's first line, and as much of the compiler's message below it as a person would read.
pub fn shortened(error: &str) -> String {
    let Some((first, message)) = error.split_once('\n') else { return error.into() };
    // Warnings must not push the first error out of view.
    let before_error = message.lines().position(|line| line.contains("error")).unwrap_or(0);
    let skipped = if before_error > MAX_SHOWN_LINES / 2 { before_error - 1 } else { 0 };
    format!("{first}\n{}", message.lines().skip(skipped).take(MAX_SHOWN_LINES).join("\n"))
}

/// The compilers that can say which files they read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    C,
    Rust,
    Java,
    Go,
}

impl Family {
    /// Goes by the name of the command, which may have a target and a version around it, as in
    /// `x86_64-linux-gnu-g++-12`.
    pub fn of(launch: &Launch) -> Option<Self> {
        let name = Path::new(&launch.program).file_name()?.to_str()?;
        name.split('-').find_map(|part| match part {
            "cc" | "c++" | "gcc" | "g++" | "clang" | "clang++" => Some(Self::C),
            "rustc" => Some(Self::Rust),
            "javac" => Some(Self::Java),
            "go" => Some(Self::Go),
            _ => None,
        })
    }
}

/// A text for cache keys, which changes when the command or the tool behind it does.
pub fn identity(launch: &Launch) -> String {
    let stamp = |path: PathBuf| {
        let file = path.metadata().ok()?;
        Some((path.canonicalize().ok()?, file.len(), file.modified().ok()?))
    };
    let tools = Vec::from_iter(tools_behind(launch.program.as_ref()).into_iter().filter_map(stamp));
    let variables = Vec::from_iter(VARIABLES.split_whitespace().map(env::var_os));
    format!("{launch:?} {tools:?} {variables:?}")
}

/// The tool, and the files that decide what it starts if it only passes the work on.
fn tools_behind(tool: &Path) -> Vec<PathBuf> {
    let (real, name) =
        (tool.canonicalize().unwrap_or_default(), tool.file_name().unwrap_or_default());
    let mut files = vec![tool.to_path_buf()];
    if real.ends_with("ccache") {
        let path = env::var_os("PATH").unwrap_or_default();
        files.extend(env::split_paths(&path).map(|folder| folder.join(name)));
    } else if name == "dotnet" {
        files.extend(["sdk", "shared/Microsoft.NETCore.App"].map(|it| real.with_file_name(it)));
    } else if name == "rustc" {
        let usual = || Some(env::home_dir()?.join(".rustup"));
        let home = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual).unwrap_or_default();
        let toolchains = fs::read_dir(home.join("toolchains")).into_iter().flatten().flatten();
        files.extend(toolchains.map(|it| it.path().join("bin/rustc")));
        files.push(home.join("settings.toml"));
        files.sort();
    }
    files
}

/// What a compiler says of its version, if its command is a script such as a version manager's.
/// The script stays the same when the compiler behind it changes.
pub fn wrapped_version(launch: &Launch) -> Option<Vec<u8>> {
    let flag = match Family::of(launch)? {
        Family::C | Family::Rust | Family::Java => "--version",
        Family::Go => "version",
    };
    let mut start = [0; 2];
    fs::File::open(&launch.program).and_then(|mut it| it.read_exact(&mut start)).ok()?;
    let ask = || compile(&Launch { arguments: vec![flag.into()], ..launch.clone() }, "").ok();
    Some((start == *b"#!").then(ask)??.stdout)
}

/// The folders that flags put on the include path. Each must be a word of its own.
pub fn include_folders(words: &[String]) -> Vec<PathBuf> {
    let pairs = words.windows(2).filter(|it| INCLUDE_FLAGS.contains(&&*it[0]));
    pairs.map(|it| (&it[1]).into()).collect()
}

/// Whether a compiler accepts these flags, which is tested by preprocessing an empty source.
pub fn accepts_flags(compiler: &Launch, flags: &[&str]) -> Result<bool> {
    let arguments = flags.iter().chain(&["-E", "-"]).map(Into::into).collect();
    Ok(ok_unless_fatal(compile(&Launch { arguments, ..compiler.clone() }, ""))?.is_some())
}

/// The first warnings about `source` that can explain a failure, each as `LINE: MESSAGE`.
pub fn warnings(stderr: &str, source: &str) -> Vec<String> {
    let warning = |line: &str| {
        let (place, message) = line.strip_prefix(source)?.split_once(": warning: ")?;
        let name = message.rsplit_once("[-W")?.1;
        let is_bug = BUG_WARNINGS.split_whitespace().any(|it| name.starts_with(it));
        is_bug.then(|| Some(format!("{}: {message:.200}", place.split(':').nth(1)?)))?
    };
    stderr.lines().filter_map(warning).take(MAX_SHOWN_WARNINGS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_warnings_that_mean_a_bug_in_the_source_are_kept() {
        let stderr = "/w/a.cpp:3:9: warning: unused variable 'x' [-Wunused-variable]
/usr/include/vector:1:1: warning: out of bounds [-Warray-bounds]
/w/a.cpp:5:70: warning: no return statement [-Wreturn-type]";
        assert_eq!(warnings(stderr, "/w/a.cpp"), ["5: no return statement [-Wreturn-type]"]);
    }
}
