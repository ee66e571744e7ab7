//! One line for each solution of a problem.

use super::results::result_of;
use super::shown;
use super::stream::{BAD, GOOD, HEADING};
use crate::campaign::Summary;
use twinfall_core::text::grouped;

/// Nothing, unless several solutions were tried or one was expected to fail.
pub fn solutions(summaries: &[Summary]) -> String {
    let is_several = summaries.windows(2).any(|pair| pair[0].problem == pair[1].problem);
    if !is_several && !summaries.iter().any(|summary| summary.is_expected_to_fail) {
        return String::new();
    }
    let name = |summary: &Summary| shown(summary.candidate.name.as_bytes());
    let width = summaries
        .iter()
        .map(|it| name(it).chars().count())
        .max()
        .unwrap_or(0)
        .max("solution".len());
    let mut text = format!(
        "\n{HEADING}{:width$}  {:13}  {:8}  {:>9}  {:>9}{HEADING:#}\n",
        "solution", "result", "expected", "cases", "bytes"
    );
    for summary in summaries {
        let finding = summary.findings.first();
        let result = result_of(summary);
        let style = if summary.is_as_expected() && summary.error.is_none() { GOOD } else { BAD };
        let expected = if summary.is_expected_to_fail { "fail" } else { "pass" };
        let cases = grouped(summary.tally.cases + summary.stored_cases);
        let bytes = finding.map_or("-".into(), |it| grouped(it.failure.input.len() as u64));
        text += &format!(
            "{:width$}  {style}{result:13}{style:#}  {expected:8}  {cases:>9}  {bytes:>9}\n",
            name(summary)
        );
    }
    text
}
