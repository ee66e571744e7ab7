//! An audit, for a person to read.

use super::results::result_of;
use super::stream::section;
use super::{shown, table};
use crate::audit::{Audit, Row};
use crate::engine::Summary;
use crate::evidence::Outcome;
use crate::words::listed;
use itertools::Itertools;
use twinfall_core::text::counted;

pub const COLUMNS: [&str; 5] = ["solution", "expected", "tests", "seconds", "search"];

fn search_of<'a>(row: &Row, summaries: &'a [Summary]) -> Option<&'a Summary> {
    summaries.iter().find(|it| it.candidate.name == row.name)
}

/// The result of the search against a solution, such as `wrong-answer`. `None` if there was no
/// search, or if it could judge no case.
pub fn search_result(row: &Row, summaries: &[Summary]) -> Option<String> {
    let is_empty =
        |it: &Summary| it.tally.cases + it.added_cases() == 0 && it.outcome() <= Outcome::Unchecked;
    search_of(row, summaries).filter(|it| !is_empty(it)).map(result_of)
}

fn within(row: &Row) -> String {
    let groups = Some(&row.standing.groups).filter(|it| !it.is_empty());
    groups.map(|it| format!(" within {}", listed(it))).unwrap_or_default()
}

/// The verdict of the first test that fails, or `pass`.
pub fn tests_of(row: &Row) -> String {
    row.standing.failure.as_ref().map_or("pass".into(), |it| it.1.to_string())
}

pub fn outcome(row: &Row, summaries: &[Summary]) -> Outcome {
    let searched =
        search_of(row, summaries).map(Summary::outcome).filter(|&it| it != Outcome::Unchecked);
    searched.unwrap_or(Outcome::Pass).max(row.standing.outcome())
}

/// What is wrong with a solution, as the end of a sentence.
fn complaint(row: &Row, summaries: &[Summary]) -> Option<String> {
    let found = search_of(row, summaries).and_then(|it| it.failures.first()).map(|finding| {
        let (verdict, within) = (finding.evidence.verdict, within(row));
        let bytes = counted(finding.evidence.input.len() as u64, "byte");
        let place =
            finding.path.as_ref().map(|it| format!(", {}", it.display())).unwrap_or_default();
        format!("the tests miss a {verdict}{within} on {bytes}{place}")
    });
    let doubt = if row.standing.is_unsure { ", but some tests are left out" } else { "" };
    let objection = row.standing.objection.iter().map(|it| format!("{it}{doubt}"));
    objection.chain(found).reduce(|all, it| format!("{all}; {it}"))
}

pub fn cells(row: &Row, summaries: &[Summary]) -> [String; 5] {
    let tests = match row.standing.groups.len() {
        count @ 1.. if row.standing.failure.is_some() => {
            format!("pass in {}", counted(count as u64, "group"))
        }
        _ => tests_of(row),
    };
    let search = search_result(row, summaries).unwrap_or("-".into());
    let seconds = format!("{:.2}", row.standing.seconds);
    [row.name.clone(), row.expected.clone(), tests, seconds, search].map(shown)
}

pub fn title(audit: &Audit) -> String {
    let limit = audit.time_limit.map(humantime::format_duration);
    let limit = limit.map(|it| format!(", with a time limit of {it}")).unwrap_or_default();
    shown(format!("Audit of {}: {}{limit}", audit.problem, counted(audit.tests as u64, "test")))
}

/// The lists that follow the table, by their titles. Their lines are safe text, and none of them is empty.
pub fn lists(audit: &Audit, summaries: &[Summary]) -> Vec<(&'static str, Vec<String>)> {
    let amiss = |row: &Row| Some(format!("{}: {}", row.name, complaint(row, summaries)?));
    let invalid =
        audit.invalid_tests.iter().map(|(name, objection)| format!("{name}: {objection}"));
    let faults = audit.helper_faults.iter().map(|it| format!("The {} {}", it.helper, it.text));
    let unknown = || {
        vec!["Not known: that needs a format that fits every test, written or learned from a validator.".into()]
    };
    let exported = audit.exported.iter().map(|(path, broken)| {
        let rows = audit.solutions.iter().filter(|it| broken.contains(&it.name));
        let broken = rows.map(|it| format!("{}{}", it.name, within(it))).join("; ");
        format!("{} breaks {broken}", path.display())
    });
    let bounds = "Bounds that no test reaches, by the names that `twinfall format` prints";
    let lists = [
        ("Not as expected", audit.solutions.iter().filter_map(amiss).collect_vec()),
        ("Tests that are not valid", invalid.collect()),
        ("Faults of the validators", faults.collect()),
        ("Close to the time limit", audit.close_to_limit.clone()),
        (bounds, audit.unreached_bounds.clone().unwrap_or_else(unknown)),
        ("Left out", audit.left_out.clone()),
        ("Exported", exported.collect()),
    ];
    let lists = lists.into_iter().filter(|(_, lines)| !lines.is_empty());
    lists.map(|(title, lines)| (title, lines.iter().map(shown).collect())).collect()
}

pub fn describe(audit: &Audit, summaries: &[Summary]) -> String {
    let rows =
        audit.solutions.iter().map(|row| (outcome(row, summaries), cells(row, summaries).into()));
    let mut text = section(&title(audit), &table::of_outcomes(&COLUMNS, rows));
    for (title, lines) in lists(audit, summaries) {
        text += &section(title, &(lines.join("\n") + "\n"));
    }
    text
}
