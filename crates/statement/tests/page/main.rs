//! Reads statements that were written for these tests, in every markup.

mod asked;
mod copies;
mod html;
mod judging;
mod latex;
mod limits;
mod markdown;
mod samples;

use twinfall_statement::{Block, Page};

fn read(text: &str) -> Page {
    Page::read(text).unwrap()
}

/// One string for each block. An item begins with `* `, and the lines of a picture end in `/`.
fn shown(blocks: &[Block]) -> Vec<String> {
    let show = |block: &Block| match block {
        Block::Paragraph(text) => text.clone(),
        Block::Item(text) => format!("* {text}"),
        Block::Lines(lines) => lines.join("/") + "/",
    };
    blocks.iter().map(show).collect()
}

/// The blocks that a text gives as the input section of a statement.
fn input(text: &str) -> Vec<String> {
    shown(&read(&format!("Input\n{text}\nOutput\nPrint the sum.")).input)
}

fn constraints(text: &str) -> Vec<String> {
    shown(&read(&format!("Constraints\n{text}\nInput\nN")).constraints)
}

fn samples(page: &Page) -> Vec<(&str, Option<&str>)> {
    page.samples.iter().map(|it| (it.input.as_str(), it.answer.as_deref())).collect()
}
