//! Splits a program's source into tokens, in one form for all languages: `;` ends each statement,
//! and braces enclose each block. Comments and the text of strings are dropped.

/// How a language ends its statements and its blocks.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// As in C++, Java and Rust.
    Semicolons,
    /// A line break ends a statement, as in Go and Kotlin.
    Lines,
    /// As in Python.
    Indentation,
}

const STRING: &str = "\"";
const TWO_LETTER_SIGNS: [&str; 14] =
    [">>", "==", "<=", ">=", "!=", "+=", "-=", "*=", "^=", "|=", ":=", "::", "&&", "->"];

pub fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

/// By how much a token changes the number of open round and square brackets.
pub fn bracket_step(token: &str) -> isize {
    isize::from(matches!(token, "(" | "[")) - isize::from(matches!(token, ")" | "]"))
}

/// The length of the comment or the preprocessor's line at the start of `text`.
fn comment_length(text: &str, style: Style) -> Option<usize> {
    let has_slashes = style != Style::Indentation;
    if has_slashes && text.starts_with("/*") {
        Some(text.find("*/").map_or(text.len(), |end| end + 2))
    } else if text.starts_with('#') || (has_slashes && text.starts_with("//")) {
        let mut ends = text.match_indices('\n').map(|it| it.0);
        let is_last = |&end: &usize| !has_slashes || !text[..end].trim_end().ends_with('\\');
        Some(ends.find(is_last).unwrap_or(text.len()))
    } else {
        None
    }
}

/// The length of the string at the start of `text`. A quote that its line does not close, such as
/// that of a Rust lifetime, starts none.
fn string_length(text: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| text.starts_with(it))?;
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' if quote.len() == 1 => break,
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    None
}

/// Each line with its indentation. A line goes on while a bracket is open.
fn lines(source: &str, style: Style) -> Vec<(usize, Vec<&str>)> {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let (mut lines, mut line, mut indent, mut open) = (Vec::new(), Vec::new(), 0, 0);
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let (length, token) = if let Some(length) = comment_length(rest, style) {
            (length, None)
        } else if let Some(length) = string_length(rest) {
            (length, Some(STRING))
        } else if rest.starts_with("\\\n") {
            (2, None)
        } else if first == '\n' && open <= 0 {
            lines.push((std::mem::take(&mut indent), std::mem::take(&mut line)));
            (1, None)
        } else if first.is_whitespace() {
            indent += usize::from(line.is_empty());
            (first.len_utf8(), None)
        } else {
            let length = match is_in_word(first) {
                true => rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()),
                false if TWO_LETTER_SIGNS.iter().any(|it| rest.starts_with(it)) => 2,
                false => first.len_utf8(),
            };
            (length, Some(&rest[..length]))
        };
        // Python's braces enclose values, as its other brackets do.
        let token = token.map(|it| match (style, it) {
            (Style::Indentation, "{") => "[",
            (Style::Indentation, "}") => "]",
            _ => it,
        });
        open += token.map_or(0, bracket_step);
        line.extend(token);
        rest = &rest[length..];
    }
    lines.push((indent, line));
    lines.retain(|it| !it.1.is_empty());
    lines
}

/// The position of the colon that ends the head of a Python block.
fn block_colon(line: &[&str]) -> Option<usize> {
    let heads =
        ["for", "while", "if", "elif", "else", "def", "class", "try", "except", "finally", "with"];
    let mut open = 0;
    let is_colon = |token: &&str| {
        open += bracket_step(token);
        open == 0 && *token == ":"
    };
    line.iter().position(is_colon).filter(|_| heads.contains(&line[0]))
}

pub fn tokens(source: &str, style: Style) -> Vec<&str> {
    let (mut tokens, mut block_indents) = (Vec::new(), Vec::new());
    for (indent, mut line) in lines(source, style) {
        while block_indents.pop_if(|it| *it >= indent).is_some() {
            tokens.push("}");
        }
        if let Some(colon) = block_colon(&line).filter(|_| style == Style::Indentation) {
            line[colon] = "{";
            block_indents.push(indent);
        }
        let goes_on = style == Style::Semicolons || matches!(line.last(), Some(&("," | "=")));
        tokens.extend(line);
        tokens.extend((!goes_on).then_some(";"));
    }
    tokens
}
