//! Calls small functions through the real script, warm, and looks at the verdict and its message.

use super::*;
use crate::oracles::Grade;
use crate::oracles::checker::{Checker, Checkers, Convention};
use std::time::Duration;
use twinfall_core::policy::{Policy, Start};
use twinfall_exec::{BuildOptions, Limits};

const TESTS: &str = "T\nrepeat T:\n  N X\n  A[N]\n";
/// It reads only the first word of each test's answer.
const PAIR: &str = "def check(case, out, answer):
    verdict = out.word()
    assert verdict == answer.word()
    if verdict == 'YES':
        i, j = out.ints(2, 1, case.n)
        assert i != j and case.A[i - 1] + case.A[j - 1] == case.X, 'no pair'
        case.A.clear()
";
const INPUT: &str = "3/3 4/1 3 1/1 9/5/2 2/1 1";
const ANSWER: &str = "YES/1 2/NO/YES/1 2";

/// Gives a function that judges an output. In each of its texts, `/` stands for a line break.
fn checker(format: Option<&str>, source: &str) -> impl FnMut(&str, &str, Option<&str>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("C_checker.py");
    std::fs::write(&path, source).unwrap();
    let options = BuildOptions { is_helper: true, is_function: true, ..Default::default() };
    let programs = vec![Arc::new(twinfall_exec::build(&path, &options).unwrap())];
    let function = Function { role: Role::Checker, tests: TestReader::new(format, &[]).into() };
    let checkers = Checkers { programs, convention: Convention::Function(function) };
    let mut checker = Checker::new(&checkers, &Arc::default()).unwrap().unwrap();
    move |input, output, answer| {
        let _keep = &folder;
        let text = |it: &str| it.replace('/', "\n").into_bytes();
        let (input, output, answer) = (text(input), text(output), answer.map(text));
        let policy = Policy::new(Limits::new(Duration::from_secs(60), 4 << 30), Start::Warm);
        match checker.grade(&input, &output, answer.as_deref(), policy).unwrap() {
            Ok(Grade::Wrong(remarks)) => remarks[0].replace("The checker says:", "wrong:"),
            Ok(_) => "right".into(),
            Err(fault) => fault.to_error("C", &checkers, &input).to_string(),
        }
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

#[test]
fn each_test_is_checked_against_its_own_answer() {
    let mut judge = checker(Some(TESTS), PAIR);
    for right in [ANSWER, "YES/3 2/NO/YES/2 1", "YES 2 1 \r//NO YES/1/2//"] {
        assert_eq!(judge(INPUT, right, Some(ANSWER)), "right", "{right}");
    }
    for (output, message) in [
        (
            "YES/1 2/NO/NO",
            "in test 3 of 3, an assertion fails\n  C_checker.py, line 3: assert verdict == answer.word()",
        ),
        (
            "YES/1 3",
            "in test 1 of 3, an assertion fails: no pair\n  C_checker.py, line 6: assert i",
        ),
        ("YES/1 2/NO/YES/1", "in test 3 of 3, the output ends where an integer should be"),
        ("YES/1 1_0", "in test 1 of 3, the output has `1_0` on line 2, where an integer should be"),
        ("YES/0 1", "in test 1 of 3, the output has `0` on line 2, which is less than 1"),
        ("YES/1 4", "in test 1 of 3, the output has `4` on line 2, which is more than 3"),
        ("YES/1 2/NO/YES/1 2 7  8", "the output goes on with `7  8` where it should end"),
        ("", "in test 1 of 3, the output ends where a word should be"),
    ] {
        assert_has(&judge(INPUT, output, Some(ANSWER)), &format!("wrong: {message}"));
    }
    let bad_answer = judge(INPUT, ANSWER, Some("YES/1 1/NO/YES/1 2"));
    assert_has(&bad_answer, "it rejects the right answer to test 1");
    assert_has(&judge(INPUT, ANSWER, Some("YES/1 2")), "cannot judge an output");
}

#[test]
fn without_an_answer_only_the_output_itself_is_checked() {
    let mut judge = checker(Some(TESTS), PAIR);
    assert_eq!(judge(INPUT, "NO/NO/YES/2 1", None), "right");
    assert_has(&judge(INPUT, "NO/NO/YES/2 2", None), "wrong: in test 3 of 3");
    let mut judge = checker(None, "def check(case, out, answer):\n  return bool(answer)");
    assert_eq!(judge("", "", Some("")), "right");
    assert_eq!(judge("", "", None), "wrong: the function returns False");
}

#[test]
fn any_other_exception_blames_the_checker_with_its_line() {
    let source = "import sys\nseen = []\ndef check(case, out, answer):\n  return eval(out.line())";
    let mut judge = checker(Some("N\nA[N]\n"), source);
    for (code, message) in [
        ("case.A[2]", "IndexError: list index out of range\n  C_checker.py, line 4: return eval("),
        ("case.K", "`case` has no K\n"),
        ("case.K", "`case` has N = 2, A = [5, 6]"),
        ("case.K", "The output is `case.K`"),
        ("sys.exit(0)", "it raises SystemExit"),
        ("'WA'", "it returns `'WA'`"),
    ] {
        let said = judge("2/5 6", code, None);
        assert!(said.starts_with("the checker C_checker.py cannot judge an output"), "{said}");
        assert_has(&said, message);
    }
    for _ in 0..2 {
        assert_eq!(judge("2/5 6", "print(7) or seen.append(1) or len(seen) == 1", None), "right");
    }
}

#[test]
fn a_checker_that_reads_the_input_itself_is_called_once() {
    let source = "def check(case, out, answer):
    for _ in range(case.int()):
        assert abs(out.float() - case.int()) < 0.5 and out.line() == 'a  b'";
    for format in [None, Some("T\nrepeat T:\n  N\n")] {
        let mut judge = checker(format, source);
        assert_eq!(judge("2/5/6", "5.1 a  b/6e0/a  b ", None), "right");
        for not_a_number in ["nan", "inf", "1e999"] {
            assert_has(&judge("2/5/6", not_a_number, None), "wrong: the output has");
        }
    }
}

#[test]
fn a_program_with_a_function_of_that_name_is_still_a_program() {
    let is_function = |source| Role::Checker.parameters(source).is_some();
    assert!(is_function("def check (case, out, answer):\n    'It needs no argv.'"));
    assert!(is_function(PAIR) && is_function("\u{FEFF}def check(c, o, a): pass  # no argv"));
    assert!(is_function("\"\"\"I check pairs.\"\"\"\ndef check(\n  case: Any, out, answer): pass"));
    for program in [
        "def check(case, out, answer): pass\ncheck(*sys.argv[1:])",
        "def check(inf, ouf, ans): pass\ntestlib.run(check)",
        "class A:\n  def check(case, out, answer): pass",
        "def interact(case, out, judge): pass",
    ] {
        assert!(!is_function(program), "{program}");
    }
}
