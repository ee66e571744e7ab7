//! A user's program that relies on the whole public API of the release: every item, method, trait
//! implementation and auto trait. It compiles and passes against 371f605, and must not change.

use std::cell::Cell;
use std::error::Error;
use std::fmt::Debug;
use std::ops::{Bound, Range};
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use tempfile::TempDir;
use twinfall::{
    Cases, Choices, Failure, InputError, Integer, Passed, Problem, Relations, Shrinker, Size, Test,
};

/// The compiler checks these, so nothing has to run.
const _: () = {
    const fn plain<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn shared<T: Send + Sync + Unpin + 'static>() {}
    const fn unpin<T: Unpin>() {}
    const fn value<T: Clone + Debug + 'static>() {}
    const fn equal<T: Eq>() {}
    const fn ordered<T: Copy + Ord>() {}
    const fn error<T: Error>() {}

    plain::<(Choices<'_>, Failure, InputError, Passed, Relations, Size)>();
    // A generator can be shared even if its cases cannot.
    shared::<(Cases<Rc<u8>>, Test)>();
    unpin::<Shrinker<'_, u8>>();
    value::<(Failure, InputError, Passed, Relations, Size)>();
    equal::<(InputError, Relations, Size)>();
    ordered::<Size>();
    error::<Failure>();
    error::<InputError>();

    // A problem can be a trait object, which is as shareable as every problem must be.
    shared::<Box<dyn Problem<Case = u8, Output = u8>>>();
    // Choices are covariant in their lifetime.
    const fn _shorten<'short, 'long: 'short>(choices: Choices<'long>) -> Choices<'short> {
        choices
    }
    // Generic code can rely on the bounds of the traits.
    fn _bounds<P: Problem, I: Integer>(case: &P::Case, output: &P::Output, number: I) {
        fn sendable<T: Send + Sync + 'static>() {}
        sendable::<P>();
        let _: (P::Case, bool, [I; 2]) = (case.clone(), output.eq(output), [number, number]);
    }
};

fn try_run(test: Test) -> Result<Passed, Failure> {
    let folder = TempDir::new().unwrap();
    test.folder(folder.path()).seed(1u64).cases(200u64).jobs(1usize).try_run()
}

fn digit(choices: &mut Choices<'_>) -> u8 {
    choices.int(0..10)
}

#[test]
fn plain_values_compare_and_print() {
    let sizes = [Size::Small, Size::Medium, Size::Large, Size::Max];
    assert!(sizes.is_sorted());
    assert_eq!(sizes.map(|size| size as u8), [0, 1, 2, 3]);
    assert_eq!(format!("{sizes:?}"), "[Small, Medium, Large, Max]");

    let relations = [Relations::Unknown, Relations::Hold, Relations::Broken(String::from("why"))];
    assert_ne!(relations[0], relations[1]);
    assert_eq!(format!("{relations:?}"), r#"[Unknown, Hold, Broken("why")]"#);

    assert_eq!(InputError::new(7).to_string(), "7");
    assert_eq!(InputError::on_line(2usize, "bad").to_string(), "line 2: bad");
    assert_ne!(InputError::new("bad"), InputError::on_line(2, "bad"));
    assert!(InputError::new("bad").source().is_none());
}

#[test]
fn every_integer_type_can_be_drawn_from_every_kind_of_range() {
    fn any<T: Integer>(choices: &mut Choices<'_>) -> T {
        choices.int::<T>(..)
    }
    let cases = Cases::new("integers", |it| {
        let unsigned: (u8, u16, u32, u64, usize) = (any(it), any(it), any(it), any(it), any(it));
        let signed: (i8, i16, i32, i64, isize) = (any(it), any(it), any(it), any(it), any(it));
        let open = (Bound::Excluded(5), Bound::Unbounded);
        let ranges = [it.int(1..4), it.int(2..=4), it.int(3..), it.int(..-4), it.int(..=-5)];
        (unsigned, signed, ranges, it.int::<i32>(open))
    });
    let failure = try_run(cases.compare(|_| 0, |_| 1)).unwrap_err();
    assert_eq!(failure.case(), Some("((0, 0, 0, 0, 0), (0, 0, 0, 0, 0), [1, 2, 3, -5, -5], 6)"));
}

#[test]
fn lists_picks_chances_and_nested_parts_shrink() {
    fn depth(choices: &mut Choices<'_>) -> u32 {
        choices.nested(|it| if it.chance(1usize, 2usize) { 1 + depth(it) } else { 0 })
    }
    let cases = Cases::new("shapes", |it| {
        // An item's closure may change its state, and a part's may use its own up.
        let (mut count, owned) = (0, String::from("once"));
        let numbered: Vec<i32> = it.vec(2usize..5, |_| {
            count += 1;
            count
        });
        (numbered, it.nested(move |_| owned), it.pick(&[String::from("a"), "b".into()]), depth(it))
    });
    let failure = try_run(cases.compare(|case| case.3.min(1), |case| case.3)).unwrap_err();
    assert_eq!(failure.case(), Some(r#"([1, 2], "once", "a", 2)"#));
}

#[test]
fn cases_and_outputs_need_no_more_traits_than_they_did() {
    /// It is not `Clone`, `PartialEq`, `Send` or `Sync`.
    #[derive(Debug)]
    struct Bare(Rc<u8>);
    #[derive(Debug, PartialEq)]
    struct Answer(Rc<f64>);

    let name = String::from("bare");
    let cases = || Cases::new(&name, |it| Bare(digit(it).into()));
    let answer = |case: &Bare| Answer(f64::from(*case.0).into());
    assert_eq!(try_run(cases().compare(answer, answer)).unwrap().cases, 200);

    let test = cases().filter(|case: &Bare| *case.0 != 4).compare_by(
        |case| Bare(Rc::clone(&case.0)),
        |_| Cell::new(3),
        |actual: &Bare, expected: &Cell<u8>| *actual.0 <= expected.get(),
    );
    assert_eq!(try_run(test).unwrap_err().case(), Some("Bare(5)"));
}

#[test]
fn a_failure_says_what_failed_and_where_it_is_saved() {
    let folder = TempDir::new().unwrap();
    let test = Cases::new("digit", digit).compare(|it| *it.min(&6), |it| *it);
    let test: Test = test.folder(folder.path().to_str().unwrap()).seed(1).cases(200);
    let failure: Failure = test.try_run().unwrap_err();
    let (case, path, calls): (Option<&str>, Option<&Path>, u64) =
        (failure.case(), failure.path(), failure.shrink_calls());
    assert_eq!(case, Some("7"));
    assert!(path.unwrap().is_file() && path.unwrap().starts_with(folder.path().join("corpus")));
    assert!(calls > 0);
    assert!(failure.to_string().contains("digit: wrong-answer"), "{failure}");
    assert_eq!(format!("{failure:?}"), failure.to_string());

    let panic = catch_unwind(AssertUnwindSafe(|| test.run())).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("digit: wrong-answer"));
}

#[test]
fn a_pass_counts_its_cases() {
    let folder = TempDir::new().unwrap();
    let test = Cases::new("same", digit).compare(|it| *it, |it| *it).folder(folder.path());
    let test = test.cases(50).time(Duration::from_secs(600)).time_limit(Duration::from_secs(600));
    let () = test.run();
    let Passed { cases, .. } = test.try_run().unwrap();
    assert_eq!(cases, 50u64);
}

#[test]
fn a_fuzzers_bytes_make_an_arbitrary_case() {
    let test = Cases::<u8>::arbitrary("byte").compare(|it| *it == 9, |_| false);
    let () = test.fuzz(&[8]);
    assert!(catch_unwind(AssertUnwindSafe(|| test.fuzz(&[9]))).is_err());
}

/// It has only the required methods, and types with only the required traits.
struct Least;

#[derive(Clone)]
struct Case(Rc<u8>);

#[derive(PartialEq)]
struct Output(Rc<u8>);

impl Problem for Least {
    type Case = Case;
    type Output = Output;

    fn name(&self) -> &str {
        "least"
    }

    fn generate(&self, choices: &mut Choices<'_>, _: Size) -> Case {
        Case(digit(choices).into())
    }

    fn reference(&self, case: &Case) -> Output {
        Output(Rc::clone(&case.0))
    }

    fn write_case(&self, case: &Case) -> String {
        case.0.to_string()
    }

    fn read_case(&self, text: &str) -> Result<Case, InputError> {
        Ok(Case(Rc::new(text.trim().parse().map_err(InputError::new)?)))
    }

    fn write_output(&self, output: &Output) -> String {
        output.0.to_string()
    }
}

#[test]
fn a_problem_needs_only_six_methods() {
    let case = Case(1.into());
    assert!(Least.is_valid(&case) && Least.can_afford(&case));
    assert_eq!(Least.generator_version(), 1);
    let solve = |case: &Case| Least.reference(case);
    assert_eq!(Least.check_relations(&case, &solve(&case), &solve), Relations::Unknown);

    let test = Test::new(Least, |case: &Case| Output((*case.0).min(2).into()));
    assert_eq!(try_run(test).unwrap_err().case(), Some("3"));
}

/// It has every method. Its generator makes no choice, so only its own passes can shrink a case.
struct Most {
    is_affordable: bool,
}

impl Problem for Most {
    type Case = Vec<usize>;
    type Output = usize;

    fn name(&self) -> &str {
        "most"
    }

    fn generate(&self, _: &mut Choices<'_>, _: Size) -> Vec<usize> {
        vec![1, 2, 900, 3, 4]
    }

    fn reference(&self, case: &Vec<usize>) -> usize {
        case.iter().sum()
    }

    fn write_case(&self, case: &Vec<usize>) -> String {
        case.iter().map(|it| format!("{it}\n")).collect()
    }

    fn read_case(&self, text: &str) -> Result<Vec<usize>, InputError> {
        let read = |(line, number): (&str, usize)| {
            line.parse().map_err(|cause| InputError::on_line(number, cause))
        };
        text.lines().zip(1..).map(read).collect()
    }

    fn write_output(&self, sum: &usize) -> String {
        format!("{sum}\n")
    }

    fn is_valid(&self, case: &Vec<usize>) -> bool {
        case.len() >= 2
    }

    fn shrink(&self, shrinker: &mut Shrinker<'_, Vec<usize>>) {
        shrinker.try_runs(Vec::len, |case: &Vec<usize>, run: Range<usize>| {
            Some([&case[..run.start], &case[run.end..]].concat())
        });
        for at in 0..shrinker.best().len() {
            shrinker.try_lower(0, shrinker.best()[at], |case: &Vec<usize>, value: usize| {
                Some([&case[..at], &[value], &case[at + 1..]].concat())
            });
        }
        let best: &Vec<usize> = shrinker.best();
        let reversed = best.iter().rev().copied().collect();
        let _: bool = shrinker.is_spent() || shrinker.try_case(reversed);
    }

    fn generator_version(&self) -> u32 {
        2
    }

    fn can_afford(&self, _: &Vec<usize>) -> bool {
        self.is_affordable
    }

    fn check_relations(
        &self,
        case: &Vec<usize>,
        output: &usize,
        candidate: &dyn Fn(&Vec<usize>) -> usize,
    ) -> Relations {
        if candidate(&case.repeat(2)) == 2 * output {
            Relations::Hold
        } else {
            Relations::Broken("twice the list has twice the sum".into())
        }
    }
}

#[test]
fn a_problems_own_passes_shrink_to_a_valid_case() {
    let test = Test::new(Most { is_affordable: true }, |all| all.iter().map(|it| it % 500).sum());
    assert_eq!(try_run(test).unwrap_err().case(), Some("0\n500"));
}

#[test]
fn relations_judge_what_the_reference_cannot_afford() {
    let sum_of_first = |count: usize| {
        let problem = Most { is_affordable: false };
        try_run(Test::new(problem, move |all| all.iter().take(count).sum()))
    };
    assert_eq!(sum_of_first(10).unwrap().cases, 200);
    let failure = sum_of_first(5).unwrap_err();
    assert!(failure.to_string().contains("twice the list has twice the sum"), "{failure}");
}
