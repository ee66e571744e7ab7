//! The live report and `--watch`, in a pseudo-terminal of 80 by 24.

use crate::common::{Folder, has, signal, wait_until};
use crate::contestant::{GENERATOR, SUM, WRONG_SUM};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};
use std::fs::{self, File};
use std::io::Read;
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

pub struct Terminal {
    child: Child,
    parser: Arc<Mutex<vt100::Parser>>,
    reader: Option<JoinHandle<()>>,
}

impl Terminal {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).and(pty::unlockpt(&master)).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let open = || File::options().write(true).open(&name).unwrap();
        let (stdout, stderr) = (open(), open());
        tcsetwinsize(&stdout, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let mut command = folder.command(&Vec::from_iter(arguments.split(' ')));
        // The report repeats the name by which the program was called.
        std::os::unix::process::CommandExt::arg0(&mut command, "twinfall");
        let child = command.env("TERM", "xterm").stdout(stdout).stderr(stderr).spawn().unwrap();
        let parser = Arc::new(Mutex::new(vt100::Parser::new(24, 80, 0)));
        let (mut master, shared) = (File::from(master), Arc::clone(&parser));
        let reader = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = master.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..count]);
            }
        });
        Self { child, parser, reader: Some(reader) }
    }

    fn screen(&self) -> String {
        self.parser.lock().unwrap().screen().contents()
    }

    /// Waits until all the texts are on the screen together.
    #[track_caller]
    fn shows(&self, texts: &[&str]) {
        wait_until(|| {
            Some(self.screen()).is_some_and(|screen| texts.iter().all(|it| screen.contains(it)))
        });
    }

    /// The exit status, and the screen at the end.
    pub fn finish(&mut self) -> (Option<i32>, String) {
        let status = self.child.wait().unwrap();
        self.reader.take().unwrap().join().unwrap();
        (status.code(), self.screen())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", self.screen());
            let _ = self.child.kill();
        }
    }
}

#[test]
fn the_case_is_shown_at_once_and_the_report_fits_the_screen() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    // It stalls on any input that is smaller than the sample, and so does shrinking, until `go` exists.
    let stall = format!(
        "import os, time\nwhile n < 9 and not os.path.exists({:?}): time.sleep(0.01)\n",
        folder.path("go")
    );
    let solution = format!(
        "import sys\nn = int(input())\n{stall}print('debug', n, file=sys.stderr)\nprint(sum(set(map(int, input().split()))))"
    );
    folder.write("C.py", solution).write("brute.py", SUM).write("gen.py", GENERATOR);
    folder.write("C_1.in", "9\n7 7 7 7 7 7 7 7 7\n");
    let mut terminal = Terminal::start(&folder, "stress C.py --seed 1 --time-limit 100s");
    terminal.shows(&[
        "Found a wrong answer. Shrinking: 20 bytes",
        "9                    63          7",
        "7 7 7 7 7 7 7 7 7",
    ]);
    folder.write("go", "");
    let (status, screen) = terminal.finish();
    assert_eq!(status, Some(1));
    for part in [
        "Input    Expected    Yours\n2        2           1\n1 1\n",
        "FAIL  C.py gives a wrong answer\n",
        "Standard error\ndebug 2\n",
        "Run it again: twinfall replay corpus/",
    ] {
        assert!(screen.contains(part), "no {part:?} in\n{screen}");
    }
    assert!(screen.starts_with("C.py: took") && !screen.contains("Shrinking:"), "{screen}");
}

#[test]
fn a_suspect_stays_in_view_while_the_search_goes_on() {
    let folder = Folder::new();
    folder
        .write("C.py", WRONG_SUM)
        .write("brute.py", SUM)
        .write("C_1.in", "3\n1 2 3\n")
        .write("C_2.in", "2\n4 1\n");
    if has("python3") {
        let mut terminal = Terminal::start(&folder, "stress C.py --seed 1 --time 1h");
        terminal.shows(&["Suspect: a wrong answer. Searching on", "Input"]);
        signal(&terminal.child, "INT");
        assert_eq!(terminal.finish().0, Some(130));
    }
}

#[test]
fn watching_follows_saves_of_every_kind() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.py", "def").write("C_gen.py", GENERATOR).write("C_brute.py", SUM);
    let mut terminal = Terminal::start(&folder, "stress C.py --watch --time 1h --explore off");
    terminal.shows(&["does not compile", "waiting"]);

    fs::rename(folder.write(".C.py.tmp", WRONG_SUM).path(".C.py.tmp"), folder.path("C.py"))
        .unwrap();
    terminal.shows(&["FAIL  C.py", "1 1", "waiting"]);
    assert!(!terminal.screen().contains("does not compile"));

    // The saved failure runs before any search.
    fs::rename(folder.path("C.py"), folder.path("C.py~")).unwrap();
    folder.write("C.py", WRONG_SUM.replace("print(", "print(7 + "));
    terminal.shows(&["It first failed on corpus/", " 8\n", "waiting"]);

    // This search would take an hour, so only a save can end it.
    folder.write("C.py", SUM);
    terminal.shows(&["a second"]);
    folder.write("C_1.in", "1\n5\n");
    terminal.shows(&["1 sample", "a second"]);
    folder.write("C_brute.py", SUM.replace("print(", "print(100 + "));
    terminal.shows(&["FAIL  C.py", "  10", "waiting"]);

    signal(&terminal.child, "INT");
    assert_eq!(terminal.finish().0, Some(130));
    assert_eq!(folder.list(".tmp"), [""; 0]);
}

#[test]
fn watching_needs_a_file_and_prints_no_json() {
    let folder = Folder::new();
    folder.run("stress ball --watch").exits(2).says("no file to watch");
    folder.run("stress C.py --watch").exits(2).says("C.py");
    folder.run("stress C.py --watch --json").exits(2).says("cannot be used with");
}
