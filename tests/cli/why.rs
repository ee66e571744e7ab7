//! `twinfall why`, and the part of it that `stress` shows.

use crate::common::{Folder, Ran, has, signal, text, wait_until};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

/// A limit that no busy machine reaches. A run ends as soon as it has its answer.
const WHY: &str = "--seed 1 --time 10m";

/// A folder for the problem of counting the numbers that are at least K.
fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("C.format", "N K\nA[N]\n1 <= N <= 50\n1 <= K, A <= 1000\n");
    folder.write("C_1.in", "3 5\n1 9 7\n").write("C_1.ans", "2\n");
    let reference = r#"#include <stdio.h>
int main(void) { int n, k, a, c = 0; scanf("%d %d", &n, &k);
while (scanf("%d", &a) == 1) c += a >= k; printf("%d\n", c); }"#;
    folder.write("C_brute.c", reference);
    folder
}

const IN_PYTHON: &str = "def unused(a):
    return a > 1
n, k = map(int, input().split())
count = 0
for a in map(int, input().split()):
    if a > k:
        count += 1
print(count)
";

const IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, k, a, count = 0;
    scanf("%d %d", &n, &k);
    for (int i = 0; i < n; i++) {
        scanf("%d", &a);
        if (a > k) count++;
    }
    printf("%d\n", count);
}
"#;

#[track_caller]
fn why(folder: &Folder, name: &str) -> Value {
    folder.run(&format!("why {name} {WHY} --json")).failure()["why"].clone()
}

/// Requires a fix that puts `>=` for the only `>` of a line, and that the file is left as it is.
#[track_caller]
fn assert_mends(folder: &Folder, name: &str, source: &str, line: usize) -> Value {
    let why = why(folder.write(name, source), name);
    let mended = source.lines().nth(line - 1).unwrap().replace(" > ", " >= ");
    assert_eq!(why["fix"], json!({ "line": line, "text": mended }), "{why}");
    assert_eq!(why["lines"][0]["line"], line);
    assert_eq!(folder.read(name), source);
    why
}

#[test]
fn python_gets_a_near_input_a_condition_lines_and_a_fix() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let folder = problem();
    let why = assert_mends(&folder, "C.py", IN_PYTHON, 6);
    assert_eq!(why["passes_with"], "1 1\n2\n");
    assert!(
        text(&why["lines"][0]["reason"]).contains("With `a >= k` in place of `a > k`"),
        "{why}"
    );
    assert!(why["lines"].as_array().unwrap().iter().all(|it| it["line"] != 2), "{why}");
}

#[test]
fn the_report_has_the_case_then_the_diff_and_the_page_has_the_source() {
    if !has("gcc") {
        return;
    }
    let folder = problem();
    folder.write("C.c", IN_C.replace("count++;", "count++; // </td><script>"));
    let Ran { stdout, .. } = folder.run(&format!("why C.c {WHY} --html why.html")).exits(1);
    let parts = [
        "FAIL",
        "It passes if the 1 on line 2 is 2.",
        "The likeliest lines",
        "\n+        if (a >= k)",
        "not proof",
        "Run it again",
    ];
    let places =
        parts.map(|it| stdout.find(it).unwrap_or_else(|| panic!("no {it:?} in\n{stdout}")));
    assert!(places.is_sorted(), "{stdout}");
    let page = folder.read("why.html");
    let shaded = page.split(r#"<tr class="likely" style="--share: 100%">"#).nth(1).unwrap();
    assert!(
        shaded.starts_with(
            r#"<th scope="row">7</th><td><code>        if (a &gt; k) count++; // &lt;/td&gt;"#
        ),
        "{shaded}"
    );
}

#[test]
fn java_is_mended_although_some_of_its_mutants_do_not_compile() {
    let source = "import java.util.*;
public class Main {
    static int count(Scanner in, int n, long k) {
        int count;
        count = 0;
        while (true) {
            if (n-- == 0) return count;
            var a = in.nextInt();
            if (a > k) count++;
        }
    }
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        System.out.println(count(in, in.nextInt(), in.nextLong()));
    }
}
";
    if has("gcc") && has("javac") {
        assert_mends(&problem(), "C.java", source, 9);
    }
}

#[test]
fn cpp_is_mended_within_macros_and_shows_its_local_debug_output() {
    let source = "#include <cstdio>\r
#include \"lib.h\"\r
#define rep(i, n) for (int i = 0; i < (n); i++)\r
int main() {\r
    int n = next(), k = next(), count = 0; // 개수\r
    auto counts = [&](int a) { return a > k; };\r
    rep(i, n) count += counts(next());\r
#ifdef LOCAL\r
    fprintf(stderr, \"k is %d\\n\", k);\r
#endif\r
    printf(\"%d\\n\", count);\r
}\r
";
    if has("g++") {
        let folder = problem();
        folder.write("lib.h", "inline int next() { int a; scanf(\"%d\", &a); return a; }\n");
        assert_eq!(assert_mends(&folder, "C.cpp", source, 6)["debug_output"], "k is 1\n");
    }
}

#[test]
fn a_solution_keeps_its_own_modules_and_named_files() {
    let source = "from lib import numbers
with open('c.in') as given:
    n, k, *values = numbers(given)
print('debugging')
with open('c.out', 'w') as out:
    print(sum(a > k for a in values), file=out)
";
    if has("gcc") && has("python3") {
        let folder = problem();
        folder.write("lib.py", "def numbers(file):\n    return map(int, file.read().split())\n");
        assert_eq!(assert_mends(&folder, "C.py", source, 6)["debug_output"], "debugging\n");
    }
}

#[test]
fn an_edit_that_is_right_only_on_small_cases_is_no_fix() {
    if !has("gcc") {
        return;
    }
    let folder = problem();
    folder.write("C.format", "N K\nA[N]\n1 <= N <= 20000\n1 <= K, A <= 1000\n");
    // The second bug is out of every mutant's reach, and shows only on a long input.
    let source = IN_C.replace("printf(\"%d\\n\", count);", "SHOW;");
    folder.write("C.c", format!("#define SHOW printf(\"%d\\n\", n > 9000 ? -1 : count)\n{source}"));
    let why = why(&folder, "C.c --size small");
    assert_eq!((&why["fix"], &why["lines"][0]["line"]), (&Value::Null, &json!(8)), "{why}");
}

#[test]
fn a_missing_type_is_mended_by_a_build_of_its_own() {
    if !has("gcc") {
        return;
    }
    let program = |sum| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n{sum} sum = 0;\nlong long a;\nwhile (scanf(\"%lld\", &a) == 1) sum += a;\nprintf(\"%lld\\n\", (long long) sum);\n}}\n"
        )
    };
    let folder = Folder::new();
    folder.write("C.format", "A B C\n1 <= A, B, C <= 10^9\n");
    folder.write("C.c", program("int")).write("C_correct.c", program("long"));
    let why = why(&folder, "C.c");
    assert_eq!(why["fix"], json!({ "line": 3, "text": "long long sum = 0;" }), "{why}");
    assert_eq!(why["only_when"], "the answer is at least 2^31");
}

#[test]
fn without_a_reference_there_are_lines_and_no_fix() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.c", IN_C).write("C_1.in", "3 5\n5 9 1\n").write("C_1.ans", "2\n");
    folder.write("C_2.in", "2 4\n3 9\n").write("C_2.ans", "1\n");
    let ran = folder.run(&format!("why C.c {WHY}")).exits(1);
    assert!(
        !ran.says("7  if (a > k)")
            .says("it takes a reference to test one")
            .stdout
            .contains("A fix")
    );
}

#[test]
fn a_language_without_probes_still_gets_what_matters_in_the_case() {
    if !has("gcc") || !has("bash") {
        return;
    }
    let folder = problem();
    folder.write("C.format", "N K\nA[N]\n1 <= N <= 3\n1 <= K, A <= 1000\n");
    let source = "read n k; read -a all; c=0\nfor a in ${all[@]}; do ((n > 1 && a >= k)) && ((c++)); done; echo $c\n";
    let ran =
        folder.write("C.sh", source).run(&format!("why C.sh --language shell {WHY}")).exits(1);
    ran.says("It passes if the second 1 on line 1 is 2.")
        .says("Each ? could be anything: `1 1 / ?`.")
        .says("only a source file in C, C++, Java or Python can be traced");
}

#[test]
fn stress_shows_a_near_input_and_a_line_that_stands_out() {
    if !has("gcc") {
        return;
    }
    let folder = problem();
    folder.write("C.c", IN_C);
    // It gives up after a second, so a busy machine may need several runs.
    wait_until(|| {
        let sentences = "It passes if the 1 on line 2 is 2. The likeliest line is 7: if (a > k) count++;\nRun it again";
        folder.run("stress C.c --seed 1").exits(1).stdout.contains(sentences)
    });
}

#[test]
fn the_case_is_shown_first_and_an_interrupt_keeps_what_is_known() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let folder = problem();
    let mut child = folder.write("C.py", IN_PYTHON).start(&format!("why C.py {WHY} -v"));
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|it| it.contains("testing as a fix")));
    let mut report = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(report.next().unwrap().starts_with("FAIL"));
    signal(&child, "INT");
    let rest = Vec::from_iter(report).join("\n");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        rest.contains("6  if a > k:") && rest.contains("Run it again") && !rest.contains("A fix"),
        "{rest}"
    );
}

#[test]
fn no_build_touches_a_file_that_the_source_names_on_its_authors_machine() {
    if !has("gcc") {
        return;
    }
    let folder = problem();
    let open =
        format!("freopen({:?}, \"w\", stdout);", folder.write("mine.txt", "mine").path("mine.txt"));
    // One mutant of the second line opens the file.
    let local = format!("#ifndef ONLINE_JUDGE\n{open}\n#endif\nif (n < 0) {open}\n    for (");
    let why = assert_mends(&folder, "C.c", &IN_C.replace("    for (", &local), 11);
    assert_eq!(folder.read("mine.txt"), "mine");
    assert!(text(&why["notes"][0]).ends_with("names a file outside its folder."), "{why}");
}

#[test]
fn an_endless_loop_is_mended() {
    if !has("gcc") {
        return;
    }
    let program = |middle| {
        format!(
            "#include <stdio.h>\nint main(void) {{\nint n, low = 1, high = 1000;\nscanf(\"%d\", &n);\nwhile (low < high) {{\nint m = ({middle}) / 2;\nif (m * m <= n) low = m; else high = m - 1;\n}}\nprintf(\"%d\\n\", low);\n}}\n"
        )
    };
    let folder = Folder::new();
    folder.write("C.format", "N\n1 <= N <= 100000\n");
    folder.write("C.c", program("low + high")).write("C_correct.c", program("low + high + 1"));
    let why = why(&folder, "C.c --time-limit 200ms");
    assert_eq!(why["fix"], json!({ "line": 6, "text": "int m = (low + high + 1) / 2;" }), "{why}");
}

#[test]
fn a_right_solution_passes() {
    if has("gcc") {
        let folder = problem();
        folder.write("C.c", IN_C.replace(" > ", " >= "));
        folder.run("why C.c --seed 1 --cases 100 --no-sanitize").exits(0).says("PASS");
    }
}
