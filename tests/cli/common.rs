//! Runs the binary in a folder of its own.

use serde_json::Value;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const PUZZLES: [&str; 4] = ["tetris", "mineral", "mineral2", "ball"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A one-line input, in which `/` stands for a line break.
pub fn lines(text: &str) -> String {
    text.replace('/', "\n") + "\n"
}

/// `PATH`, with the binary and a bare Python in front. What a machine's `site-packages` holds can
/// make each start of Python ten times as slow, and the tests start it thousands of times.
pub static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let python = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    if !python.join("bin/python3").exists() && has("python3") {
        let made =
            Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&python).status();
        assert!(made.unwrap().success());
    }
    let binary = Path::new(env!("CARGO_BIN_EXE_twinfall")).parent().unwrap();
    let others = std::env::var_os("PATH").unwrap_or_default();
    let folders =
        [binary.into(), python.join("bin")].into_iter().chain(std::env::split_paths(&others));
    std::env::join_paths(folders).unwrap()
});

/// A machine may set these for its own reasons. With them, Node reads certificates at each start and
/// Python writes each word on its own, which takes several times as long.
const SLOW_VARIABLES: [&str; 2] = ["NODE_EXTRA_CA_CERTS", "PYTHONUNBUFFERED"];

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.path(".tmp")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies a folder of the repository, with all that is below it.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        for entry in fs::read_dir(in_repository(from)).unwrap().map(Result::unwrap) {
            let [from, to] = [from, to].map(|it| format!("{it}/{}", entry.file_name().display()));
            match entry.path().is_dir() {
                true => self.copy(&from, &to),
                false => self.write(&to, fs::read(entry.path()).unwrap()),
            };
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a subfolder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twinfall"));
        command.args(arguments).current_dir(self.0.path()).env("TMPDIR", self.path(".tmp"));
        command.env("TWINFALL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        // Headers that are built in the background would outlast the tests that ask for them.
        command.env("TWINFALL_BACKGROUND", "off");
        for name in SLOW_VARIABLES {
            command.env_remove(name);
        }
        command
            .env("PATH", &*PATH)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs with arguments that contain no spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(&arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn run_with(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(&arguments.split(' ').collect::<Vec<_>>()).spawn().unwrap()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Requires the text on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The one failure of a `--json` run.
    #[track_caller]
    pub fn failure(self) -> Value {
        let report = self.exits(1).json();
        assert_eq!(report["failures"].as_array().unwrap().len(), 1, "{report}");
        report["failures"][0].clone()
    }
}

/// Whether a tool is installed. A test without its tool says that it was skipped, except in CI.
pub fn has(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_there = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    assert!(is_there || std::env::var("CI").as_deref() != Ok("true"), "{tool} is not installed");
    if !is_there {
        let test = std::thread::current().name().unwrap_or_default().to_string();
        // Past the test harness, which hides what a passing test prints.
        writeln!(std::io::stderr().lock(), "skipped {test}: {tool} is not installed").unwrap();
    }
    is_there
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn signal(child: &Child, name: &str) {
    let script = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}
