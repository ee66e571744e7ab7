//! Finds the classes of a Java source. Its file must be named after its public class, and it is
//! started by the name of the class that has `main`.

use itertools::Itertools;
use regex_lite::Regex;

/// Matches a comment, a literal or, as its only group, a word or a single other character.
const TOKEN: &str = r#"(?sx) //[^\n]* | /\*.*?(?:\*/|$)
    | """(?:\\.|.)*?(?:"""|$) | "(?:\\.|[^"])*"? | '(?:\\.|[^'])*'?
    | ( (?:[\w$.]|[^\x00-\x7F])+ | \S )"#;

#[derive(Debug, PartialEq, Eq)]
pub struct Names {
    pub file: String,
    pub main_class: String,
}

/// The words and punctuation of a source, without its comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let token = Regex::new(TOKEN).expect("the pattern is valid");
    token.captures_iter(source).filter_map(|it| Some(it.get(1)?.as_str())).collect()
}

pub fn names(source: &str) -> Names {
    let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
    // For each open brace, the class that it starts.
    let mut open_braces: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for pair in tokens(source).windows(2) {
        match *pair {
            ["package", name] => package = format!("{name}."),
            ["public", _] if open_braces.is_empty() => is_public = true,
            ["class" | "interface" | "enum" | "record", name]
                if name.starts_with(|it: char| !it.is_ascii_punctuation() || it == '_') =>
            {
                declared = Some(name);
                public = public.or(declared.filter(|_| is_public));
            }
            ["{", _] => open_braces.push(declared.take()),
            ["}", _] => drop(open_braces.pop()),
            [";", _] => declared = None,
            ["void", "main"] => mains.push(open_braces.iter().flatten().copied().join("$")),
            _ => {}
        }
    }
    let preferred = |name| mains.iter().find(|main| Some(main.as_str()) == name);
    let main = preferred(public)
        .or(preferred(Some("Main")))
        .or(mains.iter().find(|main| !main.is_empty()));
    let file = public.unwrap_or("Main");
    Names { file: format!("{file}.java"), main_class: package + main.map_or(file, String::as_str) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_found_past_comments_and_literals() {
        let found = |source| {
            let Names { file, main_class } = names(source);
            format!("{file} {main_class}")
        };
        assert_eq!(
            found("// public class No\npublic final class Yes { static void main(String[] a) {} }"),
            "Yes.java Yes"
        );
        let helper_first = r#"package a.b; class P { char c = '}'; String s = "\"{"; } class Q { void main() {} }"#;
        let text_block =
            "/* class A { */ class 풀이 { String s = \"\"\"\n\\\"\"\" } \"\"\"; void main() {} }";
        assert_eq!(found(text_block), "Main.java 풀이");
        assert_eq!(found(helper_first), "Main.java a.b.Q");
        assert_eq!(
            found("public class A { static class B { public static void main(String[] a) {} } }"),
            "A.java A$B"
        );
    }
}
