//! The public API, as a user's test would call it.

mod isolated;
mod properties;
mod values;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tempfile::{TempDir, tempdir};
use twinfall::{Cases, Choices, InputError, Problem, Shrinker, Size, Test};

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
            failure.to_string().contains("runtime-error\nIt panicked at tests/library/main.rs"),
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
    assert!(report(empty).contains("the generator panicked at tests/library/main.rs"));
    let numbers = Cases::new("agree", |it| it.int(0..9));
    let agree = numbers.compare_by(|_| Vec::<u8>::new(), |_| 0u8, |all, one| all[0] == *one);
    assert!(report(agree).contains("the checker panicked at tests/library/main.rs"));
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

/// The minimal case, which every one of a few seeds must reach.
#[track_caller]
fn assert_shrinks_to<T: Debug + 'static>(
    cases: impl Fn() -> Cases<T>,
    fails: fn(&T) -> bool,
    minimal: &str,
) {
    for seed in 0..4 {
        let test = cases().compare(fails, |_| false).folder(tempdir().unwrap());
        let failure = test.seed(seed).cases(5000).try_run().unwrap_err();
        assert_eq!(failure.case(), Some(minimal), "seed {seed}");
    }
}

#[test]
fn inner_lists_grow_long_too() {
    let words = |it: &mut Choices<'_>| it.vec(1..5, |it| it.vec(0..100, |it| it.int(0..9u8)));
    let longest =
        move |it: &mut Choices<'_>| it.vec(1..3, words).concat().iter().map(Vec::len).max();
    assert_shrinks_to(|| Cases::new("inner", longest), |it| *it >= Some(70), "Some(70)");
}

#[test]
fn plain_loops_shrink_too() {
    let counted = |it: &mut Choices<'_>| {
        let (count, most) = (it.int(0..50), it.int(99..200));
        (0..count).map(|_| [(); 3].map(|()| it.int(0..most))).collect::<Vec<_>>()
    };
    let has_high_ends = |all: &Vec<[u8; 3]>| all.iter().any(|it| it[0] > 90 && it[2] > 90);
    assert_shrinks_to(|| Cases::new("counted", counted), has_high_ends, "[[91, 0, 91]]");

    let until_distinct = |it: &mut Choices<'_>| {
        let (count, mut set) = (it.int(0..6), BTreeSet::new());
        while set.len() < count {
            set.insert(it.int(0..100));
        }
        set
    };
    assert_shrinks_to(|| Cases::new("set", until_distinct), |it| it.len() > 2, "{0, 1, 2}");
}

#[test]
fn arbitrary_values_reach_their_edges_and_shrink_towards_zero() {
    assert_shrinks_to(|| Cases::<i32>::arbitrary("edge"), |it| *it == i32::MIN, "-2147483648");
    assert_shrinks_to(|| Cases::<f64>::arbitrary("edge"), |it| *it == f64::INFINITY, "inf");
    assert_shrinks_to(|| Cases::<String>::arbitrary("edge"), |it| it.contains("ab"), "\"ab\"");
    assert_shrinks_to(|| Cases::<i64>::arbitrary("edge"), |it| *it < -1000, "-1001");
    assert_shrinks_to(|| Cases::<i32>::arbitrary("edge"), |it| *it < 0, "-1");
    assert_shrinks_to(|| Cases::<u32>::arbitrary("edge"), |it| *it > 1000, "1001");
}

#[test]
fn a_candidate_can_use_rayon() {
    let on_another_thread = |&number: &u8| {
        let (sender, receiver) = std::sync::mpsc::channel();
        rayon::spawn(move || sender.send(number).unwrap());
        receiver.recv().unwrap()
    };
    let test = Cases::new("rayon", |it| it.int(..)).compare(on_another_thread, |it| *it);
    // A call that is stuck passes when it is run alone, but only after the time is up.
    let test = test.jobs(1).cases(20).time(Duration::from_secs(9)).folder(tempdir().unwrap());
    assert_eq!(test.try_run().unwrap().cases, 20);
}

#[test]
fn a_poisoned_lock_does_not_hide_the_first_panic() {
    let lock = std::sync::Mutex::new(());
    let under_lock = move |it: &u8| {
        let _held = lock.lock().unwrap();
        assert!(*it < 50, "the real bug");
    };
    let test = Cases::new("lock", |it| it.int(..)).compare(under_lock, |_| ());
    assert!(report(test.jobs(1)).contains("the real bug"));
}

#[test]
fn a_panic_while_writing_or_shrinking_loses_no_failure() {
    struct Clumsy;
    impl Problem for Clumsy {
        type Case = u8;
        type Output = usize;
        fn name(&self) -> &str {
            "clumsy"
        }
        fn generate(&self, choices: &mut Choices<'_>, _: Size) -> u8 {
            choices.int(..)
        }
        fn reference(&self, _: &u8) -> usize {
            0
        }
        fn write_case(&self, case: &u8) -> String {
            case.to_string()
        }
        fn read_case(&self, text: &str) -> Result<u8, InputError> {
            text.parse().map_err(InputError::new)
        }
        fn write_output(&self, output: &usize) -> String {
            ["zero"][*output].into()
        }
        fn shrink(&self, _: &mut Shrinker<'_, u8>) {
            panic!("a slip");
        }
    }
    let report = report(Test::new(Clumsy, |it| usize::from(*it > 0)));
    for part in ["wrong-answer", "a slip", "(writing it panicked", "It is saved"] {
        assert!(report.contains(part), "{report}");
    }
}
