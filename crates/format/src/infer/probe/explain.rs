//! Chooses a small set of hypotheses that explains why the validator rejected the inputs that it
//! did.

use super::{LARGE_BYTES, Prober};
use crate::infer::catalog;
use crate::infer::hypothesis::{Prior, QUICK_STEPS, Rule, Test};
use crate::infer::learned::{Domain, LearnedFormat, spelled};
use crate::infer::schema::Kind;
use crate::model::{self, Node, ROOT, bit};
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::syntax::Operator;
use itertools::{Itertools, izip};

const MAX_RULES: usize = 24;
const MAX_MEASURES: usize = 40;

pub struct Hypothesis {
    pub rule: Rule,
    test: Test,
    /// The indices of the rejected inputs that break the rule, in ascending order.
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
    pub text: String,
    subject: usize,
    /// The variables that the quantity is made of, and whether they are added and not multiplied.
    parts: (Vec<usize>, bool),
    /// The quantity is made of sizes, so only a large input can exceed its limit.
    pub is_of_sizes: bool,
    test: Test,
    node: Node,
    /// The quantity's greatest value in any accepted input.
    pub most: Option<Number>,
}

impl Measure {
    /// An upper bound of the quantity, from the bounds of its parts and of the counts that it is summed over.
    pub fn greatest(&self, learned: &LearnedFormat) -> Number {
        let ((parts, are_added), schema) = (&self.parts, &learned.schema);
        let high = |it: usize| learned.domains[it].range.high.clone();
        let join = |a: Number, b: Number| if *are_added { &a + &b } else { &a * &b };
        let own = parts.iter().map(|&it| high(it)).reduce(join).unwrap_or(Int(0));
        let model = schema.model();
        let mut block = model.vars[schema.names[self.subject].var].block;
        (0..self.text.matches("sum(").count()).fold(own, |total, _| {
            let counts = schema
                .names
                .iter()
                .positions(|it| model.blocks[block].count.vars & bit(it.var) != 0);
            // A count such as `2*N+1` is a few times its variable at most.
            let slack = Int(if model.blocks[block].count.var().is_some() { 1 } else { 8 });
            let rows = counts.map(high).fold(slack, |a, b| &a * &b);
            block = model.blocks[block].parent;
            &total * &rows
        })
    }

    pub fn of(&self, table: &mut Table, bytes: usize) -> Option<Number> {
        // Other quantities can exceed their limits in small inputs too, so large inputs need not be
        // measured.
        if bytes > LARGE_BYTES && !self.is_of_sizes && !self.text.starts_with("sum") {
            return None;
        }
        let value = self.test.with_values(table, |state| state.interval(&self.node));
        (value.low == value.high).then_some(value.low)
    }
}

pub fn measures(learned: &LearnedFormat) -> Vec<Measure> {
    let (schema, mut all) = (&learned.schema, Vec::new());
    let block = |number: usize| schema.model().vars[schema.names[number].var].block;
    let summed = |text: &str, number: usize| {
        let depth = schema.model().blocks[block(number)].path.count_ones() as usize - 1;
        let nested = |times| format!("{}{text}{}", "sum(".repeat(times), ")".repeat(times));
        Vec::from_iter((1..=depth).map(nested))
    };
    for (number, name) in schema.names.iter().enumerate().filter(|it| it.1.has_range()) {
        let x = &name.term;
        all.extend(summed(x, number).into_iter().map(|it| (!name.is_size, vec![number], it)));
        let is_beside = |&other: &usize| {
            block(other) == block(number)
                && schema.names[other].has_range()
                && (schema.names[other].kind != Kind::Length || name.is_size)
        };
        for other in (0..number).rev().filter(is_beside).take(2) {
            let (y, are_sizes) =
                (&schema.names[other].term, name.is_size && schema.names[other].is_size);
            let mut texts = vec![format!("{y}*{x}"), format!("{y} + {x}")];
            let more =
                if are_sizes { summed(&texts[0], number) } else { vec![format!("{x} - {y}")] };
            texts.extend(more);
            all.extend(texts.into_iter().map(|it| (!are_sizes, vec![other, number], it)));
        }
    }
    all.sort_by_key(|it| it.0);
    let measure = |(is_of_values, parts, text): (bool, Vec<usize>, String)| {
        let (subject, parts) = (*parts.last()?, (parts, text.contains(" + ")));
        let mut test = Test::new(schema, &format!("{text} <= 0"))?;
        let written = test.0.constraints.iter().find(|it| !it.is_implied)?;
        let model::Kind::Compare(_, sides) = written.node.kind.clone() else { return None };
        let node = test.0.extreme(sides[0].clone(), Operator::Max, bit(ROOT));
        Some(Measure { text, subject, parts, is_of_sizes: !is_of_values, test, node, most: None })
    };
    all.into_iter().filter_map(measure).take(MAX_MEASURES).collect()
}

impl Prober<'_> {
    /// Adds the hypotheses that the inputs so far suggest.
    pub(super) fn propose(&mut self) {
        let rules =
            catalog::rules(&self.learned, &Vec::from_iter(self.accepted.iter().map(|it| &it.0)));
        let (schema, first_new) = (&self.learned.schema, self.hypotheses.len());
        for rule in rules.into_iter().take_while(|_| !self.validator.is_stopped()) {
            if self.proposed.insert(format!("{} {:?}", rule.text, rule.needs))
                && let Some(test) = Test::of(schema, &rule)
                && self.accepted.iter_mut().all(|it| test.holds(&mut it.0, QUICK_STEPS))
            {
                self.hypotheses.push(Hypothesis { rule, test, broken_by: Vec::new() });
            }
        }
        let new = &mut self.hypotheses[first_new..];
        for (number, rejected) in self.rejected.iter().enumerate() {
            let text = rejected.text.as_ref().filter(|_| !new.is_empty());
            if let Some(mut table) = text.and_then(|it| schema.loose.plain_table(it)) {
                new.iter_mut().for_each(|it| it.note(number, &mut table));
            }
        }
    }

    /// For each rejected input, whether all of its values lie within the ranges and patterns
    /// learned so far. If so, only a rule can explain its rejection.
    fn within_domains(&self) -> Vec<bool> {
        let format = self.learned.without_rules().format();
        let is_within = |rejected: &super::Rejected| {
            let mut ranges =
                izip!(&rejected.ranges, &self.learned.domains, &self.learned.schema.names);
            let text = rejected.text.as_ref().zip(format.as_ref());
            ranges.all(|(own, Domain { range, .. }, name)| {
                !name.has_range() || (range.low <= own.low && own.high <= range.high)
            }) && text.is_none_or(|(text, format)| format.plain_table(text).is_some())
        };
        self.rejected.iter().map(is_within).collect()
    }

    /// The rule `measure <= limit` that explains the most unexplained inputs, and the indices of
    /// those inputs. The limit comes from the validator's source, and is the greatest that explains
    /// as many.
    fn limit_on(&self, number: usize, is_open: &[bool]) -> Option<(Rule, Vec<usize>)> {
        let Measure { text, subject, most, .. } = &self.measures[number];
        let limits = self.constants.iter().flat_map(|&it| [Int(it - 1), Int(it)]);
        let limits = limits.filter(|it| Some(it) >= most.as_ref());
        let tightest = limits.clone().min()?;
        let value = |at: usize| self.rejected[at].measures[number].as_ref();
        let is_above = |&at: &usize| is_open[at] && value(at) > Some(&tightest);
        let above = Vec::from_iter((0..is_open.len()).filter(is_above));
        let least = above.iter().filter_map(|&at| value(at)).min()?;
        let text = format!("{text} <= {}", spelled(&limits.filter(|it| it < least).max()?));
        Some((Rule { text, subject: *subject, ..Rule::default() }, above))
    }

    /// Chooses the rules again from scratch, by greedy set cover. Returns how many rejected inputs
    /// remain unexplained.
    pub(super) fn explain(&mut self) -> usize {
        self.propose();
        let within_domains = self.within_domains();
        let mut is_open = within_domains.clone();
        let (mut chosen, mut refused) = (Vec::<(Rule, Vec<usize>)>::new(), Vec::new());
        let mut learned = self.learned.without_rules();
        while chosen.len().max(refused.len()) < MAX_RULES && !self.validator.is_stopped() {
            let limits = (0..self.measures.len()).filter_map(|it| self.limit_on(it, &is_open));
            let limits = Vec::from_iter(limits);
            let alternatives = self.hypotheses.iter().map(|it| (&it.rule, &it.broken_by));
            let alternatives = alternatives.chain(limits.iter().map(|it| (&it.0, &it.1)));
            let worth = |&(rule, broken_by): &(&Rule, &Vec<usize>)| {
                let weight = match rule.prior {
                    Prior::Assumed | Prior::Near(_) | Prior::Usual => 10,
                    Prior::Reached(_) => 9,
                    _ => 8,
                };
                weight * broken_by.iter().filter(|&&it| is_open[it]).count()
            };
            // On a tie the first rule wins, because the catalog lists weaker rules first.
            let allowed = alternatives.filter(|it| !refused.contains(&it.0.text));
            let best = allowed.rev().max_by_key(worth).filter(|it| worth(it) > 0);
            let Some((rule, broken_by)) = best else { break };
            let mut stricter = learned.clone();
            stricter.add_rule(rule, self.rules());
            if stricter.format().is_none() || self.hard.contains(&rule.text) {
                refused.push(rule.text.clone());
                continue;
            }
            broken_by.iter().for_each(|&it| is_open[it] = false);
            chosen.push((rule.clone(), broken_by.clone()));
            learned = stricter;
        }
        // A rule that was chosen early is dropped if the later rules explain everything that it
        // does.
        for at in (0..chosen.len()).rev() {
            let explaining =
                |input| chosen.iter().filter(|it| it.1.binary_search(input).is_ok()).count();
            let is_shared = |input| explaining(input) > 1;
            if chosen[at].1.iter().filter(|&&it| within_domains[it]).all(is_shared) {
                chosen.remove(at);
            }
        }
        self.learned.rules.clear();
        chosen.sort_by_key(|it| (it.0.needs.is_empty(), it.0.subject));
        for (rule, _) in &chosen {
            self.learned.add_rule(rule, self.hypotheses.iter().map(|it| &it.rule));
        }
        let texts = self.learned.rules.iter().map(|it| &it.text);
        tracing::debug!("rules so far: {:?}", Vec::from_iter(texts));
        is_open.iter().filter(|&&it| it).count()
    }
}
