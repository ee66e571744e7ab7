//! Makes the valid input that is nearest to an edited one.

use super::{Chooser, Draft, Effort, INPUT_CAP, make, repair};
use crate::interval::Interval;
use crate::model::{Block, Model, ROOT, Var};
use crate::number::Number::Int;
use crate::state::{ANY_ROW, Table};
use crate::value::Value;
use twinfall_core::choice::Choices;

/// A number that a variable is to have in one of its rows, or in all. For a text, it is the one letter to spell it with.
#[derive(Clone)]
pub struct Wish {
    pub var: Var,
    pub row: Option<usize>,
    pub value: Value,
}

struct Mender<'a> {
    old: &'a Table,
    wishes: &'a [Wish],
    /// For each block, the old row that the current one stands for.
    rows: Vec<usize>,
    tries: usize,
    choices: Choices<'static>,
}

/// Each value moves only as far as the rules make it. A group that gets shorter loses its last rows,
/// and one that gets longer goes through its rows again.
pub fn mend<'m>(model: &'m Model, old: &Table, wishes: &[Wish]) -> Option<Draft<'m>> {
    let mut rows = vec![ANY_ROW; model.blocks.len()];
    rows[ROOT] = 0;
    make(
        model,
        &mut Mender { old, wishes, rows, tries: 0, choices: Choices::seeded(0, 0) },
        Effort { most_bytes: 4 * INPUT_CAP, ..Effort::FULL },
    )
    .ok()
}

impl Mender<'_> {
    fn old_value(&self, draft: &Draft<'_>, var: Var) -> Option<Value> {
        let row = self.rows[draft.state.model.vars[var].block];
        let wish = self.wishes.iter().find(|it| it.var == var && it.row.is_none_or(|it| it == row));
        match (wish.map(|it| &it.value), self.old.values[var].get(row)) {
            (Some(Value::Letter(letter)), Some(old)) => {
                Some(Value::word(vec![*letter; old.letters().len()]))
            }
            (wish, old) => wish.or(old).cloned(),
        }
    }
}

impl Chooser for Mender<'_> {
    const TRIES: usize = 4;

    fn begin_row(&mut self, draft: &mut Draft<'_>, block: Block, tries: usize) {
        let group = self.old.groups[block].get(self.rows[draft.state.model.blocks[block].parent]);
        let all = 0..self.old.groups[block].last().map_or(0, |it| it.rows.end);
        let rows = group.map(|it| it.rows.clone()).filter(|it| !it.is_empty()).unwrap_or(all);
        let offset = draft.state.position(block).0.checked_rem(rows.len());
        self.rows[block] = offset.map_or(ANY_ROW, |it| rows.start + it);
        self.tries = tries;
    }

    fn line(&mut self, draft: &mut Draft<'_>, choice: Var, _: usize) -> usize {
        self.old_value(draft, choice).and_then(|it| Some(it.number()?.count())).unwrap_or(0)
    }

    fn value(&mut self, draft: &mut Draft<'_>, var: Var, range: Interval) -> Option<Value> {
        let (old, info) =
            (self.old_value(draft, var).unwrap_or(Value::Absent), &draft.state.model.vars[var]);
        if info.is_text {
            let length = range.nearest(old.letters().len().into()).count().min(INPUT_CAP);
            let class = *info.patterns.first()?.pattern.classes().first()?;
            let filler = old.letters().last().or(class.letters.first())?;
            let letters = old.letters().iter().chain(std::iter::repeat(filler));
            let mut letters: Vec<_> = letters.copied().take(length).collect();
            // A rule about a fixed place, such as a maze's goal, is most often about the last one.
            let mut lasts = class.letters.iter().take(Self::TRIES);
            loop {
                let word = Value::word(letters.clone());
                if draft.accepts_word(var, &word, &range) {
                    return Some(word);
                }
                *letters.last_mut()? = *lasts.next()?;
            }
        }
        // A row that came twice moves on to the next values.
        let wish = range.nearest(&old.number().cloned().unwrap_or(Int(0)) + &self.tries.into());
        let Some(objection) = draft.objection(var, &Value::Number(wish.clone())) else {
            return Some(Value::Number(wish));
        };
        repair::number(draft, var, wish, objection, range, &mut self.choices).map(Value::Number)
    }
}
