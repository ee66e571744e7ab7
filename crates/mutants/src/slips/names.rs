//! Edits that put one name, or one text, in the place of another.

use super::spot::{Place, Spot};
use super::{Edits, atom};
use crate::expression::precedence::UNARY;
use crate::expression::{Expression, Kind, is_comparison, value_of};
use crate::language::Language;
use crate::macros::words;
use crate::mutant::Slip;
use crate::site::Role;
use crate::variables::{Sort, Variable, width};
use itertools::Itertools;

/// How many of the nearest variables are tried in place of a name.
const MAX_NAMES: usize = 16;
const MAX_TEXTS: usize = 8;

/// The weight of the variable with this rank among the nearest.
fn weight_of_rank(rank: usize) -> f64 {
    4.0 / (4 + rank) as f64
}

/// Whether two names look as if they belong together, as `x1` and `x2` or `i` and `j` do.
fn are_twins(a: &str, b: &str) -> bool {
    let differing = a.chars().zip(b.chars()).filter(|it| it.0 != it.1).count();
    let is_pair = |pairs: &str| {
        pairs.split(' ').any(|it| it.contains(&a.to_lowercase()) && it.contains(&b.to_lowercase()))
    };
    match (a.len(), b.len()) {
        (1, 1) => is_pair("ijk nmk hw xyz abcd lr uv st pq rc"),
        (first, second) => first == second && differing == 1,
    }
}

impl<'a> Edits<'a> {
    fn variable(&self, expression: &Expression) -> Option<&'a Variable> {
        let name = Some(self.code(expression)).filter(|_| expression.kind == Kind::Name)?;
        self.program.variables.find(name, expression.span.start)
    }

    /// Whether Java needs this assignment, before it lets the target be read.
    pub(super) fn needs_assignment(&self, target: &Expression) -> bool {
        self.variable(target).is_some_and(|it| it.lacks_value)
    }

    /// The variables that can be read where an expression stands, the nearest first.
    pub(super) fn readable_near(
        &self,
        expression: &Expression,
    ) -> impl Iterator<Item = &'a Variable> {
        let code = &self.text[self.site.span.clone()];
        let value = code
            .split_once(" = ")
            .filter(|_| self.site.role == Role::Statement)
            .map_or(code, |it| it.1);
        let is_read = |name: &str| {
            words(value).any(|it| it.1 == name) && !code.starts_with(&format!("{name}="))
        };
        // The initial value of a field may not name a later one.
        let is_of_field = self.language == Language::Java && self.site.function.is_none();
        let near = self.program.variables_near(expression.span.start).into_iter();
        near.filter(move |it| {
            (!it.lacks_value || is_read(&it.name))
                && !(is_of_field && it.declared_at >= self.site.span.start)
        })
    }

    /// The variables of numbers that are near an expression, each with its weight.
    pub(super) fn numbers_near(&self, expression: &Expression) -> Vec<(f64, &'a str)> {
        let widest = self.widest_for(expression);
        let numbers = self
            .readable_near(expression)
            .filter(|it| width(&it.type_name).is_some_and(|it| it <= widest));
        numbers.enumerate().map(|(rank, it)| (weight_of_rank(rank), &*it.name)).collect()
    }

    /// The [`width`] of the widest number that is likely to compile within an expression. Java does
    /// not narrow a number by itself.
    pub(super) fn widest_for(&self, expression: &Expression) -> u8 {
        let Some(whole) = self.site.expression.as_ref().filter(|_| self.language == Language::Java)
        else {
            return u8::MAX;
        };
        let width_of =
            |it: &Expression| self.program.variables.type_of(it, self.text).and_then(width);
        let is_around = |it: &&Expression| {
            it.span.start <= expression.span.start
                && expression.span.end <= it.span.end
                && it.span != expression.span
        };
        let own = expression.all().into_iter().filter_map(width_of).max();
        let decides = |it: &Expression| match it.kind {
            Kind::Index | Kind::Bounds => Some(1),
            Kind::Cast => Some(u8::MAX),
            Kind::Binary if is_comparison(it.operator(self.text)) => Some(u8::MAX),
            Kind::Assignment if it.operator(self.text) == "=" => width_of(&it.parts[0]).or(own),
            Kind::Assignment => Some(u8::MAX),
            Kind::Function | Kind::Method if it.operator(self.text).starts_with("print") => {
                Some(u8::MAX)
            }
            Kind::Function | Kind::Method
                if !["max", "min", "abs"].contains(&it.operator(self.text)) =>
            {
                own.or(Some(1))
            }
            _ => None,
        };
        let innermost = whole.all().into_iter().filter(is_around).filter_map(decides).next_back();
        innermost.or(self.site.cast.as_deref().and_then(width)).or(own).unwrap_or(1).max(1)
    }

    /// Whether code that compiles with the one variable is likely to compile with the other.
    fn can_stand_for(&self, new: &Variable, old: &Variable, spot: &Spot<'_>) -> bool {
        match (width(&new.type_name), width(&old.type_name)) {
            (Some(new), Some(old)) if spot.place == Place::Target => {
                self.language != Language::Java || new >= old
            }
            (Some(new), Some(old)) => new <= old.max(self.widest_for(spot.expression)),
            _ => new.type_name == old.type_name,
        }
    }
}

pub fn replace(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, code) = (spot.expression, edits.code(spot.expression));
    let Some(old) = edits.variable(whole).filter(|_| edits.site.role.runs()) else {
        return replace_other(edits, spot);
    };
    let is_target = spot.place == Place::Target;
    if is_target && old.lacks_value {
        return;
    }
    // To assign to any other variable would break Java's lambdas that use it.
    let may_change = |it: &Variable| {
        !is_target || edits.is_python() || edits.program.changed.contains(&*it.name)
    };
    let others = edits.readable_near(whole).filter(|it| it.name != old.name && may_change(it));
    let others =
        others.filter(|it| edits.can_stand_for(it, old, spot)).take(MAX_NAMES).collect_vec();
    for (rank, other) in others.into_iter().enumerate() {
        let is_likely =
            are_twins(code, &other.name) || (rank < 4 && edits.program.is_unused(other));
        let weight = weight_of_rank(rank) * if is_likely { 3.0 } else { 1.0 };
        edits.replace(
            spot,
            Slip::Name,
            if is_target { weight / 2.0 } else { weight },
            atom(&other.name),
        );
    }
    if old.type_name.ends_with("[]")
        && edits.language.is_c_family()
        && ![Place::Base, Place::Argument].contains(&spot.place)
    {
        edits.replace(spot, Slip::Wrapper, 2.0, (format!("*{code}"), UNARY));
    }
    if !is_target && spot.place != Place::Base && edits.sort(whole) == Sort::Number {
        ["0", "1"].into_iter().for_each(|it| edits.replace(spot, Slip::Name, 0.2, atom(it)));
    }
}

/// Puts a variable in place of a constant, an element or a call.
fn replace_other(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let whole = spot.expression;
    let is_constant = value_of(whole, edits.text).is_some();
    let is_part = spot.parent.is_some_and(|it| value_of(it, edits.text).is_some());
    let weight = match whole.kind {
        _ if is_part || !edits.site.role.runs() => return,
        _ if [Place::Statement, Place::Target, Place::Base, Place::Condition]
            .contains(&spot.place) =>
        {
            return;
        }
        _ if is_constant => 0.3,
        Kind::Index | Kind::Function | Kind::Method | Kind::Binary
            if [Sort::Number, Sort::Unknown].contains(&edits.sort(whole)) =>
        {
            0.1
        }
        _ => return,
    };
    for (nearness, name) in edits.numbers_near(whole).into_iter().take(MAX_NAMES / 2) {
        edits.replace(spot, Slip::Name, weight * nearness, atom(name));
    }
}

/// Exchanges two names throughout a site, or renames all uses of one.
pub fn exchange(edits: &mut Edits<'_>) {
    let Some(whole) = edits.site.expression.as_ref().filter(|_| edits.site.role.runs()) else {
        return;
    };
    let uses = whole.all().into_iter().filter_map(|it| Some((it, edits.variable(it)?)));
    let uses = uses.sorted_by_key(|it| it.0.span.start).collect_vec();
    let variables = uses
        .iter()
        .map(|it| it.1)
        .filter(|it| !it.lacks_value)
        .unique_by(|it| &it.name)
        .collect_vec();
    let renamed = |pairs: &[(&Variable, &'_ Variable)]| {
        let new_name = |old: &Variable| {
            pairs.iter().find(|it| it.0.name == old.name).map(|it| it.1.name.clone())
        };
        Vec::from_iter(
            uses.iter().filter_map(|(name, old)| Some((name.span.clone(), new_name(old)?))),
        )
    };
    let mut offers = Vec::new();
    for [&a, &b] in
        variables.iter().array_combinations().filter(|[a, b]| a.type_name == b.type_name)
    {
        offers.push((
            Slip::Order,
            if are_twins(&a.name, &b.name) { 2.0 } else { 0.5 },
            renamed(&[(a, b), (b, a)]),
        ));
    }
    for &old in
        variables.iter().filter(|old| uses.iter().filter(|it| it.1.name == old.name).count() > 1)
    {
        let is_changed =
            edits.program.changed.contains(&*old.name) && edits.language == Language::Java;
        let others = edits
            .readable_near(whole)
            .filter(|it| it.name != old.name && it.type_name == old.type_name);
        let others = others.filter(|it| !is_changed || edits.program.changed.contains(&*it.name));
        for (rank, other) in others.take(MAX_NAMES / 2).enumerate() {
            offers.push((Slip::Name, weight_of_rank(rank), renamed(&[(old, other)])));
        }
    }
    for (slip, weight, parts) in offers {
        let parts = Vec::from_iter(parts.iter().map(|(span, name)| (span.clone(), &**name)));
        edits.replace_within(whole, slip, weight, &parts);
    }
}

pub fn change_text(edits: &mut Edits<'_>, spot: &Spot<'_>) {
    let (whole, code) = (spot.expression, edits.code(spot.expression));
    if ![Kind::Text, Kind::Letter].contains(&whole.kind) || !whole.parts.is_empty() {
        return;
    }
    if code.contains('%') {
        let wider = code.replace("%d", "%lld").replace("%I64d", "%lld");
        return edits.replace(spot, Slip::Type, 0.5, atom(wider));
    }
    // To repeat an element of a list only hides the one that is wrong.
    let list = spot.parent.filter(|it| it.kind == Kind::Other).map_or("", |it| edits.code(it));
    let is_alike = |it: &&&str| {
        !it.contains('%')
            && !list.contains(**it)
            && (edits.is_python() || it.get(..1) == code.get(..1))
    };
    let others = edits
        .program
        .texts
        .iter()
        .filter(is_alike)
        .take(MAX_TEXTS)
        .map(|it| it.to_string())
        .collect_vec();
    let capitalized = |(at, it): (usize, char)| {
        if at == 1 { it.to_ascii_uppercase() } else { it.to_ascii_lowercase() }
    };
    let cases = [
        code.to_ascii_uppercase(),
        code.to_ascii_lowercase(),
        code.chars().enumerate().map(capitalized).collect(),
    ];
    // The letters of escapes keep their case.
    let cases = cases
        .map(|it| it.replace("\\N", "\\n"))
        .into_iter()
        .filter(|_| !code.replace("\\n", "").contains('\\'));
    // A number that is printed as a text may be off by one too.
    let number = code.trim_matches(['"', '\'']).trim_end_matches("\\n");
    let shifted =
        number.parse::<i32>().into_iter().flat_map(|it| [-1, 1].map(|by| i64::from(it) + by));
    let shifted = shifted
        .filter(|it| whole.kind == Kind::Text || (0..10).contains(it))
        .map(|it| code.replacen(number, &it.to_string(), 1));
    for other in others.into_iter().chain(cases).chain(shifted) {
        edits.replace(spot, Slip::Text, 1.0, atom(other));
    }
}
