//! Tells a helper that is one function from a program that only has a function of that name.

use super::Role;
use std::path::Path;

/// A program needs one of these to find its files.
const SIGNS_OF_PROGRAM: [&str; 5] = [".argv", "argv[", "import argv", ", argv", "argparse"];

/// The lines of a source without their comments.
fn code(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.trim_start_matches('\u{FEFF}').lines();
    lines.map(|line| line.split('#').next().unwrap_or(line))
}

/// How often a name stands in a source, outside its comments.
fn mentions(source: &str, name: &str) -> usize {
    let names = code(source).flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
    names.filter(|it| *it == name).count()
}

impl Role {
    /// The names of the function's parameters. `None` unless the source is such a function.
    pub(super) fn parameters(self, source: &str) -> Option<Vec<String>> {
        let name = self.function_name();
        let text = String::from_iter(code(source).flat_map(|line| ["\n", line]));
        let list = text
            .split(&format!("\ndef {name}"))
            .skip(1)
            .find_map(|it| it.trim_start().strip_prefix('('))?
            .split(')')
            .next()?;
        let names = list.split(',').filter_map(|it| it.split([':', '=']).next());
        let names = Vec::from_iter(names.map(|it| it.trim().to_string()));
        let is_program = SIGNS_OF_PROGRAM.into_iter().any(|it| text.contains(it))
            || (names[0] != "case" && mentions(source, name) > 1);
        (!is_program).then_some(names)
    }

    /// Whether the function uses each of its parameters. `None` unless the file is such a function.
    fn uses(self, path: &Path) -> Option<Vec<bool>> {
        let bytes = std::fs::read(path).ok().filter(|_| path.extension() == Some("py".as_ref()))?;
        let source = String::from_utf8_lossy(&bytes);
        Some(self.parameters(&source)?.iter().map(|it| mentions(&source, it) > 1).collect())
    }

    pub fn is_function(self, path: &Path) -> bool {
        self.uses(path).is_some()
    }

    /// Whether the function looks at its input. `None` unless the file is such a function.
    pub fn uses_case(self, path: &Path) -> Option<bool> {
        self.uses(path)?.first().copied()
    }
}

/// Whether the file is a checker's function that looks at the right answer.
pub fn uses_answer(checker: &Path) -> bool {
    Role::Checker.uses(checker).is_some_and(|it| it.get(2) == Some(&true))
}
