//! Inputs as people save them, and inputs that are wrong.

use crate::common::{Folder, Ran, lines};
use std::io::Write;
use std::process::Stdio;

const SOLVED: [(&str, &str, &str); 3] = [
    (
        "tetris",
        "2/12 2 2/5 0 10/6 1 0/4 1 1/5 0 0",
        "Case #1:/..........xx/xxxx......xx/Case #2:/Game Over!",
    ),
    ("mineral", "3 3/.xx/.x./xxx/2/2 1", ".../.xx/xx."),
    ("ball", "3 2/X../.../.L./L/L", ".../..L/..X"),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_clean_answer() {
    let folder = Folder::new();
    for (puzzle, input, answer) in SOLVED {
        let clean = lines(input);
        let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        let texts = [
            clean.clone(),
            windows.clone(),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n"),
            clean.replace(' ', "\t"),
            clean.replace(' ', "\u{A0}").replace('\n', "\u{A0}\n"),
            format!("\n{}\n", clean.replace('\n', "\n\n")),
            clean.trim_end().into(),
            clean.replace('\n', " "),
            clean.replace(' ', "\n"),
            clean.replace("L\nL\n", "LL\n"),
        ];
        let encoded = [utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes)];
        for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
            for engine in ["fast", "reference"] {
                let ran = folder
                    .write("case", &bytes)
                    .run(&format!("solve {puzzle} case --engine {engine}"));
                assert_eq!(ran.exits(0).stdout, lines(answer), "{}", bytes.escape_ascii());
            }
        }
    }
}

#[test]
fn an_encoding_that_would_have_to_be_guessed_is_named() {
    let (folder, clean) = (Folder::new(), lines(SOLVED[1].1));
    let code_page = clean.bytes().map(|byte| if byte == b' ' { 0xA0 } else { byte }).collect();
    for (bytes, cause) in [
        (utf16(&clean, u16::to_le_bytes), "UTF-16 without a byte-order mark"),
        (code_page, "may be in a code page"),
    ] {
        let ran = folder.write("case", bytes).run("solve mineral case");
        ran.exits(2).says("case, line 1").says(cause).says("save it as UTF-8");
    }
}

#[test]
fn a_wrong_input_is_refused_with_its_file_line_and_cause() {
    let refusals = [
        ("mineral", "", "line 1: the input ends before R"),
        ("mineral", "3 3/.../...", "line 3: the input ends before row 3 of 3"),
        ("mineral", "2 3/../xxx/1/1", "line 2: row 1 of 2 has 2 cells and should have 3"),
        ("mineral", "1 2/xX/1/1", "line 2: row 1 of 1 has 'X'"),
        (
            "mineral",
            "99999999999999999999 1",
            "line 1: R (the number of rows) must be a number from 1 to 100",
        ),
        (
            "mineral",
            "1 1/x/2/1//2",
            "line 6: height 2 of 2 must be a number from 1 to 1, not \"2\"",
        ),
        ("mineral", "2 2//.x/x./1/1", "line 3: the cluster at row 1, column 2 is floating"),
        (
            "mineral2",
            "4 3/x../xxx/x../x../1/3",
            "line 7: after throw 1 (height 3) two clusters fall",
        ),
        (
            "2933",
            "7 5/xxx../x..../x.xxx/x...x/xxx.x/..xxx/...x./1/2",
            "line 10: after throw 1 (height 2) only an upper arm",
        ),
        ("mineral", "1 1/x/1/1/1", "line 5: extra text after the last height"),
        ("tetris", "1/4 4 1/6 1 1", "line 3: piece 1 of game 1 does not fit"),
        (
            "tetris",
            "1/4 4 5000/8 0 0/1 0 0",
            "line 3: t of piece 1 of 5000 in game 1 must be a number from 1 to 7",
        ),
        ("tetris", "2/4 4 1/1 0 0", "line 3: the input ends before W of game 2"),
        ("ball", "2 1/L./../L", "line 2: the ball must start at rest"),
        ("ball", "2 1/../LL/L", "line 3: the board has a second ball"),
        ("ball", "1 1/./L", "line 2: the board has no ball"),
        ("ball", "1 2/L/L/R", "line 4: turn 2 of 2 must be 'L' or 'D', not \"R\""),
        ("ball", "1 1/L/LD", "line 3: extra text after the last turn"),
    ];
    let folder = Folder::new();
    for (puzzle, input, message) in refusals {
        for command in ["solve", "validate", "shrink"] {
            let ran =
                folder.write("bad.txt", lines(input)).run(&format!("{command} {puzzle} bad.txt"));
            assert_eq!(ran.exits(2).says(&format!("bad.txt, {message}")).stdout, "");
        }
    }
    folder.run("solve ball missing.txt").exits(2).says("cannot read missing.txt");
    folder.run("solve chess").exits(2).says("no puzzle or folder \"chess\"");
}

#[test]
fn huge_and_endless_inputs_are_refused() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge")).unwrap().set_len(65 << 20).unwrap();
    folder.run("solve ball huge").exits(2).says("64 MiB");
    folder.run("validate ball /dev/zero").exits(2).says("64 MiB");
}

#[test]
fn standard_input_is_read_without_a_file() {
    let folder = Folder::new();
    let mut child = folder.command(&["solve", "18500"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(lines(SOLVED[1].1).as_bytes()).unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stdout, lines(SOLVED[1].2));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder.start("gen ball --seed 1 --size max");
    drop(child.stdout.take());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn a_tetris_piece_ends_only_at_white_space() {
    let folder = Folder::new();
    for x in ["100", "10x", "1x", "1.0"] {
        folder.write("in", lines(&format!("1/100 9 3/6 0 10/6 0 {x}/6 0 1")));
        folder.run("solve tetris in").exits(2).says("line 4").says(&format!("not \"{x}\""));
    }
}

#[test]
fn a_large_file_reads_alike_by_name_from_standard_input_and_with_other_line_ends() {
    let folder = Folder::new();
    let input = folder.run("gen ball --seed 1 --size max").exits(0).stdout;
    folder.write("unix", &input).write("windows", input.replace('\n', "\r\n"));
    let answer = folder.run("solve ball windows").exits(0).stdout;
    assert!(folder.run("solve ball unix").exits(0).stdout == answer);
    let mut command = folder.command(&["solve", "ball"]);
    let output = command.stdin(std::fs::File::open(folder.path("unix")).unwrap()).output().unwrap();
    assert!(output.stdout == answer.as_bytes());
}
