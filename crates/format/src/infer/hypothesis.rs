//! A line of format that may be a rule of the problem, and its test.

use super::outline::Outline;
use crate::model::Model;
use crate::state::{State, Table};
use crate::syntax;

/// A quick check stops after so many evaluations, and then takes the rule to hold.
pub const QUICK_STEPS: usize = 5000;
pub const ALL_STEPS: usize = 50_000_000;

/// How much evidence a rule needs, where no validator can be asked.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Prior {
    /// None: it is kept if it holds.
    Assumed,
    /// As `Usual`, but it is enough that this stricter rule fails.
    Near(String),
    Usual,
    /// As `Usual`, and several inputs must break this stricter rule.
    Reached(String),
    /// As `Usual`, and a quarter of the inputs must break this stricter rule.
    Often(String),
    #[default]
    Unusual,
    Rare,
    /// Only a validator's word will do.
    Unlikely,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub text: String,
    /// The number of the last name that it is about.
    pub subject: usize,
    pub prior: Prior,
    /// The lines without which it has no meaning, such as the bounds of a graph's vertices.
    pub needs: Vec<String>,
    /// The least vertex or member, as a rule. Only the test needs it, since a format has all bounds.
    pub floor: String,
    /// The rules that it makes needless.
    pub implies: Vec<String>,
    /// It says that its subject is at most this other name, less this gap.
    pub ceiling: Option<(usize, i64)>,
}

pub struct Test(pub Model);

impl Test {
    /// `None` if the lines make no sense for this outline.
    pub fn new(outline: &Outline, lines: &str) -> Option<Self> {
        let source = syntax::parse(&format!("{}{lines}\n", outline.kinds), &[]).ok()?;
        Model::for_checking(&source, true).ok().map(Self)
    }

    pub fn of(outline: &Outline, rule: &Rule) -> Option<Self> {
        Self::new(outline, &format!("{}\n{}\n{}", rule.floor, rule.needs.join("\n"), rule.text))
    }

    /// Evaluates with the values of `table`, which comes back unchanged.
    pub fn with_values<T>(&self, table: &mut Table, run: impl FnOnce(&mut State<'_>) -> T) -> T {
        let mut state = State { table: std::mem::take(table), open: 0, ..State::new(&self.0) };
        let result = run(&mut state);
        *table = state.table;
        result
    }

    /// A rule that `steps` evaluations cannot decide is taken to hold.
    pub fn holds(&self, table: &mut Table, steps: usize) -> bool {
        self.with_values(table, |it| it.check(steps)).err().is_none_or(|it| it.is_undecided())
    }

    /// Whether even a quick check reads all rows.
    pub fn reads_all(&self) -> bool {
        !self.0.properties.is_empty() || !self.0.takings.is_empty()
    }
}
