//! Turns what programs and users supply into text that is safe to show and to paste.

use crate::engine::{Finding, Summary};
use crate::evidence::DoubtKind;
use crate::sources::{Method, Seeding};
use crate::words::{is_unprintable, quoted};
use itertools::Itertools;
use std::fmt::Write;
use std::path::Path;
use twinfall_core::text::{counted, grouped};

/// The size of an excerpt.
pub const LINES: usize = 40;
pub const COLUMNS: usize = 160;

/// Text with control characters and invalid bytes spelled out, so a terminal acts on none of them.
pub fn shown(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::with_capacity(bytes.as_ref().len());
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().replace("\r\n", "\n").chars() {
            let _ = match character {
                '\n' | '\t' => text.write_char(character),
                '\0'..='\x1F' | '\x7F' => write!(text, "\\x{:02x}", character as u32),
                _ if is_unprintable(character) => write!(text, "{}", character.escape_unicode()),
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
    excerpt_within(bytes, first, LINES, COLUMNS)
}

pub fn excerpt_within(bytes: &[u8], first: usize, max_lines: usize, columns: usize) -> String {
    if bytes.is_empty() {
        return "(nothing)\n".into();
    }
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let skipped = lines.by_ref().take(first).count();
    let before = (skipped > 0).then(|| format!("... ({})\n", counted(skipped as u64, "line")));
    let mut text = before.unwrap_or_default();
    for line in lines.by_ref().take(max_lines) {
        let start = shown(&line[..line.len().min(4 * columns + 4)]);
        let mut characters = start.trim_end_matches('\n').chars();
        text.extend(characters.by_ref().take(columns));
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

/// This program, as the user named it.
fn own_name() -> String {
    // The name of a test's binary changes with each build, and would change the snapshots' layout.
    let name = std::env::args_os().next().filter(|_| !cfg!(test));
    quoted(name.unwrap_or_else(|| "twinfall".into()))
}

/// The command that runs a finding's case again, if that is saved.
pub fn replay_command(summary: &Summary, finding: &Finding) -> Option<String> {
    let flag = if finding.evidence.has_doubt(DoubtKind::Sanitizer) { " --sanitize" } else { "" };
    Some(replay_of(summary, finding.path.as_ref()?) + flag)
}

pub fn replay_of(summary: &Summary, path: &Path) -> String {
    let path =
        if path.to_string_lossy().starts_with('-') { &Path::new(".").join(path) } else { path };
    let arguments = summary.candidate.replay_arguments.iter().map(quoted);
    [own_name(), "replay".into(), quoted(path)].into_iter().chain(arguments).join(" ")
}

/// The call that prints a finding's case as it was generated.
pub fn generator_call(summary: &Summary, finding: &Finding) -> Option<String> {
    if summary.origin.problem.is_some() {
        return finding.evidence.generator_call.clone();
    }
    let Seeding { seed, sizes, .. } =
        summary.seeding.filter(|it| matches!(it.method, Method::Generator | Method::Slowest))?;
    let (problem, index) = (&summary.problem, finding.index?);
    Some(format!("{} gen {problem} --seed {seed} --index {index} --size {sizes}", own_name()))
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
