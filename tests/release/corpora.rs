//! Saved cases. The binary's replays of them are among the reports.

use super::fixtures::{commands, copy_of, files, run};
use super::{comparisons, fixture};
use crate::common::{Folder, text};
use std::fs;
use std::path::Path;

/// The keys of an origin that the release does not write, and ignores.
const ADDED_KEYS: [&str; 3] = ["answer_digest = ", "generators = ", "generators_digest = "];

/// Compares text, since a difference between lists of bytes is hard to read.
fn assert_same_files(folder: &Path, stored: &str) {
    let [new, old] = [folder, &fixture(stored)].map(|folder| {
        let as_text = |(name, bytes)| {
            let text = String::from_utf8(bytes).unwrap();
            let is_old = |line: &&str| !ADDED_KEYS.iter().any(|key| line.starts_with(key));
            (name, text.split_inclusive('\n').filter(is_old).collect::<String>())
        };
        files(folder).into_iter().map(as_text).collect::<Vec<_>>()
    });
    assert_eq!(new, old, "{stored}");
}

#[test]
fn the_same_command_saves_the_same_files() {
    for (name, command) in commands("corpora") {
        let (folder, corpus) = (copy_of(&["programs"]), format!("corpora/{name}"));
        run(&folder, &format!("{command} --corpus {corpus}"));
        assert_same_files(&folder.path(&corpus), &corpus);
    }
}

#[test]
fn a_python_case_fails_only_with_its_saved_hash_seed() {
    let folder = copy_of(&["programs", "corpora/hashed"]);
    let failure = folder.run("replay corpora/hashed --json").failure();
    assert_eq!(text(&failure["verdict"]), "wrong-answer");

    let names = folder.list("corpora/hashed/sum");
    let name = names.iter().find(|name| name.ends_with(".toml")).unwrap();
    let origin = format!("corpora/hashed/sum/{name}");
    let line = format!("python_hash_seed = {}\n", failure["python_hash_seed"]);
    folder.write(&origin, folder.read(&origin).replace(&line, ""));
    folder.run("replay corpora/hashed").exits(0);
}

#[test]
fn a_librarys_saved_case_still_fails_first() {
    let cases = ["(true, [0, 0, 464371934])", r#"(54321, "\t\t\t ")"#, "123456"];
    for ((name, test), case) in comparisons::all().into_iter().zip(cases) {
        let (folder, stored) = (Folder::new(), format!("corpora/library/{name}"));
        for (file, bytes) in files(&fixture(&stored)) {
            folder.write(&format!("corpus/{name}/{file}"), bytes);
        }
        // A search of one case cannot find these failures by itself.
        let failure = test.folder(folder.path(".")).seed(1).cases(1).try_run().unwrap_err();
        assert_eq!(failure.case(), Some(case));
        assert!(failure.to_string().starts_with(&format!("{name}: wrong-answer")), "{failure}");
        assert_same_files(&folder.path(&format!("corpus/{name}")), &stored);
    }
}

#[test]
fn the_library_saves_the_same_files() {
    let folder = Folder::new();
    for (name, test) in comparisons::all() {
        let crash = fs::read(fixture(&format!("crashes/{name}/crash"))).unwrap();
        folder.write(&format!("fuzz/artifacts/{name}/crash-1"), crash);
        test.folder(folder.path(".")).seed(1).cases(1).try_run().unwrap_err();
    }
    assert_same_files(&folder.path("corpus"), "corpora/library");
}
