//! Reads a sample with a layout of the search, to see whether it fits and how far it gets.

use super::layout::{Count, Item, Layout, Line, Times, Var};
use crate::edits::lexer::{Text, is_interrupted};
use std::ops::Range;

pub enum Stop {
    Mismatch,
    Frontier,
    /// The frontier is inside a block that repeats zero times in this text, so the text says
    /// nothing about what comes next in the block.
    Hidden,
}

fn has_frontier(items: &[Item]) -> bool {
    match items.last() {
        Some(Item::Repeat(_, body)) => has_frontier(body),
        last => matches!(last, Some(Item::Frontier)),
    }
}

/// The row of the innermost repeated block.
#[derive(Clone, Copy, Default)]
pub struct Row {
    index: usize,
    of: usize,
}

/// Reads a text with a layout, which may be unfinished.
pub struct Reader<'a> {
    pub text: &'a Text,
    pub line: usize,
    /// How many of the lines before `line` were passed over without being read.
    pub skipped: usize,
    /// The most recent word of each variable.
    pub latest: Vec<usize>,
    /// For each variable that makes up a list by itself, the words of its most recent list.
    lists: Vec<Range<usize>>,
    pub row: Row,
    /// The variable of each word, if the caller asked for that. The search only needs to know
    /// whether a layout fits.
    vars: Option<Vec<u8>>,
}

impl Layout {
    pub fn fits(&self, text: &Text) -> bool {
        let mut reader = Reader::new(self, text);
        reader.items(&self.items).is_ok() && reader.line == text.lines()
    }

    /// The variable of each word of a text that fits.
    pub fn vars_of(&self, text: &Text) -> Option<Vec<u8>> {
        let mut reader = Reader { vars: Some(Vec::new()), ..Reader::new(self, text) };
        let is_read = self.vars <= u8::MAX.into() && reader.items(&self.items).is_ok();
        reader.vars.filter(|_| is_read && reader.line == text.lines())
    }
}

impl<'a> Reader<'a> {
    pub fn new(layout: &Layout, text: &'a Text) -> Self {
        Self {
            text,
            line: 0,
            skipped: 0,
            latest: vec![usize::MAX; layout.vars],
            lists: vec![0..0; layout.vars],
            row: Row::default(),
            vars: None,
        }
    }

    /// The value of a variable. Variables that the layout does not have yet stand for the current
    /// line's words, in order.
    fn value(&self, var: Var) -> Option<i64> {
        let ahead = || self.text.line(self.line).nth(var - self.latest.len());
        self.text.integer(self.latest.get(var).copied().or_else(ahead)?)
    }

    fn listed(&self, var: Var) -> Option<usize> {
        let mut words = Some(self.lists[var].clone()).filter(|it| it.len() == self.row.of)?;
        words.nth(self.row.index)
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        let value = match count {
            Count::Fixed(count) => return Some(count),
            Count::Linear(var, scale, shift) => {
                self.value(var)?.checked_mul(scale)?.checked_add(shift)?
            }
            Count::Product(a, b) => self.value(a)?.checked_mul(self.value(b)?)?,
            Count::Sum(a, b) => self.value(a)?.checked_add(self.value(b)?)?,
            Count::PowerOfTwo(var) => 2i64.checked_pow(self.value(var)?.try_into().ok()?)?,
            Count::Pairs(var) => {
                self.value(var).and_then(|it| it.checked_mul(it.checked_sub(1)?))? / 2
            }
            Count::Rising(shift) => self.row.index as i64 + shift,
            Count::Falling(shift) => self.row.of as i64 - self.row.index as i64 + shift,
            Count::Listed(var) => self.text.integer(self.listed(var)?)?,
        };
        usize::try_from(value).ok().filter(|&count| count <= self.text.len())
    }

    pub fn items(&mut self, items: &[Item]) -> Result<(), Stop> {
        items.iter().try_for_each(|item| match item {
            Item::Frontier => Err(Stop::Frontier),
            Item::Line(line) => self.read_line(line).ok_or(Stop::Mismatch),
            Item::Tagged(forms) => {
                let tag = self.text.line(self.line).next().map(|word| self.text.word(word));
                let form = forms.iter().find(|(own, _)| Some(&own[..]) == tag);
                form.and_then(|(_, line)| self.read_line(line)).ok_or(Stop::Mismatch)
            }
            Item::Split(first, separator, second) => {
                self.read_split(first, separator, second).ok_or(Stop::Mismatch)
            }
            Item::Repeat(times, body) => self.repeat(times, body),
        })
    }

    fn read_split(&mut self, first: &Line, separator: &[u8], second: &Line) -> Option<()> {
        let all = self.text.line(self.line);
        let at = all.clone().find(|&it| self.text.word(it) == separator)?;
        for (part, words) in [(first, all.start..at), (second, at..all.end)] {
            let listed = words.len().checked_sub(part.singles.len())?;
            let list = part.list.as_ref().map(|it| it.vars.start);
            if listed > 0 && list.is_none() {
                return None;
            }
            let vars = part.singles.clone().chain(list.into_iter().cycle().take(listed));
            for (var, word) in vars.zip(words) {
                self.latest[var] = word;
                self.vars.iter_mut().for_each(|it| it.push(var as u8));
            }
        }
        self.line += 1;
        Some(())
    }

    fn read_line(&mut self, line: &Line) -> Option<()> {
        let mut words = self.text.line(self.line);
        for var in line.singles.clone() {
            self.latest[var] = words.next()?;
            self.vars.iter_mut().for_each(|it| it.push(var as u8));
        }
        if let Some(list) = &line.list {
            let uncounted = Some(words.len() / list.vars.len());
            let count = list.count.map_or(uncounted, |count| self.count(count))?;
            if count == 0 && line.singles.is_empty() {
                // An empty list consumes no line, since blank lines are skipped. A list without a
                // count must not be empty.
                return list.count.map(drop);
            }
            if count * list.vars.len() != words.len() {
                return None;
            }
            if list.vars.len() == 1 {
                self.lists[list.vars.start] = words.clone();
            }
            if let Some(vars) = &mut self.vars {
                vars.extend(list.vars.clone().cycle().take(words.len()).map(|it| it as u8));
            }
        } else if !words.is_empty() {
            return None;
        }
        self.line += 1;
        Some(())
    }

    /// Skips the rows that must fit because they are similar to the row just read at line `before`,
    /// and returns how many it skipped. The last of the `left` rows is still read, since later
    /// counts may use its words.
    fn skip_like_rows(&mut self, body: &[Item], before: usize, left: usize) -> usize {
        let [Item::Line(Line { singles, list })] = body else { return 0 };
        // A row's width must not depend on its position, or on its own words.
        let is_even = match list.as_ref().and_then(|list| list.count) {
            None => true,
            Some(Count::Rising(_) | Count::Falling(_) | Count::Listed(_)) => false,
            Some(count) => count.vars().all(|var| var < singles.start),
        };
        // A row of any number of single words fits every line, whatever its width.
        let is_any = singles.is_empty()
            && list.as_ref().is_some_and(|it| it.count.is_none() && it.vars.len() == 1);
        let end = match is_any && self.text.is_huge() {
            true => Some(self.text.lines()),
            false => self.text.stretch_end(before),
        };
        let Some(end) = end.filter(|_| is_even && self.line > before) else { return 0 };
        let rows = left.min(end - self.line).saturating_sub(1);
        self.line += rows;
        self.skipped += rows;
        rows
    }

    fn repeat(&mut self, times: &Times, body: &[Item]) -> Result<(), Stop> {
        let count = if let Times::Counted(count) = times { Some(*count) } else { None };
        let rows = count.map(|count| self.count(count).ok_or(Stop::Mismatch)).transpose()?;
        let outer = self.row;
        let mut index = 0;
        loop {
            let is_over = match times {
                Times::Counted(_) => Some(index) == rows,
                Times::UntilEnd => self.line == self.text.lines(),
                Times::Until(words) => {
                    self.text.line(self.line).map(|word| self.text.word(word)).eq(words)
                }
            };
            if is_over {
                break;
            }
            let before = self.line;
            self.row = Row { index, of: rows.unwrap_or(0) };
            self.items(body)?;
            if (rows.is_none() && self.line == before) || is_interrupted(index) {
                return Err(Stop::Mismatch);
            }
            index += 1;
            if self.vars.is_none() && !matches!(times, Times::Until(_)) {
                let left = rows.map_or(usize::MAX, |rows| rows - index);
                index += self.skip_like_rows(body, before, left);
            }
        }
        self.row = outer;
        if has_frontier(body) { Err(Stop::Hidden) } else { Ok(()) }
    }
}
