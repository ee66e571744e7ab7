//! Shrinks an input as mere lines and words. That works without a format, but makes many invalid
//! inputs, so it is used only with a validator.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar, PackedPlace, Place, Sequence};
use crate::edits::editor::{Case, Editor};
use crate::edits::lexer::{Spaces, Text};
use crate::edits::passes::Passes;
use std::rc::Rc;
use twinfall_core::shrink::{Driver, Predicate, shrinker};

struct Plain;

impl Grammar for Plain {
    fn read(&self, text: Text) -> Option<Document> {
        let bounds = (0..=text.lines()).map(|line| text.line(line).start as u32).collect();
        let lines =
            Sequence { bounds, parent: None, is_list: false, ties: Vec::new(), is_free: true };
        let (mut sequences, mut places) = (vec![lines], Vec::new());
        for words in (0..text.lines()).map(|line| text.line(line)) {
            let place = |element| Place { var: 0, within: Some((sequences.len(), element)) };
            places.extend((0..words.len()).map(place).map(PackedPlace::from));
            sequences.push(Sequence::free_list(words, Some(0)));
        }
        Some(Document { text: Rc::new(text), places, sequences })
    }

    fn is_plain(&self) -> bool {
        true
    }
}

pub fn shrink_plain(driver: &mut Driver<dyn Predicate + '_>) {
    let text = (!driver.is_spent()).then(|| Text::new(driver.best().into(), Spaces::Separators));
    let Some(start) = text.and_then(|it| Plain.read(it)) else { return };
    let mut is_used = [false; 256];
    driver.best().iter().for_each(|&it| is_used[usize::from(it)] = !it.is_ascii_whitespace());
    let alphabet = (0..=u8::MAX).filter(|&it| is_used[usize::from(it)]).collect();
    let column = Column { least: 1, most: i64::MAX.into(), alphabet, ..Column::default() };
    let write = |case: &Case| Some(case.text.bytes.clone());
    let shrinker = &mut shrinker(Rc::new(start), driver, &write);
    Passes { shrinker, editor: Editor { grammar: &Plain, columns: &[column] } }.shrink();
}
