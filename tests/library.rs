//! The public API, as a user's test would call it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tempfile::{TempDir, tempdir};
use twinfall::{Cases, Choices, InputError, Problem, Size, Test};

/// Its candidate forgets that all values may be negative.
fn maximum(folder: &TempDir) -> Test {
    Cases::new("maximum", |choices| choices.vec(1..=100, |it| it.int(-1000..=1000)))
        .compare(
            |all| all.iter().fold(0, |best, &it| it.max(best)),
            |all| *all.iter().max().unwrap(),
        )
        .folder(folder)
        .cases(5000)
}

fn write(folder: &TempDir, path: &str, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
    std::fs::write(folder.path().join(path), content).unwrap();
}

#[test]
fn a_failure_is_minimal_says_how_to_repeat_it_and_runs_first_from_then_on() {
    let folder = tempdir().unwrap();
    let failure = maximum(&folder).seed(7).try_run().unwrap_err();
    assert!(failure.to_string().contains("Case:\n[-1]\nExpected:\n-1\nActual:\n0\n"), "{failure}");
    assert!(failure.to_string().contains("TWINFALL_SEED=7"));
    assert_eq!(std::fs::read_to_string(failure.path().unwrap()).unwrap(), "choices: 2 0\n[-1]\n");
    let again = maximum(&folder).cases(1).try_run().unwrap_err();
    assert_eq!((again.case(), again.shrink_calls()), (Some("[-1]"), 0));
}

#[test]
fn one_seed_gives_one_failure_whatever_the_jobs() {
    let calls = |jobs| {
        maximum(&tempdir().unwrap()).seed(3).jobs(jobs).try_run().unwrap_err().shrink_calls()
    };
    assert_eq!(calls(1), calls(5));
}

#[test]
fn an_arbitrary_type_needs_no_generator_and_a_panic_shrinks() {
    for seed in 0..10 {
        let test = Cases::<(bool, Vec<u16>)>::arbitrary("sum").compare(
            |(_, all)| all.iter().fold(0u16, |sum, it| sum.checked_add(*it).expect("too large")),
            |(_, all)| all.iter().fold(0u16, |sum, it| sum.wrapping_add(*it)),
        );
        let failure = test.folder(tempdir().unwrap()).seed(seed).cases(5000).try_run().unwrap_err();
        assert!(
            failure.to_string().contains("runtime-error\nIt panicked at tests/library.rs"),
            "{failure}"
        );
        assert!(failure.case().unwrap().starts_with("(false, ["), "{failure}");
        assert!(failure.case().unwrap().matches(',').count() <= 3, "{failure}");
    }
}

#[test]
fn a_closure_replaces_equality_and_a_filter_holds_while_shrinking() {
    let test = Cases::new("near", |choices| choices.int(0..1000)).filter(|it| it % 2 == 1);
    let test = test.compare_by(
        |it| f64::from(*it) * 1.01,
        |it| f64::from(*it),
        |actual, expected| actual - expected < 0.555,
    );
    assert_eq!(
        test.folder(tempdir().unwrap()).seed(1).cases(999).try_run().unwrap_err().case(),
        Some("57")
    );
}

#[test]
fn a_fuzzers_crash_file_fails_the_target_and_is_shrunk_by_the_test() {
    let folder = tempdir().unwrap();
    let rare = || {
        Cases::<Vec<u8>>::arbitrary("rare")
            .compare(|it| it.windows(4).any(|it| it == b"fuzz"), |_| false)
    };
    let crash: Vec<_> = b"no fuzzing here".iter().flat_map(|&byte| [1, byte]).collect();
    rare().fuzz(b"harmless");
    assert!(std::panic::catch_unwind(|| rare().fuzz(&crash)).is_err());
    assert_eq!(rare().folder(&folder).cases(100).try_run().unwrap().cases, 100);
    write(&folder, "fuzz/artifacts/any_target/crash-1", &crash);
    assert_eq!(
        rare().folder(&folder).cases(100).try_run().unwrap_err().case(),
        Some("[102, 117, 122, 122]")
    );
}

#[test]
fn a_broken_reference_or_generator_is_not_the_candidates_failure() {
    let run =
        |test: Test| test.folder(tempdir().unwrap()).seed(1).cases(500).try_run().unwrap_err();
    let numbers = || Cases::new("blame", |choices| choices.int(0..9));
    let reference = run(numbers().compare(|it| 9 / it.max(&1), |it| 9 / it));
    assert!(
        reference.case().is_none() && reference.to_string().contains("the reference panicked"),
        "{reference}"
    );
    assert!(
        run(numbers().filter(|_| false).compare(|_| 0, |_| 0))
            .to_string()
            .contains("made no valid case")
    );
}

#[test]
fn a_hang_is_reported_and_saved() {
    static IS_OVER: AtomicBool = AtomicBool::new(false);
    let hang_on_five = |it: &u8| {
        while *it == 5 && !IS_OVER.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    let folder = tempdir().unwrap();
    let test = Cases::new("hang", |choices| choices.int(0..9)).compare(hang_on_five, |_| ());
    let failure = test
        .folder(&folder)
        .seed(1)
        .cases(500)
        .time_limit(Duration::from_millis(300))
        .try_run()
        .unwrap_err();
    IS_OVER.store(true, Ordering::Relaxed);
    assert!(
        failure.to_string().starts_with("hang: time-limit") && failure.path().unwrap().exists(),
        "{failure}"
    );
    assert_eq!(failure.case(), Some("5"));
}

#[test]
fn a_saved_case_of_format_1_still_runs() {
    let folder = tempdir().unwrap();
    write(&folder, "corpus/maximum/old.in", "choices: 4 1 6 0\r\n[-2, -3]\r\n");
    assert_eq!(maximum(&folder).try_run().unwrap_err().case(), Some("[-2, -3]"));
}

fn report(test: Test) -> String {
    test.folder(tempdir().unwrap()).seed(1).cases(500).try_run().unwrap_err().to_string()
}

#[test]
fn a_fuzzers_bytes_are_the_integer_itself() {
    for key in [0x1bad_c0de, -77i32] {
        let test =
            Cases::new("key", |it| it.int::<i32>(..)).compare(move |it| *it == key, |_| false);
        let fuzz = std::panic::AssertUnwindSafe(|| test.fuzz(&key.to_be_bytes()));
        assert!(std::panic::catch_unwind(fuzz).is_err(), "{key}");
    }
}

#[test]
fn recursion_that_branches_more_than_it_ends_still_ends() {
    fn leaves(choices: &mut Choices<'_>) -> u32 {
        choices.nested(|it| if it.chance(9, 10) { leaves(it) + leaves(it) } else { 1 })
    }
    let test = Cases::new("tree", leaves).compare(|&it| it.min(4), |&it| it);
    assert!(report(test).contains("Case:\n5\n"));
}

#[test]
fn an_arbitrary_integer_shrinks_by_its_value() {
    let test = Cases::<(u64, u64)>::arbitrary("pair").compare(|&(a, b)| a > 5 && b > 0, |_| false);
    assert!(report(test).contains("Case:\n(6, 1)\n"));
}

#[test]
fn a_mistake_in_the_test_is_reported_with_its_own_place() {
    let empty = Cases::new("empty", |it| it.pick::<u8>(&[])).compare(|_| 0, |_| 0);
    assert!(report(empty).contains("the generator panicked at tests/library.rs"));
    let numbers = Cases::new("agree", |it| it.int(0..9));
    let agree = numbers.compare_by(|_| Vec::<u8>::new(), |_| 0u8, |all, one| all[0] == *one);
    assert!(report(agree).contains("the checker panicked at tests/library.rs"));
}

#[test]
fn a_text_form_that_loses_something_is_not_a_flaky_candidate() {
    struct Lossy;
    impl Problem for Lossy {
        type Case = String;
        type Output = usize;
        fn name(&self) -> &str {
            "lossy"
        }
        fn generate(&self, choices: &mut Choices<'_>, _: Size) -> String {
            choices.pick(&["a", "a "]).into()
        }
        fn reference(&self, case: &String) -> usize {
            case.len()
        }
        fn write_case(&self, case: &String) -> String {
            case.clone()
        }
        fn read_case(&self, text: &str) -> Result<String, InputError> {
            Ok(text.trim().into())
        }
        fn write_output(&self, output: &usize) -> String {
            output.to_string()
        }
    }
    assert!(report(Test::new(Lossy, |_| 1)).contains("read_case does not read back"));
}
