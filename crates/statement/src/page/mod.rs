//! Reads a statement's file, whatever its markup, into sections of plain paragraphs, its samples,
//! and what it says about judging.
//!
//! There is a reader for each markup: `html`, `latex`, and `text` for Markdown and plain text. Each
//! hands titles, paragraphs and verbatim text to `outline`, which sorts them into the sections and
//! the samples. `copy` mends the text of a rendered page first, and `judging` reads the result.

mod asked;
mod blocks;
mod copy;
mod dom;
mod doubles;
mod headings;
mod html;
mod inline;
mod judging;
mod latex;
mod lines;
mod macros;
mod merge;
mod outline;
mod paragraphs;
mod pasted;
mod phrases;
mod rendered;
mod samples;
mod signs;
mod spans;
mod style;
mod text;

use std::time::Duration;

pub use asked::Asked;
use outline::Outline;

/// A page that a browser saves, with its scripts and its drawn formulas, is well below this.
const MAX_FILE_BYTES: usize = 8 << 20;
/// The limit on the text of the sections, without markup, samples and notes.
const MAX_TEXT_BYTES: usize = 64 << 10;

/// A statement without its markup.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The story and the task, and any section that has no field of its own.
    pub story: Vec<Block>,
    pub input: Vec<Block>,
    pub constraints: Vec<Block>,
    pub output: Vec<Block>,
    /// Groups of tests with narrower limits. They do not restrict what is valid.
    pub subtasks: Vec<Block>,
    pub samples: Vec<Sample>,
    pub judging: Judging,
    /// The text is a copy in which `10^5` may have become `105`, and `a_i` may have become `ai`.
    pub has_lost_scripts: bool,
}

/// In the text of a block, a formula stands between `$` signs, in LaTeX or with Unicode signs, and
/// what the page sets in a typewriter font stands between backticks. There is no other markup.
/// A dollar sign is written `\$`, also between backticks, and a backtick is written `ˋ` (U+02CB).
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Paragraph(String),
    /// An item of a list, or a row of a table.
    Item(String),
    /// Lines that the page shows as they are, such as AtCoder's picture of the input.
    Lines(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

/// What a statement says about running a solution and comparing its output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judging {
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    /// Words such as `YES` may be printed in any case.
    pub is_caseless: bool,
    /// The sentence which says that any of several answers may be printed.
    pub any_answer: Option<String>,
    /// The file that a solution reads in place of its standard input.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
}

/// A statement is past a stated limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TooLong(pub String);

impl Page {
    /// Reads HTML, LaTeX, Markdown or a copy of a rendered page. The content tells which it is.
    pub fn read(text: &str) -> Result<Self, TooLong> {
        let too_long = |what: &str, limit: String| {
            TooLong(format!(
                "{what} is longer than {limit}; keep only the input and output sections, the \
                 constraints and the samples"
            ))
        };
        if text.len() > MAX_FILE_BYTES {
            return Err(too_long("the statement", format!("{} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let is_markdown = text.lines().any(|line| text::is_fence(line) || line.starts_with("## "));
        let mut outline = Outline::default();
        if html::is_saved_page(&text) {
            if let Some(plain) = html::read_saved_page(&text, &mut outline) {
                text::read(&plain, &mut outline);
            }
        } else if !is_markdown && text::starts_html(text.trim_start()) {
            html::read(&inline::escape_comparisons(&text), &mut outline);
        } else if !is_markdown && latex::is_latex(&text) {
            latex::read(&text, &mut outline);
        } else {
            text::read(&text, &mut outline);
        }
        if outline.is_too_long() {
            let what = "the statement's text, without its markup and samples,";
            return Err(too_long(what, format!("{} KiB", MAX_TEXT_BYTES >> 10)));
        }
        Ok(outline.finish())
    }

    /// Whether the text has the sections of a statement, which a file of notes or of output lacks.
    pub fn is_statement(&self) -> bool {
        // Text without any title is sorted into the input and the constraints, whatever it says.
        let is_range = |line: &String| {
            lines::is_bounds(line)
                && line.matches(['<', '≤', '≦']).count() + line.matches(r"\le").count() > 1
        };
        let has_bounds = self.constraints.iter().flat_map(Block::lines).any(is_range);
        let parts = [!self.input.is_empty(), !self.output.is_empty(), has_bounds];
        let count = parts.iter().filter(|&&has| has).count();
        let has_any = count > 0 || !self.constraints.is_empty() || self.judging.is_interactive;
        count >= 2 || has_any && !self.samples.is_empty()
    }
}

impl Block {
    pub(crate) fn lines(&self) -> &[String] {
        match self {
            Self::Paragraph(text) | Self::Item(text) => std::slice::from_ref(text),
            Self::Lines(lines) => lines,
        }
    }

    fn size(&self) -> usize {
        self.lines().iter().map(|line| line.len() + 1).sum()
    }
}
