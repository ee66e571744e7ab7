//! Chooses words: their lengths, their shapes, and the letters that the rules ask for.

use super::Random;
use crate::generate::partial::PartialInput;
use crate::generate::selection::{Aspect, is_column};
use crate::generate::shapes::draw;
use crate::generate::shapes::grids::Grid;
use crate::generate::shapes::words::{
    Alphabet, LIKE_EARLIER, ONE_LETTER, RANDOM, WORDS, Word, balanced_brackets, like_earlier,
};
use crate::generate::{INPUT_CAP, repair};
use crate::interval::Interval;
use crate::model::{Kind, Slot};
use crate::number::Number::Int;
use crate::pattern::Class;
use crate::state::State;
use crate::value::Value;
use twinfall_core::choice::ChoicesExt;

const MAX_WORD_TRIES: usize = 12;
/// A list of this many distinct words or more gets random ones, because shapes would repeat.
const MIN_MANY_WORDS: usize = 200;
/// If a pattern has several parts and its words are no longer than this, each part draws its own length.
const MAX_SHORT_WORD: usize = 24;

/// How the words of one group are built.
#[derive(Clone)]
pub struct WordSettings {
    alphabet: Alphabet,
    /// An index into `WORDS`. With `None`, each word draws its own shape.
    shape: Option<usize>,
    /// A recipe selects the shape, so nothing else may replace it.
    is_selected: bool,
    grid: Option<Grid>,
    /// The letters that a rule counts, such as a maze's start, each with a row that it should be in.
    counted: Vec<(char, usize)>,
    /// The counted letters are put only where they are needed.
    avoids_counted: bool,
    must_balance: bool,
}

/// Leaves out the brackets of an expression that have no partner.
fn without_unmatched_brackets(letters: &[char]) -> Vec<char> {
    let (mut is_kept, mut open) = (vec![true; letters.len()], Vec::new());
    for (at, &letter) in letters.iter().enumerate() {
        if let Some(kind) = "([{".find(letter) {
            open.push((at, kind));
        } else if let Some(kind) = ")]}".find(letter) {
            is_kept[at] = open.pop_if(|it| it.1 == kind).is_some();
        }
    }
    open.iter().for_each(|it| is_kept[it.0] = false);
    letters.iter().zip(is_kept).filter(|it| it.1).map(|it| *it.0).collect()
}

/// If a list has many words that must differ, the least length at which twice as many words exist.
fn least_distinct_length(state: &State<'_>, slot: Slot, class: &Class) -> Option<usize> {
    let (model, count) = (state.model, state.position(state.model.slots[slot].scope).1);
    let is_distinct = model.properties.iter().any(|it| it.slots == [slot] && it.forbids_repeats());
    let too_short = (2 * count).checked_ilog(class.letters.len())?;
    (is_distinct && count >= MIN_MANY_WORDS).then_some(too_short as usize + 1)
}

impl Random<'_, '_> {
    pub(super) fn choose_word_settings(&mut self, state: &State<'_>, slot: Slot) {
        let (model, info) = (self.model, &self.model.slots[slot]);
        let (rows, letters) = (state.position(info.scope).1, repair::counted_letters(model, slot));
        // A rule about single letters often asks for a frame of walls around a grid.
        let may_have_frame = rows > 2 && repair::letter_rules(model, slot).next().is_some();
        let mut kinds = info.varying.iter().map(|&it| &model.constraints[it].node.kind);
        let must_balance = kinds.any(|it| matches!(it, Kind::Brackets(_)));
        let settings = if let Some(shape) = self.selected(slot, Aspect::Word) {
            let grid = Grid::of_recipe(self.selected(slot, Aspect::Grid).unwrap_or(0), false);
            // The first symbol of a grid is its floor, but `#` sorts before the usual letters for floor.
            let mut classes = info.patterns.iter().flat_map(|it| it.pattern.classes());
            let is_wall_first = classes.any(|it| matches!(it.letters.first(), Some('#' | '*')));
            let is_reversed =
                self.is_shaped(slot, Aspect::Alphabet) != (grid.is_some() && is_wall_first);
            // A start and a goal lie far apart.
            let margin = usize::from(may_have_frame);
            let far_rows = [margin, rows - 1 - margin].into_iter().cycle();
            WordSettings {
                alphabet: Alphabet::of_recipe(is_reversed),
                shape: Some(shape),
                is_selected: shape != RANDOM,
                grid,
                counted: letters.into_iter().zip(far_rows).collect(),
                avoids_counted: true,
                must_balance,
            }
        } else {
            let choices = &mut *self.choices;
            let with_row = |letter| {
                if may_have_frame && choices.chance(7, 8) {
                    return (letter, choices.between(1..=rows - 2));
                }
                let any = choices.below(rows);
                (letter, choices.pick(&[0, rows - 1, any, any]))
            };
            let is_grid = is_column(model, slot)
                && info.patterns.iter().any(|it| it.pattern.fixed_by().is_some());
            WordSettings {
                counted: letters.into_iter().map(with_row).collect(),
                alphabet: if choices.chance(3, 4) {
                    self.usual_alphabet
                } else {
                    Alphabet::any(choices)
                },
                shape: choices.chance(1, 2).then(|| draw(choices, WORDS)),
                is_selected: false,
                grid: (is_grid && choices.chance(2, 3)).then(|| Grid::any(choices)),
                avoids_counted: choices.chance(3, 4),
                must_balance,
            }
        };
        self.settings[slot].words = Some(settings);
    }

    pub(super) fn word(
        &mut self,
        input: &mut PartialInput<'_>,
        slot: Slot,
        lengths: Interval,
    ) -> Option<Value> {
        let (info, row) = (&self.model.slots[slot], self.rows[self.model.slots[slot].scope]);
        let (rule, counts) = input.patterns(slot).into_iter().next()?;
        let mut settings = self.settings[slot].words.clone()?;
        let repeated = row.original.map(|it| input.state.table.values[slot][it].clone());
        let is_valid = |it: &Value| *it != Value::Absent && input.accepts_word(slot, it, &lengths);
        if let Some(word) = repeated.filter(is_valid) {
            return Some(word);
        }
        let parts = rule.pattern.classes();
        let distinct_length =
            parts.last().and_then(|it| least_distinct_length(&input.state, slot, it));
        let position = input.state.position(info.scope).0;
        let wanted_here = |&(letter, row)| (letter, settings.avoids_counted && row == position);
        let counted = Vec::from_iter(settings.counted.iter().map(wanted_here));
        for failures in 0..MAX_WORD_TRIES {
            if failures + row.failures > 1 || (distinct_length.is_some() && !settings.is_selected) {
                settings.alphabet = Alphabet::any(self.choices);
                (settings.alphabet.symbols, settings.shape) =
                    (256, distinct_length.map(|_| RANDOM));
                (settings.grid, settings.is_selected) = (None, false);
            }
            let (least, most) = if lengths.high <= Int(MAX_SHORT_WORD as i64) && parts.len() > 1 {
                (lengths.low.count(), lengths.high.count())
            } else {
                let wanted = match distinct_length {
                    // Under a bound on the total length, long words would leave the later ones too short.
                    Some(least) if !info.varying.is_empty() => least.into(),
                    least => self.size(input, slot, &lengths).max(least.unwrap_or(0).into()),
                };
                let mut length = lengths.nearest(wanted).count();
                if settings.must_balance && info.has_only_brackets() && length % 2 == 1 {
                    length = lengths.nearest((length + 1).into()).count() & !1;
                }
                (length, length)
            };
            if most > 2 * INPUT_CAP {
                return None;
            }
            // Some words repeat the pattern's parts a few times each, and others many times.
            let has_short_parts = most > MAX_SHORT_WORD && self.choices.chance(3, 4);
            let classes = rule.pattern.expand(&counts, (least, most), &mut |count| {
                self.choices.below(if has_short_parts { count.min(12) } else { count })
            });
            let mut letters = self.shaped_letters(&input.state, slot, &settings, &classes);
            repair::fix_counts(
                &mut input.state,
                slot,
                &mut letters,
                &classes,
                &counted,
                self.choices,
            );
            let mut word =
                repair::fix_letters(&mut input.state, slot, Value::word(letters), &classes);
            if settings.must_balance && !info.has_only_brackets() {
                word = Value::word(without_unmatched_brackets(word.letters()));
            }
            if input.accepts_word(slot, &word, &lengths) {
                return Some(word);
            }
            let broken = input.broken_constraint(slot, &word);
            let named =
                broken.and_then(|it| repair::named_value(&mut input.state, slot, it, self.choices));
            if let Some(word) = named.filter(|it| input.accepts_word(slot, it, &lengths)) {
                return Some(word);
            }
        }
        None
    }

    /// One letter from each of `classes`.
    fn shaped_letters(
        &mut self,
        state: &State<'_>,
        slot: Slot,
        settings: &WordSettings,
        classes: &[&Class],
    ) -> Vec<char> {
        let (info, choices, length) = (&self.model.slots[slot], &mut *self.choices, classes.len());
        let Some(&first) = classes.first() else { return Vec::new() };
        let (letters, position) = (&first.letters[..], state.position(info.scope));
        let shape = settings.shape.unwrap_or_else(|| draw(choices, WORDS));
        let word = Word { length, letters, symbols: settings.alphabet.symbols, row: position.0 };
        let symbols = match settings.grid {
            Some(grid) => grid.row(position, length).collect(),
            // A single letter has no shape, so it is random, and its list varies.
            None if length == 1 && shape != ONE_LETTER && !settings.is_selected => {
                (WORDS[RANDOM].build)(choices, word)
            }
            None => (WORDS[shape].build)(choices, word),
        };
        let has_brackets = !settings.is_selected
            && ((settings.must_balance && info.has_only_brackets())
                || (letters.contains(&'(') && letters.len() < 9 && choices.chance(1, 3)));
        // These letters take the place of the symbols wherever the pattern allows them.
        let preferred = match self.last_word.as_ref().map(Value::letters) {
            _ if has_brackets => balanced_brackets(choices, length, letters),
            Some(earlier @ [_, ..]) if shape == LIKE_EARLIER && settings.grid.is_none() => {
                like_earlier(choices, earlier, length)
            }
            _ => Vec::new(),
        };
        let is_avoided =
            |letter| settings.avoids_counted && settings.counted.iter().any(|it| it.0 == letter);
        let uncounted = Vec::from_iter(letters.iter().copied().filter(|&it| !is_avoided(it)));
        let letter = |(at, &class): (usize, &&Class)| {
            let is_like_first = std::ptr::eq(class, first) && !uncounted.is_empty();
            let all = if is_like_first { &uncounted } else { &class.letters };
            let preferred = preferred.get(at).filter(|it| class.letters.binary_search(it).is_ok());
            let letter =
                preferred.copied().unwrap_or_else(|| settings.alphabet.letter(all, symbols[at]));
            // A space at either end of a line is easily lost.
            if letter == ' ' && (at == 0 || at + 1 == length) { all[all.len() - 1] } else { letter }
        };
        classes.iter().enumerate().map(letter).collect()
    }
}
