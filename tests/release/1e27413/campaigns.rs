//! `--out` folders.

use super::{assert_reports, commands, copy_of_fixtures, list, stored_report, without_keys};
use crate::common::Folder;
use crate::release::fixtures::{assert_contains, read_json, run};
use serde_json::Value;

/// A count that no search of these tests reaches, so a report that has it did not start over.
const PLANTED_COUNT: u64 = 123_456;

/// The keys of a failure that may change when it is shrunk again, or when the search goes on.
const UNSETTLED_KEYS: [&str; 4] = ["shrink_calls", "hits", "python_hash_seed", "generator_call"];

fn resume_command(name: &str) -> String {
    format!("{} --out campaigns/{name}", commands("campaigns")[name])
}

fn assert_merges(folder: &Folder, name: &str) {
    assert_reports(folder, &format!("merge campaigns/{name}"), &format!("merged/{name}"), &[]);
}

/// Sets a number in the checkpoint's run, which `pointer` names, to [`PLANTED_COUNT`].
fn plant_count(folder: &Folder, name: &str, pointer: &str) {
    let file = format!("campaigns/{name}/campaign.json");
    let mut checkpoint = read_json(&folder.path(&file));
    *checkpoint["runs"][0].pointer_mut(pointer).unwrap() = PLANTED_COUNT.into();
    folder.write(&file, checkpoint.to_string());
}

fn count(result: &Value, key: &str) -> u64 {
    result["report"]["runs"][0][key].as_u64().unwrap()
}

/// Resumes an unfinished campaign. It must keep its counts, its failures and its suspects, and
/// end. Its further cases need not be those of 1e27413, and so may add findings.
fn resume_to_its_end(folder: &Folder, name: &str) -> Value {
    plant_count(folder, name, "/tally/invalid");
    let new = run(folder, &resume_command(name).replace("--seed 1", ""));
    let old = without_keys(stored_report(&format!("resumed/{name}")), &UNSETTLED_KEYS);
    assert_eq!(new["status"], old["status"], "{new}");
    assert_eq!(new["report"]["seed"], "1");
    assert!(count(&new, "invalid") >= PLANTED_COUNT, "{new}");
    assert_eq!(count(&new, "stored_cases"), count(&old, "stored_cases"));
    for kind in ["failures", "suspects"] {
        for stored in list(&old["report"][kind]) {
            let found = list(&new["report"][kind]).iter().find(|it| it["input"] == stored["input"]);
            let found = found.unwrap_or_else(|| panic!("{stored} is not among the {kind}: {new}"));
            assert_contains(found, stored, &[], name);
        }
    }
    // A campaign that is still unfinished would merge with status 2.
    let merged = run(folder, &format!("merge campaigns/{name}"));
    assert_eq!(merged["status"], new["status"], "{merged}");
    assert_eq!(count(&merged, "cases"), count(&new, "cases"));
    new
}

#[test]
fn each_campaign_merges_with_all_that_it_stored() {
    let folder = copy_of_fixtures();
    for name in commands("campaigns").keys() {
        assert_merges(&folder, name);
    }
}

#[test]
fn the_shards_of_a_format_merge() {
    let command = &commands("reports")["merge-shards"];
    assert_reports(&copy_of_fixtures(), command, "merge-shards", &[]);
}

#[test]
fn a_finished_campaign_gives_its_result_again_and_loses_nothing_when_it_is_rewritten() {
    let is_finished = |name: &&String| !name.starts_with("unfinished") && *name != "recipes";
    for name in commands("campaigns").keys().filter(is_finished) {
        let folder = copy_of_fixtures();
        assert_reports(&folder, &resume_command(name), &format!("resumed/{name}"), &[]);
        assert_merges(&folder, name);
    }
}

/// When 1e27413 resumes this campaign, it spends the recipes' share of `--time` on further cases.
#[test]
fn a_timed_campaign_keeps_its_count_of_recipes() {
    let new = run(&copy_of_fixtures(), &resume_command("recipes"));
    let old = stored_report("merged/recipes");
    assert_eq!(new["status"], 0, "{new}");
    assert!(count(&old, "recipes") > 0);
    assert_eq!(count(&new, "recipes"), count(&old, "recipes"));
    assert!(count(&new, "cases") >= count(&old, "cases"), "{new}");
}

#[test]
fn an_unfinished_campaign_of_a_format_goes_on_to_its_last_case() {
    for (name, cases) in [("unfinished-format", 100), ("unfinished-doubted-reference", 200)] {
        assert!(count(&stored_report(&format!("merged/{name}")), "cases") < cases);
        assert_eq!(count(&resume_to_its_end(&copy_of_fixtures(), name), "cases"), cases, "{name}");
    }
}

#[test]
fn failures_that_were_stored_before_shrinking_are_shrunk() {
    for (name, cases) in [("unfinished-format-failure", 60), ("unfinished-explored-hit", 40)] {
        let new = resume_to_its_end(&copy_of_fixtures(), name);
        let old = stored_report(&format!("merged/{name}"));
        assert_ne!(new["report"]["failures"][0]["input"], old["report"]["failures"][0]["input"]);
        assert_eq!(count(&new, "cases"), cases, "{name}");
        assert_eq!(count(&new, "explored"), count(&old, "explored"), "{name}");
    }
}

/// `--cases` also counts the cases that are skipped for needing a known suspect's assumption.
#[test]
fn an_unfinished_campaign_of_samples_goes_on_with_its_suspect() {
    let new = resume_to_its_end(&copy_of_fixtures(), "unfinished-samples");
    let before = count(&stored_report("merged/unfinished-samples"), "cases");
    assert!((before + 1..=400).contains(&count(&new, "cases")), "{new}");
}

#[test]
fn an_unfinished_campaign_of_a_generator_keeps_its_count_of_explored_cases() {
    let (folder, name) = (copy_of_fixtures(), "unfinished-generator");
    plant_count(&folder, name, "/explored/cases");
    let new = resume_to_its_end(&folder, name);
    assert_eq!(count(&new, "cases"), 100);
    assert!(count(&new, "explored") >= PLANTED_COUNT, "{new}");
    assert!(new["report"]["runs"][0]["learned_format"].is_string(), "{new}");
}
