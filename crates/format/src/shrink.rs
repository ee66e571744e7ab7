//! Shrinks an input within its format. Every step is valid.
//!
//! The passes of `edits` change words and rows. Those here make the input anew, near the old one.

use crate::edits::cut::bisect;
use crate::edits::editor::{Case, Editor, FEW_WORDS};
use crate::edits::lexer::{HUGE_BYTES, Text};
use crate::edits::passes::Passes;
use crate::format::Format;
use crate::generate::{AttemptLimits, CaseSpec, Override, generate, mend};
use crate::grammar::{columns, document, spaces};
use crate::model::{ROOT, Role, Slot};
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::value::Value;
use std::collections::BTreeSet;
use std::rc::Rc;
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::shrink::{Driver, LARGE_BYTES, Predicate, READABLE_BYTES, shrinker};

/// The search for a shorter failure makes so many small cases, and runs at most so many of them.
const FRESH_CASES: u64 = 6000;
const FRESH_CALLS: usize = 600;
/// So many values of each size are lowered.
const FEW_ROWS: usize = 4;
/// A size is narrowed down to one part in so many, or in fewer where each run is slow.
const PARTS: i64 = 16;
const SLOW_PARTS: i64 = 6;

type AnyDriver<'a> = Driver<dyn Predicate + 'a>;

fn fractions(input: &[u8]) -> usize {
    let is_fraction = |&point: &usize| {
        input[point + 1..].iter().take_while(|it| it.is_ascii_digit()).any(|&it| it != b'0')
    };
    memchr::memchr_iter(b'.', input).filter(is_fraction).count()
}

impl Format {
    pub fn shrink(&self, driver: &mut AnyDriver<'_>, constants: &[i64]) {
        self.prefer_whole_numbers(driver);
        self.shrink_best(driver);
        while driver.best().len() <= 4 * READABLE_BYTES && self.try_fresh(driver, constants) {
            self.shrink_best(driver);
        }
        self.search_below(driver);
    }

    /// Searches at random for a shorter failure near the best one.
    pub fn search_below(&self, driver: &mut AnyDriver<'_>) {
        while driver.best().len() <= LARGE_BYTES
            && self.with_passes(driver, |passes| passes.reroll()) == Some(true)
        {
            self.shrink_best(driver);
        }
    }

    /// For a failure on which each run is slow, so that there is time for only a few.
    pub fn shrink_sizes(&self, driver: &mut AnyDriver<'_>) {
        self.cap_sizes(driver, SLOW_PARTS);
        self.with_passes(driver, |passes| passes.bisect_lengths(SLOW_PARTS));
        self.lower_sizes(driver);
    }

    /// Some distinct small cases, the shortest first.
    pub fn small_cases(&self, constants: &[i64]) -> Vec<Vec<u8>> {
        self.fresh_cases(constants, READABLE_BYTES, FRESH_CALLS / 4)
    }

    /// Stays near the failing input, which tends to keep the promises that a guessed format lacks.
    pub fn shrink_nearby(&self, driver: &mut AnyDriver<'_>) {
        self.prefer_whole_numbers(driver);
        self.with_passes(driver, |passes| passes.shrink());
        if driver.best().len() <= HUGE_BYTES {
            self.shrink_best(driver);
        }
    }

    /// A person can check whole numbers, so they come first even where they are longer.
    fn prefer_whole_numbers(&self, driver: &mut AnyDriver<'_>) {
        if self.model.slots.iter().any(|it| it.made_places() > 0) {
            driver.order_by(|a, b| (fractions(a), a.len(), a) < (fractions(b), b.len(), b));
        }
    }

    fn shrink_best(&self, driver: &mut AnyDriver<'_>) {
        while !driver.is_spent() {
            let bytes = driver.best().len();
            if bytes > READABLE_BYTES {
                self.cap_sizes(driver, PARTS);
                self.lower_sizes(driver);
            }
            self.with_passes(driver, |passes| passes.shrink());
            let before = driver.steps();
            self.lower_sizes(driver);
            self.choose_shorter_lines(driver);
            if driver.steps() == before
                || (bytes > READABLE_BYTES && driver.best().len() > bytes - bytes / 100)
            {
                break;
            }
        }
    }

    fn table_of(&self, driver: &AnyDriver<'_>) -> Option<Table> {
        (!driver.is_spent()).then(|| self.table(driver.best()))?
    }

    pub(crate) fn document(&self, input: &[u8]) -> Option<Case> {
        let plain = self.plain(input).ok()?;
        let table = self.read(&plain, false, false).ok()?.state.table;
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

    pub(crate) fn mended(&self, table: &Table, wishes: &[Override]) -> Option<Vec<u8>> {
        self.written(mend(&self.model, table, wishes).filter(|it| self.is_readable(&it.text))?.text)
    }

    /// Lowers the outermost sizes together, if there are several, since a failure often needs a bit of each.
    fn cap_sizes(&self, driver: &mut AnyDriver<'_>, parts: i64) -> Option<()> {
        driver.start_pass("cap_sizes");
        let table = self.table_of(driver)?;
        let slots =
            self.model.slots.iter().enumerate().filter(|it| it.1.is_size && it.1.scope == ROOT);
        let sizes = slots
            .filter_map(|(slot, _)| Some((slot, table.values[slot].first()?.number()?.int()?)));
        let sizes: Vec<_> = sizes.collect();
        let second = sizes.iter().map(|it| it.1).min().filter(|_| sizes.len() > 1)?;
        let mut is_enough = |cap: i64| {
            let capped = |&(slot, own): &(Slot, i64)| Override {
                slot,
                row: None,
                value: Value::Number(Int(own.min(cap))),
            };
            let wishes: Vec<_> = sizes.iter().map(capped).collect();
            !driver.is_spent()
                && self.mended(&table, &wishes).is_some_and(|text| driver.try_input(&text))
        };
        bisect(0, second, parts, &mut is_enough);
        Some(())
    }

    /// Lowers each size and lets all else follow, which works for any count, such as `2^N`. It also tries
    /// that with a list's values all at one bound, since an overflow needs fewer values if they are large, and
    /// with a text all of one letter.
    fn lower_sizes(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("lower_sizes");
        let slots = self.model.slots.iter().enumerate();
        let lists = slots
            .clone()
            .filter(|(_, it)| it.role == Role::Word && !it.is_size && it.scope != ROOT);
        let at = |slot: Slot, number: &Number| Override {
            slot,
            row: None,
            value: Value::Number(number.clone()),
        };
        let simplest = lists
            .clone()
            .filter(|it| it.1.steady.is_empty() && it.1.varying.is_empty())
            .map(|(slot, it)| at(slot, &it.range.nearest(Int(0))));
        let mut fillings = vec![simplest.collect(), Vec::new()];
        for (slot, info) in
            lists.filter(|it| it.1.range.abs().high > Int(9) && it.1.steady.is_empty())
        {
            fillings.push(vec![at(slot, &info.range.high)]);
            fillings.extend((info.range.low < Int(-9)).then(|| vec![at(slot, &info.range.low)]));
        }
        for (slot, info) in slots.clone().filter(|it| it.1.is_text) {
            let classes = info.patterns.iter().flat_map(|it| it.pattern.classes());
            let letters = classes.flat_map(|it| &it.letters).take(2);
            fillings.extend(
                letters.map(|&it| vec![Override { slot, row: None, value: Value::Letter(it) }]),
            );
        }
        for filling in fillings {
            for (slot, _) in slots.clone().filter(|(_, it)| it.is_size && !it.is_text) {
                for row in 0..FEW_ROWS {
                    self.lower_size(driver, slot, row, &filling);
                }
            }
        }
    }

    fn lower_size(
        &self,
        driver: &mut AnyDriver<'_>,
        slot: Slot,
        row: usize,
        filling: &[Override],
    ) -> Option<()> {
        let table = self.table_of(driver)?;
        let (least, own) = (
            self.model.slots[slot].range.low.int()?,
            table.values[slot].get(row)?.number()?.int()?,
        );
        // Whether this size is enough, as far as is known. A case that is no smaller is not run.
        let mut is_enough = |size: i64| {
            let wishes =
                [&[Override { slot, row: Some(row), value: Value::Number(Int(size)) }], filling]
                    .concat();
            !driver.is_spent()
                && self
                    .mended(&table, &wishes)
                    .is_some_and(|text| !driver.is_smaller(&text) || driver.try_input(&text))
        };
        if least >= own || is_enough(least) {
            return None;
        }
        // One try tells whether there is much to gain.
        let enough = own - (own / 8).max(1);
        if is_enough(enough) {
            bisect(least, enough, PARTS, is_enough);
        }
        Some(())
    }

    /// Gives rows another line of their `one of`.
    fn choose_shorter_lines(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("choose_shorter_lines");
        for (slot, info) in
            self.model.slots.iter().enumerate().filter(|it| it.1.role == Role::Choice)
        {
            for row in 0..FEW_WORDS / 10 {
                let Some(table) = self
                    .table_of(driver)
                    .filter(|it| (row + 1..=FEW_WORDS).contains(&it.values[slot].len()))
                else {
                    break;
                };
                let mut texts = (0..info.range.count()).filter_map(|line| {
                    self.mended(
                        &table,
                        &[Override { slot, row: Some(row), value: Value::Number(line.into()) }],
                    )
                });
                texts.any(|text| driver.try_input(&text));
            }
        }
    }

    /// About `count` distinct small cases of fewer than so many bytes, the shortest first.
    fn fresh_cases(&self, constants: &[i64], bytes: usize, count: usize) -> Vec<Vec<u8>> {
        let (mut cases, mut effort) = (BTreeSet::new(), 0);
        for index in 0..FRESH_CASES {
            let constants = if index % 4 == 3 { constants } else { &[] };
            let aim = CaseSpec { size: Size::Small, index, constants };
            let choices = &mut Choices::seeded(bytes as u64, index);
            let draft = generate(&self.model, choices, aim, AttemptLimits::FULL, &|text| {
                self.is_readable(text)
            })
            .ok();
            // A format may have no small cases, or make them only with great effort.
            effort += draft.as_ref().map_or(1 << 16, |it| it.text.len() + 500 * it.failures);
            let text = draft.and_then(|it| self.written(it.text)).filter(|it| it.len() < bytes);
            cases.extend(text.map(|it| (it.len(), it)));
            if cases.len() >= count || effort > 1 << 20 {
                break;
            }
        }
        cases.into_iter().map(|(_, text)| text).collect()
    }

    /// Runs small generated cases that are shorter than the best one. Returns whether one failed.
    fn try_fresh(&self, driver: &mut AnyDriver<'_>, constants: &[i64]) -> bool {
        driver.start_pass("try_fresh");
        let cases = self.fresh_cases(constants, driver.best().len(), FRESH_CALLS);
        cases.iter().any(|case| !driver.is_half_spent() && driver.try_input(case))
    }
}
