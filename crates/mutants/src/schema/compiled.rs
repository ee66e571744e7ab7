//! Writes a schema in C, C++ or Java. Each site becomes a choice between the original and its mutants:
//!
//! ```text
//! { if (!twinfall_at(7)) { best = a; } else
//! if (twinfall_mutant == 0) { best += a; } else
//! { best = b; }
//! }
//! ```
//!
//! Each alternative has lines of its own, so that a compiler's error shows which one to leave out.

use super::{Member, Owner};
use crate::language::Language;
use crate::mutant::Mutant;
use crate::site::{Role, Site};
use crate::source::Source;
use crate::trace::Mark;
use itertools::Itertools;
use std::collections::{BTreeSet, HashMap};

/// A Java method may have 64 KiB of bytecode, which about this much code takes. In C and C++, the
/// time to compile a function grows faster than its length.
const MAX_BYTES_PER_FUNCTION: usize = 48_000;
const MAX_BYTES: usize = 160_000;
/// What the choice of a mutant adds to its own code.
const BYTES_PER_MUTANT: usize = 12;
/// The alternatives of a site are nested, and compilers limit how deeply.
const MAX_MUTANTS_PER_SITE: usize = 200;

pub fn capacity(source: &Source, mutants: &[&Mutant]) -> usize {
    let (mut bytes_by_function, mut counts, mut all) = (HashMap::new(), HashMap::new(), 0);
    for site in source.sites.iter().filter(|it| it.role.runs()) {
        *bytes_by_function.entry(site.function).or_insert(0) +=
            2 * (site.span.len() + BYTES_PER_MUTANT);
    }
    let fits = |mutant: &&&Mutant| {
        let site = &source.sites[mutant.site];
        let code = &source.text[site.span.clone()];
        let bytes = code.split_whitespace().map(str::len).sum::<usize>()
            + mutant.text.len().min(8)
            + BYTES_PER_MUTANT;
        let (of_function, count) = (
            bytes_by_function.entry(site.function).or_insert(0),
            counts.entry(mutant.site).or_insert(0),
        );
        (*of_function, *count, all) = (*of_function + bytes, *count + 1, all + bytes);
        *of_function <= MAX_BYTES_PER_FUNCTION && *count <= MAX_MUTANTS_PER_SITE && all <= MAX_BYTES
    };
    mutants.iter().take_while(fits).count().max(mutants.len().min(1))
}

struct Writer<'a> {
    source: &'a Source,
    /// Stands before the names of the runtime.
    prefix: &'static str,
    text: String,
    lines: usize,
    owners: Vec<(usize, Owner)>,
}

pub fn write(
    source: &Source,
    members: &[Member<'_>],
    plain_sites: &BTreeSet<usize>,
) -> (String, Vec<(usize, Owner)>) {
    let is_java = source.language == Language::Java;
    let prefix = if is_java { "TwinfallRuntime." } else { "twinfall_" };
    let mut writer = Writer { source, prefix, text: String::new(), lines: 1, owners: Vec::new() };
    let by_site = members.iter().into_group_map_by(|it| it.mutant.site);
    let mut done = 0;
    if !is_java {
        done = start_of_code(source);
        writer.push(&source.text[..done]);
        writer.push(&format!(
            "\n#define TWINFALL_MARKS {}\n",
            Mark::Reached(source.sites.len()).number()
        ));
        writer.push(include_str!("runtime.c"));
    }
    for (at, site) in source.sites.iter().enumerate() {
        if site.role.runs() && site.span.start >= done && !plain_sites.contains(&at) {
            writer.push(&source.text[done..site.span.start]);
            writer.write_site(at, site, by_site.get(&at).map_or(&[], |it| it));
            done = site.span.end;
        }
    }
    writer.push(&source.text[done..]);
    if is_java {
        writer.push(&format!("\n{}", include_str!("TwinfallRuntime.java")));
    }
    (writer.text, writer.owners)
}

/// Where the runtime goes in C or C++: after the leading directives, which may be precompiled.
fn start_of_code(source: &Source) -> usize {
    let first_site = source.sites.iter().find(|it| it.role.runs()).map_or(0, |it| it.span.start);
    let is_code =
        |(kind, span): &&(&str, crate::Span)| !kind.starts_with("preproc") || span.end > first_site;
    source.outermost.iter().find(is_code).map_or(0, |it| it.1.start)
}

impl Writer<'_> {
    fn push(&mut self, text: &str) {
        self.lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
        self.text += text;
    }

    fn push_lines(&mut self, owner: Owner, text: &str) {
        let first = self.lines;
        self.push(text);
        self.owners.extend((first..=self.lines).map(|line| (line, owner)));
        self.push("\n");
    }

    fn write_site(&mut self, at: usize, site: &Site, members: &[&Member<'_>]) {
        let Self { prefix, source, .. } = *self;
        let (owner, original) = (Owner::Site(at), &source.text[site.span.clone()]);
        let probe = format!("{prefix}at({at})");
        let is_chosen = |it: &Member<'_>| format!("{prefix}mutant == {}", it.selector.within_site);
        let edited = |it: &Member<'_>| source.edited_within(&site.span, it.mutant);
        if site.role == Role::Statement {
            let Some((last, others)) = members.split_last() else {
                return self.push_lines(owner, &format!("{{ {probe}; {original} }}"));
            };
            // The original comes first, since the first `return` decides the type of a lambda.
            self.push_lines(owner, &format!("{{ if (!{probe}) {{ {original} }} else"));
            for it in others {
                let choice = format!("if ({}) {{ {} }} else", is_chosen(it), edited(it));
                self.push_lines(Owner::Mutant(it.number), &choice);
            }
            self.push_lines(Owner::Mutant(last.number), &format!("{{ {} }}", edited(last)));
            return self.push("}");
        }
        let is_java = source.language == Language::Java;
        let branch = |value| format!("{prefix}note({})", Mark::Branch(at, value).number());
        let (before, conversion, after) = match (site.role, &site.cast) {
            // Java still sees through this which variables a true or a false condition has assigned.
            (Role::Condition, _) => {
                let after = format!(" ? {} || 1 == 1 : {} && 1 == 0", branch(true), branch(false));
                (String::new(), "!!".into(), after)
            }
            (Role::Step, _) if is_java => {
                (format!("{prefix}use"), "(Object)".into(), String::new())
            }
            (Role::Step, _) => (String::new(), "(void)".into(), String::new()),
            (_, cast) => {
                (String::new(), cast.iter().map(|it| format!("({it})")).join(""), String::new())
            }
        };
        self.push_lines(owner, &format!("{before}(({probe} ? ("));
        for it in members {
            let choice = format!("{} ? {conversion}({}) :", is_chosen(it), edited(it));
            self.push_lines(Owner::Mutant(it.number), &choice);
        }
        self.push_lines(
            owner,
            &format!("{conversion}({original})) : {conversion}({original})){after})"),
        );
    }
}
