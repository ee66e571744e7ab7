//! Reads an input by its layout. The rules are checked afterwards.

use crate::evaluate::Estimate;
use crate::model::{Field, Item, Line, Model, Node, Scope, Slot, bit, members};
use crate::number::Number;
use crate::place::Place;
use crate::state::State;
use crate::value::{Value, shortened};
use twinfall_core::text::{InputError, counted};

/// Rows of empty lists take no bytes, so the input's size does not limit them.
const MAX_EMPTY_ROWS: usize = 1 << 22;

type Result<T> = std::result::Result<T, InputError>;

pub struct Reader<'a, 'b> {
    pub state: State<'a>,
    place: Place<'b>,
    /// The line has not been begun, since no word of it has been needed yet.
    is_before_line: bool,
    /// A blank line is an empty list or word where one may stand.
    heeds_blank_lines: bool,
    empty_rows: usize,
    /// If it is wanted, the input with one space between words and no blank lines but its empty lists.
    pub clean: Option<String>,
    /// A slot and a row, and the line on which they were read.
    pub sought: Option<(Slot, usize, usize)>,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(model: &'a Model, text: &'b str, heeds_blank_lines: bool) -> Self {
        let place = Place { rest: text, line: "", number: 0 };
        Self {
            state: State::new(model),
            place,
            is_before_line: true,
            heeds_blank_lines,
            empty_rows: 0,
            clean: None,
            sought: None,
        }
    }

    pub fn read(&mut self) -> Result<()> {
        self.items(&self.state.model.items)?;
        if self.place.next_full_line() {
            return self.fail(format!(
                "the format ends before this line, which starts with {:?}",
                shortened(self.place.line.trim_ascii())
            ));
        }
        Ok(())
    }

    fn fail<T>(&self, cause: String) -> Result<T> {
        Err(InputError::on_line(self.place.number.max(1), cause))
    }

    fn count(&mut self, node: &Node) -> Result<usize> {
        match self.state.evaluate(node) {
            Estimate::Exact(Value::Number(count)) => Ok(count.count()),
            _ => self.fail("a count after this has no value".into()),
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(line),
            Item::OneOf(choice, lines) => self.one_of(*choice, lines),
            Item::Repeat(scope, body) => self.repeat(*scope, body),
        })
    }

    fn repeat(&mut self, scope: Scope, body: &[Item]) -> Result<()> {
        let info = &self.state.model.scopes[scope];
        let count = if info.length.is_some() { usize::MAX } else { self.count(&info.count)? };
        let rows = self.state.open_group(scope, count);
        for row in rows.clone() {
            if let Some(length) = info.length
                && self.takes_end(info.until.as_deref())?
            {
                if row == rows.start {
                    return self
                        .fail("a block that repeats until its end needs at least one row".into());
                }
                let table = &mut self.state.table;
                table.groups[scope].last_mut().into_iter().for_each(|it| it.rows.end = row);
                table.values[length].push((row - rows.start).into());
                break;
            }
            self.state.begin_row(scope, row);
            let before = self.place.number;
            self.items(body)?;
            self.empty_rows += usize::from(self.place.number == before);
            if self.empty_rows > MAX_EMPTY_ROWS {
                let most = counted(MAX_EMPTY_ROWS as u64, "row");
                return self.fail(format!("an input may have {most} with no words"));
            }
        }
        self.state.close_group(scope);
        Ok(())
    }

    /// Whether a `repeat` without a count ends here. If its last line is `until`, this reads that line.
    fn takes_end(&mut self, until: Option<&str>) -> Result<bool> {
        let mut ahead = self.place;
        let has_line = ahead.next_full_line();
        let Some(until) = until else { return Ok(!has_line) };
        if has_line && !ahead.line.split_ascii_whitespace().eq(until.split(' ')) {
            return Ok(false);
        }
        self.place = ahead;
        self.clean.iter_mut().for_each(|it| *it += &format!("{until}\n"));
        if has_line {
            Ok(true)
        } else {
            self.fail(format!("the input ends without the line {until:?}"))
        }
    }

    fn one_of(&mut self, choice: Slot, lines: &[Line]) -> Result<()> {
        let scope = self.state.model.slots[choice].scope;
        let (model, start, cleaned) =
            (self.state.model, self.place, self.clean.as_ref().map_or(0, String::len));
        let (mut ahead, mut error) = (self.place, None);
        if !ahead.next_full_line() {
            return self.fail("the input ends before a line of `one of`".into());
        }
        for (chosen, line) in lines.iter().enumerate().filter(|it| may_fit(model, it.1, ahead.line))
        {
            self.state.choose_line(choice, lines, chosen);
            let result = self.line(line);
            if result.is_ok() || !line.fields.iter().any(|it| matches!(it, Field::List(_))) {
                return result;
            }
            error = error.or(result.err());
            let slots = lines.iter().fold(bit(choice), |all, line| all | line.slots);
            let lists = members(slots).fold(0, |all, slot| all | bit(model.slots[slot].scope))
                & !bit(scope);
            self.state.take_back(scope, slots, lists);
            self.place = start;
            self.clean.iter_mut().for_each(|it| it.truncate(cleaned));
        }
        self.place = ahead;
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
                Field::Single(slot) if self.state.model.slots[*slot].is_text => {
                    self.text(*slot, at + 1 == line.fields.len())?
                }
                Field::Single(slot) => self.number(*slot)?,
                Field::List(scope) => self.list(*scope, line.fields.len() - at - 1)?,
            }
        }
        if !self.is_before_line
            && let Some(word) = self.place.word()
        {
            return self.fail(format!(
                "the line goes on with {:?} after all that the format gives it",
                shortened(word)
            ));
        }
        self.clean.iter_mut().for_each(|it| it.push('\n'));
        Ok(())
    }

    /// Takes the next line if it is blank and such lines count.
    fn takes_blank_line(&mut self) -> bool {
        let mut ahead = self.place;
        ahead.next_line();
        let is_taken =
            self.is_before_line && self.heeds_blank_lines && ahead.line.trim_ascii().is_empty();
        if is_taken {
            (self.place, self.is_before_line) = (ahead, false);
        }
        is_taken
    }

    #[inline]
    fn begin_line(&mut self) -> bool {
        !std::mem::take(&mut self.is_before_line) || self.place.next_full_line()
    }

    #[inline]
    fn word(&mut self, what: impl FnOnce() -> String) -> Result<&'b str> {
        let has_line = self.begin_line();
        let Some(word) = self.place.word() else {
            let unit = if has_line { "line" } else { "input" };
            return self.fail(format!("the {unit} ends before {}", what()));
        };
        self.note_word(word);
        Ok(word)
    }

    #[inline]
    fn note_word(&mut self, word: &str) {
        if let Some(clean) = &mut self.clean {
            clean.extend(
                (!clean.is_empty() && !clean.ends_with('\n') && !word.is_empty()).then_some(' '),
            );
            clean.push_str(word);
        }
    }

    fn slot_word(&mut self, slot: Slot) -> Result<&'b str> {
        let info = &self.state.model.slots[slot];
        let (is_list, (position, count)) =
            (self.state.model.scopes[info.scope].is_list, self.state.position(info.scope));
        self.word(|| {
            if is_list {
                format!("element {} of the {count} of {}", position + 1, info.name)
            } else {
                info.name.clone()
            }
        })
    }

    #[inline]
    fn push(&mut self, slot: Slot, value: Value) {
        let values = &mut self.state.table.values[slot];
        if let Some((_, _, line)) =
            self.sought.as_mut().filter(|it| (it.0, it.1) == (slot, values.len()))
        {
            *line = self.place.number;
        }
        values.push(value);
    }

    #[inline]
    fn number(&mut self, slot: Slot) -> Result<()> {
        let is_quick = self.clean.is_none() && self.state.model.slots[slot].places.0 == 0;
        if is_quick && self.is_before_line {
            self.is_before_line = !self.place.next_full_line();
        }
        let Some(value) = is_quick.then(|| self.place.integer()).flatten() else {
            return self.any_number(slot);
        };
        self.push(slot, Value::Number(Number::Int(value)));
        Ok(())
    }

    fn any_number(&mut self, slot: Slot) -> Result<()> {
        let (info, word) = (&self.state.model.slots[slot], self.slot_word(slot)?);
        let (least, most) = info.places;
        match Number::read(word) {
            Some((number, places)) if least <= places && most.is_none_or(|most| places <= most) => {
                self.push(slot, Value::Number(number));
                Ok(())
            }
            _ => {
                let kind = match most {
                    Some(0) => "an integer".into(),
                    Some(most) if most == least => {
                        format!("a number with {}", counted(most as u64, "decimal"))
                    }
                    Some(most) => format!("a number with {least} to {most} decimals"),
                    None => "a number".into(),
                };
                let is_odd = word.parse::<f64>().is_ok() && Number::read(word).is_none();
                let how = if is_odd { " in its usual spelling" } else { "" };
                self.fail(format!("{} must be {kind}{how}, not {:?}", info.name, shortened(word)))
            }
        }
    }

    fn text(&mut self, slot: Slot, is_last: bool) -> Result<()> {
        let (model, info) = (self.state.model, &self.state.model.slots[slot]);
        let mut rules = Vec::new();
        for rule in &info.patterns {
            if self.state.meets(rule.condition.as_ref()) {
                let counts = rule.counts.iter().map(|it| self.count(it));
                rules.push((rule, counts.collect::<Result<Vec<_>>>()?));
            }
        }
        let broken = |letters: &[char]| {
            rules.iter().find(|(rule, counts)| !rule.pattern.matches(letters, counts))
        };
        let fits = |word: &str| broken(&Vec::from_iter(word.chars())).is_none();
        let is_over = !self.is_before_line && self.place.line.trim_ascii().is_empty();
        let is_always_empty = rules
            .iter()
            .any(|(rule, counts)| rule.pattern.fixed_by().is_some_and(|it| counts[it] == 0));
        let mut ahead = self.place;
        let is_spaces = self.is_before_line
            && ahead.next_line()
            && !ahead.line.is_empty()
            && ahead.line.trim_ascii().is_empty();
        let word = if is_spaces && info.is_rest_of_line() && fits(ahead.line) {
            (self.place, self.is_before_line) = (Place { line: "", ..ahead }, false);
            self.note_word(ahead.line);
            ahead.line
        } else if is_always_empty || (is_last && fits("") && (self.takes_blank_line() || is_over)) {
            ""
        } else if info.is_rest_of_line() {
            let is_first = self.is_before_line;
            if !self.begin_line() {
                return self.fail(format!("the input ends before {}", info.name));
            }
            let rest = std::mem::take(&mut self.place.line);
            let rest = if is_first { rest } else { rest.strip_prefix(' ').unwrap_or(rest) };
            let fitting = [rest, rest.trim_ascii_end()].into_iter().find(|it| fits(it));
            let word = fitting.unwrap_or(rest.trim_ascii());
            self.note_word(word);
            word
        } else {
            self.slot_word(slot)?
        };
        let letters: Vec<_> = word.chars().collect();
        if let Some((rule, _)) = broken(&letters) {
            let length = counted(letters.len() as u64, "letter");
            let (word, rule) = (shortened(word), &model.rules[rule.rule].0);
            return self.fail(format!("{word:?}, of {length}, breaks `{rule}`"));
        }
        self.push(slot, Value::word(letters));
        Ok(())
    }

    /// `later` single words follow the list on its line.
    fn list(&mut self, scope: Scope, later: usize) -> Result<()> {
        let (model, info) = (self.state.model, &self.state.model.scopes[scope]);
        let count = match info.length {
            Some(length) => {
                let is_empty = later == 0 && self.takes_blank_line();
                let line = if is_empty || !self.begin_line() { "" } else { self.place.line };
                let words = line.split_ascii_whitespace().count();
                let count = words.saturating_sub(later).div_ceil(info.slots.len());
                self.push(length, Value::Number(count.into()));
                count
            }
            None => self.count(&info.count)?,
        };
        for row in self.state.open_group(scope, count) {
            self.state.begin_row(scope, row);
            for &slot in &info.slots {
                if model.slots[slot].is_text { self.text(slot, false) } else { self.number(slot) }?;
            }
        }
        self.state.close_group(scope);
        Ok(())
    }
}

/// Whether a line's literals and number of words fit a text, as far as that shows without reading its counts.
pub fn may_fit(model: &Model, line: &Line, text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    for field in &line.fields {
        match (field, words.next()) {
            (Field::List(_), _) => return true,
            (Field::Single(slot), Some(_)) if model.slots[*slot].is_rest_of_line() => return true,
            (Field::Literal(literal), Some(word)) if word == literal => {}
            (Field::Single(_), Some(_)) => {}
            _ => return false,
        }
    }
    words.next().is_none()
}
