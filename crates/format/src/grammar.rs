//! Translates a format into what the shrinking passes need: the variable and the list of each word,
//! and which words count which lists.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar, PackedPlace, Place, Sequence, Tie};
use crate::edits::lexer::{Spaces, Text};
use crate::format::Format;
use crate::model::{Block, Field, Item, Kind, Model, Node, Role, Taking, Var, VarInfo, bit};
use crate::number::Number;
use crate::read::Reader;
use crate::state::Table;
use crate::syntax::{Operator, Wrapping};
use std::rc::Rc;

/// The passes work with integers of 128 bits, and treat a number with more decimals as text.
const MAX_PLACES: usize = 18;

impl Grammar for Format {
    /// Parses an edited text. If the edit has put numbers outside their rules, they are moved to
    /// the nearest valid values.
    fn read(&self, text: Text) -> Option<Document> {
        let (model, text) = (&self.model, rewrapped(&self.model, text)?);
        let mut state =
            Format::read(self, str::from_utf8(&text.bytes).ok()?, false, false).ok()?.state;
        // Mending also writes each number with as few decimals as it may have.
        let has_loose_places = model.vars.iter().any(|it| it.places.1 != Some(it.places.0));
        if state.check((1 << 21) + 16 * text.bytes.len()).is_ok() && !has_loose_places {
            return document(model, &state.table, text);
        }
        let mended = self.mend(&state.table, &[])?;
        let mended_text =
            Some(Text::new(mended.text.into(), text.spaces)).filter(|it| it.len() == text.len())?;
        document(model, &mended.state.table, mended_text)
    }
}

/// Breaks the lines of a list such as `A[N] wrapped 10` anew, since an edit may have deleted words.
fn rewrapped(model: &Model, text: Text) -> Option<Text> {
    if !model.blocks.iter().any(|it| matches!(it.wrapping, Wrapping::After(_))) {
        return Some(text);
    }
    let mut reader = Reader::new(model, str::from_utf8(&text.bytes).ok()?, false);
    (reader.ignores_widths, reader.clean) = (true, Some(String::new()));
    reader.read().ok()?;
    Some(Text::new(reader.clean?.into(), text.spaces))
}

/// Whether spaces separate words or are letters. They are letters in a grid that is drawn with
/// spaces, so that each row is read as one word and columns can be deleted.
pub fn spaces(model: &Model) -> Spaces {
    let is_drawn = |info: &VarInfo| info.is_rest_of_line() && info.has_counted_length();
    let mut texts = model.vars_where(|it| it.is_text);
    let is_grid = model.vars.iter().any(is_drawn) && texts.all(|it| it.1.companions == bit(it.0));
    if is_grid { Spaces::Letters } else { Spaces::Separators }
}

pub fn document(model: &Model, table: &Table, text: Text) -> Option<Document> {
    let mut walk = Walk {
        model,
        table,
        rows: vec![0; model.blocks.len()],
        latest: vec![0; model.vars.len()],
        places: Vec::with_capacity(text.len()),
        sequences: Vec::new(),
        within: None,
        spaces: text.spaces,
    };
    walk.items(&model.items);
    let Walk { places, sequences, .. } = walk;
    (places.len() == text.len()).then(|| Document { text: Rc::new(text), places, sequences })
}

/// Writes a node as a linear expression: pairs of a variable and its factor, and a constant. `None`
/// if it is not linear.
fn linear(node: &Node) -> Option<(Vec<(Var, i64)>, i64)> {
    let times = |(mut terms, shift): (Vec<(Var, i64)>, i64), factor: i64| {
        terms.iter_mut().for_each(|it| it.1 = it.1.saturating_mul(factor));
        Some((terms, shift.checked_mul(factor)?))
    };
    match &node.kind {
        Kind::Var(var) => Some((vec![(*var, 1)], 0)),
        Kind::Binary(operator @ (Operator::Add | Operator::Subtract), parts) => {
            let sign = if *operator == Operator::Add { 1 } else { -1 };
            let (a, b) = (linear(&parts[0])?, times(linear(&parts[1])?, sign)?);
            Some(([a.0, b.0].concat(), a.1.checked_add(b.1)?))
        }
        Kind::Binary(Operator::Multiply, parts) => {
            (0..2).find_map(|own| times(linear(&parts[own])?, parts[1 - own].constant()?.int()?))
        }
        _ => Some((Vec::new(), node.constant()?.int()?)),
    }
}

/// Splits a count of the form `factor*N + shift` into N, the factor and the shift. `None` if it has
/// another form, or if the factor is not positive.
pub fn counting(model: &Model, count: &Node) -> Option<(Var, i64, i64)> {
    let (terms, shift) = linear(count)?;
    let [(var, factor @ 1..)] = terms[..] else { return None };
    (model.vars[var].role == Role::Word).then_some((var, factor, shift))
}

fn factors(count: &Node) -> Option<[Var; 2]> {
    let Kind::Binary(Operator::Multiply, parts) = &count.kind else { return None };
    Some([parts[0].var()?, parts[1].var()?]).filter(|[a, b]| a != b)
}

/// What the passes need to know about each variable. One extra column at the end stands for literal
/// words.
pub fn columns(model: &Model) -> Vec<Column> {
    let mut columns = vec![Column::default(); model.vars.len() + 1];
    for (var, info) in model.vars.iter().enumerate() {
        let (column, units) = (&mut columns[var], info.range.in_units(info.made_places()));
        let narrow = |it: &Number| it.int().map_or(i128::from(it.sign()) << 100, i128::from);
        (column.least, column.most) = (narrow(&units.low), narrow(&units.high));
        column.places = Some(info.made_places() as u8)
            .filter(|_| !info.is_text && info.made_places() <= MAX_PLACES);
        let letters = info.letters().chain(('0'..='9').filter(|_| !info.is_text));
        let is_usable =
            |it: &char| it.is_ascii_graphic() || (*it == ' ' && spaces(model) == Spaces::Letters);
        column.alphabet = letters.filter(is_usable).map(|it| it as u8).collect();
        let mut lengths =
            info.patterns.iter().filter_map(|it| it.counts.get(it.pattern.fixed_by()?));
        column.length_from = lengths.find_map(|it| Some(counting(model, it)?.0));
        let bound = model.outer_bound(var, true).and_then(|it| counting(model, &it));
        column.id_of = bound.filter(|it| it.1 == 1 && it.0 < var).map(|it| it.0);
    }
    for property in model.properties.iter().filter(|it| it.bounds.is_some()) {
        let size = property.bounds.as_ref().and_then(|it| counting(model, &it[1])).map(|it| it.0);
        property.vars.iter().for_each(|&var| columns[var].id_of = size.filter(|&it| it < var));
    }
    for Taking { taker, holder, .. } in &model.takings {
        let [own, other] = [taker, holder].map(|&it| model.block_of(it));
        columns[*taker].rearranges = (own.is_list && own.count == other.count).then_some(*holder);
    }
    // In a parent array (`p < i` in row `i`), each row stands for a vertex, so the values are
    // vertex numbers, which the count of the rows limits.
    for (var, column) in columns.iter_mut().enumerate().take(model.vars.len()) {
        let block = model.block_of(var);
        let mut bounds = model.varying(var).filter_map(|it| it.as_bound_on(var));
        if block.counter.is_some() && bounds.any(|it| it.1.var() == block.counter) {
            column.id_of = counting(model, &block.count).map(|it| it.0);
        }
    }
    let counts = model.blocks.iter().filter_map(|it| Some(counting(model, &it.count)?.0));
    let factors = model.blocks.iter().filter_map(|it| factors(&it.count)).flatten();
    let lengths = columns.iter().filter_map(|it| it.length_from);
    for var in Vec::from_iter(counts.chain(factors).chain(lengths)) {
        columns[var].is_count = true;
    }
    columns
}

struct Walk<'a> {
    model: &'a Model,
    table: &'a Table,
    rows: Vec<usize>,
    /// The latest word of each variable.
    latest: Vec<usize>,
    places: Vec<PackedPlace>,
    sequences: Vec<Sequence>,
    within: Option<(usize, usize)>,
    spaces: Spaces,
}

impl Walk<'_> {
    fn integer(&self, var: Var) -> usize {
        self.table.values[var][self.rows[self.model.vars[var].block]].magnitude().count()
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(line) => self.fields(&line.fields),
                Item::OneOf(choice, lines) => self.fields(&lines[self.integer(*choice)].fields),
                Item::Repeat(block, body) => {
                    self.group(*block, |walk| walk.items(body));
                    let until = self.model.blocks[*block].until.iter().flat_map(|it| it.split(' '));
                    until.for_each(|_| self.place(self.model.vars.len()));
                }
            }
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            match field {
                Field::Literal(_) => self.place(self.model.vars.len()),
                Field::Single(var) => self.word(*var),
                Field::List(block) => self.group(*block, |walk| {
                    walk.model.blocks[*block].vars.iter().for_each(|&var| walk.word(var))
                }),
            }
        }
    }

    fn place(&mut self, var: Var) {
        self.places.push(Place { var, within: self.within }.into());
    }

    fn word(&mut self, var: Var) {
        let value = &self.table.values[var][self.rows[self.model.vars[var].block]];
        self.latest[var] = self.places.len();
        if value.number().is_some() || self.spaces == Spaces::Letters {
            return self.place(var);
        }
        let words =
            value.letters().split(char::is_ascii_whitespace).filter(|it| !it.is_empty()).count();
        // A text with spaces is presented as a list of words, so that single words can be deleted.
        if words > 1 {
            let (start, parent) = (self.places.len(), self.within.map(|it| it.0));
            self.sequences.push(Sequence::free_list(start..start + words, parent));
        }
        (0..words).for_each(|_| self.place(var));
    }

    fn group(&mut self, block: Block, mut row: impl FnMut(&mut Self)) {
        let (info, outer, sequence) =
            (&self.model.blocks[block], self.within, self.sequences.len());
        let rows = self.table.groups[block][self.rows[info.parent]].rows.clone();
        self.sequences.push(Sequence {
            bounds: vec![self.places.len() as u32],
            parent: outer.map(|it| it.0),
            is_list: info.is_list,
            ties: self.ties(block, rows.len()),
            is_free: info.length.is_some(),
        });
        for (element, own) in rows.enumerate() {
            (self.rows[block], self.within) = (own, Some((sequence, element)));
            row(self);
            self.sequences[sequence].bounds.push(self.places.len() as u32);
        }
        self.within = outer;
    }

    fn ties(&self, block: Block, length: usize) -> Vec<Tie> {
        let (model, info) = (self.model, &self.model.blocks[block]);
        let tie = |var: Var, scale: usize, offset: i64| Tie {
            word: self.latest[var],
            scale: scale.max(1),
            offset: offset.max(0) as usize,
            is_partial: false,
        };
        let is_word = |&var: &Var| model.vars[var].role == Role::Word;
        if let Some((var, scale, shift)) = counting(model, &info.count) {
            return vec![tie(var, scale as usize, (shift / scale).saturating_neg())];
        } else if let Some([a, b]) = factors(&info.count).filter(|it| it.iter().all(is_word)) {
            return vec![tie(a, self.integer(b), 0), tie(b, self.integer(a), 0)];
        }
        // A row of a triangular matrix has elements for only the first or the last few of the N
        // columns.
        let in_triangle = || {
            let (own, counter) =
                (*self.sequences[self.within?.0].ties.first()?, model.blocks[info.parent].counter?);
            let is_rising = linear(&info.count)?.0.iter().find(|it| it.0 == counter)?.1 > 0;
            let all = self.integer(counting(model, &model.blocks[info.parent].count)?.0);
            let offset = if is_rising { 0 } else { all.saturating_sub(length) };
            Some(Tie { offset, is_partial: true, ..own })
        };
        in_triangle().into_iter().collect()
    }
}
