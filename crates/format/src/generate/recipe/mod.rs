//! Recipes: a pick for each trait of a format, which can be built at any size.
//!
//! The first option of each trait is the plain one, so the plain recipe is a random input at the limits.

mod amounts;
mod collisions;
mod follow;
mod lists;
mod networks;
mod pairs;
mod spellings;
mod traits;

pub use amounts::{Lead, Scale};
pub use follow::Follower;
pub use spellings::{Place, Spell};

use super::{Effort, make};
use crate::format::Format;
use crate::number::Number;
use foldhash::HashMap;
use std::sync::{Mutex, PoisonError};
use traits::{Kind, Traits};
use twinfall_core::choice::Choices;

const ATTEMPTS: u64 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// For each trait, the number of an option.
    picks: Vec<usize>,
    /// Decides all that the picks leave to chance.
    seed: u64,
}

/// The recipes of one format.
pub struct Recipes<'a> {
    format: &'a Format,
    traits: Traits,
    /// The numbers in the programs' sources.
    constants: &'a [i64],
    /// For the picks of amounts, the value that each size has at the limits.
    peaks: Mutex<HashMap<Vec<usize>, Vec<Option<Number>>>>,
}

impl<'a> Recipes<'a> {
    pub fn new(format: &'a Format, constants: &'a [i64]) -> Self {
        Self { format, traits: Traits::of(&format.model), constants, peaks: Mutex::default() }
    }

    pub fn plain(&self, seed: u64) -> Recipe {
        Recipe { picks: vec![0; self.traits.all.len()], seed }
    }

    /// Takes back the picks that others make idle, so that equal inputs have equal recipes.
    fn tidied(&self, mut recipe: Recipe) -> Recipe {
        for at in 0..recipe.picks.len() {
            if self.traits.is_idle(at, &recipe.picks) {
                recipe.picks[at] = 0;
            }
        }
        recipe
    }

    fn with(&self, recipe: &Recipe, picks: impl IntoIterator<Item = (usize, usize)>) -> Recipe {
        let mut recipe = recipe.clone();
        picks.into_iter().for_each(|(at, pick)| recipe.picks[at] = pick);
        self.tidied(recipe)
    }

    /// The recipe with this option for a trait and for all of its like, such as all words of one period.
    fn with_theme(&self, recipe: &Recipe, at: usize, pick: usize) -> Recipe {
        let all = &self.traits.all;
        let is_like = |&other: &usize| all[other].options == all[at].options;
        self.with(recipe, (0..all.len()).filter(is_like).map(|it| (it, pick)))
    }

    /// The recipes that are one step from the plain one, the most promising first.
    pub fn sweep(&self, seed: u64) -> Vec<Recipe> {
        let (plain, all, mut sweep) = (self.plain(seed), &self.traits.all, Vec::new());
        for pick in 1..all.iter().map(|it| it.options.len()).max().unwrap_or(0) {
            for at in (0..all.len()).filter(|&it| pick < all[it].options.len()) {
                for recipe in [self.with(&plain, [(at, pick)]), self.with_theme(&plain, at, pick)] {
                    if recipe != plain && !sweep.contains(&recipe) {
                        sweep.push(recipe);
                    }
                }
            }
        }
        sweep
    }

    /// A recipe with a few changes. Most traps need some traits of one name together, and a size to match.
    pub fn vary(&self, recipe: &Recipe, choices: &mut Choices<'_>) -> Recipe {
        let (all, mut recipe) = (&self.traits.all, recipe.clone());
        for _ in 0..if all.is_empty() { 0 } else { choices.pick(&[1, 1, 2, 2, 3, 5]) } {
            let at = choices.below(all.len());
            let (way, pick) = (choices.below(4), choices.below(all[at].options.len()));
            let own = (0..all.len()).filter(|&it| all[it].var == all[at].var);
            recipe = match way {
                0 if all[at].kind != Kind::Amount => self.with_theme(&recipe, at, pick),
                1 | 2 => self.with(&recipe, own.map(|it| (it, self.any_pick(it, choices)))),
                _ => self.with(&recipe, [(at, pick)]),
            };
        }
        if choices.chance(1, 4) || all.is_empty() {
            recipe.seed = choices.draw(u64::MAX);
        }
        recipe
    }

    /// The earlier options are the likelier.
    fn any_pick(&self, at: usize, choices: &mut Choices<'_>) -> usize {
        let count = self.traits.all[at].options.len();
        let first = choices.below(count);
        if choices.chance(1, 2) { first.min(choices.below(count)) } else { first }
    }

    /// A recipe that has the traits of each name from one of two others.
    pub fn cross(&self, [a, b]: [&Recipe; 2], choices: &mut Choices<'_>) -> Recipe {
        let is_from_b = Vec::from_iter(self.format.model.vars.iter().map(|_| choices.chance(1, 2)));
        let taken = (0..b.picks.len()).filter(|&at| is_from_b[self.traits.all[at].var]);
        self.with(a, taken.map(|at| (at, b.picks[at])))
    }

    /// The recipe with one trait made plain, for each trait in turn, for as long as `keeps` accepts that.
    pub fn simplify<E>(
        &self,
        recipe: &Recipe,
        mut keeps: impl FnMut(&Recipe) -> Result<bool, E>,
    ) -> Result<Recipe, E> {
        let mut best = recipe.clone();
        for at in 0..best.picks.len() {
            let simpler = self.with(&best, [(at, 0)]);
            if simpler != best && keeps(&simpler)? {
                best = simpler;
            }
        }
        Ok(best)
    }

    /// What is not plain about it, as a part of a sentence.
    pub fn describe(&self, recipe: &Recipe) -> String {
        let phrases = self.traits.phrases(&self.format.model, &recipe.picks);
        if phrases.is_empty() { "a random input at the limits".into() } else { phrases.join("; ") }
    }

    /// Makes sizes that share a bound divide it at the limits, so that any scale keeps their proportions.
    fn peaks(&self, recipe: &Recipe) -> Vec<Option<Number>> {
        let amounts = recipe.picks.iter().zip(&self.traits.all);
        let picks =
            Vec::from_iter(amounts.map(|it| if it.1.kind == Kind::Amount { *it.0 } else { 0 }));
        let known = || self.peaks.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(peaks) = known().get(&picks) {
            return peaks.clone();
        }
        let mut follower = Follower::seeking_peaks(&self.traits, &picks);
        let choices = &mut Choices::seeded(0, 0);
        // The draft ends as soon as each size has a value.
        let _ = make(
            &self.format.model,
            &mut follower.chooser(&self.format.model, choices, &[]),
            Effort::FULL,
        );
        known().insert(picks, follower.amounts.clone());
        follower.amounts
    }

    /// What a scale is a scale of. `None` if all inputs of the recipe are about equally large.
    pub fn lead(&self, recipe: &Recipe) -> Option<Lead> {
        amounts::lead(&self.format.model, &self.peaks(recipe))
    }

    /// A valid input, unless the recipe goes against a rule.
    pub fn make(&self, recipe: &Recipe, scale: Scale) -> Option<Vec<u8>> {
        let (model, peaks) = (&self.format.model, self.peaks(recipe));
        let attempt = |attempt| {
            let mut follower =
                Follower::new(&self.traits, &recipe.picks, amounts::scaled(model, &peaks, scale));
            let choices = &mut Choices::seeded(recipe.seed, attempt);
            let chooser = &mut follower.chooser(model, choices, self.constants);
            make(model, chooser, Effort::FULL).ok().filter(|it| self.format.is_readable(&it.text))
        };
        self.format.written((0..ATTEMPTS).find_map(attempt)?.text)
    }
}
