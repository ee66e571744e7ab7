//! Proposes rules about the letters of words and grids.

use super::Catalog;
use crate::infer::hypothesis::Prior::{Assumed, Often, Rare, Unlikely, Unusual, Usual};
use crate::infer::hypothesis::WithFewSamples::{AtLeastPossible, BySupport};
use crate::infer::schema::Kind;
use crate::syntax::quoted;

/// In an alphabet larger than this, no single letter is taken to have a special meaning.
const MAX_SPECIAL_LETTERS: usize = 16;
/// In an alphabet of up to this many letters, each is likely to be a mark, such as a wall or a start.
const MAX_MARKS: usize = 5;

impl Catalog<'_> {
    pub(super) fn of_text(&mut self) {
        let (name, letters) =
            (self.name(self.subject), &self.learned.domains[self.subject].vocabulary.letters);
        let (s, is_column) = (&name.text, self.learned.schema.is_column(name));
        if letters.iter().any(|&it| "([{".contains(it)) {
            self.add(Assumed, format!("{s} is brackets"));
        }
        if name.has_range() {
            self.add(Unusual, format!("len({s}) is even"));
            self.add(Unusual, format!("len({s}) is odd"));
        }
        for other in self.visible().into_iter().rev().take(2) {
            if self.name(other).is_text() {
                self.add(Unusual, format!("{s} != {}", self.name(other).text));
            }
        }
        if is_column && name.has_range() {
            self.add(Usual, format!("len({s}[i]) == len({s}[i+1])"));
        } else if !is_column {
            self.add(Unusual, format!("{s}[i] != {s}[i+1]"));
            let is_short = self.range(self.subject).high.count() <= letters.len();
            let distinct = format!("{s}[i] != {s}[j] if i < j");
            self.add(Unusual, distinct).with_few_samples =
                if is_short { AtLeastPossible } else { BySupport };
            self.add(Unusual, format!("{s}[i] <= {s}[i+1]"));
        }
        let width = match &name.kind {
            Kind::Text { length: Some(length), .. } => length.clone(),
            _ => format!("len({s})"),
        };
        if !is_column {
            self.add(Unlikely, format!("{s}[i] == {s}[{width} + 1 - i]"));
            self.add(Unlikely, format!("{s}[i] == {s}[i + len({s})/2]"));
        }
        // A statement's limits seldom let a word be empty, as `N-1` letters would be for N = 1.
        if width.contains('-') {
            self.add(Assumed, format!("1 <= {width}"));
        }
        let is_grid = is_column && !name.has_range();
        if is_grid {
            self.add(Usual, format!("{s}[i][j] == {s}[j][i]"));
        }
        let are_special = (2..=MAX_SPECIAL_LETTERS).contains(&letters.len());
        for letter in letters.iter().filter(|_| are_special) {
            let letter = quoted(&letter.to_string());
            let own = format!("count({s}, {letter})");
            let is_one_letter = self.range(self.subject).high.count() <= 1;
            let total =
                if is_column && !is_one_letter { format!("sum({own})") } else { own.clone() };
            let at_least = Often(format!("{total} != 1"));
            self.add(Unlikely, format!("{total} <= 1"));
            // A grid often has one start and one goal. A word has a letter once by chance.
            let once = if is_grid || letters.len() <= MAX_MARKS { Usual } else { Unusual };
            self.add_chain([(at_least, format!("{total} >= 1")), (once, format!("{total} == 1"))]);
            self.add(Unusual, format!("{total} == 2"));
            if is_grid {
                self.of_grid(s, &letter, &width);
            } else if is_column {
                self.add(Unusual, format!("{own} == 1"));
            } else {
                self.add(Rare, format!("{s}[1] == {letter}"));
                self.add(Rare, format!("{s}[{width}] == {letter}"));
                self.add(Unlikely, format!("{s}[1] != {letter}"));
            }
        }
    }

    fn of_grid(&mut self, s: &str, letter: &str, width: &str) {
        let last = format!("rows({s})");
        self.add(Unusual, format!("{s}[i][i] == {letter}"));
        let corners =
            [format!("{s}[1][1] == {letter}"), format!("{s}[{last}][{width}] == {letter}")];
        for corner in &corners {
            self.add(Rare, corner.clone());
        }
        let frame =
            format!("{s}[i][j] == {letter} if i == 1 or i == {last} or j == 1 or j == {width}");
        self.add(Usual, frame).implies = corners.into();
    }
}
