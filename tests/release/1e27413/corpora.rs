//! Saved cases, and a crash file.

use super::{
    ONLY_SUSPECTS_STATUS, assert_reports, commands, copy_of_fixtures, list, steps, stored_report,
};
use crate::common::Folder;
use crate::release::fixtures::run;

/// The keys that describe today's run of a saved case, and not what was saved. A sanitizer's
/// `stderr` has addresses.
const FRESH_KEYS: [&str; 4] = ["slowest_seconds", "peak_mib", "reach", "stderr"];

/// The command that wrote a corpus, but for a single case of another seed.
fn short_search(name: &str) -> String {
    let command = &commands("corpora")[name];
    let (problem, _) = command.split_once(" --seed").unwrap();
    format!("{problem} --seed 2 --cases 1 --corpus corpora/{name}")
}

#[test]
fn each_saved_case_replays_as_the_same_failure_suspect_or_pass() {
    let (folder, reports) = (copy_of_fixtures(), commands("reports"));
    for name in commands("corpora").keys() {
        assert!(reports.contains_key(&format!("replay-{name}")), "nothing replays {name}");
    }
    for (name, command) in reports.iter().filter(|(name, _)| name.starts_with("replay")) {
        // The release replayed this suspect without the sanitizers that had found it, and so passed it.
        if name == "replay-sanitized" {
            let suspects = &run(&folder, command)["report"]["suspects"];
            assert_eq!(suspects[0]["doubts"][0]["kind"], "sanitizer", "{suspects}");
            continue;
        }
        // The release forgot that a package's validator had accepted the case.
        let corrected = (name == "replay-package").then_some("validity");
        assert_reports(
            &folder,
            command,
            name,
            &Vec::from_iter(FRESH_KEYS.into_iter().chain(corrected)),
        );
    }
}

#[test]
fn a_saved_failure_runs_before_a_new_search() {
    for name in ["format", "no-reference", "language", "explored", "package", "interactor"] {
        let new = &run(&copy_of_fixtures(), &short_search(name))["report"];
        let old = &stored_report(&format!("replay-{name}"))["report"];
        assert_eq!(new["cases"], 0, "{name}: {new}");
        assert_eq!(list(&new["failures"]).len(), 1, "{name}: {new}");
        assert_eq!(new["failures"][0]["verdict"], old["failures"][0]["verdict"], "{name}");
        // The failure is shrunk again, so the size that it had shows which case it was.
        let sizes = [new, old].map(|report| &report["failures"][0]["original_bytes"]);
        assert_eq!(sizes[0], sizes[1], "{name}");
    }
}

#[test]
fn a_saved_suspect_does_not_fail_a_new_search() {
    for name in ["doubted-input", "doubted-reference", "unstated-limit", "sanitized"] {
        let new = run(&copy_of_fixtures(), &short_search(name));
        let has_suspects = !list(&new["report"]["suspects"]).is_empty();
        assert_eq!(new["status"], if has_suspects { ONLY_SUSPECTS_STATUS } else { 0 }, "{new}");
        assert_eq!(new["report"]["cases"], 1, "{name}");
    }
}

#[test]
fn a_saved_suspect_or_slowest_input_runs_first_for_a_program_that_passes_it() {
    // The first problem also has two samples.
    let searches = [
        (short_search("doubted-input").replace("single.py", "right.py"), 3),
        (short_search("doubted-reference").replace("right.py", "narrow.c --no-sanitize"), 1),
        (short_search("unstated-limit").replace("hungry.py", "right.py"), 1),
        (short_search("sanitized").replace("overflow.c", "right.py"), 1),
        (short_search("slowest").replacen("slowest", "stress", 1), 1),
    ];
    for (command, stored_cases) in searches {
        let new = run(&copy_of_fixtures(), &command);
        assert_eq!(new["report"]["runs"][0]["stored_cases"], stored_cases, "{command}: {new}");
    }
}

#[test]
fn saved_steps_still_fail_first() {
    let folder = Folder::new();
    let search = || steps::queue().folder(folder.path(".")).seed(1).cases(1).try_run();
    assert!(search().is_ok(), "one case finds the failure without the corpus");

    folder.copy("tests/release/1e27413/corpora/steps", "corpus");
    let failure = search().unwrap_err();
    let saved = "from [1]\n1. Push(0)\n2. Push(0)\n3. Push(77)\n4. Remove(0)\n5. Remove(2)";
    assert_eq!(failure.case(), Some(saved));
}

#[test]
fn a_crash_file_that_holds_a_cases_text_is_still_the_same_failure() {
    let (folder, name) = (copy_of_fixtures(), "shrink-crash-file");
    assert!(folder.read("crashes/cancels-pairs").starts_with("twinfall-fuzz 2\n"));
    assert_reports(&folder, &commands("reports")[name], name, &[]);
}
