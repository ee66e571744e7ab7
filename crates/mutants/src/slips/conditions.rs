//! Edits of a whole condition: its opposite, a constant, or one more clause.

use super::spot::{Place, Spot};
use super::{Edits, atom};
use crate::expression::precedence::{NOT_IN_PYTHON, UNARY};
use crate::expression::{Kind, is_comparison, is_logic};
use crate::mutant::Slip;
use itertools::Itertools;

/// How many of the nearest variables a new clause may compare with a constant, and with each other.
const MAX_SUBJECTS: usize = 6;
const MAX_PAIRED: usize = 4;

pub fn change(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, operator) = (spot.expression, spot.expression.operator(edits.text));
    if spot.place != Place::Condition || whole.kind == Kind::Parentheses {
        return;
    }
    if whole.kind != Kind::Unary && !is_comparison(operator) {
        let (not, precedence) = edits.spelled(("not ", NOT_IN_PYTHON), ("!", UNARY));
        let code = edits.code(whole);
        let opposite = if whole.precedence < precedence {
            format!("{not}({code})")
        } else {
            format!("{not}{code}")
        };
        edits.replace(spot, Slip::Operator, 0.3, (opposite, precedence));
    }
    let is_clause =
        spot.parent.is_some_and(|it| it.kind == Kind::Unary || is_logic(it.operator(edits.text)));
    let is_of_counting_loop = edits.text[edits.site.span.end..].trim_start().starts_with(';');
    if is_clause || is_of_counting_loop {
        return;
    }
    for constant in edits.spelled(["True", "False"], ["1 == 1", "1 == 0"]) {
        edits.replace(spot, Slip::Branch, 1.0, atom(constant));
    }
    let near = edits.numbers_near(whole);
    let mut clauses = Vec::new();
    for &(weight, name) in near.iter().take(MAX_SUBJECTS) {
        clauses.push((weight, format!("{name} != 0"), format!("{name} == 0")));
        clauses.push((weight / 2.0, format!("{name} > 0"), format!("{name} < 0")));
        clauses.push((weight / 2.0, format!("{name} != 1"), format!("{name} == 1")));
    }
    for [a, b] in near.iter().take(MAX_PAIRED).array_combinations() {
        for (must, may) in [("!=", "=="), ("<=", ">"), (">=", "<")] {
            let [must, may] = [must, may].map(|it| format!("{} {it} {}", a.1, b.1));
            clauses.push((a.0 * b.0 / 2.0, must, may));
        }
    }
    let (and, or) = edits.spelled(("and", "or"), ("&&", "||"));
    for (weight, must, may) in clauses {
        edits.replace(
            spot,
            Slip::Clause,
            weight,
            edits.combined(edits.as_it_is(whole), and, &must),
        );
        edits.replace(
            spot,
            Slip::Clause,
            weight * 0.7,
            edits.combined(edits.as_it_is(whole), or, &may),
        );
    }
}
