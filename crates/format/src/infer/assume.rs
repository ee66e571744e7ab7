//! Widens a guessed format beyond what the samples show, one assumption at a time, such as "N may
//! be 1".

use super::guess::Guess;
use super::hypothesis::Rule;
use super::learned::LearnedFormat;
use super::patterns::Fit;
use super::schema::{Kind, Name};
use super::significance::FEW_INPUTS;
use crate::format::Format;
use crate::generate::CaseSpec;
use crate::interval::Interval;
use crate::model::ROOT;
use crate::number::Number::{self, Int};
use std::ops::RangeInclusive;
use std::sync::Arc;
use twinfall_core::choice::{Choices, Size};

const SMALL_VALUE: i64 = 10;
const HUGE_SIZE: i64 = 200_000;
const HUGE_VALUE: i64 = 1_000_000_000;
/// A value that goes beyond `HUGE_VALUE` in a sample is taken to go up to this.
const HUGE_LONG_VALUE: i64 = 1_000_000_000_000_000_000;
/// The alphabets that a word's letters may come from, each with how many of its letters the samples
/// must show. Fewer are more likely to be codes, such as `o` and `x`, or `U`, `D`, `L` and `R`.
const ALPHABETS: [(RangeInclusive<char>, usize); 3] =
    [('a'..='z', 3), ('A'..='Z', 5), ('0'..='9', 4)];
const DIGITS_WITH_A_ZERO: usize = 25;
/// A larger constant in a program's source is not taken for the size of an array.
const MAX_ARRAY_SIZE: i64 = 2_000_000;
/// If a list has at most this many values in all samples together, the rules that they keep may be
/// coincidence.
const FEW_VALUES: usize = 12;
/// An assumption is dropped if this many attempts generate no case under it.
const GENERATION_ATTEMPTS: u64 = 8;

/// How likely a format's cases are to be invalid, from the safest format to the riskiest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// Stays within the samples' ranges, and even keeps rules that the samples may share by
    /// coincidence.
    Alike,
    Within,
    /// Lowers a bound to 1, or raises it to a round number.
    Near,
    Huge,
    /// Allows equal values, zero or negatives. A statement forbids these about half the time, and a
    /// correct program may crash on them, so only a wrong answer is reported.
    Odd,
}

/// A wider format, whose cases may or may not be valid.
pub struct Assumption {
    /// A description for the log.
    pub name: String,
    pub risk: Risk,
    pub format: Format,
    /// Every size and value is as large as this risk allows, so the format suits large cases.
    pub is_largest: bool,
}

/// The name of the assumptions in which every size and value is raised.
const ALL_LARGER: &str = "all larger";

/// An assumption before it is parsed: its risk, its name and its format.
type Proposal = (Risk, String, LearnedFormat);

/// The limit that the largest array in the programs' sources was sized for, such as 1000 for
/// `a[1005]`.
fn array_limit(constants: &[i64]) -> Option<i64> {
    let size = *constants.iter().filter(|&&it| it <= MAX_ARRAY_SIZE).max()?;
    let unit = 10i64.pow(size.checked_ilog10()?);
    Some(size / unit * unit)
}

impl Guess {
    /// Whether a variable makes up a list or a matrix of numbers by itself.
    fn is_list(&self, number: usize) -> bool {
        let (schema, name) = (&self.learned.schema, &self.learned.schema.names[number]);
        let is_value = !name.is_text() && !name.is_size;
        schema.is_column(name) && is_value && schema.model().block_of(name.var).vars.len() == 1
    }

    fn is_flat_list(&self, number: usize) -> bool {
        let (model, name) = (self.learned.schema.model(), &self.learned.schema.names[number]);
        let parent = model.block_of(name.var).parent;
        self.is_list(number) && (parent == ROOT || model.blocks[parent].is_tests)
    }

    /// The wider ranges that a variable may have, each with its risk.
    fn wider_ranges(&self, number: usize, array: Option<i64>) -> Vec<(Risk, Number, Number)> {
        let (seen, is_size) = (&self.learned.domains[number].range, self.is_size(number));
        let name = &self.learned.schema.names[number];
        // A length that no count gives, and that is the same in all samples, is taken to be fixed.
        let is_steady = seen.low == seen.high && (self.seen[number] > 2 || seen.high == Int(1));
        if !matches!(name.kind, Kind::Number(..)) && is_steady {
            return Vec::new();
        }
        let mut ranges = vec![(Risk::Near, self.likely_least(number), seen.high.clone())];
        if self.id_rule(number).is_some() || self.is_code(number) {
            return ranges;
        }
        let array = array.map(Int).filter(|it| is_size && *it >= seen.high);
        let huge_value = if seen.high > Int(HUGE_VALUE) { HUGE_LONG_VALUE } else { HUGE_VALUE };
        let huge = Int(if is_size { HUGE_SIZE } else { huge_value });
        let huge = array.map_or(huge.clone(), |it| it.min(huge));
        let round = self.likely_most(number);
        let round = if is_size { round.min(huge.clone()) } else { round };
        let mirrored = |high: &Number| if seen.low.sign() < 0 { -high } else { seen.low.clone() };
        if !self.has_round_limit(number) && !self.has_met_its_limit(number) {
            ranges.push((Risk::Near, mirrored(&round), round.clone()));
            ranges.extend((huge > round).then(|| (Risk::Huge, mirrored(&huge), huge)));
        }
        // A number that only bounds others may be the length of a road as well as a count of vertices.
        if is_size && !name.is_size && !name.is_text() {
            ranges.push((Risk::Odd, seen.low.clone(), Int(HUGE_VALUE)));
        }
        let is_single = !self.learned.schema.is_column(name) && !is_size && !name.is_text();
        if is_single && seen.low.sign() > 0 {
            // A zero would be far from a value that no sample has small.
            ranges.extend(
                (seen.low <= Int(SMALL_VALUE)).then(|| (Risk::Odd, Int(0), seen.high.clone())),
            );
        }
        if self.is_list(number) && seen.low.sign() >= 0 {
            ranges.push((Risk::Odd, Int(0), seen.high.clone()));
        }
        // A generator may lack negative numbers that the statement allows, but its samples seldom do.
        if self.is_flat_list(number) && seen.low.sign() >= 0 && self.inputs >= FEW_INPUTS {
            ranges.push((Risk::Odd, -&seen.high, seen.high.clone()));
        }
        ranges
    }

    /// Whether a sample has a large value as round as 1000 or 99999. An author who writes one mostly
    /// copies it from the limits.
    fn has_round_limit(&self, number: usize) -> bool {
        let high = self.learned.domains[number].range.high.int().filter(|&it| it >= 999);
        let is_round = |it: i64| 10i64.pow(it.ilog10()) == it;
        self.inputs < FEW_INPUTS
            && !self.is_size(number)
            && high.is_some_and(|it| is_round(it) || is_round(it.saturating_add(1)))
    }

    /// Whether many samples reach a large value, which is then probably the statement's limit. A
    /// list needs a larger value, because generators often keep its values small on purpose.
    fn has_met_its_limit(&self, number: usize) -> bool {
        let large = if self.is_flat_list(number) { 10_000 } else { 900 };
        self.inputs >= FEW_INPUTS
            && !self.is_size(number)
            && self.learned.domains[number].range.high > Int(large)
    }

    /// The format without a list's weak rules: `distinct`, or all of them if the samples have too
    /// few values to support them. `None` if there is no such rule.
    fn loosened(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, name) = (self.learned.clone(), &self.learned.schema.names[number].text);
        let (schema, own) = (&self.learned.schema, self.learned.schema.names[number].var);
        let count = schema.model().block_of(own).count.var();
        let is_weak = |rule: &Rule| {
            // Values that are bounded by another list's length are indices into it, so that bound
            // is kept.
            rule.subject == number
                && rule.ceiling.is_none_or(|it| Some(schema.names[it.0].var) == count)
                && (self.seen[number] <= FEW_VALUES || rule.text == format!("{name} is distinct"))
        };
        // Hand-written samples often just count upwards, but a shuffled permutation is no
        // coincidence.
        let is = |property: &str| format!("{name} is {property}");
        let has = |property: &str| learned.rules.iter().any(|it| it.text == is(property));
        if has("permutation") && !has("increasing") {
            return None;
        }
        learned.rules.retain(|it| !is_weak(it));
        (self.is_flat_list(number) && learned.rules.len() < self.learned.rules.len())
            .then_some(learned)
    }

    /// The format in which a word may have every letter of the alphabet that its letters come from.
    fn with_whole_alphabet(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, seen) = (self.learned.clone(), &self.learned.domains[number]);
        let letters = &seen.vocabulary.letters;
        let is_theirs = |(all, least): &(RangeInclusive<char>, usize)| {
            letters.len() >= *least && letters.iter().all(|it| all.contains(it))
        };
        let (all, _) =
            ALPHABETS.into_iter().find(is_theirs).filter(|_| seen.fit == Fit::Letters)?;
        // Many digits without a zero among them suggest that the statement forbids it.
        let shown: usize = seen.vocabulary.words.iter().map(Vec::len).sum();
        let all = all.filter(|&it| it != '0' || shown < DIGITS_WITH_A_ZERO);
        Arc::make_mut(&mut learned.domains[number].vocabulary).letters.extend(all);
        Some(learned)
    }

    /// The format in which each word of one letter may be any letter that such a word has had.
    fn with_shared_letters(&self) -> LearnedFormat {
        let (mut learned, names) = (self.learned.clone(), &self.learned.schema.names);
        // A word that has been seen often has shown its own letters.
        let is_letter = |&it: &usize| {
            names[it].is_text()
                && self.seen[it] <= 2
                && self.learned.domains[it].range.high == Int(1)
        };
        let words = Vec::from_iter((0..names.len()).filter(is_letter));
        let letters = words.iter().flat_map(|&it| &self.learned.domains[it].vocabulary.letters);
        for &word in &words {
            let domain = &mut learned.domains[word];
            Arc::make_mut(&mut domain.vocabulary).letters.extend(letters.clone());
            domain.fit = Fit::Letters;
        }
        learned
    }

    /// The format in which a number that few samples keep within a size, as an index, may be larger.
    fn with_free_id(&self, number: usize) -> Option<LearnedFormat> {
        let (mut learned, rules) = (self.learned.clone(), &self.learned.rules);
        self.id_rule(number).filter(|_| self.inputs < FEW_INPUTS)?;
        let is_ceiling = |it: &Rule| it.subject == number && it.ceiling.is_some();
        let is_needed = |rule: &Rule| rules.iter().any(|it| it.needs.contains(&rule.text));
        learned.rules.retain(|it| !is_ceiling(it));
        learned.domains[number].range.high = self.likely_most(number);
        (!rules.iter().any(|it| is_ceiling(it) && is_needed(it))).then_some(learned)
    }

    /// The format in which two edges may join the same vertices. `None` unless the samples' edges
    /// are only known to be distinct, and form no tree.
    fn with_doubled_edges(&self) -> Option<LearnedFormat> {
        let is_about_edges = |rule: &Rule, properties: &[&str]| {
            rule.text.split_once(") is ").is_some_and(|it| properties.contains(&it.1))
        };
        let mut learned = self.learned.clone();
        let position = learned
            .rules
            .iter()
            .position(|it| is_about_edges(it, &["distinct", "simple", "directed simple"]))?;
        let rule = learned.rules.remove(position);
        // A graph with doubled edges seldom has loops too.
        let loopless = rule.implies.iter().filter(|it| it.contains(" != ") && !it.contains('['));
        let kept = loopless
            .chain(&rule.needs)
            .filter(|&text| self.learned.rules.iter().all(|it| it.text != *text));
        learned.rules.extend(kept.map(|text| Rule {
            text: text.clone(),
            subject: rule.subject,
            ..Rule::default()
        }));
        Some(learned)
    }

    /// The format in which the numbers of each line have all the values that any of them has had,
    /// as `x y` may both be negative if a sample's `y` is.
    fn with_shared_ranges(&self, mut learned: LearnedFormat) -> LearnedFormat {
        let schema = &self.learned.schema;
        let is_value = |&it: &usize| {
            schema.names[it].kind == Kind::Number(0, 0)
                && !self.is_size(it)
                && !self.is_code(it)
                && self.id_rule(it).is_none()
                && !self.learned.domains[it].range.is_empty()
        };
        let values = Vec::from_iter((0..schema.names.len()).filter(is_value));
        let line = |number: usize| schema.model().vars[schema.names[number].var].companions;
        for line in values.chunk_by(|&a, &b| a + 1 == b && line(a) == line(b)) {
            let ranges = line.iter().map(|&it| learned.domains[it].range.clone());
            let shared = ranges.fold(Interval::EMPTY, Interval::hull);
            line.iter().for_each(|&it| learned.domains[it].range = shared.clone());
        }
        learned
    }

    /// The assumptions about ranges: one for each way to widen one variable, and some for all at once.
    fn proposals_of_ranges(&self, array: Option<i64>) -> Vec<Proposal> {
        let (careful, mut all) = (self.careful(), Vec::new());
        // Some bugs need a large size and large values in the same input.
        let mut largest = [Risk::Near, Risk::Huge].map(|it| (it, careful.clone()));
        // Others need all values near their minimums at once.
        let mut smallest = careful.clone();
        for (number, name) in careful.schema.names.iter().enumerate() {
            let seen = &careful.domains[number];
            if !name.has_range() || seen.fit == Fit::List || seen.range.is_empty() {
                continue;
            }
            for (risk, low, high) in self.wider_ranges(number, array) {
                let wider = Interval { low, high }.hull(seen.range.clone());
                for (_, learned) in largest.iter_mut().filter(|it| it.0 >= risk) {
                    let own = &mut learned.domains[number].range;
                    own.high = wider.high.clone().max(own.high.clone());
                    if wider.low.sign() < 0 {
                        own.low = wider.low.clone().min(own.low.clone());
                    }
                }
                if risk == Risk::Near && seen.range.low.sign() >= 0 {
                    let own = &mut smallest.domains[number].range;
                    own.low = wider.low.clone().min(own.low.clone());
                    own.high = seen.range.low.clone().max(Int(SMALL_VALUE)).min(own.high.clone());
                }
                if wider != seen.range {
                    let mut learned = careful.clone();
                    learned.domains[number].range = wider;
                    all.push((risk, learned.bounds(number), learned));
                }
            }
        }
        let [near, huge] = largest.map(|(risk, it)| (risk, ALL_LARGER.to_string(), it));
        for (risk, name, learned) in [(Risk::Near, "all smaller".into(), smallest), near, huge] {
            let loose = LearnedFormat { rules: self.learned.rules.clone(), ..learned.clone() };
            let shared = self.with_shared_ranges(loose.clone());
            all.push((Risk::Odd, format!("{name}, with shared ranges"), shared));
            all.extend([learned, loose].map(|it| (risk, name.clone(), it)));
        }
        all
    }

    fn proposals(&self, array: Option<i64>) -> Vec<Proposal> {
        let mut all = vec![
            (Risk::Alike, "like the samples".into(), self.careful()),
            (Risk::Within, "within the samples".into(), self.learned.clone()),
        ];
        all.extend(self.proposals_of_ranges(array));
        for (number, Name { text, .. }) in self.learned.schema.names.iter().enumerate() {
            let others = [
                (Risk::Near, format!("any letter in {text}"), self.with_whole_alphabet(number)),
                (Risk::Odd, format!("larger {text}"), self.with_free_id(number)),
                (Risk::Odd, format!("any {text}"), self.loosened(number)),
            ];
            all.extend(others.into_iter().filter_map(|(risk, name, it)| Some((risk, name, it?))));
        }
        all.push((Risk::Near, "shared letters".into(), self.with_shared_letters()));
        all.extend(self.with_doubled_edges().map(|it| (Risk::Odd, "doubled edges".into(), it)));
        // Of two equal formats, only the first is kept, so the safer one must come first.
        all.sort_by_key(|it| it.0);
        all
    }

    /// The wider formats up to the risk `furthest`, the safest first. `constants` are the numbers
    /// in the programs' sources, and `added` are the user's rules.
    pub fn assumptions(
        &self,
        constants: &[i64],
        added: &[String],
        furthest: Risk,
    ) -> Vec<Assumption> {
        let mut known = Vec::new();
        let parse = |(risk, name, learned): Proposal| {
            let text = Some(self.with_ids_following(learned).text(|_| None))
                .filter(|it| !known.contains(it))?;
            let format = Format::parse_with(&text, added).ok()?;
            known.push(text);
            let has_case = |index| {
                let spec = CaseSpec::new(Size::Small, index);
                format.try_generate(&mut Choices::seeded(0, index), spec).is_some()
            };
            let is_largest = name == ALL_LARGER;
            let is_possible = (0..GENERATION_ATTEMPTS).any(has_case);
            is_possible.then_some(Assumption { name, risk, format, is_largest })
        };
        let proposals = self.proposals(array_limit(constants)).into_iter();
        proposals.filter(|it| it.0 <= furthest).filter_map(parse).collect()
    }

    fn largest_format(&self, constants: &[i64]) -> LearnedFormat {
        let mut all = self.proposals(array_limit(constants)).into_iter();
        let largest = all.rfind(|it| it.0 == Risk::Huge).map_or(self.learned.clone(), |it| it.2);
        self.with_ids_following(largest)
    }

    /// The text of the format in which every size and value has its largest likely limit.
    pub fn largest(&self, constants: &[i64]) -> String {
        self.largest_format(constants).text(|_| None)
    }

    /// Like [`Self::largest`], but a list that few samples make look like indices or codes has huge
    /// values too. `None` if there is no such list.
    pub fn largest_with_free_lists(&self, constants: &[i64]) -> Option<String> {
        let mut largest = self.largest_format(constants);
        let before = largest.text(|_| None);
        for number in (0..self.seen.len()).filter(|&it| self.is_flat_list(it)) {
            let is_flag = self.is_code(number) && self.learned.domains[number].range.high <= Int(1);
            let is_permutation =
                |it: &Rule| it.subject == number && it.text.ends_with("permutation");
            if self.inputs < FEW_INPUTS && !is_flag && !largest.rules.iter().any(is_permutation) {
                let is_weak = |it: &Rule| it.ceiling.is_some() || self.seen[number] <= FEW_VALUES;
                largest.rules.retain(|it| it.subject != number || !is_weak(it));
                let range = &mut largest.domains[number].range;
                range.high = range.high.clone().max(Int(HUGE_VALUE));
            }
        }
        Some(largest.text(|_| None)).filter(|it| *it != before)
    }
}
