//! Finds the drafts in a model's reply: the fenced blocks marked `format`, `LANGUAGE brute` and
//! `python checker`. All other text is ignored.

use super::{Draft, Part};
use crate::draft_mark::MARK;
use std::collections::BTreeMap;

/// A model may think aloud at length, but a longer reply is no answer.
pub const MAX_REPLY_BYTES: usize = 1 << 20;
/// Nobody would read a longer draft before agreeing to it.
const MAX_DRAFT_BYTES: usize = 64 << 10;

/// The extension of each language's files, and the names that a fence may give it.
const LANGUAGES: [(&str, &[&str]); 9] = [
    ("py", &["python", "python3", "py", "pypy", "pypy3"]),
    ("cpp", &["cpp", "c++", "cxx", "cc"]),
    ("c", &["c"]),
    ("java", &["java"]),
    ("rs", &["rust", "rs"]),
    ("js", &["javascript", "js", "node"]),
    ("go", &["go", "golang"]),
    ("kt", &["kotlin", "kt"]),
    ("cs", &["csharp", "c#", "cs"]),
];

struct Block {
    /// The words after the opening fence, in lower case.
    label: String,
    text: String,
    is_closed: bool,
}

/// The fence that a line starts with, such as three backticks, and the rest of the line.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let sign = line.chars().next().filter(|it| ['`', '~'].contains(it))?;
    let rest = line.trim_start_matches(sign);
    Some((&line[..line.len() - rest.len()], rest)).filter(|it| it.0.len() >= 3)
}

/// Some clients add words of their own to the last line, such as ` [end of text]`.
fn closes(opening: &str, line: &str) -> bool {
    fence(line).is_some_and(|(own, rest)| {
        own.starts_with(opening) && !rest.starts_with(char::is_alphanumeric)
    })
}

fn blocks(reply: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = (reply.lines(), Vec::new());
    while let Some(first) = lines.next() {
        let Some((opening, label)) = fence(first).filter(|it| !it.1.contains('`')) else {
            continue;
        };
        // A block within a list is indented as a whole.
        let indent = &first[..first.len() - first.trim_start().len()];
        let (mut text, mut is_closed) = (String::new(), false);
        for line in lines.by_ref() {
            is_closed = closes(opening, line);
            if is_closed {
                break;
            }
            // The mark takes the first line, where alone a `#!` may stand. A second mark would
            // outlast the one that the user deletes.
            if !(line.contains(MARK) || text.is_empty() && line.starts_with("#!/")) {
                text.extend([line.strip_prefix(indent).unwrap_or(line), "\n"]);
            }
        }
        blocks.push(Block { label: label.trim().to_lowercase(), text, is_closed });
    }
    blocks
}

/// The part that a label names, and the extension of its file. `None` for any other block.
fn meaning(label: &str) -> Option<(Part, Result<&'static str, String>)> {
    let extension = |name| LANGUAGES.iter().find(|(_, names)| names.contains(&name)).map(|it| it.0);
    Some(match Vec::from_iter(label.split_whitespace())[..] {
        ["format"] => (Part::Format, Ok("format")),
        [language, "checker"] => {
            let extension = extension(language).filter(|&it| it == "py");
            (Part::Checker, extension.ok_or("is not in Python".into()))
        }
        [language, "brute"] | [language, "brute", "force"] => {
            let unknown =
                || format!("is in {language:.20}, which cannot be run: use python or cpp");
            (Part::Brute, extension(language).ok_or_else(unknown))
        }
        _ => return None,
    })
}

fn draft(block: Block) -> Option<(Part, Result<Draft, String>)> {
    let (part, extension) = meaning(&block.label)?;
    let Block { text, is_closed, .. } = block;
    let draft = extension.and_then(|extension| match text.len() {
        _ if !is_closed => Err("has no closing fence, so the reply may have been cut off".into()),
        _ if text.trim().is_empty() => Err("is empty".into()),
        length if length > MAX_DRAFT_BYTES => {
            Err(format!("is longer than {} KiB", MAX_DRAFT_BYTES >> 10))
        }
        _ => Ok(Draft { part, extension, text }),
    });
    Some((part, draft.map_err(|flaw| format!("the block of the {part} {flaw}"))))
}

/// The drafts, and what is wrong with each marked block that is none. Of several blocks for one part
/// the last counts, since models correct themselves.
pub fn read(reply: &str) -> (Vec<Draft>, Vec<String>) {
    let mut latest = BTreeMap::new();
    latest.extend(blocks(reply.trim_start_matches('\u{feff}')).into_iter().filter_map(draft));
    itertools::Itertools::partition_result(latest.into_values())
}
