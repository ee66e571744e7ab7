//! Shrinks an input within its format. Every step is valid.
//!
//! Most of the work is done by the passes that inferred structure has too. Those here need rules that are sure.

use crate::editor::{Editor, FEW_WORDS};
use crate::format::Format;
use crate::generate::{Aim, Wish, mend};
use crate::grammar::{columns, document};
use crate::lexer::{Spaces, Text};
use crate::model::{Role, Slot};
use crate::number::Number::{self, Int};
use crate::passes::Passes;
use crate::state::Table;
use std::rc::Rc;
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::shrink::{Driver, Predicate, READABLE_BYTES, shrinker};

/// The search for a shorter failure makes so many small cases, and runs at most so many of them.
const FRESH_CASES: u64 = 6000;
const FRESH_CALLS: u64 = 600;
/// So many values of each size are lowered.
const FEW_ROWS: usize = 4;

type AnyDriver<'a> = Driver<dyn Predicate + 'a>;

impl Format {
    pub fn shrink(&self, driver: &mut AnyDriver<'_>, constants: &[i64]) {
        // A large case is slow to edit, and its failure often shows on a small one too.
        if driver.best().len() > READABLE_BYTES {
            self.try_fresh(driver, constants, FRESH_CALLS / 6);
        }
        self.shrink_best(driver);
        while driver.best().len() <= 4 * READABLE_BYTES && self.try_fresh(driver, constants, FRESH_CALLS) {
            self.shrink_best(driver);
        }
        while self.with_passes(driver, |passes| passes.reroll()) == Some(true) {
            self.shrink_best(driver);
        }
    }

    fn shrink_best(&self, driver: &mut AnyDriver<'_>) {
        while !driver.is_spent() {
            let bytes = driver.best().len();
            if bytes > READABLE_BYTES {
                self.lower_sizes(driver);
            }
            self.with_passes(driver, |passes| passes.shrink());
            let before = driver.steps();
            self.lower_sizes(driver);
            self.choose_shorter_lines(driver);
            if driver.steps() == before || (bytes > READABLE_BYTES && driver.best().len() > bytes - bytes / 100) {
                break;
            }
        }
    }

    fn table_of(&self, driver: &AnyDriver<'_>) -> Option<Table> {
        let text = str::from_utf8(driver.best()).ok().filter(|_| !driver.is_spent())?;
        Some(self.read(text, false, false).ok()?.state.table)
    }

    fn with_passes<T>(&self, driver: &mut AnyDriver<'_>, run: impl FnOnce(&mut Passes<'_, '_>) -> T) -> Option<T> {
        let start = document(&self.model, &self.table_of(driver)?, Text::new(driver.best().into(), Spaces::Separators))?;
        let (columns, write) = (columns(&self.model), |it: &crate::editor::Case| Some(it.text.bytes.clone()));
        let shrinker = &mut shrinker(Rc::new(start), driver, &write);
        Some(run(&mut Passes { shrinker, editor: Editor { grammar: self, columns: &columns }, has_validator: true }))
    }

    fn mended(&self, table: &Table, wishes: &[Wish]) -> Option<Vec<u8>> {
        mend(&self.model, table, wishes).filter(|it| self.is_readable(&it.text)).map(|it| it.text.into())
    }

    /// Lowers each size and lets all else follow, which works for any count, such as `2^N`. It also tries
    /// that with a list's values all at one bound, since an overflow needs fewer values if they are large.
    fn lower_sizes(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("lower_sizes");
        let slots = self.model.slots.iter().enumerate();
        let lists = slots.clone().filter(|(_, it)| it.role == Role::Word && !it.is_size && it.scope != crate::model::ROOT);
        let at = |slot: Slot, number: &Number| Wish { slot, row: None, number: number.clone() };
        let simplest = lists.clone().filter(|it| it.1.steady.is_empty() && it.1.varying.is_empty()).map(|(slot, it)| at(slot, &it.range.nearest(Int(0))));
        let mut fillings = vec![simplest.collect(), Vec::new()];
        for (slot, info) in lists.filter(|it| it.1.range.abs().high > Int(9) && it.1.steady.is_empty()) {
            fillings.push(vec![at(slot, &info.range.high)]);
            fillings.extend((info.range.low < Int(-9)).then(|| vec![at(slot, &info.range.low)]));
        }
        for filling in fillings {
            for (slot, _) in slots.clone().filter(|(_, it)| it.is_size && !it.is_text) {
                (0..FEW_ROWS).for_each(|row| drop(self.lower_size(driver, slot, row, &filling)));
            }
        }
    }

    fn lower_size(&self, driver: &mut AnyDriver<'_>, slot: Slot, row: usize, filling: &[Wish]) -> Option<()> {
        let table = self.table_of(driver)?;
        let (least, own) = (self.model.slots[slot].range.low.int()?, table.values[slot].get(row)?.number()?.int()?);
        // Whether this size is enough, as far as is known. A case that is no smaller is not run.
        let mut is_enough = |size: i64| {
            let wishes = [&[Wish { slot, row: Some(row), number: Int(size) }], filling].concat();
            !driver.is_spent() && self.mended(&table, &wishes).is_some_and(|text| !driver.is_smaller(&text) || driver.try_input(&text))
        };
        if least >= own || is_enough(least) {
            return None;
        }
        // One try tells whether there is much to gain. A large size is not worth finding exactly.
        let (mut refused, mut enough) = (least, own - (own / 8).max(1));
        if !is_enough(enough) {
            return None;
        }
        while enough.checked_sub(refused)? > (enough / 16).max(1) {
            let middle = if enough / 4 > refused { (refused.max(1) as f64 * enough as f64).sqrt() as i64 } else { refused + (enough - refused) / 2 };
            let middle = middle.max(refused + 1);
            *(if is_enough(middle) { &mut enough } else { &mut refused }) = middle;
        }
        Some(())
    }

    /// Gives rows another line of their `one of`.
    fn choose_shorter_lines(&self, driver: &mut AnyDriver<'_>) {
        driver.start_pass("choose_shorter_lines");
        for (slot, info) in self.model.slots.iter().enumerate().filter(|it| it.1.role == Role::Choice) {
            for row in 0..FEW_WORDS / 10 {
                let Some(table) = self.table_of(driver).filter(|it| (row + 1..=FEW_WORDS).contains(&it.values[slot].len())) else { break };
                let mut texts = (0..info.range.count()).filter_map(|line| self.mended(&table, &[Wish { slot, row: Some(row), number: line.into() }]));
                texts.any(|text| driver.try_input(&text));
            }
        }
    }

    /// Runs small generated cases that are shorter than the best one, the shortest first. Returns whether one failed.
    fn try_fresh(&self, driver: &mut AnyDriver<'_>, constants: &[i64], calls: u64) -> bool {
        driver.start_pass("try_fresh");
        let (mut cases, bytes, mut effort) = (Vec::new(), driver.best().len(), 0);
        for index in (0..FRESH_CASES).take_while(|_| !driver.is_half_spent()) {
            let aim = Aim { size: Size::Small, index, constants: if index % 4 == 3 { constants } else { &[] } };
            let text = self.generate(&mut Choices::seeded(bytes as u64, index), aim).map(|it| it.text);
            // A format may have no small cases, or make them only with great effort.
            effort += text.as_ref().map_or(1 << 16, Vec::len);
            cases.extend(text.ok().filter(|it| it.len() < bytes));
            if cases.len() as u64 >= 2 * calls || effort > 1 << 20 {
                break;
            }
        }
        cases.sort_by_key(Vec::len);
        let last_call = driver.calls() + calls;
        let step = if cases.len() as u64 > calls { 2 } else { 1 };
        for case in cases.iter().step_by(step) {
            if driver.calls() >= last_call || driver.is_half_spent() {
                break;
            } else if driver.try_input(case) {
                return true;
            }
        }
        false
    }
}
