//! One failure, laid out for the size of a terminal.

use super::difference::{Difference, boundary};
use super::failure::{self, DIALOGUE, DIALOGUE_LINES, STDERR_LINES};
use super::profile;
use super::stream::{BAD, HEADING, NOTICE, section};
use super::text::{COLUMNS, LINES, replay_command, shown};
use crate::engine::{Finding, Summary};
use crate::evidence::Evidence;
use crate::verdict::{Check, Verdict};
use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use itertools::Itertools;
use twinfall_core::text::counted;

/// A special offset, which asks to show the start of a text's last line.
const END: usize = usize::MAX;
const GAP: &str = "    ";
/// The most rows of an output that are shown, unless the input beside it takes more.
const OUTPUT_ROWS: usize = 6;
const MIN_STDERR_LINES: usize = 3;
/// The rows of what a command prints before a finding, and of the prompt after it.
const OTHER_ROWS: usize = 5;

#[derive(Clone, Copy)]
pub struct Screen {
    pub rows: usize,
    pub columns: usize,
}

/// A title and the lines below it.
type Block = Vec<String>;

/// The lines of a text around an offset, with those that are too long cut around it too.
fn block(title: &str, text: &[u8], focus: usize, Screen { rows, columns }: Screen) -> Block {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let before = &text[..focus.min(text.len())];
    let [focused, last] = [before, text].map(|it| memchr::memchr_iter(b'\n', it).count());
    let first = focused.saturating_sub(rows / 2).min((last + 1).saturating_sub(rows));
    let mut block = vec![format!("{HEADING}{title}{HEADING:#}")];
    block.extend((first > 0).then(|| format!("... ({})", counted(first as u64, "line"))));
    for (number, line) in text.split(|&byte| byte == b'\n').enumerate().skip(first).take(rows) {
        let column = before.rsplit(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len);
        let is_far =
            number == focused && focus != END && line.len() > columns && column > columns / 2;
        let from = if is_far { boundary(line, column - columns / 2) } else { 0 };
        let part = shown(&line[from..boundary(line, from + 4 * columns + 4)]).replace('\t', " ");
        let start = if from > 0 { "..." } else { "" };
        let part = format!("{start}{}", part.strip_suffix("\\x0d").unwrap_or(&part));
        let part = truncate_str(&part, columns, "...");
        block.push(if text.is_empty() { "(nothing)".into() } else { part.into() });
    }
    let more = (last + 1).saturating_sub(first + rows);
    block.extend((more > 0).then(|| format!("... ({})", counted(more as u64, "more line"))));
    block
}

fn width(block: &Block) -> usize {
    block.iter().map(|it| measure_text_width(it)).max().unwrap_or(0)
}

/// On a terminal, a compiler's long message is cut so that its first error stays in view.
pub fn within_screen(message: &str) -> String {
    Screen::of_errors().map_or_else(|| message.into(), |screen| screen.start_of(message))
}

impl Screen {
    fn start_of(self, message: &str) -> String {
        let mut lines = Vec::from_iter(message.lines().map(String::from));
        let is_long =
            |lines: &Block| self.rows_of(std::slice::from_ref(lines)) + OTHER_ROWS > self.rows;
        let is_cause =
            |line: &String| line.contains("error") || line.contains("required from here");
        if let (true, Some(before)) = (is_long(&lines), lines.iter().skip(1).position(is_cause)) {
            lines.drain(1..=before);
        }
        while lines.len() > 2 && is_long(&lines) {
            lines.pop();
        }
        lines.join("\n")
    }

    fn of(terminal: &Term) -> Option<Self> {
        let (rows, columns) = terminal.is_term().then(|| terminal.size())?;
        Some(Self { rows: rows.into(), columns: usize::from(columns).max(20) })
    }

    pub fn of_output() -> Option<Self> {
        Self::of(&Term::stdout())
    }

    pub fn of_errors() -> Option<Self> {
        Self::of(&Term::stderr())
    }

    /// Prose, with its lines broken between words. Paths stay whole, to be copied.
    pub fn wrap(self, text: &str) -> String {
        let options = textwrap::Options::new(self.columns).break_words(false);
        textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
    }

    fn with_rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    fn rows_of(self, blocks: &[Block]) -> usize {
        blocks.iter().flatten().map(|it| measure_text_width(it).div_ceil(self.columns).max(1)).sum()
    }

    fn side_by_side(self, blocks: &[Block]) -> Option<Block> {
        let widths = Vec::from_iter(blocks.iter().map(width));
        let row = |number: usize| {
            let cell = |(block, &width): (&Block, _)| {
                pad_str(block.get(number).map_or("", |it| it), width, Alignment::Left, None)
                    .into_owned()
            };
            blocks.iter().zip(&widths).map(cell).join(GAP).trim_end().to_string()
        };
        let fits =
            widths.iter().map(|it| it + GAP.len()).sum::<usize>() <= self.columns + GAP.len();
        fits.then(|| (0..blocks.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect())
    }

    /// The input and the outputs. The input is what a person needs whole, so it may take `for_input`.
    fn case(
        self,
        failure: &Evidence,
        difference: Option<Difference>,
        for_input: Self,
    ) -> Vec<Block> {
        let input = block("Input", &failure.input, 0, for_input);
        if failure.check == Check::Interactor {
            let rows = (self.rows / 3).clamp(1, DIALOGUE_LINES);
            return vec![input, block(DIALOGUE, &failure.actual, END, self.with_rows(rows))];
        }
        let offsets = difference.as_ref().map_or([0; 2], |it| it.offsets);
        let has_actual = failure.verdict == Verdict::WrongAnswer || !failure.actual.is_empty();
        let outputs = |rows| {
            let all = [
                ("Expected", failure.expected.as_ref()),
                ("Actual", has_actual.then_some(&failure.actual)),
            ];
            let own = |((title, text), focus): ((_, Option<&Vec<u8>>), _)| {
                Some(block(title, text?, focus, self.with_rows(rows)))
            };
            Vec::from_iter(all.into_iter().zip(offsets).filter_map(own))
        };
        let all = [vec![input.clone()], outputs(OUTPUT_ROWS.max(input.len() - 1))].concat();
        let mut blocks = match (self.side_by_side(&all), self.side_by_side(&outputs(OUTPUT_ROWS))) {
            (Some(all), _) => vec![all],
            (None, Some(outputs)) => vec![input, outputs],
            (None, None) => [vec![input], outputs(1)].concat(),
        };
        blocks.extend(difference.and_then(|it| it.sentence).map(|it| vec![it]));
        blocks
    }

    /// The case as it stands while it is shrunk. Its lines leave room for one more, and none wraps.
    pub fn while_shrinking(self, failure: &Evidence) -> Vec<String> {
        let narrow = Self { columns: self.columns - 1, ..self };
        // How outputs are compared is not known here, so the difference is only brought into view.
        let difference =
            Difference::find(failure, None).map(|it| Difference { sentence: None, ..it });
        let mut lines =
            narrow.case(failure, difference, narrow.with_rows((self.rows / 3).max(1))).concat();
        lines.truncate(self.rows.saturating_sub(2));
        lines
    }

    /// A finding, laid out to fit the screen. `None` if it needs the full report, because its case
    /// is not saved or because it has a profile of why it is slow.
    pub fn finding(self, summary: &Summary, finding: &Finding) -> Option<String> {
        let command = replay_command(summary, finding)
            .filter(|_| profile::cause(summary, finding).1.is_none())?;
        let (failure, style) = (&finding.evidence, if finding.is_suspect() { NOTICE } else { BAD });
        let mut facts =
            failure::facts_within(summary, finding, true).iter().map(shown).collect_vec();
        let heading = format!("{style}{}{style:#}", failure::heading(finding));
        match facts.first_mut() {
            Some(first) => *first = format!("{heading}: {first}"),
            None => facts.push(heading),
        }
        let facts = self.wrap(&facts.join("\n")).lines().map(String::from).collect();
        let mut difference = Difference::find(failure, summary.origin.problem.as_ref());
        if let (Some(difference), Some(_)) = (&mut difference, &finding.explanation) {
            difference.sentence = None;
        }
        let for_input = Self { rows: LINES, columns: self.columns.max(COLUMNS) };
        let mut blocks = [vec![facts], self.case(failure, difference, for_input)].concat();
        let mut last = vec![vec![format!("{HEADING}Reproduce{HEADING:#}"), command]];
        if let Some(explanation) = &finding.explanation {
            let boards = section(&failure::culprit(explanation), &super::boards::draw(explanation));
            last.insert(0, boards.trim_start().lines().map(String::from).collect());
        }
        let room = |blocks: &[Block]| {
            self.rows.saturating_sub(OTHER_ROWS + self.rows_of(blocks) + self.rows_of(&last))
        };
        if !failure.stderr.is_empty() {
            let rows = room(&blocks).saturating_sub(2).clamp(MIN_STDERR_LINES, STDERR_LINES);
            blocks.push(block("Standard error", &failure.stderr, END, self.with_rows(rows)));
        }
        let gap = if room(&blocks) >= blocks.len() + last.len() { "\n\n" } else { "\n" };
        Some(blocks.iter().chain(&last).map(|it| it.join("\n")).join(gap) + "\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(input: &str, expected: &str, actual: &str) -> String {
        let failure = Evidence {
            expected: Some(expected.into()),
            actual: actual.into(),
            ..Evidence::new(Verdict::WrongAnswer, Check::Reference, input.into())
        };
        let screen = Screen { rows: 24, columns: 40 };
        console::strip_ansi_codes(
            &screen.case(&failure, Difference::find(&failure, None), screen).concat().join("\n"),
        )
        .into()
    }

    #[test]
    fn narrow_parts_stand_side_by_side() {
        let text = "\
Input      Expected    Actual
1          -1          (nothing)
가 \\x1b
First difference, at line 1, column 1: expected -1, found nothing more";
        assert_eq!(drawn("1\n가 \x1b\n", "-1\n", ""), text);
    }

    #[test]
    fn a_compilers_first_error_stays_in_view() {
        let message = format!(
            "a does not compile\n{}a:1: error: x\n{}",
            "warning\n".repeat(9),
            "note\n".repeat(50)
        );
        assert_eq!(
            Screen { rows: 8, columns: 40 }.start_of(&message),
            "a does not compile\na:1: error: x\nnote"
        );
    }

    #[test]
    fn long_outputs_are_cut_around_the_difference() {
        let [expected, actual] = ["7", "8"].map(|it| {
            format!("{}{}{it}{}\n1\n", "0\n".repeat(99), "1 ".repeat(500), " 2".repeat(500))
        });
        let text = drawn("1\n", &expected, &actual);
        let cut = |it| {
            format!(
                "... (99 lines)\n...{}{it}{}...\n... (1 more line)",
                "1 ".repeat(10),
                &" 2".repeat(7)[..13]
            )
        };
        assert!(text.contains(&cut("7")) && text.contains(&cut("8")), "{text}");
    }
}
