use twinfall_statement::Asked;

use crate::read;

fn asked(story: &str, output: &str) -> Asked {
    read(&format!("{story}\n\nInput\nThe line has n.\nOutput\n{output}")).asked()
}

#[test]
fn a_modulus_is_read_however_it_is_written() {
    for (story, output) in [
        ("Ann has cards.", "Print the answer modulo $10^{9} + 7$."),
        ("Ann has cards.", "Print the answer modulo 1000000007 (10⁹ + 7)."),
        ("Count the good rows, modulo $1\\,000\\,000\\,007$.", "Print the answer."),
        ("Ann has cards.", "Print the remainder of the sum when it is divided by 1,000,000,007."),
    ] {
        assert_eq!(asked(story, output).modulus, Some(1_000_000_007), "{story} {output}");
    }
}

#[test]
fn a_modulus_that_may_not_hold_for_the_whole_answer_is_left_out() {
    for (story, output) in [
        ("Each card shows a square modulo 10007.", "Print the sum of the cards."),
        ("Ann has cards.", "Print two integers: the best sum, and its count modulo 10007."),
        ("Ann has cards.", "Print the xor of all the counts modulo 10007."),
        ("Ann has cards.", "Print the answer modulo 109 + 7."),
    ] {
        assert_eq!(asked(story, output).modulus, None, "{story} {output}");
    }
}

#[test]
fn a_count_is_told_from_what_may_be_negative() {
    let is_count = |story| asked(story, "Print the answer.").is_count;
    assert!(is_count("How many cards are red?") && is_count("Find the minimum number of moves."));
    assert!(!is_count("Find the number of red cards minus the number of blue ones."));
    assert!(!is_count("The number of cards is even. Find their best sum."));
}

#[test]
fn a_list_and_an_empty_answer_are_recognized() {
    let kind = |output| {
        let asked = asked("Ann has cards.", output);
        (asked.may_be_list, asked.may_be_empty)
    };
    assert_eq!(kind("Print the sum."), (false, false));
    assert_eq!(kind("Print each red card."), (true, false));
    assert_eq!(kind("Print the best card, or nothing if there is none."), (false, true));
}

#[test]
fn the_named_words_are_those_that_an_answer_may_have() {
    let words = asked("Ann says `draw` when she is tired.", "Print Ben, or - 1.").words;
    assert_eq!(words, ["-1", "Ann", "Ben", "Print", "The", "draw", "or"]);
}
