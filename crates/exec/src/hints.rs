//! What a program's source and standard error say about its failure.

use crate::Program;

/// Points to a line that reads or writes a file in place of the standard streams.
pub fn about_files(program: &Program) -> Option<String> {
    let is_python = program.is_python;
    let source = without_block_comments(&program.source);
    // For each open `#if`, whether a judge's build takes the branch.
    let mut branches: Vec<bool> = Vec::new();
    let mut guarded_until = 0;
    for (number, line) in (1..).zip(source.lines()) {
        let code = line.split(if is_python { "#" } else { "//" }).next().unwrap_or(line).trim();
        if let Some(directive) = code.strip_prefix('#').map(str::trim_start) {
            follow(directive, &program.macros, &mut branches);
        } else if is_guard(code) {
            // The input and the output are usually opened right below.
            guarded_until = number + 3;
        } else if number > guarded_until && !branches.contains(&false) && opens_file(code) {
            let advice = "A judge uses standard input and output, and so does twinfall";
            return Some(format!("{}:{number} opens a file: `{code}`. {advice}.", program.name));
        }
    }
    None
}

/// The line breaks within the comments stay, so that the lines keep their numbers.
fn without_block_comments(source: &str) -> String {
    let (mut kept, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once("/*")
        && let Some((comment, after)) = after.split_once("*/")
    {
        kept += before;
        kept.extend(comment.matches('\n'));
        rest = after;
    }
    kept + rest
}

/// Follows the preprocessor as if these were the only macros defined.
fn follow(directive: &str, macros: &[String], branches: &mut Vec<bool>) {
    if directive.starts_with("if") {
        let is_negated = directive.starts_with("ifndef") || directive.contains('!');
        let mut words = directive.split(|it: char| !it.is_alphanumeric() && it != '_');
        let holds = words.any(|word| macros.iter().any(|it| it == word)) || directive == "if 1";
        branches.push(holds != is_negated);
    } else if directive.starts_with("endif") {
        branches.pop();
    } else if let (true, Some(is_taken)) = (directive.starts_with("else"), branches.last_mut()) {
        *is_taken = !*is_taken;
    }
}

/// Whether a line chooses between a file at home and standard input at the judge.
fn is_guard(code: &str) -> bool {
    let tests = ["exists", "isfile", "ONLINE_JUDGE", "platform", "if (fopen", "if(fopen"];
    tests.iter().any(|test| code.contains(test))
}

/// A judge ignores standard error, so it may go anywhere.
fn opens_file(code: &str) -> bool {
    code.split(';')
        .filter(|it| !it.contains("stderr") && !it.contains("setErr"))
        .any(statement_opens_file)
}

fn statement_opens_file(code: &str) -> bool {
    let names_file =
        code.split(['"', '\'']).skip(1).step_by(2).any(|text| {
            [".txt", ".in", ".inp", ".out"].iter().any(|ending| text.ends_with(ending))
        });
    let reopens = code.contains("freopen") && !code.contains("NULL") && !code.contains("/dev/");
    names_file || reopens
}

/// Where a crash happened, if its standard error tells. Shrinking keeps it.
pub fn crash_site(stderr: &str) -> Option<String> {
    // Endless recursion can overflow on any line of the function, so the line is left out.
    stack_overflow(stderr).map(String::from).or_else(|| crash_line(stderr))
}

/// The same for a person to read, with the line of a stack overflow too.
pub fn crash_place(stderr: &str) -> Option<String> {
    match (stack_overflow(stderr), crash_line(stderr)) {
        (Some(overflow), Some(line)) => {
            Some(format!("{overflow} at {}", line.trim_start_matches("at ")))
        }
        _ => crash_site(stderr),
    }
}

fn stack_overflow(stderr: &str) -> Option<&'static str> {
    [
        "RecursionError",
        "StackOverflowError",
        "call stack size",
        "StackOverflowException",
        "Stack overflow.",
        "goroutine stack exceeds",
    ]
    .into_iter()
    .find(|it| stderr.contains(it))
}

fn crash_line(stderr: &str) -> Option<String> {
    let lines = || stderr.lines().map(str::trim);
    let after = |marker| lines().find_map(|line| Some(line.split_once(marker)?.1));
    let python = lines().rfind(|line| line.starts_with("File \""));
    let java = lines().find(|line| {
        let is_own = !line.contains("java.base/") && !line.starts_with("at kotlin.");
        line.starts_with("at ") && is_own && [".java:", ".kt:"].iter().any(|it| line.contains(it))
    });
    // The line before each of Go's places names the function.
    let go =
        lines().zip(lines().skip(1)).find(|it| it.0.starts_with("main.") && it.1.contains(".go:"));
    let go = go.and_then(|(_, place)| place.split(" +0x").next());
    let csharp = lines().find(|it| it.starts_with("at ") && it.contains(".cs:"));
    let csharp = csharp.and_then(|it| it.rsplit('/').next());
    after("panicked at ")
        .or(python)
        .or(java)
        .or(go)
        .or(csharp)
        .or(after("Assertion ").filter(|it| it.ends_with("failed.")))
        .map(String::from)
}

/// Whether a runtime gave up because its heap, which is set to the memory limit, was full.
pub fn is_out_of_memory(stderr: &str) -> bool {
    stderr.contains("java.lang.OutOfMemoryError")
        || stderr.contains("JavaScript heap out of memory")
}

/// Whether Python, Java, Node, Go or C# ended on an exception. A failed `assert` does not count, since that
/// is how many validators and checkers say "wrong".
pub fn has_traceback(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    let marks = [
        "Traceback (most recent call last)",
        "Exception in thread",
        "\n    at ",
        "\ngoroutine ",
        "Unhandled exception",
        "Unhandled Exception",
    ];
    marks.iter().any(|mark| stderr.contains(mark)) && !stderr.contains("AssertionError")
}

/// Whether Python, Java or Rust says that a thread or a child has crashed.
pub fn has_crashed_thread(stderr: &[u8]) -> bool {
    let marks =
        ["Exception in thread", "Exception ignored in thread", "Process Process-", " panicked at "];
    marks.iter().any(|mark| memchr::memmem::find(stderr, mark.as_bytes()).is_some())
}

/// Whether a testlib checker gave a partial score. For a score of 0, its exit status is 0.
pub fn is_partial_score(stderr: &[u8]) -> bool {
    memchr::memmem::find(stderr, b"partially correct (").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_overflow_is_shown_with_its_line_and_kept_without_it() {
        let stderr = "Traceback:\n  File \"sol.py\", line 7, in walk\nRecursionError: too deep";
        assert_eq!(crash_site(stderr).unwrap(), "RecursionError");
        let place = crash_place(stderr).unwrap();
        assert!(place.starts_with("RecursionError at ") && place.contains('7'), "{place}");
    }

    #[test]
    fn the_place_of_a_crash_is_in_the_programs_own_code() {
        for (stderr, place) in [
            (
                "panic: x\n\ngoroutine 1:\nsort.Ints()\n\t/go/sort.go:3\nmain.main()\n\t/w/a.go:9 +0x1d",
                "/w/a.go:9",
            ),
            ("\tat kotlin.Lists.first(_L.kt:2)\n\tat AKt.main(a.kt:4)", "at AKt.main(a.kt:4)"),
            ("   at System.Int32.Parse(String s)\n   at P.Main() in /c/a.cs:line 5", "a.cs:line 5"),
        ] {
            assert_eq!(crash_site(stderr).as_deref(), Some(place));
        }
    }

    #[test]
    fn only_a_file_that_the_judges_build_opens_is_pointed_to() {
        let line = |source: &str| {
            let program = Program {
                source: source.replace('|', "\n"),
                macros: vec!["ONLINE_JUDGE".into()],
                ..Program::new("a".into(), String::new())
            };
            about_files(&program).map(|hint| hint[..3].to_string())
        };
        assert_eq!(line("int x;|freopen(name, \"r\", stdin);").as_deref(), Some("a:2"));
        assert_eq!(line("sys.stdin = open('input.txt')").as_deref(), Some("a:1"));
        assert_eq!(
            line("#ifdef LOCAL|freopen(a);|#else|freopen(b);|#endif").as_deref(),
            Some("a:4")
        );
        assert_eq!(
            line("#ifndef ONLINE_JUDGE|freopen(a);|#endif|// freopen(a);|# open('a.txt')"),
            None
        );
        assert_eq!(
            line("#ifdef ONLINE_JUDGE|#else|freopen(a);|#endif|System.out.print(\"x\");"),
            None
        );
        assert_eq!(line("/* a|freopen(a);|*/|freopen(b);").as_deref(), Some("a:4"));
        for harmless in [
            "#ifndef LOCAL|#else|freopen(a);|#endif",
            "freopen(\"error.txt\", \"w\", stderr);",
            "sys.stderr = open('log.txt', 'w')",
            "const path = process.platform === 'linux' ? '/dev/stdin' : 'input.txt';",
            "if os.path.exists('input.txt'):|    sys.stdin = open('input.txt')",
            "if (fopen(\"a.inp\", \"r\")) {|freopen(a);|freopen(b);|}",
        ] {
            assert_eq!(line(harmless), None, "{harmless}");
        }
    }
}
