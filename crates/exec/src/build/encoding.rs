//! Refuses a source in an encoding that its tools cannot read. They would fail with a wall of
//! errors, or only when the program runs.

use super::language::Language;
use crate::kind::Kind;
use twinfall_core::error::{Result, usage};

pub fn check(name: &str, source: &[u8], language: &Language) -> Result<()> {
    let text = String::from_utf8_lossy(source);
    let lines = || text.lines().map(str::trim);
    let declares_coding = || {
        let mut head = lines().take(2).take_while(|line| line.is_empty() || line.starts_with('#'));
        head.any(|line| line.contains("coding:") || line.contains("coding="))
    };
    let is_in_literal = |line: &str| {
        let code = line.split_once('\u{FFFD}').map_or("", |(before, _)| before);
        !code.starts_with(['/', '*'])
            && ['"', '\''].iter().any(|&quote| code.matches(quote).count() % 2 == 1)
            && !code.contains("//")
    };
    // Other compilers let any byte pass in a comment or a string.
    let needs_utf8 = || match language.kind {
        Some(Kind::Python) => !declares_coding(),
        Some(Kind::Java) => lines().any(is_in_literal),
        _ => language.name == "rust",
    };
    let encoding = match (source, str::from_utf8(source)) {
        ([0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..], _) => "UTF-32".into(),
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, ..] | [_, 0, ..], _) => "UTF-16".into(),
        (_, Err(error)) if needs_utf8() => {
            let line = 1 + memchr::memchr_iter(b'\n', &source[..error.valid_up_to()]).count();
            format!("a code page such as CP949 or Windows-1252 (line {line} is not UTF-8)")
        }
        _ => return Ok(()),
    };
    Err(usage!("{name} is in an encoding that its tools cannot read, {encoding}: save it as UTF-8"))
}
