//! `twinfall slowest`, and what `stress` has of it. Each slow program needs many times its limit.

use crate::common::{Folder, has, text};

const LIST: &str = "N\nA[N]\n1 <= N <= 200000\n1 <= A <= 10^18\n";
const HASHING: &str = "#include <cstdio>
#include <unordered_map>
int main() {
    int n;
    long long a, pairs = 0;
    std::unordered_map<long long, int> seen;
    if (scanf(\"%d\", &n) != 1) return 1;
    while (scanf(\"%lld\", &a) == 1)
        pairs += seen[a]++;
    printf(\"%lld\\n\", pairs);
}
";
const QUICK: &str = "print(len(input()), len(input()))\n";
/// It is quadratic where the values rise.
const RISING: &str = "n, a = input(), list(map(int, input().split()))
rising = []
for value in a:
    if rising and value < rising[-1]:
        rising = []
    rising.append(value)
    total = len(set(rising))
";

fn folder(format: &str) -> Folder {
    let folder = Folder::new();
    folder.write("input.format", format).write("quick.py", QUICK).write("rising.py", RISING);
    folder.write("test/1.in", "3\n5 1 4\n").write("test/2.in", "5\n9 2 6 5 3\n");
    folder
}

#[test]
fn a_hash_table_is_broken_and_the_report_says_how() {
    if !has("g++") {
        return;
    }
    let folder = folder(LIST);
    folder.write("sol.cpp", HASHING);
    let command = "slowest --format input.format --program sol.cpp --time-limit 500ms --seed 1";
    let report =
        folder.run(&format!("{command} --json --html page.html --out out")).exits(1).json();
    let slowest = &report["slowest"];
    assert_eq!([&slowest["where"], &report["failures"][0]["validity"]], ["sol.cpp:9", "validated"]);
    assert!(
        text(&slowest["recipe"]).contains("libstdc++") && slowest["seconds"].as_f64() > Some(0.5)
    );
    assert!((1.7..2.3).contains(&slowest["growth"].as_f64().unwrap()), "{slowest}");
    assert_eq!(folder.read(text(&slowest["path"])), text(&report["failures"][0]["input"]));
    assert!(folder.read("page.html").contains("<polyline"));
    folder.run(&format!("replay {}", text(&slowest["path"]))).exits(1).says("is too slow");
    let again = folder.run(&format!("{command} --out out")).exits(1);
    again
        .says("The hottest line is sol.cpp:9.")
        .says("N = ")
        .says("A small input of the same shape");
}

#[test]
fn a_quick_program_passes_and_its_slowest_input_is_saved() {
    if !has("python3") {
        return;
    }
    let folder = folder("N\nA[N]\n1 <= N, A <= 1000\n");
    let ran = folder.run("slowest --format input.format quick.py --cases 12").exits(0);
    ran.says("12 cases").says("s of 2 s (").says("of 512 MiB").says(" replay corpus/");
    folder.run("replay").exits(0);
}

#[test]
fn a_crash_on_the_way_is_a_failure_and_is_shrunk() {
    if !has("python3") {
        return;
    }
    let folder = folder("N\nP[N]\n1 <= N <= 3000\n1 <= P <= N\nP[i] <= i\n");
    folder.write("sol.py", "n, p = int(input()), [0, *map(int, input().split())]\ndepth = 0\nwhile p[n] < n:\n    n, depth = p[n], depth + 1\nassert len(set(p)) < 200\n");
    let failure = folder.run("slowest --format input.format sol.py --seed 1 --json").failure();
    assert_eq!(failure["verdict"], "runtime-error");
    assert!(failure["shrink_calls"].as_u64() > Some(0));
}

#[test]
fn memory_is_searched_for_too() {
    if !has("python3") {
        return;
    }
    // Three sizes must fit the limit, or the estimate of Python's own memory would decide the growth.
    let folder = folder("N K\n1 <= K <= N <= 80000\n");
    folder.write("sol.py", "n, k = map(int, input().split())\ntable = b'x' * (k * (n - k))\n");
    let ran = folder
        .run("slowest --format input.format sol.py --memory-limit 512M --time-limit 9s --seed 1");
    ran.exits(1)
        .says("uses too much memory")
        .says("K is half its greatest")
        .says("Its memory grows about as N^2");
}

#[test]
fn beyond_the_samples_a_broken_limit_is_a_suspect() {
    if !has("python3") {
        return;
    }
    let report = folder("")
        .run("slowest --samples test rising.py --time-limit 500ms --seed 1 --json")
        .exits(4)
        .json();
    let suspect = &report["suspects"][0];
    assert_eq!(
        [&suspect["verdict"], &suspect["validity"], &report["slowest"]["where"]],
        ["time-limit", "inferred", "rising.py:7"]
    );
    assert!(text(&suspect["assumption"]).contains("n <= 5"), "{suspect}");
}

#[test]
fn a_puzzle_and_a_generator_have_their_own_cases_timed() {
    let folder = folder("");
    let report = folder.run("slowest ball --cases 4 --json").exits(0).json();
    assert!(
        text(&report["slowest"]["recipe"]).contains("of the generator")
            && report["slowest"]["growth"].is_null()
    );
    folder.run(&format!("replay {}", text(&report["slowest"]["path"]))).exits(0);
    if has("python3") {
        folder.write("gen.py", "print(90000)\nprint(*range(1, 90001))\n");
        let ran = folder
            .run("slowest --generator gen.py rising.py --time-limit 500ms --explore off --json");
        assert_eq!(ran.failure()["validity"], "generated");
    }
}

#[test]
fn stress_shrinks_a_time_limit_failure_by_its_recipe() {
    if !has("python3") {
        return;
    }
    let ran = folder(LIST).run("stress --format input.format rising.py --time-limit 300ms --size max --seed 1 --time 60s --json");
    let failure = ran.failure();
    assert_eq!(failure["profile"]["where"], "rising.py:7");
    let count: u64 = text(&failure["input"]).lines().next().unwrap().parse().unwrap();
    assert!(count < 40_000, "{count}");
}

#[test]
fn the_hottest_line_of_java_is_found() {
    if !has("javac") {
        return;
    }
    let folder = folder("N\n1 <= N <= 10^12\n");
    folder.write("Main.java", "public class Main {\n    public static void main(String[] a) {\n        long n = new java.util.Scanner(System.in).nextLong(), sum = 0;\n        for (long i = 1; i <= n; i++) sum += n % i;\n        System.out.println(sum);\n    }\n}\n");
    let report = folder
        .run("slowest --format input.format Main.java --time-limit 1s --json")
        .exits(1)
        .json();
    assert_eq!(report["slowest"]["where"], "Main.java:4");
}

#[test]
fn work_that_explodes_on_a_tiny_input_is_explained_too() {
    if !has("python3") {
        return;
    }
    let folder = folder("N\n1 <= N <= 10^18\n");
    folder.write("sol.py", "n = int(input())\nwhile n > 20: pass\n");
    let ran = folder.run("slowest --format input.format sol.py --time-limit 300ms --json");
    assert_eq!(ran.exits(1).json()["slowest"]["where"], "sol.py:2");
}

#[test]
fn an_input_on_which_the_accepted_solution_fails_too_is_only_a_suspect() {
    if !has("python3") {
        return;
    }
    let (folder, hangs) = (folder("N\n1 <= N <= 9\n"), "n = int(input())\nwhile n == 9: pass\n");
    folder.write("sol.py", hangs).write("correct.py", hangs);
    let command = "slowest --format input.format --reference correct.py sol.py --time-limit 300ms";
    folder.run(command).exits(4).says("The accepted correct.py is as slow");

    let crashes = "assert int(input()) != 9\n";
    folder.write("sol.py", crashes).write("correct.py", crashes);
    let ran = folder.run(&format!("{command} --corpus other"));
    ran.exits(4).says("The accepted correct.py gives no answer");
}
