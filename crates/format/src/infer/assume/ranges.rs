//! The assumptions that give variables wider ranges than the samples have.

use super::{ALL_LARGER, HUGE_VALUE, Proposal, Risk};
use crate::infer::guess::Guess;
use crate::infer::learned::LearnedFormat;
use crate::infer::patterns::Fit;
use crate::infer::schema::Kind;
use crate::infer::significance::FEW_INPUTS;
use crate::interval::Interval;
use crate::number::Number::{self, Int};

const SMALL_VALUE: i64 = 10;
const HUGE_SIZE: i64 = 200_000;
/// A value that goes beyond `HUGE_VALUE` in a sample is taken to go up to this.
const HUGE_LONG_VALUE: i64 = 1_000_000_000_000_000_000;

impl Guess {
    /// The wider ranges that a variable may have, each with its risk.
    fn wider_ranges(&self, number: usize, array: Option<i64>) -> Vec<(Risk, Number, Number)> {
        let (seen, is_size) = (&self.learned.domains[number].range, self.is_size(number));
        let name = &self.learned.schema.names[number];
        if self.has_fixed_length(number) {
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
    pub(super) fn proposals_of_ranges(&self, array: Option<i64>) -> Vec<Proposal> {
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
}
