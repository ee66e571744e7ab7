//! Shapes of words.
//!
//! A shape is a row of symbols, and an alphabet turns each symbol into a letter of its place's class.

use super::grids::{Grid, scramble};
use super::numbers::scattered;
use super::random::Random;
use super::recipe::{Place, Spell};
use super::{Draft, repair};
use crate::interval::Interval;
use crate::model::{Kind, ROOT, Var};
use crate::number::Number::Int;
use crate::pattern::Class;
use crate::value::Value;
use twinfall_core::choice::Choices;

const TRIES: usize = 12;
const SHAPES: usize = 14;
pub const PALINDROME: usize = 4;
pub const FIBONACCI: usize = 5;
pub const THUE_MORSE: usize = 6;
pub const RANDOM_SHAPE: usize = 8;
/// So many distinct words cannot all have shapes.
const MANY_WORDS: usize = 200;
/// A pattern of several parts whose words are no longer than this picks its own lengths.
const SHORT: i64 = 24;

#[derive(Clone, Copy)]
pub struct Alphabet {
    /// How many symbols a random word has.
    symbols: usize,
    kind: usize,
    seed: u64,
}

impl Alphabet {
    pub fn any(choices: &mut Choices<'_>) -> Self {
        Self {
            symbols: choices.pick(&[1, 2, 2, 2, 3, 3, 4, 256, 256]),
            kind: choices.below(7),
            seed: choices.draw(u64::MAX),
        }
    }

    fn letter(self, letters: &[char], symbol: usize) -> char {
        let (count, last) = (letters.len(), letters.len() - 1);
        let any = |symbol| (scramble(self.seed, 0) + symbol) % count;
        match self.kind {
            0..=2 => letters[symbol % count],
            3 => letters[last - symbol % count],
            // The alphabet's two ends, and a letter in both of its cases.
            4 if symbol.is_multiple_of(2) => letters[symbol / 2 % count],
            4 => letters[last - symbol / 2 % count],
            5 if symbol % 2 == 1
                && letters.contains(&other_case(letters[any(symbol / 2)]))
                && letters[any(0)].is_alphabetic() =>
            {
                other_case(letters[any(symbol / 2)])
            }
            _ => letters[any(symbol)],
        }
    }
}

fn other_case(letter: char) -> char {
    if letter.is_ascii_lowercase() {
        letter.to_ascii_uppercase()
    } else {
        letter.to_ascii_lowercase()
    }
}

/// How the words of one group are made.
#[derive(Clone)]
pub struct Spelling {
    alphabet: Alphabet,
    /// `None` gives each word its own.
    shape: Option<usize>,
    grid: Option<Grid>,
    /// The letters that a rule counts, each with the row that gets one more if it may.
    counted: Vec<(char, usize)>,
    /// The counted letters are only put where they are needed.
    avoids_counted: bool,
    must_balance: bool,
    /// A recipe's shape, which comes before `shape`.
    spell: Option<Spell>,
}

fn must_balance(draft: &Draft<'_>, var: Var) -> bool {
    let model = draft.state.model;
    model.vars[var]
        .varying
        .iter()
        .any(|&it| matches!(model.constraints[it].node.kind, Kind::Brackets(_)))
}

impl Spelling {
    pub fn of_recipe(
        draft: &Draft<'_>,
        var: Var,
        counted: Vec<(char, usize)>,
        grid: Option<Grid>,
        spell: Option<Spell>,
        is_reversed: bool,
    ) -> Self {
        // The first symbol of a grid is its floor, and `#` sorts before the usual letters for that.
        let mut classes =
            draft.state.model.vars[var].patterns.iter().flat_map(|it| it.pattern.classes());
        let starts_with_wall =
            classes.any(|it| it.letters.first().is_some_and(|it| "#*".contains(*it)));
        let is_reversed = is_reversed != (grid.is_some() && starts_with_wall);
        let alphabet =
            Alphabet { symbols: 1 << 16, kind: if is_reversed { 3 } else { 0 }, seed: 0 };
        let must_balance = must_balance(draft, var);
        Self {
            alphabet,
            shape: Some(RANDOM_SHAPE),
            grid,
            counted,
            avoids_counted: true,
            must_balance,
            spell,
        }
    }
}

pub fn symbols(choices: &mut Choices<'_>, shape: usize, length: usize, kinds: usize) -> Vec<usize> {
    let (period, any) = (scattered(choices, length.isqrt() + 2), choices.below(length.max(1)));
    let odd = choices.pick(&[0, length.saturating_sub(1), length / 2, any]);
    let mut random = |count| Vec::from_iter((0..count).map(|_| choices.below(kinds)));
    match shape {
        0 => vec![0; length],
        1 => (0..length).map(|at| usize::from(at == odd)).collect(),
        2 => (0..length).map(|at| at % kinds.clamp(2, period + 1)).collect(),
        3 => random(period).into_iter().cycle().take(length).collect(),
        PALINDROME => {
            let half = random(length.div_ceil(2));
            (0..length).map(|at| half[at.min(length - 1 - at)]).collect()
        }
        FIBONACCI => {
            let (mut word, mut shorter) = (vec![0, 1], 1);
            // Each Fibonacci word is the one before, followed by the one before that.
            while let longer = word.len()
                && longer < length
            {
                word.extend_from_within(..shorter);
                shorter = longer;
            }
            word[..length].into()
        }
        // Thue and Morse's word, which defeats hashes modulo a power of two.
        THUE_MORSE => (0..length).map(|at| at.count_ones() as usize % 2).collect(),
        7 => (0..length).map(|at| at * kinds.clamp(2, 26) / length).collect(),
        _ => random(length),
    }
}

fn brackets(choices: &mut Choices<'_>, length: usize, letters: &[char]) -> Vec<char> {
    let pairs: Vec<_> = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']]
        .into_iter()
        .filter(|it| letters.contains(&it[0]))
        .collect();
    let (opening, mut open) = (choices.pick(&[0, 4, 4, 4, 6, 8]), Vec::new());
    let letter = |at: usize| match open.len() + 1 < length - at
        && !pairs.is_empty()
        && (open.is_empty() || choices.chance(opening, 8))
    {
        true => {
            let pair = choices.pick(&pairs);
            open.push(pair[1]);
            pair[0]
        }
        false => open.pop().unwrap_or(letters[0]),
    };
    (0..length).map(letter).collect()
}

/// Leaves out the brackets of an expression that have no partner.
fn without_unmatched(letters: &[char]) -> Vec<char> {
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

/// An earlier word again, or a part of it, perhaps reversed or in the other case.
fn echo(choices: &mut Choices<'_>, earlier: &[char], length: usize) -> Vec<char> {
    let any = choices.below(earlier.len());
    let start = choices.pick(&[0, 0, earlier.len().saturating_sub(length), any]);
    let mut word: Vec<_> = earlier.iter().copied().cycle().skip(start).take(length).collect();
    match choices.below(8) {
        0 => word.reverse(),
        1 => word.iter_mut().for_each(|it| *it = other_case(*it)),
        // No class has this letter, so the word gets another in its place.
        2 | 3 if length > 0 => {
            let any = choices.below(length);
            word[choices.pick(&[length - 1, any])] = '\0';
        }
        _ => {}
    }
    word
}

/// If a variable has many words that must differ, the length at which twice as many exist.
fn least_distinct_length(draft: &Draft<'_>, var: Var, class: Option<&Class>) -> Option<usize> {
    let (model, letters) = (draft.state.model, class?.letters.len());
    let count = draft.state.position(model.vars[var].block).1;
    let is_distinct = model.properties.iter().any(|it| it.vars == [var] && it.forbids_repeats());
    (is_distinct && count >= MANY_WORDS)
        .then(|| (2 * count).checked_ilog(letters))?
        .map(|it| it as usize + 1)
}

impl Random<'_, '_> {
    pub(super) fn spelling(&mut self, draft: &Draft<'_>, var: Var) -> Spelling {
        let (model, choices) = (draft.state.model, &mut *self.choices);
        let (info, rows) = (&model.vars[var], draft.state.position(model.vars[var].block).1);
        let is_grid = info.block != ROOT
            && !model.block_of(var).is_tests
            && info.patterns.iter().any(|it| it.pattern.fixed_by().is_some());
        let may_have_frame = rows > 2 && repair::letter_rules(model, var).next().is_some();
        let mut row = |letter| {
            if may_have_frame && choices.chance(7, 8) {
                return (letter, choices.between(1..=rows - 2));
            }
            let any = choices.below(rows);
            (letter, choices.pick(&[0, rows - 1, any, any]))
        };
        let counted = repair::counted_letters(draft, var).into_iter().map(&mut row).collect();
        Spelling {
            alphabet: if choices.chance(3, 4) { self.alphabet } else { Alphabet::any(choices) },
            shape: Some(choices.below(SHAPES)).filter(|_| choices.chance(1, 2)),
            grid: Some(Grid::any(choices)).filter(|_| is_grid && choices.chance(2, 3)),
            counted,
            avoids_counted: choices.chance(3, 4),
            must_balance: must_balance(draft, var),
            spell: None,
        }
    }

    pub(super) fn word(
        &mut self,
        draft: &mut Draft<'_>,
        var: Var,
        lengths: Interval,
    ) -> Option<Value> {
        let (info, rules) = (&draft.state.model.vars[var], draft.patterns(var));
        let (rule, counts) = rules.first()?;
        let (mut spelling, rows) =
            (self.styles[var].spelling.clone()?, self.rows[info.block].clone());
        let repeated = rows
            .original
            .map(|it| draft.state.table.values[var][it].clone())
            .filter(|it| *it != Value::Absent);
        if let Some(word) = repeated.filter(|it| draft.accepts_word(var, it, &lengths)) {
            return Some(word);
        }
        let least_distinct =
            least_distinct_length(draft, var, rule.pattern.classes().last().copied());
        for tries in 0..TRIES {
            if tries + rows.tries > 1 || (least_distinct.is_some() && spelling.spell.is_none()) {
                spelling = Spelling {
                    alphabet: Alphabet { symbols: 256, ..Alphabet::any(self.choices) },
                    shape: least_distinct.map(|_| RANDOM_SHAPE),
                    grid: None,
                    spell: None,
                    ..spelling
                };
            }
            let (least, most) = if lengths.high <= Int(SHORT) && rule.pattern.classes().len() > 1 {
                (lengths.low.count(), lengths.high.count())
            } else {
                let length = match least_distinct {
                    // Under a bound on their sum, long words would leave the later ones too short.
                    Some(least) if !info.varying.is_empty() => {
                        lengths.nearest(least.into()).count()
                    }
                    least => lengths
                        .nearest(self.size(draft, var, &lengths).max(least.unwrap_or(0).into()))
                        .count(),
                };
                let length = if spelling.must_balance && info.has_only_brackets() && length % 2 == 1
                {
                    lengths.nearest((length + 1).into()).count() & !1
                } else {
                    length
                };
                (length, length)
            };
            if most > 2 * super::INPUT_CAP {
                return None;
            }
            // Some words are made of short pieces, and some of long ones.
            let (is_fine, choices) =
                (most > SHORT as usize && self.choices.chance(3, 4), &mut *self.choices);
            let classes = rule.pattern.expand(counts, (least, most), &mut |count| {
                choices.below(if is_fine { count.min(12) } else { count })
            });
            let mut letters = self.letters(draft, var, &spelling, &classes);
            let position = draft.state.position(info.block).0;
            let counted: Vec<_> = spelling
                .counted
                .iter()
                .map(|&(letter, row)| {
                    (letter, usize::from(row == position && spelling.avoids_counted))
                })
                .collect();
            repair::counts(draft, var, &mut letters, &classes, &counted, self.choices);
            let mut word = repair::letters(draft, var, Value::word(letters), &classes);
            if spelling.must_balance && !info.has_only_brackets() {
                word = Value::word(without_unmatched(word.letters()));
            }
            if draft.accepts_word(var, &word, &lengths) {
                return Some(word);
            }
            let named = draft
                .objection(var, &word)
                .and_then(|it| repair::named_value(draft, var, it, self.choices));
            if let Some(word) = named.filter(|it| draft.accepts_word(var, it, &lengths)) {
                return Some(word);
            }
        }
        None
    }

    fn letters(
        &mut self,
        draft: &Draft<'_>,
        var: Var,
        spelling: &Spelling,
        classes: &[&Class],
    ) -> Vec<char> {
        let (choices, length) = (&mut *self.choices, classes.len());
        let Some(first) = classes.first() else { return Vec::new() };
        let shape = spelling.shape.unwrap_or_else(|| choices.below(SHAPES));
        let row = draft.state.position(draft.state.model.vars[var].block).0;
        let symbols = match (spelling.grid, spelling.spell) {
            (None, Some(spell)) => spell(choices, Place { length, letters: &first.letters, row }),
            (Some(grid), _) => (0..length)
                .map(|at| {
                    grid.cell(draft.state.position(draft.state.model.vars[var].block), (at, length))
                })
                .collect(),
            // A letter that stands alone has no shape, so its list gets the variety.
            (None, None) => symbols(
                choices,
                if length == 1 && shape > 0 { SHAPES } else { shape },
                length,
                spelling.alphabet.symbols,
            ),
        };
        let earlier = self
            .earlier_word
            .as_ref()
            .map(Value::letters)
            .filter(|it| !it.is_empty() && spelling.grid.is_none());
        let wished = match earlier {
            _ if spelling.spell.is_some() => Vec::new(),
            _ if (spelling.must_balance && draft.state.model.vars[var].has_only_brackets())
                || (first.letters.contains(&'(')
                    && first.letters.len() < 9
                    && choices.chance(1, 3)) =>
            {
                brackets(choices, length, &first.letters)
            }
            Some(earlier) if shape >= SHAPES - 3 => echo(choices, earlier, length),
            _ => Vec::new(),
        };
        let is_avoided = |letter: &char| {
            spelling.avoids_counted && spelling.counted.iter().any(|it| it.0 == *letter)
        };
        let plain: Vec<_> = first.letters.iter().copied().filter(|it| !is_avoided(it)).collect();
        let letter = |(at, class): (usize, &&Class)| {
            let all = if std::ptr::eq(*class, *first) && !plain.is_empty() {
                &plain
            } else {
                &class.letters
            };
            let wish = wished.get(at).copied().filter(|it| class.letters.binary_search(it).is_ok());
            let letter = wish.unwrap_or_else(|| spelling.alphabet.letter(all, symbols[at]));
            // A space at either end of a line is easily lost.
            if letter == ' ' && (at == 0 || at + 1 == length) { all[all.len() - 1] } else { letter }
        };
        classes.iter().enumerate().map(letter).collect()
    }
}
