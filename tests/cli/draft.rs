//! `twinfall draft`, with shell commands and files in place of a model.

use crate::common::{Folder, has, text};
use rustix::pty::{self, OpenptFlags};
use std::fs::{self, File};
use std::io::{Read, Write};

const STRESS: &str = "stress C.py --seed 1 --cases 40";
const READ: &str = "n, k = map(int, input().split())
a = list(map(int, input().split()))
sums = [sum(a[i : i + k]) for i in range(n - k + 1)]\n";
const FORMAT: &str = "```format\nN K\nA[N]\n1 <= K <= N <= 9\n-9 <= A <= 9\n```\n";
const PROMISE: &str = "- It is guaranteed that the shop's owner is content on some day.\n";

fn brute(last_line: &str) -> String {
    format!("```python brute\n{READ}{last_line}\n```\n")
}

/// The example's statement with more text, and a solution that forgets that every sum may be negative.
fn example(more_constraints: &str, more_output: &str) -> Option<Folder> {
    let folder = Folder::new();
    let statement = include_str!("../../examples/statement/C.md")
        .replace("2 \\times 10^5", "30")
        .replace("- All values", &format!("{more_constraints}- All values"))
        .replace("Print the largest total.", &format!("Print the largest total. {more_output}"));
    folder.write("C.md", statement).write("C.py", format!("{READ}print(max(0, *sums))\n"));
    has("python3").then_some(folder)
}

#[track_caller]
fn has_no_draft(folder: &Folder) {
    let mut names = folder.list(".").into_iter().chain(folder.list(".tmp"));
    assert_eq!(names.find(|it| it.starts_with("C_") || it.contains("twinfall")), None);
}

/// The text of the only doubt of a run's only suspect.
#[track_caller]
fn doubt(folder: &Folder, command: &str, kind: &str) -> String {
    let report = folder.run(&format!("{command} --json")).exits(4).json();
    let [suspect] = &report["suspects"].as_array().unwrap()[..] else { panic!("{report}") };
    let [doubt] = &suspect["doubts"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(doubt["kind"], kind);
    text(&doubt["text"]).into()
}

fn remove_mark(folder: &Folder, name: &str) {
    folder.write(name, folder.read(name).split_once('\n').unwrap().1);
}

#[test]
fn errors_go_back_and_what_rests_on_a_draft_is_a_suspect_until_its_mark_is_removed() {
    let Some(folder) = example(PROMISE, "") else { return };
    folder.write("first", brute("print(min(sums))") + FORMAT);
    folder.write("second", brute("print(max(sums))"));
    let model = "if [ -e 1.log ]; then cat >2.log; cat second; else cat >1.log; cat first; fi";
    folder.run_with(&["draft", "C.py", "--yes", "--ask", model]).exits(0).says("Saved C.format");
    assert!(folder.read("2.log").starts_with(&folder.read("1.log")));
    assert!(folder.read("2.log").contains("the brute force is wrong on sample 1 of C.md"));

    for command in [STRESS, "replay", &format!("{STRESS} --explore trust")] {
        assert!(doubt(&folder, command, "draft").contains("C_brute.py and C.format"));
    }
    remove_mark(&folder, "C_brute.py");
    assert!(doubt(&folder, "replay", "draft").contains("drafted C.format,"));
    remove_mark(&folder, "C.format");
    folder.run("replay").exits(1);
    folder.run(STRESS).exits(1);
    assert_eq!(folder.run("draft C.py").exits(0).says("nothing to draft").stdout, "");
}

#[test]
fn a_failed_sample_and_a_crash_do_not_rest_on_a_drafted_brute_force() {
    let Some(folder) = example("", "") else { return };
    folder.write("reply", brute("print(max(sums))")).run("draft C.py --reply reply --yes").exits(0);
    let failure = |source: &str| {
        folder.write("C.py", format!("{READ}{source}\n")).run(&format!("{STRESS} --json")).failure()
    };
    assert_eq!(failure("print(min(sums))")["input"], "5 2\n3 -1 4 1 -5\n");
    assert_eq!(failure("print(max(sums) + 0 * a[1])")["verdict"], "runtime-error");
}

#[test]
fn a_case_of_a_drafted_format_stays_in_doubt_when_that_is_deleted() {
    let Some(folder) = example(PROMISE, "") else { return };
    folder.write("C_brute.py", format!("{READ}print(max(sums))\n"));
    // A format is no code, so it needs no consent.
    folder.write("reply", FORMAT).run("draft C.py --reply reply").exits(0);
    doubt(&folder, STRESS, "draft");
    fs::remove_file(folder.path("C.format")).unwrap();
    folder.run("stress C.py --seed 1 --cases 1").exits(4).says("saved by an earlier run");
}

#[test]
fn an_input_of_a_drafted_format_is_invalid_if_the_brute_force_refuses_it() {
    let Some(folder) = example(PROMISE, "") else { return };
    folder.write("C.py", format!("{READ}print(max(it for it in sums if it > 0))\n"));
    folder.write("reply", brute("assert max(sums) > 0; print(max(sums))") + FORMAT);
    folder.run("draft C.py --reply reply --yes").exits(0);
    folder.run(STRESS).exits(0).says("PASS");
}

#[test]
fn a_draft_that_fails_a_sample_is_not_kept() {
    let Some(folder) = example("", "") else { return };
    for (last_line, error) in [
        ("print(sums[0])", "the brute force is wrong on sample 1"),
        ("print(a[9])", "IndexError"),
        ("print(", "SyntaxError"),
        ("while True: pass", "does not answer sample 1 of C.md or sample 2 of C.md"),
    ] {
        let limit = if error.starts_with("does not") { "200ms" } else { "60s" };
        let command = format!("draft C.py --reply reply --yes --reference-time-limit {limit}");
        folder.write("reply", brute(last_line)).run(&command).exits(3).says(error);
        has_no_draft(&folder);
    }
    folder.write("reply", brute("print(0)"));
    folder.run_with(&["draft", "C.py", "--yes", "--ask", "echo >>calls; cat reply"]).exits(3);
    assert_eq!(folder.read("calls").len(), 3);
    has_no_draft(&folder);
}

#[test]
fn a_command_that_hangs_fails_floods_or_gives_nonsense_ends_in_a_clear_message() {
    let Some(folder) = example("", "") else { return };
    for (command, time, message) in [
        ("sleep 1000 | cat", "200ms", "did not end within 200ms"),
        ("echo no such model >&2; exit 7", "60s", "exit status 7"),
        ("echo no such model >&2", "60s", "  no such model"),
        ("yes", "60s", "printed more than 1 MiB"),
        (r"printf 'I like \033[2Jcats \377'", "60s", r"I like \x1b[2Jcats"),
        ("cat", "60s", "the brute force is missing"),
    ] {
        let arguments = ["draft", "C.py", "--yes", "--time", time, "--ask", command];
        folder.run_with(&arguments).exits(2).says(message);
    }
    has_no_draft(&folder);
}

/// Runs `draft` on a terminal, and types `answer` at its question. Gives the status and the screen.
fn answer_on_terminal(folder: &Folder, answer: &str) -> (Option<i32>, String) {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&master).and(pty::unlockpt(&master)).unwrap();
    let name = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let open = || File::options().read(true).write(true).open(&name).unwrap();
    let (mut master, mut screen, streams) = (File::from(master), Vec::new(), [open(), open()]);
    // What is typed before the code is shown must not count.
    master.write_all(b"y\n").unwrap();
    let ([stdin, stderr], mut command) =
        (streams, folder.command(&["draft", "C.py", "--reply", "reply"]));
    let mut child = command.stdin(stdin).stderr(stderr).spawn().unwrap();
    drop(command);
    while !screen.ends_with(b"[y/N]") {
        let mut byte = [0];
        master.read_exact(&mut byte).unwrap();
        screen.extend(byte);
    }
    assert!(!folder.path("ran").exists());
    has_no_draft(folder);
    master.write_all(answer.as_bytes()).unwrap();
    // The read ends with an error once the program has closed the terminal.
    let _ = master.read_to_end(&mut screen);
    (child.wait().unwrap().code(), String::from_utf8(screen).unwrap())
}

#[test]
fn drafted_code_is_shown_and_runs_only_after_consent() {
    let Some(folder) = example("", "") else { return };
    let last_line = format!("print(max(sums)); open({:?}, 'w')  # \x1b[2K", folder.path("ran"));
    folder.write("reply", brute(&last_line));
    folder.run("draft C.py --reply reply").exits(2).says("there is no terminal");
    folder.run_with(&["draft", "C.py", "--ask", "touch ran"]).exits(2).says("--yes");

    let (status, screen) = answer_on_terminal(&folder, "\n");
    assert!(status == Some(2) && screen.contains(r"# \x1b[2K"), "{screen}");
    assert_eq!(answer_on_terminal(&folder, "y\n").0, Some(0));
    assert!(folder.path("ran").exists() && folder.path("C_brute.py").exists());
}

#[test]
fn a_drafted_checker_must_accept_the_answers_and_reject_nonsense() {
    let Some(folder) = example("", "If there are several answers, print any of them.") else {
        return;
    };
    let reply = |body: &str| {
        let checker = format!("```python checker\ndef check(case, out, answer):\n    {body}\n```");
        folder.write("reply", checker).run("draft C.py --reply reply --yes")
    };
    reply("out.word()").exits(3).says("accepts any output");
    reply("assert out.int() == case.N").exits(3).says("rejects the answer of sample 2");
    has_no_draft(&folder);
    reply("assert out.int() == answer.int()").exits(0).says("the brute force is missing");
    folder.write("C_brute.py", format!("{READ}print(max(sums))\n"));
    assert!(doubt(&folder, STRESS, "draft").contains("drafted C_checker.py,"));
}
