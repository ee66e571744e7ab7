//! Keeps the inputs whose answers are rare, such as the one `Yes` among a thousand `No`s.
//!
//! Random cases hardly test the code behind such an answer, and variations of these inputs do.

use std::collections::{BTreeMap, VecDeque};
use twinfall_core::choice::Choices;
use twinfall_core::text::{number, words};

/// With more kinds of answer than this, the answers are free text, and none is taken to be rare.
const MAX_KINDS: usize = 16;
/// A kind is rare if at most one in this many answers has it.
const MIN_RARITY: u64 = 20;
const MAX_INPUTS_PER_KIND: usize = 64;
/// A longer input is slow to vary, and mostly has every kind of answer somewhere.
const MAX_INPUT_BYTES: usize = 1000;

#[derive(Default)]
struct Kind {
    count: u64,
    /// The latest inputs that had it.
    inputs: VecDeque<Vec<u8>>,
}

#[derive(Default)]
pub struct RareAnswers {
    kinds: BTreeMap<Vec<u8>, Kind>,
    count: u64,
    /// Only the kinds that are known already are kept.
    is_closed: bool,
}

/// A word's kind is the word itself, except that all numbers but 0 and -1 are of one kind.
fn kind_of(word: &[u8]) -> &[u8] {
    if number(word).is_some_and(|it| it != 0.0 && it != -1.0) { b"1" } else { word }
}

impl RareAnswers {
    /// From now on, only the kinds of answer that have been noted count. On an input that may be invalid,
    /// a new kind is more likely a sign of that.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn note(&mut self, input: &[u8], answer: &[u8]) {
        if input.len() > MAX_INPUT_BYTES || self.kinds.len() > MAX_KINDS {
            return;
        }
        let mut own = Vec::from_iter(words(answer).take(100).map(kind_of));
        own.sort_unstable();
        own.dedup();
        self.count += 1;
        for name in own {
            if !self.is_closed && !self.kinds.contains_key(name) {
                self.kinds.insert(name.into(), Kind::default());
            }
            let Some(Kind { count, inputs }) = self.kinds.get_mut(name) else { continue };
            *count += 1;
            if (inputs.is_empty() || *count * 2 <= self.count)
                && !inputs.iter().any(|it| it == input)
            {
                inputs.push_front(input.into());
                inputs.truncate(MAX_INPUTS_PER_KIND);
            }
        }
    }

    fn rare(&self) -> impl Iterator<Item = &Kind> {
        let are_few = self.kinds.len() <= MAX_KINDS;
        self.kinds.values().filter(move |it| are_few && it.count * MIN_RARITY <= self.count)
    }

    pub fn has_any(&self) -> bool {
        self.rare().next().is_some()
    }

    /// An input that had a rare answer.
    pub fn pick(&self, choices: &mut Choices<'_>) -> Option<Vec<u8>> {
        let rare = Vec::from_iter(self.rare());
        let inputs = &rare.get(choices.below(rare.len().max(1)))?.inputs;
        inputs.get(choices.below(inputs.len().max(1))).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(answer: impl Fn(u32) -> String) -> Option<String> {
        let mut answers = RareAnswers::default();
        (0..1000).for_each(|it| answers.note(it.to_string().as_bytes(), answer(it).as_bytes()));
        answers.pick(&mut Choices::seeded(0, 0)).map(|it| String::from_utf8(it).unwrap())
    }

    #[test]
    fn only_a_rare_word_or_a_rare_special_number_is_kept() {
        assert_eq!(picked(|it| if it == 777 { "Yes" } else { "No" }.into()).unwrap(), "777");
        assert_eq!(
            picked(|it| if it == 5 { "-1".into() } else { (it + 1).to_string() }).unwrap(),
            "5"
        );
        assert_eq!(picked(|it| if it % 3 == 0 { "Yes" } else { "No" }.into()), None);
        assert_eq!(picked(|it| format!("word{it}")), None);
    }
}
