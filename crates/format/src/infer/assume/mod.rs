//! Widens a guessed format beyond what the samples show, one assumption at a time, such as "N may
//! be 1".

mod ranges;
mod rules;

use super::guess::Guess;
use super::hypothesis::Rule;
use super::learned::LearnedFormat;
use super::schema::Name;
use super::significance::FEW_INPUTS;
use crate::format::Format;
use crate::generate::CaseSpec;
use crate::model::ROOT;
use crate::number::Number::Int;
use twinfall_core::choice::{Choices, Size};

const HUGE_VALUE: i64 = 1_000_000_000;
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
