//! Chooses the few hypotheses that explain why the validator rejected what it did.

use super::{LARGE_BYTES, Prober};
use crate::infer::catalog;
use crate::infer::hypothesis::{Prior, QUICK_STEPS, Rule, Test};
use crate::infer::outline::Kind;
use crate::infer::sketch::{Domain, Sketch, spelled};
use crate::model::{self, Node, ROOT, bit};
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::syntax::Operator;
use itertools::izip;

const MOST_RULES: usize = 24;
const MOST_MEASURES: usize = 40;

pub struct Hypothesis {
    pub rule: Rule,
    test: Test,
    /// The numbers of the rejected inputs that break it, in order.
    pub broken_by: Vec<usize>,
}

impl Hypothesis {
    pub fn holds(&self, table: &mut Table) -> bool {
        self.test.holds(table, QUICK_STEPS)
    }

    pub fn note(&mut self, number: usize, rejected: &mut Table) {
        if !self.holds(rejected) {
            self.broken_by.push(number);
        }
    }
}

/// A quantity such as `sum(N)` or `N*M`, which may have a limit of its own.
pub struct Measure {
    text: String,
    subject: usize,
    /// It is made of sizes, so only large inputs can pass its limit.
    pub is_of_sizes: bool,
    test: Test,
    node: Node,
    /// Its greatest value in an accepted input.
    pub most: Option<Number>,
}

impl Measure {
    fn new(sketch: &Sketch, subject: usize, text: String, is_of_sizes: bool) -> Option<Self> {
        let mut test = Test::new(&sketch.outline, &format!("{text} <= 0"))?;
        let written = test.0.constraints.iter().find(|it| !it.is_implied)?;
        let model::Kind::Compare(_, sides) = written.node.kind.clone() else { return None };
        let node = test.0.extreme(sides[0].clone(), Operator::Max, bit(ROOT));
        Some(Self { text, subject, is_of_sizes, test, node, most: None })
    }

    pub fn of(&self, table: &mut Table, bytes: usize) -> Option<Number> {
        // A limit on two values of one row shows in small inputs too.
        if bytes > LARGE_BYTES && !self.is_of_sizes && !self.text.starts_with("sum") {
            return None;
        }
        let value = self.test.with_values(table, |state| state.interval(&self.node));
        (value.low == value.high).then_some(value.low)
    }
}

pub fn measures(sketch: &Sketch) -> Vec<Measure> {
    let (outline, mut all) = (&sketch.outline, Vec::new());
    let scope = |number: usize| outline.model().slots[outline.names[number].slot].scope;
    let summed = |text: &str, number: usize| {
        let depth = outline.model().scopes[scope(number)].path.count_ones() as usize - 1;
        Vec::from_iter(
            (1..=depth).map(|times| format!("{}{text}{}", "sum(".repeat(times), ")".repeat(times))),
        )
    };
    for (number, name) in outline.names.iter().enumerate().filter(|it| it.1.has_range()) {
        let x = &name.term;
        all.extend(summed(x, number).into_iter().map(|it| (!name.is_size, number, it)));
        let is_beside = |&other: &usize| {
            scope(other) == scope(number)
                && outline.names[other].has_range()
                && (outline.names[other].kind != Kind::Length || name.is_size)
        };
        for other in (0..number).rev().filter(is_beside).take(2) {
            let (y, are_sizes) =
                (&outline.names[other].term, name.is_size && outline.names[other].is_size);
            let mut texts = vec![format!("{y}*{x}"), format!("{y} + {x}")];
            let more =
                if are_sizes { summed(&texts[0], number) } else { vec![format!("{x} - {y}")] };
            texts.extend(more);
            all.extend(texts.into_iter().map(|it| (!are_sizes, number, it)));
        }
    }
    all.sort_by_key(|it| it.0);
    let measure = |(is_of_values, subject, text): (bool, usize, String)| {
        Measure::new(sketch, subject, text, !is_of_values)
    };
    all.into_iter().filter_map(measure).take(MOST_MEASURES).collect()
}

impl Prober<'_> {
    /// Adds the hypotheses that the inputs so far suggest.
    pub(super) fn propose(&mut self) {
        let rules =
            catalog::rules(&self.sketch, &Vec::from_iter(self.accepted.iter().map(|it| &it.0)));
        let (outline, first_new) = (&self.sketch.outline, self.hypotheses.len());
        for rule in rules.into_iter().take_while(|_| !self.asker.is_stopped()) {
            if self.proposed.insert(format!("{} {:?}", rule.text, rule.needs))
                && let Some(test) = Test::of(outline, &rule)
                && self.accepted.iter_mut().all(|it| test.holds(&mut it.0, QUICK_STEPS))
            {
                self.hypotheses.push(Hypothesis { rule, test, broken_by: Vec::new() });
            }
        }
        let new = &mut self.hypotheses[first_new..];
        for (number, rejected) in self.rejected.iter().enumerate() {
            let text = rejected.text.as_ref().filter(|_| !new.is_empty());
            if let Some(mut table) = text.and_then(|it| outline.loose.plain_table(it)) {
                new.iter_mut().for_each(|it| it.note(number, &mut table));
            }
        }
    }

    /// For each rejected input, whether it lies within the domains, so that a rule must be the cause.
    fn puzzling(&self) -> Vec<bool> {
        let format = self.sketch.without_rules().format();
        let is_within = |rejected: &super::Rejected| {
            let mut ranges =
                izip!(&rejected.ranges, &self.sketch.domains, &self.sketch.outline.names);
            let text = rejected.text.as_ref().zip(format.as_ref());
            ranges.all(|(own, Domain { range, .. }, name)| {
                !name.has_range() || (range.low <= own.low && own.high <= range.high)
            }) && text.is_none_or(|(text, format)| format.plain_table(text).is_some())
        };
        self.rejected.iter().map(is_within).collect()
    }

    /// The limit of a measure that rules out the most of these inputs, as a rule with their numbers.
    /// It is a number from the validator's source, and the greatest that does as well.
    fn limit_on(&self, number: usize, is_open: &[bool]) -> Option<(Rule, Vec<usize>)> {
        let Measure { text, subject, most, .. } = &self.measures[number];
        let limits = self.constants.iter().flat_map(|&it| [Int(it - 1), Int(it)]);
        let limits = limits.filter(|it| Some(it) >= most.as_ref());
        let tightest = limits.clone().min()?;
        let value = |at: usize| self.rejected[at].measures[number].as_ref();
        let above = Vec::from_iter(
            (0..is_open.len()).filter(|&at| is_open[at] && value(at) > Some(&tightest)),
        );
        let least = above.iter().filter_map(|&at| value(at)).min()?;
        let text = format!("{text} <= {}", spelled(&limits.filter(|it| it < least).max()?));
        Some((Rule { text, subject: *subject, ..Rule::default() }, above))
    }

    /// Chooses the rules anew, greedily. Returns how many rejected inputs are left without an explanation.
    pub(super) fn explain(&mut self) -> usize {
        self.propose();
        let puzzling = self.puzzling();
        let (mut is_open, mut chosen, mut refused) =
            (puzzling.clone(), Vec::<(Rule, Vec<usize>)>::new(), Vec::new());
        let mut sketch = self.sketch.without_rules();
        while chosen.len() < MOST_RULES && refused.len() < MOST_RULES && !self.asker.is_stopped() {
            let limits = Vec::from_iter(
                (0..self.measures.len()).filter_map(|it| self.limit_on(it, &is_open)),
            );
            let rivals = self.hypotheses.iter().map(|it| (&it.rule, &it.broken_by));
            let rivals = rivals.chain(limits.iter().map(|it| (&it.0, &it.1)));
            let worth = |&(rule, broken_by): &(&Rule, &Vec<usize>)| {
                let weight = match rule.prior {
                    Prior::Assumed | Prior::Near(_) | Prior::Usual => 10,
                    Prior::Reached(_) => 9,
                    _ => 8,
                };
                weight * broken_by.iter().filter(|&&it| is_open[it]).count()
            };
            // Of equals the first wins, which is the weaker.
            let allowed = rivals.filter(|it| !refused.contains(&it.0.text));
            let best = allowed.rev().max_by_key(worth).filter(|it| worth(it) > 0);
            let Some((rule, broken_by)) = best else { break };
            let mut stricter = sketch.clone();
            stricter.add_rule(rule, self.hypotheses.iter().map(|it| &it.rule));
            if stricter.format().is_none() || self.hard.contains(&rule.text) {
                refused.push(rule.text.clone());
                continue;
            }
            broken_by.iter().for_each(|&it| is_open[it] = false);
            chosen.push((rule.clone(), broken_by.clone()));
            sketch = stricter;
        }
        // A rule that was chosen early may explain nothing that the later ones do not.
        for at in (0..chosen.len()).rev() {
            let explaining =
                |input| chosen.iter().filter(|it| it.1.binary_search(input).is_ok()).count();
            let is_shared = |input| explaining(input) > 1;
            if chosen[at].1.iter().filter(|&&it| puzzling[it]).all(is_shared) {
                chosen.remove(at);
            }
        }
        self.sketch.rules.clear();
        chosen.sort_by_key(|it| (it.0.needs.is_empty(), it.0.subject));
        for (rule, _) in &chosen {
            self.sketch.add_rule(rule, self.hypotheses.iter().map(|it| &it.rule));
        }
        tracing::debug!(
            "rules so far: {:?}",
            Vec::from_iter(self.sketch.rules.iter().map(|it| &it.text))
        );
        is_open.iter().filter(|&&it| it).count()
    }
}
