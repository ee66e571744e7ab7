//! A program runs as at a judge.

use super::*;

#[test]
fn the_shell_cannot_change_a_runtime_but_can_pass_anything_else() {
    if !has("python3") {
        return;
    }
    let source = "import os, lib\nprint(__debug__, os.getenv('FORCE_COLOR'), os.getenv('MINE'))";
    let folder = one_case("True None 1", &[("a.py", source), ("elsewhere/lib.py", "")]);
    let mut command = folder.command(&["replay", "1.in", "--program", "a.py"]);
    command.envs(["PYTHONOPTIMIZE", "FORCE_COLOR", "MINE"].map(|name| (name, "1")));
    Ran::from(command.env("PYTHONPATH", folder.path("elsewhere")).output().unwrap()).exits(0);
}

#[test]
fn standard_output_is_a_file() {
    let folder = one_case("yes", &[]);
    folder.run_with(&["replay", "1.in", "--command", "[ -f /dev/stdout ] && echo yes"]).exits(0);
}

#[test]
fn the_stack_may_be_as_large_as_the_memory_limit() {
    let c = r#"#include <stdio.h>
        int f(int n) { volatile char b[1 << 20]; b[0] = 1; return n ? f(n - 1) + b[0] : 0; }
        int main(void) { printf("%d\n", f(900)); }"#;
    if has("gcc") {
        one_case("900", &[("a.c", c)]).run("replay 1.in --program a.c --memory-limit 1G").exits(0);
    }
}

#[test]
fn javas_memory_is_its_heap() {
    let java = "class A { public static void main(String[] x) { byte[] kept = new byte[58 << 20];
        for (int i = 0; i < 200; i++) kept[i] = (new byte[1 << 20])[i]; System.out.println(1); } }";
    if has("javac") {
        let folder = one_case("1", &[("a.java", java)]);
        folder.run("replay 1.in --program a.java --memory-limit 64M --time-limit 20s").exits(0);
        folder
            .run("replay 1.in --program a.java --memory-limit 48M")
            .exits(1)
            .says("uses too much memory");
    }
}

#[test]
fn a_source_that_needs_an_older_standard_gets_it_and_the_report_says_so() {
    let source = "#include <cstdio>\nint main() { int concept = 1; printf(\"%d\", concept); }";
    if has("g++") {
        let ran = one_case("1", &[("a.cpp", source)]).run("replay 1.in --program a.cpp").exits(0);
        assert!(ran.stdout.contains("It was built as C++17"), "{ran:?}");
    }
}

#[test]
fn a_baekjoon_folder_gives_python_more_memory() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    for site in ["boj", "koi"] {
        folder.write(&format!("{site}/1/metadata.yaml"), "memoryLimitMb: 32");
        folder.write(&format!("{site}/1/1.in"), "1\n").write(&format!("{site}/1/1.out"), "1\n");
    }
    folder.write("a.py", "print(len(b'x' * (40 << 20)) % 3)");
    folder.run("stress boj/1 a.py --cases 5").exits(0);
    folder.run("stress koi/1 a.py").exits(1).says("uses too much memory");
}
