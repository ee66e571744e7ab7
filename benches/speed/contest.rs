//! The contestant's loop, against the compiler. Its Python is the machine's own, as a user's would be.

use crate::lab::Lab;
use crate::{Figures, in_turns};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

const EDITS: usize = 11;
const GENERATOR: &str = include_str!("../../examples/first-steps/gen.py");
const REFERENCE: &str = include_str!("../../examples/first-steps/brute.py");
const WRONG: &str = include_str!("../../examples/first-steps/sol.cpp");
const RIGHT: &str = include_str!("programs/window.cpp");

const TESTLIB_HELPERS: [(&str, &str); 3] = [
    (
        "gen",
        "registerGen(argc, argv, 1); int n = rnd.next(1, 9); println(n, rnd.next(1, n)); println(rnd.perm(n));",
    ),
    (
        "validator",
        "registerValidation(argc, argv); int n = inf.readInt(1, 200000); inf.readSpace(); inf.readInt(1, n); inf.readEoln(); inf.readInts(n, -1000000000, 1000000000); inf.readEoln(); inf.readEof();",
    ),
    (
        "checker",
        "registerTestlibCmd(argc, argv); quitf(ouf.readLong() == ans.readLong() ? _ok : _wa, \"done\");",
    ),
];

fn write(lab: &Lab, name: &str, text: &str) {
    fs::create_dir_all(lab.path(name).with_file_name("")).unwrap();
    fs::write(lab.path(name), text).unwrap();
}

/// A source as contestants write it, and as the cache has not seen it.
fn edited(source: &str, edit: &str) -> String {
    let code =
        source.lines().filter(|it| !it.starts_with("#include")).collect::<Vec<_>>().join("\n");
    format!("#include <bits/stdc++.h>\n{code}\n// {edit}\n")
}

fn wait_for_background(lab: &Lab) {
    let is_busy = || {
        let entries = fs::read_dir(lab.path("cache")).unwrap().flatten();
        let files =
            entries.flat_map(|it| fs::read_dir(it.path())).flatten().flatten().map(|it| it.path());
        let mut locks = files.filter(|it| it.extension() == Some("lock".as_ref()));
        locks.any(|it| File::open(it).unwrap().try_lock().is_err())
    };
    sleep(Duration::from_millis(200));
    while is_busy() {
        sleep(Duration::from_millis(200));
    }
}

fn ratio((compiling, whole): (f64, f64)) -> Figures {
    [format!("{compiling:.2} s"), format!("{whole:.2} s"), format!("{:.2}×", whole / compiling)]
}

fn write_round(lab: &Lab, folder: &str) {
    let files = [
        ("C_gen.py", GENERATOR),
        ("C_brute.py", REFERENCE),
        ("C_1.in", "5 2\n3 1 4 1 5\n"),
        ("C_1.ans", "6\n"),
    ];
    files.iter().for_each(|(name, text)| write(lab, &format!("{folder}/{name}"), text));
    write(lab, &format!("{folder}/C.cpp"), &edited(WRONG, folder));
    // This takes the place of the settings that other rows use.
    write(lab, &format!("{folder}/twinfall.toml"), "");
}

/// `time_edit` is given the new source. Saved cases are removed, so that each run must search.
fn against_compiler(lab: &Lab, folder: &str, mut time_edit: impl FnMut(&str) -> f64) -> Figures {
    let mut edit = 0;
    ratio(in_turns(EDITS, || {
        edit += 1;
        wait_for_background(lab);
        fs::remove_dir_all(lab.path("corpus")).unwrap();
        let whole = time_edit(&edited(WRONG, &format!("{folder} {edit}")));
        assert!(lab.path("corpus").is_dir());
        wait_for_background(lab);
        (lab.seconds(&format!("g++ -O2 {folder}/C.cpp -o edited"), 0), whole)
    }))
}

fn lines_of(stream: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(stream).lines().map(Result::unwrap)
}

/// The seconds until a report shows its case. The near input and the likeliest line follow later.
fn until_the_case(report: &mut impl Iterator<Item = String>, started: Instant) -> f64 {
    assert!(report.any(|it| it.starts_with("Input")));
    started.elapsed().as_secs_f64()
}

pub fn after_an_edit(lab: &Lab) -> Figures {
    write_round(lab, "edit");
    lab.run("twinfall stress edit/C.cpp", 1);
    against_compiler(lab, "edit", |source| {
        write(lab, "edit/C.cpp", source);
        let (started, mut command) = (Instant::now(), lab.command("twinfall stress edit/C.cpp"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut report = lines_of(child.stdout.take().unwrap());
        let seconds = until_the_case(&mut report, started);
        report.for_each(drop);
        assert_eq!(child.wait().unwrap().code(), Some(1));
        seconds
    })
}

pub fn after_a_save(lab: &Lab) -> Figures {
    write_round(lab, "watch");
    let mut command = lab.command("twinfall stress watch/C.cpp --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut report = lines_of(child.stdout.take().unwrap());
    let mut lines = lines_of(child.stderr.take().unwrap());
    let mut wait = || assert!(lines.any(|it| it.starts_with("waiting")));
    until_the_case(&mut report, Instant::now());
    wait();
    let figures = against_compiler(lab, "watch", |source| {
        let started = Instant::now();
        write(lab, "watch/C.cpp", source);
        let seconds = until_the_case(&mut report, started);
        wait();
        seconds
    });
    lab.run(&format!("kill -INT {}", child.id()), 0);
    child.wait().unwrap();
    figures
}

/// The solution is built too, but is no part of the baseline.
pub fn new_testlib_folder(lab: &Lab) -> Figures {
    let Some(testlib) = std::env::var_os("TESTLIB") else {
        return ["", "", "needs `TESTLIB`"].map(String::from);
    };
    let [_, whole] = ["known", "new"].map(|folder| {
        write(lab, &format!("{folder}/testlib.h"), &fs::read_to_string(&testlib).unwrap());
        for (name, body) in TESTLIB_HELPERS {
            let source = format!(
                "#include \"testlib.h\"\nint main(int argc, char **argv) {{ {body} }} // {folder}\n"
            );
            write(lab, &format!("{folder}/{name}.cpp"), &source);
        }
        for name in ["brute", "sol"] {
            write(
                lab,
                &format!("{folder}/{name}.cpp"),
                &edited(RIGHT, &format!("{folder} {name}")),
            );
        }
        let seconds = lab
            .seconds(&format!("twinfall stress {folder} --cases 1 --explore off --no-sanitize"), 0);
        wait_for_background(lab);
        seconds
    });
    let compile = |name| lab.seconds(&format!("g++ -O2 new/{name}.cpp -o edited"), 0);
    ratio((["gen", "validator", "checker", "brute"].map(compile).iter().sum(), whole))
}
