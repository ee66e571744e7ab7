//! Finds the numbers that a program's source names, such as a modulus, an infinity or an array's size.

use bigdecimal::{BigDecimal, ToPrimitive};
use std::collections::BTreeSet;

/// Smaller numbers are generated often enough without being listed.
const MIN_CONSTANT: i64 = 11;
const MAX_CONSTANTS: usize = 24;

/// The value of the numeric literal at the start of a text, and the rest of the text.
fn literal(text: &str) -> (Option<i64>, &str) {
    let is_part = |it: char| it.is_ascii_alphanumeric() || "._'".contains(it);
    let (word, rest) = text.split_at(text.find(|it| !is_part(it)).unwrap_or(text.len()));
    let word = word.replace(['_', '\''], "").to_lowercase();
    let word = word.trim_end_matches(['u', 'l', 'n']);
    let types = ["i32", "i64", "u32", "u64", "usize"];
    let word = types.iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word);
    let value = match word.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        // Parsing as a float first keeps a literal like `9e999999` from being expanded in full.
        None if word.parse::<f64>().is_ok_and(|it| (1.0..1e19).contains(&it)) => {
            word.parse::<BigDecimal>().ok().and_then(|it| it.to_i64())
        }
        None => None,
    };
    (value, rest)
}

/// A literal, or a power such as `10**5`, at the start of a text, and the rest of the text.
fn power(text: &str) -> (Option<i64>, &str) {
    let (base, rest) = literal(text);
    let sign = rest.trim_start_matches([' ', ')']);
    // In a comment or in checktestdata, `10^5` is a power. No program takes the exclusive or of 10.
    let after = sign.strip_prefix("**").or(sign.strip_prefix('^').filter(|_| base == Some(10)));
    let raised = after.map(|it| literal(it.trim_start())).and_then(|(exponent, after)| {
        Some((Some(base?.checked_pow(exponent?.try_into().ok()?)?), after))
    });
    raised.unwrap_or((base, rest))
}

/// Evaluates a simple expression such as `10**9 + 7` or `(1 << 20) - 1` at the start of a text, and
/// returns the rest of the text too.
fn expression(text: &str) -> (Option<i64>, &str) {
    type Apply = fn(i64, i64) -> Option<i64>;
    let operators: [(&str, Apply); 4] = [
        ("<<", |a, b| a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?)),
        ("*", i64::checked_mul),
        ("+", i64::checked_add),
        ("-", i64::checked_sub),
    ];
    let (mut value, mut rest) = power(text);
    for (sign, apply) in operators {
        if let Some(after) = rest.trim_start_matches([' ', ')']).strip_prefix(sign)
            && let (Some(operand), after) = power(after.trim_start_matches([' ', '(']))
            && let Some(result) = value.and_then(|it| apply(it, operand))
        {
            (value, rest) = (Some(result), after);
        }
    }
    (value, rest)
}

/// The largest integer constants in a program's source, in ascending order.
pub fn constants_in(source: &str) -> Vec<i64> {
    let (mut found, mut rest) = (BTreeSet::new(), source);
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    while let Some(start) = rest.find(is_word) {
        rest = &rest[start..];
        if rest.starts_with(|it: char| it.is_ascii_digit()) {
            let (value, after) = expression(rest);
            found.extend(value.filter(|&it| it >= MIN_CONSTANT));
            rest = after;
        } else {
            rest = rest.trim_start_matches(is_word);
        }
    }
    let skipped = found.len().saturating_sub(MAX_CONSTANTS);
    found.into_iter().skip(skipped).collect()
}
