//! Reads YAML as the Python libraries behind problemtools and BAPCtools do.
//!
//! They know merge keys (`<<`), integers of any size, and underscores in numbers, as in `1_000`.
//! A real number or a very large integer is kept as the text that was written, since constants and
//! arguments must lose no digit.

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::cell::RefCell;
use std::fmt;
use std::path::Path;
use twinfall_core::error::{Error, Result};
use yaml_serde::{Mapping, Value};

/// Parses a file's map of keys. Also gives the keys that occur twice, of which the last counts.
pub fn parse(text: &str, path: &Path) -> Result<(Mapping, Vec<String>)> {
    let repeated = RefCell::default();
    let read = |first_pass| {
        repeated.replace(Vec::new());
        Node { text, first_pass, repeated: &repeated }
            .deserialize(yaml_serde::Deserializer::from_str(text))
            .map_err(|cause| Error::file("read", path, cause))
    };
    // The parser gives a number's text only on request, so a first pass finds the numbers.
    let first_pass = read(None)?;
    let mut value = read(Some(&first_pass))?;
    merge(&mut value);
    match value {
        Value::Mapping(keys) => Ok((keys, repeated.take())),
        Value::Null => Ok(Default::default()),
        _ => Err(Error::file("read", path, "it must have keys and values, as in `name: value`")),
    }
}

/// A string, a number or a truth value, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    scalar(value)?.parse().ok()
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(scalar).collect(),
        other => scalar(other).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

/// Applies the merge keys, the innermost first. `Value::apply_merge` misses a merged map's own.
fn merge(value: &mut Value) {
    match value {
        Value::Sequence(items) => items.iter_mut().for_each(merge),
        Value::Mapping(keys) => {
            keys.values_mut().for_each(merge);
            let merged = match keys.shift_remove("<<") {
                Some(Value::Sequence(maps)) => maps,
                other => Vec::from_iter(other),
            };
            for (key, value) in merged.iter().filter_map(Value::as_mapping).flatten() {
                keys.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        _ => {}
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    text: &'a str,
    /// This node as the first pass has read it.
    first_pass: Option<&'a Value>,
    repeated: &'a RefCell<Vec<String>>,
}

impl Node<'_> {
    /// Whether `part`, which the parser has borrowed from the text, follows a quote there.
    fn is_quoted(&self, part: &str) -> bool {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.text.get(..start).is_none_or(|before| before.ends_with(['"', '\'']))
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        match self.first_pass {
            Some(value) if value.is_f64() => parser.deserialize_str(self),
            _ => parser.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Value, E> {
        let digits = text.replace('_', "");
        let is_number = text.trim_start_matches(['-', '+']).starts_with(|it: char| it.is_numeric())
            && digits.parse::<f64>().is_ok()
            && !self.is_quoted(text);
        Ok(if is_number { digits.into() } else { text.into() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        loop {
            let first_pass = self.first_pass.and_then(|it| it.get(items.len()));
            let Some(item) = access.next_element_seed(Self { first_pass, ..self })? else {
                return Ok(Value::Sequence(items));
            };
            items.push(item);
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut keys = Mapping::new();
        while let Some(key) = access.next_key::<String>()? {
            let first_pass = self.first_pass.and_then(|it| it.get(&key));
            let value = access.next_value_seed(Self { first_pass, ..self })?;
            if keys.insert(key.as_str().into(), value).is_some() {
                self.repeated.borrow_mut().push(key);
            }
        }
        Ok(Value::Mapping(keys))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Mapping {
        parse(text, "a.yaml".as_ref()).unwrap().0
    }

    #[test]
    fn a_number_loses_its_underscores_and_none_of_its_digits() {
        let huge = format!("{}7", "9".repeat(60));
        let keys = parsed(&format!(
            "a: [2_000, -1_0.5, '2_000', a_1, 1_a, 0x10, 36893488147419103233, {huge}, 1e-6, 0.10]"
        ));
        assert_eq!(
            words(&keys["a"]).join(" "),
            format!("2000 -10.5 2_000 a_1 1_a 16 36893488147419103233 {huge} 1e-6 0.10")
        );
    }

    #[test]
    fn merge_keys_are_followed_through_several_maps() {
        let keys = parsed("a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2}\nc: {<<: [*b, {y: 3, z: 3}]}");
        assert_eq!(["x", "y", "z"].map(|it| number(&keys["c"][it]).unwrap()), [1.0, 2.0, 3.0]);
    }

    #[test]
    fn a_repeated_key_is_named_and_an_empty_file_has_no_keys() {
        let (keys, repeated) = parse("a: 1\na: 2", "a.yaml".as_ref()).unwrap();
        assert_eq!((number(&keys["a"]), repeated), (Some(2.0), vec!["a".into()]));
        assert!(parsed("").is_empty() && parsed("# nothing\n").is_empty());
    }
}
