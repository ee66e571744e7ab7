//! Deletes and replaces words of a document, and updates the counts and ids that depend on them. An
//! id is a number that refers to one of N items, such as a vertex number in an edge.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar, Sequence, Tie, visit};
use crate::edits::graph::Sets;
use crate::edits::lexer::{Text, is_interrupted};
use itertools::Itertools;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use twinfall_core::interrupt;

/// How ids, such as the vertex numbers in edges, change when some of the vertices or other items
/// that they refer to are deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ids {
    /// The id of a deleted item becomes that of a neighbour, and later ids move down. If item 3 is
    /// deleted, the ids `2 3 4` become `2 2 3`.
    Shift,
    /// Rows that hold the id of a deleted item are deleted too, such as the edges of a deleted
    /// vertex.
    Drop,
    /// Edges to deleted vertices are contracted, so a tree stays a tree.
    Contract,
    /// Like `Contract`, but if every edge named its lower end first, it still does afterwards. A
    /// large contraction in a huge graph would otherwise be sure to reverse some edge.
    ContractInOrder,
    /// Ids are renumbered in order without gaps, so a permutation stays a permutation.
    Rank,
    /// Ids are treated as plain numbers, and change only if they are now out of range.
    Keep,
}

impl Ids {
    pub const ALL: [Self; 5] = [Self::Contract, Self::Shift, Self::Rank, Self::Drop, Self::Keep];
}

#[derive(Clone, Copy)]
enum Fate {
    Kept,
    Replaced,
    /// The word is deleted, but a line break after it stays.
    Dropped,
    DroppedWithLine,
    /// The word ended a row of a triangle that is now empty. One line break is deleted with it, so
    /// the empty row gets a blank line only if the input wrote its empty row that way.
    DroppedWithBreak,
}

pub struct Edit<'a> {
    document: &'a Document,
    fates: Vec<Fate>,
    /// Each replaced word, and the range of `texts` that holds its new text. If a word is replaced
    /// twice, the last entry wins.
    replaced: Vec<(u32, Range<u32>)>,
    texts: Vec<u8>,
}

impl<'a> Edit<'a> {
    pub fn new(document: &'a Document) -> Self {
        let fates = vec![Fate::Kept; document.len()];
        Self { document, fates, replaced: Vec::new(), texts: Vec::new() }
    }

    fn is_alive(&self, word: usize) -> bool {
        matches!(self.fates[word], Fate::Kept | Fate::Replaced)
    }

    pub fn replace(&mut self, word: usize, text: Vec<u8>) {
        if self.is_alive(word) {
            self.fates[word] = if text.is_empty() { Fate::Dropped } else { Fate::Replaced };
            let start = self.texts.len() as u32;
            self.texts.extend(text);
            self.replaced.push((word as u32, start..self.texts.len() as u32));
        }
    }

    fn set(&mut self, word: usize, value: i64) {
        self.replace(word, value.to_string().into());
    }

    pub fn delete(&mut self, sequence: &Sequence, elements: Range<usize>) {
        for word in sequence.words(elements) {
            if !matches!(self.fates[word], Fate::DroppedWithLine) {
                self.fates[word] =
                    if sequence.is_list { Fate::Dropped } else { Fate::DroppedWithLine };
            }
        }
    }

    /// Deletes the letters at `run` from a word. A run past the word's end is moved back to fit.
    pub fn delete_letters(&mut self, word: usize, run: Range<usize>) {
        let text = self.document.text.word(word);
        let run = slid_into(run, text.len());
        self.replace(word, [&text[..run.start], &text[run.end..]].concat());
    }

    /// The edited document, if it still fits the grammar.
    pub fn finish(mut self, grammar: &dyn Grammar) -> Option<Rc<Document>> {
        let text = &self.document.text;
        let mut bytes = text.space_before_first().to_vec();
        self.replaced.sort_by_key(|it| it.0);
        let mut replaced = self.replaced.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
        for (word, fate) in self.fates.iter().enumerate() {
            if is_interrupted(word) {
                return None;
            }
            let space = text.space_after(word);
            match fate {
                Fate::Kept => bytes.extend(text.word(word)),
                Fate::Replaced => {
                    let (_, new) = replaced.find(|it| it.0 as usize == word)?;
                    bytes.extend(&self.texts[new.start as usize..new.end as usize]);
                }
                Fate::Dropped if space.contains(&b'\n') => {}
                Fate::Dropped | Fate::DroppedWithLine => continue,
                Fate::DroppedWithBreak => {
                    bytes.extend(space.iter().skip_while(|&&byte| byte != b'\n').skip(1));
                    continue;
                }
            }
            match space.iter().position(|&byte| byte == b'\n') {
                Some(line_end) => {
                    while !self.is_alive(word) && bytes.pop_if(|byte| *byte == b' ').is_some() {}
                    bytes.extend(&space[line_end..]);
                }
                None => bytes.extend(space),
            }
        }
        // An edit takes as much memory as the document, so it is freed before the new document is
        // built.
        drop(self);
        grammar.read(Text::new(bytes, text.spaces)).map(Rc::new)
    }

    /// Deletes the items at positions `run`, out of the N items (such as vertices) whose number N
    /// is the word at index `count`. Also lowers N, and renumbers the ids that refer to those items
    /// as `mode` says.
    pub fn remove(
        &mut self,
        columns: &[Column],
        count: usize,
        run: Range<usize>,
        mode: Ids,
    ) -> Option<()> {
        let document = self.document;
        let total = document.text.integer(count)?;
        let var = document.place(count).var;
        let (mut ids, mut originals) = (Vec::new(), BTreeMap::new());
        visit(document, columns.len(), |word, own, latest| {
            let within = document.place(word).within;
            if let (Some(other), Some((sequence, 0))) = (columns[own].rearranges, within) {
                originals.insert(sequence, latest[other]);
            }
            if word > count && latest[var] == count && columns[own].length_from == Some(var) {
                self.delete_letters(word, run.clone());
            } else if word > count && latest[var] == count && columns[own].id_of == Some(var) {
                ids.extend(document.text.integer(word).map(|value| (word, value)));
            }
        });
        if (ids.is_empty() && mode != Ids::Shift) || interrupt::requested() {
            return None;
        }
        // If an id is 0 and none equals the count, the ids are numbered from 0.
        let is_from_zero =
            ids.iter().any(|&(_, id)| id == 0) && ids.iter().all(|&(_, id)| id < total);
        let first = i64::from(!is_from_zero);
        let gone = run.start as i64 + first..run.end as i64 + first;
        let left = total - run.len() as i64;

        let contracted = match mode {
            Ids::Contract | Ids::ContractInOrder => {
                self.contract(&mut ids, total, &gone, count, mode)?
            }
            _ => Vec::new(),
        };
        for (number, sequence) in document.sequences.iter().enumerate() {
            let tie = sequence.ties.iter().find(|tie| tie.word == count);
            let Some(tie) = tie.filter(|_| !contracted.contains(&number)) else { continue };
            if let Some(&original) = originals.get(&number).filter(|_| sequence.is_list) {
                self.delete_as_in(sequence, original);
            } else {
                let gone = elements(tie, sequence.len(), &run);
                let last = sequence.words(gone.clone()).last().filter(|&word| self.is_alive(word));
                self.delete(sequence, gone.clone());
                if let Some(last) = last.filter(|_| tie.is_partial && gone.len() == sequence.len())
                {
                    self.fates[last] = Fate::DroppedWithBreak;
                }
            }
        }
        if mode == Ids::Drop {
            let named = ids.iter().filter(|(_, id)| gone.contains(id));
            self.drop_rows(named.filter_map(|it| document.place(it.0).within), count)?;
        }
        ids.retain(|&(word, _)| self.is_alive(word));
        let to_rank = if mode == Ids::Rank { &ids[..] } else { &[] };
        let ranked = to_rank.iter().map(|&(word, id)| (document.place(word).var, id));
        let ranked = ranked.sorted_unstable().dedup().collect_vec();
        let count_below = |key| ranked.partition_point(|&it| it < key) as i64;
        for (step, (word, id)) in ids.into_iter().enumerate() {
            if is_interrupted(step) {
                return None;
            }
            let own = document.place(word).var;
            let new = match mode {
                Ids::Keep => id,
                Ids::Rank => count_below((own, id)) - count_below((own, i64::MIN)) + first,
                _ if id >= gone.end => id - run.len() as i64,
                _ => id.min((gone.start - 1).max(first)),
            };
            self.set(word, new.min(left - 1 + first).max(id.min(first)));
        }
        self.set(count, left);
        Some(())
    }

    /// Deletes from a rearranged list the same words that were deleted from the list that holds the
    /// word `original`.
    fn delete_as_in(&mut self, sequence: &Sequence, original: usize) {
        let document = self.document;
        let gone = document.group_of(original).filter(|&word| !self.is_alive(word));
        let mut gone = gone.map(|word| document.text.word(word)).counts();
        for element in 0..sequence.len() {
            if let Some(left @ 1..) = gone.get_mut(document.text.word(sequence.start(element))) {
                *left -= 1;
                self.delete(sequence, element..element + 1);
            }
        }
    }

    /// Sequence `number` and the nearby lists that share its count and length, such as the three
    /// lines of a list of weighted edges.
    fn parallel(&self, number: usize) -> impl Iterator<Item = usize> + use<'a> {
        let all = &self.document.sequences;
        let key =
            |it: &Sequence| (it.ties.first().map(|tie| tie.word), it.len(), it.is_list, it.parent);
        let is_like =
            move |it: &Sequence| it.is_list && !it.is_free && key(it) == key(&all[number]);
        let nearby = number.saturating_sub(3)..all.len().min(number + 4);
        nearby.filter(move |&it| it == number || is_like(&all[it]))
    }

    fn delete_across(&mut self, number: usize, row: usize) {
        for number in self.parallel(number) {
            self.delete(&self.document.sequences[number], row..row + 1);
        }
    }

    /// Deletes rows, each given as (sequence, element), and lowers the counts of their sequences.
    fn drop_rows(
        &mut self,
        rows: impl Iterator<Item = (usize, usize)>,
        changing_count: usize,
    ) -> Option<()> {
        let mut dropped = BTreeMap::<_, i64>::new();
        for (number, row) in rows {
            let sequence = &self.document.sequences[number];
            if self.is_alive(sequence.start(row)) {
                match sequence.ties[..] {
                    [tie] if tie.word != changing_count => {
                        *dropped.entry(tie.word).or_default() += 1
                    }
                    _ if sequence.is_free => {}
                    _ => return None,
                }
                self.delete_across(number, row);
            }
        }
        for (count, rows) in dropped {
            self.set(count, self.document.text.integer(count)? - rows);
        }
        Some(())
    }

    /// Merges each deleted vertex into a neighbour along an edge of the first list of edges, and
    /// deletes that edge. Returns the sequences that make up that list.
    fn contract(
        &mut self,
        ids: &mut [(usize, i64)],
        total: i64,
        gone: &Range<i64>,
        count: usize,
        mode: Ids,
    ) -> Option<Vec<usize>> {
        let document = self.document;
        let ends = |at: usize| {
            let (word, id) = ids[at];
            Some((document.place(word).within?, id, ids[mate_among(document, ids, at)?].1))
        };
        let (first, ((number, _), ..)) = (0..ids.len()).find_map(|at| Some((at, ends(at)?)))?;
        let vertex = |id: i64| usize::try_from(id).ok().filter(|_| id <= total && total < 1 << 24);
        let edges = (0..ids.len()).filter_map(ends).filter_map(|((sequence, row), a, b)| {
            (sequence == number).then_some((row as u32, vertex(a)? as u32, vertex(b)? as u32))
        });
        let edges = edges.dedup_by(|a, b| a.0 == b.0).collect_vec();
        let edges = || {
            let edges = edges.iter().enumerate().take_while(|it| !is_interrupted(it.0));
            edges.map(|(_, &(row, a, b))| (row, a as usize, b as usize))
        };

        let mut sets = Sets::new(vertex(total)? + 1);
        let mut rows = Vec::new();
        for (row, a, b) in edges() {
            let (a, b) = (sets.root(a), sets.root(b));
            let (from, into) = if gone.contains(&(a as i64)) { (a, b) } else { (b, a) };
            if gone.contains(&(from as i64)) && sets.merge(from, into) {
                rows.push(row);
            }
        }
        let sequence = &self.document.sequences[number];
        if sequence.ties.iter().any(|tie| tie.word == count) {
            rows.into_iter().for_each(|row| self.delete_across(number, row as usize));
        } else {
            // Also delete the self-loops and duplicate edges that the merging made.
            let mut seen = HashSet::new();
            for (row, a, b) in edges() {
                let (new_a, new_b) = (sets.root(a), sets.root(b));
                let key = (new_a.min(new_b) as u32, new_a.max(new_b) as u32);
                if (new_a == new_b && a != b) || !seen.insert(key) {
                    rows.push(row);
                }
            }
            self.drop_rows(rows.into_iter().map(|row| (number, row as usize)), count)?;
        }
        for (_, id) in ids.iter_mut() {
            *id = vertex(*id).map_or(*id, |vertex| sets.root(vertex) as i64);
        }
        if mode == Ids::ContractInOrder && edges().all(|(_, a, b)| a < b) {
            let var = document.place(ids[first].0).var;
            for at in 0..ids.len() {
                if document.place(ids[at].0).var == var
                    && let Some(mate) = mate_among(document, ids, at)
                {
                    let (a, b) = (ids[at].1, ids[mate].1);
                    (ids[at].1, ids[mate].1) = (a.min(b), a.max(b));
                }
            }
        }
        Some(self.parallel(number).collect())
    }
}

/// The position in `ids` of the other end of the edge at `at`. It is usually the next one, which
/// saves a search.
fn mate_among(document: &Document, ids: &[(usize, i64)], at: usize) -> Option<usize> {
    let mate = document.mate(ids[at].0)?;
    let next = Some(at + 1).filter(|&it| ids.get(it).is_some_and(|it| it.0 == mate));
    next.or_else(|| ids.binary_search_by_key(&mate, |it| it.0).ok())
}

/// Moves `run` back until it fits within `0..length`, and shortens it only if it must.
fn slid_into(run: Range<usize>, length: usize) -> Range<usize> {
    let end = run.end.min(length);
    end.saturating_sub(run.len())..end
}

/// The elements to delete from a sequence when the items at positions `run` are deleted, out of the
/// N items (such as vertices) that the tie's word counts.
fn elements(tie: &Tie, length: usize, run: &Range<usize>) -> Range<usize> {
    let element = |position: usize| position.saturating_sub(tie.offset).saturating_mul(tie.scale);
    let start = element(run.start);
    if tie.is_partial {
        start.min(length)..element(run.end).min(length)
    } else {
        slid_into(start..start.saturating_add(run.len().saturating_mul(tie.scale)), length)
    }
}
