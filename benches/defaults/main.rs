//! Measures default runs of ordinary problems against a shell loop, through each way in.
//!
//! `cargo bench --bench defaults -- [NAME...]` runs the rows whose problem, language or way in contains
//! one of the words. It needs bash, g++, python3 and a JDK. `TIME=1s` is quicker, and `TWINFALL`
//! names another binary to measure.

#[expect(dead_code, reason = "only the `speed` benchmark needs all of it")]
#[path = "../speed/lab.rs"]
mod lab;
mod problems;
mod trial;

use problems::{PROBLEMS, Problem};
use trial::{Run, Trial};

const CACHES: [&str; 2] = ["cold", "warm"];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |problem: &&Problem| {
        let label = label(problem).to_lowercase();
        words.is_empty() || words.iter().any(|it| label.contains(&it.to_lowercase()))
    };
    let problems: Vec<_> = PROBLEMS.iter().filter(is_wanted).collect();
    if problems.is_empty() {
        return eprintln!("The rows are: {}.", PROBLEMS.map(|it| it.name).join(", "));
    }
    println!(
        "| Problem | Language | Way in | Cache | Outcome | Cases | Rate | Shell loop | Ratio | Whole | Search | Rest | New processes | Reused | Sanitized |"
    );
    println!("|---|---|---|---|---|{}", "--:|".repeat(10));
    let (mut ratios, mut hunts) = (CACHES.map(|_| Vec::new()), Vec::new());
    for problem in problems {
        let trial = Trial::new(problem);
        let baseline = trial.loop_rate();
        // The seeds differ, as a user's do, so that the cache cannot hold the next run's answers.
        for (seed, (cache, ratios)) in (1..).zip(CACHES.iter().zip(&mut ratios)) {
            let run = trial.stress(seed);
            println!("| {} | {cache} | {} |", label(problem), figures(&run, baseline));
            ratios.push((run.rate() / baseline, problem.name));
        }
        trial.plant_bug();
        // Only the first of these has to build the wrong solution.
        hunts.push((problem, [3, 4].map(|seed| trial.stress(seed))));
    }
    print_hunts(&hunts);
    println!();
    for (cache, mut ratios) in CACHES.into_iter().zip(ratios) {
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (middle, (worst, name)) = (median(ratios.iter().map(|it| it.0)), ratios[0]);
        println!(
            "With a {cache} cache, the median ratio is {middle:.1}×, and the worst is {worst:.1}× ({name})."
        );
    }
}

fn label(problem: &Problem) -> String {
    format!("{} | {} | {}", problem.name, problem.language(), problem.given().0)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The outcome is shown because a suspect may end a correct solution's run early.
fn figures(run: &Run, baseline: f64) -> String {
    let [new, reused, sanitized] = ["cold", "warm", "sanitized"].map(|key| run.count(key));
    let (rate, whole, search) = (run.rate(), run.seconds, run.search_seconds());
    format!(
        "{} | {} | {rate:.0}/s | {baseline:.1}/s | {:.1}× | {whole:.2} s | {search:.2} s | {:.2} s | {new} | {reused} | {sanitized}",
        run.outcome(),
        run.cases(),
        rate / baseline,
        whole - search,
    )
}

fn print_hunts(hunts: &[(&Problem, [Run; 2])]) {
    println!(
        "\n| Wrong variant of | Language | Way in | Found after the edit | Whole | Search | Found once built | Whole | Search |"
    );
    println!("|---|---|---|{}", "---|--:|--:|".repeat(2));
    for (problem, runs) in hunts {
        let cells = runs.each_ref().map(|run| {
            format!("{} | {:.2} s | {:.2} s", run.finding(), run.seconds, run.search_seconds())
        });
        println!("| {} | {} |", label(problem), cells.join(" | "));
    }
}
