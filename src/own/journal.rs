//! Keeps what a validator has answered, and the format that came of it, until the validator changes.
//!
//! Nothing here can change a result, so a file that cannot be read or written is only missed.

use crate::corpus::staged;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use twinfall_exec::learned_file;

/// Raise it when a change makes another format of the same answers.
const VERSION: u32 = 2;

pub struct Journal {
    digest: String,
    answers: HashMap<String, bool>,
    /// The lines that the file lacks.
    new_lines: String,
}

fn key(input: &[u8]) -> String {
    blake3::hash(input).to_hex()[..32].into()
}

impl Journal {
    /// `digest` is that of the validator.
    pub fn open(digest: String) -> Self {
        let mut journal = Self { digest, answers: HashMap::new(), new_lines: String::new() };
        let text =
            journal.path("answers").and_then(|it| fs::read_to_string(it).ok()).unwrap_or_default();
        let answer = |line: &str| {
            line.split_once(' ').and_then(|(key, answer)| Some((key.into(), answer.parse().ok()?)))
        };
        journal.answers = text.lines().filter_map(answer).collect();
        journal
    }

    fn path(&self, extension: &str) -> Option<PathBuf> {
        learned_file(&format!("{}.{extension}", self.digest)).ok()
    }

    pub fn answer(&self, input: &[u8]) -> Option<bool> {
        self.answers.get(&key(input)).copied()
    }

    pub fn note(&mut self, input: &[u8], is_valid: bool) {
        let key = key(input);
        self.new_lines += &format!("{key} {is_valid}\n");
        self.answers.insert(key, is_valid);
    }

    fn format_path(&self, samples: &[&[Vec<u8>]]) -> Option<PathBuf> {
        let keys = String::from_iter(samples.iter().flat_map(|it| it.iter()).map(|it| key(it)));
        self.path(&format!("{}-{VERSION}.format", key(keys.as_bytes())))
    }

    /// The format that was learned from these samples.
    pub fn format(&self, samples: &[&[Vec<u8>]]) -> Option<String> {
        let text = fs::read_to_string(self.format_path(samples)?).ok()?;
        let (text, check) = text.rsplit_once('#')?;
        (check == key(text.as_bytes())).then(|| text.into())
    }

    pub fn note_format(&self, samples: &[&[Vec<u8>]], text: &str) -> Option<()> {
        let (path, checked) =
            (self.format_path(samples)?, format!("{text}#{}", key(text.as_bytes())));
        staged(&path, checked.as_bytes()).ok()?.persist(&path).ok().map(drop)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some(path) = self.path("answers").filter(|_| !self.new_lines.is_empty()) {
            let file = File::options().create(true).append(true).open(path);
            let _ = file.and_then(|mut file| file.write_all(self.new_lines.as_bytes()));
        }
    }
}
