//! A report says what it rests on, and where a case came from.

use super::*;

#[test]
fn a_pass_gives_its_largest_input_and_its_costs() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("sol.py", &format!("kept = b'x' * (60 << 20)\n{RIGHT}"))]);
    let ran = folder.run(&format!("{STRESS} --explore off"));
    let ran = ran.exits(0).says("the largest input had only 2 bytes");
    let run = &ran.json()["runs"][0];
    assert_eq!(run["largest_input_bytes"], 2);
    assert!((60.0..120.0).contains(&run["peak_mib"].as_f64().unwrap()), "{run}");
    assert!(run["slowest_seconds"].as_f64().unwrap() > 0.0, "{run}");
}

#[test]
fn samples_alone_are_no_search_without_exploring() {
    if !has("python3") {
        return;
    }
    let ran = one_case("2", &[("a.py", RIGHT)]).run("stress . a.py --explore off").exits(0);
    assert!(!ran.says("passes 1 case\n").says("no search was made").stdout.contains("0 cases"));
}

#[test]
fn a_generator_that_is_too_much_for_the_reference_is_named() {
    if !has("python3") {
        return;
    }
    let reference = "import time\nn = int(input())\ntime.sleep(600 * (n > 9))\nprint(2 * n)";
    let folder = problem(&[("brute.py", reference), ("genbig.py", "print(99)")]);
    let ran =
        folder.run("stress . sol.py --cases 5 --reference-time-limit 500ms -j 1 --json").exits(0);
    let run = &ran.says("too slow for a case of genbig.py").json()["runs"][0];
    assert_eq!((&run["cases"], &run["unjudged"]), (&3.into(), &2.into()));
}

#[test]
fn a_tolerance_that_proves_little_gets_a_warning() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("sol.py", WRONG)]);
    let ran = folder.run(&format!("{STRESS} --tolerance 1e6")).exits(0);
    ran.says("did you mean 1e-6?").says("accepted the integer");
    folder.write("sol.py", "print(2 * int(input()) + 1e-9)");
    assert!(
        !folder.run(&format!("{STRESS} --tolerance 1e-6")).exits(0).stderr.contains("--tolerance")
    );
}

#[test]
fn the_generators_call_gives_the_case_as_it_was_found() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("sol.py", "n = int(input())\nprint(2 * n + (n == 7))")]);
    let failure = folder.run(&STRESS.replace("12", "99")).failure();
    let seed: u32 =
        text(&failure["generator_call"]).strip_prefix("gen.py ").unwrap().parse().unwrap();
    assert_eq!(seed % 9 + 1, 7);
    let failure = folder.run("stress ball --fault swapped-turns --seed 1 --json").failure();
    let generated = folder.run(text(&failure["generator_call"]).split_once(' ').unwrap().1).stdout;
    assert_eq!(failure["original_bytes"], generated.len());
}

#[test]
fn shrink_takes_several_files() {
    let folder = Folder::new();
    folder.write("a", "2 1\n..\nL.\nL\n").write("b", "3 1\n...\n...\nL..\nL\n");
    let ran = folder.run("shrink ball a missing b --fault swapped-turns --json").exits(2);
    assert_eq!(ran.says("cannot read missing").json()["failures"].as_array().unwrap().len(), 2);
}
