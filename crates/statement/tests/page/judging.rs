use std::time::Duration;

use twinfall_statement::Judging;

use crate::read;

fn of_output(text: &str) -> Judging {
    read(&format!("Input\nThe line has n.\nOutput\n{text}")).judging
}

fn of_story(text: &str) -> Judging {
    read(&format!("{text}\n\nInput\nThe line has n.\nOutput\nPrint n.")).judging
}

#[test]
fn limits_are_read_in_each_judges_words() {
    for header in [
        "Time Limit: 2 sec / Memory Limit: 1024 MiB",
        "time limit per test2 seconds\nmemory limit per test1024 megabytes",
        "* **Time limit:** 2.00 s\n* **Memory limit:** 1 GB",
        "CPU Time limit\n2000 ms\nMemory limit\n1024 MB",
        "実行時間制限: 2 sec / メモリ制限: 1024 MB",
        "시간 제한\t메모리 제한\t제출\n2 초\t1024 MB\t31",
    ] {
        let judging = of_story(header);
        assert_eq!(judging.time_limit, Some(Duration::from_secs(2)), "{header}");
        assert_eq!(judging.memory_limit, Some(1 << 30), "{header}");
    }
    assert_eq!(of_story("Each move has a time limit of 1 second.").time_limit, None);
}

#[test]
fn a_tolerance_is_read_however_it_is_written() {
    for number in ["$10^{-6}$", "10<sup> - 6</sup>", "1e-6", "0.000001", "10-6", "10−6", "10⁻⁶"]
    {
        let text = format!("An absolute or relative error of {number} is fine.");
        assert_eq!(of_output(&text).tolerance, Some(1e-6), "{number}");
        assert_eq!(of_story(&text).tolerance, Some(1e-6), "{number}");
    }
    for (text, expected) in [
        (r"It may differ by $5 \cdot 10^{-4}$.", Some(5e-4)),
        ("Keep the absolute error under 1e-3 or the relative error under 1e-9.", Some(1e-3)),
        ("Give at least 6 correct digits.", Some(1e-6)),
        ("Be accurate to four decimal places.", Some(1e-4)),
        ("오차는 10<sup>-2</sup>까지 봐준다.", Some(1e-2)),
        ("Print exactly 2 digits after the decimal point.", None),
        ("Print the line of the first error, or -1.", None),
        ("Print YES if there is at least one correct path.", None),
    ] {
        assert_eq!(of_output(text).tolerance, expected, "{text}");
    }
}

#[test]
fn letters_are_caseless_only_if_the_statement_allows_it() {
    for (text, expected) in [
        ("You may print each word in any case.", true),
        ("Print NO (case-insensitive) then.", true),
        ("The judge is case-sensitive.", false),
        ("If Ann wins in any case, print Ann.", false),
    ] {
        let judging = of_output(text);
        assert_eq!((judging.is_caseless, judging.any_answer), (expected, None), "{text}");
    }
}

#[test]
fn the_sentence_that_allows_several_answers_is_quoted() {
    for text in [
        "If several routes are shortest, print any of them.",
        "Any such route will be accepted.",
        "List the towns in any order.",
        "You do not need to minimize the number of moves.",
        "답이 여럿이면 아무거나 출력한다.",
    ] {
        let judging = of_output(&format!("Print a route. {text} End the line."));
        assert_eq!(judging.any_answer.as_deref(), Some(text));
    }
    for text in [
        "If several routes are shortest, print the lexicographically smallest one.",
        "Do not print any spaces.",
        "Print the largest cost of any route.",
    ] {
        assert_eq!(of_output(text).any_answer, None, "{text}");
    }
}

#[test]
fn a_file_is_named_only_if_it_is_the_only_choice() {
    for (header, expected) in [
        ("inputinput.txt\noutputoutput.txt", true),
        ("input\ninput.txt\noutput\noutput.txt", true),
        ("Input file: input.txt\nOutput file: output.txt", true),
        ("Read from the file input.txt, and write to the file output.txt.", true),
        ("input\nstandard input\noutput\nstandard output", false),
        ("input: input.txt or standard input\noutput: output.txt or standard output", false),
        ("Ann has lost the file input.txt.", false),
    ] {
        let judging = of_story(header);
        assert_eq!(judging.input_file.as_deref(), expected.then_some("input.txt"), "{header}");
        assert_eq!(judging.output_file.as_deref(), expected.then_some("output.txt"), "{header}");
    }
}

#[test]
fn an_interactive_problem_says_so_or_has_the_section() {
    assert!(of_story("This is an interactive problem.").is_interactive);
    assert!(of_output("Print it.\nInteraction\nAsk twice.").is_interactive);
    assert!(!of_story("Ann builds an interactive map.").is_interactive);
}

#[test]
fn tests_are_told_from_queries_and_from_the_judges_files() {
    let has_tests = |text: &str| read(&format!("Input\n{text}\nOutput\nPrint n.")).has_tests();
    for tests in [
        "The first line has $t$, the number of test cases.",
        "The first line has the number of data sets.",
        "Solve $T$ test cases.",
        "Answer $q$ independent queries.",
        "There are several test cases. The last test case is followed by 0.",
        "첫째 줄에 테스트 케이스의 개수 T가 주어진다.",
    ] {
        assert!(has_tests(tests), "{tests}");
    }
    for other in [
        "The first line has $q$, the number of queries.",
        "The input is a single test case.",
        "Your program is run on several test cases.",
        "The first line has the number of test cases. Add the answer of the previous test to $n$.",
    ] {
        assert!(!has_tests(other), "{other}");
    }
}
