//! Shrinking passes for words that are text.

use crate::edits::editor::Case;
use crate::edits::passes::Passes;
use std::ops::Range;

/// The positions of each pair of matching brackets, the outermost pairs first.
fn pairs_of_brackets(word: &[u8]) -> Vec<(usize, usize)> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, letter) in word.iter().enumerate() {
        if b"([{".contains(letter) {
            open.push(at);
        } else if b")]}".contains(letter) {
            pairs.extend(open.pop().map(|start| (start, at)));
        }
    }
    pairs.sort_unstable();
    pairs
}

fn is_like(a: u8, b: u8) -> bool {
    let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    kinds.iter().any(|is_of_kind| is_of_kind(&a) && is_of_kind(&b))
}

impl Passes<'_, '_> {
    /// The words that are text rather than numbers.
    fn texts(&self) -> Vec<usize> {
        let (editor, best) = (self.editor, self.best());
        (0..best.len()).filter(|&word| editor.number(&best, word).is_none()).collect()
    }

    /// Deletes the same columns from consecutive texts of equal length, which may be a grid. Then
    /// deletes letters from each text alone.
    pub fn shorten_text(&mut self) {
        self.shrinker.start_pass("shorten_text");
        let (editor, best) = (self.editor, self.best());
        let free = Vec::from_iter((0..best.len()).filter(|&it| editor.is_free_text(&best, it)));
        let length = |word: usize| best.text.word(word).len();
        let alike = free.chunk_by(|&a, &b| length(a) == length(b)).filter(|alike| alike.len() > 1);
        for words in alike.chain(free.chunks(1)).take(self.max_tried()) {
            let length = |case: &Case| case.text.word(words[0]).len();
            self.try_runs(length, |case, run| editor.delete_letters(case, words, run));
        }
    }

    /// Replaces a text by what a pair of its brackets holds, or deletes the pair. Deleting only one
    /// bracket would leave an expression malformed.
    pub fn delete_brackets(&mut self) {
        self.shrinker.start_pass("delete_brackets");
        for word in self.texts().into_iter().take(self.max_tried()) {
            while self.delete_one_pair(word) {}
        }
    }

    fn delete_one_pair(&mut self, word: usize) -> bool {
        let (editor, best) = (self.editor, self.best());
        let text = best.text.word(word);
        let replace =
            |new| editor.replace(&best, [(word, new)]).filter(|it| it.len() == best.len());
        pairs_of_brackets(text).into_iter().take(self.max_tried()).any(|(open, close)| {
            let inside = &text[open + 1..close];
            let shorter = [inside.to_vec(), [&text[..open], inside, &text[close + 1..]].concat()];
            shorter.into_iter().any(|new| self.offer(|| replace(new)))
        })
    }

    /// Lowers runs of letters to one of the first two letters of the variable's alphabet, or to
    /// `0`, `1`, `a` or `A` within their own kind.
    pub fn simplify_text(&mut self) {
        self.shrinker.start_pass("simplify_text");
        let (editor, texts) = (self.editor, self.texts());
        for (var, column) in editor.columns.iter().enumerate() {
            let best = self.best();
            let words = texts.iter().filter(|&&word| best.place(word).var == var);
            // Each word with the positions of its letters among all letters of the variable.
            let mut letters = 0;
            let spans = Vec::from_iter(words.map(|&word| {
                let start = letters;
                letters += best.text.word(word).len();
                (word, start..letters)
            }));
            let firsts = Vec::from_iter(column.alphabet.iter().copied().take(2));
            let of_kinds =
                b"01aA".iter().filter(|&it| column.alphabet.contains(it) && !firsts.contains(it));
            for &simple in firsts.iter().chain(of_kinds) {
                let may_lower = |it: &&mut u8| firsts.contains(&simple) || is_like(**it, simple);
                let lower_run = |case: &Case, run: Range<usize>| {
                    let change = |(word, span): &(usize, Range<usize>)| {
                        let mut text = case.text.word(*word).to_vec();
                        let own = run.start.saturating_sub(span.start)
                            ..run.end.min(span.end) - span.start;
                        text[own].iter_mut().filter(may_lower).for_each(|it| *it = simple.min(*it));
                        (*word, text)
                    };
                    let from = &spans[spans.partition_point(|it| it.1.end <= run.start)..];
                    let touched = from.iter().take_while(|it| it.1.start < run.end);
                    editor.replace(case, touched.map(change))
                };
                self.try_runs(|_| letters, lower_run);
            }
        }
    }
}
