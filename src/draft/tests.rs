use super::*;
use crate::loaders::{self, statement};
use std::fs;
use tempfile::TempDir;

const STATEMENT: &str = include_str!("../../examples/statement/C.md");
const SOLUTION: &str = "days, width = map(int, input().split())\nprint(days * width + 4711)\n";
const PROMISE: &str = "It is guaranteed that the shop's owner is content on some day.";
const FORMAT: &str = "N K\nA[N]\n1 <= K <= N <= 9\n-9 <= A <= 9\n";

/// A folder with `C.py` and these files, and the drafting of what it lacks.
fn drafting(files: &[(&str, &str)]) -> (TempDir, Result<Option<Drafting>>) {
    let folder = TempDir::new().unwrap();
    let samples = [("C_1.in", "5 2\n3 -1 4 1 -5\n"), ("C_1.ans", "5\n"), ("C.py", SOLUTION)];
    for (name, text) in samples.iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let solution = folder.path().join("C.py");
    let mut spec = loaders::load(&solution, &Default::default()).unwrap().unwrap();
    statement::add(&mut spec, &statement::Request::default()).unwrap();
    spec.format = spec.read_format().unwrap().map(Into::into);
    (folder, Drafting::new(spec, &solution))
}

/// The statement without its samples, which would be written to the cache.
fn statement(more_constraints: &str, more_output: &str) -> String {
    let text = STATEMENT.split("## Sample").next().unwrap();
    text.replace("- All values", &format!("{more_constraints}- All values")) + more_output
}

fn unread() -> String {
    statement(&format!("- {PROMISE}\n"), "")
}

#[test]
fn only_what_is_missing_is_asked_for() {
    use Part::{Brute, Checker, Format};
    let (plain, any) = (statement("", ""), "If there are several answers, print any of them.\n");
    for (text, other, expected) in [
        (&plain, "notes", &[Brute][..]),
        (&plain, "C_brute.py", &[]),
        (&unread(), "notes", &[Format, Brute]),
        (&unread(), "brute.cpp", &[Format]),
        (&unread(), "C.format", &[Brute]),
        (&unread(), "C_gen.py", &[Brute]),
        (&unread(), "C_validator.py", &[Brute]),
        (&statement("", any), "notes", &[Checker, Brute]),
        (&statement("", any), "C_checker.py", &[Brute]),
    ] {
        let drafting = drafting(&[("C.md", text), (other, FORMAT)]).1.unwrap();
        let request = drafting.as_ref().map(|it| it.request(true)).unwrap_or_default();
        assert_eq!(drafting.map(|it| it.wanted).unwrap_or_default(), expected, "{other}");
        for part in [Format, Checker, Brute] {
            assert_eq!(request.contains(&format!("# Write the {part}")), expected.contains(&part));
        }
    }
}

#[test]
fn a_request_has_the_statement_the_samples_and_a_start_but_no_solution_and_no_draft() {
    let text = unread() + "```python brute\nprint(0)\n```\n";
    let request = drafting(&[("C.md", &text)]).1.unwrap().unwrap().request(true);
    for part in ["A loss is a negative profit", "3 -1 4 1 -5", "`repeat N-1:`", "\nA[N]\n"] {
        assert!(request.contains(part), "{part}");
    }
    for part in ["4711", "width", "Which cases are made"] {
        assert!(!request.contains(part), "{part}");
    }
    assert_eq!(reply::read(&request), (vec![], vec![]));
}

#[test]
fn a_solution_within_the_statement_is_not_sent() {
    let notes = format!("{}\n## My code\n\n```\n{SOLUTION}```\n", statement("", ""));
    let error = drafting(&[("C.md", &notes)]).1.err().unwrap().to_string();
    assert!(error.starts_with("C.md holds the source of C.py"), "{error}");

    let page = format!(
        "<html><body><script>{SOLUTION}</script><h2>Input</h2><p>Two lines.</p><h2>Output</h2><p>The best total.</p></body></html>"
    );
    let request = drafting(&[("C.html", &page)]).1.unwrap().unwrap().request(true);
    assert!(request.contains("The best total.") && !request.contains("4711"), "{request}");
}

#[test]
fn the_last_marked_block_of_each_part_is_the_draft() {
    for (reply, extension, text) in [
        ("Sure!\r\n```Python brute\r\nprint(1)\r\n```\r\nDone.", "py", "print(1)\n"),
        ("```python brute\nold\n```\n```c++ brute\nnew\n``` [end of text]", "cpp", "new\n"),
        ("1. Here:\n   ~~~ format\n   repeat 2:\n     x\n   ~~~", "format", "repeat 2:\n  x\n"),
        ("````py checker\n```\n````\n```python\nother\n```", "py", "```\n"),
        ("```js brute\n#!/bin/node\n// twinfall draft: again\nrun()\n```", "js", "run()\n"),
    ] {
        let (drafts, errors) = reply::read(reply);
        let found = Vec::from_iter(drafts.iter().map(|it| (it.extension, &*it.text)));
        assert_eq!((found, errors), (vec![(extension, text)], vec![]), "{reply}");
    }
}

#[test]
fn a_marked_block_that_is_no_draft_is_named() {
    let long = format!("```format\n{}```", "N\n".repeat(40_000));
    for (reply, flaw) in [
        ("```python brute\nprint(", "has no closing fence"),
        ("```format\n\n```", "is empty"),
        ("```cpp checker\nint main() {}\n```", "is not in Python"),
        ("```../sh brute\nls\n```", "is in ../sh, which cannot be run"),
        (&long, "is longer than 64 KiB"),
    ] {
        let (drafts, errors) = reply::read(reply);
        assert!(drafts.is_empty() && errors[0].contains(flaw), "{errors:?}");
    }
}

#[test]
fn a_format_goes_back_until_it_accepts_the_samples_and_then_overwrites_nothing() {
    let (folder, drafting) = drafting(&[("C.md", &unread()), ("C_brute.py", "")]);
    let (mut drafting, path) = (drafting.unwrap().unwrap(), folder.path().join("C.format"));
    for (format, error) in [
        ("N K\nA[N\n".into(), Some("the format cannot be read: line 2")),
        (FORMAT.replace("-9", "0"), Some("the format rejects")),
        (FORMAT.into(), None),
    ] {
        assert!(drafting.save().unwrap().is_empty());
        let (drafts, _) = drafting.read(&format!("```format\n{format}```")).unwrap();
        drafting.try_out(drafts).unwrap();
        assert_eq!(drafting.errors().len(), usize::from(error.is_some()));
        let request = drafting.request(false);
        assert!(error.is_none_or(|it| request.contains(it) && request.contains(&format)));
    }
    fs::write(&path, "mine").unwrap();
    assert!(drafting.save().is_err() && drafting.read("```format\nN\n```").is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");

    fs::remove_file(&path).unwrap();
    drafting.save().unwrap();
    assert!(crate::draft_mark::is_marked(&path));
    assert!(fs::read_to_string(&path).unwrap().ends_with(FORMAT));
}
