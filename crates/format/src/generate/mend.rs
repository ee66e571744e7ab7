//! Builds the valid input that is nearest to an edited one, for shrinking and for variations.

use super::builder::{AttemptLimits, Generated, build};
use super::partial::{PartialInput, Strategy};
use super::{INPUT_CAP, repair};
use crate::interval::Interval;
use crate::model::{Block, Model, ROOT, Var};
use crate::number::Number::Int;
use crate::state::{ANY_ROW, Table};
use crate::value::Value;
use twinfall_core::choice::Choices;

/// A value that a variable is to have in one of its rows, or in all of them if `row` is `None`.
/// A single letter replaces every letter of a word.
#[derive(Clone)]
pub struct Override {
    pub var: Var,
    pub row: Option<usize>,
    pub value: Value,
}

impl Override {
    pub fn in_row(var: Var, row: usize, value: impl Into<Value>) -> Self {
        Self { var, row: Some(row), value: value.into() }
    }

    pub fn everywhere(var: Var, value: impl Into<Value>) -> Self {
        Self { var, row: None, value: value.into() }
    }
}

struct Mender<'a> {
    old: &'a Table,
    overrides: &'a [Override],
    /// For each block, the old row that the current row is made from.
    rows: Vec<usize>,
    /// How often the current row has failed.
    failures: usize,
    choices: Choices<'static>,
}

/// Builds a valid input from the values in `old`, with `overrides` applied. Each value moves only
/// as far as the rules demand. A list or `repeat` that gets shorter loses its last rows, and one
/// that gets longer repeats its rows.
pub fn mend<'m>(model: &'m Model, old: &Table, overrides: &[Override]) -> Option<Generated<'m>> {
    let mut rows = vec![ANY_ROW; model.blocks.len()];
    rows[ROOT] = 0;
    let mut mender = Mender { old, overrides, rows, failures: 0, choices: Choices::seeded(0, 0) };
    let limits = AttemptLimits { most_bytes: 4 * INPUT_CAP, ..AttemptLimits::FULL };
    build(model, &mut mender, limits).ok()
}

impl Mender<'_> {
    fn old_value(&self, input: &PartialInput<'_>, var: Var) -> Option<Value> {
        let row = self.rows[input.state.model.vars[var].block];
        let given =
            self.overrides.iter().find(|it| it.var == var && it.row.is_none_or(|it| it == row));
        match (given.map(|it| &it.value), self.old.values[var].get(row)) {
            (Some(Value::Letter(letter)), Some(old)) => {
                Some(Value::word(vec![*letter; old.letters().len()]))
            }
            (given, old) => given.or(old).cloned(),
        }
    }
}

impl Strategy for Mender<'_> {
    const MAX_ROW_TRIES: usize = 4;

    fn begin_row(&mut self, input: &mut PartialInput<'_>, block: Block, failures: usize) {
        let group = self.old.groups[block].get(self.rows[input.state.model.blocks[block].parent]);
        let all = 0..self.old.row_count(block);
        let rows = group.map(|it| it.rows.clone()).filter(|it| !it.is_empty()).unwrap_or(all);
        let offset = input.state.position(block).0.checked_rem(rows.len());
        self.rows[block] = offset.map_or(ANY_ROW, |it| rows.start + it);
        self.failures = failures;
    }

    fn line(&mut self, input: &mut PartialInput<'_>, choice: Var, _: usize) -> usize {
        self.old_value(input, choice).and_then(|it| Some(it.number()?.count())).unwrap_or(0)
    }

    fn value(&mut self, input: &mut PartialInput<'_>, range: Interval) -> Option<Value> {
        let info = &input.state.model.vars[input.var];
        let old = self.old_value(input, input.var).unwrap_or(Value::Absent);
        if info.is_text {
            let length = range.nearest(old.letters().len().into()).count().min(INPUT_CAP);
            let class = *info.patterns.first()?.pattern.classes().first()?;
            let filler = old.letters().last().or(class.letters.first())?;
            let letters = old.letters().iter().chain(std::iter::repeat(filler));
            let mut letters: Vec<_> = letters.copied().take(length).collect();
            // A rule about a fixed position, such as a maze's goal, is most often about the last letter.
            let mut lasts = class.letters.iter().take(Self::MAX_ROW_TRIES);
            loop {
                let word = Value::word(letters.clone());
                if input.accepts_word(&word, &range) {
                    return Some(word);
                }
                *letters.last_mut()? = *lasts.next()?;
            }
        }
        // A row may have failed because it equals an earlier row, so each retry adds 1 to its
        // numbers.
        let wanted =
            range.nearest(&old.number().cloned().unwrap_or(Int(0)) + &self.failures.into());
        repair::nearest_valid(input, wanted, range, &mut self.choices).map(Value::Number)
    }
}
