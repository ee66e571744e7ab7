//! One program that holds many mutants, so that they need only one build and one warm runner.
//!
//! Each run is told by `TWINFALL_SEED` which mutant to be, and how much it may cost. Many mutants
//! loop forever, and stopping such a run from outside would cost the warm runner too.

mod compiled;
mod python;

use crate::budget::Budget;
use crate::language::Language;
use crate::mutant::{Mutant, Slip};
use crate::site::Role;
use crate::source::Source;
use std::collections::BTreeSet;

/// Chooses one mutant of a schema, or the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selector {
    /// The position of the mutant's site, counted from 1. It is 0 for the original.
    site: usize,
    within_site: usize,
}

/// A seed has 32 bits: 14 for the site, 12 for the mutant within it, and 6 for the budget.
const MAX_WITHIN_SITE: usize = 1 << 12;

impl Selector {
    /// The original runs, and writes its [`Trace`](crate::Trace).
    pub const ORIGINAL: Self = Self { site: 0, within_site: 0 };

    fn number(self) -> usize {
        self.site * MAX_WITHIN_SITE + self.within_site
    }

    /// The value of `TWINFALL_SEED` for a run.
    pub fn seed(self, budget: Budget) -> u32 {
        self.number() as u32 * 64 + budget.0
    }
}

/// Once mutants of a slip have broken this many builds, all its mutants are left out.
const FAILURES_TO_DROP_SLIP: usize = 3;

/// A mutant in a schema.
struct Member<'a> {
    /// Its position among the mutants that the schema was given.
    number: usize,
    selector: Selector,
    mutant: &'a Mutant,
}

/// What wrote a line of a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    Mutant(usize),
    Site(usize),
}

/// The source of a program with probes, and with the mutants that it was given.
pub struct Schema<'a> {
    source: &'a Source,
    members: Vec<Member<'a>>,
    /// The sites that do not compile with a probe, and are left as they are.
    plain_sites: BTreeSet<usize>,
    /// Each slip, once for each build in which one of its mutants did not compile.
    blamed_slips: Vec<Slip>,
    text: String,
    /// The owners of the lines, by their numbers.
    owners: Vec<(usize, Owner)>,
}

impl<'a> Schema<'a> {
    /// Every mutant must [fit a schema](Mutant::fits_schema).
    pub fn new(source: &'a Source, mutants: &[&'a Mutant], plain_sites: BTreeSet<usize>) -> Self {
        let mut counts = vec![0; source.sites.len()];
        let member = |(number, &mutant): (usize, &&'a Mutant)| {
            counts[mutant.site] += 1;
            let selector = Selector { site: mutant.site + 1, within_site: counts[mutant.site] - 1 };
            Member { number, selector, mutant }
        };
        let members = mutants.iter().enumerate().map(member);
        let members = members.filter(|it| it.selector.within_site < MAX_WITHIN_SITE).collect();
        let mut schema = Self {
            source,
            members,
            plain_sites,
            blamed_slips: Vec::new(),
            text: String::new(),
            owners: Vec::new(),
        };
        schema.write();
        schema
    }

    fn write(&mut self) {
        self.members.retain(|it| !self.plain_sites.contains(&it.mutant.site));
        (self.text, self.owners) = match self.source.language {
            Language::Python => (python::write(self.source, &self.members), Vec::new()),
            _ => compiled::write(self.source, &self.members, &self.plain_sites),
        };
    }

    /// How many of these mutants one schema can hold, from the first on.
    pub fn capacity(source: &Source, mutants: &[&Mutant]) -> usize {
        match source.language {
            Language::Python => mutants.len(),
            _ => compiled::capacity(source, mutants),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn plain_sites(&self) -> &BTreeSet<usize> {
        &self.plain_sites
    }

    /// The mutants that are left, each by its position among those that the schema was given.
    pub fn selectors(&self) -> impl Iterator<Item = (usize, Selector)> {
        self.members.iter().map(|it| (it.number, it.selector))
    }

    /// Leaves out what a compiler's errors on these lines are about: mutants or, in a schema that
    /// has none, the probes of sites. Returns false if nothing could be left out.
    pub fn leave_out(&mut self, lines: &BTreeSet<usize>) -> bool {
        let before = (self.members.len(), self.plain_sites.len());
        let owners =
            Vec::from_iter(self.owners.iter().filter(|it| lines.contains(&it.0)).map(|it| it.1));
        if self.members.is_empty() {
            let site = |it: &Owner| if let Owner::Site(site) = it { Some(*site) } else { None };
            self.plain_sites.extend(owners.iter().filter_map(site));
        }
        let blamed = self.members.extract_if(.., |it| owners.contains(&Owner::Mutant(it.number)));
        let slips = BTreeSet::from_iter(blamed.map(|it| it.mutant.slip));
        // A compiler reports some errors only once in a function, and the next time at the next mutant.
        self.blamed_slips.extend(slips);
        let is_hopeless = |slip| {
            self.blamed_slips.iter().filter(|&&it| it == slip).count() >= FAILURES_TO_DROP_SLIP
        };
        self.members.retain(|it| !is_hopeless(it.mutant.slip));
        if self.members.len() == before.0 {
            self.leave_out_near(lines);
        }
        self.write();
        before != (self.members.len(), self.plain_sites.len())
    }

    /// Handles errors outside the mutants, such as Java's "missing return statement". From the
    /// functions that have them, it leaves out the mutants that can have an effect on other lines.
    /// If there are none, it leaves out all the mutants of those functions.
    fn leave_out_near(&mut self, lines: &BTreeSet<usize>) {
        let sites = &self.source.sites;
        let function_before = |line: &usize| {
            let mut earlier = self.owners.iter().rev().filter(|it| it.0 <= *line);
            earlier.find_map(|it| {
                if let Owner::Site(site) = it.1 { Some(sites[site].function) } else { None }
            })
        };
        let functions = BTreeSet::from_iter(lines.iter().filter_map(function_before));
        let is_near = |it: &Member<'_>| functions.contains(&sites[it.mutant.site].function);
        let reaches_further = |it: &Member<'_>| {
            let site = &sites[it.mutant.site];
            match site.role {
                Role::Statement => it.mutant.span.start == site.span.start,
                Role::Value => site.cast.is_none(),
                _ => false,
            }
        };
        let has_such = self.members.iter().any(|it| is_near(it) && reaches_further(it));
        self.members.retain(|it| !is_near(it) || (has_such && !reaches_further(it)));
    }
}
