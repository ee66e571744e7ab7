//! Turns the written layout into scopes and slots.

use super::{
    Field, Item, Line, Mask, Model, Node, ROOT, Role, Scope, ScopeInfo, Slot, SlotInfo, bit,
    members,
};
use crate::interval::Interval;
use crate::syntax::{self, At, Expression, Form, Length, Name, Property, Result, Source, Times};

/// Each needs a bit of a [`Mask`].
const MAX_NAMES: usize = 120;
const NAMES_OF_TESTS: [&str; 6] = ["t", "tc", "tests", "cases", "testcases", "z"];

/// What the rules say that a name holds. The layout needs this before the rules are bound.
struct Kinds {
    texts: Vec<String>,
    reals: Vec<(String, (usize, Option<usize>))>,
}

impl Kinds {
    fn of(source: &Source) -> Self {
        let (mut texts, mut reals) = (Vec::new(), Vec::new());
        for mut rule in source.rules.iter().cloned() {
            rule.visit(&mut |part| {
                let Form::Is(subjects, properties) = &part.form else { return };
                for name in subjects.iter().filter_map(|it| it.names().into_iter().next()) {
                    for property in properties {
                        match *property {
                            Property::Pattern(..) | Property::Brackets => texts.push(name.clone()),
                            Property::Real(least, most) => {
                                reals.push((name.clone(), (least, most)))
                            }
                            _ => {}
                        }
                    }
                }
            });
        }
        Self { texts, reals }
    }
}

/// Where a line stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    kinds: &'a Kinds,
    scope: Scope,
    /// The slots of the earlier lines of the same `one of`, if it is in one.
    rivals: Option<Mask>,
}

impl Model {
    pub(super) fn lay_out(&mut self, source: &Source) -> Result<()> {
        let mut kinds = Kinds::of(source);
        // A rule may say `S_i` for `S`, unless the layout has that name.
        let declared = names_in(&source.layout);
        for name in kinds.texts.iter_mut().chain(kinds.reals.iter_mut().map(|it| &mut it.0)) {
            while !declared.contains(name)
                && let Some(end) = name.rfind('_')
            {
                name.truncate(end);
            }
        }
        self.add_scope(ROOT, false, At::default())?;
        self.items =
            self.add_items(&source.layout, Context { kinds: &kinds, scope: ROOT, rivals: None })?;
        self.mark_tests();
        Ok(())
    }

    /// A `repeat` holds tests if it is all of the input but for its count, and if its rows have
    /// several lines or its count is named like `T`.
    fn mark_tests(&mut self) {
        let is_full = |it: &&Item| !matches!(it, Item::Line(line) if line.fields.is_empty());
        let items = Vec::from_iter(self.items.iter().filter(is_full));
        let ([Item::Repeat(scope, body)] | [Item::Line(_), Item::Repeat(scope, body)]) = items[..]
        else {
            return;
        };
        let is_named =
            |slot: Slot| NAMES_OF_TESTS.contains(&&*self.slots[slot].name.to_lowercase());
        let count = self.scopes[*scope].count.slot();
        let is_reused =
            self.counted_by(self.scopes[*scope].inner & !bit(*scope)) & count.map_or(0, bit) != 0;
        self.scopes[*scope].is_tests = self.scopes[ROOT].slots.len() <= 1
            && !is_reused
            && (body.iter().filter(is_full).count() > 1 || count.is_some_and(is_named));
    }

    fn add_scope(&mut self, parent: Scope, is_list: bool, at: At) -> Result<Scope> {
        let scope = self.scopes.len();
        if scope == MAX_NAMES {
            return at.fail(format!("a format may have {MAX_NAMES} lists and blocks"));
        }
        let path = self.scopes.get(parent).map_or(0, |it| it.path) | bit(scope);
        self.scopes.push(ScopeInfo { parent, path, is_list, ..ScopeInfo::default() });
        members(path).for_each(|outer| self.scopes[outer].inner |= bit(scope));
        Ok(scope)
    }

    fn add_slot(&mut self, name: &Name, role: Role, context: Context<'_>) -> Result<Slot> {
        let (slot, Context { kinds, scope, rivals }) = (self.slots.len(), context);
        if slot == MAX_NAMES {
            return name
                .at
                .fail(format!("a format may have {MAX_NAMES} names: use a list such as `A[N]`"));
        }
        let real = kinds.reals.iter().rfind(|it| it.0 == name.text);
        let is_text = kinds.texts.contains(&name.text);
        if is_text && (real.is_some() || role != Role::Word) {
            return name.at.fail(format!("{} is a number, so it can have no pattern", name.text));
        }
        self.slots.push(SlotInfo {
            name: name.text.clone(),
            at: name.at,
            scope,
            role,
            is_optional: rivals.is_some(),
            companions: Mask::MAX,
            is_followed: false,
            is_text,
            places: real.map_or((0, Some(0)), |it| it.1),
            patterns: Vec::new(),
            range: Interval::ALL,
            may_be_empty: false,
            is_size: false,
            order: None,
            steady: Vec::new(),
            varying: Vec::new(),
        });
        self.scopes[scope].own |= bit(slot);
        self.scopes[scope].slots.extend((role == Role::Word).then_some(slot));
        Ok(slot)
    }

    /// Gives a scope without a count a slot for its length. `first` is a name in it.
    fn add_free_scope(
        &mut self,
        first: &Name,
        is_list: bool,
        context: Context<'_>,
    ) -> Result<Scope> {
        let name = Name { text: format!("len({})", first.text), at: first.at };
        let length = self.add_slot(&name, Role::Length, context)?;
        let scope = self.add_scope(context.scope, is_list, first.at)?;
        (self.scopes[scope].length, self.scopes[scope].count) =
            (Some(length), self.slot_node(length));
        Ok(scope)
    }

    fn add_counted_scope(
        &mut self,
        first: Option<&Expression>,
        last: &Expression,
        is_list: bool,
        parent: Scope,
    ) -> Result<Scope> {
        let first = first.map(|it| self.bind_count(it, parent)).transpose()?;
        let (mut count, scope) =
            (self.bind_count(last, parent)?, self.add_scope(parent, is_list, last.at)?);
        if let Some(first) = first {
            count = count.minus(first.clone().minus(Node::int(1)));
            self.scopes[scope].first = first;
        }
        self.scopes[scope].count = count;
        Ok(scope)
    }

    fn add_items(&mut self, items: &[syntax::Item], context: Context<'_>) -> Result<Vec<Item>> {
        let add = |item: &syntax::Item| match item {
            syntax::Item::Line(fields) => self.add_line(fields, context).map(Item::Line),
            syntax::Item::OneOf(at, written) => {
                let (mut lines, mut rivals) = (Vec::new(), 0);
                let choice =
                    self.add_slot(&Name { text: String::new(), at: *at }, Role::Choice, context)?;
                self.slots[choice].range = Interval::new(0, written.len() as i64 - 1);
                for fields in written {
                    let line =
                        self.add_line(fields, Context { rivals: Some(rivals), ..context })?;
                    rivals |= line.slots;
                    lines.push(line);
                }
                for slot in members(lines.iter().fold(rivals, |all, line| all & line.slots)) {
                    self.slots[slot].is_optional = false;
                }
                Ok(Item::OneOf(choice, lines))
            }
            syntax::Item::Repeat(at, times, body) => {
                let scope = self.add_repeat(*at, times, body, context)?;
                Ok(Item::Repeat(scope, self.add_items(body, Context { scope, ..context })?))
            }
        };
        items.iter().map(add).collect()
    }

    fn add_repeat(
        &mut self,
        at: At,
        times: &Times,
        body: &[syntax::Item],
        context: Context<'_>,
    ) -> Result<Scope> {
        match times {
            Times::Counted(count) => self.add_counted_scope(None, count, false, context.scope),
            Times::Numbered(name, first, last) => {
                let scope = self.add_counted_scope(Some(first), last, false, context.scope)?;
                self.scopes[scope].counter =
                    Some(self.add_slot(name, Role::Counter, Context { scope, ..context })?);
                Ok(scope)
            }
            Times::Until(_) | Times::UntilEnd => {
                let first =
                    Name { text: names_in(body).into_iter().next().unwrap_or_default(), at };
                let scope = self.add_free_scope(&first, false, context)?;
                if let Times::Until(line) = times {
                    self.scopes[scope].until = Some(line.clone());
                }
                Ok(scope)
            }
        }
    }

    fn add_line(&mut self, fields: &[syntax::Field], context: Context<'_>) -> Result<Line> {
        let (mut line, mut has_free_list) = (Line::default(), false);
        for field in fields {
            let first_new = self.slots.len();
            let field = match field {
                syntax::Field::Literal(word) => Field::Literal(word.clone()),
                syntax::Field::Single(name) => {
                    // The lines of a `one of` share their names, since a row has only one of them.
                    let is_same = |&slot: &Slot| {
                        self.slots[slot].name == name.text
                            && self.slots[slot].scope == context.scope
                    };
                    let shared = members(context.rivals.unwrap_or(0) & !line.slots).find(is_same);
                    let slot =
                        shared.map_or_else(|| self.add_slot(name, Role::Word, context), Ok)?;
                    line.slots |= bit(slot);
                    Field::Single(slot)
                }
                syntax::Field::List(names, _) if has_free_list => {
                    return names[0].at.fail(
                        "only single words can follow a list without a count: give that list one",
                    );
                }
                syntax::Field::List(names, length) => {
                    let scope = match length {
                        Length::Counted(count) => {
                            self.add_counted_scope(None, count, true, context.scope)?
                        }
                        Length::Numbered(first, last) => {
                            self.add_counted_scope(Some(first), last, true, context.scope)?
                        }
                        Length::Free => self.add_free_scope(&names[0], true, context)?,
                    };
                    has_free_list = matches!(length, Length::Free);
                    for name in names {
                        self.add_slot(name, Role::Word, Context { scope, ..context })?;
                    }
                    Field::List(scope)
                }
            };
            line.slots |= (first_new..self.slots.len()).map(bit).sum::<Mask>();
            line.fields.push(field);
        }
        for slot in members(line.slots) {
            let is_last = matches!(line.fields.last(), Some(&Field::Single(it)) if it == slot);
            self.slots[slot].companions &= line.slots;
            self.slots[slot].is_followed |= !is_last;
        }
        Ok(line)
    }
}

fn names_in(items: &[syntax::Item]) -> Vec<String> {
    let of_field = |field: &syntax::Field| match field {
        syntax::Field::Literal(_) => Vec::new(),
        syntax::Field::Single(name) => vec![name.text.clone()],
        syntax::Field::List(names, _) => names.iter().map(|it| it.text.clone()).collect(),
    };
    let of_item = |item: &syntax::Item| match item {
        syntax::Item::Line(fields) => fields.iter().flat_map(of_field).collect(),
        syntax::Item::OneOf(_, lines) => lines.iter().flatten().flat_map(of_field).collect(),
        syntax::Item::Repeat(_, _, body) => names_in(body),
    };
    items.iter().flat_map(of_item).collect()
}
