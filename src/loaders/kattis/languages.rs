//! Tells a source's language, and translates between Kattis's codes for languages and twinfall's names.

use super::files::extension;
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;
use twinfall_exec::Languages;

/// Kattis's code and twinfall's name, for each language where the two differ. The first row for a
/// name has its usual code.
const CODES: [(&str, &str); 8] = [
    ("python3", "python"),
    ("python3", "pypy"),
    ("csharp", "mono"),
    ("bash", "shell"),
    ("python3numpy", "python"),
    ("javaalgs4", "java"),
    ("cgmp", "c"),
    ("cppgmp", "cpp"),
];
/// The extensions of the specification's languages that twinfall has no commands for, and VIVA's.
const OTHER_EXTENSIONS: &str = "
    adb ads a68 apl cl cob cr d dart def erl ex f90 forth frt fs fth 4th hs jl lisp lua m ml mod nim
    odin pas php pl pm rb rkt sc scala sim sno ss st swift ts vb zig viva";
/// If a folder has equally many sources in two languages, problemtools takes the earlier of these.
const PRIORITY: [&str; 10] =
    ["cpp", "c", "python", "java", "csharp", "mono", "rust", "javascript", "go", "kotlin"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*"#)
});
static PRINT_STATEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)(?:^|[:;])[ \t]*print(?:[ \t]+\w|[ \t]*")"#));
static NUMPY_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:from[ \t]+|import[ \t][\w., \t]*\b)numpy\b|\bimport numpy\b"));

pub fn name_of_code(code: &str) -> &str {
    CODES.iter().find(|it| it.0 == code).map_or(code, |it| it.1)
}

pub fn code_of_name(name: &str) -> &str {
    CODES[..4].iter().find(|it| it.1 == name).map_or(name, |it| it.0)
}

/// One name for the languages whose sources have the same extension.
pub fn family(name: &str) -> &str {
    match name {
        "python2" | "pypy" => "python",
        "mono" => "csharp",
        other => other,
    }
}

/// Higher for the language that wins a tie.
pub fn priority(family: &str) -> Option<usize> {
    PRIORITY.iter().rev().position(|it| *it == family)
}

/// Whether a file is a source in a language that a judge has, and twinfall may lack.
pub fn is_judges_source(file: &Path) -> bool {
    OTHER_EXTENSIONS.split_whitespace().any(|it| it == extension(file))
}

/// A source's language by its extension and, for Python 2, by its `#!` line.
pub fn language_of(file: &Path, source: &[u8], languages: &Languages) -> Option<String> {
    Some(match (extension(file), languages.of(file)) {
        ("py", _) if shebang_has(&String::from_utf8_lossy(source), "python2") => "python2".into(),
        (_, Some(language)) => language.name.clone(),
        ("py2", _) => "python2".into(),
        ("py3", _) => "python".into(),
        ("sh" | "bash", _) => "shell".into(),
        _ => return None,
    })
}

fn shebang_has(source: &str, word: &str) -> bool {
    source.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains(word))
}

/// Python code in which each string and each comment is an empty string.
fn only_code(source: &str) -> String {
    let blank =
        |found: &regex_lite::Captures<'_>| if found[0].starts_with('#') { "" } else { "\"\"" };
    STRING_OR_COMMENT.replace_all(source, blank).into()
}

pub fn imports_numpy(source: &str) -> bool {
    source.contains("numpy") && NUMPY_IMPORT.is_match(&only_code(source))
}

/// Whether a source that does not say so can only be Python 2. Old archives have such files, from
/// the time when `.py` meant Python 2.
pub fn needs_python_2(source: &str) -> bool {
    let code = only_code(source);
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let only_calls = |name: &str| {
        let parts = code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
        let mut uses = parts
            .filter(|(before, after)| !before.ends_with(is_word) && !after.starts_with(is_word))
            .peekable();
        uses.peek().is_some()
            && uses.all(|(before, after)| {
                after.starts_with('(') && !before.ends_with('.') && !before.ends_with("def ")
            })
    };
    let adapts = ["NameError", "version_info"].iter().any(|it| code.contains(it));
    !shebang_has(source, "python3")
        && (PRINT_STATEMENT.is_match(&code)
            || (!adapts && (only_calls("raw_input") || only_calls("xrange"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_known_by_code_that_python_3_cannot_run() {
        for old in ["print 'a'", "n = raw_input()", "if a: print n", "for i in xrange(3): f(i)"] {
            assert!(needs_python_2(old), "{old}");
        }
        for new in [
            "print (1)",
            "print = f",
            "'''\nprint its value\n'''\nsys.stdout.write('1')",
            "xrange=range\nxrange(3)",
            "def xrange(n): return range(n)\nxrange(3)",
            "print(boxrange(3), my_raw_input(), six.xrange(2))",
            "# raw_input() is gone\nprint('xrange(2)')",
            "try: n = raw_input()\nexcept NameError: n = input()",
            "#!/bin/python3\nxrange(2)",
        ] {
            assert!(!needs_python_2(new), "{new}");
        }
    }

    #[test]
    fn only_an_import_of_numpy_counts() {
        let sources = ["import sys, numpy as np", "from numpy.fft import *", "# import numpy"];
        assert_eq!(sources.map(imports_numpy), [true, true, false]);
    }
}
