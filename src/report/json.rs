//! `--json`: one object for a whole command. Keys may be added, but never renamed or removed.

use super::Results;
use super::text::replay_command;
use crate::campaign::{Finding, Summary};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use twinfall_core::variables::Variable;

pub const SCHEMA: u32 = 1;

pub fn render(results: &Results) -> String {
    let summaries = &results.summaries;
    let is_one_problem = summaries.iter().all(|summary| summary.problem == summaries[0].problem);
    let failures = summaries
        .iter()
        .flat_map(|summary| summary.findings.iter().map(move |it| failure(summary, it)));
    let object = json!({
        "schema": SCHEMA,
        "problem": summaries.first().filter(|_| is_one_problem).map_or("all", |summary| &summary.problem),
        "seed": summaries.iter().find_map(|summary| summary.seeding).map(|seeding| seeding.seed.to_string()),
        "cases": summaries.iter().map(|summary| summary.tally.cases).sum::<u64>(),
        "seconds": summaries.iter().map(|summary| summary.tally.seconds).sum::<f64>(),
        "failures": failures.collect::<Vec<_>>(),
        "runs": summaries.iter().map(run).collect::<Vec<_>>(),
        "errors": results.errors,
    });
    format!("{object}\n")
}

fn run(summary: &Summary) -> Value {
    let tally = &summary.tally;
    json!({
        "problem": summary.problem,
        "candidate": summary.candidate.name,
        "cases": tally.cases,
        "seconds": tally.seconds,
        "checks": Map::from_iter(tally.checks.iter().map(|(it, &count)| (it.name().into(), count.into()))),
        "expected_to_fail": summary.is_expected_to_fail,
        "stored_cases": summary.stored_cases,
        "distinct": tally.distinct.count(tally.cases),
        "warm": tally.warm,
        "cold": tally.cold,
        "invalid": tally.invalid,
        "unjudged": tally.unjudged,
        "situations": summary.coverage().filter(|_| summary.seeding.is_some()).collect::<BTreeMap<_, _>>(),
        "bound": summary.bound,
        "error": summary.error.as_ref().map(ToString::to_string),
    })
}

fn failure(summary: &Summary, finding: &Finding) -> Value {
    let (failure, text) = (&finding.failure, String::from_utf8_lossy);
    json!({
        "problem": summary.problem,
        "verdict": failure.verdict.to_string(),
        "index": finding.index,
        "input": text(&failure.input),
        "expected": failure.expected.as_deref().map(text),
        "actual": text(&failure.actual),
        "original_bytes": finding.original_bytes,
        "shrink_calls": finding.shrink_calls,
        "path": finding.path.as_ref().map(|path| path.to_string_lossy()),
        "candidate": summary.candidate.name,
        "generated_path": finding.generated_path.as_ref().map(|path| path.to_string_lossy()),
        "hits": finding.hits,
        "check": failure.check.name(),
        "notes": ([&failure.notes[..], &finding.remarks].concat()),
        "python_hash_seed": failure.variables.get(Variable::PythonHashSeed),
        "stderr": text(&failure.stderr),
        "first_difference": finding.explanation.as_ref().map(|explanation| &explanation.culprit),
        "reproduce": finding.path.as_ref().map(|path| replay_command(summary, path)),
    })
}
