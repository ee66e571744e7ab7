//! Lists the symmetries that change values and leave them in their places: shifting, scaling and
//! mirroring numbers, and renaming letters.

use super::orders::{described, moves};
use super::outline::Outline;
use super::steps::{Order, Step};
use super::{Symmetry, SymmetryKind};
use crate::model::Var;
use crate::number::Number;
use itertools::Itertools;

/// Up to this many like names may be the coordinates of points, as in `x1 y1 x2 y2`.
const MAX_COORDINATES: usize = 4;

pub fn list(outline: &Outline<'_>) -> Vec<Symmetry> {
    let of_numbers = number_sets(outline).into_iter().flat_map(|it| of_numbers(outline, &it));
    let texts =
        Vec::from_iter(outline.words.iter().copied().filter(|&it| outline.info(it).is_text));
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
    let may_be_points = |it: &Vec<Var>| it.len().is_multiple_of(2) && it.len() <= MAX_COORDINATES;
    for like in sets.clone().into_iter().filter(may_be_points) {
        sets.extend([0, 1].map(|axis| like.iter().copied().skip(axis).step_by(2).collect()));
    }
    sets.push(numbers.clone());
    sets.extend(numbers.iter().map(|&it| vec![it]));
    // An answer that stays when one number changes merely does not need that number.
    let has_many =
        |vars: &Vec<Var>| vars.len() > 1 || vars.iter().any(|&it| outline.model.is_column(it));
    sets.into_iter().filter(has_many).unique().collect()
}

fn of_numbers(outline: &Outline<'_>, vars: &[Var]) -> Vec<Symmetry> {
    let names = outline.names(vars.iter().copied());
    let ranges = Vec::from_iter(vars.iter().map(|&it| (it, outline.info(it).range.clone())));
    let new = |kind, phrase, step| Symmetry::new(kind, phrase, vec![step]);
    let mut all = vec![
        new(
            SymmetryKind::Shift,
            format!("adding the same number to {names}"),
            Step::Shift(ranges.clone()),
        ),
        new(
            SymmetryKind::Scale,
            format!("multiplying {names} by the same number"),
            Step::Scale(ranges.clone()),
        ),
    ];
    // Numbers that a name bounds are mirrored at that name, when they are renumbered.
    let is_free = |&var: &Var| {
        outline.have_like_values(vars[0], var)
            && outline.ceiling(var).is_none_or(|it| vars.contains(&it.var))
    };
    let hull = ranges.into_iter().map(|it| it.1).reduce(|a, b| a.hull(b));
    if let Some(hull) = hull.filter(|it| it.is_finite() && vars.iter().all(is_free)) {
        all.extend(mirrors(outline, vars, &hull.low + &hull.high));
    }
    all
}

/// The symmetries that subtract each value from `sum`.
fn mirrors(outline: &Outline<'_>, vars: &[Var], sum: Number) -> Vec<Symmetry> {
    let names = outline.names(vars.iter().copied());
    let phrase = match sum.sign() {
        0 => format!("negating {names}"),
        _ => format!("subtracting {names} from {sum}"),
    };
    let steps = [vec![Step::Mirror { vars: vars.into(), sum }], outline.restoring(vars)].concat();
    let mut all = vec![Symmetry::new(SymmetryKind::Mirror, phrase.clone(), steps.clone())];
    // A rising list is a falling one when it is mirrored, and a rising one again when reversed.
    let is_own =
        |source| outline.levels.iter().any(|it| it.source == source && vars.contains(&it.var));
    let lists = Vec::from_iter(outline.levels.iter().filter(|it| is_own(it.source)));
    if !lists.is_empty() {
        let phrase = format!("{phrase} and reversing {}", described(outline, &lists));
        let steps = [moves(&lists, Order::Reversed), steps].concat();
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
    let mut alphabets = Vec::from_iter(
        alphabets.map(|own| Vec::from_iter(letters.iter().copied().filter(|it| class(it) == own))),
    );
    if alphabets.iter().all(|it| it.len() == 1) {
        alphabets = vec![letters];
    }
    let renaming = |order, phrase| {
        let step =
            |it: &Vec<char>| Step::RenameLetters { vars: vars.into(), alphabet: it.clone(), order };
        Symmetry::new(SymmetryKind::Rename, phrase, alphabets.iter().map(step).collect())
    };
    let mut all = vec![renaming(Order::SHUFFLED, format!("renaming the letters of {names}"))];
    if alphabets.iter().any(|it| it.len() > 2) {
        all.push(renaming(
            Order::Rotated,
            format!("moving the letters of {names} along the alphabet"),
        ));
    }
    all
}
