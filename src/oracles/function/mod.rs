//! A checker or an interactor that is one Python function, such as
//!
//! ```python
//! def check(case, out, answer):
//!     i, j = out.ints(2, 1, case.N)
//!     assert i != j and case.A[i - 1] + case.A[j - 1] == case.X
//! ```
//!
//! `twinfall_function.py` in `crates/exec` calls it for each test. That script's one argument is
//! a file with the request: a line of JSON that gives the sizes of the other parts, a line of JSON
//! for each test, and then the input, the output and the answer. It exits with 0 to accept, 43 to
//! reject, and 3 if the function is at fault. A checker's message is on standard output, which a
//! warm run has too, and an interactor's is on standard error.

mod recognize;
#[cfg(test)]
mod tests;

pub use recognize::uses_answer;

use super::test_reader::TestReader;
use std::sync::Arc;
use twinfall_core::error::{Error, Party};
use twinfall_exec::{End, Run};
use twinfall_format::NamedValues;

/// Ends a sentence that tells the user how to have several answers accepted.
pub const WRITE_CHECKER: &str = "give --checker a Python file with `def check(case, out, answer)`";
const STATUS_BROKEN: i32 = 3;
pub const STATUS_WRONG: i32 = 43;
/// A report shows this many of the last lines that the function has printed for debugging.
const MAX_PRINTED_LINES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
}

impl Role {
    fn function_name(self) -> &'static str {
        match self {
            Self::Checker => "check",
            Self::Interactor => "interact",
        }
    }
}

/// How a function is called.
#[derive(Clone, Debug)]
pub struct Function {
    pub role: Role,
    pub tests: Arc<TestReader>,
}

impl Function {
    pub fn request(&self, input: &[u8], output: &[u8], answer: Option<&[u8]>) -> Vec<u8> {
        let (NamedValues { tests, count }, lack) = match self.tests.read(input) {
            Ok(values) => (values, String::new()),
            Err(lack) => (NamedValues { tests: vec!["{}".into()], count: None }, lack),
        };
        let header = serde_json::json!({
            "function": self.role.function_name(),
            "tests": tests.len(),
            "has_count": count.is_some(),
            "lack": lack,
            "input": input.len(),
            "output": output.len(),
            "has_answer": answer.is_some(),
        });
        let lines = [header.to_string()].into_iter().chain(tests);
        let lines = String::from_iter(lines.map(|it| it + "\n"));
        [lines.as_bytes(), input, output, answer.unwrap_or_default()].concat()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.trim_ascii()).into()
}

/// Why a checker has rejected an output, and what it has printed, as sentences for the report.
pub fn remarks(run: &Run) -> Vec<String> {
    let printed = text(&run.stderr);
    let printed = Vec::from_iter(printed.lines().map(|it| format!("\n  {it:.200}")));
    let last = printed[printed.len().saturating_sub(MAX_PRINTED_LINES)..].concat();
    let printed = (!last.is_empty()).then(|| format!("The checker has printed:{last}"));
    [format!("The checker says: {}", text(&run.stdout))].into_iter().chain(printed).collect()
}

/// The error for a checker that has given no verdict on an output.
pub fn blame_checker(name: &str, run: &Run, input: &[u8]) -> Error {
    let what = match run.end {
        End::Exited(STATUS_BROKEN) => format!(
            "{name} cannot judge an output: {}\nMend the checker. Only a failed `assert`, or a read such as `out.int(1, n)`, makes a wrong answer",
            text(&run.stdout)
        ),
        end if end.is_time_out() => format!(
            "{name} {end}: make it faster, or keep the inputs small, as with --where 'N <= 10'"
        ),
        _ => format!("{name} {}", run.complaint()),
    };
    Error::blame(Party::Checker, what, Some(input))
}

/// The error for an interactor that has given no verdict.
pub fn blame_interactor(name: &str, run: &Run, input: &[u8]) -> Error {
    let what = match run.end {
        End::Exited(STATUS_BROKEN) => format!("{name} cannot go on: {}", text(&run.stderr)),
        _ => format!("{name} {}", run.complaint()),
    };
    Error::blame(Party::Interactor, what, Some(input))
}
