//! Goes a little past what the samples show, one assumption at a time.

use super::guess::Guess;
use super::hypothesis::{ALL_STEPS, Rule, Test};
use super::patterns::Fit;
use super::sketch::{Sketch, ranges, spelled};
use crate::format::Format;
use crate::number::Number::{self, Int};

/// A format that is wider than the samples.
pub struct Assumption {
    /// For the log.
    pub name: String,
    /// From 0 on, the less likely it is to be true.
    pub doubt: u64,
    pub format: Format,
}

/// Something that an input needs in order to be valid, and that no sample shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// Such as "N may be 1".
    pub condition: String,
    /// The line of format that rules it out.
    pub rule: String,
}

fn condition_against(rule: &Rule) -> String {
    let words = Vec::from_iter(rule.text.split(' '));
    match words[..] {
        [name, "is", "distinct"] => format!("{name} may have equal values"),
        [x, "!=", y] | [y, "<", x] => format!(
            "{x} may be {}",
            if words[1] == "<" { format!("as small as {y}") } else { y.into() }
        ),
        [x, "<=", y] => format!("{x} may be above {y}"),
        _ => format!("`{}` need not hold", rule.text),
    }
}

impl Guess {
    fn sketches(&self, _constants: &[i64]) -> Vec<(String, Sketch)> {
        let mut all = vec![("seen".to_string(), self.sketch.clone())];
        let names = self.sketch.outline.names.iter().enumerate();
        let names = names.filter(|(number, it)| {
            it.has_range()
                && self.sketch.domains[*number].fit != Fit::List
                && !self.sketch.domains[*number].range.is_empty()
        });
        let mut larger = self.sketch.clone();
        for (number, name) in names {
            let seen = &self.sketch.domains[number].range;
            let kind = if self.is_size(number) {
                "size"
            } else if self.id_rule(number).is_some() {
                "id"
            } else {
                "value"
            };
            let mut with = |what: &str, low: &Number, high: &Number| {
                let mut sketch = self.sketch.clone();
                let range = &mut sketch.domains[number].range;
                (range.low, range.high) =
                    (low.min(&seen.low).clone(), high.max(&seen.high).clone());
                if *range != *seen {
                    all.push((format!("{kind}-{what} {}", name.term), sketch));
                }
            };
            with(
                if self.likely_least(number) == Int(1) { "one" } else { "unlikelyone" },
                &Int(1),
                &seen.high,
            );
            if name.term == name.text {
                with("zero", &Int(0), &seen.high);
            }
            if kind == "value" && seen.low.sign() >= 0 {
                with("negative", &-&seen.high, &seen.high);
            }
            if self.id_rule(number).is_none() {
                with("round", &seen.low, &self.likely_most(number));
                with("huge", &seen.low, &Int(if kind == "size" { 100_000 } else { 1_000_000_000 }));
                larger.domains[number].range.high = self.likely_most(number);
            }
        }
        all.push(("all-round".into(), larger));
        for rule in self
            .sketch
            .rules
            .iter()
            .filter(|rule| self.sketch.rules.iter().all(|it| !it.needs.contains(&rule.text)))
        {
            let mut sketch = self.sketch.clone();
            sketch.rules.retain(|it| it.text != rule.text);
            all.push((format!("drop {}", rule.text), sketch));
        }
        all
    }

    /// The likeliest first. `constants` are the numbers in the programs' sources.
    pub fn assumptions(&self, constants: &[i64], added: &[String]) -> Vec<Assumption> {
        let parse = |(name, sketch): (String, Sketch)| {
            let format =
                Format::parse_with(&self.with_ids_following(sketch).text(|_| None), added).ok()?;
            format.probe().is_ok().then_some(Assumption {
                doubt: u64::from(name != "seen"),
                name,
                format,
            })
        };
        self.sketches(constants).into_iter().filter_map(parse).collect()
    }

    /// Where an input goes beyond the samples.
    pub fn needs(&self, input: &[u8]) -> Vec<Need> {
        let (outline, mut needs) = (&self.sketch.outline, Vec::new());
        let Some(mut table) = outline.loose.table(input) else { return needs };
        for (number, own) in
            ranges(outline, &table).iter().enumerate().filter(|it| !it.1.is_empty())
        {
            let (name, seen) = (&outline.names[number], &self.sketch.domains[number].range);
            let mut add = |value: &Number, rule| {
                needs.push(Need {
                    condition: format!("{} may be {}", name.term, spelled(value)),
                    rule,
                })
            };
            if name.has_range() && own.low < seen.low {
                add(&own.low, format!("{} <= {}", spelled(&seen.low), name.term));
            } else if name.has_range()
                && own.high > seen.high
                && self.sketch.ceiling(number).is_none()
            {
                add(&own.high, format!("{} <= {}", name.term, spelled(&seen.high)));
            }
        }
        for rule in &self.sketch.rules {
            if Test::of(outline, rule).is_some_and(|it| !it.holds(&mut table, ALL_STEPS)) {
                needs.push(Need { condition: condition_against(rule), rule: rule.text.clone() });
            }
        }
        needs
    }
}
