//! Converts a `campaign.json` of format 1 to format 2.
//!
//! Format 1 had separate keys for each kind of search, and flags in the place of doubts. It kept
//! every hit, and beside the hits a list `shrunk` with the findings of the first few.

use crate::engine::stage_names::{EXPLORED, FILES, RECIPES, SANITIZED};
use crate::evidence::RECIPE_INDEX;
use serde_json::{Value, json};

pub fn migrate(state: &mut Value) {
    state["format"] = json!(2);
    // What does not have the expected shape is left as it is, and reading it then names the damage.
    let runs = state["runs"].as_array_mut().into_iter().flatten();
    runs.filter(|it| it["tally"].is_object()).for_each(migrate_run);
}

/// Removes a list from an object.
fn take_list(parent: &mut Value, key: &str) -> Vec<Value> {
    let Value::Array(items) = parent[key].take() else { return Vec::new() };
    items
}

fn migrate_run(run: &mut Value) {
    let mut explored = if run["explored"].is_object() { run["explored"].take() } else { json!({}) };
    let seconds = [&run["tally"], &explored].map(|it| it["seconds"].as_f64().unwrap_or(0.0));
    for tally in [&mut run["tally"], &mut explored] {
        let kinds = take_list(tally, "kinds").into_iter();
        tally["kinds"] = kinds.map(|it| json!([it, it["count"]])).collect();
    }
    let from_files = take_list(run, "stored_hits").into_iter();
    let from_files = from_files.map(|it| json!({ "failure": it[1]["failure"], "file": it[0] }));
    let mut hits = from_files.chain(take_list(&mut run["tally"], "hits"));
    let failures = take_list(run, "shrunk").into_iter();
    run["failures"] = failures.map(|it| migrate_finding(it, hits.next())).collect();
    run["suspects"] =
        take_list(run, "suspects").into_iter().map(|it| migrate_finding(it, None)).collect();

    let counted = |count: &Value, is_exhausted: bool| {
        let count = count.as_u64().unwrap_or(0);
        json!({ "next": count, "cases": count, "is_exhausted": is_exhausted })
    };
    let mut tallies = json!({
        FILES: counted(&run["stored_cases"], run["has_run_stored"] == true),
        SANITIZED: counted(&run["tally"]["sanitized"], false),
        RECIPES: counted(&run["recipes"], run["recipes"].is_u64()),
        EXPLORED: explored,
    });
    // Format 1 did not say how the cases from files were checked. Nearly all of them have an answer.
    if let Some(count @ 1..) = run["stored_cases"].as_u64() {
        tallies[FILES]["checks"] = json!({ "saved-answer": count });
    }
    run["tally"]["hits"] = json!([]);
    for hit in hits {
        let tally = match hit["failure"]["explored"].as_u64() {
            _ if !hit["file"].is_null() => &mut tallies[FILES],
            Some(RECIPE_INDEX) if run["source"]["method"] != "slowest" => &mut tallies[RECIPES],
            Some(_) if hit["index"].is_null() && run["is_learned"] != true => {
                &mut tallies[EXPLORED]
            }
            _ => &mut run["tally"],
        };
        tally["hits"] = take_list(tally, "hits").into_iter().chain([hit]).collect();
    }
    run["other_tallies"] = tallies;
    run["seconds"] = json!(seconds[0] + seconds[1]);
    run["is_learned"] = json!(run["is_learned"] == true);
    // The first release did not explore.
    run["explore"] = json!(run["explore"].as_str().unwrap_or("off"));
}

fn migrate_finding(mut finding: Value, hit: Option<Value>) -> Value {
    if !finding["failure"].is_object() {
        return finding;
    }
    let first = &hit.as_ref().unwrap_or(&finding)["failure"];
    finding["found_as"] = json!({ "verdict": first["verdict"], "site": first["site"] });
    let (assumption, evidence) = (&finding["assumption"], &finding["failure"]);
    let is_limit = evidence["verdict"].as_str().is_some_and(|it| it.ends_with("-limit"));
    // The finding's remarks already say more about its doubt.
    let (kind, text) = if finding["is_doubted"] == true {
        ("reference", "The reference may be wrong here: work out by hand which answer is right.")
    } else if !assumption.is_null() {
        ("input", "If the statement allows the input, this is a failure.")
    } else if is_limit && !evidence["explored"].is_null() {
        ("limit", "With the problem's limits stated, a case that breaks them is a failure.")
    } else {
        ("sanitizer", "With --sanitize, undefined behaviour is a failure.")
    };
    if finding["is_suspect"] == true {
        finding["failure"]["doubts"] =
            json!([{ "kind": kind, "text": text, "assumption": assumption }]);
    }
    finding
}
