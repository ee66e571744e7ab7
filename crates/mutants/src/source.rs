//! A parsed source.

use crate::Span;
use crate::expression::children;
use crate::language::Language;
use crate::macros::{Macros, words};
use crate::mutant::Mutant;
use crate::paths::{disarmed, has_path};
use crate::site::Site;
use crate::slips::{self, Program};
use crate::variables::Variables;
use crate::walk::Walk;
use std::collections::HashSet;
use tree_sitter::Parser;

/// A longer source is not parsed. No judge takes one.
const MAX_BYTES: usize = 1 << 20;
/// A schema has 14 bits for the number of a site.
const MAX_SITES: usize = (1 << 14) - 1;

#[derive(Debug)]
pub struct Source {
    /// As it is built for mutants, which differs from `original` only in [paths](crate::outside_paths).
    pub text: String,
    pub original: String,
    pub language: Language,
    /// In the order of the text.
    pub sites: Vec<Site>,
    variables: Variables,
    line_starts: Vec<usize>,
    /// The kind and the span of each statement, definition or directive that is within no other.
    pub(crate) outermost: Vec<(&'static str, Span)>,
}

impl Source {
    /// `None` if the source is too long or nested too deeply. Code that the parser does not
    /// understand is no error, and is not mutated.
    pub fn parse(original: &str, language: Language) -> Option<Self> {
        let grammar = match language {
            _ if original.len() > MAX_BYTES => return None,
            Language::C => tree_sitter_c::LANGUAGE,
            Language::Cpp => tree_sitter_cpp::LANGUAGE,
            Language::Java => tree_sitter_java::LANGUAGE,
            Language::Python => tree_sitter_python::LANGUAGE,
        };
        // Compilers take a lone carriage return for a line break, and the parser does not.
        let original =
            &if original.contains('\n') { original.into() } else { original.replace('\r', "\n") };
        let text = &disarmed(original);
        let macros = if language.is_c_family() { Macros::of(text) } else { Macros::default() };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        let tree = parser.parse(macros.masked(text), None)?;
        let Walk { mut sites, variables, .. } =
            Walk::new(tree.root_node(), text, language, &macros)?;
        if sites.len() > MAX_SITES {
            return None;
        }
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
        let line_starts = Vec::from_iter([0].into_iter().chain(line_ends.map(|it| it + 1)));
        for site in &mut sites {
            site.line = line_starts.partition_point(|&it| it <= site.span.start);
        }
        let outermost =
            children(tree.root_node()).into_iter().map(|it| (it.kind(), it.byte_range()));
        Some(Self {
            text: text.into(),
            original: original.into(),
            language,
            sites,
            variables,
            line_starts,
            outermost: outermost.collect(),
        })
    }

    /// The line that holds an offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&it| it <= offset)
    }

    fn span_of_line(&self, line: usize) -> Span {
        let start = self.line_starts.get(line.wrapping_sub(1)).copied().unwrap_or(self.text.len());
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    /// A line without its line break. It is empty if there is no such line.
    pub fn line(&self, line: usize) -> &str {
        &self.original[self.span_of_line(line)]
    }

    /// The original with the mutant's edit, as its author would make it.
    pub fn edited(&self, mutant: &Mutant) -> String {
        edit(&self.original, &(0..self.text.len()), mutant)
    }

    /// Like [`Self::edited`], for a mutant that is not trusted with the user's files.
    pub fn edited_for_trial(&self, mutant: &Mutant) -> String {
        self.edited_within(&(0..self.text.len()), mutant)
    }

    pub(crate) fn edited_within(&self, outer: &Span, mutant: &Mutant) -> String {
        edit(&self.text, outer, mutant)
    }

    /// The one line in which the mutant differs, without its line break.
    pub fn edited_line(&self, mutant: &Mutant) -> String {
        edit(&self.original, &self.span_of_line(mutant.line), mutant)
    }

    /// Guesses for each site whether it can run, without running anything. A function can if code
    /// that can run names it, or if the language calls it.
    pub fn sites_that_may_run(&self) -> Vec<bool> {
        let is_called_anyway = |name: &str| {
            ["main", "run", "compare", "compareTo"].contains(&name) || name.starts_with("__")
        };
        let functions = &self.variables.functions;
        let mut uncalled =
            Vec::from_iter(functions.iter().filter(|it| !is_called_anyway(&it.name)));
        loop {
            let starts: HashSet<_> = uncalled.iter().map(|it| Some(it.start)).collect();
            let may_run =
                Vec::from_iter(self.sites.iter().map(|it| !starts.contains(&it.function)));
            let (names, before) = (self.words_in(&may_run), uncalled.len());
            uncalled.retain(|it| !names.contains(&*it.name));
            if uncalled.len() == before {
                return may_run;
            }
        }
    }

    /// The words of the sites that are chosen.
    fn words_in(&self, is_chosen: &[bool]) -> HashSet<&str> {
        let sites = self.sites.iter().zip(is_chosen).filter(|it| *it.1);
        sites.flat_map(|it| words(&self.text[it.0.span.clone()])).map(|it| it.1).collect()
    }

    /// Says for each site whether it is in use, so that a template's unused code can be left out.
    /// A site that runs is in use if `is_reached` says so. A declaration is if such a site names it.
    fn sites_in_use(&self, is_reached: &dyn Fn(usize) -> bool) -> Vec<bool> {
        let reached =
            self.sites.iter().enumerate().map(|(at, it)| it.role.runs() && is_reached(at));
        let mut in_use = Vec::from_iter(reached);
        // The second round finds a constant that only gives the length of an array.
        for _ in 0..2 {
            let names = self.words_in(&in_use);
            let reached_functions: HashSet<_> = (self.sites.iter().zip(&in_use))
                .filter_map(|(site, &is_used)| is_used.then_some(site.function))
                .collect();
            for (site, is_used) in self.sites.iter().zip(&mut in_use).filter(|it| !it.0.role.runs())
            {
                *is_used = site.declared.iter().any(|it| names.contains(&**it))
                    && (site.function.is_none() || reached_functions.contains(&site.function));
            }
        }
        in_use
    }

    /// The mutants of the sites that `is_reached`, and of the declarations that those name. The likeliest come first.
    pub fn mutants(&self, is_reached: &dyn Fn(usize) -> bool) -> Vec<Mutant> {
        let in_use = self.sites_in_use(is_reached);
        let sites = self.sites.iter().enumerate().filter(|it| in_use[it.0]).collect();
        let mut mutants = slips::mutants(&Program::new(&self.text, &self.variables, sites));
        for mutant in &mut mutants {
            mutant.line = self.line_at(mutant.span.start);
        }
        mutants.retain(|it| it.span.end <= self.span_of_line(it.line).end && !has_path(&it.text));
        mutants
    }
}

/// The part `outer` of a source, with a mutant's edit.
fn edit(source: &str, outer: &Span, Mutant { span, text, .. }: &Mutant) -> String {
    [&source[outer.start..span.start], text, &source[span.end..outer.end]].concat()
}
