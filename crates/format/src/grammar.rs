//! Presents a format's inputs to the shrinking passes, as words with their places and sequences.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar, PackedPlace, Place, Sequence, Tie};
use crate::edits::lexer::{Spaces, Text};
use crate::format::Format;
use crate::generate::mend;
use crate::model::{Field, Item, Kind, Model, Node, Role, Scope, Slot, SlotInfo, Taking, bit};
use crate::number::Number;
use crate::state::Table;
use crate::syntax::Operator;
use std::rc::Rc;

/// The passes work with integers of 128 bits, and treat a number with more decimals as text.
const MAX_PLACES: usize = 18;

impl Grammar for Format {
    /// Numbers that an edit has put outside their rules are moved back in.
    fn read(&self, text: Text) -> Option<Document> {
        let model = &self.model;
        let mut state =
            Format::read(self, str::from_utf8(&text.bytes).ok()?, false, false).ok()?.state;
        // Mending also writes each number with as few decimals as it may have.
        let has_loose_places = model.slots.iter().any(|it| it.places.1 != Some(it.places.0));
        if state.check((1 << 21) + 16 * text.bytes.len()).is_ok() && !has_loose_places {
            return document(model, &state.table, text);
        }
        let mended = mend(model, &state.table, &[]).filter(|it| self.is_readable(&it.text))?;
        let mended_text =
            Some(Text::new(mended.text.into(), text.spaces)).filter(|it| it.len() == text.len())?;
        document(model, &mended.state.table, mended_text)
    }
}

/// A grid that is drawn with spaces has a word in each row, so that its columns can be deleted.
pub fn spaces(model: &Model) -> Spaces {
    let is_drawn = |info: &SlotInfo| info.is_rest_of_line() && info.has_counted_length();
    let mut texts = model.slots_where(|it| it.is_text);
    let is_grid = model.slots.iter().any(is_drawn) && texts.all(|it| it.1.companions == bit(it.0));
    if is_grid { Spaces::Letters } else { Spaces::Separators }
}

pub fn document(model: &Model, table: &Table, text: Text) -> Option<Document> {
    let mut walk = Walk {
        model,
        table,
        rows: vec![0; model.scopes.len()],
        latest: vec![0; model.slots.len()],
        places: Vec::new(),
        sequences: Vec::new(),
        within: None,
        spaces: text.spaces,
    };
    walk.places.reserve_exact(text.len());
    walk.items(&model.items);
    (walk.places.len() == text.len()).then(|| Document {
        text: Rc::new(text),
        places: walk.places,
        sequences: walk.sequences,
    })
}

/// A node as a sum of multiples of slots, and a constant.
fn linear(node: &Node) -> Option<(Vec<(Slot, i64)>, i64)> {
    let times = |(mut terms, shift): (Vec<(Slot, i64)>, i64), factor: i64| {
        terms.iter_mut().for_each(|it| it.1 = it.1.saturating_mul(factor));
        Some((terms, shift.checked_mul(factor)?))
    };
    match &node.kind {
        Kind::Slot(slot) => Some((vec![(*slot, 1)], 0)),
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

/// The slot that a count grows with, with its factor and what is added.
fn counting(model: &Model, count: &Node) -> Option<(Slot, i64, i64)> {
    let (terms, shift) = linear(count)?;
    let [(slot, factor @ 1..)] = terms[..] else { return None };
    (model.slots[slot].role == Role::Word).then_some((slot, factor, shift))
}

fn factors(count: &Node) -> Option<[Slot; 2]> {
    let Kind::Binary(Operator::Multiply, parts) = &count.kind else { return None };
    Some([parts[0].slot()?, parts[1].slot()?]).filter(|[a, b]| a != b)
}

/// What the passes need to know of each slot. One more column is for the literal words.
pub fn columns(model: &Model) -> Vec<Column> {
    let mut columns = vec![Column::default(); model.slots.len() + 1];
    for (slot, info) in model.slots.iter().enumerate() {
        let (column, units) = (&mut columns[slot], info.range.in_units(info.made_places()));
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
        let bound = model.outer_bound(slot, true).and_then(|it| counting(model, &it));
        column.id_of = bound.filter(|it| it.1 == 1 && it.0 < slot).map(|it| it.0);
    }
    for property in model.properties.iter().filter(|it| it.bounds.is_some()) {
        let size = property.bounds.as_ref().and_then(|it| counting(model, &it[1])).map(|it| it.0);
        property.slots.iter().for_each(|&slot| columns[slot].id_of = size.filter(|&it| it < slot));
    }
    for Taking { taker, holder, .. } in &model.takings {
        let [own, other] = [taker, holder].map(|&it| model.scope_of(it));
        columns[*taker].rearranges = (own.is_list && own.count == other.count).then_some(*holder);
    }
    // A parent that only its row's counter bounds is an id of the things that the rows stand for.
    for (slot, info) in model.slots.iter().enumerate() {
        let scope = model.scope_of(slot);
        let mut bounds =
            info.varying.iter().filter_map(|&it| model.constraints[it].as_bound_on(slot));
        if scope.counter.is_some() && bounds.any(|it| it.1.slot() == scope.counter) {
            columns[slot].id_of = counting(model, &scope.count).map(|it| it.0);
        }
    }
    let counts = model.scopes.iter().filter_map(|it| Some(counting(model, &it.count)?.0));
    let factors = model.scopes.iter().filter_map(|it| factors(&it.count)).flatten();
    let lengths = columns.iter().filter_map(|it| it.length_from);
    for slot in Vec::from_iter(counts.chain(factors).chain(lengths)) {
        columns[slot].is_count = true;
    }
    columns
}

struct Walk<'a> {
    model: &'a Model,
    table: &'a Table,
    rows: Vec<usize>,
    /// The latest word of each slot.
    latest: Vec<usize>,
    places: Vec<PackedPlace>,
    sequences: Vec<Sequence>,
    within: Option<(usize, usize)>,
    spaces: Spaces,
}

impl Walk<'_> {
    fn integer(&self, slot: Slot) -> usize {
        self.table.values[slot][self.rows[self.model.slots[slot].scope]].magnitude().count()
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(line) => self.fields(&line.fields),
                Item::OneOf(choice, lines) => self.fields(&lines[self.integer(*choice)].fields),
                Item::Repeat(scope, body) => {
                    self.group(*scope, |walk| walk.items(body));
                    let until = self.model.scopes[*scope].until.iter().flat_map(|it| it.split(' '));
                    until.for_each(|_| self.place(self.model.slots.len()));
                }
            }
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            match field {
                Field::Literal(_) => self.place(self.model.slots.len()),
                Field::Single(slot) => self.word(*slot),
                Field::List(scope) => self.group(*scope, |walk| {
                    walk.model.scopes[*scope].slots.iter().for_each(|&slot| walk.word(slot))
                }),
            }
        }
    }

    fn place(&mut self, slot: Slot) {
        self.places.push(Place { slot, within: self.within }.into());
    }

    fn word(&mut self, slot: Slot) {
        let value = &self.table.values[slot][self.rows[self.model.slots[slot].scope]];
        self.latest[slot] = self.places.len();
        if value.number().is_some() || self.spaces == Spaces::Letters {
            return self.place(slot);
        }
        let words =
            value.letters().split(char::is_ascii_whitespace).filter(|it| !it.is_empty()).count();
        // The words of a line with spaces are a list that nothing counts.
        if words > 1 {
            let (start, parent) = (self.places.len(), self.within.map(|it| it.0));
            self.sequences.push(Sequence::free_list(start..start + words, parent));
        }
        (0..words).for_each(|_| self.place(slot));
    }

    fn group(&mut self, scope: Scope, mut row: impl FnMut(&mut Self)) {
        let (info, outer, sequence) =
            (&self.model.scopes[scope], self.within, self.sequences.len());
        let rows = self.table.groups[scope][self.rows[info.parent]].rows.clone();
        self.sequences.push(Sequence {
            bounds: vec![self.places.len() as u32],
            parent: outer.map(|it| it.0),
            is_list: info.is_list,
            ties: self.ties(scope, rows.len()),
            is_free: info.length.is_some(),
        });
        for (element, own) in rows.enumerate() {
            (self.rows[scope], self.within) = (own, Some((sequence, element)));
            row(self);
            self.sequences[sequence].bounds.push(self.places.len() as u32);
        }
        self.within = outer;
    }

    fn ties(&self, scope: Scope, length: usize) -> Vec<Tie> {
        let (model, info) = (self.model, &self.model.scopes[scope]);
        let tie = |slot: Slot, scale: usize, offset: i64| Tie {
            word: self.latest[slot],
            scale: scale.max(1),
            offset: offset.max(0) as usize,
            is_partial: false,
        };
        if let Some((slot, scale, shift)) = counting(model, &info.count) {
            return vec![tie(slot, scale as usize, (shift / scale).saturating_neg())];
        } else if let Some([a, b]) = factors(&info.count)
            .filter(|it| it.iter().all(|&slot| model.slots[slot].role == Role::Word))
        {
            return vec![tie(a, self.integer(b), 0), tie(b, self.integer(a), 0)];
        }
        // A row of a triangle covers the start or the end of the things that its block's count counts.
        let in_triangle = || {
            let (own, counter) =
                (*self.sequences[self.within?.0].ties.first()?, model.scopes[info.parent].counter?);
            let is_rising = linear(&info.count)?.0.iter().find(|it| it.0 == counter)?.1 > 0;
            let all = self.integer(counting(model, &model.scopes[info.parent].count)?.0);
            let offset = if is_rising { 0 } else { all.saturating_sub(length) };
            Some(Tie { offset, is_partial: true, ..own })
        };
        in_triangle().into_iter().collect()
    }
}
