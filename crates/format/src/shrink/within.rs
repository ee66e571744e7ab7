//! Shrinks an input within one format, so that every input that runs meets the format's rules.
//!
//! The passes of `edits` delete and change words. The passes here change a few values, such as a
//! size, and let the generator rebuild the rest of the input as near to the old one as it can.

use super::AnyDriver;
use crate::edits::cut::bisect;
use crate::edits::editor::{Case, Editor, MAX_WORDS_TRIED};
use crate::edits::lexer::{HUGE_BYTES, Text};
use crate::edits::passes::Passes;
use crate::format::Format;
use crate::generate::{AttemptLimits, CaseSpec, Override, generate};
use crate::grammar::{columns, document, spaces};
use crate::interval::Interval;
use crate::model::{ROOT, Role, Var};
use crate::number::Number::Int;
use crate::state::Table;
use crate::value::Value;
use itertools::iproduct;
use std::collections::BTreeSet;
use std::rc::Rc;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::{LARGE_BYTES, READABLE_BYTES, shrinker};

/// The search for a shorter failure generates up to this many small cases, and runs at most
/// `MAX_FRESH_RUNS` of them.
const MAX_FRESH_CASES: u64 = 6000;
const MAX_FRESH_RUNS: usize = 600;
/// If a size has a value in each of many rows, such as N in each test, it is lowered only in the
/// first this many rows.
const MAX_LOWERED_ROWS: usize = 4;
/// Bisection finds a size to within 1/16 of it, or to within 1/6 if each run is slow.
const PRECISION: i64 = 16;
const SLOW_PRECISION: i64 = 6;

fn fractions(input: &[u8]) -> usize {
    let is_fraction = |&point: &usize| {
        input[point + 1..].iter().take_while(|it| it.is_ascii_digit()).any(|&it| it != b'0')
    };
    memchr::memchr_iter(b'.', input).filter(is_fraction).count()
}

impl Format {
    /// Shrinks the failure by editing it, and also by trying newly generated cases. New cases are
    /// safe only if the format is known to be right.
    pub(super) fn shrink_freely(&self, driver: &mut AnyDriver<'_>, constants: &[i64]) {
        self.prefer_whole_numbers(driver);
        self.shrink_best(driver);
        while driver.best().len() <= 4 * READABLE_BYTES && self.try_fresh(driver, constants) {
            self.shrink_best(driver);
        }
    }

    /// Searches at random for a shorter failure near the best one.
    pub(super) fn search_below(&self, driver: &mut AnyDriver<'_>) {
        while driver.best().len() <= LARGE_BYTES
            && self.with_passes(driver, |passes| passes.search_randomly()) == Some(true)
        {
            self.shrink_best(driver);
        }
    }

    /// Only lowers the sizes, for a failure whose runs are so slow that there is time for just a
    /// few.
    pub(super) fn shrink_sizes(&self, driver: &mut AnyDriver<'_>) {
        self.cap_sizes(driver, SLOW_PRECISION);
        self.with_passes(driver, |passes| passes.bisect_lengths(SLOW_PRECISION));
        self.lower_sizes(driver);
    }

    /// Distinct small cases of the format, the shortest first.
    pub(super) fn small_cases(&self, constants: &[i64]) -> Vec<Vec<u8>> {
        self.fresh_cases(constants, READABLE_BYTES, MAX_FRESH_RUNS / 4)
    }

    /// Only edits the failing input, and generates no new cases. An edited input tends to keep the
    /// promises that a guessed format does not know about.
    pub(super) fn shrink_nearby(&self, driver: &mut AnyDriver<'_>) {
        self.prefer_whole_numbers(driver);
        self.with_passes(driver, |passes| passes.shrink());
        if driver.best().len() <= HUGE_BYTES {
            self.shrink_best(driver);
        }
    }

    /// Makes inputs with fewer fractions count as smaller even if they are longer, because whole
    /// numbers are easier to check by hand.
    fn prefer_whole_numbers(&self, driver: &mut AnyDriver<'_>) {
        if self.model.vars.iter().any(|it| it.made_places() > 0) {
            driver.order_by(|a, b| (fractions(a), a.len(), a) < (fractions(b), b.len(), b));
        }
    }

    fn shrink_best(&self, driver: &mut AnyDriver<'_>) {
        while !driver.is_spent() {
            let bytes = driver.best().len();
            if bytes > READABLE_BYTES {
                self.cap_sizes(driver, PRECISION);
                self.lower_sizes(driver);
            }
            self.with_passes(driver, |passes| passes.shrink());
            let before = driver.steps();
            self.lower_sizes(driver);
            self.choose_shorter_lines(driver);
            let is_gain_small = bytes > READABLE_BYTES && driver.best().len() > bytes - bytes / 100;
            if driver.steps() == before || is_gain_small {
                break;
            }
        }
    }

    fn table_of(&self, driver: &AnyDriver<'_>) -> Option<Table> {
        (!driver.is_spent()).then(|| self.table(driver.best()))?
    }

    pub(crate) fn document(&self, input: &[u8]) -> Option<Case> {
        let plain = self.plain(input).ok()?;
        let table = self.plain_table(&plain)?;
        let text = Text::new(plain.into_owned().into(), spaces(&self.model));
        document(&self.model, &table, text).map(Rc::new)
    }

    fn with_passes<T>(
        &self,
        driver: &mut AnyDriver<'_>,
        run: impl FnOnce(&mut Passes<'_, '_>) -> T,
    ) -> Option<T> {
        let start = (!driver.is_spent()).then(|| self.document(driver.best()))??;
        let write = |it: &Case| self.written(String::from_utf8(it.text.bytes.clone()).ok()?);
        let editor = Editor { grammar: self, columns: &columns(&self.model) };
        Some(run(&mut Passes { shrinker: &mut shrinker(start, driver, &write), editor }))
    }

    pub(crate) fn mended(&self, table: &Table, overrides: &[Override]) -> Option<Vec<u8>> {
        self.written(self.mend(table, overrides)?.text)
    }

    /// If there are several outermost sizes, lowers them to one common limit, since a failure often
    /// needs a little of each.
    fn cap_sizes(&self, driver: &mut AnyDriver<'_>, parts: i64) -> Option<()> {
        driver.start_pass("cap_sizes");
        let table = self.table_of(driver)?;
        let vars = self.model.vars_where(|it| it.is_size && it.block == ROOT);
        let size_of = |var: Var| Some((var, table.values[var].first()?.int()?));
        let sizes = Vec::from_iter(vars.filter_map(|it| size_of(it.0)));
        let second = sizes.iter().map(|it| it.1).min().filter(|_| sizes.len() > 1)?;
        bisect(0, second, parts, |cap| {
            let capped = |&(var, own): &(Var, i64)| Override::everywhere(var, Int(own.min(cap)));
            let overrides = Vec::from_iter(sizes.iter().map(capped));
            !driver.is_spent()
                && self.mended(&table, &overrides).is_some_and(|it| driver.try_input(&it))
        });
        Some(())
    }

    /// Lowers each size and rebuilds the rest of the input, which works for any count, such as `2^N`.
    fn lower_sizes(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("lower_sizes");
        let sizes = Vec::from_iter(self.model.vars_where(|it| it.is_size && !it.is_text));
        for (filling, (var, _), row) in iproduct!(&self.fillings(), sizes, 0..MAX_LOWERED_ROWS) {
            self.lower_size(driver, var, row, filling);
        }
    }

    /// The values to give to lists and texts while a size is lowered. An overflow needs fewer values
    /// if they are large, so one list at a time is put at a bound, and one text is all of one letter.
    fn fillings(&self) -> Vec<Vec<Override>> {
        let lists =
            self.model.vars_where(|it| it.role == Role::Word && !it.is_size && it.block != ROOT);
        let lists = Vec::from_iter(lists.filter(|it| it.1.steady.is_empty()));
        let free = lists.iter().filter(|it| it.1.varying.is_empty());
        let simplest = free.map(|&(var, it)| Override::everywhere(var, it.range.nearest(Int(0))));
        let mut fillings = vec![simplest.collect(), Vec::new()];
        for (var, info) in lists.into_iter().filter(|it| it.1.range.abs().high > Int(9)) {
            let Interval { low, high } = info.range.clone();
            fillings.push(vec![Override::everywhere(var, high)]);
            fillings.extend((low < Int(-9)).then(|| vec![Override::everywhere(var, low)]));
        }
        for (var, info) in self.model.vars_where(|it| it.is_text) {
            let letters = info.letters().take(2).map(Value::Letter);
            fillings.extend(letters.map(|it| vec![Override::everywhere(var, it)]));
        }
        fillings
    }

    fn lower_size(
        &self,
        driver: &mut AnyDriver<'_>,
        var: Var,
        row: usize,
        filling: &[Override],
    ) -> Option<()> {
        let table = self.table_of(driver)?;
        let least = self.model.vars[var].range.low.int()?;
        let own = table.values[var].get(row)?.int()?;
        // A size whose case is no smaller than the best is taken to be enough, without a run.
        let mut is_enough = |size: i64| {
            let overrides = [&[Override::in_row(var, row, Int(size))], filling].concat();
            let mended = if driver.is_spent() { None } else { self.mended(&table, &overrides) };
            mended.is_some_and(|text| !driver.is_smaller(&text) || driver.try_input(&text))
        };
        if least >= own || is_enough(least) {
            return None;
        }
        // One attempt at 7/8 of the size shows whether a bisection is worthwhile.
        let enough = own - (own / 8).max(1);
        if is_enough(enough) {
            bisect(least, enough, PRECISION, is_enough);
        }
        Some(())
    }

    /// Tries to replace each row of a `one of` by one of its other kinds of line.
    fn choose_shorter_lines(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("choose_shorter_lines");
        for (var, info) in self.model.vars_where(|it| it.role == Role::Choice) {
            for row in 0..MAX_WORDS_TRIED / 10 {
                let has_row =
                    |it: &Table| (row + 1..=MAX_WORDS_TRIED).contains(&it.values[var].len());
                let Some(table) = self.table_of(driver).filter(has_row) else { break };
                let mended = |line| self.mended(&table, &[Override::in_row(var, row, line)]);
                (0..info.range.count()).filter_map(mended).any(|it| driver.try_input(&it));
            }
        }
    }

    /// Up to `count` distinct small cases that are shorter than `bytes`, the shortest first.
    fn fresh_cases(&self, constants: &[i64], bytes: usize, count: usize) -> Vec<Vec<u8>> {
        let (mut cases, mut work) = (BTreeSet::new(), 0);
        for index in 0..MAX_FRESH_CASES {
            let constants = if index % 4 == 3 { constants } else { &[] };
            let spec = CaseSpec { size: Size::Small, index, constants };
            let choices = &mut Choices::seeded(bytes as u64, index);
            let is_readable = |text: &str| self.is_readable(text);
            let made = generate(&self.model, choices, spec, AttemptLimits::FULL, &is_readable).ok();
            // The work is limited, because a format may have no small cases or need many attempts
            // for each.
            work += made.as_ref().map_or(1 << 16, |it| it.text.len() + 500 * it.failures);
            let text = made.and_then(|it| self.written(it.text)).filter(|it| it.len() < bytes);
            cases.extend(text.map(|it| (it.len(), it)));
            if cases.len() >= count || work > 1 << 20 {
                break;
            }
        }
        cases.into_iter().map(|(_, text)| text).collect()
    }

    /// Runs small generated cases that are shorter than the best one. Returns whether one failed.
    fn try_fresh(&self, driver: &mut AnyDriver<'_>, constants: &[i64]) -> bool {
        driver.start_pass("try_fresh");
        let cases = self.fresh_cases(constants, driver.best().len(), MAX_FRESH_RUNS);
        cases.iter().any(|case| !driver.is_half_spent() && driver.try_input(case))
    }
}
