//! Goes a little past what the samples show, one assumption at a time.

use super::chance::FEW_INPUTS;
use super::guess::Guess;
use super::hypothesis::{ALL_STEPS, Rule, Test};
use super::outline::Kind;
use super::patterns::Fit;
use super::sketch::{Sketch, ranges, spelled};
use crate::format::Format;
use crate::generate::CaseSpec;
use crate::number::Number::{self, Int};
use twinfall_core::choice::{Choices, ChoicesExt, Size};

const HUGE_SIZE: i64 = 100_000;
const HUGE_VALUE: i64 = 1_000_000_000;
/// A larger number in a source is no array's size.
const MOST_ARRAY: i64 = 2_000_000;
/// A list with no more values than this in all samples is too short to show a promise.
const FEW_VALUES: usize = 12;
/// An assumption under which none of so many cases can be made is left out.
const TRIED_CASES: u64 = 8;

/// How far a format goes beyond the samples, from the likeliest leap to the least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leap {
    /// Not at all, and it keeps even what they may have in common by chance.
    Alike,
    Within,
    /// Down to 1, or up to a round number.
    Near,
    Huge,
    /// To equal values, zero or a negative. A statement forbids these about as often as not, and a correct
    /// program may well crash on them. So only a wrong answer counts.
    Odd,
}

/// A format for cases that may be valid.
pub struct Assumption {
    /// For the log.
    pub name: String,
    pub leap: Leap,
    pub format: Format,
}

/// The name of an assumption, and what it allows.
type Proposal = (Leap, String, Sketch);

/// The round limit that the largest array of the sources was made for, as 1000 for `a[1005]`.
fn array_limit(constants: &[i64]) -> Option<i64> {
    let size = *constants.iter().filter(|&&it| it <= MOST_ARRAY).max()?;
    let unit = 10i64.pow(size.checked_ilog10()?);
    Some(size / unit * unit)
}

/// Something that an input needs in order to be valid, and that no sample shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// Such as "N may be 1".
    pub condition: String,
    /// The line of format that rules it out.
    pub rule: String,
}

fn condition_against(rule: &Rule) -> String {
    let words = Vec::from_iter(rule.text.split(' '));
    match words[..] {
        [name, "is", "distinct"] => format!("{name} may have equal values"),
        [x, "!=", y] | [y, "<", x] => format!(
            "{x} may be {}",
            if words[1] == "<" { format!("as small as {y}") } else { y.into() }
        ),
        [x, "<=", y] => format!("{x} may be above {y}"),
        _ => format!("`{}` need not hold", rule.text),
    }
}

impl Guess {
    fn is_flat_list(&self, number: usize) -> bool {
        let (outline, name) = (&self.sketch.outline, &self.sketch.outline.names[number]);
        let (model, scope) = (outline.model(), outline.model().scope_of(name.slot));
        let parent = scope.parent;
        outline.is_column(name)
            && !name.is_text()
            && !name.is_size
            && scope.slots.len() == 1
            && (parent == crate::model::ROOT || model.scopes[parent].is_tests)
    }

    /// The ranges that a name may have, each with its leap.
    fn wider_ranges(&self, number: usize, array: Option<i64>) -> Vec<(Leap, Number, Number)> {
        let (seen, is_size) = (&self.sketch.domains[number].range, self.is_size(number));
        let name = &self.sketch.outline.names[number];
        // A length that no number announces, and that is always the same, is part of the layout.
        if !matches!(name.kind, Kind::Number(..)) && seen.low == seen.high && self.seen[number] > 2
        {
            return Vec::new();
        }
        let mut ranges = vec![(Leap::Near, self.likely_least(number), seen.high.clone())];
        if self.id_rule(number).is_some() || self.is_code(number) {
            return ranges;
        }
        let array = array.map(Int).filter(|it| is_size && *it >= seen.high);
        let huge = Int(if is_size { HUGE_SIZE } else { HUGE_VALUE });
        let huge = array.map_or(huge.clone(), |it| it.min(huge));
        let round = if is_size {
            self.likely_most(number).min(huge.clone())
        } else {
            self.likely_most(number)
        };
        let mirrored = |high: &Number| if seen.low.sign() < 0 { -high } else { seen.low.clone() };
        if !self.has_met_its_limit(number) {
            ranges.push((Leap::Near, mirrored(&round), round.clone()));
            ranges.extend((huge > round).then(|| (Leap::Huge, mirrored(&huge), huge)));
        }
        if self.is_flat_list(number) && seen.low.sign() >= 0 {
            ranges.push((Leap::Odd, Int(0), seen.high.clone()));
            ranges.push((Leap::Odd, -&seen.high, seen.high.clone()));
        }
        ranges
    }

    /// Many samples that go up to a large value have most likely met the statement's limit. Lists are
    /// more often kept small on purpose.
    fn has_met_its_limit(&self, number: usize) -> bool {
        let large = if self.is_flat_list(number) { 10_000 } else { 900 };
        self.inputs >= FEW_INPUTS
            && !self.is_size(number)
            && self.sketch.domains[number].range.high > Int(large)
    }

    /// Without a list's rules, if the samples are too short to bear them out or they only forbid equal values.
    fn loosened(&self, number: usize) -> Option<Sketch> {
        let (mut sketch, name) = (self.sketch.clone(), &self.sketch.outline.names[number].text);
        let (outline, own) = (&self.sketch.outline, self.sketch.outline.names[number].slot);
        let count = outline.model().scope_of(own).count.slot();
        let is_weak = |rule: &Rule| {
            // Values below another list's length are its indices.
            rule.subject == number
                && rule.ceiling.is_none_or(|it| Some(outline.names[it.0].slot) == count)
                && (self.seen[number] <= FEW_VALUES || rule.text == format!("{name} is distinct"))
        };
        // Lazy samples count upwards, but a shuffled permutation is no chance.
        let has = |property: &str| {
            sketch.rules.iter().any(|it| it.text == format!("{name} is {property}"))
        };
        if has("permutation") && !has("increasing") {
            return None;
        }
        sketch.rules.retain(|it| !is_weak(it));
        (self.is_flat_list(number) && sketch.rules.len() < self.sketch.rules.len())
            .then_some(sketch)
    }

    fn proposals(&self, array: Option<i64>) -> Vec<Proposal> {
        let mut all = vec![(Leap::Within, "within the samples".into(), self.sketch.clone())];
        let texts = |rules: &[Rule]| Vec::from_iter(rules.iter().map(|it| it.text.clone()));
        if !self.possible_rules.is_empty()
            && texts(&self.possible_rules) != texts(&self.sketch.rules)
        {
            let sketch = Sketch { rules: self.possible_rules.clone(), ..self.sketch.clone() };
            all.push((Leap::Alike, "like the samples".into(), sketch));
        }
        // Some faults need a large size and large values at once.
        let mut largest = [Leap::Near, Leap::Huge].map(|it| (it, self.sketch.clone()));
        for (number, name) in self.sketch.outline.names.iter().enumerate() {
            let seen = &self.sketch.domains[number];
            if !name.has_range() || seen.fit == Fit::List || seen.range.is_empty() {
                continue;
            }
            for (leap, low, high) in self.wider_ranges(number, array) {
                let mut sketch = self.sketch.clone();
                let range = &mut sketch.domains[number].range;
                (range.low, range.high) =
                    (low.min(range.low.clone()), high.max(range.high.clone()));
                for (_, sketch) in largest.iter_mut().filter(|it| it.0 >= leap) {
                    let high = &mut sketch.domains[number].range.high;
                    *high = range.high.clone().max(high.clone());
                }
                if *range != seen.range {
                    all.push((leap, sketch.bounds(number), sketch));
                }
            }
            all.extend(
                self.loosened(number).map(|it| (Leap::Odd, format!("any {}", name.text), it)),
            );
        }
        all.extend(largest.map(|(leap, sketch)| (leap, "all larger".into(), sketch)));
        all.sort_by_key(|it| it.0);
        all
    }

    /// The likeliest first. `constants` are the numbers in the programs' sources, and `added` the user's rules.
    pub fn assumptions(
        &self,
        constants: &[i64],
        added: &[String],
        furthest: Leap,
    ) -> Vec<Assumption> {
        let mut known = Vec::new();
        let parse = |(leap, name, sketch): Proposal| {
            let text = Some(self.with_ids_following(sketch).text(|_| None))
                .filter(|it| !known.contains(it))?;
            let format = Format::parse_with(&text, added).ok()?;
            known.push(text);
            let has_case = |index| {
                let aim = CaseSpec { size: Size::Small, index, constants: &[] };
                format.try_generate(&mut Choices::seeded(0, index), aim).is_some()
            };
            (0..TRIED_CASES).any(has_case).then_some(Assumption { name, leap, format })
        };
        self.proposals(array_limit(constants))
            .into_iter()
            .filter(|it| it.0 <= furthest)
            .filter_map(parse)
            .collect()
    }

    /// The text of the format in which all sizes and values go as far as they are likely to.
    pub fn largest(&self, constants: &[i64]) -> String {
        let mut all = self.proposals(array_limit(constants)).into_iter();
        let largest = all.rfind(|it| it.0 == Leap::Huge).map_or(self.sketch.clone(), |it| it.2);
        self.with_ids_following(largest).text(|_| None)
    }

    /// Where an input goes beyond the samples.
    pub fn needs(&self, input: &[u8]) -> Vec<Need> {
        let (outline, mut needs) = (&self.sketch.outline, Vec::new());
        let Some(mut table) = outline.loose.table(input) else { return needs };
        for (number, own) in
            ranges(outline, &table).iter().enumerate().filter(|it| !it.1.is_empty())
        {
            let (name, seen) = (&outline.names[number], &self.sketch.domains[number].range);
            let mut add = |value: &Number, rule| {
                needs.push(Need {
                    condition: format!("{} may be {}", name.term, spelled(value)),
                    rule,
                })
            };
            if name.has_range() && own.low < seen.low {
                add(&own.low, format!("{} <= {}", spelled(&seen.low), name.term));
            } else if name.has_range()
                && own.high > seen.high
                && self.sketch.ceiling(number).is_none()
            {
                add(&own.high, format!("{} <= {}", name.term, spelled(&seen.high)));
            }
        }
        for rule in &self.sketch.rules {
            if Test::of(outline, rule).is_some_and(|it| !it.holds(&mut table, ALL_STEPS)) {
                needs.push(Need { condition: condition_against(rule), rule: rule.text.clone() });
            }
        }
        needs
    }
}
