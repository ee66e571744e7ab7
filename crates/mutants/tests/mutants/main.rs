//! The crate's tests, as one program, since each further one costs a link.

mod schemas;
mod sites;
mod slips;

use twinfall_mutants::{Language, Mutant, Source};

/// A source, and its mutants as if all its code had run.
fn mutated(text: &str, language: Language) -> (Source, Vec<Mutant>) {
    let source = Source::parse(text, language).unwrap();
    let mutants = source.mutants(&|_| true);
    (source, mutants)
}
