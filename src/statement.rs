//! What a problem's statement says about its inputs, and how reports word what is left in doubt.
//!
//! Saved cases and checkpoints store a [`Statement`]. So a case is judged with the same format and
//! the same doubts later, even if the statement's file is gone by then.

use crate::evidence::{Doubt, DoubtKind};
use crate::paths::real;
use crate::verdict::Verdict;
use std::path::{Path, PathBuf};
use twinfall_core::text::counted;

/// A report quotes at most this many sentences of each kind, so that it fits a screen.
const MAX_QUOTED_SENTENCES: usize = 4;
/// Ends the name of a file in the cache that holds one of a statement's samples.
pub const SAMPLE_ENDING: &str = ".from-statement.in";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    pub path: PathBuf,
    /// A hash of the file's bytes.
    pub digest: String,
    /// The format that was read. `None` if none was wanted, as when the user has written one.
    pub format: Option<String>,
    /// That format can make cases, and accepts the samples.
    pub is_usable: bool,
    /// The sentences that were not understood.
    pub unread: Vec<String>,
    /// What the statement leaves open and the format assumes, one sentence each.
    pub guesses: Vec<String>,
    /// What suggests that the statement was misread, such as `gen.py makes inputs that do not fit`.
    pub objection: Option<String>,
    /// The sentence which says that any of several answers may be printed.
    pub any_answer: Option<String>,
    /// What it says about the form of an answer. `None` if it has no output section.
    pub asked: Option<Asked>,
    /// It says that an input has several tests, which do not depend on each other.
    pub has_tests: bool,
    /// The file in which twinfall would find a format of the user's, which replaces this one.
    pub own_format: Option<PathBuf>,
}

/// What a statement asks a solution to print. It has the fields of `twinfall_statement::Asked`,
/// since a saved case must open without that crate too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asked {
    pub modulus: Option<u64>,
    pub is_count: bool,
    pub may_be_negative: bool,
    pub may_be_list: bool,
    pub may_be_empty: bool,
    pub words: Vec<String>,
}

/// A case's file as messages name it, such as `test/1.in` or `sample 2 of C.md`.
pub fn case_name(input: &Path) -> String {
    sample_name(input).map_or_else(|| input.display().to_string(), String::from)
}

/// Such as `sample 2 of C.md`. `None` unless the file holds one of a statement's samples.
pub fn sample_name(input: &Path) -> Option<&str> {
    input.file_name()?.to_str()?.strip_suffix(SAMPLE_ENDING)
}

/// A path as the user would type it in the current folder.
fn typed(path: &Path) -> String {
    let relative =
        std::env::current_dir().ok().and_then(|here| pathdiff::diff_paths(real(path), here));
    relative.as_deref().unwrap_or(path).display().to_string()
}

/// A heading with its sentences below it, each on an indented line. `None` if there are none.
fn listed_below(heading: String, sentences: &[String], quote: &str) -> Option<String> {
    let shown = sentences.iter().take(MAX_QUOTED_SENTENCES);
    let mut lines = Vec::from_iter(shown.map(|it| format!("{quote}{it}{quote}")));
    if let more @ 1.. = sentences.len().saturating_sub(MAX_QUOTED_SENTENCES) {
        lines.push(format!("and {}", counted(more as u64, "other")));
    }
    (!lines.is_empty()).then(|| format!("{heading}\n  {}", lines.join("\n  ")))
}

impl Statement {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The format, if cases can be made from it.
    pub fn usable_format(&self) -> Option<&str> {
        self.format.as_deref().filter(|_| self.is_usable)
    }

    /// Whether every input of the format is valid, as with one that the user has written.
    pub fn is_sure(&self) -> bool {
        self.is_usable
            && self.unread.is_empty()
            && self.guesses.is_empty()
            && self.objection.is_none()
    }

    /// Whether cases can be made from the format, but may not be valid.
    pub fn is_doubted(&self) -> bool {
        self.is_usable && !self.is_sure()
    }

    /// The unread sentences, the guesses and the objection. `about_unread` completes the heading
    /// of the first, given `it` or `them`.
    fn leftovers(&self, about_unread: fn(&str) -> String) -> Vec<String> {
        let name = self.name();
        let heading = match self.unread.len() {
            1 => format!("One sentence of {name} was not understood{}", about_unread("it")),
            count => {
                format!("{count} sentences of {name} were not understood{}", about_unread("them"))
            }
        };
        let guessed = format!("twinfall has guessed what {name} leaves open:");
        let parts = [
            listed_below(heading, &self.unread, "\""),
            listed_below(guessed, &self.guesses, ""),
            self.objection.as_ref().map(|it| format!("{name} may have been misread: {it}.")),
        ];
        parts.into_iter().flatten().collect()
    }

    /// What is left in doubt, for a run that has found nothing.
    pub fn gaps(&self) -> Vec<String> {
        self.leftovers(|them| format!(", so no input was held to {them}:"))
    }

    /// Asks the user whether an input of the format is valid.
    pub fn question(&self) -> String {
        self.leftovers(|them| format!(". Does the input keep {them}?")).join("\n")
    }

    /// The doubt about what an input of the format shows.
    pub fn doubt(&self, verdict: Verdict) -> Doubt {
        let saving = match &self.own_format {
            Some(path) => format!("save it as {}", typed(path)),
            None => "give it as --format".into(),
        };
        let text = format!(
            "{}\nIf the input is allowed, --explore trust makes this a failure. If not, give the rule with --where. Or check what `twinfall format {}` prints, and {saving}.",
            self.question(),
            typed(&self.path)
        );
        // All inputs of the format are equally doubtful, so the first suspect with an assumption
        // ends the search. A broken limit must not do that, since a wrong answer tells the user more.
        let assumption = (!verdict.is_limit()).then(String::new);
        Doubt { assumption, ..Doubt::new(DoubtKind::Input, text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statement(unread: &[&str], guesses: &[&str]) -> Statement {
        let [unread, guesses] =
            [unread, guesses].map(|it| it.iter().map(|&it| it.into()).collect());
        let own_format = Some("C.format".into());
        let read = Statement { path: "C.md".into(), is_usable: true, ..Statement::default() };
        Statement { unread, guesses, own_format, ..read }
    }

    #[test]
    fn a_doubt_quotes_the_sentences_then_the_guesses_and_then_says_what_settles_it() {
        let doubt = statement(&["A path exists."], &["105 is 10^5."]).doubt(Verdict::WrongAnswer);
        assert_eq!(
            doubt.text,
            "One sentence of C.md was not understood. Does the input keep it?
  \"A path exists.\"
twinfall has guessed what C.md leaves open:
  105 is 10^5.
If the input is allowed, --explore trust makes this a failure. If not, give the rule with --where. \
Or check what `twinfall format C.md` prints, and save it as C.format."
        );
    }

    #[test]
    fn many_sentences_are_counted() {
        assert_eq!(
            statement(&["a", "b", "c", "d", "e", "f"], &[]).gaps(),
            ["6 sentences of C.md were not understood, so no input was held to them:
  \"a\"\n  \"b\"\n  \"c\"\n  \"d\"\n  and 2 others"]
        );
    }

    #[test]
    fn any_leftover_makes_the_format_doubted() {
        let objected = Statement { objection: Some("it".into()), ..statement(&[], &[]) };
        let all = [statement(&[], &[]), statement(&["a"], &[]), statement(&[], &["b"]), objected];
        assert_eq!(all.map(|it| it.is_doubted()), [false, true, true, true]);
    }
}
