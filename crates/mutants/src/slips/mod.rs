//! Makes the mutants of each site. Each file here has the edits for one family of slips.
//!
//! An edit has a weight, which compares it with the other edits for the same slip. A slip's
//! [share](Slip::share) is divided among its edits by those weights, so a kind with few edits, such
//! as comparisons, gets tried long before one with thousands.

mod calls;
mod conditions;
mod declarations;
mod names;
mod numbers;
mod operators;
mod program;
mod spot;
mod statements;

pub use program::Program;

use crate::Span;
use crate::expression::{Expression, Kind, precedence_of};
use crate::language::Language;
use crate::macros::is_word_letter;
use crate::mutant::{Mutant, Slip};
use crate::site::{Role, Site};
use crate::variables::Sort;
use itertools::Itertools;
use spot::Spot;
use std::collections::HashMap;

/// The edits that are tried on every expression of a site.
const OF_EXPRESSION: [fn(&mut Edits<'_>, &Spot<'_>); 14] = [
    operators::replace,
    operators::drop_operand,
    operators::exchange_operands,
    numbers::shift_by_one,
    numbers::change_constant,
    numbers::reduce,
    numbers::widen,
    numbers::wrap,
    numbers::add_term,
    names::replace,
    names::change_text,
    calls::rename,
    calls::change_arguments,
    conditions::change,
];
/// The edits that are tried on a site as a whole.
const OF_SITE: [fn(&mut Edits<'_>); 6] = [
    names::exchange,
    statements::change_statement,
    statements::add_reset,
    statements::change_keyword,
    statements::change_indentation,
    declarations::change_type,
];
/// Added to the weights of a slip's edits, so that a source's only edit of a kind is not taken for
/// nearly certain.
const WEIGHT_OF_UNTRIED: f64 = 3.0;
/// A line that reads the input is seldom wrong in a program that passes its samples.
const WEIGHT_OF_READING: f64 = 0.3;

/// Collects the mutants of one site.
pub struct Edits<'a> {
    program: &'a Program<'a>,
    text: &'a str,
    language: Language,
    position: usize,
    site: &'a Site,
    mutants: Vec<Mutant>,
}

pub fn mutants(program: &Program<'_>) -> Vec<Mutant> {
    let mut all = Vec::new();
    for &(position, site) in &program.sites {
        let (text, language) = (program.text, program.variables.language);
        let mut edits = Edits { program, text, language, position, site, mutants: Vec::new() };
        for spot in spot::all(site, text, language) {
            OF_EXPRESSION.iter().for_each(|edit| edit(&mut edits, &spot));
        }
        OF_SITE.iter().for_each(|edit| edit(&mut edits));
        all.extend(edits.finish());
    }
    let mut weights = HashMap::new();
    all.iter().for_each(|it| *weights.entry(it.slip).or_insert(WEIGHT_OF_UNTRIED) += it.chance);
    all.iter_mut().for_each(|it| it.chance *= it.slip.share() / 100.0 / weights[&it.slip]);
    all.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    all
}

impl<'a> Edits<'a> {
    /// The mutants that differ from each other. Of two with the same code, the heavier one stays.
    fn finish(mut self) -> Vec<Mutant> {
        let (text, site) = (self.text, &self.site.span);
        // Java lets the code after `(a = next()) > 0` read `a` only while the condition keeps its shape.
        let parts = self.site.expression.iter().flat_map(Expression::all);
        let assigns =
            |it: &Expression| it.kind == Kind::Assignment && self.needs_assignment(&it.parts[0]);
        if self.site.role == Role::Condition && parts.into_iter().any(assigns) {
            self.mutants
                .retain(|it| [Slip::Comparison, Slip::OffByOne, Slip::Constant].contains(&it.slip));
        }
        let is_reading = self.site.reads_input;
        self.mutants
            .iter_mut()
            .filter(|_| is_reading)
            .for_each(|it| it.chance *= WEIGHT_OF_READING);
        self.mutants.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let code = |it: &Mutant| {
            let (before, after) = (
                site.start.min(it.span.start)..it.span.start,
                it.span.end..site.end.max(it.span.end),
            );
            [&text[before], &it.text, &text[after]].concat()
        };
        self.mutants.into_iter().unique_by(code).collect()
    }

    fn code(&self, expression: &Expression) -> &'a str {
        &self.text[expression.span.clone()]
    }

    fn sort(&self, expression: &Expression) -> Sort {
        self.program.variables.sort(expression, self.text)
    }

    fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    /// `python` in Python, and `other` in the other languages.
    fn spelled<T>(&self, python: T, other: T) -> T {
        if self.is_python() { python } else { other }
    }

    fn offer(&mut self, slip: Slip, weight: f64, span: Span, text: String) {
        if self.text[span.clone()] == text {
            return;
        }
        // `return-1` must not become `return1`, nor `a-b` become `a--1`.
        let fuses = |a: Option<char>, b: Option<char>| {
            a.zip(b).is_some_and(|(a, b)| {
                (is_word_letter(a) && is_word_letter(b)) || (a == b && "+-".contains(a))
            })
        };
        let before = if fuses(self.text[..span.start].chars().next_back(), text.chars().next()) {
            " "
        } else {
            ""
        };
        let after = if fuses(text.chars().next_back(), self.text[span.end..].chars().next()) {
            " "
        } else {
            ""
        };
        let text = [before, &text, after].concat();
        let is_within = self.site.span.start <= span.start && span.end <= self.site.span.end;
        let fits_schema = self.is_python() || (is_within && self.site.role.runs());
        let (site, line) = (self.position, self.site.line);
        self.mutants.push(Mutant { site, line, slip, chance: weight, span, text, fits_schema });
    }

    /// Offers code in place of an expression, in parentheses if it needs them there.
    fn replace(&mut self, spot: &Spot<'_>, slip: Slip, weight: f64, (code, precedence): Code) {
        let code = if precedence < spot.precedence { format!("({code})") } else { code };
        self.offer(slip, weight, spot.expression.span.clone(), code);
    }

    /// Offers an expression with a part of its text replaced. The mutant covers the whole
    /// expression, so that a report can say "`i <= n` in place of `i < n`".
    fn replace_within(
        &mut self,
        whole: &Expression,
        slip: Slip,
        weight: f64,
        parts: &[(Span, &str)],
    ) {
        let (mut code, mut done) = (String::new(), whole.span.start);
        for (span, new) in parts {
            code.extend([&self.text[done..span.start], new]);
            done = span.end;
        }
        code += &self.text[done..whole.span.end];
        match parts {
            [(span, new)] if code.contains('\n') => {
                self.offer(slip, weight, span.clone(), new.to_string())
            }
            _ => self.offer(slip, weight, whole.span.clone(), code),
        }
    }

    fn as_it_is(&self, expression: &Expression) -> Code {
        (self.code(expression).into(), expression.precedence)
    }

    /// `left`, an operator, and a name or a number.
    fn combined(&self, (left, binds): Code, operator: &str, right: &str) -> Code {
        let precedence = precedence_of(operator, self.language);
        let left = if binds < precedence { format!("({left})") } else { left };
        (format!("{left} {operator} {right}"), precedence)
    }
}

/// The text of an expression, and its precedence.
type Code = (String, u8);

fn atom(text: impl Into<String>) -> Code {
    (text.into(), crate::expression::precedence::ATOM)
}
