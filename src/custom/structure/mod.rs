//! Infers an input's layout and rules from samples, and shrinks within them.

mod document;
mod edit;
mod group_rules;
mod layout;
mod learn;
mod lexer;
mod passes;
mod rules;
mod value_rules;

use crate::shrink::{Driver, Shrinker};
use document::Document;
use layout::Layout;
use lexer::Text;
use passes::Passes;
use rules::Rules;
use std::rc::Rc;

pub struct Structure {
    /// The best first. With a validator, a plain one follows that knows only lines and words.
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
        let layout = learn::layout(&with_failing, has_validator)
            .or_else(|| learn::layout(std::slice::from_ref(&failing), has_validator));
        let texts: Vec<_> =
            with_failing.into_iter().chain(examples.iter().map(|it| lex(it))).collect();
        let model = |layout: Layout| {
            let documents: Vec<_> =
                texts.iter().filter_map(|text| Document::parse(&layout, text)).collect();
            let rules = Rules::learn(&layout, &documents);
            (layout, rules)
        };
        let models =
            layout.into_iter().chain(has_validator.then(Layout::plain)).map(model).collect();
        Self { models, has_validator }
    }

    fn with_passes(&self, driver: &mut Driver<'_>, run: impl Fn(&mut Passes<'_, '_>)) {
        for (layout, rules) in &self.models {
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
