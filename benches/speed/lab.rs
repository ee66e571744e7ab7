//! A scratch folder with the programs, and the ways to measure them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use tempfile::TempDir;

/// The baseline: a shell loop that runs three programs and `cmp` for each case. Its arguments are
/// the number of cases, then the generator, the reference and the solution.
const SHELL_LOOP: &str = r#"for ((seed = 1; seed <= $1; seed++)); do
    $2 $seed >input; $3 <input >expected; $4 <input >actual
    cmp -s expected actual && [ -s actual ] || exit 1
done"#;
const PYTHON_SETTINGS: &str = "[languages.python]\ntools = [\"python/bin/python3\"]\n";
const LOOP_SECONDS: f64 = 2.0;

pub struct Lab {
    folder: TempDir,
    cache: PathBuf,
}

pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
}

impl Lab {
    pub fn new() -> Self {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let folder = TempDir::new_in(scratch).unwrap();
        let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/programs");
        for file in fs::read_dir(programs).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self { cache: folder.path().join("cache"), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Builds a command from a line that is split at spaces, so no argument may contain one.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(match words.next().unwrap() {
            "twinfall" => env!("CARGO_BIN_EXE_twinfall"),
            other => other,
        });
        command.args(words).current_dir(self.folder.path()).env("TWINFALL_CACHE", &self.cache);
        // Cargo sets this, and it slows the start of every process.
        command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null());
        command
    }

    /// Runs a command line, asserts its exit status, and returns its standard output.
    pub fn run(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}\n{stdout}{stderr}");
        stdout
    }

    pub fn seconds(&self, line: &str, status: i32) -> f64 {
        let started = Instant::now();
        self.run(line, status);
        started.elapsed().as_secs_f64()
    }

    /// Builds a program, and returns the command that runs it.
    pub fn built(&self, source: &str) -> String {
        let (stem, extension) = source.split_once('.').unwrap();
        let folder = self.folder.path().display();
        match extension {
            "cpp" => {
                if !self.path(stem).exists() {
                    self.run(&format!("g++ -O2 -std=c++17 {source} -o {stem}"), 0);
                }
                format!("{folder}/{stem}")
            }
            "java" => {
                self.run(&format!("javac {source}"), 0);
                format!("java -XX:+UseSerialGC -cp {folder} {stem}")
            }
            // The bare interpreter: a version manager's wrapper and installed packages' start-up
            // hooks would slow the loop.
            _ => {
                if !self.path("python").exists() {
                    self.run("python3 -m venv --without-pip python", 0);
                    fs::write(self.path("twinfall.toml"), PYTHON_SETTINGS).unwrap();
                }
                format!("{folder}/python/bin/python3 {folder}/{source}")
            }
        }
    }

    /// Cases per second of the shell loop with this generator, reference and solution.
    pub fn loop_rate(&self, sources: [&str; 3]) -> f64 {
        let commands = sources.map(|source| self.built(source));
        // In memory if possible, since a disk would slow the loop.
        let files = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let rate = |cases: u64| {
            let mut bash = self.command("bash -c");
            bash.args([SHELL_LOOP, "loop", &cases.to_string()]).args(&commands);
            let started = Instant::now();
            assert!(bash.current_dir(files.path()).status().unwrap().success(), "{commands:?}");
            cases as f64 / started.elapsed().as_secs_f64()
        };
        rate((rate(5) * LOOP_SECONDS).ceil() as u64)
    }

    /// Cases per second of a `stress` run, with generation, start-up and the cold samples.
    pub fn stress_rate(&self, arguments: &str) -> f64 {
        let report = self.run(&format!("twinfall stress {arguments} --seed 1 --json"), 0);
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        report["cases"].as_f64().unwrap() / report["seconds"].as_f64().unwrap()
    }

    /// Runs a command line, discarding its output, and returns its CPU time and peak memory.
    #[expect(clippy::zombie_processes, reason = "`wait4` reaps it")]
    pub fn usage(&self, line: &str) -> Usage {
        let child = self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut status = -1;
        // SAFETY: `rusage` is plain data, and `wait4` only writes to the two places it is given.
        let used = unsafe {
            let mut used = std::mem::zeroed::<libc::rusage>();
            libc::wait4(child.id() as i32, &mut status, 0, &mut used);
            used
        };
        assert_eq!(status, 0, "{line}");
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        Usage {
            cpu_seconds: seconds(used.ru_utime) + seconds(used.ru_stime),
            peak_bytes: used.ru_maxrss as f64
                * if cfg!(target_os = "macos") { 1.0 } else { 1024.0 },
        }
    }
}
