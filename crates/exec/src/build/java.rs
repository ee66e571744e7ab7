//! Java wants a file named after its public class, and is started by the name of its main class.

#[derive(Debug, PartialEq, Eq)]
pub struct Names {
    pub file: String,
    pub main_class: String,
}

/// Words and single other characters, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$' || it == '.';
    while let Some(first) = rest.chars().next() {
        let enclosed = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = enclosed.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = &rest[open.len()..];
            while !rest.is_empty() && !rest.starts_with(close) {
                let mut characters = rest.chars();
                if characters.next() == Some('\\') && open == close {
                    characters.next();
                }
                rest = characters.as_str();
            }
            rest = rest.strip_prefix(close).unwrap_or(rest);
        } else {
            let length =
                rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(&rest[..length]);
            rest = &rest[length..];
        }
        rest = rest.trim_start();
    }
    tokens
}

pub fn names(source: &str) -> Names {
    let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
    // For each open brace, the class that it starts.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for pair in tokens(source).windows(2) {
        match *pair {
            ["package", name] => package = format!("{name}."),
            ["public", _] if scopes.is_empty() => is_public = true,
            ["class" | "interface" | "enum" | "record", name]
                if name.starts_with(|it: char| !it.is_ascii_punctuation() || it == '_') =>
            {
                declared = Some(name);
                public = public.or(declared.filter(|_| is_public));
            }
            ["{", _] => scopes.push(declared.take()),
            ["}", _] => drop(scopes.pop()),
            [";", _] => declared = None,
            ["void", "main"] => {
                mains.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"))
            }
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
        assert_eq!(found(helper_first), "Main.java a.b.Q");
        assert_eq!(
            found("public class A { static class B { public static void main(String[] a) {} } }"),
            "A.java A$B"
        );
    }
}
