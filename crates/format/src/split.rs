//! Splits an input into its tests, and joins some of them into another input.
//!
//! From `2 / 1 5 / 3 4` it makes `1 / 3 4`, which is the second test alone. The layout cannot tell
//! tests from queries that depend on each other, so that is left to the caller.

use crate::format::Format;
use crate::model::{Block, Field, Item, Line, Model, bit};
use crate::read::Reader;
use itertools::Itertools;
use std::ops::Range;

/// An input that has been split into its tests.
pub struct Tests {
    text: String,
    /// Where in `text` the number of tests stands. `None` if they go on up to an end.
    count: Option<Range<usize>>,
    /// Where each test starts, with the blank lines before it, and then where the last one ends.
    starts: Vec<usize>,
    /// A blank line may be an empty list, and so belongs to its test.
    has_blank_values: bool,
}

/// The `repeat` whose rows may be tests.
struct Rows {
    block: Block,
    /// Which word of the first line counts them.
    count_at: Option<usize>,
    /// The first line has other words too, which all rows share.
    shares_values: bool,
}

impl Rows {
    /// `None` unless the layout is one `repeat`, after a line with its count if it has one.
    fn of(model: &Model) -> Option<Self> {
        let is_full = |it: &&Item| !matches!(it, Item::Line(line) if line.fields.is_empty());
        match model.items.iter().filter(is_full).collect_vec()[..] {
            [&Item::Repeat(block, _)] if model.blocks[block].length.is_some() => {
                Some(Self { block, count_at: None, shares_values: false })
            }
            [Item::Line(first), &Item::Repeat(block, _)] => Self::counted(model, first, block),
            _ => None,
        }
    }

    fn counted(model: &Model, first: &Line, block: Block) -> Option<Self> {
        let count = model.blocks[block].count.var()?;
        let is_count = |it: &Field| matches!(it, Field::Single(var) if *var == count);
        let count_at = first.fields.iter().position(is_count)?;
        let has_list = first.fields.iter().any(|it| matches!(it, Field::List(_)));
        // A number that also counts something inside the rows is a size, as that of a matrix.
        let is_size = model.counted_by(model.blocks[block].inner & !bit(block)) & bit(count) != 0;
        let shares_values = first.fields.len() > 1;
        (!has_list && !is_size).then_some(Self { block, count_at: Some(count_at), shares_values })
    }
}

/// How much a layout looks like a list of tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestLayout {
    /// The rows share other values of the first line, as in `N K` and then N rows.
    SharedValues,
    /// The input is only rows of one line each, and perhaps their count, as in `Q` and then Q rows.
    Rows,
    /// Like `Rows`, but each row has several lines, or their count has a name such as `T`.
    Likely,
}

impl Format {
    /// `None` if the format's inputs cannot be split into tests.
    pub fn test_layout(&self) -> Option<TestLayout> {
        let rows = Rows::of(&self.model).filter(|_| !self.has_template())?;
        Some(match (rows.shares_values, self.model.blocks[rows.block].is_tests) {
            (true, _) => TestLayout::SharedValues,
            (false, false) => TestLayout::Rows,
            (false, true) => TestLayout::Likely,
        })
    }

    /// Splits an input that fits the layout, whether or not it meets the rules. `None` if it does
    /// not fit, or if there is no [`Self::test_layout`].
    pub fn tests(&self, input: &[u8]) -> Option<Tests> {
        let rows = Rows::of(&self.model).filter(|_| !self.has_template())?;
        let mut text = self.plain(input).ok()?.into_owned();
        text.extend((!text.ends_with('\n')).then_some('\n'));
        let read = |heeds_blank_lines| {
            let mut reader = Reader::new(&self.model, &text, heeds_blank_lines);
            (reader.clean, reader.row_ends) = (Some(String::new()), Some((rows.block, Vec::new())));
            reader.read().ok().map(|()| reader)
        };
        let reader = self.has_blank_lines.then(|| read(true)).flatten().or_else(|| read(false))?;
        let mut groups = reader.state.table.groups.iter().flatten();
        let has_blank_values =
            self.has_blank_lines || groups.any(|it| it.rows.is_empty() && !it.is_absent);
        let (tidy, ends) = (reader.clean?, reader.row_ends?.1.into_iter());
        // An input may lack the line of an empty list at its end, which the tidy copy has.
        let (starts, text) = match has_blank_values {
            true => (ends.map(|it| it.cleaned).collect(), tidy),
            false => (ends.map(|it| text.len() - it.rest).collect(), text),
        };
        let count = rows.count_at.and_then(|at| text.split_ascii_whitespace().nth(at));
        let count = count.map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            start..start + word.len()
        });
        Some(Tests { text, count, starts, has_blank_values })
    }
}

impl Tests {
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The blank lines before a test, and the test itself.
    fn parts(&self, index: usize) -> (&str, &str) {
        let whole = &self.text[self.starts[index]..self.starts[index + 1]];
        let blank = &whole[..whole.len() - whole.trim_ascii_start().len()];
        let gap = blank.rfind('\n').filter(|_| !self.has_blank_values).map_or(0, |at| at + 1);
        whole.split_at(gap)
    }

    /// The input that has only the test with this index, which counts from 0.
    pub fn alone(&self, index: usize) -> Vec<u8> {
        self.joined(&[index])
    }

    /// The input that has the tests with these indices, in this order. It fits the layout, but may
    /// break a rule such as `T >= 2`.
    pub fn joined(&self, indices: &[usize]) -> Vec<u8> {
        let mut input = self.text[..self.starts[0]].to_owned();
        if let Some(count) = self.count.clone() {
            input.replace_range(count, &indices.len().to_string());
        }
        for (position, &index) in indices.iter().enumerate() {
            // Blank lines stay where they are, since they may stand only between two tests.
            input += self.parts(position.min(self.count() - 1)).0;
            input += self.parts(index).1;
        }
        input += &self.text[self.starts[self.count()]..];
        input.into()
    }
}
