//! Properties, borrowed values, labels, steps, and the report of a difference.

use tempfile::tempdir;
use twinfall::{Cases, Failure, Steps, Test, borrowing, same};

#[track_caller]
fn failure(test: Test) -> Failure {
    test.folder(tempdir().unwrap()).seed(1).cases(5000).try_run().unwrap_err()
}

fn digits() -> Cases<u8> {
    Cases::new("digits", |it| it.int(0..10))
}

#[test]
fn a_property_fails_by_false_an_error_or_a_panic() {
    let report = failure(digits().check(|&it| it < 4)).to_string();
    assert!(report.contains("Case:\n4\n") && !report.contains("Expected"), "{report}");
    let report =
        failure(digits().check(|it| {
            format!("{it}0").parse::<i8>().and(format!("{it}00").parse::<i8>()).map(drop)
        }));
    assert!(report.to_string().contains("Case:\n2\nParseIntError"), "{report}");
    assert_eq!(failure(digits().check(|&it| assert!(it < 7))).case(), Some("7"));
}

#[test]
fn outputs_may_borrow_and_the_reference_is_still_blamed_for_its_panic() {
    let words = || Cases::new("words", |it| it.string(..));
    let report =
        failure(words().check(|it| same(|| it.trim_start_matches(' '), || it.trim_matches(' '))));
    assert!(
        report.to_string().contains("Case:\n\"a \"\nExpected:\n\"a\"\nActual:\n\"a \"\n"),
        "{report}"
    );
    let blamed = failure(words().check(|it| same(|| it.get(..1), || Some(&it[..1]))));
    assert!(
        blamed.case().is_none() && blamed.to_string().contains("the reference panicked at tests"),
        "{blamed}"
    );
}

#[test]
fn an_arbitrary_type_may_borrow() {
    let test = borrowing!("slice", for<'a> (bool, &'a [u8])).check(|it| it.get().1.len() < 2);
    assert_eq!(failure(test).case(), Some("(false, [0, 0])"));
}

#[test]
fn labels_have_their_shares_and_can_be_required() {
    let labelled = || {
        digits()
            .filter(|&it| it < 2)
            .label("zero", |&it| it == 0)
            .label("nine", |&it| it == 9)
            .check(|_| true)
    };
    let passed = labelled()
        .require("zero", 0.2)
        .folder(tempdir().unwrap())
        .seed(1)
        .cases(1000)
        .try_run()
        .unwrap();
    assert!(passed.rejected > passed.cases && passed.rejected + passed.cases == 1000, "{passed}");
    assert!(
        (0.3..0.8).contains(&passed.labels[0].share) && passed.labels[1].cases == 0,
        "{passed}"
    );
    for (label, share) in [("zero", 0.9), ("nine", 0.0)] {
        let report = failure(labelled().require(label, share)).to_string();
        assert!(
            report.contains(&format!("the label {label:?}")) && report.contains("0.00% nine (0)"),
            "{report}"
        );
    }
}

#[test]
fn a_difference_far_into_two_values_is_shown() {
    let list = |wrong: u8| Vec::from_iter((0..9000).map(|it| if it == 7000 { wrong } else { 1 }));
    let report = failure(digits().compare(move |_| list(2), move |_| list(1))).to_string();
    assert!(report.contains("in item [7000]") && report.contains("1, 1, 2, 1, 1"), "{report}");
}

#[derive(Debug)]
enum Step {
    Push(u8),
    Pop,
    Get(usize),
}

fn take(stack: &mut Vec<u8>, step: &Step) -> Option<u8> {
    match *step {
        Step::Push(value) => stack.push(value),
        Step::Pop => return Some(stack.remove(stack.len() - 1)),
        Step::Get(at) => return Some(stack[at]),
    }
    None
}

#[test]
fn steps_follow_the_model_and_shrink_to_those_that_matter() {
    for seed in 0..10 {
        let steps = Steps::new(
            "stack",
            |_| Vec::new(),
            |it, model| match if model.is_empty() { 0 } else { it.weighted(&[1, 1, 1]) } {
                0 => Step::Push(it.int(..)),
                1 => Step::Pop,
                _ => Step::Get(it.int(0..model.len())),
            },
            take,
        );
        // It forgets the bottom item when it has had four.
        let test = steps.compare(Vec::clone, |real, step| {
            if real.len() == 4 {
                real[0] = 0;
            }
            take(real, step)
        });
        let report = test.folder(tempdir().unwrap()).seed(seed).cases(5000).try_run().unwrap_err();
        let steps = "from []\n1. Push(1)\n2. Push(0)\n3. Push(0)\n4. Push(0)\n5. Get(0)";
        assert_eq!(report.case(), Some(steps));
        assert!(report.to_string().contains("Their texts first differ at line 5"), "{report}");
    }
}
