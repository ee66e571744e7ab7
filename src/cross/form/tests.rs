use super::*;
use crate::oracles::judges::Sample;
use crate::statement::Asked;

/// A text in which `/` stands for a line break.
fn text(line: &str) -> Vec<u8> {
    (line.replace('/', "\n") + "\n").into_bytes()
}

fn asked(words: &str) -> Asked {
    Asked { words: words.split(' ').map(String::from).collect(), ..Asked::default() }
}

/// Each sample is written `input = answer`.
fn form(samples: &[&str], asked: Option<&Asked>, source: &str) -> Form {
    let sample = |it: &&str| {
        let (input, answer) = it.split_once(" = ").unwrap();
        Sample { name: String::new(), input: text(input), answer: text(answer) }
    };
    let samples = &Vec::from_iter(samples.iter().map(sample));
    let rules = learn(&Known { samples, asked, source, has_reals: false, is_caseless: false });
    Form {
        rules,
        format: None,
        is_format_saved: false,
        are_inputs_valid: true,
        has_reference: false,
        kept: Mutex::default(),
    }
}

impl Form {
    fn with_format(self, format: &str) -> Self {
        let format = Some(Arc::new(Formatted::learned(format, &[]).unwrap()));
        Self { format, is_format_saved: true, ..self }
    }

    /// The objection to an output, if the solution usually prints `usual` of its input's first number.
    fn against(&self, input: &str, output: &str, usual: fn(usize) -> String) -> Option<Objection> {
        let case = Answered { input: &text(input), output: &text(output), is_searched: true };
        let first = |input: &[u8]| String::from_utf8_lossy(input).trim().parse().unwrap();
        self.objection(&case, &mut |input| Ok(Some(text(&usual(first(input)))))).unwrap()
    }

    /// For each output on this input, the name of the rule that it breaks, or `-`.
    fn broken(&self, input: &str, outputs: &[&str]) -> String {
        let name = |it: &&str| {
            self.against(input, it, |_| unreachable!()).map_or("-".into(), |it| it.site)
        };
        Vec::from_iter(outputs.iter().map(name)).join(" ")
    }
}

#[test]
fn a_yes_or_no_is_one_word_that_is_spelled_as_in_the_samples() {
    let outputs = ["No", "", "NO", "Noo", "Yes/No", "Yes\0"];
    let broken = form(&["3 = Yes", "4 = No"], None, "").broken("2", &outputs);
    assert_eq!(broken, "- empty case word count garbage");
}

#[test]
fn the_statement_may_name_words_that_no_sample_shows() {
    let stated = form(&["3 = Ann", "4 = Ben"], Some(&asked("Ann Ben Draw")), "");
    assert_eq!(stated.broken("2", &["Draw", "DRAW", "Tie"]), "- case word");
    let unstated = form(&["3 = 7", "4 = 9"], None, "");
    assert_eq!(unstated.broken("2", &["IMPOSSIBLE", "No way", "-1"]), "- - -");
}

#[test]
fn a_string_that_the_solution_builds_may_spell_anything() {
    let form = form(&["3 = abc", "4 = -1"], Some(&asked("-1 Print")), "");
    assert_eq!(form.broken("3", &["nan", "print", "1e5", "xyz"]), "- - - -");
}

#[test]
fn an_integer_is_finite_and_has_plain_digits() {
    let form = form(&["3 = 7"], Some(&asked("")), "");
    let broken = form.broken("5", &["1000000", "1e+06", "3.0", "2.5", "-nan", "inf"]);
    assert_eq!(broken, "- real real - garbage garbage");
}

#[test]
fn of_several_counts_that_fit_the_samples_any_will_do() {
    let form = form(&["2/2 = 5/6", "3/3 = 5/6/7"], None, "");
    assert_eq!(form.broken("2/3", &["8/9", "7/8/9", "6/7/8/9"]), "- - count");
}

#[test]
fn a_time_is_padded_with_zeros_if_a_sample_is() {
    let broken = |samples| form(samples, None, "").broken("5", &["21:05", "21:5", "9:15"]);
    assert_eq!(broken(&["3 = 22:03", "4 = 21:45"]), "- padding -");
    assert_eq!(broken(&["3 = 22:13", "4 = 21:45"]), "- - -");
    assert_eq!(broken(&["3 = 22:03", "4 = 21:4"]), "- - -");
}

#[test]
fn a_remainder_is_below_the_modulus_unless_a_sample_is_not() {
    let asked = Asked { modulus: Some(10007), ..asked("-1") };
    let outputs = ["0", "10006", "10007", "-5", "-1"];
    assert_eq!(
        form(&["3 = 7"], Some(&asked), "").broken("5", &outputs),
        "- - remainder remainder -"
    );
    assert_eq!(form(&["3 = 20000"], Some(&asked), "").broken("5", &outputs), "- - - - -");
}

#[test]
fn a_negative_number_needs_a_reason() {
    let outputs = ["-1", "-3", "-2000000000"];
    let broken = |asked, input| form(&["3 = 7"], Some(&asked), "").broken(input, &outputs);
    assert_eq!(broken(Asked { is_count: true, ..asked("") }, "5"), "negative negative negative");
    assert_eq!(broken(Asked { is_count: true, ..asked("-1") }, "-5"), "- negative negative");
    assert_eq!(broken(asked(""), "5"), "- - overflow");
    assert_eq!(broken(asked(""), "-5"), "- - -");
    assert_eq!(broken(Asked { may_be_negative: true, ..asked("") }, "5"), "- - -");
}

#[test]
fn the_sources_infinity_is_no_answer_to_a_small_input() {
    let source = "best = 10**18; low = 10**9; top = INT_MAX";
    let outputs = ["1000000000", "999999999999999995", "2147483647", "1000000001"];
    let broken =
        |sample, words, input| form(&[sample], Some(&asked(words)), source).broken(input, &outputs);
    assert_eq!(broken("3 = 7", "", "5"), "infinity infinity infinity -");
    assert_eq!(broken("3 = 7", "1000000000", "5"), "- infinity infinity -");
    assert_eq!(broken("3 = 7", "", "500000000"), "- - - -");
    assert_eq!(broken("30 = 1073741823", "", "5"), "- - - -");
}

#[test]
fn samples_of_several_sizes_show_where_the_number_of_lines_comes_from() {
    let form = form(&["9 2 = 5/6", "9 3 = 1/2/3"], None, "");
    assert_eq!(form.broken("9 3", &["1/1/1", "1/1", "1/1/1/1", "-1"]), "- count count -");
    let note = &form.against("9 3", "1/1", |_| unreachable!()).unwrap().notes[0];
    assert_eq!(
        note,
        "It prints 2 lines in place of 3. In every sample's answer, the number of lines is the second number in line 1 of the input."
    );
}

#[test]
fn samples_that_all_have_one_test_do_not_show_that_an_answer_is_one_value() {
    assert_eq!(form(&["1/5 = 7", "1/6 = 8"], None, "").broken("2/5/6", &["7/8"]), "-");
}

#[test]
fn one_sample_shows_a_count_only_if_the_solution_usually_keeps_it() {
    let new = || form(&["3 = 1 2 3"], None, "");
    let objects = |form: Form, usual| form.against("4", "1 2", usual).is_some();
    let format = "N\n1 <= N <= 100\n";
    assert!(objects(new().with_format(format), |count| "1 ".repeat(count)));
    assert!(!objects(new().with_format(format), |count| "1 ".repeat(count / 2)));
    assert!(!objects(new(), |count| "1 ".repeat(count)));
}

#[test]
fn what_is_common_on_guessed_inputs_is_put_down_to_a_broken_promise() {
    let new = |are_inputs_valid| Form {
        are_inputs_valid,
        ..form(&["3 = Yes", "4 = No"], None, "").with_format("N\n1 <= N <= 100\n")
    };
    assert!(new(true).against("2", "", |_| String::new()).is_some());
    assert!(new(false).against("2", "", |_| String::new()).is_none());
    assert!(new(false).against("2", "", |_| "No".into()).is_some());
}

#[test]
fn a_list_may_be_empty() {
    let list = Asked { may_be_list: true, ..asked("") };
    assert_eq!(form(&["7 = 1 2"], Some(&list), "").broken("1", &[""]), "-");
    assert_eq!(form(&["7 = 1 2"], Some(&asked("")), "").broken("1", &[""]), "empty");
}
