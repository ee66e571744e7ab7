//! The sanitized build of a C or C++ candidate.

use super::*;

/// Stresses a C program that doubles `n`, and runs `bug` first.
fn stress(bug: &str, options: &str) -> Option<(Folder, Ran)> {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nvolatile int sink;\nint main(void) {{ int n; scanf(\"%d\", &n);\n{bug}\nprintf(\"%d\\n\", 2 * n); }}"
    );
    (has("python3") && has("gcc")).then(|| {
        let folder = problem(&[("sol.c", &source)]);
        let ran = folder.run(&format!("stress . sol.c --seed 1 --cases 30 -j 1 --json{options}"));
        (folder, ran)
    })
}

const READS_PAST: &str = "int *a = calloc(5, sizeof *a); if (n < 6) sink = a[n];";

#[test]
fn what_only_the_sanitized_build_shows_is_a_suspect_with_its_line() {
    let Some((folder, ran)) = stress(READS_PAST, "") else { return };
    let report = ran.exits(4).json();
    let suspect = &report["suspects"][0];
    assert_eq!((&suspect["input"], &report["failures"][0]), (&"5\n".into(), &().into()));
    assert!(suspect["notes"].to_string().contains("sol.c:5"), "{suspect}");
    assert_eq!(suspect["doubts"][0]["kind"], "sanitizer");
    let reproduce = text(&suspect["reproduce"]).split_once(' ').unwrap().1;
    folder.run(reproduce).exits(1).says("sol.c:5");
    folder.run("replay").exits(4);
    let again = folder.run("stress . sol.c --cases 1").exits(4);
    assert!(
        again.stdout.starts_with("SUSPECT  sol.c crashes when built with sanitizers")
            && !again.stdout.contains("Also suspect")
    );
    let without = folder.run("stress . sol.c --cases 30 --no-sanitize --json").exits(0).json();
    assert!(without["suspects"][0].is_null() && without["runs"][0]["sanitized"] == 0);
}

#[test]
fn an_overflow_that_is_meant_hides_no_other_bug() {
    let bug = format!("sink = n * 2000000000 * n;\n{READS_PAST}");
    let Some((_, ran)) = stress(&bug, "") else { return };
    let suspects = ran.exits(4).json()["suspects"].clone();
    assert!(suspects[0]["notes"].to_string().contains("integer overflow at"), "{suspects}");
    assert!(suspects[1]["notes"].to_string().contains("sol.c:6"), "{suspects}");
}

#[test]
fn a_bare_crash_gets_its_line_from_the_sanitized_build() {
    let Some((_, ran)) = stress("int *a = calloc(5, 4); sink = a[-n * 99999999];", "") else {
        return;
    };
    let notes = ran.failure()["notes"].to_string();
    assert!(notes.contains("SIGSEGV") && notes.contains("sol.c:5"), "{notes}");
}

#[test]
fn a_compilers_warning_stands_beside_a_failure() {
    let Some((_, ran)) = stress("printf(\"%d\", 0.5);", " --no-sanitize") else { return };
    let notes = ran.failure()["notes"].to_string();
    assert!(notes.contains("The compiler warned of sol.c:5: format"), "{notes}");
}

#[test]
fn a_sanitized_build_that_does_not_build_or_start_costs_only_a_note() {
    for bug in ["#error no libasan", "return 1;"] {
        let bug = format!("#ifdef __SANITIZE_ADDRESS__\n{bug}\n#endif");
        let Some((_, ran)) = stress(&bug, "") else { return };
        let report = ran.exits(0).says("was not checked with sanitizers").json();
        assert!(report["suspects"][0].is_null() && report["cases"] == 30, "{report}");
    }
}
