//! Edits of numbers: constants, offsets of one, moduli, overflows and missing terms.

use super::program::USUAL_MODULI;
use super::spot::{Place, Spot};
use super::{Code, Edits, atom};
use crate::expression::precedence::UNARY;
use crate::expression::{Expression, Kind, precedence_of, value_of};
use crate::language::Language;
use crate::macros::words;
use crate::mutant::Slip;
use crate::site::Role;
use crate::variables::{Sort, width};

/// A constant from this size on may stand for infinity, or for the largest size.
const LARGE: i128 = 100;
/// How many of the nearest variables are tried as a missing term.
const MAX_TERMS: usize = 8;

impl Edits<'_> {
    fn literal(&self, value: i128) -> Code {
        let digits = value.unsigned_abs().to_string();
        let is_power = digits.len() > 6 && digits.trim_end_matches('0') == "1";
        let (sign, is_long) = (if value < 0 { "-" } else { "" }, i32::try_from(value).is_err());
        match self.language {
            Language::Python if is_power => (format!("{sign}10**{}", digits.len() - 1), UNARY),
            Language::Java if is_long => (format!("{value}L"), UNARY),
            _ if value < 0 => (format!("{value}"), UNARY),
            _ => atom(digits),
        }
    }

    /// Whether arithmetic can be put around the expression. Constants have edits of their own.
    fn is_computed_number(&self, spot: &Spot<'_>) -> bool {
        ![Place::Statement, Place::Target, Place::Condition, Place::Base].contains(&spot.place)
            && [Sort::Number, Sort::Unknown].contains(&self.sort(spot.expression))
            && spot.expression.kind != Kind::Parentheses
            && value_of(spot.expression, self.text).is_none()
            && self.site.role.runs()
    }

    pub(super) fn call(&self, function: &str, arguments: &[&str]) -> Code {
        let prefix = match self.language {
            Language::Java => "Math.",
            Language::Cpp if !self.text.contains("namespace std") => "std::",
            _ => "",
        };
        atom(format!("{prefix}{function}({})", arguments.join(", ")))
    }

    /// Whether code names a variable that holds real numbers.
    fn is_real(&self, code: &str) -> bool {
        let variable = |name| self.program.variables.find(name, self.site.span.start);
        words(code)
            .filter_map(|it| variable(it.1))
            .any(|it| ["double", "float"].iter().any(|real| it.type_name.contains(real)))
    }

    /// Whether the source has no `max` and `min`.
    fn lacks_library(&self) -> bool {
        let has_header = ["stdc++.h", "<algorithm>", "<vector>", "<iostream>"]
            .iter()
            .any(|it| self.text.contains(it));
        self.language == Language::C || (self.language == Language::Cpp && !has_header)
    }

    /// The larger or the smaller of two values.
    fn extreme(&self, function: &str, a: &str, b: &str) -> Code {
        let comparison = if function == "max" { ">" } else { "<" };
        match self.language {
            _ if self.lacks_library() => atom(format!("({a} {comparison} {b} ? {a} : {b})")),
            // Both arguments must have one type in C++, and these need not.
            Language::Cpp if self.is_real(a) || self.is_real(b) => {
                self.call(&format!("{function}<double>"), &[a, b])
            }
            Language::Cpp => self.call(&format!("{function}<long long>"), &[a, b]),
            _ => self.call(function, &[a, b]),
        }
    }
}

/// Whether the code after an expression divides it by two.
fn is_halved(after: &str) -> bool {
    let operation = String::from_iter(after.chars().filter(|it| *it != ' ').take(3));
    ["/2", "//2", ">>1"].iter().any(|it| operation.starts_with(it))
}

pub fn shift_by_one(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let whole = spot.expression;
    let has_offset = ["+", "-"].contains(&whole.operator(edits.text))
        && whole.parts.last().is_some_and(|it| it.kind == Kind::Number);
    let weight = match spot.place {
        // The whole sum and the comparison's other side get the same edit.
        Place::Term | Place::Compared => return,
        _ if has_offset || !edits.is_computed_number(spot) => return,
        // The middle of a binary search may have to be rounded up.
        _ if spot.parent.is_some_and(|it| is_halved(&edits.text[it.span.end..])) => 4.0,
        Place::Index | Place::Bound => 1.0,
        Place::Value | Place::Argument => 0.6,
        _ => 0.3,
    };
    for operator in ["+", "-"] {
        edits.replace(
            spot,
            Slip::OffByOne,
            weight,
            edits.combined(edits.as_it_is(whole), operator, "1"),
        );
    }
}

pub fn change_constant(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let whole = spot.expression;
    if whole.kind == Kind::Truth {
        let opposites =
            [("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
        let opposite = opposites.iter().find(|it| it.0 == edits.code(whole));
        return opposite
            .into_iter()
            .for_each(|it| edits.replace(spot, Slip::Constant, 1.0, atom(it.1)));
    }
    if edits.site.role == Role::Length {
        return lengthen(edits, spot);
    }
    let is_part = spot.parent.is_some_and(|it| value_of(it, edits.text).is_some());
    let Some(value) = value_of(whole, edits.text).filter(|it| it.abs() < 1 << 100) else {
        return change_real(edits, spot);
    };
    let is_plain = whole.kind == Kind::Number
        || (whole.kind == Kind::Unary && whole.parts[0].kind == Kind::Number);
    if is_part && spot.parent.is_some_and(|it| it.kind == Kind::Unary) {
        return;
    }
    let own = edits.code(whole);
    let suffix = &own[own.trim_end_matches(['l', 'L', 'u', 'U']).len()..];
    let may_be_long =
        !suffix.is_empty() || edits.widest_for(whole) > 1 || i32::try_from(value).is_err();
    let mut offer = |slip, weight, new: i128| {
        let fits = edits.is_python()
            || i32::try_from(new).is_ok()
            || (may_be_long && i64::try_from(new).is_ok());
        if new != value && fits && !(new == 0 && spot.place == Place::Term) {
            // C++ may need the constant's type to stay, as in `max(0LL, x)`.
            let (code, precedence) = edits.literal(new);
            let code = if suffix.is_empty() || code.ends_with('L') { code } else { code + suffix };
            edits.replace(
                spot,
                slip,
                if is_part { weight / 2.0 } else { weight },
                (code, precedence),
            );
        }
    };
    if is_plain || !is_part {
        // For a bound, `>=` in place of `>` does the same and is the likelier mistake.
        let weight = if value.abs() < LARGE && spot.place != Place::Bound { 1.0 } else { 0.5 };
        [value + 1, value - 1].into_iter().for_each(|it| offer(Slip::OffByOne, weight, it));
    }
    if value.abs() > 2 {
        offer(Slip::Constant, 1.0, 2 * value);
        offer(Slip::Constant, 0.7, 4 * value);
        offer(Slip::Constant, 0.7, 10 * value);
        offer(Slip::Constant, 0.3, 100 * value);
        offer(Slip::Constant, 0.3, value / 10);
    }
    if is_part {
        return;
    }
    if USUAL_MODULI.iter().any(|it| it.abs_diff(value) < 2_000_000) {
        USUAL_MODULI.into_iter().for_each(|it| offer(Slip::Constant, 2.0, it));
    }
    // An initial value is often too small for infinity, or is 0 where the values may be negative.
    let is_initial = spot.place == Place::Value && value.abs() <= 1;
    for (weight, infinity) in [(1.0, 10_i128.pow(18)), (0.5, 2_000_000_000), (0.5, 10_i128.pow(30))]
    {
        match value.abs() {
            LARGE.. if infinity > value.abs() => {
                offer(Slip::Constant, 2.0 * weight, value.signum() * infinity)
            }
            _ if is_initial && infinity < 1 << 64 => [-1, 1]
                .into_iter()
                .for_each(|it| offer(Slip::Constant, weight / 5.0, it * infinity)),
            _ => {}
        }
    }
    for small in [0, 1, -1, 2, value + 2, value - 2, -value] {
        offer(Slip::Constant, 0.1, small);
    }
    for other in edits
        .program
        .numbers
        .iter()
        .filter(|it| (2..10).contains(&it.len()) && !it.contains(['.', 'e', 'L']))
        .take(8)
    {
        edits.replace(spot, Slip::Constant, 0.05, atom(*other));
    }
}

/// Changes a real constant, which is mostly a tolerance.
fn change_real(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let value = edits.code(spot.expression).parse::<f64>().ok();
    let Some(value) = value.filter(|_| spot.expression.kind == Kind::Number) else { return };
    for new in [value / 1000.0, value * 1000.0, 0.0] {
        edits.replace(spot, Slip::Constant, 0.5, atom(format!("{new:.0e}")));
    }
}

fn lengthen(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    if spot.parent.is_some() {
        return;
    }
    for (weight, operator, by) in [(1.0, "+", 10), (0.7, "*", 2), (0.5, "*", 10), (0.2, "*", 100)] {
        let longer = match value_of(spot.expression, edits.text).filter(|&it| it < 1 << 40) {
            Some(value) => edits.literal(if operator == "+" { value + by } else { value * by }),
            None => edits.combined(edits.as_it_is(spot.expression), operator, &by.to_string()),
        };
        edits.replace(spot, Slip::Length, weight, longer);
    }
}

/// Adds a missing `% MOD`.
pub fn reduce(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, start) = (spot.expression, spot.expression.span.start);
    if !edits.is_computed_number(spot) || [Place::Bound, Place::Compared].contains(&spot.place) {
        return;
    }
    let fits = |type_name| width(type_name).is_some_and(|it| it <= edits.widest_for(whole));
    let is_known = |name: &&str| {
        !name.starts_with(char::is_alphabetic)
            || edits.program.variables.find(name, start).is_some_and(|it| {
                fits(&it.type_name)
                    && (edits.site.function.is_some()
                        || edits.is_python()
                        || it.declared_at < start)
                    && !edits.site.declared.contains(&it.name)
            })
    };
    let mut moduli = Vec::from_iter(
        edits.program.moduli.iter().copied().filter(is_known).take(3).map(String::from),
    );
    let is_printed =
        ["print", "cout"].iter().any(|it| edits.text[edits.site.span.clone()].contains(it));
    if moduli.is_empty() && is_printed && spot.place == Place::Argument {
        moduli.extend(USUAL_MODULI.map(|it| it.to_string()));
    }
    let weight = match spot.place {
        Place::Argument if is_printed => 3.0,
        Place::Value => 1.0,
        _ if whole.kind == Kind::Binary => 0.5,
        _ => 0.1,
    };
    for modulus in &moduli {
        let reduced = match &whole.parts[..] {
            [value, _] if whole.operator(edits.text) == "%" => edits.as_it_is(value),
            _ => edits.combined(edits.as_it_is(whole), "%", modulus),
        };
        if whole.operator(edits.text) != "%" {
            edits.replace(spot, Slip::Modulus, weight, reduced.clone());
        }
        // Outside Python, the remainder of a negative number is negative.
        if !edits.is_python() && (weight >= 1.0 || edits.code(whole).contains('-')) {
            let base =
                if whole.operator(edits.text) == "%" { edits.as_it_is(whole) } else { reduced };
            let positive = edits.combined(edits.combined(base, "+", modulus), "%", modulus);
            edits.replace(spot, Slip::Modulus, weight / 2.0, positive);
        }
    }
}

/// Makes a product or a sum compute in 64 bits, and a quotient in real numbers.
pub fn widen(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, operator) = (spot.expression, spot.expression.operator(edits.text));
    let Some(first) =
        whole.parts.first().filter(|_| whole.kind == Kind::Binary && !edits.is_python())
    else {
        return;
    };
    let is_wide =
        |it: &Expression| edits.program.variables.type_of(it, edits.text).and_then(width) > Some(1);
    if edits.sort(whole) != Sort::Number
        || whole.parts.iter().any(is_wide)
        || spot.place == Place::Index
        || edits.widest_for(whole) < 2
    {
        return;
    }
    let long = if edits.language == Language::Java { "long" } else { "long long" };
    let (weight, cast) = match operator {
        "*" | "<<" => (1.0, long),
        "+" | "-" if whole.parts[1].kind != Kind::Number => (0.2, long),
        "/" if edits.widest_for(whole) > 2 => (0.3, "double"),
        _ => return,
    };
    let is_leftmost = first.precedence != precedence_of(operator, edits.language);
    if is_leftmost || operator == "/" {
        let widened = format!("({cast}) {}", edits.code(first));
        edits.replace_within(whole, Slip::Type, weight, &[(first.span.clone(), &widened)]);
    }
}

/// Puts `abs`, `max`, a sign or a factor around a number.
pub fn wrap(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, code) = (spot.expression, edits.code(spot.expression));
    let assigned =
        spot.parent.filter(|it| it.kind == Kind::Assignment && it.operator(edits.text) == "=");
    let target = assigned
        .map(|it| &it.parts[0])
        .filter(|it| spot.place == Place::Value && !edits.needs_assignment(it));
    if let Some(target) = target.filter(|it| {
        whole.kind != Kind::Assignment && [Sort::Number, Sort::Unknown].contains(&edits.sort(it))
    }) {
        for function in ["max", "min"] {
            edits.replace(
                spot,
                Slip::Wrapper,
                1.5,
                edits.extreme(function, edits.code(target), code),
            );
        }
    }
    if !edits.is_computed_number(spot) {
        return;
    }
    let is_whole = [Place::Value, Place::Argument, Place::Index].contains(&spot.place);
    let weight = if code.contains('-') {
        1.0
    } else if is_whole {
        0.3
    } else {
        0.1
    };
    match edits.language {
        Language::C => edits.replace(spot, Slip::Wrapper, weight, edits.call("llabs", &[code])),
        _ if edits.lacks_library() => {}
        _ => edits.replace(spot, Slip::Wrapper, weight, edits.call("abs", &[code])),
    }
    if is_whole || code.contains('-') {
        edits.replace(spot, Slip::Wrapper, weight, edits.extreme("max", code, "0"));
        edits.replace(spot, Slip::Wrapper, weight / 2.0, edits.extreme("max", code, "1"));
    }
    let negative = if whole.precedence > UNARY { format!("-{code}") } else { format!("-({code})") };
    edits.replace(spot, Slip::Wrapper, if is_whole { 0.2 } else { 0.05 }, (negative, UNARY));
    for operator in ["*", edits.spelled("//", "/")] {
        let weight = if is_whole || spot.place == Place::Bound { 0.3 } else { 0.05 };
        edits.replace(
            spot,
            Slip::Wrapper,
            weight,
            edits.combined(edits.as_it_is(whole), operator, "2"),
        );
    }
    if edits.is_python() && (spot.place == Place::Value || whole.kind == Kind::Index) {
        edits.replace(spot, Slip::Wrapper, 0.1, edits.call("int", &[code]));
    }
}

/// Adds, subtracts or multiplies by a variable, or bounds a number by one.
pub fn add_term(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let is_whole =
        [Place::Value, Place::Argument, Place::Index, Place::Bound].contains(&spot.place);
    if !is_whole || !edits.is_computed_number(spot) {
        return;
    }
    let (whole, code) = (spot.expression, edits.code(spot.expression));
    for (weight, name) in edits.numbers_near(whole).into_iter().take(MAX_TERMS) {
        for operator in ["+", "-", "*"] {
            edits.replace(
                spot,
                Slip::Term,
                weight,
                edits.combined(edits.as_it_is(whole), operator, name),
            );
        }
        for function in ["min", "max"].into_iter().filter(|_| name != code) {
            edits.replace(spot, Slip::Term, weight / 2.0, edits.extreme(function, code, name));
        }
    }
}
