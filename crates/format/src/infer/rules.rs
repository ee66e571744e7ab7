//! What holds in every sample. Without a validator, no shrinking step may break any of it.

use crate::edits::document::{Document, visit};
use crate::edits::layout::Layout;
use crate::edits::value_rules::Column;
use crate::infer::group_rules::{self, GroupRule};
use crate::infer::relations::Relation;

/// A sample of this many bytes says nothing about how small an input may be.
const LARGE_BYTES: usize = 50_000;

#[derive(Clone)]
pub struct Rules {
    pub columns: Vec<Column>,
    /// The relations that each slot's words must satisfy, indexed by slot.
    relations: Vec<Vec<Relation>>,
    groups: Vec<GroupRule>,
}

impl Rules {
    pub fn learn(layout: &Layout, documents: &[Document], starts_with_tests: bool) -> Self {
        let scopes = layout.scopes();
        let mut columns = Column::learn_all(&scopes, documents);
        let relations = Relation::learn_all(&scopes, &mut columns, documents);
        Column::widen_bounds_of_ids(&mut columns);
        if documents.iter().all(|it| it.text.bytes.len() >= LARGE_BYTES) {
            columns.iter_mut().for_each(Column::allow_small);
        }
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

    /// A copy of these rules that guesses less about lower limits. `documents` is the number of
    /// documents that they were learned from.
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
