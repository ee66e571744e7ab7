//! Chooses the standard of C or C++ under which a source is built.

use crate::Launch;
use crate::compiler::{accepts_flags, compile};
use crate::kind::Kind;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;

/// The standards, newest first, with the provisional names that older compilers need. C++26 is left
/// out because it initializes unset variables, which hides a bug that a judge would show.
const CPP: [&str; 7] = ["++23", "++2b", "++20", "++2a", "++17", "++14", "++11"];
const C: [&str; 4] = ["17", "11", "99", "89"];
/// The older standards to try. Each is the last before a change that breaks common contest code.
const FALLBACKS: [&str; 5] = ["++20", "++17", "++14", "++11", "89"];
/// Parts of GCC's and Clang's messages for a missing sign, name or function.
const EVERYDAY_ERRORS: [&str; 6] = [
    "error: expected ",
    "was not declared in this scope",
    "use of undeclared identifier",
    "missing terminating",
    "undefined reference",
    "ld returned",
];
/// Names that a standard has removed or made keywords. They can cause those errors too.
const CHANGED_NAMES: &str = "gets random_shuffle auto_ptr bind1st bind2nd ptr_fun mem_fun mem_fun_ref unary_function binary_function not1 not2 result_of is_pod concept requires consteval constinit char8_t co_await co_return co_yield module import export restrict";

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

/// Whether an older standard may cure what the compiler says. Asking takes several times as long as
/// the build, so it is not done for the everyday mistakes.
pub fn may_depend_on_standard(message: &str, source: &str) -> bool {
    let is_everyday = |line: &str| EVERYDAY_ERRORS.iter().any(|it| line.contains(it));
    let first = message.lines().find(|it| it.contains("error: ") || is_everyday(it));
    let mut words = source.split(|it: char| !it.is_alphanumeric() && it != '_');
    !first.is_some_and(is_everyday)
        || words.any(|it| CHANGED_NAMES.split(' ').any(|name| name == it))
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

#[cfg(test)]
mod tests {
    use super::may_depend_on_standard;

    #[test]
    fn only_an_everyday_error_in_a_source_without_changed_names_is_final() {
        let missing = "a.cpp: In function 'int main()':\na.cpp:3:5: error: expected ';' before 'x'";
        assert!(!may_depend_on_standard(missing, "int concepts"));
        assert!(may_depend_on_standard(missing, "int concept;"));
        assert!(may_depend_on_standard("error: reference to 'data' is ambiguous", "int data;"));
    }
}
