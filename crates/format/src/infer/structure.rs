//! The layouts and rules that the evidence supports, and the order in which they are used.

use crate::edits::document::Document;
use crate::edits::editor::Editor;
use crate::edits::layout::Layout;
use crate::edits::lexer::{HUGE_BYTES, Spaces, Text};
use crate::edits::passes::Passes;
use crate::infer::learn;
use crate::infer::rules::Rules;
use std::rc::Rc;
use twinfall_core::interrupt;
use twinfall_core::shrink::{Driver, Predicate, shrinker};

/// Fewer samples than this do not settle a layout.
const SCARCE: usize = 16;
/// Learning takes the smallest samples, which tell the most, up to about this many bytes in all.
const LEARNED_BYTES: usize = 1 << 20;
/// Scarce samples may exceed that up to this many bytes in all, and so may the huge examples.
const MOST_BYTES: usize = 4 << 20;
/// The plain layout fits any part of a text, so it learns from only this much of a huge one.
const PLAIN_BYTES: usize = 64 << 10;
/// An input this short is not shrunk further under the bolder rules, which risk making it invalid.
const SMALL_ENOUGH: usize = 24;

pub struct Structure {
    /// The models in the order they are used. With a validator, the learned layout is followed by
    /// the plain one. Without one, the learned layout comes with cautious rules and then with bold
    /// ones.
    models: Vec<(Layout, Rules)>,
    has_validator: bool,
    spaces: Spaces,
}

/// What is known about a problem's inputs.
pub struct Evidence<'a> {
    /// Valid inputs, sorted by size.
    pub samples: &'a [Vec<u8>],
    /// More valid inputs, which may be untidily formatted.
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
            // A huge failing input shows all that one more of its size would.
            let is_needed = number == 0 && failing.len() <= HUGE_BYTES;
            is_needed || bytes <= if number < SCARCE { MOST_BYTES } else { LEARNED_BYTES }
        };
        let samples: Vec<_> =
            samples.iter().enumerate().take_while(is_wanted).map(|it| lex(it.1)).collect();
        let failing = lex(failing);
        let with_failing = [&samples[..], std::slice::from_ref(&failing)].concat();
        let mut texts = with_failing.clone();
        let mut huge_bytes = 0;
        let is_affordable = |example: &&Vec<u8>| {
            let is_huge = example.len() > HUGE_BYTES;
            huge_bytes += if is_huge { example.len() } else { 0 };
            !is_huge || huge_bytes <= MOST_BYTES
        };
        texts.extend(examples.iter().filter(is_affordable).map(|it| lex(it)));
        texts.sort_by_key(|text| text.bytes.len());
        let learn = |texts: &[Rc<Text>]| learn::layout(texts, &failing, has_validator);
        // An untidy example can spoil the search, so examples join it only where samples are
        // scarce.
        let layout = (samples.len() < SCARCE && !examples.is_empty())
            .then(|| learn(&texts))
            .flatten()
            .or_else(|| learn(&with_failing))
            .or_else(|| {
                // Try the failing input alone, but not if the samples have no layout either: then a
                // fit is mere chance, and only a validator makes it safe to use.
                let is_readable = || learn(&samples).is_some();
                (has_validator || is_readable()).then(|| learn(std::slice::from_ref(&failing)))?
            });
        if interrupt::requested() {
            return Self { models: Vec::new(), has_validator, spaces };
        }
        match &layout {
            Some(layout) => tracing::info!("layout learned from {} inputs: {layout}", texts.len()),
            None => tracing::info!("no layout fits the {} inputs", texts.len()),
        }
        let mut models = Vec::new();
        for layout in layout.into_iter().chain(has_validator.then(Layout::plain)) {
            let parse = |text: &Rc<Text>| match layout.is_plain && text.is_huge() {
                true => Document::parse(&layout, &lex(&text.bytes[..PLAIN_BYTES])),
                false => Document::parse(&layout, text),
            };
            let documents: Vec<_> = texts.iter().filter_map(parse).collect();
            if interrupt::requested() {
                break;
            }
            let starts_with_tests = layout.starts_with_tests(counts_answers);
            let rules = Rules::learn(&layout, &documents, starts_with_tests);
            if !has_validator {
                models.push((layout.clone(), rules.cautious(documents.len(), starts_with_tests)));
            }
            models.push((layout, rules));
        }
        Self { models, has_validator, spaces }
    }

    fn with_passes(
        &self,
        driver: &mut Driver<dyn Predicate + '_>,
        run: impl Fn(&mut Passes<'_, '_>),
    ) {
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
            let shrinker = &mut shrinker(Rc::new(start), driver, &write);
            let editor = Editor { grammar: layout, columns: &rules.columns };
            run(&mut Passes { shrinker, editor, has_validator: self.has_validator });
        }
    }

    pub fn shrink(&self, driver: &mut Driver<dyn Predicate + '_>) {
        self.with_passes(driver, |passes| passes.shrink());
    }

    /// Searches at random for a shorter failure. This costs more than [`Self::shrink`], so it is
    /// meant only for the best result of shrinking.
    pub fn search_below(&self, driver: &mut Driver<dyn Predicate + '_>) {
        // The search takes only short cases, and reading a huge one to find that out is slow.
        if driver.best().len() > HUGE_BYTES {
            return;
        }
        self.with_passes(driver, |passes| {
            while !passes.editor.grammar.is_plain() && passes.reroll() {
                passes.shrink();
            }
        });
    }
}
