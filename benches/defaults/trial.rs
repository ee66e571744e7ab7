//! One problem in a scratch folder, with a cache of its own that starts empty.

use crate::lab::Lab;
use crate::problems::{Problem, Use, Way};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The baseline of an interactive problem, which has no outputs to compare. Its arguments are the
/// number of cases, then the generator, the interactor and the solution.
const DIALOGUE_LOOP: &str = r#"set -o pipefail; [ -p pipe ] || mkfifo pipe
for ((seed = 1; seed <= $1; seed++)); do
    $2 $seed >input; $3 input output <pipe | $4 >pipe || exit 1
done"#;
const DIALOGUE_SECONDS: f64 = 2.0;
/// The folder of what twinfall is given, apart from the shell loop's programs.
const ROUND: &str = "round";

pub struct Trial<'a> {
    problem: &'a Problem,
    lab: Lab,
}

pub struct Run {
    report: Value,
    /// From the command's start to its end, which is what a user waits for.
    pub seconds: f64,
}

impl<'a> Trial<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (trial, given) = (Self { problem, lab: Lab::new() }, problem.given().1);
        for name in given.iter().map(|it| it.1).chain([problem.solution]) {
            copy(&trial.source(name), &trial.lab.path(ROUND).join(name));
        }
        for name in trial.loop_sources() {
            copy(&trial.source(name), &trial.lab.path(name));
        }
        // This also tells twinfall to use the same bare Python as the shell loop.
        trial.lab.built("gen.py");
        trial
    }

    fn source(&self, name: &str) -> PathBuf {
        let problems = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/defaults/problems");
        problems.join(self.problem.name).join(name)
    }

    fn loop_sources(&self) -> [&'static str; 3] {
        ["gen.py", self.problem.judge, self.problem.solution]
    }

    /// Cases per second of the shell loop, whose programs are compiled beforehand.
    pub fn loop_rate(&self) -> f64 {
        if !matches!(self.problem.way, Way::Interactor) {
            return self.lab.loop_rate(self.loop_sources());
        }
        let commands = self.loop_sources().map(|source| self.lab.built(source));
        // In memory if possible, since a disk would slow the loop.
        let files = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let rate = |cases: u64| {
            let mut bash = self.lab.command("bash -c");
            bash.args([DIALOGUE_LOOP, "loop", &cases.to_string()]).args(&commands);
            let started = Instant::now();
            assert!(bash.current_dir(files.path()).status().unwrap().success(), "{commands:?}");
            cases as f64 / started.elapsed().as_secs_f64()
        };
        rate((rate(5) * DIALOGUE_SECONDS).ceil() as u64)
    }

    pub fn plant_bug(&self) {
        let Problem { name, solution, bug: [from, to], .. } = self.problem;
        let correct = fs::read_to_string(self.source(solution)).unwrap();
        assert_eq!(correct.matches(from).count(), 1, "{name}");
        fs::write(self.lab.path(ROUND).join(solution), correct.replace(from, to)).unwrap();
    }

    /// A default run on one thread.
    pub fn stress(&self, seed: u64) -> Run {
        // The command runs in the scratch folder, where a relative path would lead nowhere.
        let other = std::env::var_os("TWINFALL").map(|it| fs::canonicalize(it).expect("TWINFALL"));
        let mut command =
            self.lab.command(other.as_ref().map_or("twinfall", |it| it.to_str().unwrap()));
        command.args(["stress", "--json", "-j", "1", "--seed", &seed.to_string()]);
        if let Ok(time) = std::env::var("TIME") {
            command.args(["--time", &time]);
        }
        for (how, name) in self.problem.given().1 {
            let path = Path::new(ROUND).join(name);
            match how {
                Use::Beside => continue,
                Use::Argument => command.arg(path),
                Use::Flag(flag) => command.arg(flag).arg(path),
            };
        }
        command.arg(Path::new(ROUND).join(self.problem.solution));
        // A case that an earlier run saved would spare this one its search.
        let _ = fs::remove_dir_all(self.lab.path("corpus"));
        let started = Instant::now();
        let output = command.output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert!(matches!(output.status.code(), Some(0 | 1 | 4)), "{command:?}\n{output:?}");
        self.wait_for_background();
        Run { report: serde_json::from_slice(&output.stdout).unwrap(), seconds }
    }

    /// Headers are precompiled after a command has ended. Until they are done the cache is not
    /// warm, and the compiler would slow the next measurement.
    fn wait_for_background(&self) {
        let is_busy = || {
            let entries = fs::read_dir(self.lab.path("cache")).into_iter().flatten().flatten();
            let files = entries.flat_map(|it| fs::read_dir(it.path())).flatten().flatten();
            let mut locks =
                files.map(|it| it.path()).filter(|it| it.extension() == Some("lock".as_ref()));
            locks.any(|it| File::open(it).is_ok_and(|lock| lock.try_lock().is_err()))
        };
        sleep(Duration::from_millis(200));
        while is_busy() {
            sleep(Duration::from_millis(200));
        }
    }
}

impl Run {
    pub fn outcome(&self) -> &str {
        self.report["outcome"].as_str().unwrap()
    }

    pub fn count(&self, key: &str) -> u64 {
        self.report["runs"].as_array().unwrap().iter().map(|run| run[key].as_u64().unwrap()).sum()
    }

    pub fn cases(&self) -> u64 {
        self.count("cases") + self.count("explored")
    }

    /// Over the whole time, so that building and learning count against twinfall.
    pub fn rate(&self) -> f64 {
        self.cases() as f64 / self.seconds
    }

    pub fn search_seconds(&self) -> f64 {
        self.report["seconds"].as_f64().unwrap()
    }

    /// With the verdict, so that a stray time-out is not taken for the planted bug.
    pub fn finding(&self) -> String {
        let verdict = |key: &str| self.report[key][0]["verdict"].as_str();
        match (verdict("failures"), verdict("suspects")) {
            (Some(verdict), _) => verdict.into(),
            (None, Some(verdict)) => format!("suspect {verdict}"),
            (None, None) => "missed".into(),
        }
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap_or_else(|error| panic!("{}: {error}", from.display()));
    }
}
