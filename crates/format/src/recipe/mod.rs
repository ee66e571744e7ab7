//! Recipes, with which `twinfall slowest` searches for a slow input.
//!
//! A recipe selects a shape for each way in which a format's inputs can differ, such as "A is
//! sorted; N is at its greatest", and its input can be built at any scale. The plain recipe selects
//! every default, and gives a random input at the limits.

mod changes;
mod copies;
mod dimensions;
mod scale;

pub use changes::MAX_CHANGED_BYTES;
pub use copies::Copies;
pub use scale::{Scale, ScaledQuantity};

use crate::format::Format;
use crate::generate::follow_recipe;
use crate::generate::selection::Aspect;
use crate::model::members;
use crate::number::Number;
use dimensions::Dimensions;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::iter::zip;
use twinfall_core::choice::Choices;
use twinfall_core::interrupt;

const MAX_ATTEMPTS: u64 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// For each dimension, such as the order of the list `A`, the index of the selected option,
    /// such as "is sorted".
    options: Vec<usize>,
    /// Decides everything that the options leave to chance.
    seed: u64,
}

/// The recipes of one format.
pub struct Recipes<'a> {
    format: &'a Format,
    dimensions: Dimensions,
    /// The numbers in the programs' sources.
    constants: &'a [i64],
    /// The results of `full_sizes`, by the options that they depend on.
    full_sizes: Mutex<HashMap<Vec<usize>, Vec<Option<Number>>>>,
}

impl<'a> Recipes<'a> {
    pub fn new(format: &'a Format, constants: &'a [i64]) -> Self {
        let dimensions = Dimensions::of(&format.model);
        Self { format, dimensions, constants, full_sizes: Mutex::default() }
    }

    pub fn plain(&self, seed: u64) -> Recipe {
        Recipe { options: vec![0; self.dimensions.all.len()], seed }
    }

    /// Sets the options of some dimensions. An option that then has no effect goes back to its
    /// default, so that equal inputs have equal recipes.
    fn with(&self, recipe: &Recipe, changes: impl IntoIterator<Item = (usize, usize)>) -> Recipe {
        let mut recipe = recipe.clone();
        changes.into_iter().for_each(|(at, option)| recipe.options[at] = option);
        for at in 0..recipe.options.len() {
            if self.dimensions.has_no_effect(at, &recipe.options) {
                recipe.options[at] = 0;
            }
        }
        recipe
    }

    /// Sets an option in every dimension that has the same options, so that all words get one period.
    fn with_all_alike(&self, recipe: &Recipe, at: usize, option: usize) -> Recipe {
        let all = &self.dimensions.all;
        let is_alike = |&other: &usize| all[other].options == all[at].options;
        self.with(recipe, (0..all.len()).filter(is_alike).map(|it| (it, option)))
    }

    /// The recipes that put one half of the single positions at their least, and leave the other half
    /// at their greatest. With `x1 y1 x2 y2` in a grid, that gives the longest way from start to goal.
    fn opposite_corners(&self, plain: &Recipe) -> Vec<Recipe> {
        let (model, all) = (&self.format.model, &self.dimensions.all);
        let is_position = |&at: &usize| {
            let var = all[at].var;
            all[at].aspect == Aspect::Number
                && !scale::is_scalable_size(model, var)
                && model.varying(var).any(|it| members(it.node.vars).any(|other| other < var))
        };
        let positions = Vec::from_iter((0..all.len()).filter(is_position));
        let (first, second) = positions.split_at(positions.len() / 2);
        let least = |half: &[usize]| self.with(plain, half.iter().map(|&at| (at, 1)));
        if first.len() < 2 { Vec::new() } else { vec![least(first), least(second)] }
    }

    /// The recipes that differ from the plain one by one shape, the most promising first.
    pub fn sweep(&self, seed: u64) -> Vec<Recipe> {
        let (plain, all) = (self.plain(seed), &self.dimensions.all);
        let mut sweep = self.opposite_corners(&plain);
        for option in 1..all.iter().map(|it| it.options.len()).max().unwrap_or(0) {
            for at in (0..all.len()).filter(|&it| option < all[it].options.len()) {
                let alone = self.with(&plain, [(at, option)]);
                for recipe in [alone, self.with_all_alike(&plain, at, option)] {
                    if recipe != plain && !sweep.contains(&recipe) {
                        sweep.push(recipe);
                    }
                }
            }
        }
        sweep
    }

    /// Makes a few random changes. Half of them change all dimensions of one variable, because a
    /// slow input often needs several together, such as a path and its labels.
    pub fn vary(&self, recipe: &Recipe, choices: &mut Choices<'_>) -> Recipe {
        let (all, mut recipe) = (&self.dimensions.all, recipe.clone());
        for _ in 0..if all.is_empty() { 0 } else { choices.pick(&[1, 1, 2, 2, 3, 5]) } {
            let at = choices.below(all.len());
            let (way, option) = (choices.below(4), choices.below(all[at].options.len()));
            let related = (0..all.len()).filter(|&it| all[it].var == all[at].var);
            recipe = match way {
                0 if all[at].aspect != Aspect::Number => self.with_all_alike(&recipe, at, option),
                1 | 2 => self.with(&recipe, related.map(|it| (it, self.draw_option(it, choices)))),
                _ => self.with(&recipe, [(at, option)]),
            };
        }
        if choices.chance(1, 4) || all.is_empty() {
            recipe.seed = choices.draw(u64::MAX);
        }
        recipe
    }

    /// Earlier options are likelier.
    fn draw_option(&self, at: usize, choices: &mut Choices<'_>) -> usize {
        let count = self.dimensions.all[at].options.len();
        let first = choices.below(count);
        if choices.chance(1, 2) { first.min(choices.below(count)) } else { first }
    }

    /// A recipe that takes each variable's options from one of two other recipes.
    pub fn cross(&self, [a, b]: [&Recipe; 2], choices: &mut Choices<'_>) -> Recipe {
        let is_from_b = Vec::from_iter(self.format.model.vars.iter().map(|_| choices.chance(1, 2)));
        let taken = (0..b.options.len()).filter(|&at| is_from_b[self.dimensions.all[at].var]);
        self.with(a, taken.map(|at| (at, b.options[at])))
    }

    /// The same shapes in as few tests as the format allows. Under a bound on the sum of the sizes,
    /// that is the worst case for any work that grows faster than the size.
    pub fn with_one_test(&self, recipe: &Recipe) -> Recipe {
        let counts = self.dimensions.all.iter().enumerate().filter(|(_, it)| {
            it.aspect == Aspect::Number && scale::counts_tests(&self.format.model, it.var)
        });
        self.with(recipe, counts.map(|(at, _)| (at, 0)))
    }

    /// Tries the default of each dimension in turn, and keeps it if `accepts` does.
    pub fn simplify<E>(
        &self,
        recipe: &Recipe,
        mut accepts: impl FnMut(&Recipe) -> Result<bool, E>,
    ) -> Result<Recipe, E> {
        let mut best = recipe.clone();
        for at in 0..best.options.len() {
            let simpler = self.with(&best, [(at, 0)]);
            if simpler != best && accepts(&simpler)? {
                best = simpler;
            }
        }
        Ok(best)
    }

    /// Says how the recipe differs from the plain one, as a part of a sentence.
    pub fn describe(&self, recipe: &Recipe) -> String {
        let phrases = self.dimensions.phrases(&self.format.model, &recipe.options);
        if phrases.is_empty() { "a random input at the limits".into() } else { phrases.join("; ") }
    }

    /// The value of each size at full scale. Sizes that share a bound divide it here, once, so that
    /// they keep their proportions at any scale.
    fn full_sizes(&self, recipe: &Recipe) -> Vec<Option<Number>> {
        let model = &self.format.model;
        let options = zip(&recipe.options, &self.dimensions.all)
            .map(|(&option, it)| if it.aspect == Aspect::Number { option } else { 0 });
        let options = Vec::from_iter(options);
        if let Some(sizes) = self.full_sizes.lock().get(&options) {
            return sizes.clone();
        }
        let to_find = (0..model.vars.len()).filter(|&it| scale::is_scalable_size(model, it));
        let mut selection = self.dimensions.select(&options);
        selection.sizes_to_find = Some(to_find.collect());
        follow_recipe(model, &mut Choices::seeded(0, 0), &[], &mut selection);
        // An interrupt may have ended the build before it reached all sizes.
        if !interrupt::requested() {
            self.full_sizes.lock().insert(options, selection.sizes.clone());
        }
        selection.sizes
    }

    /// The largest quantity that a scale changes. `None` if the recipe's inputs hardly differ in size.
    pub fn scaled_quantity(&self, recipe: &Recipe) -> Option<ScaledQuantity> {
        scale::scaled_quantity(&self.format.model, &self.full_sizes(recipe))
    }

    /// Builds a valid input, unless the recipe conflicts with a rule.
    pub fn make(&self, recipe: &Recipe, scale: Scale) -> Option<Vec<u8>> {
        let (model, mut selection) = (&self.format.model, self.dimensions.select(&recipe.options));
        scale.apply(model, &self.full_sizes(recipe), &mut selection);
        let attempt = |attempt| {
            let choices = &mut Choices::seeded(recipe.seed, attempt);
            let text = follow_recipe(model, choices, self.constants, &mut selection)?;
            self.format.is_readable(&text).then_some(text)
        };
        self.format.written((0..MAX_ATTEMPTS).find_map(attempt)?)
    }
}
