//! Says what a guessed input needs beyond the samples in order to be valid, such as "n may be 1".

use super::guess::Guess;
use super::hypothesis::{ALL_STEPS, Test};
use super::learned::spelled;
use super::renaming::replace_names;
use crate::format::Format;
use crate::model::{Field, Item, Line, ROOT, Role, Var, bit};
use crate::number::Number::Int;
use crate::read::Reader;
use crate::value::Value;
use itertools::Itertools;

/// A condition that the problem must allow for a given input to be valid, but that no sample shows,
/// such as N = 1 when every sample has N >= 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Precondition {
    /// The precondition in words, such as "n may be 1". A name that the solution does not have
    /// comes with its place in the input.
    pub condition: String,
    /// The rule to add to the format if the precondition is false.
    pub rule: String,
}

fn ordinal(at: usize) -> String {
    let words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    let ending = match ((at + 1) % 10, (at + 1) % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    words.get(at).map_or_else(|| format!("{}{ending}", at + 1), |it| it.to_string())
}

fn line_of(items: &[Item], var: Var) -> Option<&Line> {
    let has_var = |line: &&Line| line.vars & bit(var) != 0;
    items.iter().find_map(|item| match item {
        Item::Line(line) => Some(line).filter(has_var),
        Item::OneOf(_, lines) => lines.iter().find(has_var),
        Item::Repeat(_, body) => line_of(body, var),
    })
}

/// Says where a variable stands in an input, as in "the second number of line 1". `None` if the
/// input has no value for it.
fn place(format: &Format, var: Var, input: &[u8]) -> Option<String> {
    let (model, plain) = (&format.model, format.plain(input).ok()?);
    let (info, block) = (&model.vars[var], model.block_of(var));
    let noun = if info.is_text { "word" } else { "number" };
    if format.has_template() {
        let earlier = model.vars[..var].iter().filter(|it| it.role == Role::Word).count();
        return Some(format!("the {} value of the input", ordinal(earlier)));
    }
    let table = format.plain_table(&plain)?;
    let row = table.values[var].iter().position(|it| *it != Value::Absent)?;
    let mut reader = Reader::new(model, &plain, false);
    reader.sought = Some((var, row, 0));
    reader.read().ok()?;
    let (number, fields) = (reader.sought?.2, &line_of(&model.items, var)?.fields);
    let is_repeated = (if block.is_list { block.parent } else { info.block }) != ROOT;
    let line = format!("{}line {number}", if is_repeated { "a line such as " } else { "" });
    let single = fields.iter().position(|it| matches!(it, Field::Single(own) if *own == var));
    Some(match (single, fields.len(), &block.vars[..]) {
        (Some(_), 1, _) => format!("the {noun} on {line}"),
        (Some(at), ..) => format!("the {} {noun} of {line}", ordinal(at)),
        (None, 1, [_]) => format!("a {noun} on {line}"),
        (None, _, [_]) => format!("a {noun} of the list on {line}"),
        (None, _, vars) => {
            let at = vars.iter().position(|&it| it == var)?;
            format!("the {} {noun} of a group on {line}", ordinal(at))
        }
    })
}

/// Puts rules into words, for one input.
struct Speaker<'a> {
    guess: &'a Guess,
    input: &'a [u8],
}

impl Speaker<'_> {
    /// The place of a name that was invented, and so means nothing to the user.
    fn place_of(&self, name: &str) -> Option<String> {
        let format = &self.guess.learned.schema.loose;
        let var =
            format.model.vars.iter().position(|it| it.role == Role::Word && it.name == name)?;
        place(format, var, self.input).filter(|_| !self.guess.renaming.is_from_source(name))
    }

    /// A name or an expression, with the places of its invented names.
    fn term(&self, term: &str) -> String {
        if let Some(place) = self.place_of(term) {
            return format!("{place} ({term})");
        }
        term.to_owned() + &self.legend(term)
    }

    /// Such as " (S is the word on line 2)". It is empty if the text has no invented name.
    fn legend(&self, text: &str) -> String {
        let mut places = Vec::new();
        replace_names(text, |name| {
            places.extend(self.place_of(name).map(|place| format!("{name} is {place}")));
            String::new()
        });
        if places.is_empty() {
            String::new()
        } else {
            format!(" ({})", places.iter().unique().join(", "))
        }
    }

    fn breach_of(&self, rule: &str) -> String {
        let say = |term| self.term(term);
        match Vec::from_iter(rule.split(' '))[..] {
            [name, "is", "distinct"] if self.place_of(name).is_some() => {
                format!("{} may occur twice", say(name))
            }
            [name, "is", "distinct"] => format!("{name} may have equal values"),
            [x, "!=", y] => format!("{} may be {}", say(x), say(y)),
            [y, "<", x] => format!("{} need not be above {}", say(x), say(y)),
            [x, "<=", y] => format!("{} may be above {}", say(x), say(y)),
            _ => format!("`{rule}`{} need not hold", self.legend(rule)),
        }
    }
}

impl Guess {
    /// The ways in which an input goes beyond the samples' ranges and rules.
    pub fn preconditions(&self, input: &[u8]) -> Vec<Precondition> {
        let (schema, mut found) = (&self.learned.schema, Vec::new());
        let Some(mut table) = schema.loose.table(input) else { return found };
        let speaker = Speaker { guess: self, input };
        for (number, name) in schema.names.iter().enumerate().filter(|it| it.1.has_range()) {
            let (own, seen) = (table.range(name.var), &self.learned.domains[number].range);
            let (value, rule) = if own.low < seen.low {
                // A statement that forbids zero or negatives seldom has the samples' own least value.
                let least = match own.low.sign() {
                    _ if seen.low.sign() <= 0 => seen.low.clone(),
                    0 => Int(1),
                    ..0 => Int(0),
                    _ => seen.low.clone(),
                };
                (own.low, format!("{} <= {}", spelled(&least), name.term))
            } else if own.high > seen.high && self.learned.ceiling(number).is_none() {
                (own.high, format!("{} <= {}", name.term, spelled(&seen.high)))
            } else {
                continue;
            };
            let condition = format!("{} may be {}", speaker.term(&name.term), spelled(&value));
            found.push(Precondition { condition, rule });
        }
        for (number, name) in schema.names.iter().enumerate().filter(|it| it.1.is_text()) {
            let seen = &self.learned.domains[number].vocabulary.letters;
            let mut letters = table.values[name.var].iter().flat_map(Value::letters);
            if let Some((letter, pattern)) =
                letters.find(|it| !seen.contains(it)).zip(self.learned.pattern(number))
            {
                let condition =
                    format!("{} may have the letter {letter}", speaker.term(&name.text));
                found.push(Precondition {
                    condition,
                    rule: format!("{} is /{pattern}/", name.text),
                });
            }
        }
        for rule in &self.careful().rules {
            if Test::of(schema, rule).is_some_and(|it| !it.holds(&mut table, ALL_STEPS)) {
                let condition = speaker.breach_of(&rule.text);
                found.push(Precondition { condition, rule: rule.text.clone() });
            }
        }
        found
    }
}
