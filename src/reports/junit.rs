//! `--junit`: a suite for each run, and in it a test for each failure or suspect, or else one for the run.

use super::results::{SHOULD_HAVE_FAILED, describe_error, has_wrongly_passed};
use super::screen::Screen;
use super::{Results, coverage, failure, run, shown};
use crate::audit::Audit;
use crate::engine::Summary;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io;
use std::time::Duration;

pub fn render(results: &Results) -> io::Result<String> {
    let mut report = Report::new("twinfall");
    report.add_test_suites(results.summaries.iter().map(suite));
    report.add_test_suites(results.audit.iter().map(|it| audit_suite(it, &results.summaries)));
    if !results.errors.is_empty() {
        let statuses = results.errors.iter().map(|it| error(&safe(&it.to_string())));
        let mut suite = TestSuite::new("twinfall");
        suite.add_test_cases(tests("twinfall", "command", statuses.collect()));
        report.add_test_suite(suite);
    }
    let times = results.summaries.iter().map(time);
    report.set_time(times.fold(Duration::ZERO, Duration::saturating_add));
    report.to_string().map_err(io::Error::other)
}

/// The problem, and the candidate unless it is the fast engine.
fn title(summary: &Summary) -> String {
    match &summary.origin.program {
        Some(_) => format!("{} on {}", summary.candidate.name, summary.problem),
        None => summary.problem.clone(),
    }
}

fn suite(summary: &Summary) -> TestSuite {
    let mut output = coverage::totals(summary) + "\n";
    if summary.findings().is_empty() {
        output += &run::without_findings(summary, Screen::DETAILED);
    }
    let mut statuses = Vec::new();
    for finding in summary.findings() {
        // quick-junit takes out the terminal's styles.
        let details =
            failure::describe(summary, finding, &[], Screen::DETAILED, usize::MAX).concat();
        let details = with_tabs_spelled(&details);
        if finding.is_suspect() && !summary.failures.is_empty() {
            output += &details;
        } else if summary.is_expected_to_fail && !finding.is_suspect() {
            output += &format!("\nIt failed, as it should.\n{details}");
        } else {
            let verdict = failure::heading(finding);
            let message =
                safe(&format!("{verdict}: {}", failure::facts(summary, finding).join(" ")));
            statuses.push(non_success(NonSuccessKind::Failure, &verdict, &message, &details));
        }
    }
    if has_wrongly_passed(summary) {
        let text = SHOULD_HAVE_FAILED;
        statuses.push(non_success(NonSuccessKind::Failure, "unexpected-pass", text, text));
    }
    statuses.extend(describe_error(summary).map(|text| error(&with_tabs_spelled(&text))));
    if statuses.is_empty() {
        statuses.push(TestCaseStatus::success());
    }

    let mut tests = tests(&summary.problem, &summary.candidate.name, statuses);
    tests[0].set_time(time(summary)).set_system_out(output);
    let mut suite = TestSuite::new(safe(&title(summary)));
    suite.set_time(time(summary)).add_test_cases(tests);
    suite.add_property(("cases", summary.tally.cases.to_string().as_str()));
    if let Some(seeding) = summary.seeding {
        suite.add_property(("seed", seeding.seed.to_string().as_str()));
    }
    suite
}

/// A test for what the problem's own tests say of each solution. The searches have their own suites.
fn audit_suite(audit: &Audit, summaries: &[Summary]) -> TestSuite {
    let mut suite = TestSuite::new(safe(&format!("the tests of {}", audit.problem)));
    for row in &audit.solutions {
        let failure = |text: &String| {
            non_success(NonSuccessKind::Failure, "unexpected-verdict", &safe(text), &safe(text))
        };
        let status = row.standing.objection.as_ref().map_or_else(TestCaseStatus::success, failure);
        suite.add_test_cases(tests(&format!("{}.tests", audit.problem), &row.name, vec![status]));
    }
    for (name, objection) in &audit.invalid_tests {
        let text = safe(objection);
        let status = non_success(NonSuccessKind::Failure, "invalid-test", &text, &text);
        suite.add_test_cases(tests(&format!("{}.tests", audit.problem), name, vec![status]));
    }
    suite.set_system_out(with_tabs_spelled(&super::audit::describe(audit, summaries)));
    suite
}

/// A test for each status, named `name`, `name #2` and so on. The first has the same name whether
/// it passes or fails, so that CI can follow it.
fn tests(class: &str, name: &str, statuses: Vec<TestCaseStatus>) -> Vec<TestCase> {
    let test = |(number, status)| {
        let suffix = if number == 1 { String::new() } else { format!(" #{number}") };
        let mut test = TestCase::new(safe(name) + &suffix, status);
        test.set_classname(safe(class));
        test
    };
    (1..).zip(statuses).map(test).collect()
}

fn error(details: &str) -> TestCaseStatus {
    non_success(NonSuccessKind::Error, "error", details, details)
}

fn non_success(kind: NonSuccessKind, name: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    let first_line = message.lines().next().unwrap_or_default();
    status.set_type(name).set_message(first_line).set_description(details);
    status
}

fn time(summary: &Summary) -> Duration {
    Duration::try_from_secs_f64(summary.seconds).unwrap_or_default()
}

fn safe(text: &str) -> String {
    with_tabs_spelled(&shown(text))
}

/// Writes each tab as `\t`. quick-junit drops tabs, which would join two numbers into one.
fn with_tabs_spelled(text: &str) -> String {
    text.replace('\t', r"\t")
}
