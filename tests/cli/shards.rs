//! Shards, `merge`, resuming and `--keep-going`.

use crate::common::{Folder, Ran, signal, text, wait_until};
use serde_json::Value;
use std::time::Duration;

/// A report without what depends on the clock or on how the work was divided.
fn result(ran: &Ran) -> Value {
    let report = ran.json();
    let runs = report["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| [run["situations"].clone(), run["checks"].clone()]);
    serde_json::json!([ran.status, report["cases"], report["failures"], runs.collect::<Vec<_>>()])
}

fn run_shards(folder: &Folder, campaign: &str, count: usize) -> String {
    for shard in 1..=count {
        let ran = folder
            .run(&format!("stress {campaign} --shard {shard}/{count} --out s{shard} --corpus far"));
        assert!(matches!(ran.status, Some(0 | 1)), "{ran:?}");
    }
    (1..=count).map(|shard| format!("s{shard}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_give_the_unsharded_result() {
    let campaigns = [
        ("all --seed 4 --cases 1000 --size small", 3),
        ("ball --seed 4 --cases 40 --size small", 4),
        ("ball --seed 4 --cases 400 --size small --fault erased-when-still --keep-going", 3),
    ];
    for (campaign, count) in campaigns {
        let folder = Folder::new();
        let merged = folder.run(&format!("merge --json {}", run_shards(&folder, campaign, count)));
        assert_eq!(
            result(&merged),
            result(&folder.run(&format!("stress {campaign} --json"))),
            "{campaign}"
        );
    }
}

#[test]
fn merge_reports_the_lowest_failure_and_copies_the_cases() {
    let (folder, campaign) =
        (Folder::new(), "mineral2 --seed 2 --cases 9000 --size small --fault lowest-cell-only");
    let failure =
        folder.run(&format!("merge --json {}", run_shards(&folder, campaign, 3))).failure();
    assert_eq!(folder.read(text(&failure["path"])), failure["input"]);
    assert_eq!(failure, folder.run(&format!("stress {campaign} --json")).failure());
}

#[test]
fn merge_names_what_is_wrong_with_the_shards() {
    let folder = Folder::new();
    run_shards(&folder, "ball --seed 1 --cases 200 --size small", 3);
    folder.run("merge s1 s3").exits(2).says("shard 2/3 is missing");
    folder.run("merge s1 s2 s3 nowhere").exits(2).says("nowhere has no checkpoint");
    assert_eq!(
        folder.run("merge s1 s2 s3 s2 --json").exits(0).says("shard 2 is repeated").json()["cases"],
        200
    );
    let others = [
        ("ball --seed 2", "seed: 2, not 1"),
        ("tetris --seed 1", "problem"),
        ("ball --seed 1 --fault fifth-fall", "program"),
    ];
    for (number, (campaign, difference)) in others.into_iter().enumerate() {
        folder.run(&format!(
            "stress {campaign} --cases 200 --size small --shard 2/3 --out o{number}"
        ));
        folder
            .run(&format!("merge s1 o{number} s3"))
            .exits(2)
            .says(&format!("o{number} is from another {difference}"));
    }
    let older = folder
        .read("s2/campaign.json")
        .replace("\"generator_version\":\"1\"", "\"generator_version\":\"0\"");
    folder
        .write("old/campaign.json", older)
        .run("merge s1 old s3")
        .exits(2)
        .says("another generator version");
    folder.run(
        "stress ball --seed 1 --cases 9999999999 --time 100ms --size small --shard 1/1 --out cut",
    );
    folder.run("merge cut").exits(2).says("shard 1/1 in cut is unfinished");
    folder.run("stress ball --shard 1/2 --cases 9").exits(2).says("--seed");
}

#[test]
fn keep_going_counts_every_hit_and_lists_equal_results_once() {
    let ran = Folder::new().run("stress ball --fault erased-when-still --seed 1 --cases 15000 --size small --keep-going --json");
    assert_eq!(ran.json()["cases"], 15000);
    let failure = ran.failure();
    assert!(
        failure["hits"].as_u64().unwrap() > 10_000 && failure["input"] == "1 1\nL\nD\n",
        "{failure}"
    );
}

#[test]
fn fifty_kills_lose_no_case_and_count_none_twice() {
    let campaign = "stress ball --fault erased-when-still --seed 9 --cases 40000 --size small --keep-going --json";
    let folder = Folder::new();
    let unbroken = result(&folder.run(campaign));
    // Long enough for a checkpoint now and then.
    let longest = Duration::from_millis(400);
    let (mut kills, mut resumes, mut moment) = (0, 0, 12345u32);
    for round in 0.. {
        let command = format!("{campaign} --out run{round}");
        let end = loop {
            let mut child = folder.start(&command);
            moment = moment.wrapping_mul(1_103_515_245).wrapping_add(12345);
            std::thread::sleep(longest * (moment >> 22) / 1024);
            if kills < 50 && child.try_wait().unwrap().is_none() {
                signal(&child, ["KILL", "KILL", "TERM", "KILL", "INT"][kills % 5]);
                kills += 1;
            }
            let ran = Ran::from(child.wait_with_output().unwrap());
            resumes += usize::from(ran.stderr.contains("resuming after"));
            if ran.status == Some(1) {
                break ran;
            }
            assert!(matches!(ran.status, None | Some(130)), "{ran:?}");
        };
        assert_eq!(result(&end), unbroken);
        if kills == 50 {
            break;
        }
    }
    assert!(resumes > 0);
}

#[test]
fn an_out_folder_keeps_its_seed_and_belongs_to_one_campaign_and_one_process() {
    let folder = Folder::new();
    let seed = folder.run("stress ball --cases 99 --size small --out done --json").exits(0).json()
        ["seed"]
        .clone();
    let again = folder.run("stress ball --cases 99 --size small --out done --json").exits(0).json();
    assert_eq!((&again["seed"], &again["cases"]), (&seed, &99.into()));
    folder
        .run("stress tetris --cases 99 --size small --out done")
        .exits(2)
        .says("done is from another problem");

    let mut first = folder.start("stress ball --time 1h --jobs 1 --out busy");
    wait_until(|| folder.path("busy/campaign.json").exists());
    let second = folder.run("stress ball --time 1h --out busy");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.exits(2).says("busy is in use by another twinfall");
}

#[test]
fn a_changed_command_or_checker_is_another_campaign() {
    let folder = Folder::new();
    folder.write("twinfall.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n");
    folder.write("gen.sh", "echo $1").write("check.sh", "cmp -s $1 $2").write("sol", "cat");
    let arguments = "stress --generator gen.sh --checker check.sh --cases 3 --out run --command";
    let run = || folder.run_with(&arguments.split(' ').chain(["sh sol"]).collect::<Vec<_>>());
    run().exits(0);
    folder.write("sol", "true");
    run().exits(2).says("run is from another program");
    folder.write("sol", "cat").write("check.sh", "cmp -s $2 $1");
    run().exits(2).says("validator, checker or comparison");
}

#[test]
fn a_failed_write_is_a_clear_error_and_leaves_the_checkpoint_whole() {
    let folder = Folder::new();
    folder.run("stress ball --seed 1 --time 100ms --size small --out run").exits(0);
    let before = folder.read("run/campaign.json");
    // A limit on file sizes fails writes as a full disk does, and needs no privileges.
    let script =
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" stress ball --time 1h --size small --out run";
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_twinfall")]).current_dir(folder.path("."));
    Ran::from(command.output().unwrap()).exits(2).says("cannot write run/campaign.json");
    assert_eq!(folder.read("run/campaign.json"), before);
    assert_eq!(folder.list("run"), ["campaign.json", "campaign.lock"]);
}

#[test]
fn shards_that_judged_nothing_do_not_merge_into_a_pass() {
    let folder = Folder::new();
    folder.write("twinfall.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n");
    folder.write("gen.sh", "echo $1").write("slow.sh", "while :; do :; done");
    let programs =
        "--generator gen.sh --reference slow.sh --reference-time-limit 20ms --command cat";
    folder.run(&format!("stress {programs} --seed 1 --cases 2 --shard 1/1 --out s")).exits(3);
    folder.run("merge s").exits(3).says("no case was judged");
}
