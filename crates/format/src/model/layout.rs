//! Turns the parsed layout into the model's blocks and variables.

use super::{
    Block, BlockInfo, Field, Item, Line, Mask, Model, Node, ROOT, Role, Var, VarInfo, bit, members,
};
use crate::interval::Interval;
use crate::syntax::{self, At, Expression, Form, Length, Name, Property, Result, Source, Times};

/// Each variable and each block needs one bit of a [`Mask`].
const MAX_NAMES: usize = 120;
const NAMES_OF_TESTS: [&str; 6] = ["t", "tc", "tests", "cases", "testcases", "z"];

/// The names that the rules declare as texts or reals. The layout needs these before the rules are
/// resolved.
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

/// Where in the layout a line is.
#[derive(Clone, Copy)]
struct Context<'a> {
    kinds: &'a Kinds,
    block: Block,
    /// The variables of the earlier lines of the `one of` that this line is in. `None` outside a
    /// `one of`.
    other_lines: Option<Mask>,
}

impl Model {
    pub(super) fn lay_out(&mut self, source: &Source) -> Result<()> {
        let mut kinds = Kinds::of(source);
        // A rule may write `S_i` for `S`, unless the layout has a variable named `S_i`.
        let declared = names_in(&source.layout);
        for name in kinds.texts.iter_mut().chain(kinds.reals.iter_mut().map(|it| &mut it.0)) {
            while !declared.contains(name)
                && let Some(end) = name.rfind('_')
            {
                name.truncate(end);
            }
        }
        self.add_block(ROOT, false, At::default())?;
        self.items = self
            .add_items(&source.layout, Context { kinds: &kinds, block: ROOT, other_lines: None })?;
        self.mark_tests();
        Ok(())
    }

    /// Marks a `repeat` as the list of tests. It must be the whole input apart from its count, and
    /// either have several lines in each row or have a count with a name like `T`.
    fn mark_tests(&mut self) {
        let is_full = |it: &&Item| !matches!(it, Item::Line(line) if line.fields.is_empty());
        let items = Vec::from_iter(self.items.iter().filter(is_full));
        let ([Item::Repeat(block, body)] | [Item::Line(_), Item::Repeat(block, body)]) = items[..]
        else {
            return;
        };
        let is_named = |var: Var| NAMES_OF_TESTS.contains(&&*self.vars[var].name.to_lowercase());
        let count = self.blocks[*block].count.var();
        let is_reused =
            self.counted_by(self.blocks[*block].inner & !bit(*block)) & count.map_or(0, bit) != 0;
        self.blocks[*block].is_tests = self.blocks[ROOT].vars.len() <= 1
            && !is_reused
            && (body.iter().filter(is_full).count() > 1 || count.is_some_and(is_named));
    }

    fn add_block(&mut self, parent: Block, is_list: bool, at: At) -> Result<Block> {
        let block = self.blocks.len();
        if block == MAX_NAMES {
            return at.fail(format!("a format may have {MAX_NAMES} lists and blocks"));
        }
        let path = self.blocks.get(parent).map_or(0, |it| it.path) | bit(block);
        self.blocks.push(BlockInfo { parent, path, is_list, ..BlockInfo::default() });
        members(path).for_each(|outer| self.blocks[outer].inner |= bit(block));
        Ok(block)
    }

    fn add_var(&mut self, name: &Name, role: Role, context: Context<'_>) -> Result<Var> {
        let (var, Context { kinds, block, other_lines }) = (self.vars.len(), context);
        if var == MAX_NAMES {
            let cause = format!("a format may have {MAX_NAMES} names: use a list such as `A[N]`");
            return name.at.fail(cause);
        }
        let real = kinds.reals.iter().rfind(|it| it.0 == name.text);
        let is_text = kinds.texts.contains(&name.text);
        if is_text && (real.is_some() || role != Role::Word) {
            return name.at.fail(format!("{} is a number, so it can have no pattern", name.text));
        }
        self.vars.push(VarInfo {
            name: name.text.clone(),
            at: name.at,
            block,
            role,
            is_optional: other_lines.is_some(),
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
        self.blocks[block].own |= bit(var);
        self.blocks[block].vars.extend((role == Role::Word).then_some(var));
        Ok(var)
    }

    /// Adds a block that has no count, and a hidden variable for its length. `first` is the first
    /// name in the block.
    fn add_free_block(
        &mut self,
        first: &Name,
        is_list: bool,
        context: Context<'_>,
    ) -> Result<Block> {
        let name = Name { text: format!("len({})", first.text), at: first.at };
        let length = self.add_var(&name, Role::Length, context)?;
        let block = self.add_block(context.block, is_list, first.at)?;
        (self.blocks[block].length, self.blocks[block].count) =
            (Some(length), self.var_node(length));
        Ok(block)
    }

    fn add_counted_block(
        &mut self,
        first: Option<&Expression>,
        last: &Expression,
        is_list: bool,
        parent: Block,
    ) -> Result<Block> {
        let first = first.map(|it| self.bind_count(it, parent)).transpose()?;
        let (mut count, block) =
            (self.bind_count(last, parent)?, self.add_block(parent, is_list, last.at)?);
        if let Some(first) = first {
            count = count.minus(first.clone().minus(Node::int(1)));
            self.blocks[block].first = first;
        }
        self.blocks[block].count = count;
        Ok(block)
    }

    fn add_items(&mut self, items: &[syntax::Item], context: Context<'_>) -> Result<Vec<Item>> {
        let add = |item: &syntax::Item| match item {
            syntax::Item::Line(fields) => self.add_line(fields, context).map(Item::Line),
            syntax::Item::OneOf(at, written) => {
                let (mut lines, mut other_lines) = (Vec::new(), 0);
                let choice =
                    self.add_var(&Name { text: String::new(), at: *at }, Role::Choice, context)?;
                self.vars[choice].range = Interval::new(0, written.len() as i64 - 1);
                for fields in written {
                    let context = Context { other_lines: Some(other_lines), ..context };
                    let line = self.add_line(fields, context)?;
                    other_lines |= line.vars;
                    lines.push(line);
                }
                for var in members(lines.iter().fold(other_lines, |all, line| all & line.vars)) {
                    self.vars[var].is_optional = false;
                }
                Ok(Item::OneOf(choice, lines))
            }
            syntax::Item::Repeat(at, times, body) => {
                let block = self.add_repeat(*at, times, body, context)?;
                Ok(Item::Repeat(block, self.add_items(body, Context { block, ..context })?))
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
    ) -> Result<Block> {
        match times {
            Times::Counted(count) => self.add_counted_block(None, count, false, context.block),
            Times::Numbered(name, first, last) => {
                let block = self.add_counted_block(Some(first), last, false, context.block)?;
                self.blocks[block].counter =
                    Some(self.add_var(name, Role::Counter, Context { block, ..context })?);
                Ok(block)
            }
            Times::Until(_) | Times::UntilEnd => {
                let first =
                    Name { text: names_in(body).into_iter().next().unwrap_or_default(), at };
                let block = self.add_free_block(&first, false, context)?;
                if let Times::Until(line) = times {
                    self.blocks[block].until = Some(line.clone());
                }
                Ok(block)
            }
        }
    }

    fn add_line(&mut self, fields: &[syntax::Field], context: Context<'_>) -> Result<Line> {
        let (mut line, mut has_free_list) = (Line::default(), false);
        for field in fields {
            let first_new = self.vars.len();
            let field = match field {
                syntax::Field::Literal(word) => Field::Literal(word.clone()),
                syntax::Field::Single(name) => {
                    // The lines of a `one of` share their names, since a row has only one of them.
                    let is_same = |&var: &Var| {
                        self.vars[var].name == name.text && self.vars[var].block == context.block
                    };
                    let shared =
                        members(context.other_lines.unwrap_or(0) & !line.vars).find(is_same);
                    let var = shared.map_or_else(|| self.add_var(name, Role::Word, context), Ok)?;
                    line.vars |= bit(var);
                    Field::Single(var)
                }
                syntax::Field::List(names, _) if has_free_list => {
                    let cause =
                        "only single words can follow a list without a count: give that list one";
                    return names[0].at.fail(cause);
                }
                syntax::Field::List(names, length) => {
                    let block = match length {
                        Length::Counted(count) => {
                            self.add_counted_block(None, count, true, context.block)?
                        }
                        Length::Numbered(first, last) => {
                            self.add_counted_block(Some(first), last, true, context.block)?
                        }
                        Length::Free => self.add_free_block(&names[0], true, context)?,
                    };
                    has_free_list = matches!(length, Length::Free);
                    for name in names {
                        self.add_var(name, Role::Word, Context { block, ..context })?;
                    }
                    Field::List(block)
                }
            };
            line.vars |= (first_new..self.vars.len()).map(bit).sum::<Mask>();
            line.fields.push(field);
        }
        for var in members(line.vars) {
            let is_last = matches!(line.fields.last(), Some(&Field::Single(it)) if it == var);
            self.vars[var].companions &= line.vars;
            self.vars[var].is_followed |= !is_last;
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
