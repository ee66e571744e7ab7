//! Which of a format's bounds a set of inputs reaches.

use crate::format::Format;
use crate::model::{Role, bit};
use crate::number::Number;
use crate::value::Value;

impl Format {
    /// Each bound that no input reaches, in words. `None` if an input does not fit the layout.
    /// The upper bounds on the `guessed` lines of its text do not count.
    pub fn unreached_bounds(
        &self,
        inputs: impl Iterator<Item = Vec<u8>>,
        guessed: &[usize],
    ) -> Option<Vec<String>> {
        let mut spans: Vec<Option<(Number, Number)>> = vec![None; self.model.slots.len()];
        for input in inputs {
            for (span, values) in spans.iter_mut().zip(&self.table(&input)?.values) {
                for value in values.iter().filter(|it| !matches!(it, Value::Absent)) {
                    let measure = value.number().cloned().unwrap_or_else(|| value.magnitude());
                    let (least, most) =
                        span.get_or_insert_with(|| (measure.clone(), measure.clone()));
                    if measure < *least {
                        *least = measure;
                    } else if measure > *most {
                        *most = measure;
                    }
                }
            }
        }
        let mut unreached = Vec::new();
        for (slot, (info, span)) in self.model.slots.iter().zip(spans).enumerate() {
            // A bound that follows from another name's is that name's to reach.
            let is_own = info.is_size || (info.steady.is_empty() && info.varying.is_empty());
            let is_fixed = info.patterns.iter().any(|it| it.pattern.fixed_by().is_some());
            let is_measured = matches!(info.role, Role::Word | Role::Length) && is_own && !is_fixed;
            let Some((least, most)) = span.filter(|_| is_measured) else { continue };
            let mut constraints =
                self.model.constraints.iter().filter(|it| it.node.slots & bit(slot) != 0);
            let is_open = info.range.high == Number::Infinity
                || constraints.any(|it| guessed.contains(&self.model.rules[it.rule].1.line));
            let ends = [
                (least > info.range.low, &info.range.low, "least", least),
                (most < info.range.high && !is_open, &info.range.high, "greatest", most),
            ];
            for (_, bound, end, seen) in ends.into_iter().filter(|it| it.0) {
                let name =
                    if info.is_text { self.model.measure_of(slot) } else { info.name.clone() };
                let [bound, seen] = [bound.clone(), seen].map(Value::Number);
                unreached.push(format!("{name} = {bound} (the {end} is {seen})"));
            }
        }
        Some(unreached)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bound_of_its_own_that_no_input_has_is_named() {
        let format =
            Format::parse("N\nA[N]\nP[N]\n1 <= N <= 3\n-5 <= A <= 9\n1 <= P <= N").unwrap();
        let unreached =
            |inputs: &[&str]| format.unreached_bounds(inputs.iter().map(|&it| it.into()), &[]);
        assert_eq!(
            unreached(&["1\n9\n1\n", "2\n-4 0\n2 2\n"]).unwrap(),
            ["N = 3 (the greatest is 2)", "A = -5 (the least is -4)"]
        );
        assert_eq!(unreached(&["1\n9\n1\n", "x"]), None);
        let but_line_4 = format.unreached_bounds([Vec::from("1\n-5\n1\n")].into_iter(), &[4]);
        assert_eq!(but_line_4.unwrap(), ["A = 9 (the greatest is -5)"]);
    }
}
