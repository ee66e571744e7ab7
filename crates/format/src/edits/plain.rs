//! Shrinks a text as mere lines and words. That fits any text, so only a validator makes it safe.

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
        let sequence = |bounds, parent: Option<usize>| Sequence {
            bounds,
            parent,
            is_list: parent.is_some(),
            ties: Vec::new(),
            is_free: true,
        };
        let starts = (0..=text.lines()).map(|line| text.line(line).start as u32);
        let (mut sequences, mut places) = (vec![sequence(starts.collect(), None)], Vec::new());
        for words in (0..text.lines()).map(|line| text.line(line)) {
            let place = |element| Place { slot: 0, within: Some((sequences.len(), element)) };
            places.extend((0..words.len()).map(place).map(PackedPlace::from));
            sequences.push(sequence((words.start as u32..=words.end as u32).collect(), Some(0)));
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
    let mut column = Column { least: 1, most: i64::MAX.into(), ..Column::default() };
    let letters = driver.best().iter().filter(|it| !it.is_ascii_whitespace());
    letters.for_each(|&letter| column.alphabet.insert(letter));
    let write = |case: &Case| Some(case.text.bytes.clone());
    let shrinker = &mut shrinker(Rc::new(start), driver, &write);
    Passes { shrinker, editor: Editor { grammar: &Plain, columns: &[column] } }.shrink();
}
