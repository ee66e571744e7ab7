//! `--out` folders.

use super::fixtures::{assert_reports, commands, copy_for, copy_of, read_json, run};
use crate::common::text;
use std::fs;

/// Each campaign's name, with the command that resumes it.
fn campaigns() -> impl Iterator<Item = (String, String)> {
    commands("campaigns").into_iter().map(|(name, command)| {
        let command = format!("{command} --out campaigns/{name}");
        (name, command)
    })
}

fn resuming(name: &str) -> String {
    campaigns().find(|it| it.0 == name).unwrap().1
}

#[test]
fn a_finished_campaign_gives_its_result_again_also_from_its_migrated_checkpoint() {
    for (name, command) in campaigns().filter(|it| !it.0.starts_with("unfinished")) {
        let (folder, file) = (copy_for(&command), format!("campaigns/{name}/campaign.json"));
        // The mark shows whether the file has been replaced.
        folder.write(&file, folder.read(&file) + "\t");
        assert_reports(&folder, &command, &format!("resumed/{name}"));
        assert!(!folder.read(&file).ends_with('\t'), "{file} was not written");

        assert_eq!(read_json(&folder.path(&file))["format"], 2);
        assert_reports(&folder, &command, &format!("resumed/{name}"));
    }
}

#[test]
fn an_unfinished_campaign_ends_as_it_did_with_the_release() {
    for (name, command) in campaigns().filter(|it| it.0.starts_with("unfinished")) {
        assert_reports(&copy_for(&command), &command, &format!("resumed/{name}"));
    }
}

/// Starting over would give the same report, so this plants a count that no search would reach.
#[test]
fn an_unfinished_campaign_goes_on_from_its_counts_and_with_its_seed() {
    let command = resuming("unfinished-killed").replace("--seed 1", "");
    let (folder, file) = (copy_for(&command), "campaigns/unfinished-killed/campaign.json");
    folder.write(file, folder.read(file).replace(r#""invalid":0"#, r#""invalid":123456"#));
    let report = &run(&folder, &command)["report"];
    assert_eq!(report["runs"][0]["invalid"], 123_456);
    assert_eq!(report["seed"], "1");
}

#[test]
fn each_campaign_merges_as_it_did_with_the_release() {
    for (name, _) in campaigns() {
        let command = format!("merge campaigns/{name}");
        assert_reports(&copy_for(&command), &command, &format!("merged/{name}"));
    }
}

#[test]
fn a_new_shard_merges_with_one_of_the_release() {
    for (shard, report) in [("shard-2", "merge-shards"), ("own-shard-2", "merge-own-shards")] {
        let merge = &commands("reports")[report];
        let folder = copy_for(merge);
        fs::remove_dir_all(folder.path(&format!("campaigns/{shard}"))).unwrap();
        run(&folder, &resuming(shard));
        assert_reports(&folder, merge, report);
    }
}

/// The fixture was written by format 1 and must never change.
#[test]
fn a_checkpoint_of_format_1_opens() {
    let failure = copy_of(&["formats/out-1"]).run("merge formats/out-1 --json").failure();
    assert_eq!(
        (text(&failure["verdict"]), text(&failure["input"])),
        ("wrong-answer", "1 1\nL\nD\n")
    );
}
