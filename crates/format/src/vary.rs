//! Makes a variation of an input: it deletes a few parts, changes a few values and then mends the rest.
//!
//! A variation is likelier than a random input to keep the guarantees that the format does not state.

use crate::edits::editor::Editor;
use crate::edits::random::delete_any;
use crate::format::{Case, Format};
use crate::generate::Override;
use crate::grammar::columns;
use crate::model::{Model, Role, Var};
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::value::Value;
use twinfall_core::choice::Choices;

/// One change adds at most this much to a size.
const MAX_SIZE_GROWTH: usize = 4;

impl Format {
    /// A valid input that differs from `input`, or `None` if the changes that were drawn give none.
    pub fn vary(&self, input: &[u8], choices: &mut Choices<'_>, constants: &[i64]) -> Option<Case> {
        let mut text = input.to_vec();
        let deletions = choices.pick(&[0, 0, 0, 1, 2, 4]);
        if deletions > 0 {
            let editor = Editor { grammar: self, columns: &columns(&self.model) };
            let mut case = self.document(input)?;
            for _ in 0..deletions {
                case = delete_any(editor, &case, choices).unwrap_or(case);
            }
            text = self.written(String::from_utf8(case.text.bytes.clone()).ok()?)?;
        }
        let (table, mut overrides) = (self.table(&text)?, Vec::new());
        let changer = Changer { model: &self.model, table: &table, constants };
        for _ in 0..choices.pick(&[usize::from(deletions == 0), 1, 1, 2, 3, 6]) {
            let var = choices.below(self.model.vars.len().max(1));
            overrides.extend(changer.change(var, choices));
        }
        let text = self.mended(&table, &overrides).filter(|it| it != input)?;
        Some(Case { maxima: self.validate(&text).ok()?, text, obstacle: None })
    }
}

/// Draws small changes to the values of one input.
pub struct Changer<'a> {
    pub model: &'a Model,
    pub table: &'a Table,
    /// The numbers in the programs' sources, which are tried as new values.
    pub constants: &'a [i64],
}

impl Changer<'_> {
    /// Draws one small change to a variable, such as a new value or two rows exchanged.
    pub fn change(&self, var: Var, choices: &mut Choices<'_>) -> Vec<Override> {
        let Some(values) = self.table.values.get(var).filter(|it| !it.is_empty()) else {
            return Vec::new();
        };
        let (info, last) = (&self.model.vars[var], values.len() - 1);
        let [any, other] = [(); 2].map(|()| choices.below(values.len()));
        let row = choices.pick(&[0, last, any, any, any, any]);
        let other = choices.pick(&[other, row.saturating_sub(1), last.min(row + 1)]);
        let siblings = &self.model.block_of(var).vars;
        let copy = |to: (Var, usize), from: (Var, usize)| {
            let value = self.table.values[from.0].get(from.1).filter(|it| **it != Value::Absent);
            value.map(|value| Override::in_row(to.0, to.1, value.clone()))
        };
        let exchange = |a, b| copy(a, b).into_iter().chain(copy(b, a));
        let is_alike = |it: &&Var| **it != var && self.model.vars[**it].is_text == info.is_text;
        let neighbours = Vec::from_iter(siblings.iter().filter(is_alike).copied());
        let value = match choices.below(12) {
            _ if info.role == Role::Counter => None,
            _ if info.role == Role::Choice => Some(choices.below(info.range.count()).into()),
            0 if other != row => return exchange((var, row), (var, other)).collect(),
            1 if other != row => return Vec::from_iter(copy((var, row), (var, other))),
            2 if other != row => {
                return siblings.iter().filter_map(|&it| copy((it, row), (it, other))).collect();
            }
            3 if other != row => {
                return siblings.iter().flat_map(|&it| exchange((it, row), (it, other))).collect();
            }
            4 if !neighbours.is_empty() => {
                return exchange((var, row), (choices.pick(&neighbours), row)).collect();
            }
            5 if !neighbours.is_empty() => {
                return Vec::from_iter(copy((var, row), (choices.pick(&neighbours), row)));
            }
            _ if info.is_text => self.changed_word(var, values[row].letters(), choices),
            _ => values[row].number().map(|old| self.changed_number(var, old, choices).into()),
        };
        Vec::from_iter(value.map(|value| Override { var, row: Some(row), value }))
    }

    fn changed_number(&self, var: Var, old: &Number, choices: &mut Choices<'_>) -> Number {
        let (info, step) = (&self.model.vars[var], Int(choices.pick(&[-1, 1])));
        let others = &self.table.values[choices.below(self.table.values.len())];
        let other = others.get(choices.below(others.len().max(1))).and_then(Value::number);
        let new = match (choices.below(10), other) {
            (0, _) => info.range.low.clone(),
            (1, _) => info.range.high.clone(),
            (2, _) => Int(choices.between(0..=3) as i64),
            (3, _) if !self.constants.is_empty() => Int(choices.pick(self.constants)),
            (4, _) => choices.pick(&[old.half(), old + old, -old]),
            (5, Some(other)) => other.floor(),
            (6, Some(other)) => &other.floor() + &step,
            (7, _) => old + &step.shifted(-(info.made_places() as i64)),
            _ => old + &step,
        };
        info.range.nearest(if info.is_size { new.min(old + &MAX_SIZE_GROWTH.into()) } else { new })
    }

    fn changed_word(&self, var: Var, old: &[char], choices: &mut Choices<'_>) -> Option<Value> {
        let classes = self.model.vars[var].patterns.first()?.pattern.classes();
        let (mut word, last) = (old.to_vec(), old.len().checked_sub(1)?);
        let [any, other] = [(); 2].map(|()| choices.below(old.len()));
        let at = choices.pick(&[0, last, any, any]);
        let letters = &classes.get(choices.below(classes.len().max(1)))?.letters;
        match choices.below(8) {
            0 => word.swap(at, other),
            1 if last > 0 => drop(word.remove(at)),
            2 => word.insert(at, old[other]),
            3 => word[at] = old[other],
            _ => word[at] = choices.pick(letters),
        }
        Some(Value::word(word))
    }
}
