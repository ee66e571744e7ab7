//! Lists the symmetries that change values and leave them in their places: shifting, scaling and
//! mirroring numbers, and renaming numbers or letters.

use super::orders::{described, moves};
use super::outline::Outline;
use super::steps::{Order, Step};
use super::{Symmetry, SymmetryKind};
use crate::model::Var;
use itertools::Itertools;

/// Up to this many numeric names, every set of them is changed together.
const MAX_NAMES_FOR_ALL_SETS: usize = 3;

pub fn list(outline: &Outline<'_>) -> Vec<Symmetry> {
    let of_numbers = number_sets(outline).into_iter().flat_map(|it| of_numbers(outline, &it));
    let texts = Vec::from_iter(outline.words.iter().copied().filter(|&it| outline.info(it).is_text));
    let of_letters = like_sets(outline, &texts).into_iter().flat_map(|it| of_letters(outline, &it));
    of_letters.chain(of_numbers).collect()
}

/// Splits variables into the sets that have like values.
fn like_sets(outline: &Outline<'_>, vars: &[Var]) -> Vec<Vec<Var>> {
    let like = |&own: &Var| {
        Vec::from_iter(vars.iter().copied().filter(|&it| outline.have_like_values(own, it)))
    };
    vars.iter().map(like).unique().collect()
}

/// The sets of numeric variables that may be in one unit, such as all times or all x-coordinates.
fn number_sets(outline: &Outline<'_>) -> Vec<Vec<Var>> {
    let numbers = outline.numbers();
    let mut sets = like_sets(outline, &numbers);
    for like in sets.clone().into_iter().filter(|it| it.len() % 2 == 0) {
        sets.extend([0, 1].map(|axis| like.iter().copied().skip(axis).step_by(2).collect()));
    }
    sets.push(numbers.clone());
    match numbers.len() <= MAX_NAMES_FOR_ALL_SETS {
        true => sets.extend(numbers.iter().copied().powerset()),
        false => sets.extend(numbers.iter().map(|&it| vec![it])),
    }
    sets.into_iter().filter(|it| !it.is_empty()).unique().collect()
}

fn of_numbers(outline: &Outline<'_>, vars: &[Var]) -> Vec<Symmetry> {
    let names = outline.names(vars.iter().copied());
    let ranges = Vec::from_iter(vars.iter().map(|&it| (it, outline.info(it).range.clone())));
    let new = |kind, phrase, step| Symmetry::new(kind, phrase, vec![step]);
    let mut all = vec![
        new(SymmetryKind::Shift, format!("adding the same number to {names}"), Step::Shift(ranges.clone())),
        new(SymmetryKind::Scale, format!("multiplying {names} by the same number"), Step::Scale(ranges.clone())),
    ];
    let is_many = vars.len() > 1 || outline.model.is_column(vars[0]);
    let hull = ranges.into_iter().map(|it| it.1).reduce(|a, b| a.hull(b));
    let are_alike = vars.iter().all(|&it| outline.have_like_values(vars[0], it));
    let Some(hull) = hull.filter(|it| is_many && are_alike && it.is_finite()) else { return all };

    let restored = |step| [vec![step], outline.restoring(vars)].concat();
    let phrase = format!("exchanging the values of {names} one for one");
    all.push(Symmetry::new(SymmetryKind::Rename, phrase, restored(Step::RenameValues(vars.into()))));
    let sum = &hull.low + &hull.high;
    let phrase = match sum.sign() {
        0 => format!("negating {names}"),
        _ => format!("subtracting {names} from {sum}"),
    };
    let mirror = Step::Mirror { vars: vars.into(), sum };
    all.push(Symmetry::new(SymmetryKind::Mirror, phrase.clone(), restored(mirror.clone())));
    // A rising list is a falling one when it is mirrored, and a rising one again when reversed.
    let is_own = |source| outline.levels.iter().any(|it| it.source == source && vars.contains(&it.var));
    let lists = Vec::from_iter(outline.levels.iter().filter(|it| is_own(it.source)));
    if !lists.is_empty() {
        let phrase = format!("{phrase} and reversing {}", described(outline, &lists));
        let steps = [moves(&lists, Order::Reversed), restored(mirror)].concat();
        all.push(Symmetry::new(SymmetryKind::Mirror, phrase, steps));
    }
    all
}

fn of_letters(outline: &Outline<'_>, vars: &[Var]) -> Vec<Symmetry> {
    let names = outline.names(vars.iter().copied());
    let letters = Vec::from_iter(outline.info(vars[0]).letters().sorted().dedup());
    // A capital stays a capital, and a digit stays a digit.
    let class = |it: &char| (it.is_uppercase(), it.is_lowercase(), it.is_ascii_digit());
    let alphabets = letters.iter().map(class).unique();
    let mut alphabets = Vec::from_iter(alphabets.map(|own| {
        Vec::from_iter(letters.iter().copied().filter(|it| class(it) == own))
    }));
    if alphabets.iter().all(|it| it.len() == 1) {
        alphabets = vec![letters];
    }
    let renaming = |order, phrase| {
        let step = |it: &Vec<char>| Step::RenameLetters { vars: vars.into(), alphabet: it.clone(), order };
        Symmetry::new(SymmetryKind::Rename, phrase, alphabets.iter().map(step).collect())
    };
    let mut all = vec![renaming(Order::SHUFFLED, format!("renaming the letters of {names}"))];
    if alphabets.iter().any(|it| it.len() > 2) {
        all.push(renaming(Order::Rotated, format!("moving the letters of {names} along the alphabet")));
    }
    all
}
