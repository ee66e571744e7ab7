//! Finds a value near one that breaks a constraint.

use super::Draft;
use super::numbers::{Draw, Known, next_prime};
use crate::evaluate::{Estimate, occurrences};
use crate::interval::Interval;
use crate::model::{Constraint, Kind, Model, Node, Var, bit};
use crate::narrow::Goal;
use crate::number::Number::{self, Int};
use crate::pattern::Class;
use crate::syntax::{Comparison, Operator, Sort};
use crate::value::Value;
use twinfall_core::choice::Choices;

const TRIES: usize = 48;

/// A value that the constraint names: a constant, another name's value, or a member of a list.
pub fn named_value(
    draft: &mut Draft<'_>,
    var: Var,
    constraint: usize,
    choices: &mut Choices<'_>,
) -> Option<Value> {
    let (model, state) = (draft.state.model, &mut draft.state);
    let nodes = model.constraints[constraint].node.all();
    let is_named = |it: &&Node| it.vars & bit(var) == 0 || matches!(it.kind, Kind::Among(..));
    let nodes: Vec<_> = nodes.into_iter().filter(is_named).collect();
    let node = nodes.get(choices.below(nodes.len().max(1)))?;
    let value = if let Kind::Among(_, holder, within, _) = node.kind {
        let rows =
            state.table.rows_within(model, model.vars[holder].block, within, state.rows[within]);
        state.table.values[holder].get(rows.start + choices.below(rows.len().max(1)))?.clone()
    } else {
        let Estimate::Exact(value) = state.evaluate(node) else { return None };
        value
    };
    (value != Value::Absent && value.number().is_none() == model.vars[var].is_text).then_some(value)
}

/// The next number of a sort, multiple or divisor, if the constraint asks for one.
fn snapped(
    draft: &mut Draft<'_>,
    var: Var,
    wish: &Number,
    constraint: usize,
    range: &Interval,
) -> Option<Number> {
    let state = &mut draft.state;
    let nodes = state.model.constraints[constraint].node.all();
    state.table.values[var].push(Value::Number(wish.clone()));
    let found =
        nodes.into_iter().filter(|it| it.vars & bit(var) != 0).find_map(|node| match &node.kind {
            Kind::Is(Sort::Prime, _) => {
                next_prime(wish, 1, range).or_else(|| next_prime(wish, -1, range))
            }
            Kind::Is(sort, _) => {
                let root = wish.square_root();
                let at_step = |step: i64| match sort {
                    Sort::Square => (&root + &Int(step)).power(&Int(2)),
                    _ => Int(2).power(&Int(wish.bits() as i64 + step - 1)),
                };
                [0, 1].into_iter().filter_map(at_step).find(|it| range.contains(it))
            }
            Kind::Compare(Comparison::Equal, sides) => {
                let Kind::Binary(Operator::Remainder, parts) = &sides[0].kind else {
                    return None;
                };
                let [dividend, divisor, rest] =
                    [&parts[0], &parts[1], &sides[1]].map(|it| state.interval(it).low);
                if !dividend.is_finite() || !divisor.is_finite() || !rest.is_finite() {
                    return None;
                } else if parts[1].vars & bit(var) != 0 {
                    return (&dividend - &rest).gcd(wish);
                }
                let below = wish - &(&dividend - &rest).remainder(&divisor)?;
                [&below + &divisor, below].into_iter().find(|it| range.contains(it))
            }
            _ => None,
        });
    state.table.values[var].pop();
    found
}

pub fn number(
    draft: &mut Draft<'_>,
    var: Var,
    mut wish: Number,
    mut objection: usize,
    mut range: Interval,
    choices: &mut Choices<'_>,
) -> Option<Number> {
    let info = &draft.state.model.vars[var];
    let (places, first) = (info.made_places(), wish.clone());
    for attempt in 0..TRIES as i64 {
        if attempt == 1 {
            range = draft.state.bisect(&info.varying, range);
            wish = range.nearest(wish);
        }
        if range.is_empty() {
            break;
        }
        let next = match (attempt, snapped(draft, var, &wish, objection, &range)) {
            (0 | 2 | 4, Some(number)) => number,
            (1, _) => wish.clone(),
            (0 | 2..=6, _) | (_, None) if attempt < 7 || (info.is_size && attempt < 30) => {
                let step = Int(if attempt % 2 == 0 { attempt / 2 + 1 } else { -attempt / 2 });
                &range.nearest(first.clone()) + &step.shifted(-(places as i64))
            }
            (_, Some(number)) if attempt % 2 == 0 => number,
            _ => match named_value(draft, var, objection, choices).filter(|_| attempt % 4 != 3) {
                Some(Value::Number(number)) => number,
                _ => Draw::Mixed
                    .draw(choices, &range.in_units(places), Known::default())
                    .shifted(-(places as i64)),
            },
        };
        if range.contains(&next) && next.shifted(places as i64).is_integer() {
            let Some(broken) = draft.objection(var, &Value::Number(next.clone())) else {
                return Some(next);
            };
            (wish, objection) = (next, broken);
        }
    }
    None
}

/// The letters whose number in a word some rule limits.
pub fn counted_letters(draft: &Draft<'_>, var: Var) -> Vec<char> {
    let model = draft.state.model;
    let nodes = model.vars[var].varying.iter().flat_map(|&it| model.constraints[it].node.all());
    let letter = |node: &Node| match &node.kind {
        Kind::Count(word, part) if word.vars & bit(var) != 0 && part.len() == 1 => Some(part[0]),
        _ => None,
    };
    let mut letters: Vec<_> = nodes.filter_map(letter).collect();
    letters.sort_unstable();
    letters.dedup();
    letters
}

/// Changes letters until each counted one is there as often as the rules allow, and `more` times if they allow that.
pub fn counts(
    draft: &mut Draft<'_>,
    var: Var,
    word: &mut [char],
    classes: &[&Class],
    counted: &[(char, usize)],
    choices: &mut Choices<'_>,
) {
    let (model, length) = (draft.state.model, word.len());
    for (number, &(letter, more)) in counted.iter().enumerate().filter(|_| length > 0) {
        draft.state.trial = Some(Interval::point(length.into()));
        let narrow = |range, &it: &usize| {
            draft.state.narrow_by(&model.constraints[it], Goal::Count(letter), range)
        };
        let allowed = model.vars[var].varying.iter().fold(Interval::new(0, length as i64), narrow);
        draft.state.trial = None;
        let mut count = occurrences(word, &[letter]);
        let (wanted, any) = (allowed.nearest((count + more).into()).count(), choices.below(length));
        let (start, scatters) =
            (choices.pick(&[0, length - 1, any, any]), choices.pick(&[0, 2 * length]));
        let is_settled = |letter: &char| counted[..=number].iter().any(|it| it.0 == *letter);
        // Where a rule about single letters would change this one, as in a grid's frame, it must not go.
        let filled = (count < wanted)
            .then(|| letters(draft, var, Value::word(vec![letter; length]), classes));
        let may_stand = |at: usize| {
            filled.as_ref().is_some_and(|it| it.letters()[at] == letter)
                && classes[at].letters.contains(&letter)
        };
        for step in 0..scatters + length {
            if count == wanted {
                break;
            }
            let at = if step < scatters { choices.below(length) } else { (start + step) % length };
            if count < wanted && !is_settled(&word[at]) && may_stand(at) {
                (word[at], count) = (letter, count + 1);
            } else if count > wanted && word[at] == letter {
                let is_free = |it: &&char| !counted.iter().any(|own| own.0 == **it);
                let others = classes[at].letters.iter();
                let Some(&other) =
                    others.clone().find(is_free).or(others.clone().find(|it| !is_settled(it)))
                else {
                    continue;
                };
                (word[at], count) = (other, count - 1);
            }
        }
    }
}

/// The rules about single letters of a variable's words.
pub fn letter_rules(model: &Model, var: Var) -> impl Iterator<Item = &Constraint> {
    let constraints = model.vars[var].varying.iter().map(|&it| &model.constraints[it]);
    constraints.filter(|it| it.node.all().iter().any(|it| matches!(it.kind, Kind::Letter(_))))
}

/// Changes the letters that break a rule about single letters.
pub fn letters(draft: &mut Draft<'_>, var: Var, word: Value, classes: &[&Class]) -> Value {
    let (model, state) = (draft.state.model, &mut draft.state);
    let set = |state: &mut crate::state::State<'_>, at: usize, letter: char| match state
        .table
        .values[var]
        .last_mut()
    {
        Some(Value::Word(letters)) => {
            std::mem::replace(&mut std::sync::Arc::make_mut(letters)[at], letter)
        }
        Some(Value::Letter(own)) => std::mem::replace(own, letter),
        _ => letter,
    };
    state.table.values[var].push(word);
    for constraint in letter_rules(model, var) {
        // A rule about fixed places is most often about the ends.
        let last = classes.len().checked_sub(1).filter(|_| !constraint.node.has_index);
        for at in last.into_iter().chain(0..classes.len()) {
            if state.can_hold(constraint, Some(at)) {
                if constraint.node.has_index { continue } else { break }
            }
            let own = set(state, at, ' ');
            let fitting = classes[at].letters.iter().find(|&&letter| {
                set(state, at, letter);
                state.can_hold(constraint, Some(at))
            });
            set(state, at, fitting.copied().unwrap_or(own));
        }
    }
    state.table.values[var].pop().unwrap_or(Value::Absent)
}
