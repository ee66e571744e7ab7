//! Holds an input as one nested list for each variable, and writes it out again.
//!
//! A variable has one level for each list or `repeat` around it, and a word has one more for its
//! letters. So a grid looks the same whether its cells are numbers or letters.

use crate::model::{Block, Field, Item, Model, ROOT, Role, Var, members};
use crate::state::Table;
use crate::syntax::Wrapping;
use crate::value::Value;
use std::ops::{Index, IndexMut};

#[derive(Clone, PartialEq)]
pub enum Part {
    /// A number or a letter. It is absent if its line of a `one of` was not chosen.
    Leaf(Value),
    List(Vec<Part>),
}

impl Part {
    /// The part that these positions lead to, one for each level.
    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |part, &position| part.elements().get(position))
    }

    pub fn elements(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { &[] }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Self::Leaf(value) = self { Some(value) } else { None }
    }

    /// Calls `change` with each part that lies `depth` levels down, and with its path. It stops
    /// at the first `None`.
    pub fn each_at(
        &mut self,
        depth: usize,
        change: &mut dyn FnMut(&[usize], &mut Self) -> Option<()>,
    ) -> Option<()> {
        self.descend(&mut Vec::new(), depth, change)
    }

    fn descend(
        &mut self,
        path: &mut Vec<usize>,
        depth: usize,
        change: &mut dyn FnMut(&[usize], &mut Self) -> Option<()>,
    ) -> Option<()> {
        match self {
            Self::Leaf(Value::Absent) => Some(()),
            Self::List(elements) if path.len() < depth => {
                elements.iter_mut().enumerate().try_for_each(|(position, element)| {
                    path.push(position);
                    element.descend(path, depth, change)?;
                    path.pop().map(drop)
                })
            }
            _ => change(path, self),
        }
    }

    /// Replaces each number or letter by what `new` makes of it and its path.
    pub fn map(&mut self, mut new: impl FnMut(&[usize], &Value) -> Option<Value>) -> Option<()> {
        self.each_at(usize::MAX, &mut |path, part| {
            *part = Self::Leaf(new(path, part.value()?)?);
            Some(())
        })
    }

    /// All numbers or letters, in their order.
    pub fn leaves(&self) -> Vec<&Value> {
        match self {
            Self::Leaf(Value::Absent) => Vec::new(),
            Self::Leaf(value) => vec![value],
            Self::List(elements) => elements.iter().flat_map(Self::leaves).collect(),
        }
    }
}

/// The part of each variable.
#[derive(Clone, PartialEq)]
pub struct Parts(Vec<Part>);

impl Index<Var> for Parts {
    type Output = Part;

    fn index(&self, var: Var) -> &Part {
        &self.0[var]
    }
}

impl IndexMut<Var> for Parts {
    fn index_mut(&mut self, var: Var) -> &mut Part {
        &mut self.0[var]
    }
}

/// Whether a variable has a part. Counters and hidden lengths follow from the others.
pub fn has_part(model: &Model, var: Var) -> bool {
    matches!(model.vars[var].role, Role::Word | Role::Choice)
}

/// The lists and `repeat`s around a variable, the outermost first.
pub fn blocks_around(model: &Model, var: Var) -> Vec<Block> {
    members(model.block_of(var).path).filter(|&it| it != ROOT).collect()
}

/// The part of `var` within one row of the block that holds the first of `blocks`.
fn nested(table: &Table, var: Var, blocks: &[Block], row: usize) -> Part {
    let Some((&block, inner)) = blocks.split_first() else {
        return match table.values[var].get(row).cloned().unwrap_or(Value::Absent) {
            value @ (Value::Absent | Value::Number(_)) => Part::Leaf(value),
            word => {
                Part::List(word.letters().iter().map(|&it| Part::Leaf(Value::Letter(it))).collect())
            }
        };
    };
    let rows = table.groups[block].get(row).map_or(0..0, |it| it.rows.clone());
    Part::List(rows.map(|row| nested(table, var, inner, row)).collect())
}

impl Parts {
    pub fn of(model: &Model, table: &Table) -> Self {
        let part = |var| match has_part(model, var) {
            true => nested(table, var, &blocks_around(model, var), 0),
            false => Part::Leaf(Value::Absent),
        };
        Self((0..model.vars.len()).map(part).collect())
    }

    pub fn swap(&mut self, a: Var, b: Var) {
        self.0.swap(a, b);
    }

    /// The plain form of the input. `None` if the parts no longer fit each other.
    pub fn text(&self, model: &Model) -> Option<String> {
        let mut writer = Writer { model, parts: self, path: Vec::new(), text: String::new() };
        writer.items(&model.items)?;
        Some(writer.text)
    }
}

struct Writer<'a> {
    model: &'a Model,
    parts: &'a Parts,
    /// The current row of each block that is being written.
    path: Vec<usize>,
    text: String,
}

impl Writer<'_> {
    fn items(&mut self, items: &[Item]) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(&line.fields),
            Item::OneOf(choice, lines) => {
                let chosen = self.parts[*choice].at(&self.path)?.value()?.number()?.count();
                self.line(&lines.get(chosen)?.fields)
            }
            Item::Repeat(block, body) => {
                self.rows(*block, |writer| writer.items(body))?;
                let until = self.model.blocks[*block].until.as_deref();
                self.text.extend(until.into_iter().flat_map(|it| [it, "\n"]));
                Some(())
            }
        })
    }

    fn rows(&mut self, block: Block, mut write: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let model = self.model;
        let is_inside =
            |&var: &Var| has_part(model, var) && model.is_within(model.vars[var].block, block);
        let count =
            self.parts[(0..model.vars.len()).find(is_inside)?].at(&self.path)?.elements().len();
        (0..count).try_for_each(|row| {
            self.path.push(row);
            write(self)?;
            self.path.pop().map(drop)
        })
    }

    fn line(&mut self, fields: &[Field]) -> Option<()> {
        for field in fields {
            match field {
                Field::Literal(word) => self.word(word),
                Field::Single(var) => self.value(*var)?,
                Field::List(block) => self.list(*block)?,
            }
        }
        self.text.push('\n');
        Some(())
    }

    fn list(&mut self, block: Block) -> Option<()> {
        let info = &self.model.blocks[block];
        self.rows(block, |writer| {
            let row = *writer.path.last()?;
            if matches!(info.wrapping, Wrapping::After(width) if row > 0 && row % width == 0) {
                writer.text.push('\n');
            }
            info.vars.iter().try_for_each(|&var| writer.value(var))
        })
    }

    fn value(&mut self, var: Var) -> Option<()> {
        let (part, mut word) = (self.parts[var].at(&self.path)?, String::new());
        match part.value() {
            Some(value) => value.number()?.write(self.model.vars[var].places.0, &mut word),
            None => word.extend(part.leaves().into_iter().flat_map(Value::letters)),
        }
        self.word(&word);
        Some(())
    }

    fn word(&mut self, word: &str) {
        if !(self.text.is_empty() || self.text.ends_with('\n') || word.is_empty()) {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }
}
