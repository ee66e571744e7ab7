//! A hypothesis is a rule that the problem may have. This module holds one, and tests it on inputs.

use super::schema::Schema;
use crate::model::Model;
use crate::state::{State, Table};
use crate::syntax;

/// A quick check stops after this many evaluations, and then assumes that the rule holds.
pub const QUICK_STEPS: usize = 5000;
pub const ALL_STEPS: usize = 50_000_000;

/// How much support from the samples a rule needs if there is no validator. Rules that are common
/// in problems need less.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Prior {
    /// The rule is kept whenever the samples keep it.
    Assumed,
    /// Like `Usual`, but the rule is also kept if any sample breaks this stricter rule.
    Near(String),
    Usual,
    /// The rule is kept only if several samples break this stricter rule, which shows that its
    /// bound is reached.
    Reached(String),
    /// The rule is kept only if a quarter of the samples break this stricter rule.
    Often(String),
    #[default]
    Unusual,
    Rare,
    /// The rule is kept only if a validator confirms it.
    Unlikely,
}

/// What becomes of a rule that holds in a statement's few samples. A *possible* rule is kept by the
/// safest cases, and a suspect that breaks it says so. A *likely* rule is part of the format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WithFewSamples {
    /// Its support decides.
    #[default]
    BySupport,
    /// It is possible even without support, since a few samples cannot give it any.
    AtLeastPossible,
    /// It is never likely, since samples that are written by hand often keep it for no reason.
    AtMostPossible,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub text: String,
    /// The index in the schema of the last variable that the rule mentions.
    pub subject: usize,
    pub prior: Prior,
    pub with_few_samples: WithFewSamples,
    /// The rules without which this one has no meaning, such as the bounds of a graph's vertices.
    pub needs: Vec<String>,
    /// A rule that gives the least vertex or member. Only the test needs it, since a whole format
    /// has bounds for every variable.
    pub floor: String,
    /// The weaker rules that this one implies.
    pub implies: Vec<String>,
    /// `(other, gap)` if the rule says that the variable `subject` is at most the variable `other`
    /// minus `gap`. For `u < N`, that is N's index in the schema, and 1.
    pub ceiling: Option<(usize, i64)>,
}

pub struct Test(pub Model);

impl Test {
    /// `None` if the rules in `lines` are not valid for this schema.
    pub fn new(schema: &Schema, lines: &str) -> Option<Self> {
        let source = syntax::parse(&format!("{}{lines}\n", schema.kinds), &[]).ok()?;
        Model::for_checking(&source, true).ok().map(Self)
    }

    pub fn of(schema: &Schema, rule: &Rule) -> Option<Self> {
        Self::new(schema, &format!("{}\n{}\n{}", rule.floor, rule.needs.join("\n"), rule.text))
    }

    /// Evaluates with the values of `table`, which comes back unchanged.
    pub fn with_values<T>(&self, table: &mut Table, run: impl FnOnce(&mut State<'_>) -> T) -> T {
        let mut state = State { table: std::mem::take(table), open: 0, ..State::new(&self.0) };
        let result = run(&mut state);
        *table = state.table;
        result
    }

    /// Whether the rule holds in the input `table`. A rule that `steps` evaluations cannot decide
    /// is taken to hold.
    pub fn holds(&self, table: &mut Table, steps: usize) -> bool {
        self.with_values(table, |it| it.check(steps)).err().is_none_or(|it| it.is_undecided())
    }

    /// Whether even a quick check reads every row, as it does for a property such as `distinct`.
    pub fn reads_all(&self) -> bool {
        !self.0.properties.is_empty() || !self.0.takings.is_empty()
    }
}
