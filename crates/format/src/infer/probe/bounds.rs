//! Finds the bounds of each variable, by asking the validator about inputs with more and more
//! extreme values.

use super::end::{End, PROBE_WAYS, Target, above, follow_vertex_bounds, vertex_bound};
use super::{LARGE_BYTES, Probe, Prober};
use crate::generate::Override;
use crate::infer::hypothesis::Rule;
use crate::infer::patterns::Fit;
use crate::number::Number::{self, Int};
use itertools::Itertools;
use twinfall_core::choice::Size;

/// The largest size, such as a list's length, that the validator is asked about while the rules are
/// still being learned.
pub const MAX_EARLY_SIZE: i64 = 12;
/// Once the rules are learned, the largest size that the validator is asked about lies between
/// these two numbers.
const MAX_LATE_SIZES: [i64; 2] = [100_000, 4_000_000];
/// From this size on, an input is too slow to ask about unless the size is a likely limit.
const SLOW_SIZE: i64 = 100_000;
/// A value that a size bounds, such as `K <= N`, is tried at least up to this number.
const MIN_TRIED_VALUE: i64 = 1000;
/// If the validator accepts a number with this many digits, the variable is taken to have no limit.
const MAX_DIGITS: i64 = 20;

/// The largest size to ask the validator about: twice the largest of the `constants` in its source,
/// kept within `MAX_LATE_SIZES`. Large inputs are slow, and the validator's own limit is unlikely
/// to exceed those constants.
pub fn most_size(constants: &[i64]) -> i64 {
    let [least, most] = MAX_LATE_SIZES;
    constants.iter().filter(|&&it| it <= most).max().map_or(least, |it| (2 * it).clamp(least, most))
}

pub fn is_round(distance: &Number) -> bool {
    distance.abs().to_string().trim_end_matches('0').len() <= 2
}

/// The roundest number in the middle half between `low` and `high`, which must differ by at least
/// 2.
fn roundest(low: &Number, high: &Number) -> Number {
    let (middle, quarter) = ((low + high).half(), (high - low).half().half());
    let rounded =
        |digits: i64| (&middle.shifted(-digits) + &Int(5).shifted(-1)).floor().shifted(digits);
    let is_near = |it: &Number| (it - &middle).abs() <= quarter && it > low && it < high;
    (1..=MAX_DIGITS + 20).rev().map(rounded).find(is_near).unwrap_or(middle)
}

impl Prober<'_> {
    /// Probes both ends of every variable's range. Sizes come first, since they limit how far the
    /// other variables can go.
    pub(super) fn probe_bounds(&mut self) {
        let schema = self.learned.schema.clone();
        let mut names = Vec::from_iter(schema.names.iter().enumerate());
        names.sort_by_key(|it| !it.1.is_size);
        for (number, name) in names {
            if self.follows_its_source(number) {
                continue;
            }
            let domain = &self.learned.domains[number];
            if !name.has_range() || domain.fit == Fit::List || domain.range.is_empty() {
                continue;
            }
            let [upper, lower] = [true, false].map(|it| End::new(&self.learned, number, it));
            let limits = match name.is_size {
                true => [Int(self.most_size), Int(-i64::from(name.term != name.text))],
                false => [(); 2].map(|()| Int(1).shifted(MAX_DIGITS + name.places() as i64)),
            };
            if !self.is_final[number] && vertex_bound(&self.learned, number).is_none() {
                self.probe_end(upper, limits[0].clone());
            }
            self.probe_end(lower, limits[1].clone());
            if self.publishes_bounds {
                follow_vertex_bounds(&mut self.learned);
                self.publish_draft();
            }
        }
        follow_vertex_bounds(&mut self.learned);
    }

    /// Gives a variable the values of another, if a rule says that it only repeats those. No probe
    /// could move it alone. Returns whether there is such a rule.
    fn follows_its_source(&mut self, number: usize) -> bool {
        let names = &self.learned.schema.names;
        let is_source = |&other: &usize| {
            let text = |verb| format!("{} {verb} {}", names[number].text, names[other].text);
            let texts = ["in", "is taken from"].map(text);
            names[other].kind == names[number].kind
                && self.learned.rules.iter().any(|it| texts.contains(&it.text))
        };
        let Some(source) = (0..names.len()).find(is_source) else { return false };
        let (mut domain, own) =
            (self.learned.domains[source].clone(), &self.learned.domains[number]);
        domain.range = domain.range.hull(own.range.clone());
        (self.learned.domains[number], self.is_closed[number]) = (domain, self.is_closed[source]);
        true
    }

    /// Searches on for the limits of the sizes that went as far as they were tried. If no limit is
    /// found, the validator most likely has none, and the more modest bound is kept as a guess.
    pub(super) fn probe_open_sizes(&mut self) {
        let (tried, mut has_grown) = (Int(self.most_size), false);
        self.most_size = MAX_LATE_SIZES[1];
        self.publishes_bounds = false;
        for (number, name) in self.learned.schema.clone().names.iter().enumerate() {
            if !name.is_size || self.learned.domains[number].range.high != tried {
                continue;
            }
            let (before, end) = (self.learned.clone(), End::new(&self.learned, number, true));
            let mosts = Vec::from_iter(self.measures.iter().map(|it| it.most.clone()));
            self.probe_end(end, Int(self.most_size));
            if self.is_closed[number][1] || !self.is_unbounded(number) {
                has_grown |= self.reached(end) > tried;
            } else {
                self.learned = before;
                self.measures.iter_mut().zip(mosts).for_each(|(it, most)| it.most = most);
            }
        }
        if has_grown {
            self.most_size = tried.int().unwrap_or(self.most_size);
            self.probe_bounds();
            self.probe_totals();
            self.lift_open_bounds();
        }
    }

    /// Raises the upper bounds that small trial inputs could not test, as for a value that is
    /// limited by its row's number. The variable gets all the room that the rules allow, if the
    /// validator accepts the resulting cases.
    pub(super) fn lift_open_bounds(&mut self) {
        for (number, name) in self.learned.schema.clone().names.iter().enumerate() {
            let is_settled = self.is_closed[number][1] || self.is_final[number];
            if name.is_size || name.places() > 0 || is_settled {
                continue;
            }
            let (mut lifted, far) = (self.learned.clone(), Int(10 * self.most_size));
            let range = &mut lifted.domains[number].range;
            if range.is_empty() || range.high >= far || !self.is_unbounded(number) {
                continue;
            }
            range.high = far.clone();
            let Some(format) = lifted.format() else { continue };
            let cases = [(Size::Medium, 20), (Size::Large, 21), (Size::Max, 0), (Size::Max, 1)];
            for (size, index) in cases {
                let Some(made) = self.make(&format, size, index) else { continue };
                // Random values may all stay low, so the last case has each as high as the rules allow.
                let highest = [Override::everywhere(name.var, far.clone())];
                let raised = if index == 1 { format.mend(&made.1, &highest) } else { None };
                if !self.ask(raised.map_or(made, Probe::from)) {
                    break;
                }
            }
        }
    }

    /// Whether the rules would allow a variable to exceed its current range.
    pub(super) fn is_unbounded(&self, number: usize) -> bool {
        let end = End::new(&self.learned, number, true);
        let high = |it: usize| &self.learned.domains[it].range.high;
        above(&self.learned, number).iter().all(|(other, gap)| high(number) + gap < *high(*other))
            && self.is_possible(end.at(&(&self.reached(end) + &Int(1))), false)
    }

    fn reached(&self, end: End) -> Number {
        end.distance(&self.learned.domains[end.number].range)
    }

    /// Finds one end of a range, up to `furthest`. The quick search may be stopped by a rule that
    /// is not known yet, so the value just past its result is tried in several ways.
    fn probe_end(&mut self, end: End, mut furthest: Number) {
        let var = self.learned.schema.names[end.number].var;
        let mut open = self.moved(end.at(&furthest), true, 0);
        let range = &mut open.domains[end.number].range;
        *range = range.clone().hull(self.learned.domains[end.number].range.clone());
        // If a rule such as `K <= N` already limits the variable, it most likely has no other
        // limit.
        let limit = open.format().map(|it| end.distance(&it.model.vars[var].range));
        if let Some(limit) = limit.filter(|it| *it < furthest) {
            if limit > self.reached(end) && self.reaches(end, &limit) {
                return;
            }
            furthest = limit;
        }
        for _ in 0..4 {
            let next = &self.reached(end) + &Int(1);
            if next > furthest || self.validator.is_stopped() {
                return;
            }
            let mut answer = self.probe_repeatedly(end, &next);
            if answer != Some(true) && self.jumps_over_gap(end, &furthest) {
                answer = Some(true);
            }
            // If the rules leave no next value to ask about, a number from the source is the limit.
            let is_named = |it: i64| end.is_upper && self.constants.contains(&it);
            let is_at_limit = answer.is_none() && self.reached(end).int().is_some_and(is_named);
            self.is_closed[end.number][usize::from(end.is_upper)] =
                answer == Some(false) || is_at_limit;
            if answer != Some(true) {
                self.is_final[end.number] |=
                    end.is_upper && answer.is_some() && self.latest_bytes > LARGE_BYTES;
                return;
            }
            self.search(end, &furthest);
        }
    }

    /// Whether a variable goes as far as the `limit` that the rules give it. That may take a large
    /// input. So if the validator's source has this limit, the variable only has to pass the smaller
    /// numbers there, since one of those would be its own bound.
    fn reaches(&mut self, end: End, limit: &Number) -> bool {
        let is_index = end.is_upper && !self.learned.schema.names[end.number].is_size;
        let named = limit.int().filter(|&it| is_index && end.places == 0 && self.is_named(it));
        let enough = named.map_or(limit.clone(), |limit| {
            let smaller = self.constants.iter().rfind(|&&it| it + 1 < limit);
            Int(smaller.map_or(0, |it| it + 1).max(MIN_TRIED_VALUE).min(limit))
        });
        let is_reached = self.probe(end.at(&enough), 0) == Some(true);
        if is_reached && enough < *limit {
            self.learned.domains[end.number].range.high = limit.clone();
        }
        is_reached
    }

    /// Whether the validator accepts a size beyond the next one, which has failed. A rule that is
    /// not known may forbid some sizes and allow larger ones.
    fn jumps_over_gap(&mut self, end: End, furthest: &Number) -> bool {
        let reached = self.reached(end);
        if !end.is_upper || !self.stops_oddly(end.number) || self.latest_bytes > LARGE_BYTES {
            return false;
        }
        let named = self.constants.iter().map(|&it| Int(it)).find(|it| *it > reached);
        let doubled = &reached * &Int(2);
        let jumps = [&reached + &Int(2), &doubled + &Int(1), doubled].into_iter().chain(named);
        jumps.filter(|it| it <= furthest).any(|it| self.probe(end.at(&it), 2) == Some(true))
    }

    /// Tries growing powers of ten until one is rejected, and then bisects. The numbers in the
    /// validator's source are tried first.
    fn search(&mut self, end: End, furthest: &Number) {
        let powers = (0..=MAX_DIGITS).map(|digits| Int(1).shifted(digits + end.places));
        let nearer = powers.flat_map(|it| [-&it, it]).chain([Int(0)]).filter(|it| it < furthest);
        let mut steps = nearer.sorted().chain([furthest.clone()]).collect_vec();
        let slow_limits = self.constants.iter().filter(|&&it| it >= SLOW_SIZE).map(|&it| Int(it));
        let slow_limits = slow_limits.filter(|it| it < furthest).collect_vec();
        if self.learned.schema.names[end.number].is_size && !slow_limits.is_empty() {
            // If the last of them is accepted, the next value is the one to try.
            let is_past = slow_limits.last() <= Some(&self.reached(end));
            steps.retain(|it| *it < Int(SLOW_SIZE) || is_past);
            steps = steps.into_iter().chain(slow_limits).sorted().collect();
        }
        let is_beyond =
            |it: &&Number| **it > self.reached(end) && self.probe(end.at(it), 0) != Some(true);
        let Some(mut refused) = steps.iter().find(is_beyond).cloned() else { return };
        let limits = [31, 32, 63, 64].into_iter().filter_map(|bits| Int(2).power(&Int(bits)));
        let named =
            self.constants.iter().map(|&it| Int(it)).chain(limits).map(|it| it.shifted(end.places));
        let named = named.flat_map(|it| [-&it, it]).sorted().collect_vec();
        loop {
            let reached = self.reached(end);
            let (next, previous) = (&reached + &Int(1), &refused - &Int(1));
            let between =
                Vec::from_iter(named.iter().filter(|it| **it > reached && **it < refused));
            let is_notable = |it: &Number| is_round(it) || named.contains(it);
            let is_slow = self.latest_bytes > 2 * LARGE_BYTES;
            let distance = match between.get(between.len() / 2) {
                _ if next >= refused || self.validator.is_stopped() => return,
                Some(&named) => named.clone(),
                // `probe_end` tries the next value itself, and calls this again if it is accepted.
                None if is_slow && named.contains(&reached) => return,
                None if is_notable(&reached) && !is_slow => next,
                None if named.contains(&refused) || (is_round(&refused) && !is_slow) => previous,
                None if is_slow && &(&refused - &reached) * &Int(8) < reached => return,
                None => roundest(&reached, &refused),
            };
            if self.probe(end.at(&distance), 0) != Some(true) {
                refused = distance;
            }
        }
    }

    /// Asks the validator whether one end of a range reaches `distance`, with inputs built in
    /// several ways. A rejection may be due to an unknown rule, so the next input also obeys one of
    /// the possible rules that the rejected input broke.
    fn probe_repeatedly(&mut self, end: End, distance: &Number) -> Option<bool> {
        let (mut kept, mut answer) = (Vec::<Rule>::new(), None);
        for attempt in 0..PROBE_WAYS + 2 {
            let count = self.rejected.len();
            answer = self.probe(Target { end, distance, kept: &kept }, attempt).or(answer);
            let is_slow = self.latest_bytes * attempt.max(1).pow(3) > 10 * LARGE_BYTES;
            if answer != Some(false) || is_slow {
                break;
            }
            let broken = self.hypotheses.iter().filter(|it| it.broken_by.last() == Some(&count));
            let can_be_kept = |rule: &&Rule| {
                let kept = &[&kept[..], &[(*rule).clone()]].concat();
                self.is_possible(Target { end, distance, kept }, true)
            };
            let rule = broken.map(|it| &it.rule).take(12).find(can_be_kept).cloned();
            kept.extend(rule);
        }
        if answer == Some(true) {
            self.explain();
        }
        answer
    }
}
