//! Rewrites a source in C or C++ so that it computes with `long`, which has 64 bits, in place of
//! `int` and `short`.
//!
//! For example, `int s = 0; printf("%d", s);` becomes `long s = 0L; printf("%ld", s);`. It goes by
//! tokens and knows no types, so the result may not compile. `long` is used because it is one word,
//! and is another type than `long long`, so that overloads for both do not clash. Unsigned types
//! stay, since their overflow is defined and mostly intended.

use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

/// Matches what must stay as it is or, as its only group, a token that may change. What stays is a
/// comment, a directive other than `#define`, a character, an unsigned or long type, and a signature
/// that the language or `qsort` fixes.
const TOKEN: &str = r#"(?sx)
    //[^\n]* | /\*.*?\*/
    | \#[\t\x20]*(?:include|pragma|if|elif|line)[^\n]*
    | '(?:\\.|[^'\n])*'
    | (?:(?:short|int)\s+)*(?:unsigned|long)\b(?:\s+(?:unsigned|long|short|int)\b)*
    | (?:int\s+)?main\s*\([^)]*\)
    | operator\s*(?:\+\+|--)\s*\(\s*int\b
    | int\s+\w+\s*\(\s*(?:const\s+void|void\s+const)\b
    | ( "(?:\\.|[^"])*" | short\s+int\b | \.?\d(?:[eEpP][-+]|[\w.'])* | \w+ )"#;

/// Matches a `memset`, with the byte that it fills in as its group.
const MEMSET: &str = r"memset\s*\([^,;]*,\s*([^,;]*?)\s*,";
/// A `long` that is filled with one of these bytes has the same value as an `int`.
const SAFE_FILLS: [&str; 4] = ["0", "-1", "false", r"'\0'"];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `None` if the source is wide already, or depends on the size of an `int`.
pub fn rewrite(source: &str) -> Option<String> {
    let has_own_int = regex(r"#\s*define\s+int\b").is_match(source);
    let fills_bytes = regex(MEMSET).captures_iter(source).any(|it| !SAFE_FILLS.contains(&&it[1]));
    let replacement = |found: &Captures<'_>| {
        found.get(1).and_then(|it| widened(it.as_str())).unwrap_or_else(|| found[0].into())
    };
    (!has_own_int && !fills_bytes).then(|| regex(TOKEN).replace_all(source, replacement).into())
}

fn widened(token: &str) -> Option<String> {
    static CONVERSION: LazyLock<Regex> = LazyLock::new(|| regex(r"%%|(%[-+*.\d]*)h?([di])"));
    let conversion = |found: &Captures<'_>| match found.get(1) {
        Some(start) => format!("{}l{}", start.as_str(), &found[2]),
        None => found[0].into(),
    };
    match token.split_whitespace().next()? {
        _ if token.starts_with('"') => Some(CONVERSION.replace_all(token, conversion).into()),
        "int" | "short" => Some("long".into()),
        // Both arguments of `min` and `max` must have one type.
        "INT_MAX" | "INT_MIN" => Some(format!("((long){token})")),
        _ => is_int_literal(token).then(|| format!("{token}L")),
    }
}

fn is_int_literal(token: &str) -> bool {
    let digits = token.replace('\'', "").to_lowercase();
    match digits.strip_prefix("0x") {
        Some(digits) => i32::from_str_radix(digits, 16).is_ok(),
        None => digits.parse::<i32>().is_ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_literals_and_conversions_become_long() {
        for (source, expected) in [
            ("int a; short b; short  int c;", "long a; long b; long c;"),
            ("vector<int> v(1'000, 0x3f);", "vector<long> v(1'000L, 0x3fL);"),
            ("accumulate(b, e, 0) + (1<<n)", "accumulate(b, e, 0L) + (1L<<n)"),
            ("min(x, INT_MAX)", "min(x, ((long)INT_MAX))"),
            ("#define F(i) for(int i=0;;)", "#define F(i) for(long i=0L;;)"),
            (r#""%d %02d %hd %lld %%d int 5""#, r#""%ld %02ld %ld %lld %%d int 5""#),
            ("int main(int n, char **v) { int x; }", "int main(int n, char **v) { long x; }"),
            ("int domain(int longest);", "long domain(long longest);"),
            ("memset(a, -1, sizeof(int));", "memset(a, -1L, sizeof(long));"),
        ] {
            assert_eq!(rewrite(source).unwrap(), expected);
        }
    }

    #[test]
    fn what_is_wide_unsigned_or_fixed_by_the_language_stays() {
        for source in [
            "long long int a; long int b; int long c; unsigned int d; short unsigned e; print(x1);",
            "1e9 + 1e-9 + 2.5 + .5 + 1LL + 1u + 0xFFFFFFFF + 4000000000 + '1' + '\"'",
            "#include <int.h>\n#if A > 1\n// int it's\n/* int */",
            "T operator++(int); int order(const void *a, const void *b);",
        ] {
            assert_eq!(rewrite(source).unwrap(), source);
        }
    }

    #[test]
    fn a_source_that_depends_on_the_size_of_int_is_not_rewritten() {
        assert_eq!(rewrite("int d[9]; memset(d, 0x3f, sizeof d);"), None);
        assert_eq!(rewrite("#define int long long\nint x;"), None);
    }
}
