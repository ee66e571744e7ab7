//! Shrinking passes over a document.

use super::document::Document;
use super::edit::{Edit, Ids};
use super::layout::{Layout, Slot};
use super::lexer::Number;
use super::rules::Rules;
use super::value_rules::Column;
use crate::choice::Choices;
use crate::shrink::Shrinker;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

const MODES: [Ids; 5] = [Ids::Contract, Ids::Shift, Ids::Rank, Ids::Drop, Ids::Keep];
/// Words are simplified one by one only among the first this many.
const FEW_WORDS: usize = 200;
const REROLLS: usize = 6000;
const REROLL_CALLS: u64 = 1000;

type Case = Rc<Document>;

pub struct Passes<'a, 'b> {
    pub shrinker: &'a mut Shrinker<'b, Case>,
    pub layout: &'a Layout,
    pub rules: &'a Rules,
    pub has_validator: bool,
}

/// Builds edited documents.
#[derive(Clone, Copy)]
struct Editor<'a> {
    layout: &'a Layout,
    columns: &'a [Column],
}

impl Editor<'_> {
    /// The words that count things or bound ids.
    fn sizes(self, document: &Document) -> Vec<usize> {
        let is_size = |slot: Slot| {
            self.columns[slot].is_count || self.columns.iter().any(|it| it.id_of == Some(slot))
        };
        let is_size: Vec<_> = (0..self.columns.len()).map(is_size).collect();
        (0..document.places.len())
            .filter(|&word| is_size[document.places[word].slot])
            .take(FEW_WORDS)
            .collect()
    }

    fn remove(
        self,
        document: &Document,
        size: usize,
        run: Range<usize>,
        mode: Ids,
    ) -> Option<Case> {
        let mut edit = Edit::new(document);
        edit.remove(self.columns, size, run, mode)?;
        edit.finish(self.layout)
    }

    fn delete(self, document: &Document, sequence: usize, run: Range<usize>) -> Option<Case> {
        let mut edit = Edit::new(document);
        edit.delete(document.sequences.get(sequence)?, run);
        edit.finish(self.layout)
    }

    fn replace(
        self,
        document: &Document,
        words: impl IntoIterator<Item = (usize, Vec<u8>)>,
    ) -> Option<Case> {
        let mut edit = Edit::new(document);
        words.into_iter().for_each(|(word, text)| edit.replace(word, text));
        edit.finish(self.layout)
    }

    /// A number in its slot's units, or `None` for text. In the plain layout a word speaks for itself.
    fn number(self, document: &Document, word: usize) -> Option<(i128, u8)> {
        let number = document.text.words[word].number?;
        let places = if self.layout.is_plain {
            number.places
        } else {
            self.columns[document.places[word].slot].places?
        };
        Some((number.scaled(places), places))
    }

    fn set(
        self,
        document: &Document,
        words: impl IntoIterator<Item = (usize, i128)>,
    ) -> Option<Case> {
        let write =
            |(word, value)| Some((word, Number::write(value, self.number(document, word)?.1)));
        self.replace(document, words.into_iter().filter_map(write))
    }
}

fn size_of(document: &Document, word: usize) -> usize {
    document.text.integer(word).and_then(|size| size.try_into().ok()).unwrap_or(0)
}

impl<'a> Passes<'a, '_> {
    fn editor(&self) -> Editor<'a> {
        Editor { layout: self.layout, columns: &self.rules.columns }
    }

    fn best(&self) -> Case {
        Rc::clone(self.shrinker.best())
    }

    fn offer(&mut self, case: Option<Case>) -> bool {
        case.is_some_and(|case| self.shrinker.try_case(case))
    }

    pub fn shrink(&mut self) {
        let Self { layout, rules, has_validator, .. } = *self;
        self.shrinker.repeat(|shrinker| {
            shrinker.repeat(|shrinker| {
                let mut passes = Passes { shrinker, layout, rules, has_validator };
                passes.delete_counted();
                passes.delete_uncounted();
                passes.shorten_text();
            });
            let mut passes = Passes { shrinker, layout, rules, has_validator };
            passes.lower_columns();
            passes.lower_numbers();
            passes.simplify_text();
        });
    }

    /// A size comes before all that it counts, so its own place stays while those go.
    fn delete_counted(&mut self) {
        let editor = self.editor();
        for ordinal in 0..FEW_WORDS {
            let Some(&size) = editor.sizes(&self.best()).get(ordinal) else { break };
            for mode in MODES {
                // A bound that counts nothing may be huge, and is lowered as a number instead.
                let length =
                    |case: &Case| Some(size_of(case, size)).filter(|&it| it < 1 << 24).unwrap_or(0);
                if editor.remove(&self.best(), size, 0..0, mode).is_some() {
                    self.shrinker
                        .try_runs(length, |case, run| editor.remove(case, size, run, mode));
                }
            }
        }
    }

    fn delete_uncounted(&mut self) {
        let editor = self.editor();
        for sequence in 0..FEW_WORDS {
            let best = self.best();
            let Some(own) = best.sequences.get(sequence) else { break };
            // With a validator, even a length that never varied is worth a try.
            if own.is_free || (self.has_validator && own.ties.is_empty()) {
                let least = usize::from(!self.has_validator);
                let length = |case: &Case| case.sequences.get(sequence).map_or(0, |it| it.len());
                self.shrinker.try_runs(length, |case, run| {
                    (run.len() + least <= length(case))
                        .then(|| editor.delete(case, sequence, run))?
                });
            }
        }
    }

    /// The words of text, and not of numbers.
    fn texts(&self) -> Vec<usize> {
        let (editor, best) = (self.editor(), self.best());
        (0..best.places.len()).filter(|&word| editor.number(&best, word).is_none()).collect()
    }

    /// Deletes letters from all the texts of one length, which may be a grid, and then from each.
    fn shorten_text(&mut self) {
        let (editor, best) = (self.editor(), self.best());
        let mut free = self.texts();
        free.retain(|&word| editor.columns[best.places[word].slot].length_from.is_none());
        let length = |word: usize| best.text.word(word).len();
        let alike = free.chunk_by(|&a, &b| length(a) == length(b)).filter(|alike| alike.len() > 1);
        for words in alike.chain(free.chunks(1)).take(FEW_WORDS) {
            self.shrinker.try_runs(
                |case| case.text.word(words[0]).len(),
                |case, run| {
                    let mut edit = Edit::new(case);
                    words.iter().for_each(|&word| edit.delete_letters(word, run.clone()));
                    edit.finish(editor.layout).filter(|it| it.places.len() == case.places.len())
                },
            );
        }
    }

    /// Turns letters into the first of their alphabet, in runs over all the texts of a slot.
    fn simplify_text(&mut self) {
        let (editor, texts) = (self.editor(), self.texts());
        for (slot, column) in editor.columns.iter().enumerate() {
            let best = self.best();
            let words = texts.iter().filter(|&&word| best.places[word].slot == slot);
            let letters: Vec<_> = words
                .flat_map(|&word| (0..best.text.word(word).len()).map(move |at| (word, at)))
                .collect();
            for &simple in column.alphabet.iter().take(2) {
                self.shrinker.try_runs(
                    |_| letters.len(),
                    |case, run| {
                        let change = |own: &[(usize, usize)]| {
                            let mut text = case.text.word(own[0].0).to_vec();
                            own.iter().for_each(|&(_, at)| text[at] = text[at].min(simple));
                            (own[0].0, text)
                        };
                        editor.replace(case, letters[run].chunk_by(|a, b| a.0 == b.0).map(change))
                    },
                );
            }
        }
    }

    /// The numbers that count nothing.
    fn values(&self) -> Vec<usize> {
        let (editor, best) = (self.editor(), self.best());
        let is_value = |&word: &usize| {
            editor.number(&best, word).is_some() && !editor.columns[best.places[word].slot].is_count
        };
        (0..best.places.len()).filter(is_value).collect()
    }

    /// The lowest value worth trying. A validator may allow less than the samples had.
    fn floor(&self, slot: Slot) -> i128 {
        if self.has_validator { 0 } else { self.rules.columns[slot].simplest() }
    }

    /// Lowers many numbers at once: to the simplest value, or to their ranks, which keeps their order.
    fn lower_columns(&mut self) {
        let (editor, values, best) = (self.editor(), self.values(), self.best());
        let of_slot =
            |slot| values.iter().copied().filter(|&word| best.places[word].slot == slot).collect();
        let all = std::iter::once(values.clone());
        for words in all
            .chain((0..editor.columns.len()).map(of_slot))
            .filter(|words: &Vec<usize>| words.len() > 1)
        {
            let simplest = editor.columns[best.places[words[0]].slot].simplest();
            let value = |case: &Case, word| editor.number(case, word).map_or(0, |it| it.0);
            let case = self.best();
            let sizes = Vec::from_iter(
                words.iter().map(|&word| value(&case, word).abs()).collect::<BTreeSet<_>>(),
            );
            let rank = |&word: &usize| {
                let rank = sizes.partition_point(|&it| it < value(&case, word).abs()) as i128;
                (
                    word,
                    value(&case, word).signum()
                        * (rank + simplest.abs().max(i128::from(sizes[0] > 0))),
                )
            };
            self.offer(editor.set(&case, words.iter().map(rank)));
            self.shrinker.try_runs(
                |_| words.len(),
                |case, run| editor.set(case, words[run].iter().map(|&word| (word, simplest))),
            );
            for divisor in [1000, 10, 2] {
                let divided = |case: Case| {
                    editor
                        .set(&case, words.iter().map(|&word| (word, value(&case, word) / divisor)))
                };
                while self.offer(divided(self.best())) {}
            }
        }
    }

    /// Lowers each number together with its equals, and then alone.
    fn lower_numbers(&mut self) {
        let (editor, values) = (self.editor(), self.values());
        let values = &values[..values.len().min(FEW_WORDS)];
        for (&word, with_equals) in values.iter().flat_map(|word| [(word, true), (word, false)]) {
            let best = self.best();
            let Some((value, _)) = editor.number(&best, word) else { continue };
            let is_equal = |&other: &usize| best.text.word(other) == best.text.word(word);
            let words: Vec<_> = if with_equals {
                values.iter().copied().filter(is_equal).collect()
            } else {
                vec![word]
            };
            if words[0] != word || (with_equals && words.len() == 1) {
                continue;
            }
            let slot = best.places[word].slot;
            let (floor, column) = (self.floor(slot), &editor.columns[slot]);
            let to = |case: &Case, value: i128| {
                editor.set(case, words.iter().map(|&word| (word, value)))
            };
            // Bisection misses a small value when the failure comes and goes.
            let step = column.step * if value < floor { -1 } else { 1 };
            let small =
                (0..10).map(|it| floor + it * step).chain([-value]).filter(|&it| it != value);
            let members = column
                .members
                .iter()
                .flatten()
                .map(|it| editor.replace(&best, words.iter().map(|&word| (word, it.clone()))));
            if !small.map(|value| to(&best, value)).chain(members).any(|case| self.offer(case)) {
                let steps = usize::try_from((value - floor) / step).unwrap_or(0);
                self.shrinker.try_lower(0, steps, |case, steps| {
                    to(case, value - (value - floor) / step * step + steps as i128 * step)
                });
            }
        }
    }

    /// A fresh search below the current size: deletes something and draws some of the rest anew.
    pub fn reroll(&mut self) -> bool {
        let (editor, best) = (self.editor(), self.best());
        if best.places.len() > FEW_WORDS {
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
            let redrawn = (0..case.places.len()).filter_map(|word| {
                choices
                    .chance(share, 8)
                    .then(|| Some((word, redraw(editor, &case, word, &mut choices)?)))?
            });
            if self.offer(editor.replace(&case, redrawn).filter(|it| it.text.bytes.len() < bytes)) {
                return true;
            }
        }
        false
    }
}

fn delete_any(editor: Editor<'_>, document: &Document, choices: &mut Choices<'_>) -> Option<Case> {
    let sizes = editor.sizes(document);
    let free: Vec<_> =
        (0..document.sequences.len()).filter(|&it| document.sequences[it].is_free).collect();
    let chosen = choices.below(sizes.len() + free.len() + 1);
    let mut one_of =
        |length: usize| (length > 1).then(|| choices.below(length)).map(|at| at..at + 1);
    match sizes.get(chosen) {
        Some(&size) => {
            let run = one_of(size_of(document, size))?;
            editor
                .remove(document, size, run.clone(), choices.pick(&MODES))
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
    let column = &editor.columns[document.places[word].slot];
    if column.is_count {
        return None;
    } else if let Some(members) = &column.members {
        return members.iter().nth(choices.below(members.len())).cloned();
    }
    let Some((value, places)) = editor.number(document, word) else {
        let letters: Vec<_> = column.alphabet.iter().copied().collect();
        let mut text = document.text.word(word).to_vec();
        let at = choices.below(text.len());
        text[at] = choices.pick(&letters);
        return Some(text);
    };
    let bound =
        column.id_of.and_then(|slot| document.words_of(slot).take_while(|&it| it < word).last());
    let reach =
        bound.map_or(choices.pick(&[2, 4, 9, 9, 99]), |bound| size_of(document, bound).min(99));
    let offset = choices.between(0..=reach) as i128 * column.step;
    let new = match choices.below(8) {
        0 => value - column.step,
        1 if column.least < 0 => -offset,
        _ => column.simplest() + offset,
    };
    Some(Number::write(
        new.clamp(
            column.least,
            bound.map_or(column.most, |it| size_of(document, it) as i128).max(column.least),
        ),
        places,
    ))
}
