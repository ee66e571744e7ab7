//! Infers an input's layout and rules from samples, and shrinks within them.

mod document;
mod edit;
mod editor;
mod group_rules;
mod layout;
mod learn;
mod lexer;
mod passes;
mod relations;
mod reroll;
mod rules;
mod spelling;
mod value_rules;

use crate::shrink::{Driver, Shrinker};
use document::Document;
use layout::Layout;
use lexer::Text;
use passes::Passes;
use rules::Rules;
use std::rc::Rc;

/// Fewer samples than this do not settle a layout.
const SCARCE: usize = 16;
/// An input of so few bytes is not worth the risk of a bolder guess.
const SMALL_ENOUGH: usize = 24;

pub struct Structure {
    /// The best first. With a validator, a plain one follows that knows only lines and words.
    /// Without one, a cautious one is followed by a bold one.
    models: Vec<(Layout, Rules)>,
    has_validator: bool,
}

impl Structure {
    /// `samples` are sorted by size. `examples` are valid too, but may be untidy.
    pub fn learn(
        samples: &[Vec<u8>],
        examples: &[Vec<u8>],
        failing: &[u8],
        has_validator: bool,
    ) -> Self {
        let lex = |input: &[u8]| Rc::new(Text::new(input.to_vec()));
        let samples: Vec<_> = samples.iter().map(|sample| lex(sample)).collect();
        let failing = lex(failing);
        let with_failing = [&samples[..], std::slice::from_ref(&failing)].concat();
        let mut texts = with_failing.clone();
        texts.extend(examples.iter().map(|it| lex(it)));
        texts.sort_by_key(|text| text.bytes.len());
        // An untidy example can spoil the search, so examples join it only where samples are scarce.
        let layout = (samples.len() < SCARCE && !examples.is_empty())
            .then(|| learn::layout(&texts, has_validator))
            .flatten()
            .or_else(|| learn::layout(&with_failing, has_validator))
            .or_else(|| {
                // Where the samples had no layout, one that fits a single input is mere chance.
                let is_readable = || learn::layout(&samples, has_validator).is_some();
                (has_validator || is_readable())
                    .then(|| learn::layout(std::slice::from_ref(&failing), has_validator))?
            });
        let mut models = Vec::new();
        for layout in layout.into_iter().chain(has_validator.then(Layout::plain)) {
            let documents: Vec<_> =
                texts.iter().filter_map(|text| Document::parse(&layout, text)).collect();
            let rules = Rules::learn(&layout, &documents);
            if !has_validator {
                models.push((layout.clone(), rules.cautious(&layout, documents.len())));
            }
            models.push((layout, rules));
        }
        Self { models, has_validator }
    }

    fn with_passes(&self, driver: &mut Driver<'_>, run: impl Fn(&mut Passes<'_, '_>)) {
        for (number, (layout, rules)) in self.models.iter().enumerate() {
            let is_done = number > 0 && !self.has_validator && driver.best().len() <= SMALL_ENOUGH;
            if is_done || driver.is_spent() {
                break;
            }
            let Some(start) = Document::parse(layout, &Rc::new(Text::new(driver.best().to_vec())))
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
