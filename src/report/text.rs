//! Turns what programs and users supply into text that is safe to show and to paste.

use crate::campaign::Summary;
use crate::text::{counted, grouped};
use std::fmt::Write;
use std::path::Path;

/// Text with control characters and invalid bytes spelled out, so a terminal acts on none of them.
pub fn shown(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().replace("\r\n", "\n").chars() {
            let is_invisible = matches!(character,
                '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
            let _ = match character {
                '\n' | '\t' => text.write_char(character),
                '\0'..='\x1F' | '\x7F' => write!(text, "\\x{:02x}", character as u32),
                _ if character.is_control() || is_invisible => {
                    write!(text, "{}", character.escape_unicode())
                }
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Safe text of a size that fits a screen, from the line `first` on. It ends in a line break.
pub fn excerpt(bytes: &[u8], first: usize) -> String {
    const LINES: usize = 40;
    const COLUMNS: usize = 160;
    if bytes.is_empty() {
        return "(nothing)\n".into();
    }
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let skipped = lines.by_ref().take(first).count();
    let mut text = if skipped > 0 {
        format!("... ({})\n", counted(skipped as u64, "line"))
    } else {
        String::new()
    };
    for line in lines.by_ref().take(LINES) {
        let start = shown(&line[..line.len().min(4 * COLUMNS + 4)]);
        let mut characters = start.trim_end_matches('\n').chars();
        text.extend(characters.by_ref().take(COLUMNS));
        if characters.next().is_some() {
            text += &format!("... ({} bytes)", grouped(line.len() as u64));
        }
        text.push('\n');
    }
    match lines.count() {
        0 => text,
        more => text + &format!("... ({})\n", counted(more as u64, "more line")),
    }
}

/// One word for a shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "+,-./:=@_".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.chars().any(char::is_control) {
        let escaped = shown(word.replace('\\', r"\\").replace('\'', r"\'").as_bytes());
        format!("$'{}'", escaped.replace('\n', r"\n").replace('\t', r"\t"))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// The command that runs a saved case again. It names this program as the user did.
pub fn replay_command(summary: &Summary, path: &Path) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "twinfall".into());
    let path = if path.to_string_lossy().starts_with('-') {
        Path::new(".").join(path)
    } else {
        path.into()
    };
    let start = [program.to_string_lossy(), "replay".into(), path.to_string_lossy()];
    let words = start
        .iter()
        .map(|word| &**word)
        .chain(summary.candidate.replay_arguments.iter().map(String::as_str));
    words.map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_invalid_bytes_are_spelled_out() {
        assert_eq!(
            shown(b"\x1b[2J\xff\xc2\x9b\r\n\r\xea\xb0\x80"),
            "\\x1b[2J\\xff\\u{9b}\n\\x0d가"
        );
    }

    #[test]
    fn words_are_quoted_for_a_shell() {
        assert_eq!(
            ["a/b.cpp", "it's $x", "", "a\n'"].map(quoted),
            ["a/b.cpp", r"'it'\''s $x'", "''", r"$'a\n\''"]
        );
    }
}
