//! Infers an input's layout and rules from samples, and shrinks within them.

mod document;
mod draft;
mod edit;
mod editor;
mod graph;
mod group_rules;
mod layout;
mod learn;
mod lexer;
mod passes;
mod property;
mod relations;
mod reroll;
mod rules;
mod spelling;
mod value_rules;

use crate::shrink::{Driver, Shrinker};
use document::Document;
use layout::Layout;
use lexer::{Spaces, Text};
use passes::Passes;
use rules::Rules;

use std::rc::Rc;

/// Fewer samples than this do not settle a layout.
const SCARCE: usize = 16;
/// The smallest samples tell the most, so learning stops after this much.
const LEARNED_BYTES: usize = 1 << 20;
/// An input of so few bytes is not worth the risk of a bolder guess.
const SMALL_ENOUGH: usize = 24;

pub struct Structure {
    /// The best first. With a validator, a plain one follows that knows only lines and words.
    /// Without one, a cautious one is followed by a bold one.
    models: Vec<(Layout, Rules)>,
    has_validator: bool,
    spaces: Spaces,
}

/// What is known about a problem's inputs.
pub struct Evidence<'a> {
    /// Sorted by size.
    pub samples: &'a [Vec<u8>],
    /// These are valid too, but may be untidy.
    pub examples: &'a [Vec<u8>],
    pub failing: &'a [u8],
    pub has_validator: bool,
    /// The first number of an input is the number of lines in its answer.
    pub counts_answers: bool,
}

impl Structure {
    pub fn learn(evidence: Evidence<'_>) -> Self {
        let Evidence { samples, examples, failing, has_validator, counts_answers } = evidence;
        let spaces = Spaces::in_samples(samples);
        let lex = |input: &[u8]| Rc::new(Text::new(input.to_vec(), spaces));
        let mut bytes = 0;
        let is_wanted = |&(number, sample): &(usize, &Vec<u8>)| {
            bytes += sample.len();
            number < SCARCE || bytes <= LEARNED_BYTES
        };
        let samples: Vec<_> =
            samples.iter().enumerate().take_while(is_wanted).map(|it| lex(it.1)).collect();
        let failing = lex(failing);
        let with_failing = [&samples[..], std::slice::from_ref(&failing)].concat();
        let mut texts = with_failing.clone();
        texts.extend(examples.iter().map(|it| lex(it)));
        texts.sort_by_key(|text| text.bytes.len());
        let learn = |texts: &[Rc<Text>]| learn::layout(texts, &failing, has_validator);
        // An untidy example can spoil the search, so examples join it only where samples are scarce.
        let layout = (samples.len() < SCARCE && !examples.is_empty())
            .then(|| learn(&texts))
            .flatten()
            .or_else(|| learn(&with_failing))
            .or_else(|| {
                // Where the samples had no layout, one that fits a single input is mere chance.
                let is_readable = || learn(&samples).is_some();
                (has_validator || is_readable()).then(|| learn(std::slice::from_ref(&failing)))?
            });
        let mut models = Vec::new();
        for layout in layout.into_iter().chain(has_validator.then(Layout::plain)) {
            let documents: Vec<_> =
                texts.iter().filter_map(|text| Document::parse(&layout, text)).collect();
            let starts_with_tests = layout.starts_with_tests(counts_answers);
            let rules = Rules::learn(&layout, &documents, starts_with_tests);
            if !has_validator {
                models.push((layout.clone(), rules.cautious(documents.len(), starts_with_tests)));
            }
            models.push((layout, rules));
        }
        Self { models, has_validator, spaces }
    }

    fn with_passes(&self, driver: &mut Driver<'_>, run: impl Fn(&mut Passes<'_, '_>)) {
        for (number, (layout, rules)) in self.models.iter().enumerate() {
            let is_done = number > 0 && !self.has_validator && driver.best().len() <= SMALL_ENOUGH;
            if is_done || driver.is_spent() {
                break;
            }
            let Some(start) =
                Document::parse(layout, &Rc::new(Text::new(driver.best().to_vec(), self.spaces)))
            else {
                continue;
            };
            // A validator knows better than any rule that was guessed.
            let write = |it: &Rc<Document>| {
                (self.has_validator || rules.hold(it)).then(|| it.text.bytes.clone())
            };
            let shrinker = &mut Shrinker::new(Rc::new(start), driver, &write);
            run(&mut Passes { shrinker, layout, rules, has_validator: self.has_validator });
        }
    }

    pub fn shrink(&self, driver: &mut Driver<'_>) {
        self.with_passes(driver, |passes| passes.shrink());
    }

    /// Dearer than [`Self::shrink`], so it is for the best end alone.
    pub fn search_below(&self, driver: &mut Driver<'_>) {
        self.with_passes(driver, |passes| {
            while !passes.layout.is_plain && passes.reroll() {
                passes.shrink();
            }
        });
    }
}
