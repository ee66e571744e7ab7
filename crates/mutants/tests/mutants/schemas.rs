//! A mutant within a schema does what the edited source does by itself.

use crate::mutated;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;
use twinfall_mutants::{Budget, Language, Mark, Mutant, Schema, Selector, Trace};

/// Each prints 13, and never runs the line that has `never`.
pub const PROGRAMS: [(Language, &str); 3] = [
    (
        Language::C,
        r#"#include <stdio.h>
#define int long long
int index, write; // Names that headers have too.
int twice(int a) { return 2 * a; }
signed main(void) {
    int sum = 1, never = 0;
    for (index = 0; index < 4; index++)
        if (index != 1) sum += twice(index);
        else sum += 2;
    if (sum > 99)
        sum = never;
    printf("%lld\n", sum);
}
"#,
    ),
    (
        Language::Java,
        r#"public class Main {
    static int twice(int a) { return 2 * a; }
    public static void main(String[] arguments) {
        int sum = 1, never = 0, last;
        for (int i = 0; i < 4; i++)
            if (i != 1 && (last = i) >= 0) sum += twice(last);
            else sum += 2;
        if (sum > 99)
            sum = never;
        System.out.println(sum);
    }
}
"#,
    ),
    (
        Language::Python,
        r#"def twice(a):
    """Doubles é."""
    return 2 * a
total, never = 1, 0
for i in range(4):
    if i != 1: total += twice(i)
    else: total += 2
if total > 99:
    total = never
print(total)
"#,
    ),
];

/// Builds a source in a folder. An error has the lines that the compiler blames.
fn build(folder: &Path, language: Language, text: &str) -> Result<(), BTreeSet<usize>> {
    let (name, command): (_, &[_]) = match language {
        Language::Java => {
            ("Main.java", &["javac", "-J-XX:TieredStopAtLevel=1", "-Xmaxerrs", "9999"])
        }
        Language::Python => ("main.py", &["true"]),
        _ => ("main.c", &["cc", "-w"]),
    };
    fs::write(folder.join(name), text).unwrap();
    let ran = Command::new(command[0])
        .args(&command[1..])
        .arg(name)
        .current_dir(folder)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&ran.stderr);
    let errors = message.lines().filter(|it| it.contains("error"));
    ran.status
        .success()
        .then_some(())
        .ok_or(errors.filter_map(|it| it.split(':').nth(1)?.parse().ok()).collect())
}

/// `None` unless it ends well.
fn run(folder: &Path, language: Language, seed: u32) -> Option<Vec<u8>> {
    let command: &[_] = match language {
        Language::Java => &["java", "-XX:TieredStopAtLevel=1", "Main"],
        Language::Python => &["python3", "-S", "main.py"],
        _ => &["./a.out"],
    };
    let mut program = Command::new(command[0]);
    let ran = program
        .args(&command[1..])
        .current_dir(folder)
        .env("TWINFALL_SEED", seed.to_string())
        .output()
        .unwrap();
    ran.status.success().then_some(ran.stdout)
}

fn is_installed(language: Language) -> bool {
    let tool = match language {
        Language::Java => "javac",
        Language::Python => "python3",
        _ => "cc",
    };
    let is_there = Command::new(tool).arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "{tool} is not installed");
    is_there
}

#[test]
fn a_schema_traces_the_original_and_runs_each_mutant_as_its_own_source_runs() {
    for (language, text) in PROGRAMS.into_iter().filter(|it| is_installed(it.0)) {
        let ((source, mutants), [together, alone]) =
            (mutated(text, language), [(); 2].map(|()| TempDir::new().unwrap()));
        let mut fitting: Vec<&Mutant> = mutants.iter().filter(|it| it.fits_schema).collect();
        fitting.truncate(Schema::capacity(&source, &fitting));
        let mut schema = Schema::new(&source, &fitting, BTreeSet::new());
        while let Err(lines) = build(together.path(), language, schema.text()) {
            assert!(schema.leave_out(&lines), "{}", schema.text());
        }
        assert!(
            schema.selectors().count() * 10 > fitting.len() * 9,
            "{language:?}: {} of {}",
            schema.selectors().count(),
            fitting.len()
        );

        let mut trace = Trace::default();
        let traced =
            run(together.path(), language, Selector::ORIGINAL.seed(Budget::generous(language)));
        assert_eq!(trace.take_from(&traced.unwrap()), b"13\n");
        let site =
            |code| source.sites.iter().position(|it| text[it.span.clone()].contains(code)).unwrap();
        assert!(trace.reaches(site("> 99")) && !trace.reaches(site("= never")));
        let branches =
            |code| [false, true].map(|it| trace.marks.contains(&Mark::Branch(site(code), it)));
        assert_eq!([branches("!= 1"), branches("> 99")], [[true, true], [true, false]]);

        let step = schema.selectors().count() / if language == Language::Java { 4 } else { 12 };
        let (budget, mut outputs) = (trace.cost.for_mutants(language), BTreeSet::new());
        for (number, selector) in schema.selectors().step_by(step) {
            // A mutant that is stopped would not end by itself.
            let Some(output) = run(together.path(), language, selector.seed(budget)) else {
                continue;
            };
            build(alone.path(), language, &source.edited(fitting[number])).unwrap();
            assert_eq!(
                run(alone.path(), language, 0).as_ref(),
                Some(&output),
                "{}",
                source.edited_line(fitting[number])
            );
            outputs.insert(output);
        }
        assert!(outputs.len() > 1, "{language:?}");

        // Python's first run in a process gets seconds for its imports, which is too slow for a test.
        if language != Language::Python {
            let is_endless =
                |it: &(usize, Selector)| source.edited_line(fitting[it.0]).contains("--)");
            let (_, selector) = schema.selectors().find(is_endless).unwrap();
            assert_eq!(run(together.path(), language, selector.seed(budget)), None);
        }
    }
}

#[test]
fn only_notes_are_taken_out_of_an_output() {
    let mut trace = Trace::default();
    assert_eq!(
        trace.take_from(b"a\x01\x0264\x03b\x01\x02x\x01\x02\x01\x0269\x03"),
        b"ab\x01\x02x\x01\x02"
    );
    assert_eq!(Vec::from_iter(trace.marks), [Mark::Reached(0), Mark::Branch(1, true)]);
}
