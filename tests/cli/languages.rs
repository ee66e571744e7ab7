//! From a source file to a running program: languages, settings, the cache and paths.

use crate::common::{Folder, Ran, has, text};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const DOUBLE_C: &str = r#"#include <stdio.h>
int main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\n", n * FACTOR); }
"#;
const DOUBLE_SH: &str = "#!/bin/sh\nread n; echo $((n * 2))\n";

/// A folder with one case, whose answer is twice its input.
fn doubling() -> Folder {
    let folder = Folder::new();
    folder.write("cases/1.in", "21\n").write("cases/1.out", "42\n");
    folder
}

/// With a cache of its own, so that every build really happens.
fn replay_with(folder: &Folder, options: &[&str]) -> Ran {
    let mut command = folder.command(&["replay", "cases"]);
    command.args(options).env("TWINFALL_CACHE", folder.path("cache")).output().unwrap().into()
}

fn replay(folder: &Folder, program: &str) -> Ran {
    replay_with(folder, &["--program", program, "--runner", "cold"])
}

fn write_executable(folder: &Folder, name: &str, script: &str) {
    folder.write(name, script);
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The source must double only if it is built as a judge builds it. Its path would break any shell.
#[track_caller]
pub fn doubles(extension: &str, source: &str, options: &[&str]) {
    let folder = doubling();
    let home = "it's $HOME `and` 풀이";
    let name = format!("{home}/내 $x 'y'.{extension}");
    folder.write(&name, source);
    replay_with(&folder, &[&["--program", &name], options].concat()).exits(0).says("PASS");
    assert_eq!(folder.list(home).len(), 1, "the build is outside the user's folder");
    assert_eq!(folder.list(".tmp"), [""; 0]);
}

#[test]
fn c_is_optimized_and_has_a_large_stack() {
    let source = r#"#include <math.h>
        #include <stdio.h>
        int down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 0; }
        int main(void) {
            double n; scanf("%lf", &n);
        #if defined ONLINE_JUDGE && defined __OPTIMIZE__
            printf("%.0f\n", 2 * cbrt(n * n * n) + down(50000));
        #endif
        }"#;
    if has("gcc") {
        doubles("c", source, &[]);
    }
}

#[test]
fn cpp_has_a_new_gnu_standard() {
    let source = r#"#include <cstdio>
        #if defined ONLINE_JUDGE && defined __OPTIMIZE__ && !defined __STRICT_ANSI__
        static_assert(__cplusplus > 202002L);
        int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
        #endif"#;
    if has("g++") {
        doubles("cpp", source, &[]);
    }
}

#[test]
fn rust_is_optimized() {
    let source = r#"#[cfg(all(ONLINE_JUDGE, not(debug_assertions)))]
        fn main() {
            let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
            println!("{}", 2 * n);
        }"#;
    doubles("rs", source, &[]);
}

#[test]
fn python_is_cpython_or_pypy() {
    let source = |name| {
        format!(
            "import sys\nassert sys.implementation.name == '{name}'\nsys.setrecursionlimit(10**6)\n\
             def down(n): return n and down(n - 1)\nprint(int(input()) * 2 + down(50000))\n"
        )
    };
    if has("python3") {
        doubles("py", &source("cpython"), &[]);
    }
    if has("pypy3") {
        doubles("py", &source("pypy"), &["--language", "pypy"]);
        doubles("py", &format!("#!/usr/bin/env pypy3\n{}", source("pypy")), &[]);
    }
}

#[test]
fn a_java_class_may_have_any_name() {
    let source = "\u{FEFF}package boj.gold; // 풀이
        class Helper { static int down(int n) { return n == 0 ? 0 : down(n - 1); } }
        public class Boj2933 { public static void main(String[] args) {
            int n = new java.util.Scanner(System.in).nextInt() + Helper.down(300000);
            if (Boolean.getBoolean(\"ONLINE_JUDGE\")) System.out.println(2 * n);
        } }";
    if has("javac") {
        doubles("java", source, &[]);
    }
}

#[test]
fn javascript_has_a_large_stack() {
    let source = "const down = (n) => n && down(n - 1);
        console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8') + down(200000));";
    if has("node") {
        doubles("js", source, &[]);
    }
}

#[test]
fn an_executable_runs_as_it_is() {
    let folder = doubling();
    write_executable(&folder, "it's $a 풀이", DOUBLE_SH);
    replay(&folder, "it's $a 풀이").exits(0);
    folder.write("plain.xyz", DOUBLE_SH);
    replay(&folder, "plain.xyz").exits(2).says("is not executable").says("--language");
    replay(&folder, "absent.cpp").exits(2).says("cannot read absent.cpp");
}

#[test]
fn a_command_finds_its_files_from_the_scratch_folder() {
    let folder = doubling();
    folder.write("my $file.sh", DOUBLE_SH);
    write_executable(&folder, "double", DOUBLE_SH);
    for command in ["sh 'my $file.sh'", "./double", "cat | sh 'my $file.sh' | cat", "~/double"] {
        let mut replay = folder.command(&["replay", "cases", "--command", command]);
        Ran::from(replay.env("HOME", folder.path("")).output().unwrap()).exits(0);
    }
    replay_with(&folder, &["--command", "cat"]).exits(1).says("gives a wrong answer");
    replay_with(&folder, &["--command", "absent 1"]).exits(2).says("no executable named absent");
    replay_with(&folder, &["--command", "sh 'x"]).exits(2).says("unclosed quote");
    replay_with(&folder, &["--command", "cat", "--sanitize"]).exits(2).says("cannot be used");
}

#[test]
fn a_command_finds_a_java_class_in_the_working_folder() {
    if has("javac") {
        let folder = doubling();
        let source = "class A { public static void main(String[] a) { System.out.println(42); } }";
        folder.write("A.java", source);
        let javac = std::process::Command::new("javac").arg(folder.path("A.java")).status();
        assert!(javac.unwrap().success());
        let mut replay = folder.command(&["replay", "cases", "--command", "java A"]);
        Ran::from(replay.env_remove("CLASSPATH").output().unwrap()).exits(0);
    }
}

#[test]
fn settings_add_a_language_whose_builds_are_cached() {
    let folder = doubling();
    let settings = "[languages.shell]\nextensions = ['shell']\n\
                    build = 'sh build.sh {source} {binary}'\nrun = ['sh', '{binary}']\n";
    let script = "echo built >>builds; cp \"$1\" \"$2\"\n";
    folder.write("twinfall.toml", settings).write("build.sh", script);
    let builds_after = |name: &str, source: &str, status| {
        replay(folder.write(name, source), name).exits(status);
        folder.read("builds").lines().count()
    };
    assert_eq!(builds_after("a.shell", DOUBLE_SH, 0), 1);
    assert_eq!(builds_after("sub/copy.shell", DOUBLE_SH, 0), 1);
    assert_eq!(builds_after("a.shell", "echo 41", 1), 2);
    assert_eq!(builds_after("a.shell", DOUBLE_SH, 0), 2);
    folder.write("build.sh", format!("{script}echo 'echo 0' >>\"$2\"\n"));
    assert_eq!(builds_after("a.shell", DOUBLE_SH, 1), 3);
}

#[test]
fn a_changed_header_or_flag_is_built_again() {
    if has("gcc") {
        let folder = doubling();
        folder.write("a.c", format!("#include \"lib/outer.h\"\n{DOUBLE_C}"));
        folder.write("lib/outer.h", "#include \"inner.h\"\n");
        for (factor, status) in [(2, 0), (3, 1)] {
            folder.write("lib/inner.h", format!("#define FACTOR {factor}\n"));
            replay(&folder, "a.c").exits(status);
        }
        folder.write("b.c", DOUBLE_C);
        let set_flag = |flag| {
            let build = format!("gcc {flag} {{source}} -o {{binary}}");
            folder.write("twinfall.toml", format!("[languages.c]\nbuild = '{build}'"))
        };
        replay(set_flag("-DFACTOR=2"), "b.c").exits(0);
        replay(set_flag("-DFACTOR=3"), "b.c").exits(1);
        replay(set_flag("-include lib/inner.h"), "b.c").exits(1);
        replay(folder.write("lib/inner.h", "#define FACTOR 2\n"), "b.c").exits(0);
    }
}

#[test]
fn a_changed_rust_module_is_built_again() {
    let folder = doubling();
    folder.write("a.rs", "mod n; // the answer\nfn main() { println!(\"{}\", n::N); }");
    for (answer, status) in [(42, 0), (41, 1)] {
        folder.write("n.rs", format!("pub const N: u8 = {answer};"));
        replay(&folder, "a.rs").exits(status);
    }
}

#[test]
fn mistakes_in_the_settings_are_named() {
    let folder = doubling();
    folder.write("a.c", DOUBLE_C);
    for (settings, complaint) in [
        ("[languages.c]\ntools = ['no-such-cc']", "needs no-such-cc, which is not installed"),
        ("[languages.c]\nbuild = 'no-such-cc {source}'", "needs no-such-cc"),
        ("[languages.c]\nbuild = 'true {file}'", "{file} is not one of"),
        ("[languages.c]\nbuild = 'true'", "made no {binary}"),
        ("[languages.c]\ncompile = 'gcc'", "unknown field `compile`"),
        ("[languages.zig]\nextensions = ['zig']", "needs `run`"),
    ] {
        replay(folder.write("twinfall.toml", settings), "a.c").exits(2).says(complaint);
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let folder = doubling();
    for (name, tool) in [("a.cpp", "g++"), ("a.java", "javac"), ("a.py", "python3")] {
        let mut command = folder.write(name, "").command(&["stress", "ball", name]);
        let ran = Ran::from(command.env("PATH", folder.path("cases")).output().unwrap());
        ran.exits(2).says(&format!("needs {tool}")).says("not installed");
    }
}

#[test]
fn a_compile_error_shows_the_compilers_message() {
    for (tool, name, source, message) in [
        ("g++", "a.cpp", "\nint main() { return oops; }", "a.cpp:2:"),
        ("rustc", "a.rs", "fn main() { oops }", "cannot find value `oops`"),
        ("python3", "a.py", "print(1", "SyntaxError"),
        ("javac", "a.java", "class B {\nint x = oops; }", "a.java:2: error"),
        ("node", "a.js", "let let;", "SyntaxError"),
    ] {
        if has(tool) {
            let folder = doubling();
            replay(folder.write(name, source), name)
                .exits(2)
                .says("does not compile")
                .says(message);
        }
    }
}

#[test]
fn bits_stdcpp_is_supplied_to_clang_with_libcpp() {
    let source = "#include <bits/stdc++.h>
        using namespace std;
        #ifdef _LIBCPP_VERSION
        int main() { vector<int> v(2); cin >> v[0]; v[1] = v[0]; cout << accumulate(v.begin(), v.end(), __gcd(12, 9) - __lg(8)); }
        #endif";
    if has("clang++") {
        let folder = doubling();
        let build = "clang++ -stdlib=libc++ {std} {source} -o {binary}";
        folder.write("twinfall.toml", format!("[languages.cpp]\nbuild = '{build}'"));
        replay(folder.write("a.cpp", source), "a.cpp").exits(0);
    }
}

#[test]
fn the_sanitizers_find_what_a_plain_build_survives() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    let run = |statement: &str, options: &[&str]| {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ volatile int n = 9;\n\
             char *volatile p = malloc(n); {statement}; puts(\"42\"); }}"
        );
        folder.write("a.c", source);
        replay_with(&folder, &[&["--program", "a.c", "--json"], options].concat())
    };
    // Neither the leak nor the terabytes that the sanitizer reserves count.
    run("p[8] = 1", &["--sanitize", "--memory-limit", "64M"]).exits(0);
    for (statement, report) in [("n = p[n]", "buffer-overflow"), ("n *= 1 << 30", "signed integer")]
    {
        run(statement, &[]).exits(0);
        let failure = run(statement, &["--sanitize"]).failure();
        assert_eq!(failure["verdict"], "runtime-error");
        assert!(text(&failure["stderr"]).contains(report), "{failure}");
        assert!(failure["notes"].to_string().contains("a.c:4"), "{failure}");
    }
    folder.write("a.py", "");
    replay_with(&folder, &["--program", "a.py", "--sanitize"]).exits(2).says("C or C++");
}
