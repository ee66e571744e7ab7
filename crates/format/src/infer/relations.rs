//! Rules that bound a word by earlier ones.

use crate::edits::document::{Document, visit};
use crate::edits::layout::Slot;
use crate::edits::value_rules::{Column, gcd};

/// What a word is compared with, made from earlier words.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Value(Slot),
    /// The number of pairs among n things, n(n - 1) / 2, times 1 (unordered) or 2 (ordered).
    Pairs(Slot, i128),
    Product(Slot, Slot),
    Sum(Slot, Slot),
    Difference(Slot, Slot),
    /// The slot's value divided by 2 or by 3, as the second field says.
    Part(Slot, i128),
    Twice(Slot),
    PowerOfTwo(Slot),
    /// For a word that is the y of a point. The word equals this bound exactly when its point is
    /// the earlier one whose y is in this slot.
    Point(Slot),
    /// Like `Point`, but the word equals the bound when its point is collinear with these two.
    Line(Slot, Slot),
    /// The word's own position in its sequence, from 0.
    Position,
    /// The index, within its block, of the row that holds the word's list.
    Row,
    /// The word at the same position in this slot's earlier list.
    Beside(Slot),
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    AtMost(i128),
    AtLeast(i128),
    /// The word never equals the bound plus this offset.
    Differs(i128),
    Divides,
    Multiple,
    Coprime,
    /// Every digit of the word is below the bound, so the word is a numeral in that base.
    DigitsBelow,
}

#[derive(Clone, Copy)]
pub struct Relation {
    bound: Bound,
    test: Test,
}

impl Bound {
    fn value(self, columns: &[Column], document: &Document, word: usize, latest: &[usize]) -> i128 {
        let of = |slot: Slot| columns[slot].measure(document, latest[slot]);
        let own = document.place(word).slot;
        let y = || columns[own].measure(document, word);
        let from = |slot: Slot| [of(slot - 1) - of(own - 1), of(slot) - y()];
        match self {
            Self::Point(other) => y() + from(other)[0].abs() + from(other)[1].abs(),
            Self::Line(a, b) => y() + from(a)[0] * from(b)[1] - from(a)[1] * from(b)[0],
            Self::Value(slot) => of(slot),
            Self::Pairs(slot, orders) => of(slot).saturating_mul(of(slot) - 1) / 2 * orders,
            Self::Product(a, b) => of(a).saturating_mul(of(b)),
            Self::Sum(a, b) => of(a) + of(b),
            Self::Difference(a, b) => of(a) - of(b),
            Self::Part(slot, parts) => of(slot) / parts,
            Self::Twice(slot) => of(slot) * 2,
            Self::PowerOfTwo(slot) => 1 << of(slot).clamp(0, 100),
            Self::Row => document.row_of(word).unwrap_or(0) as i128,
            Self::Beside(slot) => document
                .beside(word, latest[slot])
                .map_or(y(), |it| columns[slot].measure(document, it)),
            Self::Position => document.place(word).within.map_or(0, |(_, element)| element as i128),
        }
    }

    /// Whether the bound is simply another word's value, with no arithmetic.
    fn is_plain(self) -> bool {
        matches!(self, Self::Value(_) | Self::Beside(_))
    }

    /// For each slot, the `Beside` and `Row` bounds that exist for its words in every document.
    fn of_places(columns: &[Column], documents: &[Document]) -> Vec<Vec<Self>> {
        let all = |slot: Slot| {
            let is_alike = |&other: &Slot| columns[other].places == columns[slot].places;
            (slot.saturating_sub(4)..slot)
                .filter(is_alike)
                .map(Self::Beside)
                .chain([Self::Row])
                .collect()
        };
        let mut bounds: Vec<Vec<_>> = (0..columns.len()).map(all).collect();
        for document in documents {
            visit(document, columns.len(), |word, slot, latest| {
                bounds[slot].retain(|&bound| match bound {
                    Self::Beside(other) => document.beside(word, latest[other]).is_some(),
                    _ => document.row_of(word).is_some(),
                });
            });
        }
        bounds
    }

    fn candidates(slot: Slot, scope: &[Slot], columns: &[Column]) -> Vec<Self> {
        let is_alike =
            |&other: &Slot| columns[other].places.unwrap_or(0) == columns[slot].places.unwrap_or(0);
        let is_near = |&(at, _): &(usize, _)| at < 4 || at + 8 >= scope.len();
        let others: Vec<_> = scope
            .iter()
            .copied()
            .enumerate()
            .filter(is_near)
            .map(|it| it.1)
            .filter(is_alike)
            .collect();
        let mut bounds: Vec<_> =
            others.iter().map(|&other| Self::Value(other)).chain([Self::Position]).collect();
        let is_coordinate = |&it: &Slot| {
            let [own, other] = [slot, it].map(|it| &columns[it]);
            other.places == Some(0)
                && !other.is_count
                && other.most.max(-other.least) < 1 << 60
                && other.most.abs_diff(own.most) <= own.most.unsigned_abs() / 2
        };
        let coordinates = (0..=slot)
            .rev()
            .take(8)
            .take_while(|it| (*it == slot || scope.contains(it)) && is_coordinate(it))
            .count();
        if coordinates.is_multiple_of(2) {
            for a in (1..coordinates / 2).map(|back| slot - 2 * back) {
                bounds.push(Self::Point(a));
                bounds.extend((a + 2..slot).step_by(2).map(|b| Self::Line(a, b)));
            }
        }
        let ends = |&(at, _): &(usize, _)| at < 2 || at + 4 >= others.len();
        let terms: Vec<_> =
            others.iter().copied().enumerate().filter(ends).map(|it| it.1).collect();
        for (at, &a) in terms.iter().enumerate() {
            for &b in &terms[..at] {
                bounds.extend([Self::Sum(a, b), Self::Difference(a, b), Self::Difference(b, a)]);
            }
        }
        let sizes: Vec<_> = others
            .into_iter()
            .filter(|&it| columns[it].places == Some(0) && columns[it].most < 1 << 31)
            .take(4)
            .collect();
        for (at, &size) in sizes.iter().enumerate() {
            bounds.extend([
                Self::Pairs(size, 1),
                Self::Pairs(size, 2),
                Self::Part(size, 2),
                Self::Part(size, 3),
                Self::Twice(size),
                Self::PowerOfTwo(size),
            ]);
            bounds.extend(sizes[..=at].iter().map(|&other| Self::Product(other, size)));
        }
        bounds
    }
}

impl Test {
    /// The quantity that this test compares with the bound: the word's largest digit or its value.
    fn operand(self, value: i128, word: &[u8]) -> i128 {
        if self == Self::DigitsBelow { largest_digit(word) } else { value }
    }

    fn passes(self, value: i128, bound: i128) -> bool {
        match self {
            Self::AtMost(slack) => value.saturating_sub(bound) <= slack,
            Self::AtLeast(slack) => value.saturating_sub(bound) >= slack,
            Self::Differs(gap) => value.saturating_sub(bound) != gap,
            Self::Divides => bound.checked_rem(value) == Some(0),
            Self::Multiple => value.checked_rem(bound) == Some(0),
            Self::Coprime => gcd(value, bound) == 1,
            Self::DigitsBelow => value < bound,
        }
    }
}

fn largest_digit(word: &[u8]) -> i128 {
    word.iter().filter_map(|&it| char::from(it).to_digit(36)).max().unwrap_or(0).into()
}

impl Relation {
    pub fn holds(
        &self,
        columns: &[Column],
        document: &Document,
        word: usize,
        latest: &[usize],
    ) -> bool {
        let value = columns[document.place(word).slot].measure(document, word);
        let value = self.test.operand(value, document.text.word(word));
        self.test.passes(value, self.bound.value(columns, document, word, latest))
    }

    /// Finds each slot's relations that hold in all documents, and marks the columns that are ids.
    pub fn learn_all(
        scopes: &[Vec<Slot>],
        columns: &mut [Column],
        documents: &[Document],
    ) -> Vec<Vec<Self>> {
        let mut bounds = Bound::of_places(columns, documents);
        for (slot, own) in bounds.iter_mut().enumerate() {
            own.extend(Bound::candidates(slot, &scopes[slot], columns));
        }
        let mut evidence: Vec<Vec<_>> =
            bounds.iter().map(|own| vec![Evidence::default(); own.len()]).collect();
        for document in documents {
            let is_huge = document.text.is_huge();
            visit(document, scopes.len(), |word, slot, latest| {
                let value = columns[slot].measure(document, word);
                for (bound, evidence) in bounds[slot].iter().zip(&mut evidence[slot]) {
                    if evidence.is_given_up {
                        continue;
                    }
                    evidence.is_given_up = is_huge && evidence.is_hopeless(*bound);
                    let (is_plain, bound) =
                        (bound.is_plain(), bound.value(columns, document, word, latest));
                    evidence.add(value, bound);
                    if is_plain {
                        evidence.add_arithmetic(value, document.text.word(word), bound);
                    }
                }
            });
        }
        let mut relations = vec![Vec::new(); scopes.len()];
        for slot in 0..scopes.len() {
            let is_single = documents
                .iter()
                .all(|it| it.words_of(slot).take(1).all(|word| it.place(word).within.is_none()));
            for (&bound, evidence) in bounds[slot].iter().zip(&evidence[slot]) {
                let is_size = matches!(bound, Bound::Value(other) if columns[other].is_count);
                // A single number K after a count N is usually at most N, so assume that even if no
                // sample has K near N.
                let is_assumed = is_size
                    && is_single
                    && !columns[slot].is_count
                    && columns[slot].places.is_some();
                let tests = evidence.tests(bound, is_assumed);
                if let (Bound::Value(other), Some(0), None) =
                    (bound, columns[slot].places, columns[slot].id_of)
                    && tests.iter().any(|test| matches!(test, Test::AtMost(..=0)))
                    && columns[slot].least >= -1
                    && !columns[slot].is_count
                {
                    columns[slot].id_of = Some(other);
                }
                relations[slot].extend(tests.into_iter().map(|test| Self { bound, test }));
            }
        }
        relations
    }
}

/// In a huge input, a computed bound is followed for at least this many words.
const PATIENCE: usize = 50_000;
const ARITHMETIC: [Test; 4] = [Test::Divides, Test::Multiple, Test::Coprime, Test::DigitsBelow];

/// What the samples show about one slot's values compared with one bound.
#[derive(Clone, Default)]
struct Evidence {
    /// The least and the greatest value of `value - bound`.
    gaps: Option<(i128, i128)>,
    /// Whether `value - bound` was ever 0, and whether it was ever 1.
    has_gap: [bool; 2],
    /// Which of [`ARITHMETIC`] have failed.
    has_failed: [bool; 4],
    /// How often the word used the highest digit of base `bound`, for bases below 10.
    top_digits: usize,
    count: usize,
    is_given_up: bool,
    /// A sample of the (value, bound) pairs, which gets sparser as more are seen.
    pairs: Vec<(i128, i128)>,
}

impl Evidence {
    /// Whether a computed bound has had many words, and they neither came near it nor kept to one
    /// side. Following every such bound through a huge input would take most of the time.
    fn is_hopeless(&self, bound: Bound) -> bool {
        use Bound::*;
        self.count >= PATIENCE
            && !matches!(bound, Value(_) | Beside(_) | Position | Row | Point(_) | Line(..))
            && self
                .gaps
                .is_some_and(|(low, high)| !(-2..=2).contains(&high) && !(-1..=2).contains(&low))
    }

    fn add(&mut self, value: i128, bound: i128) {
        let gap = value.saturating_sub(bound);
        self.gaps = Some(self.gaps.map_or((gap, gap), |(low, high)| (low.min(gap), high.max(gap))));
        self.has_gap = [self.has_gap[0] || gap == 0, self.has_gap[1] || gap == 1];
        self.count += 1;
        if self.count.is_multiple_of(1 + self.count / 2000) {
            self.pairs.push((value, bound));
        }
    }

    fn add_arithmetic(&mut self, value: i128, word: &[u8], bound: i128) {
        for (test, has_failed) in ARITHMETIC.into_iter().zip(&mut self.has_failed) {
            *has_failed = *has_failed || !test.passes(test.operand(value, word), bound);
        }
        self.top_digits +=
            usize::from(bound < 10 && largest_digit(word) + 1 == bound && value + 1 != bound);
    }

    /// The tests that always pass, and not merely because the two ranges lie apart.
    fn tests(&self, bound: Bound, is_assumed: bool) -> Vec<Test> {
        let Some((low, high)) = self.gaps.filter(|_| !self.is_given_up) else { return Vec::new() };
        if let Bound::Point(_) | Bound::Line(..) = bound {
            return Vec::from_iter(
                (!self.has_gap[0] && self.count >= 200).then_some(Test::Differs(0)),
            );
        }
        // How often a test fails when values are paired with other samples' bounds. A test that
        // passes even then says nothing about how the two are related.
        let chance_failures = |test: Test| {
            let other =
                |at: usize| self.pairs[(at * 7 + self.pairs.len() / 3 + 1) % self.pairs.len()].1;
            (0..self.pairs.len()).filter(|&at| !test.passes(self.pairs[at].0, other(at))).count()
        };
        let is_plain = bound.is_plain();
        let comes_near = is_plain
            && self.pairs.iter().any(|&(value, bound)| bound > 0 && value * 10 >= bound * 9);
        // A limit such as `value <= bound + slack` is believed only if shuffled pairs break it and,
        // unless it is a plain comparison of two words, several samples reach it exactly.
        let at_most =
            [-2, -1, 0, 1, 2].into_iter().filter(|&slack| high <= slack).map(Test::AtMost);
        let at_least = [2, 1, 0, -1].into_iter().filter(|&slack| low >= slack).map(Test::AtLeast);
        let is_tight = |test: &Test| {
            let (Test::AtMost(slack) | Test::AtLeast(slack)) = *test else { return false };
            let touches = self
                .pairs
                .iter()
                .filter(|&&(value, bound)| value.saturating_sub(bound) == slack)
                .count();
            (touches >= 3 || (slack == 0 && is_plain)) && chance_failures(*test) >= 3
        };
        let fallback = (high <= 0 && (comes_near || is_assumed)).then_some(Test::AtMost(0));
        let mut tests: Vec<_> =
            at_most.into_iter().find(is_tight).or(fallback).into_iter().collect();
        tests.extend(at_least.into_iter().find(is_tight));
        // Problems so often forbid equal values, such as an edge's two ends, that little evidence
        // is needed beyond never having seen them equal.
        let overlaps = (low < 0 && high > 0) || !tests.is_empty() && !is_assumed;
        if is_plain
            && !self.has_gap[0]
            && overlaps
            && (chance_failures(Test::Differs(0)) >= 2 || comes_near)
        {
            tests.push(Test::Differs(0));
        }
        let is_telling = |test| match test {
            Test::DigitsBelow => self.top_digits >= 10,
            _ => chance_failures(test) >= 10,
        };
        let held = ARITHMETIC.into_iter().zip(self.has_failed).filter(|it| is_plain && !it.1);
        tests.extend(held.map(|it| it.0).filter(|&test| is_telling(test)));
        // Look for the rule that no element refers to itself, with ids that start at 0 or at 1.
        for gap in (0..2).filter(|&gap| {
            matches!(bound, Bound::Position | Bound::Row) && !self.has_gap[gap as usize]
        }) {
            let test = Test::Differs(gap);
            tests.extend((low < gap && gap < high && chance_failures(test) >= 5).then_some(test));
        }
        tests
    }
}
