//! A `twinfall.toml` with every key. Each program prints the saved answer only under its settings.

use super::fixtures::copy_of;
use crate::common::has;

#[test]
fn every_language_of_the_settings_builds_and_runs() {
    let folder = copy_of(&["programs/languages"]);
    let tools = [
        ("c", "cc"),
        ("plain", "cc"),
        ("other", "cc"),
        ("plus", "g++"),
        ("snake", "python3"),
        ("coffee", "javac"),
        ("shell", "sh"),
    ];
    for (extension, _) in tools.into_iter().filter(|(_, tool)| has(tool)) {
        let program = format!("programs/languages/answer.{extension}");
        let command =
            format!("stress programs/languages {program} --memory-limit 300M --cases 1 --json");
        let report = folder.run(&command).exits(0).json();
        assert_eq!(report["runs"][0]["stored_cases"], 1, "{program}");
    }
}
