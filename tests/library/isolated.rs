//! Tests whose cases run in child processes.

use std::hint::black_box;
use std::time::Duration;
use tempfile::tempdir;
use twinfall::{Cases, Test};

fn lists() -> Cases<Vec<u8>> {
    Cases::new("lists", |it| it.vec(0..50, |it| it.int(..)))
}

fn is_bad(list: &[u8]) -> bool {
    list.len() > 1 && list.iter().any(|&it| it >= 100)
}

#[track_caller]
fn reports(test: Test, parts: &[&str]) {
    let folder = tempdir().unwrap();
    let report =
        test.isolated().folder(&folder).seed(1).cases(2000).try_run().unwrap_err().to_string();
    assert!(parts.iter().all(|it| report.contains(it)), "{report}");
}

#[test]
fn an_abort_is_shrunk() {
    let test = lists().check(|it| {
        print!("it prints, with no line break");
        if is_bad(it) {
            std::process::abort();
        }
    });
    reports(
        test,
        &["runtime-error", "It ended its process", "Case:\n[0, 100]\n", "It is saved as"],
    );
}

#[test]
fn a_stack_overflow_is_shrunk() {
    fn depth(goes_on: bool) -> usize {
        if black_box(goes_on) { black_box([depth(goes_on); 999])[0] + 1 } else { 0 }
    }
    reports(
        lists().compare(|it| depth(is_bad(it)), |_| 0),
        &["overflowed its stack", "Case:\n[0, 100]\n"],
    );
}

#[test]
fn an_abort_in_dropping_the_output_is_the_candidates() {
    #[derive(Debug)]
    struct Output(bool);
    impl Drop for Output {
        fn drop(&mut self) {
            if self.0 {
                std::process::abort();
            }
        }
    }
    reports(
        lists().compare_by(|it| Output(is_bad(it)), |_| (), |_, ()| true),
        &["runtime-error", "Case:\n[0, 100]\n"],
    );
}

fn hangs(list: &[u8]) {
    while is_bad(list) {
        std::thread::sleep(Duration::from_secs(1));
    }
}

#[test]
fn a_hang_is_shrunk() {
    let test = lists().check(|it| hangs(it)).time_limit(Duration::from_secs(1));
    reports(test, &["time-limit", "Case:\n[0, 100]\n"]);
}

#[test]
fn without_isolation_a_hang_names_the_call() {
    let test = lists().check(|it| hangs(it)).time_limit(Duration::from_millis(100));
    let report = test.folder(tempdir().unwrap()).seed(1).cases(2000).try_run().unwrap_err();
    assert!(report.to_string().contains("`.isolated()`"), "{report}");
}

#[test]
fn a_wrong_answer_is_reported_as_ever() {
    reports(
        lists().compare(|it| is_bad(it), |_| false),
        &["Case:\n[0, 100]\nExpected:\nfalse\nActual:\ntrue\n"],
    );
}

#[test]
fn the_references_abort_is_its_own() {
    let reference = |it: &Vec<u8>| is_bad(it).then(|| std::process::exit(0));
    reports(lists().compare(|_| None::<()>, reference), &["the reference aborted"]);
}

#[test]
fn each_test_of_a_loop_gets_its_own_child_and_counts_its_labels() {
    let results = [false, true].map(|fails| {
        let test = lists().label("bad", |it| is_bad(it)).check(move |_| !fails).isolated();
        test.folder(tempdir().unwrap()).seed(1).cases(300).try_run()
    });
    let [Ok(passed), Err(_)] = results else { panic!("{results:?}") };
    assert!(passed.cases == 300 && (1..300).contains(&passed.labels[0].cases), "{passed}");
}
