//! Tells whether two sets of inputs are for different problems, from their layouts alone.

use super::inputs::{KnownInputs, Texts};
use super::layouts::{
    self,
    layout::{Item, Layout, Line, List, Times},
};
use twinfall_core::text::{number, words};

/// Whether every repetition of the layout has a count. One that reads lines or words "until the
/// end" fits almost any input, and so shows nothing.
fn is_counted(items: &[Item]) -> bool {
    items.iter().all(|item| match item {
        Item::Line(Line { list: Some(List { count: None, .. }), .. }) => false,
        Item::Repeat(Times::UntilEnd, _) => false,
        Item::Repeat(_, body) => is_counted(body),
        _ => true,
    })
}

fn counted_layout(inputs: &[Vec<u8>]) -> Option<Layout> {
    let texts = Texts::new(KnownInputs { examples: inputs, ..KnownInputs::default() });
    layouts::find(&texts.all, None, 1, false).into_iter().next().filter(|it| is_counted(&it.items))
}

/// Whether one set has only numbers while every input of the other has text, or each set has a clear
/// layout and no clear layout fits both. Inputs that differ only in where their lines break count
/// as alike, since most programs read words.
pub fn have_other_layouts(a: &[Vec<u8>], b: &[Vec<u8>]) -> bool {
    if a.is_empty() || b.is_empty() {
        return false;
    }
    let has_text = |input: &Vec<u8>| {
        words(input).any(|it| number(it).is_none() && !it.iter().all(u8::is_ascii_digit))
    };
    let word_by_word =
        |input: &Vec<u8>| words(input).flat_map(|it| [it, b"\n"]).flatten().copied().collect();
    let both = [a, b].concat();
    [(a, b), (b, a)].iter().any(|(a, b)| a.iter().all(has_text) && !b.iter().any(has_text))
        || (counted_layout(&both).is_none()
            && [a, b].iter().all(|it| counted_layout(it).is_some())
            && counted_layout(&Vec::from_iter(both.iter().map(word_by_word))).is_none())
}
