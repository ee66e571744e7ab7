//! A random search for a shorter failure, for when the shrinking passes are stuck.

use crate::edits::document::Document;
use crate::edits::edit::Ids;
use crate::edits::editor::{Case, Editor, MAX_WORDS_TRIED, Target, size_at};
use crate::edits::lexer::Number;
use crate::edits::passes::Passes;
use std::rc::Rc;
use twinfall_core::choice::{Choices, ChoicesExt};
use twinfall_core::shrink::ShrinkerExt;

const MAX_ATTEMPTS: usize = 6000;
const MAX_RUNS: u64 = 1000;

impl Passes<'_, '_> {
    /// Deletes random elements and redraws some of the other words, until that gives a shorter
    /// failure or the tries run out. Returns whether it found one.
    pub fn search_randomly(&mut self) -> bool {
        self.shrinker.start_pass("search_randomly");
        let (editor, best) = (self.editor, self.best());
        if best.len() > MAX_WORDS_TRIED || self.is_large() {
            return false;
        }
        let mut choices = Choices::seeded(0, best.text.bytes.len() as u64);
        let (last_call, bytes) = (self.shrinker.calls() + MAX_RUNS, best.text.bytes.len());
        for _ in 0..MAX_ATTEMPTS {
            if self.shrinker.calls() >= last_call || self.shrinker.is_spent() {
                break;
            }
            let mut case = Rc::clone(&best);
            for _ in 0..choices.between(1..=3) {
                case = delete_any(editor, &case, &mut choices).unwrap_or(case);
            }
            let share = choices.pick(&[1, 2, 4, 8]);
            let redrawn = (0..case.len()).filter_map(|word| {
                let is_redrawn = choices.chance(share, 8);
                Some((word, is_redrawn.then(|| redraw(editor, &case, word, &mut choices))??))
            });
            let is_shorter = |it: &Case| it.text.bytes.len() < bytes;
            if self.offer(|| editor.replace(&case, redrawn).filter(is_shorter)) {
                return true;
            }
        }
        false
    }
}

/// Deletes one random element of a random size or sequence, or sometimes nothing.
pub fn delete_any(editor: Editor<'_>, case: &Case, choices: &mut Choices<'_>) -> Option<Case> {
    let sizes = editor.sizes(case).into_iter().map(Target::Size);
    let targets = Vec::from_iter(sizes.chain(case.free_sequences().map(Target::Sequence)));
    let target = *targets.get(choices.below(targets.len() + 1))?;
    let size = if let Target::Size(word) = target { Some(size_at(case, word)) } else { None };
    let at = choices.below(Some(size.unwrap_or(target.length(case))).filter(|&it| it > 1)?);
    let delete = |mode| editor.delete(case, target, at..at + 1, mode);
    size.and_then(|_| delete(choices.pick(&Ids::ALL))).or_else(|| delete(Ids::Shift))
}

fn redraw(
    editor: Editor<'_>,
    document: &Document,
    word: usize,
    choices: &mut Choices<'_>,
) -> Option<Vec<u8>> {
    let column = editor.column(document, word);
    if column.is_count {
        return None;
    }
    let Some((value, places)) = editor.number(document, word) else {
        let mut text = document.text.word(word).to_vec();
        let at = choices.below(text.len());
        // A literal word has no letters to choose from.
        text[at] = *column.alphabet.iter().nth(choices.below(column.alphabet.len().max(1)))?;
        return Some(text);
    };
    let bound =
        column.id_of.and_then(|var| document.words_of(var).take_while(|&it| it < word).last());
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
    let most = bound.map_or(column.most, |it| size_at(document, it) as i128);
    Some(Number::write(new.min(most).max(column.least), places))
}
