//! Tries drafts of a format on the samples.

use crate::Format;

pub struct Checker<'a> {
    pub samples: &'a [Vec<u8>],
}

impl Checker<'_> {
    /// Says why a draft does not parse, or which sample breaks it.
    pub fn check(&self, draft: &str) -> Result<(), String> {
        let format = Format::parse_draft(draft).map_err(|_| "Not understood".to_owned())?;
        match self.samples.iter().position(|sample| format.validate(sample).is_err()) {
            Some(at) => Err(format!("Sample {} breaks this", at + 1)),
            None => Ok(()),
        }
    }
}

/// The numbers that lack a bound even when all the others have theirs.
pub fn unbounded<'a>(draft: &str, numbers: &[&'a str]) -> Vec<&'a str> {
    let parses_without = |left_out: &str| {
        let others = numbers.iter().filter(|name| **name != left_out);
        let bounds: String = others.map(|name| format!("-10^18 <= {name} <= 10^18\n")).collect();
        Format::parse(&format!("{draft}{bounds}")).is_ok()
    };
    if Format::parse(draft).is_ok() || !parses_without("") {
        return Vec::new();
    }
    numbers.iter().copied().filter(|name| !parses_without(name)).collect()
}
