//! The names that people and their tools give to a solution's helpers.

use std::fmt;

pub const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

#[derive(Clone, Copy)]
pub enum Role {
    Generator,
    Reference,
    Validator,
    Checker,
    Interactor,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

impl Role {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Generator => &["gen", "generator", "generate"],
            Self::Reference => {
                &["brute", "bruteforce", "bf", "naive", "slow", "good", "stupid", "correct"]
            }
            Self::Validator => &["validator"],
            Self::Checker => &["checker"],
            Self::Interactor => &["interactor"],
        }
    }
}

/// The titles of problems may start with these words, as in `good_numbers.cpp`.
const COMMON_WORDS: [&str; 4] = ["slow", "good", "correct", "generate"];

/// All its names are stems in lower case.
pub struct Names {
    /// The solution's, and then what is left of it as its endings go: `c_fast`, `c`.
    own: Vec<String>,
    /// Those of the other sources in the folder.
    others: Vec<String>,
}

/// What follows a word, if the word ends there: `gen2` and `gen_big`, but not `genius`.
fn after<'a>(stem: &'a str, word: &str) -> Option<&'a str> {
    let rest = stem.strip_prefix(word)?;
    (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim_start_matches(SEPARATORS))
}

impl Names {
    pub fn new(solution: &str, others: impl Iterator<Item = String>) -> Self {
        let stem = solution.to_lowercase();
        let starts = stem.rmatch_indices(SEPARATORS).map(|(at, _)| &stem[..at]);
        let own = [&*stem].into_iter().chain(starts).filter(|it| !it.is_empty()).map(String::from);
        Self { own: own.collect(), others: others.map(|it| it.to_lowercase()).collect() }
    }

    pub fn own(&self) -> &[String] {
        &self.own
    }

    /// How well a file's stem fits a role, from 0 for the best.
    pub fn rank(&self, stem: &str, role: Role) -> Option<usize> {
        let stem = stem.to_lowercase();
        let rest = |first: &str| Some(stem.strip_prefix(first)?.trim_start_matches(SEPARATORS));
        // `gen_c2` is for the problem C2, but `c_gen2` is a second generator.
        let is_whole = |rest: &str, name: &str| {
            rest.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with(SEPARATORS))
        };
        let is_for = |name: &String| {
            role.words().iter().any(|word| {
                rest(name).and_then(|it| after(it, word)).is_some()
                    || rest(word).is_some_and(|it| is_whole(it, name))
            })
        };
        let is_general = role
            .words()
            .iter()
            .any(|word| after(&stem, word).is_some_and(|it| self.is_variant(word, it)));
        self.own.iter().position(is_for).or(is_general.then_some(self.own.len()))
    }

    /// Whether the ending of a helper's name tells it from others of its kind, and names no problem.
    fn is_variant(&self, word: &str, ending: &str) -> bool {
        let letters = ending.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_title = COMMON_WORDS.contains(&word) && !["", "sol", "solution"].contains(&letters);
        !self.is_of_another(ending) && !is_title
    }

    /// Whether a name starts with that of another problem: a letter, or another source's stem.
    pub fn is_of_another(&self, name: &str) -> bool {
        let first = name.split(SEPARATORS).next().unwrap_or_default();
        first.trim_end_matches(|it: char| it.is_ascii_digit()).len() == 1
            || self.others.iter().any(|it| it == first || it == name)
    }
}
