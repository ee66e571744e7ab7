//! Saved cases: `replay`, `shrink`, and the committed corpus.

use crate::common::{Folder, in_repository, lines, text};

const TOWER: &str = "5 3/xxx/.x./.x./.x./xxx/3/2 5 2";

#[test]
fn the_committed_corpus_passes_and_catches_every_planted_fault() {
    let folder = Folder::new();
    let corpus = in_repository("corpus");
    folder.run_with(&["replay", "--corpus", corpus.to_str().unwrap()]).exits(0);
    let faults = folder.run("faults --list").exits(0).stdout;
    assert!(faults.lines().count() > 60);
    for line in faults.lines() {
        let [puzzle, fault, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let is_its_origin = |path: &std::path::PathBuf| {
            std::fs::read_to_string(path)
                .unwrap()
                .contains(&format!("candidate = \"fault:{fault}\""))
        };
        let mut files =
            std::fs::read_dir(corpus.join(puzzle)).unwrap().map(|entry| entry.unwrap().path());
        let origin = files.find(is_its_origin).unwrap_or_else(|| panic!("no case for {line}"));
        let input = origin.with_extension("").with_extension("in");
        folder.run_with(&["replay", input.to_str().unwrap(), "--fault", fault]).exits(1);
    }
}

#[test]
fn a_case_is_stored_once_with_an_origin_for_each_candidate() {
    let folder = Folder::new();
    folder.write("case.txt", lines("2 3/X./L./L/D/L"));
    let shrink =
        |fault| folder.run(&format!("shrink ball case.txt --fault {fault} --json")).failure();
    let path = shrink("printed-unturned")["path"].clone();
    assert_eq!(
        [&shrink("printed-unturned")["path"], &shrink("swapped-turns")["path"]],
        [&path, &path]
    );
    let names = folder.list("corpus/ball");
    let count = |ending| names.iter().filter(|name| name.ends_with(ending)).count();
    assert_eq!(([".in", ".out", ".toml"].map(count), names.len()), ([1, 1, 2], 4));

    folder.write(text(&path), "my notes");
    assert_ne!(shrink("swapped-turns")["path"], path);
    assert_eq!(folder.read(text(&path)), "my notes");
}

#[test]
fn a_case_that_passes_is_not_shrunk() {
    let folder = Folder::new();
    folder
        .write("case.txt", lines(TOWER))
        .run("shrink mineral case.txt")
        .exits(0)
        .says("nothing to shrink");
    assert!(!folder.path("corpus").exists());
}

#[test]
fn a_fuzzer_artifact_becomes_a_text_case() {
    let folder = Folder::new();
    folder.write("crash-1", [0, 0, 3, 1, 3, 7].into_iter().chain([0; 3]).collect::<Vec<u8>>());
    let failure =
        folder.run("shrink ball crash-1 --artifact --fault negative-modulo --json").failure();
    assert_eq!(
        (text(&failure["verdict"]), text(&failure["input"])),
        ("runtime-error", &*lines("1 5/L/L/L/L/L/L"))
    );
    folder.write("plain", lines("1 1/L/L")).run("shrink ball plain --artifact").says("leave out");
}

#[test]
fn a_case_dropped_in_by_hand_replays_and_a_wrong_answer_file_is_not_the_candidates_fault() {
    let folder = Folder::new();
    folder.run("replay").exits(2).says("cannot read corpus");
    folder.write("corpus/mineral/mine.in", lines(TOWER).replace('\n', "\r\n"));
    assert_eq!(folder.run("replay --json").exits(0).json()["cases"], 1);
    folder.run("replay mineral --fault falls-once").exits(1);
    folder.write("corpus/mineral/mine.out", "x\n").run("replay").exits(3).says("mine.in");
    folder
        .write("corpus/ball/bad.in", "1 1\n.\nL\n")
        .run("replay corpus/ball")
        .exits(2)
        .says("bad.in, line 2");
}

#[test]
fn the_case_is_printed_when_the_corpus_cannot_be_written() {
    let folder = Folder::new();
    let ran = folder
        .write("corpus", "a file")
        .run("stress ball --fault erased-when-still --seed 1 --cases 99");
    ran.exits(1)
        .says("not saved: cannot create corpus/ball")
        .says("\n1 1      L           .\nL\nD\n");
}
