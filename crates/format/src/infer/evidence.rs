//! The inputs that a format is learned from, and the outlines that fit them.

use super::layouts::layout::Layout;
use super::outline::Outline;
use super::{brackets, layouts};
use crate::edits::lexer::{HUGE_BYTES, Spaces, Text};
use crate::format::Format;
use crate::state::Table;
use std::rc::Rc;

/// Fewer samples than this do not settle a layout.
const SCARCE: usize = 16;
const RIVALS: usize = 24;
/// Learning takes the smallest samples, which tell the most, up to about this many bytes in all.
const LEARNED_BYTES: usize = 1 << 20;
/// Scarce samples may exceed that up to this many bytes in all, and so may the huge examples.
const MOST_BYTES: usize = 4 << 20;

/// What is known about a problem's inputs.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    /// A generator's inputs, sorted by size.
    pub samples: &'a [Vec<u8>],
    /// More valid inputs, which may be untidily formatted.
    pub examples: &'a [Vec<u8>],
    /// An input that is to be shrunk, and so must fit the format.
    pub failing: Option<&'a [u8]>,
    /// The first number of an input is the number of lines in its answer.
    pub counts_answers: bool,
}

/// The inputs that are learned from, in their plain form.
#[derive(Default)]
pub struct Texts {
    /// The `written as` lines, and a format that has them.
    template: Option<(String, Format)>,
    spaces: Spaces,
    counts_answers: bool,
    /// All of them, sorted by size.
    pub all: Vec<Rc<Text>>,
    samples: Vec<Rc<Text>>,
    failing: Option<Rc<Text>>,
}

impl Texts {
    pub fn new(evidence: Evidence<'_>) -> Self {
        let Evidence { samples, examples, failing, counts_answers } = evidence;
        let (mut bytes, mut huge_bytes) = (0, 0);
        let is_wanted = |&(number, sample): &(usize, &Vec<u8>)| {
            bytes += sample.len();
            // A huge failing input shows all that one more of its size would.
            let is_needed = number == 0 && failing.is_none_or(|it| it.len() <= HUGE_BYTES);
            is_needed || bytes <= if number < SCARCE { MOST_BYTES } else { LEARNED_BYTES }
        };
        let samples = &samples[..samples.iter().enumerate().take_while(is_wanted).count()];
        let is_affordable = |example: &&Vec<u8>| {
            let is_huge = example.len() > HUGE_BYTES;
            huge_bytes += if is_huge { example.len() } else { 0 };
            !is_huge || huge_bytes <= MOST_BYTES
        };
        let examples = Vec::from_iter(examples.iter().filter(is_affordable).map(Vec::as_slice));
        let inputs =
            samples.iter().map(Vec::as_slice).chain(failing).chain(examples.iter().copied());
        let template = brackets::template(inputs.clone()).and_then(|lines| {
            let format = Format::parse_draft(&format!("{lines}x\n")).ok()?;
            inputs.clone().all(|it| format.plain(it).is_ok()).then_some((lines, format))
        });
        let tidy = if samples.is_empty() { usize::MAX } else { samples.len() };
        let spaces = Spaces::in_samples(inputs.take(tidy).collect());
        let mut texts = Self { template, spaces, counts_answers, ..Self::default() };
        texts.samples = samples.iter().filter_map(|it| texts.lex(it)).collect();
        texts.failing = failing.and_then(|it| texts.lex(it));
        let examples = examples.iter().filter_map(|it| texts.lex(it));
        texts.all = texts.samples.iter().chain(&texts.failing).cloned().chain(examples).collect();
        texts.all.sort_by_key(|text| text.bytes.len());
        texts
    }

    fn lex(&self, input: &[u8]) -> Option<Rc<Text>> {
        let plain = match &self.template {
            Some((_, format)) => format.plain(input).ok()?.into_owned().into(),
            None => input.to_vec(),
        };
        Some(Rc::new(Text::new(plain, self.spaces))).filter(|it| it.lines() > 0)
    }

    /// The input that has this plain form.
    pub fn written(&self, plain: &[u8]) -> Option<Vec<u8>> {
        match &self.template {
            Some((_, format)) => format.written(String::from_utf8(plain.into()).ok()?),
            None => Some(plain.into()),
        }
    }

    /// Adds an input that is known to be valid.
    pub fn add(&mut self, input: &[u8]) {
        if let Some(text) = self.lex(input) {
            self.all
                .insert(self.all.partition_point(|it| it.bytes.len() <= text.bytes.len()), text);
        }
    }

    /// The layouts that fit, the likeliest first. Only scarce samples leave room for several.
    pub fn rivals(&self) -> Vec<(Layout, Outline)> {
        let is_open = self.all.len() < SCARCE && self.all.iter().all(|it| !it.is_huge());
        let layouts = self.layouts(if is_open { RIVALS } else { 1 }).into_iter();
        layouts
            .filter_map(|layout| self.outline(&layout).map(|outline| (layout, outline)))
            .collect()
    }

    fn layouts(&self, wanted: usize) -> Vec<Layout> {
        let find = |texts: &[Rc<Text>]| {
            let found = layouts::find(texts, self.failing.as_ref(), wanted);
            (!texts.is_empty() && !found.is_empty()).then_some(found)
        };
        let tidy = Vec::from_iter(self.samples.iter().chain(&self.failing).cloned());
        // An untidy example can spoil the search, so examples join it only where samples are scarce.
        let has_more = self.samples.len() < SCARCE && self.all.len() > tidy.len();
        let found =
            has_more.then(|| find(&self.all)).flatten().or_else(|| find(&tidy)).or_else(|| {
                // Try the failing input alone, but not if the samples have no layout either: then a fit is mere chance.
                let failing = self.failing.clone().filter(|_| find(&self.samples).is_some())?;
                find(&[failing])
            });
        found.unwrap_or_default()
    }

    pub fn outline(&self, layout: &Layout) -> Option<Outline> {
        let template = self.template.as_ref().map_or("", |it| &it.0);
        Outline::new(layout, &self.all, template, self.counts_answers)
    }

    /// The values of each text that the outline reads, with its length in bytes.
    pub fn tables(&self, outline: &Outline) -> Vec<(Table, usize)> {
        let read = |text: &Rc<Text>| {
            Some((outline.loose.plain_table(str::from_utf8(&text.bytes).ok()?)?, text.bytes.len()))
        };
        self.all.iter().filter_map(read).collect()
    }
}
