//! Wording that the messages of several modules share.

use std::ffi::OsStr;

/// The first few of many names, as in `a, b, c, d, e, f and 9 more`.
pub fn listed(names: &[String]) -> String {
    match names.split_at_checked(6) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// All of a few names, as in `a, b and c`.
pub fn joined(names: &[String]) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
            | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Quotes a word for a shell. The result has only printable characters.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "+,-./:=@_".contains(it);
    match word.as_ref().to_str().filter(|text| !text.contains(is_unprintable)) {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => {
            let escaped = word.as_ref().as_encoded_bytes().escape_ascii().to_string();
            // An interactive bash loses track of the quotes after \' and would expand a `!`.
            format!("$'{}'", escaped.replace('!', r"\x21"))
        }
    }
}
