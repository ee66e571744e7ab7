//! Finds the leading lines of a C++ source that a precompiled header can replace: includes of
//! standard headers, and the directives among them.

use memchr::memmem;

const C_HEADERS: &str = "assert complex ctype errno fcntl fenv float inttypes limits locale malloc
    math memory setjmp signal stdarg stdbool stddef stdint stdio stdlib string time unistd wchar";
const STANDARD_FOLDERS: [&str; 5] = ["bits/", "ext/", "sys/", "tr1/", "tr2/"];
/// Other pragmas may keep a stack, or change the layout of types.
const PRAGMAS: [&str; 4] =
    ["pragma GCC optimize", "pragma GCC target", "pragma comment", "pragma warning"];
const CONDITIONS: [&str; 6] = ["if", "ifdef", "ifndef", "elif", "else", "endif"];
/// These built-in macros have other values in a header than in the source.
const POSITION_MACROS: [&str; 3] = ["__has_include", "__INCLUDE_LEVEL__", "__LINE__"];
pub const TESTLIB: &str = "testlib.h";

#[derive(Clone, Debug, Default)]
pub struct LeadingIncludes {
    /// The text to precompile. Comments are left out, so that many sources share one header.
    pub header: String,
    /// The pragmas again, to put after the header, since a compiler may not store them in it.
    pub pragmas: String,
    /// How many bytes of the source the header replaces.
    pub bytes: usize,
}

fn is_standard(name: &str) -> bool {
    let is_c_header = |stem| C_HEADERS.split_whitespace().any(|it| it == stem);
    name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
        || STANDARD_FOLDERS.iter().any(|it| name.starts_with(it))
        || name.strip_suffix(".h").is_some_and(|stem| is_c_header(stem) || stem.ends_with("intrin"))
}

/// The prefixes of a source that are worth precompiling, shortest first. They are those that end
/// with a costly header such as `bits/stdc++.h`, or else the longest one. `is_local` says whether a
/// name refers to a file that the user may edit.
pub fn find_precompilable(source: &[u8], is_local: &dyn Fn(&str) -> bool) -> Vec<LeadingIncludes> {
    let mut rest = source.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(source);
    let (mut own, mut costly, mut longest) = (LeadingIncludes::default(), Vec::new(), None);
    let (mut depth, mut has_include, mut is_costly) = (0, false, false);
    while !rest.is_empty()
        && let Some((line, after)) = logical_line(rest)
    {
        rest = after;
        if line.trim().is_empty() {
            continue;
        }
        let Some(directive) = line.trim().strip_prefix('#').map(str::trim_start) else { break };
        let word = directive.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        match word {
            "include" => {
                let name = included(directive[word.len()..].trim_start());
                let is_fixed =
                    |name: &&str| !is_local(name) && (*name == TESTLIB || is_standard(name));
                let Some(name) = name.filter(is_fixed) else { break };
                let (open, close) = if name == TESTLIB { ('"', '"') } else { ('<', '>') };
                own.header += &format!("#include {open}{name}{close}\n");
                is_costly |= [TESTLIB, "bits/stdc++.h", "bits/extc++.h"].contains(&name);
                has_include = true;
            }
            "define" | "undef" => own.header += &format!("#{directive}\n"),
            "pragma" if PRAGMAS.iter().any(|it| directive.starts_with(it)) => {
                // The pragma may stand under a condition, so a macro records whether it was reached.
                let mark = format!("TWINFALL_PRAGMA_{}", own.pragmas.len());
                own.header += &format!("#{directive}\n#define {mark}\n");
                own.pragmas += &format!("#ifdef {mark}\n#{directive}\n#endif\n");
            }
            _ if POSITION_MACROS.iter().any(|it| directive.contains(it)) => break,
            _ if CONDITIONS.contains(&word) => {
                depth += i32::from(word.starts_with("if")) - i32::from(word == "endif");
                own.header += &format!("#{directive}\n");
            }
            _ => break,
        }
        if depth == 0 && std::mem::take(&mut has_include) {
            own.bytes = source.len() - rest.len();
            costly.extend(std::mem::take(&mut is_costly).then(|| own.clone()));
            longest = Some(own.clone());
        }
    }
    if costly.is_empty() { longest.into_iter().collect() } else { costly }
}

fn included(operand: &str) -> Option<&str> {
    let between = |open, close| operand.strip_prefix(open)?.strip_suffix(close);
    between('<', '>').or(between('"', '"'))
}

/// The first line as the preprocessor sees it, and the rest of the source. `None` if the line has
/// syntax that this does not handle.
fn logical_line(mut rest: &[u8]) -> Option<(String, &[u8])> {
    let (mut code, mut quote) = (Vec::new(), None);
    loop {
        rest = match (rest, quote) {
            ([b'\n', after @ ..] | [b'\r', b'\n', after @ ..] | after @ [], None) => {
                return Some((String::from_utf8(code).ok()?, after));
            }
            ([b'\\', b'\n', after @ ..] | [b'\\', b'\r', b'\n', after @ ..], _) => after,
            ([b'\\', escaped, after @ ..], Some(_)) => {
                code.extend([b'\\', *escaped]);
                after
            }
            ([] | [b'\r' | b'\n' | b'\\', ..], _) => return None,
            ([b'/', b'/', ..], None) => {
                // A backslash at its end carries a comment over to the next line.
                let is_end = |&at: &usize| {
                    let line = rest[..at].rsplit(|&it| it == b'\n').next().unwrap_or_default();
                    !line.trim_ascii_end().ends_with(b"\\")
                };
                &rest[memchr::memchr2_iter(b'\n', b'\r', rest).find(is_end)?..]
            }
            ([b'/', b'*', after @ ..], None) => {
                code.push(b' ');
                &after[memmem::find(after, b"*/")? + 2..]
            }
            ([byte, after @ ..], _) => {
                quote = match quote {
                    None => matches!(byte, b'"' | b'\'').then_some(*byte),
                    Some(open) => (open != *byte).then_some(open),
                };
                code.push(*byte);
                after
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each header, then `=>` and the rest of the source. `|` stands for a line break.
    fn cuts(source: &str) -> Vec<String> {
        let source = source.replace('|', "\n");
        let show = |it: LeadingIncludes| {
            format!("{}=>{}", it.header, &source[it.bytes..]).replace('\n', "|")
        };
        find_precompilable(source.as_bytes(), &|name| name == "list")
            .into_iter()
            .map(show)
            .collect()
    }

    #[test]
    fn comments_and_spacing_do_not_change_a_header() {
        for start in
            ["", "\u{FEFF}// a|", "/* a|#include <map>|*/|", "// a \\|#define X|", "\r|", "// \\||"]
        {
            let source =
                format!("{start}# include\"bits/stdc++.h\" // all\r|#include <map>|int x;");
            assert_eq!(
                cuts(&source),
                ["#include <bits/stdc++.h>|=>#include <map>|int x;"],
                "{start}"
            );
        }
    }

    #[test]
    fn directives_above_an_include_are_part_of_it() {
        assert_eq!(
            cuts("#ifndef A|#define S \"//\" \\| 1|#include <map>|#endif|#define int long|int x;"),
            ["#ifndef A|#define S \"//\"  1|#include <map>|#endif|=>#define int long|int x;"]
        );
        let both = cuts("#include <testlib.h>|#include <bits/stdc++.h>|");
        assert_eq!(both.len(), 2);
        assert_eq!(both[0], "#include \"testlib.h\"|=>#include <bits/stdc++.h>|");
    }

    #[test]
    fn the_includes_end_at_whatever_a_header_cannot_replace() {
        for line in [
            "#include \"debug.h\"",
            "#include <list>",
            "#include NAME",
            "#pragma pack(1)",
            "#if __has_include(\"a\")|#endif",
            "#ifdef A",
            "#define R R\"(|)\"",
            "// a\rint x;",
            "using namespace std;",
        ] {
            assert_eq!(cuts(&format!("{line}|#include <map>|")), [""; 0], "{line}");
        }
    }
}
