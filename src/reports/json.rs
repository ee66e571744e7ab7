//! `--json`: one object for a whole command.

use super::Results;
use super::audit::{search_result, tests_of};
use super::failure::remarks_and_doubts;
use super::text::{generator_call, replay_command};
use crate::audit::{Audit, HelperFault, Row};
use crate::corpus::ProblemRecord;
use crate::diagnosis::Diagnosis;
use crate::engine::{Finding, Summary, stage_names};
use crate::evidence::Contrast;
use crate::evidence::DoubtKind;
use crate::profile::{Profile, Slowest};
use crate::statement::Statement;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use twinfall_core::cost::Cost;
use twinfall_core::variables::Variable;

pub const SCHEMA: u32 = 1;

pub fn render(results: &Results) -> String {
    let summaries = &results.summaries;
    let is_one_problem = summaries.iter().all(|summary| summary.problem == summaries[0].problem);
    let failures = summaries
        .iter()
        .flat_map(|run| run.distinct_failures().into_iter().map(move |it| finding(run, it)));
    let suspects =
        summaries.iter().flat_map(|run| run.suspects.iter().map(move |it| finding(run, it)));
    let slowest_runs = summaries.iter().flat_map(|it| &it.slowest);
    let mut object = json!({
        "schema": SCHEMA,
        "outcome": results.outcome().name(),
        "problem": summaries.first().filter(|_| is_one_problem).map_or("all", |summary| &summary.problem),
        "seed": summaries.iter().find_map(|summary| summary.seeding).map(|seeding| seeding.seed.to_string()),
        "cases": summaries.iter().map(|summary| summary.tally.cases).sum::<u64>(),
        "explored": summaries.iter().map(|summary| summary.added_cases()).sum::<u64>(),
        "seconds": summaries.iter().fold(0.0, |sum, summary| sum + summary.seconds),
        "failures": Vec::from_iter(failures),
        "suspects": Vec::from_iter(suspects),
        "slowest": slowest_runs.max_by(|a, b| a.cost.seconds.total_cmp(&b.cost.seconds)).map(slowest),
        "runs": summaries.iter().map(run).collect::<Vec<_>>(),
        "errors": Vec::from_iter(results.errors.iter().map(ToString::to_string)),
    });
    if let Some(audit) = &results.audit {
        add_audit(&mut object, audit, summaries);
    }
    format!("{object}\n")
}

fn add_audit(object: &mut Value, audit: &Audit, summaries: &[Summary]) {
    let solution = |row: &Row| {
        json!({
            "name": row.name,
            "expected": row.expected,
            "tests": tests_of(row),
            "search": search_result(row, summaries),
            "failed_test": row.standing.failure.as_ref().map(|it| &it.0.name),
            "groups": row.standing.groups,
            "seconds": row.standing.seconds,
            "objection": row.standing.objection,
        })
    };
    let invalid = |(name, objection): &(_, _)| json!({ "name": name, "objection": objection });
    let exported =
        |(path, broken): &(PathBuf, _)| json!({ "path": path.to_string_lossy(), "breaks": broken });
    object["problem"] = json!(audit.problem);
    object["solutions"] = audit.solutions.iter().map(solution).collect();
    object["tests"] = json!(audit.tests);
    object["time_limit_seconds"] = json!(audit.time_limit.map(|it| it.as_secs_f64()));
    object["invalid_tests"] = audit.invalid_tests.iter().map(invalid).collect();
    let fault = |it: &HelperFault| json!({ "helper": it.helper.to_string(), "text": it.text, "path": it.path.to_string_lossy() });
    object["helper_faults"] = audit.helper_faults.iter().map(fault).collect();
    object["close_to_time_limit"] = json!(audit.close_to_limit);
    object["unreached_bounds"] = json!(audit.unreached_bounds);
    object["left_out"] = json!(audit.left_out);
    object["exported"] = audit.exported.iter().map(exported).collect();
}

fn run(summary: &Summary) -> Value {
    let tally = &summary.tally;
    let cost = Some(summary.cost()).filter(Cost::is_known);
    json!({
        "problem": summary.problem,
        "candidate": summary.candidate.name,
        "outcome": summary.outcome().name(),
        "cases": tally.cases,
        "explored": summary.added_cases(),
        "seconds": summary.seconds,
        "checks": Map::from_iter(tally.checks.iter().map(|(it, &count)| (it.to_string(), count.into()))),
        "expected_to_fail": summary.is_expected_to_fail,
        "older_standard": summary.candidate.older_standard,
        "stored_cases": summary.stored_cases(),
        "distinct": tally.distinct.count(tally.cases),
        "warm": tally.warm,
        "cold": tally.cold,
        "sanitized": summary.tally_of(stage_names::SANITIZED).cases,
        "largest_input_bytes": cost.map(|it| it.input_bytes),
        "slowest_seconds": cost.map(|it| it.seconds),
        "peak_mib": cost.map(|it| it.mebibytes()),
        "recipes": summary.tally_of(stage_names::RECIPES).cases,
        "slowest": summary.slowest.as_ref().map(slowest),
        "invalid": tally.invalid,
        "unjudged": tally.unjudged,
        "situations": summary.coverage().filter(|_| summary.seeding.is_some()).collect::<BTreeMap<_, _>>(),
        "bound": summary.bound,
        "reach": summary.reach,
        "learned_format": summary.learned_format,
        "statement": summary.origin.problem.as_ref().and_then(|it| it.statement.as_ref()).map(statement),
        "error": summary.error.as_ref().map(ToString::to_string),
    })
}

fn statement(statement: &Statement) -> Value {
    json!({
        "path": statement.path.to_string_lossy(),
        "format": statement.usable_format(),
        "unread": statement.unread,
        "guesses": statement.guesses,
    })
}

fn profile(profile: &Profile) -> Value {
    json!({
        "recipe": profile.recipe,
        "specimen": profile.specimen.as_deref().map(String::from_utf8_lossy),
        "growth": profile.growth.as_ref().map(|it| it.exponent),
        "growth_in": profile.growth.as_ref().map(|it| &it.name),
        "where": profile.hottest,
    })
}

fn slowest(slowest: &Slowest) -> Value {
    let mut object = profile(&slowest.profile);
    object["path"] = json!(slowest.path.as_ref().map(|path| path.to_string_lossy()));
    object["seconds"] = json!(slowest.cost.seconds);
    object["mib"] = json!(slowest.cost.mebibytes());
    object["cut_off"] = json!(slowest.is_cut_off);
    object
}

fn finding(summary: &Summary, finding: &Finding) -> Value {
    let (failure, text) = (&finding.evidence, String::from_utf8_lossy);
    let doubts = failure.doubts.iter().map(|it| json!({ "kind": it.kind.name(), "text": it.text }));
    json!({
        "problem": summary.problem,
        "verdict": failure.verdict.to_string(),
        "doubts": Vec::from_iter(doubts),
        "index": finding.index,
        "input": text(&failure.input),
        "expected": failure.expected.as_deref().map(text),
        "actual": text(&failure.actual),
        "contrasts": Vec::from_iter(failure.contrasts.iter().map(contrast)),
        "excerpt": finding.excerpt.as_ref().map(|it| json!({
            "input": text(&it.input),
            "expected": it.expected.as_deref().map(text),
            "actual": text(&it.actual),
        })),
        "original_bytes": finding.original_bytes,
        "shrink_calls": finding.shrink_calls,
        "path": finding.path.as_ref().map(|path| path.to_string_lossy()),
        "candidate": summary.candidate.name,
        "generated_path": finding.generated_path.as_ref().map(|path| path.to_string_lossy()),
        "hits": summary.hits_of(finding),
        "check": failure.check.to_string(),
        "notes": Vec::from_iter(failure.notes.iter().cloned().chain(remarks_and_doubts(finding))),
        "python_hash_seed": failure.variables.get(Variable::PythonHashSeed),
        "stderr": text(&failure.stderr),
        "first_difference": finding.explanation.as_ref().map(|explanation| &explanation.culprit),
        "validity": validity(summary, finding),
        "assumption": failure.assumption().or(failure.has_doubt(DoubtKind::Input).then_some("")),
        "profile": finding.profile.as_ref().map(profile),
        "generator_call": generator_call(summary, finding),
        "why": why(&finding.diagnosis),
        "reproduce": replay_command(summary, finding),
    })
}

fn why(
    Diagnosis { near, pattern, condition, lines, fix, debug_output, notes, .. }: &Diagnosis,
) -> Value {
    let text = String::from_utf8_lossy;
    json!({
        "lines": Vec::from_iter(lines.iter().map(|it| json!({ "line": it.number, "reason": it.reason }))),
        "passes_with": near.as_ref().map(|it| text(&it.input)),
        "fix": fix.as_ref().map(|it| json!({ "line": it.line, "text": it.text })),
        "only_when": condition.as_ref().map(|it| &it.text),
        "notes": Vec::from_iter(fix.iter().flat_map(|it| &it.caveats).chain(notes)),
        "pattern": pattern.as_deref().map(text),
        "debug_output": debug_output.as_ref().map(|it| text(&it.text)),
    })
}

fn contrast(Contrast { title, input, output }: &Contrast) -> Value {
    let text = String::from_utf8_lossy;
    json!({ "title": title, "input": input.as_deref().map(text), "output": text(output) })
}

fn validity(summary: &Summary, finding: &Finding) -> &'static str {
    let problem = summary.origin.problem.as_ref();
    let is_stated = problem.and_then(|it| it.statement.as_ref()).is_some_and(Statement::is_sure);
    let is_shrunk_validly = (is_stated || problem.is_none_or(ProblemRecord::validates))
        && (finding.shrink_calls > 0
            || finding.profile.is_some()
            || finding.evidence.explored.is_some());
    let is_by_format = problem.is_some_and(ProblemRecord::is_made_by_format);
    match (finding.is_unvalidated, is_shrunk_validly || is_by_format) {
        (true, _) => "inferred",
        (false, true) => "validated",
        (false, false) => "generated",
    }
}
