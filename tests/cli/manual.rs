//! Runs the commands that the README and `docs/` show in `console` blocks.

use crate::common::{Folder, Ran, has, in_repository};
use std::fs;
use std::path::PathBuf;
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
        .chain([in_repository("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Each page runs in its own copy of `examples/first-steps`. A command ends with 0 unless its
/// comment says otherwise.
#[test]
fn the_commands_end_as_the_pages_say() {
    if !has("g++") || !has("python3") {
        return;
    }
    let mut commands = 0;
    for (page, text) in pages() {
        let folder = Folder::new();
        folder.copy("examples/first-steps", ".");
        for line in text
            .split("```console\n")
            .skip(1)
            .flat_map(|block| block.lines().take_while(|it| *it != "```"))
        {
            let mut command = Command::new("sh");
            command.args(["-c", line]).current_dir(folder.path("."));
            for (name, value) in folder.command(&[]).get_envs() {
                match value {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
            let ran = Ran::from(command.output().unwrap());
            let status =
                line.split_once("# exits with ").map_or(0, |(_, status)| status.parse().unwrap());
            assert_eq!(ran.status, Some(status), "{}: {line}\n{ran:?}", page.display());
            if page.ends_with("solutions.md") && line.contains("stress mineral2 my.cpp") {
                assert!(
                    ran.stdout.contains("Input\n7 5\n") && text.contains("Input\n7 5\n"),
                    "{ran:?}"
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 10);
}

#[test]
fn links_lead_to_files() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|it| !it.contains("://") && !it.contains(' ')) {
            assert!(page.with_file_name("").join(target).exists(), "{}: {target}", page.display());
        }
    }
}
