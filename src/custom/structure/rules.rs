//! What holds in every sample. Without a validator, no shrinking step may break any of it.

use super::document::Document;
use super::group_rules::{self, GroupRule};
use super::layout::{Layout, Slot};
use super::relations::Relation;
use super::value_rules::Column;

#[derive(Clone)]
pub struct Rules {
    pub columns: Vec<Column>,
    /// For each slot.
    relations: Vec<Vec<Relation>>,
    groups: Vec<GroupRule>,
}

impl Rules {
    pub fn learn(layout: &Layout, documents: &[Document], starts_with_tests: bool) -> Self {
        let scopes = layout.scopes();
        let mut columns = Column::learn_all(&scopes, documents);
        let relations = Relation::learn_all(&scopes, &mut columns, documents);
        Column::widen_bounds_of_ids(&mut columns);
        if starts_with_tests {
            columns[0].allow_one();
        }
        let groups = if layout.is_plain {
            Vec::new()
        } else {
            group_rules::learn(&scopes, &mut columns, documents)
        };
        Self { columns, relations, groups }
    }

    /// These rules, learned from so many documents, with fewer guesses about lower limits.
    pub fn cautious(&self, documents: usize, starts_with_tests: bool) -> Self {
        let mut rules = self.clone();
        let columns = rules.columns.iter_mut().skip(starts_with_tests.into());
        columns.for_each(|column| column.narrow(documents));
        rules
    }

    pub fn hold(&self, document: &Document) -> bool {
        let mut holds = true;
        visit(document, self.columns.len(), |word, slot, latest| {
            holds = holds
                && self.columns[slot].allows(document, word, latest)
                && self.relations[slot]
                    .iter()
                    .all(|it| it.holds(&self.columns, document, word, latest));
        });
        holds && group_rules::hold(&self.groups, &self.columns, document)
    }
}

/// Calls `each` with every word, its slot, and the latest word before it of each slot.
pub fn visit(document: &Document, slots: usize, mut each: impl FnMut(usize, Slot, &[usize])) {
    let mut latest = vec![0; slots];
    for (word, place) in document.places.iter().enumerate() {
        each(word, place.slot, &latest);
        latest[place.slot] = word;
    }
}
