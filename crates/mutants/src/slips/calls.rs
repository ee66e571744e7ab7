//! Edits of calls: a related function, other arguments, or no call at all.

use super::spot::{Place, Spot};
use super::{Edits, atom};
use crate::expression::Kind;
use crate::language::Language;
use crate::macros::words;
use crate::mutant::Slip;
use crate::variables::Sort;
use itertools::Itertools;

/// The functions, methods and fields within each group are mistaken for each other. Where a
/// language lacks one, its mutant does not compile or crashes.
const RELATED: &str = "
    min max, MIN MAX, chmin chmax, fmin fmax, min_element max_element, MIN_VALUE MAX_VALUE, any all,
    bisect_left bisect_right, bisect bisect_left, lower_bound upper_bound, ceil floor round,
    append appendleft, push_back push_front, pop_back pop_front, front back, first second, first last,
    addFirst addLast, pollFirst pollLast, peekFirst peekLast, firstKey lastKey, floorKey lowerKey,
    ceilingKey higherKey, floor lower, ceiling higher, find rfind, indexOf lastIndexOf, lower upper,
    toLowerCase toUpperCase, tolower toupper, startswith endswith, startsWith endsWith,
    remove discard, abs llabs fabs, sqrt sqrtl, popleft pop, gcd lcm, intValue longValue,
    permutations combinations, combinations combinations_with_replacement";

const IN_C: [&str; 9] =
    ["abs", "ceil", "floor", "fmax", "fmin", "round", "sqrt", "tolower", "toupper"];

pub fn rename(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, name) = (spot.expression, spot.expression.operator(edits.text));
    let is_named = [Kind::Function, Kind::Method, Kind::Member].contains(&whole.kind);
    let Some(span) = whole.operators.first().filter(|_| is_named) else { return };
    let groups =
        RELATED.split(',').map(str::split_whitespace).filter(|it| it.clone().contains(name));
    let is_foreign = |other: &&str| match *other {
        "llabs" | "fabs" | "sqrtl" => !edits.language.is_c_family(),
        "appendleft" => !edits.is_python(),
        // C compiles a call of any name, and the linker's error does not say which mutant has it.
        _ if edits.language == Language::C => {
            !IN_C.contains(other) && words(edits.text).all(|it| it.1 != *other)
        }
        "lower" | "upper" | "second" | "pop" => edits.language == Language::Java && name != "floor",
        _ => false,
    };
    for other in groups.flatten().filter(|it| !is_foreign(it)).collect_vec() {
        let weight = if ["min", "max"].contains(&other) { 2.0 } else { 1.0 };
        edits.replace_within(whole, Slip::Function, weight, &[(span.clone(), other)]);
    }
    if edits.is_python() && name == "pop" && whole.arguments().is_empty() {
        edits.replace(
            spot,
            Slip::Function,
            1.0,
            atom(edits.code(whole).replacen("pop()", "pop(0)", 1)),
        );
    }
    // `int(a / b)` goes through a real number, and loses digits.
    if let (true, "int" | "floor", [quotient]) = (edits.is_python(), name, whole.arguments())
        && quotient.operator(edits.text) == "/"
    {
        let exact = edits.code(quotient).replacen('/', "//", 1);
        edits.replace(spot, Slip::Operator, 2.0, (exact, quotient.precedence));
    }
}

pub fn change_arguments(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let whole = spot.expression;
    if edits.is_python()
        && edits.sort(whole) == Sort::Other
        && [Place::Value, Place::Argument].contains(&spot.place)
    {
        let code = edits.code(whole);
        if [Kind::Name, Kind::Function, Kind::Method].contains(&whole.kind) {
            for (weight, function) in [(0.5, "sorted"), (0.1, "set"), (0.1, "list")] {
                edits.replace(spot, Slip::Wrapper, weight, edits.call(function, &[code]));
            }
            edits.replace(spot, Slip::Wrapper, 0.1, atom(format!("{code}[::-1]")));
        }
    }
    // Words that are left as texts compare in another order than their numbers.
    if edits.is_python() && whole.operator(edits.text) == "split" && spot.place == Place::Value {
        edits.replace(
            spot,
            Slip::Wrapper,
            3.0,
            atom(format!("list(map(int, {}))", edits.code(whole))),
        );
    }
    let is_tuple = whole.kind == Kind::Other && edits.is_python() && whole.parts.len() <= 4;
    let arguments = if is_tuple { &whole.parts } else { whole.arguments() };
    let is_symmetric =
        ["min", "max", "gcd", "printf", "scanf"].contains(&whole.operator(edits.text));
    for (a, b) in arguments.iter().tuple_windows().filter(|_| !is_symmetric) {
        if edits.is_python() || (edits.sort(a) == Sort::Number && edits.sort(b) == Sort::Number) {
            let parts = [(a.span.clone(), edits.code(b)), (b.span.clone(), edits.code(a))];
            edits.replace_within(whole, Slip::Order, 0.7, &parts);
        }
    }
    if is_tuple || [Place::Statement, Place::Condition].contains(&spot.place) || arguments.len() > 2
    {
        return;
    }
    for argument in arguments {
        if edits.is_python()
            || (edits.sort(argument) == Sort::Number && edits.sort(whole) != Sort::Other)
        {
            edits.replace(spot, Slip::Surplus, 0.5, edits.as_it_is(argument));
        }
    }
    if let ("range", [end]) = (whole.operator(edits.text), arguments) {
        let (code, span) = (edits.code(end), end.span.clone());
        edits.replace_within(whole, Slip::OffByOne, 0.7, &[(span.clone(), &format!("1, {code}"))]);
        edits.replace_within(
            whole,
            Slip::OffByOne,
            0.5,
            &[(span.clone(), &format!("1, {code} + 1"))],
        );
        edits.replace_within(
            whole,
            Slip::Order,
            0.5,
            &[(span.clone(), &format!("{code} - 1, -1, -1"))],
        );
        for (weight, name) in edits.numbers_near(whole).into_iter().take(4) {
            edits.replace_within(
                whole,
                Slip::Term,
                weight,
                &[(span.clone(), &format!("{name}, {code}"))],
            );
        }
    }
}
