//! The room that a report has, and how much detail it gives.

use console::{Term, measure_text_width};

/// The rows of what a command prints before a compiler's message, and of the prompt after it.
const OTHER_ROWS: usize = 5;
/// Stands for a space at which no line may break. No text has it, since `shown` spells it out.
const JOINED_SPACE: &str = "\u{FFFF}";
const MAX_QUOTE_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub struct Screen {
    pub rows: usize,
    pub columns: usize,
    /// False in a pipe, where a sentence stays on one line so that `grep` finds it.
    pub is_terminal: bool,
    /// The report gives every count and every finding, however many rows that takes.
    pub is_detailed: bool,
}

/// On a terminal, a compiler's long message is cut so that its first error stays in view.
pub fn within_screen(message: &str) -> String {
    Screen::of_errors().map_or_else(|| message.into(), |screen| screen.start_of(message))
}

impl Screen {
    /// A pipe or a file is most likely read on a terminal of the usual size.
    pub const PIPE: Self = Self { rows: 24, columns: 80, is_terminal: false, is_detailed: false };
    /// For a report in a file, such as JUnit's.
    pub const DETAILED: Self =
        Self { columns: super::text::COLUMNS, is_detailed: true, ..Self::PIPE };

    fn of(terminal: &Term) -> Option<Self> {
        let (rows, columns) = terminal.is_term().then(|| terminal.size())?;
        let (rows, columns) = (rows.into(), usize::from(columns).max(20));
        Some(Self { rows, columns, is_terminal: true, is_detailed: false })
    }

    pub fn of_output() -> Self {
        let screen = Self::of(&Term::stdout()).unwrap_or(Self::PIPE);
        Self { is_detailed: is_verbose(), ..screen }
    }

    /// `None` unless standard error is a terminal.
    pub fn of_errors() -> Option<Self> {
        Self::of(&Term::stderr())
    }

    /// Prose, with its lines broken between words. Paths and quoted options stay whole, to be copied.
    pub fn wrap(self, text: &str) -> String {
        if !self.is_terminal {
            return text.into();
        }
        let options = textwrap::Options::new(self.columns).break_words(false);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&with_quotes_joined(text), options).replace(JOINED_SPACE, " ")
    }

    /// How many rows a text takes, if the terminal continues a long line on the next row.
    pub fn rows_of(self, text: &str) -> usize {
        text.lines().map(|it| measure_text_width(it).div_ceil(self.columns).max(1)).sum()
    }

    fn start_of(self, message: &str) -> String {
        let mut lines = Vec::from_iter(message.lines());
        let is_long = |lines: &[&str]| self.rows_of(&lines.join("\n")) + OTHER_ROWS > self.rows;
        let is_cause = |line: &&str| line.contains("error") || line.contains("required from here");
        if let (true, Some(before)) = (is_long(&lines), lines.iter().skip(1).position(is_cause)) {
            lines.drain(1..=before);
        }
        lines.truncate(self.rows.max(2));
        while lines.len() > 2 && is_long(&lines) {
            lines.pop();
        }
        lines.join("\n")
    }
}

/// Marks the spaces in short quotations, such as `--where '2 <= N'`, so that no line breaks there.
fn with_quotes_joined(text: &str) -> String {
    let (mut joined, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['\'', '`']) {
        let (before, quote) = rest.split_at(start);
        let is_opening = before.ends_with(' ');
        let end = quote[1..].find(&quote[..1]).filter(|&it| is_opening && it <= MAX_QUOTE_BYTES);
        let (quote, after) = quote.split_at(end.map_or(1, |it| it + 2));
        joined += before;
        joined += &quote.replace(' ', JOINED_SPACE);
        rest = after;
    }
    joined + rest
}

/// Whether `-v` was given.
pub fn is_verbose() -> bool {
    tracing::enabled!(tracing::Level::INFO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_option_stays_on_one_line() {
        let screen = Screen { columns: 30, is_terminal: true, ..Screen::PIPE };
        let text = "The judge's N isn't 1: give '2 <= N' or `3 <= N, K <= 10^9` or ' alone.";
        let lines = "The judge's N isn't 1: give\n'2 <= N' or\n`3 <= N, K <= 10^9` or '\nalone.";
        assert_eq!(screen.wrap(text), lines);
    }

    #[test]
    fn a_compilers_first_error_stays_in_view() {
        let message = format!(
            "a does not compile\n{}a:1: error: x\n{}",
            "warning\n".repeat(9),
            "note\n".repeat(50)
        );
        assert_eq!(
            Screen { rows: 8, ..Screen::PIPE }.start_of(&message),
            "a does not compile\na:1: error: x\nnote"
        );
    }
}
