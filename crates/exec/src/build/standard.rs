//! Chooses the standard of C or C++ under which a source is built.

use super::compiler::compile;
use super::language::Kind;
use crate::Launch;
use std::ffi::OsString;
use twinfall_core::error::{Result, tolerate};
use twinfall_core::interrupt::Scope;

/// Newest first, with the names that standards had before they were final. C++26 is left out
/// because it sets unset variables, which hides a bug that a judge would show.
const CPP: [&str; 7] = ["++23", "++2b", "++20", "++2a", "++17", "++14", "++11"];
const C: [&str; 4] = ["17", "11", "99", "89"];
/// One standard before each change that breaks common contest code.
const FALLBACKS: [&str; 5] = ["++20", "++17", "++14", "++11", "89"];

fn all(kind: Option<Kind>) -> &'static [&'static str] {
    if kind == Some(Kind::C) { &C } else { &CPP }
}

pub fn flag(standard: &str) -> OsString {
    format!("-std=gnu{standard}").into()
}

/// `wanted` if the compiler has it, or else the newest that it has.
pub fn first(
    compiler: &Launch,
    kind: Option<Kind>,
    wanted: Option<&str>,
) -> Result<Option<String>> {
    let language = if kind == Some(Kind::C) { "-xc" } else { "-xc++" };
    for standard in wanted.into_iter().chain(all(kind).iter().copied()) {
        let arguments = vec![flag(standard), "-E".into(), language.into(), "-".into()];
        if tolerate(compile(&Launch { arguments, ..compiler.clone() }, ""))?.is_some() {
            return Ok(Some(standard.into()));
        }
    }
    Ok(None)
}

/// The newest standard before `failed` whose syntax check passes. `build` is the command that failed.
/// All are checked at once, since most sources that get here have a plain mistake.
pub fn older(build: &Launch, kind: Option<Kind>, failed: &str) -> Result<Option<&'static str>> {
    let before = all(kind).iter().copied().skip_while(|it| *it != failed).skip(1);
    let scope = Scope::current();
    let check = |standard| {
        let mut launch = build.clone();
        launch.arguments.extend([flag(standard), "-fsyntax-only".into()]);
        Ok(tolerate(scope.clone().run(|| compile(&launch, "")))?.map(|_| standard))
    };
    let results: Vec<Result<_>> = std::thread::scope(|threads| {
        let fallbacks = before.filter(|it| FALLBACKS.contains(it));
        let checks: Vec<_> = fallbacks.map(|it| threads.spawn(move || check(it))).collect();
        checks.into_iter().filter_map(|check| check.join().ok()).collect()
    });
    results.into_iter().find_map(Result::transpose).transpose()
}
