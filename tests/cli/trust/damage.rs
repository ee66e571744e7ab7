//! A damaged file stops nothing else.

use super::*;
use std::fs;

#[test]
fn a_cut_binary_in_the_cache_is_built_again() {
    if !has("gcc") {
        return;
    }
    let folder = one_case("1", &[("a.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }")]);
    let replay = || {
        let mut command =
            folder.command(&["replay", "1.in", "--program", "a.c", "--runner", "cold"]);
        Ran::from(command.env("TWINFALL_CACHE", folder.path("cache")).output().unwrap()).exits(0);
    };
    replay();
    let entries = folder.list("cache").into_iter().map(|entry| format!("cache/{entry}/main"));
    let binary = entries.map(|name| folder.path(&name)).find(|path| path.exists()).unwrap();
    fs::File::options().write(true).open(binary).unwrap().set_len(900).unwrap();
    replay();
}

#[test]
fn a_garbled_saved_case_is_named_and_the_search_goes_on() {
    if !has("python3") {
        return;
    }
    for (extension, garbage) in [("in", "x"), ("in", "77"), ("out", "x")] {
        let folder = problem(&[("gen.py", "print(5)"), ("sol.py", WRONG)]);
        let path = text(&folder.run(STRESS).failure()["path"]).to_string();
        folder
            .write(&path.replace(".in", &format!(".{extension}")), garbage)
            .write("sol.py", RIGHT);
        assert_eq!(folder.run(STRESS).exits(0).says(&path).says("damaged").json()["cases"], 12);
    }
}

#[test]
fn a_helper_that_breaks_on_an_intact_saved_case_is_still_blamed() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("validator.py", ""), ("sol.py", WRONG)]);
    let path = text(&folder.run(STRESS).failure()["path"]).to_string();
    folder.write("checker.py", "int('x')").run(STRESS).exits(3).says(&path);
}

#[test]
fn merge_names_a_cut_shard_and_reports_the_others() {
    let folder = Folder::new();
    for shard in 1..=2 {
        folder.run(&format!(
            "stress ball --seed 1 --cases 64 --size small --shard {shard}/2 --out {shard}"
        ));
    }
    folder.write("1/campaign.json", &folder.read("1/campaign.json")[..99]);
    assert_eq!(folder.run("merge 1 2 --json").exits(2).says("1/campaign.json").json()["cases"], 32);
}

#[test]
fn with_json_an_error_is_json_too() {
    for (command, cause) in [
        ("stress ball missing.cpp", "missing.cpp"),
        ("stress ball --cases 0", "at least 1"),
        ("replay", "corpus"),
        ("merge nowhere", "nowhere"),
        ("faults --fault none", "no such fault"),
    ] {
        let report = Folder::new().run(&format!("{command} --json")).exits(2).json();
        assert!(text(&report["errors"][0]).contains(cause), "{report}");
    }
}
