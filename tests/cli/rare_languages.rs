//! Go, Kotlin and C#, each with its real compiler. `.ci/languages` runs the tests that are ignored here.

use crate::common::{Folder, Ran, has, text};
use crate::languages::doubles;
use serde_json::Value;

/// `source` must double a number, and read past an array from 90 on. Gives the run of a search.
#[track_caller]
fn crashes_at(name: &str, source: &str, place: &str, options: &[&str]) -> Value {
    let folder = Folder::new();
    folder.write("input.format", "N\n1 <= N <= 99\n").write("brute.py", "print(2 * int(input()))");
    let arguments = [&["stress", name, "--seed", "1", "--json"], options].concat();
    let report = folder.write(name, source).run_with(&arguments).exits(1).json();
    let failure = &report["failures"][0];
    assert_eq!([text(&failure["verdict"]), text(&failure["input"])], ["runtime-error", "90\n"]);
    let notes = failure["notes"].to_string();
    assert!(notes.contains("Where: ") && notes.contains(place), "{notes}");
    report["runs"][0].clone()
}

#[test]
fn go_is_built_in() {
    let source = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n)\nfmt.Println(2*n + make([]int, 90)[n]) }";
    if has("go") && has("python3") {
        doubles("go", source, &[]);
        crashes_at("a.go", source, "a.go:4", &[]);
    }
}

const CSHARP: &str = "class P { static void Main() { int n = int.Parse(System.Console.ReadLine());
    #if ONLINE_JUDGE
    System.Console.WriteLine(new System.Numerics.BigInteger(2 * n + (new int[90])[n]));
    #endif
    } }";

#[test]
fn csharp_runs_under_mono() {
    if has("mcs") && has("python3") {
        doubles("cs", CSHARP, &["--language", "mono"]);
        crashes_at("a.cs", CSHARP, "a.cs:3", &["--language", "mono"]);
    }
}

#[test]
#[ignore = "it needs the .NET SDK"]
fn csharp_runs_under_dotnet() {
    doubles("cs", CSHARP, &["--language", "csharp"]);
    // Mono would write `a.cs:3`. In an optimized build, .NET may name an earlier line of the method.
    crashes_at("a.cs", CSHARP, "a.cs:line ", &[]);
}

#[test]
#[ignore = "it needs the .NET SDK"]
fn dotnet_sorts_strings_by_culture_whatever_the_shell_sets() {
    let source = r#"var words = new[] { "Z", "b", "A" }; Array.Sort(words);
        Console.WriteLine(string.Concat(words) + " " + 1.5);"#;
    let folder = Folder::new();
    folder.write("a.cs", source).write("cases/1.in", "1\n").write("cases/1.out", "AbZ 1.5\n");
    let mut command = folder.command(&["replay", "cases", "--program", "a.cs"]);
    command.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1").env("LC_ALL", "de_DE.UTF-8");
    Ran::from(command.output().unwrap()).exits(0);
}

#[test]
#[ignore = "it needs kotlinc"]
fn kotlin_runs_warm() {
    let source = "package p\nvar runs = 0\nfun main() { val n = readln().trim().toInt()
        println(listOf(n, n, runs++, IntArray(90)[n]).sum()); kotlin.system.exitProcess(0) }";
    doubles("kt", source, &[]);
    crashes_at("a.kt", source, "a.kt:4", &[]);
    let folder = Folder::new();
    folder.write("input.format", "N\n1 <= N <= 89\n").write("brute.py", "print(2 * int(input()))");
    let ran =
        folder.write("a.kt", source).run("stress a.kt --cases 200 --size small --json").exits(0);
    assert!(ran.json()["runs"][0]["warm"].as_u64() > Some(50), "{ran:?}");
}

#[test]
fn settings_that_define_such_a_language_in_full_get_nothing_added() {
    let folder = Folder::new();
    folder.write("twinfall.toml", "[languages.kotlin]\nextensions = ['kt']\nrun = 'sh {source}'");
    folder.write("a.kt", "cat").write("cases/1.in", "1\n").write("cases/1.out", "1\n");
    folder.run("replay cases --program a.kt").exits(0);
}
