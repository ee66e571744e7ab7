//! Measures each speed target beside its baseline, and prints a Markdown table.
//!
//! `cargo bench --bench speed -- [NAME...]` runs the rows whose names contain one of the words.
//! It needs bash, g++, python3 and a JDK. For `loop-testlib`, `TESTLIB` must be the path of a `testlib.h`.

mod contest;
mod inputs;
mod lab;

use lab::Lab;
use std::fs;

/// The baseline, twinfall's figure, and how they compare.
type Figures = [String; 3];

struct Row {
    name: &'static str,
    measure: &'static str,
    target: &'static str,
    run: fn(&Lab) -> Figures,
}

const ROWS: [Row; 21] = [
    Row {
        name: "engine",
        measure: "`stress mineral --size small --jobs 1`, against the shell loop",
        target: "500×",
        run: |lab| against_loop(lab, ALL_CPP, "mineral --size small"),
    },
    Row {
        name: "cpp",
        measure: "The same with a C++ solution",
        target: "100×",
        run: |lab| solution(lab, "mineral.cpp"),
    },
    Row {
        name: "python",
        measure: "The same with a Python solution",
        target: "50×",
        run: |lab| solution(lab, "mineral.py"),
    },
    Row {
        name: "java",
        measure: "The same with a Java solution",
        target: "50×",
        run: |lab| solution(lab, "Main.java"),
    },
    Row {
        name: "table",
        measure: "The same with a C++ solution that fills a 16 MB table",
        target: "none",
        run: |lab| solution(lab, "table.cpp"),
    },
    Row {
        name: "own-cpp",
        measure: "Generator, reference and solution all in C++",
        target: "30×",
        run: |lab| own_problem(lab, ALL_CPP),
    },
    Row {
        name: "own-python",
        measure: "Generator, reference and solution all in Python",
        target: "30×",
        run: |lab| own_problem(lab, ["generator.py", "mineral.py", "mineral.py"]),
    },
    Row {
        name: "format",
        measure: "A format, with reference and solution in C++",
        target: "100×",
        run: |lab| {
            let problem = "--format window.format --reference window.cpp window.cpp";
            let sources = ["window_generator.cpp", "window.cpp", "window.cpp"];
            against_loop(lab, sources, &format!("{problem} --size small --no-sanitize"))
        },
    },
    Row {
        name: "format-gen-list",
        measure: "`gen` of 200,000 numbers, CPU time against `scanf`",
        target: "under 1×",
        run: |lab| against_scanf(lab, "list.format", true),
    },
    Row {
        name: "format-gen-tree",
        measure: "`gen` of a tree of 200,000 vertices, CPU time against `scanf`",
        target: "under 1×",
        run: |lab| against_scanf(lab, "tree.format", true),
    },
    Row {
        name: "format-validate-list",
        measure: "`validate` of 200,000 numbers, CPU time against `scanf`",
        target: "under 1×",
        run: |lab| against_scanf(lab, "list.format", false),
    },
    Row {
        name: "format-validate-tree",
        measure: "`validate` of a tree of 200,000 vertices, CPU time against `scanf`",
        target: "under 1×",
        run: |lab| against_scanf(lab, "tree.format", false),
    },
    Row {
        name: "loop-edit",
        measure: "From an edit to the shrunk case, against `g++ -O2`",
        target: "0.7×",
        run: contest::after_an_edit,
    },
    Row {
        name: "loop-watch",
        measure: "The same under `--watch`",
        target: "0.5×",
        run: contest::after_a_save,
    },
    Row {
        name: "loop-testlib",
        measure: "A new testlib folder's first case, against compiling its four helpers one by one",
        target: "0.3×",
        run: contest::new_testlib_folder,
    },
    Row {
        name: "twin",
        measure: "A default run of a C++ solution, against `--no-sanitize`",
        target: "0.7×",
        run: with_twin,
    },
    Row { name: "jobs", measure: "`--jobs 2` against `--jobs 1`", target: "1.8×", run: two_jobs },
    Row {
        name: "memory",
        measure: "Peak memory at ten times the cases",
        target: "at most 1.1×, under 64 MiB",
        run: memory,
    },
    Row {
        name: "solve-mineral",
        measure: "`solve mineral`, CPU time against `cat`",
        target: "at most 2×",
        run: |lab| solve(lab, "mineral", &inputs::mineral()),
    },
    Row {
        name: "solve-tetris",
        measure: "`solve tetris`, CPU time against `cat`",
        target: "at most 6×",
        run: |lab| solve(lab, "tetris", &inputs::tetris()),
    },
    Row {
        name: "solve-ball",
        measure: "`solve ball`, CPU time against `cat`",
        target: "at most 8×",
        run: |lab| solve(lab, "ball", &inputs::ball()),
    },
];

const ALL_CPP: [&str; 3] = ["generator.cpp", "mineral.cpp", "mineral.cpp"];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |row: &&Row| words.is_empty() || words.iter().any(|it| row.name.contains(it));
    let rows: Vec<_> = ROWS.iter().filter(is_wanted).collect();
    if rows.is_empty() {
        return eprintln!("The rows are: {}.", ROWS.map(|row| row.name).join(", "));
    }
    let lab = Lab::new();
    println!("| Measure | Baseline | twinfall | Measured | Target |\n|---|--:|--:|--:|--:|");
    for row in rows {
        println!("| {} | {} | {} |", row.measure, (row.run)(&lab).join(" | "), row.target);
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The medians of two measurements. They alternate, so a change in load affects both alike.
fn in_turns(rounds: usize, mut measure: impl FnMut() -> (f64, f64)) -> (f64, f64) {
    let (first, second) = (0..rounds).map(|_| measure()).unzip();
    (median(first), median(second))
}

fn rates(baseline: f64, rate: f64) -> Figures {
    let ratio = rate / baseline;
    let digits = if ratio < 10.0 { 2 } else { 0 };
    [format!("{baseline:.0}/s"), format!("{rate:.0}/s"), format!("{ratio:.digits$}×")]
}

fn against_loop(lab: &Lab, sources: [&str; 3], arguments: &str) -> Figures {
    rates(lab.loop_rate(sources), lab.stress_rate(&format!("{arguments} --jobs 1 --time 4s")))
}

fn solution(lab: &Lab, source: &str) -> Figures {
    let arguments = format!("mineral {source} --size small --no-sanitize");
    against_loop(lab, ["generator.cpp", "mineral.cpp", source], &arguments)
}

fn own_problem(lab: &Lab, sources @ [generator, reference, solution]: [&str; 3]) -> Figures {
    against_loop(
        lab,
        sources,
        &format!("--generator {generator} --reference {reference} {solution} --no-sanitize"),
    )
}

/// Each default run builds its twin anew, as after an edit.
fn with_twin(lab: &Lab) -> Figures {
    let (source, mut edit) = (fs::read_to_string(lab.path("mineral.cpp")).unwrap(), 0);
    let (without, with) = in_turns(3, || {
        edit += 1;
        fs::write(lab.path("twin.cpp"), format!("{source}// twin {edit}\n")).unwrap();
        let rate = |option| lab.stress_rate(&format!("mineral twin.cpp --size small{option}"));
        (rate(" --no-sanitize"), rate(""))
    });
    rates(without, with)
}

fn two_jobs(lab: &Lab) -> Figures {
    let rate = |jobs| lab.stress_rate(&format!("mineral --size small --time 700ms --jobs {jobs}"));
    let (one, two) = in_turns(3, || (rate(1), rate(2)));
    rates(one, two)
}

fn memory(lab: &Lab) -> Figures {
    let peak =
        |cases| lab.usage(&format!("twinfall stress mineral --seed 1 --cases {cases}")).peak_bytes;
    let [few, many] = [100_000, 1_000_000].map(|cases| peak(cases) / f64::from(1 << 20));
    [format!("{few:.1} MiB"), format!("{many:.1} MiB"), format!("{:.2}×", many / few)]
}

fn solve(lab: &Lab, puzzle: &str, input: &str) -> Figures {
    fs::write(lab.path("hard.in"), input).unwrap();
    lab.run(&format!("twinfall validate {puzzle} hard.in"), 0);
    let solve = format!("twinfall solve {puzzle} hard.in");
    assert!(!lab.run(&solve, 0).contains("Game Over"));
    let milliseconds = |line| 1000.0 * lab.usage(line).cpu_seconds;
    let (cat, solving) = in_turns(101, || (milliseconds("cat hard.in"), milliseconds(&solve)));
    [format!("{cat:.2} ms"), format!("{solving:.2} ms"), format!("{:.1}×", solving / cat)]
}

/// The means over the first cases of a format, which have all kinds of shapes.
fn against_scanf(lab: &Lab, format: &str, generates: bool) -> Figures {
    const CASES: u32 = 40;
    let (scan, mut sums) = (format!("{} case.in", lab.built("scan.cpp")), (0.0, 0.0));
    for index in 0..CASES {
        let make = format!("twinfall gen --format {format} --size max --seed 1 --index {index}");
        fs::write(lab.path("case.in"), lab.run(&make, 0)).unwrap();
        let validate = format!("twinfall validate --format {format} case.in");
        let milliseconds = |line| 1000.0 * lab.usage(line).cpu_seconds / f64::from(CASES);
        let own = if generates { &make } else { &validate };
        let (scanning, own) = in_turns(3, || (milliseconds(&scan), milliseconds(own)));
        sums = (sums.0 + scanning, sums.1 + own);
    }
    [format!("{:.1} ms", sums.0), format!("{:.1} ms", sums.1), format!("{:.2}×", sums.1 / sums.0)]
}
