//! What an outside program does, and the verdict that it gets.

use crate::common::{Folder, Ran, has, lines, signal, text, wait_until};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

const STRESS: &str = "stress ball sol --seed 1 --cases 12 --size small --json";

/// Makes `sol` a shell script, in which `solve` solves Ball and `$home` is the test's folder.
fn write_script(folder: &Folder, body: &str) {
    let (twinfall, home) = (env!("CARGO_BIN_EXE_twinfall"), folder.path(""));
    let start = format!("home='{}'\nsolve() {{ '{twinfall}' solve ball; }}", home.display());
    folder.write("sol", format!("#!/bin/sh\n{start}\n{body}\n"));
    fs::set_permissions(folder.path("sol"), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A folder with one case of Ball, whose answer is `../L.`.
fn one_case() -> Folder {
    let folder = Folder::new();
    folder.write("ball/1.in", lines("2 1/../L./D"));
    folder
}

fn script(body: &str) -> Folder {
    let folder = one_case();
    write_script(&folder, body);
    folder
}

fn replay(folder: &Folder, program_and_options: &str) -> Ran {
    folder.run(&format!("replay ball --json --program {program_and_options}"))
}

fn replay_source(name: &str, source: &str, options: &str) -> Ran {
    replay(one_case().write(name, source), format!("{name} {options}").trim_end())
}

#[track_caller]
fn fails(ran: Ran, verdict: &str, note: &str) -> Value {
    let failure = ran.failure();
    assert_eq!(failure["verdict"], verdict, "{failure}");
    assert!(failure["notes"].to_string().contains(note), "{failure}");
    failure
}

#[test]
fn line_endings_and_trailing_spaces_are_forgiven() {
    for output in [r"..\r\nL.\r\n", r"..  \nL.\t\n\n", r"..\nL."] {
        replay(&script(&format!("printf '{output}'")), "sol").exits(0);
    }
    replay(&script(r"printf '..\nL.'"), "sol --compare exact").exits(1);
}

#[test]
fn different_spacing_is_pointed_out() {
    fails(replay(&script(r"printf '. .\nL .\n'"), "sol"), "wrong-answer", "Without spaces");
    let other = replay(&script(r"printf '. .\n. L\n'"), "sol").failure();
    assert!(!other["notes"].to_string().contains("Without spaces"));
}

#[test]
fn stray_bytes_and_escape_codes_are_shown_safely() {
    let folder = script(r"printf '\377\033[2J\n'; printf '\033]0;title\007' >&2");
    let ran = folder.run("replay ball --program sol").exits(1).says("gives a wrong answer");
    let ran = ran.says("not UTF-8").says(r"\xff\x1b[2J").says(r"\x1b]0;title\x07");
    assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\x07']));
}

#[test]
fn a_crash_has_its_status_or_signal_and_the_end_of_standard_error() {
    let folder = script("solve; seq 100000 >&2; echo last words >&2; exit 7");
    let failure = fails(replay(&folder, "sol"), "runtime-error", "exit status 7");
    let stderr = text(&failure["stderr"]);
    assert!(stderr.ends_with("100000\nlast words\n") && stderr.len() <= 8 << 10);
    fails(replay(&script("kill -s SEGV $$"), "sol"), "runtime-error", "SIGSEGV");
}

#[test]
fn a_failed_assert_and_endless_recursion_are_runtime_errors() {
    if has("g++") {
        let source = "#include <cassert>\nint main(int n, char**) { assert(n == 5); }";
        let failure = fails(replay_source("a.cpp", source, ""), "runtime-error", "SIGABRT");
        assert!(text(&failure["stderr"]).contains("n == 5"));
        let source = "int f(int n) { volatile int x = n; return f(n + 1) + x * f(x); }
                      int main() { return f(0); }";
        fails(replay_source("a.cpp", source, "--time-limit 20s"), "runtime-error", "SIGSEGV");
    }
}

#[test]
fn endless_recursion_in_java_and_node_is_a_runtime_error() {
    let java = "class A { static int f() { return f() + 1; } public static void main(String[] a) { f(); } }";
    for (tool, name, source, note) in [
        ("javac", "a.java", java, "StackOverflowError"),
        ("node", "a.js", "const f = () => f() + 1; f();", "call stack size"),
    ] {
        if has(tool) {
            fails(replay_source(name, source, "--time-limit 20s"), "runtime-error", note);
        }
    }
}

#[test]
fn floods_are_cut_off() {
    let failure = fails(replay(&script("yes"), "sol"), "output-limit", "cut off");
    assert!(text(&failure["actual"]).len() <= 64 << 10);
    let ran = replay(&script("yes >&2"), "sol --time-limit 100ms");
    assert!(text(&fails(ran, "time-limit", "100ms")["stderr"]).len() <= 8 << 10);
}

#[test]
fn a_large_case_causes_no_deadlock() {
    let folder = Folder::new();
    folder.write("ball/1.in", lines(&format!("1 500000/L{}", "/D".repeat(500_000))));
    let writes_first = r"yes '' | head -n 1000000; yes | head -n 1000000 >&2; solve";
    for body in ["echo L", writes_first] {
        write_script(&folder, body);
        replay(&folder, "sol").exits(0);
    }
}

#[test]
fn standard_input_is_a_seekable_file() {
    let source = r#"#include <stdio.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
            char *map = mmap(0, 12, PROT_READ, MAP_PRIVATE, 0, 0);
            int first = fgetc(fopen("/dev/stdin", "r"));
            if (lseek(0, 0, SEEK_END) == 12 && first == '2') printf("%.6s", map + 4);
        }"#;
    if has("gcc") {
        replay_source("a.c", source, "").exits(0);
    }
}

#[test]
fn files_go_to_a_scratch_folder_that_starts_empty() {
    let folder = script(r#"[ -z "$(ls)" ] && mkdir sub && touch sub/a junk "$TMPDIR/b" && solve"#);
    folder.run(STRESS).exits(0);
    assert_eq!(folder.list(""), [".tmp", "ball", "sol"]);
    assert_eq!(folder.list(".tmp"), [""; 0]);
}

#[test]
fn a_line_that_opens_a_file_is_pointed_to() {
    if has("gcc") {
        let source =
            "#include <stdio.h>\nint main(void) {\nfreopen(\"input.txt\", \"r\", stdin);\n}";
        let ran = replay_source("a.c", source, "").says("printed nothing");
        fails(ran, "wrong-answer", "a.c:3 opens a file");
    }
    if has("python3") {
        let source = "# if only it worked\nimport sys\nsys.stdin = open('input.txt')";
        fails(replay_source("a.py", source, ""), "runtime-error", "a.py:3 opens a file");
    }
}

#[test]
fn time_is_cpu_time_with_a_backstop_for_sleep() {
    replay(&script("sleep 0.6; solve"), "sol --time-limit 300ms").exits(0);
    fails(replay(&script("sleep 600"), "sol --time-limit 100ms"), "time-limit", "slept or waited");
    let in_a_child = script("(while :; do :; done) & wait");
    fails(replay(&in_a_child, "sol --time-limit 100ms"), "time-limit", "went over the time limit");
}

#[test]
fn a_time_out_that_passes_alone_is_a_pass() {
    let folder = script(r#"if mkdir "$home/once"; then while :; do :; done; fi; solve"#);
    assert_eq!(folder.run(&format!("{STRESS} --time-limit 300ms")).exits(0).json()["cases"], 12);
}

#[test]
fn memory_is_what_a_program_really_uses() {
    let c = r#"#include <stdio.h>
        volatile char a[1000 << 20];
        int main(void) { for (int i = 0; i < MIB << 20; i += 999) a[i] = 1; puts("..\nL."); }"#;
    let java = r#"class A { public static void main(String[] x) {
        byte[][] a = new byte[MIB][1 << 20]; System.out.println("..\nL."); } }"#;
    let js = r#"const a = Buffer.alloc(MIB << 20, 1); console.log("..\nL.");"#;
    for (tool, name, source) in [("gcc", "a.c", c), ("javac", "a.java", java), ("node", "a.js", js)]
    {
        if has(tool) {
            let limits = "--memory-limit 128M --time-limit 20s";
            let run = |mib| replay_source(name, &source.replace("MIB", mib), limits);
            run("20").exits(0);
            fails(run("200"), "memory-limit", "128 MiB");
        }
    }
}

#[test]
fn runs_that_disagree_are_flaky_and_the_case_is_kept() {
    let folder = script(r#"if mkdir "$home/odd"; then echo no; else rmdir "$home/odd"; solve; fi"#);
    let failure = fails(folder.run(&format!("{STRESS} --jobs 1")), "flaky", "disagree");
    let path = text(&failure["path"]);
    assert_eq!(folder.read(path), failure["input"]);
    // One of the two starts with a pass, which proves nothing.
    for _ in 0..2 {
        folder.run("replay --program sol").exits(1);
    }
}

#[test]
fn saved_cases_come_first_and_replay_shows_the_fix() {
    let folder = script("solve | tr X .");
    let found = folder.run(STRESS).failure();
    let again = folder.run(STRESS).exits(1).json();
    assert_eq!((&again["cases"], &again["runs"][0]["stored_cases"]), (&0.into(), &1.into()));
    assert_eq!(again["failures"][0]["input"], found["input"]);
    // The cases of other problems are left out.
    folder.write("corpus/tetris/a.in", lines("1/4 1 0"));
    folder.run("replay --program sol").exits(1).says("gives a wrong answer");
    write_script(&folder, "solve");
    folder.run("replay --program sol").exits(0).says("PASS");
}

#[test]
fn an_endless_loop_shrinks_to_the_smallest_case() {
    let folder = script("while :; do :; done");
    let ran = folder.run(&format!("{STRESS} --time-limit 200ms --jobs 1"));
    assert!(text(&fails(ran, "time-limit", "200ms")["input"]).starts_with("1 1\nL\n"));
}

#[test]
fn shrinking_a_time_limit_is_bounded() {
    // Every step that keeps the 300 turns keeps the failure, and there are thousands to try.
    let folder = script("if [ $(wc -l) -gt 300 ]; then while :; do :; done; fi");
    let board = format!("L{}/", "X".repeat(59)) + &format!("{}/", "X.".repeat(30)).repeat(59);
    folder.write("big.in", lines(&format!("60 300/{board}{}L", "L/".repeat(299))));
    let failure = folder.run("shrink ball big.in --program sol --time-limit 1s --json").failure();
    assert_eq!(failure["verdict"], "time-limit");
    assert!(text(&failure["input"]).lines().count() > 300);
    assert!(failure["shrink_calls"].as_u64().unwrap() < 2000);
}

#[test]
fn an_interrupt_while_shrinking_keeps_the_best_case() {
    // It is wrong on two turns or more, and stalls once a step has been taken.
    let folder = script(
        r#"cat >input; read -r n k <input
        if [ -d "$home/shrunk" ]; then touch "$home/stalled"; sleep 600; fi
        if [ "$k" -lt 2 ]; then solve <input; elif [ "$k" -lt 40 ]; then mkdir "$home/shrunk"; fi"#,
    );
    let original = lines(&format!("1 40/L{}", "/D".repeat(40)));
    folder.write("big.in", &original);
    let child = folder.start("shrink ball big.in --program sol --time-limit 100s --json");
    wait_until(|| folder.path("stalled").exists());
    signal(&child, "INT");
    let report = Ran::from(child.wait_with_output().unwrap()).exits(130).json();
    let failure = &report["failures"][0];
    assert_eq!(failure["verdict"], "wrong-answer");
    assert!(text(&failure["input"]).len() < original.len());
    assert_eq!(folder.read(text(&failure["path"])), failure["input"]);
}

#[test]
fn nothing_outlives_a_time_out_or_a_signal() {
    // Where there is `setsid`, one grandchild leaves the process group and is orphaned.
    let body = r#"touch junk
        sleep 600 & echo $$ $! >>"$home/pids"
        (setsid sleep 600 & echo $! >>"$home/pids")
        touch "$home/started"; while :; do :; done"#;
    for (limit, signal_name, status) in
        [("200ms", None, 1), ("100s", Some("INT"), 130), ("100s", Some("TERM"), 130)]
    {
        let folder = script(body);
        let command = if signal_name.is_some() { STRESS } else { "replay ball --program sol" };
        let child = folder.start(&format!("{command} --time-limit {limit}"));
        wait_until(|| folder.path("started").exists());
        signal_name.into_iter().for_each(|name| signal(&child, name));
        Ran::from(child.wait_with_output().unwrap()).exits(status);
        for pid in folder.read("pids").split_whitespace() {
            let mut probe = Command::new("sh");
            probe.args(["-c", &format!("kill -0 {pid}")]).stderr(Stdio::null());
            assert!(!probe.status().unwrap().success(), "{pid} lives on");
        }
        assert_eq!(folder.list(".tmp"), [""; 0]);
    }
}

#[test]
fn a_race_between_two_limits_is_not_flaky() {
    let folder = script(r#"if mkdir "$home/ran"; then yes; else while :; do :; done; fi"#);
    folder.write("in", lines("1 1/L/L"));
    let ran = folder.run("shrink ball in --program sol --time-limit 300ms --json");
    assert_eq!(ran.failure()["verdict"], "output-limit");
}

#[test]
fn a_saved_case_that_the_machine_cannot_run_is_an_error_and_no_pass() {
    let folder = script(r#"if [ $(wc -c) -gt 2000 ]; then exit 1; fi; echo L"#);
    folder.write("corpus/ball/large.in", lines(&format!("1 3000/L{}", "/D".repeat(3000))));
    let mut command = Command::new("sh");
    let limited = "ulimit -f 2; exec \"$0\" stress ball sol --exhaustive --cases 2";
    command.args(["-c", limited, env!("CARGO_BIN_EXE_twinfall")]).current_dir(folder.path(""));
    let ran = Ran::from(command.output().unwrap()).exits(2).says("File too large");
    assert!(!ran.stdout.contains("PASS") && !ran.stderr.contains("skipped"), "{ran:?}");
}
