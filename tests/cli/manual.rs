//! Runs the commands that the README and `docs/` show in `console` blocks, and compares their output
//! with the `text` block that directly follows, if there is one.

use crate::common::{Folder, Ran, has, in_repository};
use crate::terminal::Terminal;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(in_repository(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let pages = files("docs").filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages
        .chain(["README.md", "CHANGELOG.md"].map(in_repository))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Whether the output has the shown text somewhere. In that text, `...` stands for any part of a line or,
/// on a line of its own, for any lines.
fn has_shown_text(output: &str, shown: &str) -> bool {
    let line = |line: &str| match line {
        "..." => "(.*\n)*".into(),
        _ => Vec::from_iter(line.split("...").map(regex_lite::escape)).join(".*") + " *\n",
    };
    let pattern = format!("(?m)^{}", String::from_iter(shown.lines().map(line)));
    regex_lite::Regex::new(&pattern).unwrap().is_match(&format!("{output}\n"))
}

/// A search gets a seed. One that would use up its time gets a count of cases, so that its result does not depend on the load.
fn repeatable(command: &str, status: i32) -> String {
    let is_search = ["stress", "why", "slowest", "audit"]
        .iter()
        .any(|it| command.starts_with(&format!("twinfall {it} ")));
    let has = |options: &[&str]| command.split(' ').any(|it| options.contains(&it));
    let seed = if is_search && !has(&["--seed"]) { " --seed 1" } else { "" };
    let is_endless = is_search && status != 1 && !has(&["--cases", "--exhaustive"]);
    // `why` ends as soon as it has a fix, which takes longer on a busy machine.
    let time = if command.starts_with("twinfall why ") { " --time 3m" } else { "" };
    format!("{command}{seed}{time}{}", if is_endless { " --cases 300" } else { "" })
}

fn run_in_shell(folder: &Folder, line: &str) -> (Option<i32>, String) {
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder.path("."));
    for (name, value) in folder.command(&[]).get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let ran = Ran::from(command.output().unwrap());
    (ran.status, ran.stderr + &ran.stdout)
}

/// Runs a page in its own copy of `examples/first-steps`, and returns how many commands it has and how many outputs it shows.
/// A command must exit with 0 unless its comment says otherwise. The README shows a terminal, and the other pages a pipe.
fn check_page(page: &Path, text: &str) -> [usize; 2] {
    let (folder, mut counts) = (Folder::new(), [0; 2]);
    folder.copy("examples/first-steps", ".");
    for block in text.split("```console\n").skip(1) {
        let ((lines, rest), mut output) = (block.split_once("```\n").unwrap(), String::new());
        for line in lines.lines() {
            let (command, status) = line.split_once("  # exits with ").unwrap_or((line, "0"));
            let status = status.parse().unwrap();
            let command = repeatable(command, status);
            let ran = match page.ends_with("README.md") {
                true => Terminal::start(&folder, command.trim_start_matches("twinfall ")).finish(),
                false => run_in_shell(&folder, &command),
            };
            assert_eq!(ran.0, Some(status), "{}: {line}\n{}", page.display(), ran.1);
            (output, counts[0]) = (output + &ran.1, counts[0] + 1);
        }
        if let Some((shown, _)) =
            rest.strip_prefix("\n```text\n").and_then(|it| it.split_once("```\n"))
        {
            assert!(
                has_shown_text(&output, shown),
                "{} shows\n{shown}\nbut the output is\n{output}",
                page.display()
            );
            counts[1] += 1;
        }
    }
    counts
}

#[test]
fn the_commands_end_and_print_as_the_pages_show() {
    if !has("g++") || !has("python3") {
        return;
    }
    let counts = Vec::from_iter(pages().map(|(page, text)| check_page(&page, &text)));
    let [commands, outputs] = [0, 1].map(|kind| counts.iter().map(|it| it[kind]).sum::<usize>());
    assert!(commands > 10 && outputs >= 6, "{commands} {outputs}");
}

#[test]
fn shown_text_must_match_line_by_line() {
    let output = "PASS a: 12 cases\nb\nc\nd\n";
    assert!(has_shown_text(output, "PASS a: ... cases\n...\nd\n"));
    for shown in ["FAIL a: ... cases\n", "PASS a: ... cases\nc\n", "a: 12 cases\n", "d\n...\nb\n"] {
        assert!(!has_shown_text(output, shown), "{shown}");
    }
}

/// The name by which a link points to a heading, as GitHub forms it.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|it: char| !it.is_alphanumeric() && it != '-' && it != '_', "")
}

#[test]
fn links_lead_to_files_and_headings() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|it| !it.contains("://") && !it.contains(' ')) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&file).unwrap();
                text.lines().any(|it| it.starts_with('#') && anchor(it) == heading)
            };
            let is_there = file.exists() && (heading.is_empty() || has_heading());
            assert!(is_there, "{}: {target}", page.display());
        }
    }
}
