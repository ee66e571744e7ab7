//! Runs a build tool, and reads what it says.

use crate::{End, Launch, Limits, Run, Workspace};
use std::path::Path;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal, usage};
use twinfall_core::interrupt;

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
    // Warnings must not push the first error out of view.
    let before_error = message.lines().position(|line| line.contains("error")).unwrap_or(0);
    let skipped = if before_error > MAX_SHOWN_LINES / 2 { before_error - 1 } else { 0 };
    let shown: Vec<_> = message.lines().skip(skipped).take(MAX_SHOWN_LINES).collect();
    let tool = Path::new(&launch.program).file_name().unwrap_or_default().display();
    Err(usage!("{name} does not compile: {tool} {}\n{}", run.end, shown.join("\n")))
}

/// A text for cache keys, which changes when the command or the compiler's executable does.
pub fn identity(launch: &Launch) -> String {
    let tool = std::fs::metadata(&launch.program).and_then(|it| Ok((it.len(), it.modified()?)));
    format!("{launch:?} {:?}", tool.ok())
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
