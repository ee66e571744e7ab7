//! A random search for a shorter failure, for when the shrinking passes are stuck.

use crate::edits::document::Document;
use crate::edits::edit::Ids;
use crate::edits::editor::{Case, Editor, FEW_WORDS, size_at};
use crate::edits::lexer::Number;
use crate::edits::passes::Passes;
use std::rc::Rc;
use twinfall_core::choice::Choices;

const REROLLS: usize = 6000;
const REROLL_CALLS: u64 = 1000;

impl Passes<'_, '_> {
    /// Deletes random elements and redraws some of the other words, until that gives a shorter
    /// failure or the tries run out. Returns whether it found one.
    pub fn reroll(&mut self) -> bool {
        self.shrinker.start_pass("reroll");
        let (editor, best) = (self.editor, self.best());
        if best.len() > FEW_WORDS || self.is_large() {
            return false;
        }
        let mut choices = Choices::seeded(0, best.text.bytes.len() as u64);
        let (last_call, bytes) = (self.shrinker.calls() + REROLL_CALLS, best.text.bytes.len());
        for _ in 0..REROLLS {
            if self.shrinker.calls() >= last_call || self.shrinker.is_spent() {
                break;
            }
            let mut case = Rc::clone(&best);
            for _ in 0..choices.between(1..=3) {
                case = delete_any(editor, &case, &mut choices).unwrap_or(case);
            }
            let share = choices.pick(&[1, 2, 4, 8]);
            let redrawn = (0..case.len()).filter_map(|word| {
                choices
                    .chance(share, 8)
                    .then(|| Some((word, redraw(editor, &case, word, &mut choices)?)))?
            });
            if self
                .offer(|| editor.replace(&case, redrawn).filter(|it| it.text.bytes.len() < bytes))
            {
                return true;
            }
        }
        false
    }
}

pub fn delete_any(
    editor: Editor<'_>,
    document: &Document,
    choices: &mut Choices<'_>,
) -> Option<Case> {
    let sizes = editor.sizes(document);
    let free: Vec<_> =
        (0..document.sequences.len()).filter(|&it| document.sequences[it].is_free).collect();
    let chosen = choices.below(sizes.len() + free.len() + 1);
    let mut one_of =
        |length: usize| (length > 1).then(|| choices.below(length)).map(|at| at..at + 1);
    match sizes.get(chosen) {
        Some(&size) => {
            let run = one_of(size_at(document, size))?;
            editor
                .remove(document, size, run.clone(), choices.pick(&Ids::ALL))
                .or_else(|| editor.remove(document, size, run, Ids::Shift))
        }
        None => {
            let sequence = *free.get(chosen - sizes.len())?;
            editor.delete(document, sequence, one_of(document.sequences[sequence].len())?)
        }
    }
}

fn redraw(
    editor: Editor<'_>,
    document: &Document,
    word: usize,
    choices: &mut Choices<'_>,
) -> Option<Vec<u8>> {
    let column = &editor.columns[document.place(word).slot];
    if column.is_count {
        return None;
    }
    let Some((value, places)) = editor.number(document, word) else {
        let letters: Vec<_> = column.alphabet.iter().collect();
        let mut text = document.text.word(word).to_vec();
        let at = choices.below(text.len());
        // A literal word has no letters to choose from.
        text[at] = *letters.get(choices.below(letters.len().max(1)))?;
        return Some(text);
    };
    let bound =
        column.id_of.and_then(|slot| document.words_of(slot).take_while(|&it| it < word).last());
    let reach =
        bound.map_or(choices.pick(&[2, 4, 9, 9, 99]), |bound| size_at(document, bound).min(99));
    let unit = 10i128.pow(places.into());
    let step = if unit == 1 || value % unit == 0 || choices.chance(1, 2) { unit } else { 1 };
    let offset = choices.between(0..=reach) as i128 * step;
    let new = match choices.below(8) {
        0 => value - step,
        1 if column.least < 0 => -offset,
        _ => column.simplest() / step * step + offset,
    };
    Some(Number::write(
        new.clamp(
            column.least,
            bound.map_or(column.most, |it| size_at(document, it) as i128).max(column.least),
        ),
        places,
    ))
}
