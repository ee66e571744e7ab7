//! What the code in use offers to the edits: its names, constants, moduli and texts.

use crate::expression::{Expression, Kind, value_of};
use crate::site::Site;
use crate::variables::{Variable, Variables};
use itertools::Itertools;
use std::collections::HashSet;

/// The moduli that contests use most.
pub const USUAL_MODULI: [i128; 2] = [998_244_353, 1_000_000_007];

pub struct Program<'a> {
    pub text: &'a str,
    pub variables: &'a Variables,
    /// The sites in use, each with its position among all sites.
    pub sites: Vec<(usize, &'a Site)>,
    /// For each variable, the offsets at which those sites name it.
    mentions: Vec<Vec<usize>>,
    /// The names that an assignment or an increment changes.
    pub changed: HashSet<&'a str>,
    /// The names and the large numbers by which something is reduced, or that are named like a modulus.
    pub moduli: Vec<&'a str>,
    pub numbers: Vec<&'a str>,
    pub texts: Vec<&'a str>,
}

impl<'a> Program<'a> {
    pub fn new(text: &'a str, variables: &'a Variables, sites: Vec<(usize, &'a Site)>) -> Self {
        let expressions =
            sites.iter().flat_map(|it| &it.1.expression).flat_map(Expression::all).collect_vec();
        let code = |it: &Expression| &text[it.span.clone()];
        let codes_of = |kinds: &[Kind]| {
            expressions
                .iter()
                .filter(|it| kinds.contains(&it.kind))
                .map(|it| code(it))
                .unique()
                .collect_vec()
        };
        let mut mentions = vec![Vec::new(); variables.all.len()];
        for name in expressions.iter().filter(|it| it.kind == Kind::Name) {
            let found = variables.position(code(name), name.span.start);
            found.into_iter().for_each(|it| mentions[it].push(name.span.start));
        }
        let changes =
            expressions.iter().filter(|it| [Kind::Assignment, Kind::Update].contains(&it.kind));
        let divisors = expressions.iter().filter(|it| ["%", "%="].contains(&it.operator(text)));
        let divisors = divisors.filter_map(|it| it.parts.last()).filter(|it| match it.kind {
            Kind::Name => true,
            _ => value_of(it, text).is_some_and(|it| it > 1000),
        });
        let is_modulus =
            |name: &&str| ["mod", "modulo", "modulus"].contains(&&*name.to_lowercase());
        let named = variables.all.iter().map(|it| &*it.name).filter(is_modulus);
        Self {
            text,
            variables,
            mentions,
            changed: changes.map(|it| code(&it.parts[0])).collect(),
            moduli: named.chain(divisors.map(code)).unique().collect(),
            numbers: codes_of(&[Kind::Number]),
            texts: codes_of(&[Kind::Text, Kind::Letter]),
            sites,
        }
    }

    /// Whether the code in use names a variable nowhere but in its declaration.
    pub fn is_unused(&self, variable: &Variable) -> bool {
        let at = self.variables.all.iter().position(|it| std::ptr::eq(it, variable));
        at.is_some_and(|at| self.mentions[at].iter().all(|&it| it == variable.declared_at))
    }

    /// The variables that code at this offset may name, the one that is named nearest first.
    pub fn variables_near(&self, offset: usize) -> Vec<&'a Variable> {
        let distance = |(at, it): (usize, &'a Variable)| {
            let is_visible = it.visible.contains(&offset)
                && self.variables.position(&it.name, offset) == Some(at);
            // A variable that nothing uses counts too, since it may be the one that was meant.
            let places = self.mentions[at].iter().chain([&it.declared_at]);
            Some((places.map(|it| it.abs_diff(offset)).min().filter(|_| is_visible)?, it))
        };
        let near = self.variables.all.iter().enumerate().filter_map(distance);
        near.sorted_by_key(|it| it.0).map(|it| it.1).collect()
    }
}
