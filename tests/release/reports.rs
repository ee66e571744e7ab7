//! `--json` reports. Their counts, indices and inputs also show that a seed gives the same cases.

use super::fixtures::{assert_reports, commands, copy_for};

fn assert_reports_of(subcommand: &str) {
    let mut commands = commands("reports");
    commands.retain(|_, command| command.starts_with(subcommand));
    assert!(!commands.is_empty());
    for (name, command) in commands {
        assert_reports(&copy_for(&command), &command, &name);
    }
}

#[test]
fn stress_reports_what_the_release_did() {
    assert_reports_of("stress");
}

#[test]
fn shrink_reports_what_the_release_did() {
    assert_reports_of("shrink");
}

#[test]
fn replay_gives_the_releases_corpora_the_same_verdicts() {
    assert_reports_of("replay");
}

#[test]
fn merge_reports_the_releases_shards_as_the_release_did() {
    assert_reports_of("merge");
}

#[test]
fn faults_reports_what_the_release_did() {
    assert_reports_of("faults");
}
