//! Reads an input's words into a table of values, following the layout. The rules are checked
//! afterwards.

mod values;

use crate::cursor::Cursor;
use crate::evaluate::Estimate;
use crate::model::{Block, Field, Item, Line, Model, Node, Var};
use crate::state::State;
use crate::syntax::Wrapping;
use crate::value::{Value, shortened};
use std::fmt::Display;
use twinfall_core::text::{InputError, counted};

/// Rows of empty lists take no bytes, so the input's size does not limit them.
const MAX_EMPTY_ROWS: usize = 1 << 22;

type Result<T> = std::result::Result<T, InputError>;

pub struct Reader<'a, 'b> {
    pub state: State<'a>,
    cursor: Cursor<'b>,
    /// The reader has not yet moved to the input line for the current layout line, because no word
    /// of it has been needed.
    is_before_line: bool,
    /// A blank line is read as an empty list or word wherever the layout allows one.
    heeds_blank_lines: bool,
    empty_rows: usize,
    /// A list such as `A[N] wrapped 10` may break anywhere. The tidy copy still has ten to a line.
    pub ignores_widths: bool,
    /// A tidy copy of the input, if the caller asked for one: one space between words, and no blank
    /// lines except for empty lists.
    pub clean: Option<String>,
    /// A variable and a row to look for, and the line on which that value was read.
    pub sought: Option<(Var, usize, usize)>,
    /// A `repeat` whose rows are to be found, and the places before its first row and after each.
    pub row_ends: Option<(Block, Vec<Place>)>,
}

/// A place between two lines.
pub struct Place {
    /// The bytes of the input that come after it.
    pub rest: usize,
    /// The bytes of the tidy copy that come before it.
    pub cleaned: usize,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(model: &'a Model, text: &'b str, heeds_blank_lines: bool) -> Self {
        let cursor = Cursor { rest: text, line: "", number: 0 };
        Self {
            state: State::new(model),
            cursor,
            is_before_line: true,
            heeds_blank_lines,
            empty_rows: 0,
            ignores_widths: false,
            clean: None,
            sought: None,
            row_ends: None,
        }
    }

    pub fn read(&mut self) -> Result<()> {
        self.items(&self.state.model.items)?;
        if self.cursor.next_full_line() {
            let start = shortened(self.cursor.line.trim_ascii());
            return self
                .fail(format!("the format ends before this line, which starts with {start:?}"));
        }
        Ok(())
    }

    fn fail<T>(&self, cause: impl Display) -> Result<T> {
        Err(InputError::on_line(self.cursor.number.max(1), cause))
    }

    fn count(&mut self, node: &Node) -> Result<usize> {
        match self.state.evaluate(node) {
            Estimate::Exact(Value::Number(count)) => Ok(count.count()),
            _ => self.fail("a count after this has no value"),
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(line),
            Item::OneOf(choice, lines) => self.one_of(*choice, lines),
            Item::Repeat(block, body) => self.repeat(*block, body),
        })
    }

    fn repeat(&mut self, block: Block, body: &[Item]) -> Result<()> {
        let info = &self.state.model.blocks[block];
        let count = if info.length.is_some() { usize::MAX } else { self.count(&info.count)? };
        let rows = self.state.open_group(block, count);
        self.note_row_end(block);
        for row in rows.clone() {
            if let Some(length) = info.length
                && self.takes_end(info.until.as_deref())?
            {
                if row == rows.start {
                    return self.fail("a block that repeats until its end needs at least one row");
                }
                let table = &mut self.state.table;
                table.groups[block].last_mut().into_iter().for_each(|it| it.rows.end = row);
                table.values[length].push((row - rows.start).into());
                break;
            }
            self.state.begin_row(block, row);
            let before = self.cursor.number;
            self.items(body)?;
            self.note_row_end(block);
            self.empty_rows += usize::from(self.cursor.number == before);
            if self.empty_rows > MAX_EMPTY_ROWS {
                let most = counted(MAX_EMPTY_ROWS as u64, "row");
                return self.fail(format!("an input may have {most} with no words"));
            }
        }
        self.state.close_group(block);
        Ok(())
    }

    fn note_row_end(&mut self, block: Block) {
        if let Some((_, ends)) = self.row_ends.as_mut().filter(|it| it.0 == block) {
            let cleaned = self.clean.as_ref().map_or(0, String::len);
            ends.push(Place { rest: self.cursor.rest.len(), cleaned });
        }
    }

    /// Whether a `repeat` without a count ends here. If its last line is `until`, this reads that line.
    fn takes_end(&mut self, until: Option<&str>) -> Result<bool> {
        let mut ahead = self.cursor;
        let has_line = ahead.next_full_line();
        let Some(until) = until else { return Ok(!has_line) };
        if has_line && !ahead.line.split_ascii_whitespace().eq(until.split(' ')) {
            return Ok(false);
        }
        self.cursor = ahead;
        self.clean.iter_mut().for_each(|it| *it += &format!("{until}\n"));
        let missing = || self.fail(format!("the input ends without the line {until:?}"));
        if has_line { Ok(true) } else { missing() }
    }

    fn one_of(&mut self, choice: Var, lines: &[Line]) -> Result<()> {
        let (model, start, cleaned) =
            (self.state.model, self.cursor, self.clean.as_ref().map_or(0, String::len));
        let (mut ahead, mut error) = (self.cursor, None);
        if !ahead.next_full_line() {
            return self.fail("the input ends before a line of `one of`");
        }
        let fitting = lines.iter().enumerate().filter(|it| may_fit(model, it.1, ahead.line));
        for (chosen, line) in fitting {
            self.state.choose_line(choice, lines, chosen);
            self.note_place(choice, self.state.table.values[choice].len() - 1, ahead.number);
            let result = self.line(line);
            if result.is_ok() || !line.fields.iter().any(|it| matches!(it, Field::List(_))) {
                return result;
            }
            error = error.or(result.err());
            self.state.take_back_line(choice, lines);
            self.cursor = start;
            self.clean.iter_mut().for_each(|it| it.truncate(cleaned));
        }
        self.cursor = ahead;
        let line = shortened(ahead.line.trim_ascii());
        error.map_or_else(|| self.fail(format!("{line:?} fits no line of `one of`")), Err)
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        self.is_before_line = true;
        if line.fields.is_empty() {
            self.takes_blank_line();
        }
        for (at, field) in line.fields.iter().enumerate() {
            match field {
                Field::Literal(literal) => {
                    let word = self.word(|| format!("{literal:?}"))?;
                    if word != literal {
                        return self
                            .fail(format!("expected {literal:?}, not {:?}", shortened(word)));
                    }
                }
                Field::Single(var) if self.state.model.vars[*var].is_text => {
                    self.text(*var, at + 1 == line.fields.len())?
                }
                Field::Single(var) => self.number(*var)?,
                Field::List(block) => self.list(*block, line.fields.len() - at - 1)?,
            }
        }
        if !self.is_before_line
            && let Some(word) = self.cursor.word()
        {
            let word = shortened(word);
            return self.fail(format!(
                "the line goes on with {word:?} after all that the format gives it"
            ));
        }
        self.clean.iter_mut().for_each(|it| it.push('\n'));
        Ok(())
    }

    /// Reads the next line if it is blank and blank lines are significant.
    fn takes_blank_line(&mut self) -> bool {
        let mut ahead = self.cursor;
        ahead.next_line();
        let is_taken =
            self.is_before_line && self.heeds_blank_lines && ahead.line.trim_ascii().is_empty();
        if is_taken {
            (self.cursor, self.is_before_line) = (ahead, false);
        }
        is_taken
    }

    #[inline]
    fn begin_line(&mut self) -> bool {
        !std::mem::take(&mut self.is_before_line) || self.cursor.next_full_line()
    }

    #[inline]
    fn word(&mut self, what: impl FnOnce() -> String) -> Result<&'b str> {
        let has_line = self.begin_line();
        let Some(word) = self.cursor.word() else {
            let unit = if has_line { "line" } else { "input" };
            return self.fail(format!("the {unit} ends before {}", what()));
        };
        self.note_word(word);
        Ok(word)
    }

    #[inline]
    fn note_word(&mut self, word: &str) {
        if let Some(clean) = &mut self.clean {
            let needs_space = !clean.is_empty() && !clean.ends_with('\n') && !word.is_empty();
            clean.extend(needs_space.then_some(' '));
            clean.push_str(word);
        }
    }

    /// Reads a list, which is followed on its line by `later` single words.
    fn list(&mut self, block: Block, later: usize) -> Result<()> {
        let (model, info) = (self.state.model, &self.state.model.blocks[block]);
        let count = match info.length {
            Some(length) => {
                let is_empty = later == 0 && self.takes_blank_line();
                let line = if is_empty || !self.begin_line() { "" } else { self.cursor.line };
                let words = line.split_ascii_whitespace().count();
                let count = words.saturating_sub(later).div_ceil(info.vars.len());
                self.push(length, Value::Number(count.into()));
                count
            }
            None => self.count(&info.count)?,
        };
        for row in self.state.open_group(block, count) {
            self.state.begin_row(block, row);
            for &var in &info.vars {
                if info.wrapping != Wrapping::Never {
                    self.wrap_before(var)?;
                }
                if model.vars[var].is_text { self.text(var, false) } else { self.number(var) }?;
            }
        }
        self.state.close_group(block);
        Ok(())
    }

    /// Goes to the next line if a wrapped list breaks before this word.
    fn wrap_before(&mut self, var: Var) -> Result<()> {
        let (model, block) = (self.state.model, self.state.model.vars[var].block);
        let (info, position) = (&model.blocks[block], self.state.position(block).0);
        let is_line_over = !self.is_before_line && self.cursor.line.trim_ascii_start().is_empty();
        let mut breaks = is_line_over;
        if let Wrapping::After(width) = info.wrapping {
            breaks = position > 0 && position % width == 0 && var == info.vars[0];
            if breaks != is_line_over && !self.ignores_widths {
                let (name, elements) = (&model.vars[var].name, counted(width as u64, "element"));
                return self.fail(format!("each line of {name} but the last must have {elements}"));
            }
        }
        self.is_before_line |= is_line_over;
        self.clean.iter_mut().filter(|_| breaks).for_each(|it| it.push('\n'));
        Ok(())
    }
}

/// Whether a text can be this line, judging only by the line's literals and number of words.
pub fn may_fit(model: &Model, line: &Line, text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    for field in &line.fields {
        match (field, words.next()) {
            (Field::List(_), _) => return true,
            (Field::Single(var), Some(_)) if model.vars[*var].is_rest_of_line() => return true,
            (Field::Literal(literal), Some(word)) if word == literal => {}
            (Field::Single(_), Some(_)) => {}
            _ => return false,
        }
    }
    words.next().is_none()
}
