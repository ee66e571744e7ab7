//! Gives an input's values by the format's names, as JSON, for a program in another language.
//!
//! A name has one level of lists for each list or `repeat` that it is in. So the layout `N`, and
//! `u v` in a `repeat N`, gives `{"N":2,"u":[1,2],"v":[2,3]}`.

use crate::format::Format;
use crate::model::{Block, Field, Item, Model, ROOT, Role, Var, bit, members};
use crate::number::Number;
use crate::state::Table;
use crate::value::Value;
use twinfall_core::text::InputError;

/// The name under which each line of a `one of` has its first literal, as in the rule `queries(2)`.
const KINDS_OF_LINES: &str = "queries";

/// An input's values.
pub struct NamedValues {
    /// One JSON object for each test, or a single one for the whole input.
    pub tests: Vec<String>,
    /// The name of the number at the input's start that counts those tests.
    pub count: Option<String>,
}

/// The variables that go by one name. There are several only in the lines of one `one of`.
struct Column {
    name: String,
    vars: Vec<Var>,
}

/// A name that the layout uses again in another place gets a number, as in `u_2`.
fn columns(model: &Model) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for (var, info) in model.vars_where(|it| matches!(it.role, Role::Word | Role::Choice)) {
        let is_rival = |it: &&mut Column| {
            model.vars[it.vars[0]].name == info.name && info.rivals & bit(it.vars[0]) != 0
        };
        if let Some(column) = columns.iter_mut().find(is_rival) {
            column.vars.push(var);
            continue;
        }
        let plain = if info.role == Role::Choice { KINDS_OF_LINES } else { &info.name };
        let mut names = [plain.into()].into_iter().chain((2..).map(|it| format!("{plain}_{it}")));
        let name = names.find(|name| columns.iter().all(|it| it.name != *name));
        columns.push(Column { name: name.unwrap_or_default(), vars: vec![var] });
    }
    columns
}

/// The first literal of the line that a `one of` has chosen.
fn first_literal(items: &[Item], choice: Var, chosen: usize) -> Option<&str> {
    items.iter().find_map(|item| match item {
        Item::OneOf(var, lines) if *var == choice => {
            lines[chosen].fields.iter().find_map(|it| match it {
                Field::Literal(word) => Some(word.as_str()),
                _ => None,
            })
        }
        Item::Repeat(_, body) => first_literal(body, choice, chosen),
        _ => None,
    })
}

fn write_text(letters: impl Iterator<Item = char>, json: &mut String) {
    json.push('"');
    for letter in letters {
        match letter {
            '"' | '\\' | '\0'..' ' => *json += &format!("\\u{:04x}", letter as u32),
            _ => json.push(letter),
        }
    }
    json.push('"');
}

struct Writer<'a> {
    model: &'a Model,
    table: &'a Table,
    json: String,
}

impl Writer<'_> {
    fn write_value(&mut self, var: Var, value: &Value) {
        let info = &self.model.vars[var];
        match value {
            Value::Number(chosen) if info.role == Role::Choice => {
                match first_literal(&self.model.items, var, chosen.count()) {
                    Some(word) if Number::read(word).is_some() => self.json += word,
                    Some(word) => write_text(word.chars(), &mut self.json),
                    None => self.json += "null",
                }
            }
            // A real number keeps its point, so that its type does not depend on its value.
            Value::Number(number) => {
                number.write(usize::from(info.places.1 != Some(0)), &mut self.json)
            }
            _ => write_text(value.letters().iter().copied(), &mut self.json),
        }
    }

    /// Writes what the first of these variables that is present has within one row of `block`.
    fn write(&mut self, vars: &[Var], block: Block, row: usize) {
        let (model, table) = (self.model, self.table);
        for &var in vars {
            let below = model.block_of(var).path & !model.blocks[block].path;
            let Some(inner) = members(below).next() else {
                match &table.values[var][row] {
                    Value::Absent => continue,
                    value => return self.write_value(var, value),
                }
            };
            let group = &table.groups[inner][row];
            if !group.is_absent {
                let is_inner = |it: &&Var| model.is_within(model.vars[**it].block, inner);
                let vars = Vec::from_iter(vars.iter().filter(is_inner).copied());
                self.json.push('[');
                for row in group.rows.clone() {
                    self.json.extend((row > group.rows.start).then_some(','));
                    self.write(&vars, inner, row);
                }
                return self.json.push(']');
            }
        }
        self.json += "null";
    }

    /// The values within one row of `block`, and those outside that block.
    fn object(&mut self, columns: &[Column], block: Block, row: usize) -> String {
        self.json.push('{');
        for (at, Column { name, vars }) in columns.iter().enumerate() {
            self.json.extend((at > 0).then_some(','));
            write_text(name.chars(), &mut self.json);
            self.json.push(':');
            match self.model.is_within(self.model.vars[vars[0]].block, block) {
                true => self.write(vars, block, row),
                false => self.write(vars, ROOT, 0),
            }
        }
        std::mem::take(&mut self.json) + "}"
    }
}

impl Format {
    /// The values of an input that fits the layout, whether or not it meets the rules. With
    /// `by_test`, an input that is a list of tests gives each of them apart.
    pub fn named_values(&self, input: &[u8], by_test: bool) -> Result<NamedValues, InputError> {
        let plain = self.plain(input)?;
        // Where a blank line may be an empty list, only the rules tell which reading is meant.
        let reader = self.read(&plain, true, false).or_else(|_| self.read(&plain, false, false))?;
        let (model, table) = (&self.model, &reader.state.table);
        let block = model.blocks.iter().position(|it| it.is_tests && by_test);
        let rows = block.map_or(1, |it| table.row_count(it));
        let (columns, mut writer) = (columns(model), Writer { model, table, json: String::new() });
        let tests = (0..rows).map(|row| writer.object(&columns, block.unwrap_or(ROOT), row));
        let count = block.and_then(|it| model.blocks[it].count.var());
        let count = count.map(|it| &model.vars[it]).filter(|it| it.role == Role::Word);
        Ok(NamedValues { tests: tests.collect(), count: count.map(|it| it.name.clone()) })
    }
}
