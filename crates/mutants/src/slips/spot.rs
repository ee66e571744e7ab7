//! An expression together with the place in which it stands, which decides the edits that make sense.

use crate::expression::precedence::{ATOM, CHOICE, LOOSEST, NOT_IN_PYTHON, UNARY};
use crate::expression::{Expression, Kind, is_comparison, is_logic};
use crate::language::Language;
use crate::site::{Role, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Its value is thrown away.
    Statement,
    /// It is assigned to, or its address is taken.
    Target,
    /// It is the whole of what is assigned or returned.
    Value,
    Condition,
    /// It is an index, a length or a bound.
    Index,
    /// It is the right side of a comparison.
    Bound,
    /// It is the left side of a comparison.
    Compared,
    /// It is added or subtracted.
    Term,
    /// It is an operand of any other arithmetic.
    Factor,
    /// It is an argument, or an element of a list.
    Argument,
    /// It is indexed, or its method is called.
    Base,
}

pub struct Spot<'a> {
    pub expression: &'a Expression,
    pub parent: Option<&'a Expression>,
    pub place: Place,
    /// Code with a lower precedence needs parentheses here.
    pub precedence: u8,
}

/// The spots of all expressions in a site.
pub fn all<'a>(site: &'a Site, text: &str, language: Language) -> Vec<Spot<'a>> {
    let place = match site.role {
        Role::Statement if text[site.span.clone()].starts_with("return") => Place::Value,
        Role::Statement | Role::Step => Place::Statement,
        Role::Condition => Place::Condition,
        Role::Length => Place::Index,
        Role::Value | Role::Constant | Role::Type => Place::Value,
    };
    let whole = |expression| Spot { expression, parent: None, place, precedence: LOOSEST };
    let mut spots = Vec::from_iter(site.expression.iter().map(whole));
    let mut done = 0;
    while let Some(spot) = spots.get(done) {
        let parts = (0..spot.expression.parts.len()).map(|at| spot.of_part(at, text, language));
        spots.extend(Vec::from_iter(parts));
        done += 1;
    }
    spots
}

impl<'a> Spot<'a> {
    fn of_part(&self, at: usize, text: &str, language: Language) -> Self {
        let (whole, operator) = (self.expression, self.expression.operator(text));
        // Operators group from the left, so a right operand must bind more tightly.
        let of_operand = whole.precedence + u8::from(at > 0);
        let (place, precedence) = match whole.kind {
            Kind::Assignment if at == 0 => (Place::Target, LOOSEST),
            Kind::Assignment => (Place::Value, LOOSEST),
            Kind::Update | Kind::Pointer => (Place::Target, ATOM),
            Kind::Binary if is_logic(operator) => (Place::Condition, whole.precedence),
            Kind::Binary if is_comparison(operator) => {
                (if at == 0 { Place::Compared } else { Place::Bound }, whole.precedence + 1)
            }
            Kind::Binary if is_stream(whole, text, language) => match (at, operator) {
                (0, _) => (Place::Statement, of_operand),
                (_, ">>") => (Place::Target, of_operand),
                _ => (Place::Argument, of_operand),
            },
            Kind::Binary if ["+", "-"].contains(&operator) => (Place::Term, of_operand),
            Kind::Binary => (Place::Factor, of_operand),
            Kind::Unary if operator == "not" => (Place::Condition, NOT_IN_PYTHON),
            Kind::Unary if operator == "!" => (Place::Condition, UNARY),
            Kind::Unary | Kind::Cast => (Place::Factor, UNARY),
            Kind::Index | Kind::Method | Kind::Member if at == 0 => (Place::Base, ATOM),
            Kind::Index | Kind::Bounds => (Place::Index, LOOSEST),
            Kind::Function if operator == "range" => (Place::Index, LOOSEST),
            Kind::Choice if at == 0 => (Place::Condition, CHOICE + 1),
            Kind::Choice => (Place::Value, CHOICE + 1),
            Kind::Filter => (Place::Condition, CHOICE + 1),
            Kind::Parentheses if self.place == Place::Factor => (Place::Argument, LOOSEST),
            Kind::Parentheses => (self.place, LOOSEST),
            Kind::Other if [Place::Target, Place::Statement].contains(&self.place) => {
                (self.place, LOOSEST)
            }
            _ => (Place::Argument, LOOSEST),
        };
        Self { expression: &whole.parts[at], parent: Some(whole), place, precedence }
    }
}

/// Whether an expression reads or writes a stream of C++.
pub fn is_stream(expression: &Expression, text: &str, language: Language) -> bool {
    let start = text[expression.span.clone()].trim_start_matches("std::");
    language == Language::Cpp
        && ["cin", "cout", "cerr", "fin", "fout"].iter().any(|it| start.starts_with(it))
}
