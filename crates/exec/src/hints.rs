//! Reads a program's standard error, to find out whether, where and why it crashed.

/// Where a crash happened, if standard error shows that. Shrinking keeps this the same.
pub fn crash_site(stderr: &str) -> Option<String> {
    // Endless recursion can overflow on any line of the function, so the line is left out.
    stack_overflow(stderr).map(String::from).or_else(|| crash_line(stderr))
}

/// Like [`crash_site`], for a person to read: it gives the line of a stack overflow too.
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
    let assertion = after("Assertion ").filter(|it| it.ends_with("failed."));
    after("panicked at ").or(python).or(java).or(go).or(csharp).or(assertion).map(String::from)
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

/// Whether Python's warm runner says that the program ended on a failed import.
pub fn has_failed_import(stderr: &[u8]) -> bool {
    memchr::memmem::find(stderr, b"@twinfall-failed-import").is_some()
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
}
