//! The JSON, JUnit and HTML reports. `.ci/reports.py` reads them with a parser and a browser.

use crate::common::{Folder, Ran, has, lines, text};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

const REPORTS: [&str; 5] = ["--json", "--junit", "r.xml", "--html", "r.html"];
const HOOK: &str = "7 5/xxx../x..../x.xxx/x...x/xxx.x/..xxx/...x./1/2";

fn report(folder: &Folder, arguments: &[&str]) -> Ran {
    folder.run_with(&[arguments, &REPORTS].concat())
}

fn report_on(folder: &Folder, arguments: &str) -> Ran {
    report(folder, &arguments.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn holds(folder: &Folder, name: &str, parts: &[&str]) {
    let content = folder.read(name);
    for part in parts {
        assert!(content.contains(part), "no {part:?} in\n{content}");
    }
}

fn frames(folder: &Folder) -> usize {
    folder.read("r.html").matches("class=\"frame\"").count()
}

/// A folder with one case of a user's own problem, and a program that prints `actual`.
fn own_problem(expected: &str, actual: &str) -> Folder {
    let folder = Folder::new();
    folder.write("own/1.in", "1\n").write("own/1.out", expected).write("actual", actual);
    folder
}

fn replay_own(folder: &Folder) -> Ran {
    let command = format!("cat '{}'", folder.path("actual").display());
    report(folder, &["replay", "own", "--command", &command])
}

#[test]
fn every_command_writes_every_report() {
    let folder = Folder::new();
    folder.write("hook.in", lines(HOOK));
    for command in [
        "stress mineral2 --fault lowest-cell-only --seed 1 --cases 20000 --size small --out out",
        "merge out",
        "shrink mineral2 hook.in --fault lowest-cell-only",
        "replay hook.in --problem mineral2 --fault lowest-cell-only",
    ] {
        let failure = report_on(&folder, command).failure();
        let (reproduce, culprit) =
            (text(&failure["reproduce"]), text(&failure["first_difference"]));
        let counts = r#"tests="1" "#;
        holds(&folder, "r.xml", &[counts, r#"failures="1""#, "wrong-answer", reproduce, culprit]);
        holds(&folder, "r.html", &["1 failure in", "class=\"differs\" d=\"M", reproduce, culprit]);
    }
}

#[test]
fn a_pass_shows_its_coverage() {
    let folder = Folder::new();
    let json = report_on(&folder, "stress ball --seed 1 --cases 50 --size small").exits(0).json();
    holds(&folder, "r.xml", &[r#"failures="0""#, r#"errors="0""#, r#"name="seed" value="1""#]);
    holds(&folder, "r.html", &["all as expected in 50 cases"]);
    for (name, count) in json["runs"][0]["situations"].as_object().unwrap() {
        let count = if count == 0 { "<strong>never</strong>".into() } else { count.to_string() };
        holds(&folder, "r.html", &[&format!("{name}</td><td class=\"number\">{count}<")]);
    }
}

#[test]
fn a_bad_path_is_refused_before_the_search() {
    let folder = Folder::new();
    folder.write("folder/file", "");
    for option in ["--junit", "--html"] {
        for path in ["missing/report", "folder", "folder/file/report"] {
            let ran = folder.run(&format!("stress ball --cases 5 {option} {path}")).exits(2);
            assert!(!ran.stderr.contains("testing"), "{ran:?}");
            ran.says(&format!("cannot write the report {path}: "));
        }
    }
    folder.run("stress ball --cases 5 --junit r --html r").exits(2).says("a file each");
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("target.xml", folder.path("r.xml")).unwrap();
    report_on(&folder, "stress ball --seed 1 --cases 5 --size small").exits(0);
    holds(&folder, "target.xml", &["5 cases"]);
}

#[test]
fn an_error_never_reads_as_a_pass() {
    let folder = Folder::new();
    report_on(&folder, "stress ball --seed 1 --cases 5 --size small").exits(0);
    report_on(&folder, "stress ball missing.cpp --cases 5").exits(2);
    holds(&folder, "r.xml", &[r#"errors="1""#, "stopped early"]);
    holds(&folder, "r.html", &["incomplete", "stopped early"]);

    folder.run("stress ball --seed 1 --cases 5 --size small --shard 1/2 --out one").exits(0);
    report_on(&folder, "merge one").exits(2);
    holds(&folder, "r.xml", &[r#"errors="1""#, "shard 2/2 is missing"]);
    holds(&folder, "r.html", &["incomplete", "shard 2/2 is missing"]);
}

#[test]
fn a_rejected_solution_must_fail() {
    if !has("python3") {
        return;
    }
    let folder = own_problem("2\n", "");
    folder.write("own/gen.py", "print(1)").write("own/correct.py", "print(2)");
    folder.write("own/rejected_one.py", "print(3)");
    report_on(&folder, "stress own --seed 1 --cases 2").exits(0);
    holds(&folder, "r.xml", &["It failed, as it should."]);
    assert!(!folder.read("r.xml").contains("<failure"));
    holds(&folder, "r.html", &["all as expected", "FAIL, expected to fail"]);

    folder.write("own/rejected_one.py", "print(1 + 1)");
    report_on(&folder, "stress own --seed 1 --cases 2").exits(1);
    holds(&folder, "r.xml", &[r#"type="unexpected-pass""#]);
    holds(&folder, "r.html", &["1 failure", "it should have failed"]);
}

#[test]
fn hostile_text_stays_text() {
    let output = "</script><img src=x>]]>&amp;\"'\u{1b}[2J\0\u{ffff}1\t2";
    let name = "<img src=y>]]>\"'\u{1}";
    let folder = Folder::new();
    folder.write("output", output).write("hook.in", lines(HOOK));
    let command =
        format!("sh -c 'cat \"$0\"; cat \"$0\" >&2' '{}'", folder.path("output").display());
    let arguments = ["shrink", "mineral2", "hook.in", "--command", &command, "--corpus", name];
    let failure = report(&folder, &arguments).failure();
    assert_eq!([&failure["actual"], &failure["stderr"]], [output, output]);
    assert!(text(&failure["path"]).starts_with(name));

    let escaped = "&lt;/script&gt;&lt;img src=x&gt;]]&gt;&amp;amp;";
    for (file, tab, scripts) in [("r.xml", r"1\t2", 0), ("r.html", "1\t2", 1)] {
        holds(&folder, file, &[escaped, r"\x1b[2J\x00\u{ffff}", tab, "&lt;img src=y&gt;]]&gt;"]);
        let content = folder.read(file);
        assert_eq!(content.matches("</script").count(), scripts);
        for raw in ["<img", "]]>", "\u{1b}", "\0", "\u{1}", "\u{ffff}"] {
            assert!(!content.contains(raw), "{raw:?} in {file}");
        }
    }
}

#[test]
fn the_command_to_reproduce_can_be_pasted() {
    if !has("bash") {
        return;
    }
    let folder = Folder::new();
    folder.write("hook.in", lines(HOOK));
    let names: [&[u8]; 6] = [
        b"it's \"$HOME\" `id` *;!x\\",
        b"-dash",
        b"a\r\nb\t'!\x011\\n",
        "가\u{9b}".as_bytes(),
        "\u{202e}\u{ffff}".as_bytes(),
        b"\xff",
    ];
    for name in names {
        let mut command = folder.command(&["shrink", "mineral2", "hook.in", "--json"]);
        command.args(["--command", "echo \"it's $wrong\""]);
        command.arg(OsStr::from_bytes(&[b"--corpus=", name].concat()));
        let failure = Ran::from(command.output().unwrap()).failure();
        let line = text(&failure["reproduce"]);
        assert!(line.is_ascii() && !line.contains(char::is_control), "{line:?}");

        let mut bash = Command::new("bash");
        bash.args(["-c", &format!("{line} --json")]).current_dir(folder.path(""));
        bash.envs(command.get_envs().filter_map(|(key, value)| Some((key, value?))));
        let again = Ran::from(bash.output().unwrap()).failure();
        assert_eq!([&again["input"], &again["actual"]], [&failure["input"], &failure["actual"]]);
    }
}

#[test]
fn a_crash_shows_its_standard_error_and_no_diff() {
    let folder = own_problem("2\n", "");
    report(&folder, &["replay", "own", "--command", "sh -c 'echo oh $((6*7)) >&2; exit 3'"])
        .exits(1);
    holds(&folder, "r.xml", &[r#"type="runtime-error""#, "oh 42"]);
    holds(&folder, "r.html", &["<h3>runtime-error</h3>", "Standard error", "oh 42"]);
    assert!(!folder.read("r.html").contains("class=\"diff\""));
}

#[test]
fn an_own_problem_gets_a_diff() {
    let folder = own_problem("a\n10 20 30\nc\n", "a\n10 27 30\nc\n");
    replay_own(&folder).exits(1);
    holds(&folder, "r.html", &["10 2<mark>0</mark> 30", "10 2<mark>7</mark> 30"]);
}

#[test]
fn huge_outputs_give_small_reports() {
    let numbers = |sign| -> String {
        (0..300_000).map(|it| format!("{}\n", if it < 200_000 { it } else { sign * it })).collect()
    };
    let folder = own_problem(&numbers(1), &numbers(-1));
    replay_own(&folder).exits(1);
    holds(&folder, "r.html", &["200,001", "<mark>-</mark>200000", "Later lines may differ too."]);
    holds(&folder, "r.xml", &["-200000"]);
    assert!(folder.read("r.html").len() < 50_000 && folder.read("r.xml").len() < 5_000);
}

#[test]
fn frames_surround_the_wrong_move() {
    let folder = Folder::new();
    let replay = |input: String, fault| {
        folder.write("ball/1.in", input);
        report_on(&folder, &format!("replay ball --fault {fault}")).failure();
    };
    replay(lines("2 2/../L./L/L"), "swapped-turns");
    assert_eq!(frames(&folder), 3);
    holds(&folder, "r.html", &["Before the first move", "After turn 2 (L, counter-clockwise)<"]);

    replay(format!("2 300\n..\nL.\n{}", "L\n".repeat(300)), "swapped-turns");
    assert_eq!(frames(&folder), 128);
    holds(&folder, "r.html", &["wrong move</strong>", "Left out: 173 moves"]);

    let rows = format!("{}\n", ".".repeat(1000)).repeat(999);
    replay(format!("1000 3\n{rows}L{}\nL\nL\nL\n", ".".repeat(999)), "swapped-turns");
    assert_eq!(frames(&folder), 2);
    holds(&folder, "r.html", &["After turn 1 (L, counter-clockwise): <strong>", "of 1000"]);
    assert!(folder.read("r.html").len() < 600_000);
}
