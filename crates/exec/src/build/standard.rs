//! Chooses the standard of C or C++ under which a source is built.

use super::language::Kind;
use crate::Launch;
use crate::compiler::{accepts_flags, compile};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;

/// The standards, newest first, with the provisional names that older compilers need. C++26 is left
/// out because it initializes unset variables, which hides a bug that a judge would show.
const CPP: [&str; 7] = ["++23", "++2b", "++20", "++2a", "++17", "++14", "++11"];
const C: [&str; 4] = ["17", "11", "99", "89"];
/// The older standards to try. Each is the last before a change that breaks common contest code.
const FALLBACKS: [&str; 5] = ["++20", "++17", "++14", "++11", "89"];

fn all(kind: Option<Kind>) -> &'static [&'static str] {
    if kind == Some(Kind::C) { &C } else { &CPP }
}

pub fn flag(standard: &str) -> String {
    format!("-std=gnu{standard}")
}

/// `wanted` if the compiler has it, or else the newest that it has.
pub fn first(
    compiler: &Launch,
    kind: Option<Kind>,
    wanted: Option<&str>,
) -> Result<Option<String>> {
    let language = if kind == Some(Kind::C) { "-xc" } else { "-xc++" };
    for standard in wanted.into_iter().chain(all(kind).iter().copied()) {
        if accepts_flags(compiler, &[&flag(standard), language])? {
            return Ok(Some(standard.into()));
        }
    }
    Ok(None)
}

/// The newest standard before `failed` under which the source passes a syntax check. `build` is the
/// command that failed. The checks run in parallel, because most such sources have a plain mistake
/// and fail them all.
pub fn older(build: &Launch, kind: Option<Kind>, failed: &str) -> Result<Option<&'static str>> {
    let before = all(kind).iter().copied().skip_while(|it| *it != failed).skip(1);
    let context = Context::current();
    let check = |standard| {
        let mut launch = build.clone();
        launch.arguments.extend([flag(standard).into(), "-fsyntax-only".into()]);
        Ok(ok_unless_fatal(context.clone().run(|| compile(&launch, "")))?.map(|_| standard))
    };
    let results: Vec<Result<_>> = std::thread::scope(|threads| {
        let fallbacks = before.filter(|it| FALLBACKS.contains(it));
        let checks: Vec<_> = fallbacks.map(|it| threads.spawn(move || check(it))).collect();
        checks.into_iter().filter_map(|check| check.join().ok()).collect()
    });
    results.into_iter().find_map(Result::transpose).transpose()
}
