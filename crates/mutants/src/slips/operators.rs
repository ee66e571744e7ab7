//! Edits of operators: another one, one operand alone, or the operands in the other order.

use super::Edits;
use super::spot::{Place, Spot, is_stream};
use crate::expression::{Kind, is_comparison, is_logic, value_of};
use crate::mutant::Slip;
use crate::variables::Sort;

/// For each operator, the ones that it is mistaken for, the likeliest first.
const OTHERS: [(&str, &str); 39] = [
    ("<", "<= > != >= =="),
    ("<=", "< >= == > !="),
    (">", ">= < != <= =="),
    (">=", "> <= == < !="),
    ("==", "!= >= <= > <"),
    ("!=", "== > < >= <="),
    ("in", "not_in"),
    ("not in", "in"),
    ("is", "=="),
    ("and", "or"),
    ("or", "and"),
    ("&&", "||"),
    ("||", "&&"),
    ("+", "- * ^"),
    ("-", "+ ^"),
    ("*", "+ / // **"),
    ("/", "// % *"),
    ("//", "/ % *"),
    ("%", "// / &"),
    ("**", "* <<"),
    ("&", "% | ^"),
    ("|", "& ^ +"),
    ("^", "| & + **"),
    ("<<", ">>"),
    (">>", "<<"),
    ("=", "+= -= |= *= ^="),
    ("+=", "= -= *= ^="),
    ("-=", "+= ="),
    ("*=", "+= ="),
    ("/=", "//= %= *="),
    ("//=", "%= *= -="),
    ("%=", "//= /= -="),
    ("|=", "= &= ^= +="),
    ("&=", "= |="),
    ("^=", "|= += ="),
    ("<<=", ">>="),
    (">>=", "<<="),
    ("++", "--"),
    ("--", "++"),
];

pub fn replace(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, text) = (spot.expression, edits.text);
    if ![Kind::Binary, Kind::Assignment, Kind::Update].contains(&whole.kind)
        || is_stream(whole, text, edits.language)
    {
        return;
    }
    let is_arithmetic =
        whole.parts.iter().all(|it| [Sort::Number, Sort::Unknown].contains(&edits.sort(it)));
    for span in &whole.operators {
        let own = &text[span.clone()];
        let slip = if is_comparison(own) { Slip::Comparison } else { Slip::Operator };
        let others = OTHERS.iter().filter(|it| it.0 == own).flat_map(|it| it.1.split(' '));
        let others = others.chain((own == "==" && spot.place == Place::Statement).then_some("="));
        let is_truth = edits.sort(&whole.parts[0]) == Sort::Truth;
        let compiles = |other: &&str| match *other {
            _ if edits.is_python() => true,
            "//" | "//=" | "**" => false,
            "==" | "!=" | "&&" | "||" | "=" => true,
            "|=" | "&=" | "^=" | "&" | "|" => is_truth || is_arithmetic,
            _ => is_arithmetic || own.starts_with(['<', '>']),
        };
        let is_first_assignment = own == "=" && edits.needs_assignment(&whole.parts[0]);
        let others = Vec::from_iter(others.filter(compiles).filter(|_| !is_first_assignment));
        for (rank, other) in others.into_iter().enumerate() {
            let weight = if own == "=" && rank > 0 {
                0.05
            } else if rank == 0 {
                1.0
            } else {
                0.25
            };
            edits.replace_within(whole, slip, weight, &[(span.clone(), &other.replace('_', " "))]);
        }
        // In C, `if (a = b)` compiles.
        if own == "=" && spot.place == Place::Condition {
            edits.replace_within(whole, Slip::Comparison, 3.0, &[(span.clone(), "==")]);
        }
    }
}

pub fn drop_operand(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, operator) = (spot.expression, spot.expression.operator(edits.text));
    let is_offset = ["+", "-"].contains(&operator)
        && whole.parts.last().is_some_and(|it| value_of(it, edits.text) == Some(1));
    let kept = match whole.kind {
        Kind::Binary if is_comparison(operator) || is_stream(whole, edits.text, edits.language) => {
            &[]
        }
        Kind::Binary if is_offset => {
            return edits.replace(spot, Slip::OffByOne, 2.0, edits.as_it_is(&whole.parts[0]));
        }
        Kind::Binary | Kind::Unary | Kind::Cast => &whole.parts[..],
        Kind::Choice => &whole.parts[1..],
        _ => &[],
    };
    for (at, part) in kept.iter().enumerate() {
        let is_alike = edits.sort(part) == edits.sort(whole) || edits.sort(part) == Sort::Unknown;
        if is_alike || edits.is_python() {
            // A constant factor is written on purpose more often than a term or a clause is.
            let drops_factor = whole.parts.iter().any(|it| it.kind == Kind::Number);
            let weight = if (at == 0 || is_logic(operator)) && !drops_factor { 1.0 } else { 0.4 };
            edits.replace(spot, Slip::Surplus, weight, edits.as_it_is(part));
        }
    }
}

pub fn exchange_operands(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, operator) = (spot.expression, spot.expression.operator(edits.text));
    let (a, b) = match (whole.kind, &whole.parts[..]) {
        (Kind::Binary, [a, b]) if ["-", "/", "//", "%", "**"].contains(&operator) => (a, b),
        // The order matters where the first condition guards the second.
        (Kind::Binary, [a, b]) if is_logic(operator) => (a, b),
        (Kind::Choice, [_, a, b]) => (a, b),
        (Kind::Index, [inner, b]) if inner.kind == Kind::Index => (&inner.parts[1], b),
        _ => return,
    };
    let parts = [(a.span.clone(), edits.code(b)), (b.span.clone(), edits.code(a))];
    edits.replace_within(whole, Slip::Order, 1.0, &parts);
}
