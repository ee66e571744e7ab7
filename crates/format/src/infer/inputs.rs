//! Selects the inputs that a format is learned from, and finds the layouts that fit them.

use super::layouts::layout::Layout;
use super::renaming::Renaming;
use super::schema::Schema;
use super::{brackets, layouts};
use crate::edits::lexer::{HUGE_BYTES, Spaces, Text};
use crate::format::Format;
use crate::state::Table;
use std::rc::Rc;

/// With fewer inputs than this, up to `MAX_ALTERNATIVES` layouts that fit them are considered, and
/// otherwise only the likeliest one.
const SCARCE_SAMPLES: usize = 16;
const MAX_ALTERNATIVES: usize = 24;
/// Learning uses the smallest samples, which are the most informative, up to about this many bytes
/// in all.
const MAX_SAMPLE_BYTES: usize = 1 << 20;
/// The first 16 samples may add up to this many bytes, and so may the huge examples.
const MAX_SCARCE_BYTES: usize = 4 << 20;

/// The inputs of a problem that are known to be valid.
#[derive(Clone, Copy, Default)]
pub struct KnownInputs<'a> {
    /// A generator's inputs, sorted by size.
    pub samples: &'a [Vec<u8>],
    /// More valid inputs, which may be untidily formatted.
    pub examples: &'a [Vec<u8>],
    /// An input that is to be shrunk, and so must fit the format.
    pub failing: Option<&'a [u8]>,
    /// Whether the first number of every input equals the number of lines in its answer, so that it
    /// counts tests.
    pub counts_answers: bool,
}

/// The inputs that are learned from, split into words and without the punctuation of `written as`.
#[derive(Default)]
pub struct Texts {
    /// The `written as` lines, and a minimal format that applies them.
    template: Option<(String, Format)>,
    spaces: Spaces,
    counts_answers: bool,
    /// All inputs, sorted by size.
    pub all: Vec<Rc<Text>>,
    samples: Vec<Rc<Text>>,
    failing: Option<Rc<Text>>,
}

impl Texts {
    pub fn new(known: KnownInputs<'_>) -> Self {
        let KnownInputs { samples, examples, failing, counts_answers } = known;
        let (mut bytes, mut huge_bytes) = (0, 0);
        let is_wanted = |&(number, sample): &(usize, &Vec<u8>)| {
            bytes += sample.len();
            // The first sample is kept whatever its size, unless a huge failing input already shows
            // what such an input looks like.
            let is_needed = number == 0 && failing.is_none_or(|it| it.len() <= HUGE_BYTES);
            let limit = if number < SCARCE_SAMPLES { MAX_SCARCE_BYTES } else { MAX_SAMPLE_BYTES };
            is_needed || bytes <= limit
        };
        let samples = &samples[..samples.iter().enumerate().take_while(is_wanted).count()];
        let is_affordable = |example: &&Vec<u8>| {
            let is_huge = example.len() > HUGE_BYTES;
            huge_bytes += if is_huge { example.len() } else { 0 };
            !is_huge || huge_bytes <= MAX_SCARCE_BYTES
        };
        let examples = Vec::from_iter(examples.iter().filter(is_affordable).map(Vec::as_slice));
        let inputs =
            samples.iter().map(Vec::as_slice).chain(failing).chain(examples.iter().copied());
        let template = brackets::template(inputs.clone()).and_then(|lines| {
            let format = Format::parse_unbounded(&format!("{lines}x\n")).ok()?;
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

    /// Puts the punctuation of `written as` back into an input.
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

    /// The layouts that fit, the likeliest first. There are several only if samples are scarce.
    pub fn alternatives(&self) -> Vec<(Layout, Schema)> {
        let is_open = self.all.len() < SCARCE_SAMPLES && self.all.iter().all(|it| !it.is_huge());
        let layouts = self.layouts(if is_open { MAX_ALTERNATIVES } else { 1 }).into_iter();
        layouts.filter_map(|layout| self.schema(&layout).map(|schema| (layout, schema))).collect()
    }

    fn layouts(&self, wanted: usize) -> Vec<Layout> {
        let find = |texts: &[Rc<Text>]| {
            let found = layouts::find(texts, self.failing.as_ref(), wanted, self.counts_answers);
            (!texts.is_empty() && !found.is_empty()).then_some(found)
        };
        let tidy = Vec::from_iter(self.samples.iter().chain(&self.failing).cloned());
        // An untidy example can spoil the search, so examples are used only if samples are scarce.
        let has_more = self.samples.len() < SCARCE_SAMPLES && self.all.len() > tidy.len();
        // The last resort is the failing input alone. If the samples have no layout either, a fit
        // would be coincidence, so it is not tried.
        let alone = || find(&[self.failing.clone().filter(|_| find(&self.samples).is_some())?]);
        let found = if has_more { find(&self.all) } else { None };
        found.or_else(|| find(&tidy)).or_else(alone).unwrap_or_default()
    }

    pub fn schema(&self, layout: &Layout) -> Option<Schema> {
        self.renamed_schema(layout, &Renaming::default())
    }

    pub fn renamed_schema(&self, layout: &Layout, renaming: &Renaming) -> Option<Schema> {
        let template = self.template.as_ref().map_or("", |it| &it.0);
        Schema::new(layout, &self.all, template, self.counts_answers, renaming)
    }

    /// The values of each input that the schema can read, with the input's length in bytes.
    pub fn tables(&self, schema: &Schema) -> Vec<(Table, usize)> {
        let read = |text: &Rc<Text>| {
            Some((schema.loose.plain_table(str::from_utf8(&text.bytes).ok()?)?, text.bytes.len()))
        };
        self.all.iter().filter_map(read).collect()
    }
}
