//! Finds what a statement says about the form of an answer, such as its modulus. Where it is in
//! doubt, it takes the reading that allows more answers.

use std::collections::BTreeSet;

use itertools::Itertools;
use twinfall_format::constants_in;

use super::judging::sentences;
use super::phrases::{self, Sentence};
use super::{Block, Page, signs};

/// A smaller modulus is more often a part of the story. It may also be a copy's `109 + 7`.
const MIN_MODULUS: i64 = 1000;

/// What a statement asks a solution to print.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asked {
    /// Every number of an answer is a remainder by this.
    pub modulus: Option<u64>,
    /// The answer is a count, a length or a remainder, so it is not below zero.
    pub is_count: bool,
    /// The statement speaks of something that may be below zero, such as a profit.
    pub may_be_negative: bool,
    /// The answer may have any number of parts, such as one for each query.
    pub may_be_list: bool,
    pub may_be_empty: bool,
    /// The words and numbers that the statement names, and that an answer may therefore have.
    pub words: Vec<String>,
}

impl Page {
    pub fn asked(&self) -> Asked {
        let text = |blocks: &[Block]| blocks.iter().flat_map(Block::lines).join("\n");
        let (story, output) = (text(&self.story), text(&self.output));
        let (in_story, in_output) = (sentences(&story), sentences(&output));
        let output_has = |phrase| in_output.iter().any(|it| it.has(phrase));
        let questions = in_story.iter().filter(|it| it.has(phrases::QUESTION));
        let questions = Vec::from_iter(questions.chain(&in_output));
        let asks = |phrase| questions.iter().any(|it| it.has(phrase));
        // Of several values, only one may be a count or a remainder.
        let is_one_value = !output_has(phrases::SEVERAL_VALUES);
        let moduli = questions.iter().filter_map(|it| modulus(it)).unique();
        let is_whole_remainder = is_one_value && !asks(phrases::PART_OF_ANSWER);
        Asked {
            modulus: moduli.exactly_one().ok().filter(|_| is_whole_remainder),
            is_count: is_one_value && asks(phrases::COUNT) && !asks(phrases::SIGNED),
            may_be_negative: asks(phrases::SIGNED),
            may_be_list: !output_has(phrases::PRINT) || output_has(phrases::LIST),
            may_be_empty: output_has(phrases::EMPTY),
            words: named_words(
                &[story.as_str(), &text(&self.input)].join("\n"),
                &output,
                &questions,
            ),
        }
    }
}

/// A formula as a program would write it, so that `$10^{9} + 7$` is `10^9+7`.
fn as_code(text: &str) -> String {
    let text = signs::scripts_to_latex(text).replace(['−', '–'], "-");
    let text = text.replace(r"\times", "*").replace('×', "*").replace('^', "**");
    text.replace(['{', '}', '$', '`', ',', ' ', '\\', '~'], "")
}

/// The number in `modulo 998244353` or in `the remainder when divided by 10^9 + 7`.
fn modulus(sentence: &Sentence) -> Option<u64> {
    let text = as_code(&sentence.text.to_lowercase());
    let is_remainder = sentence.has(&["remainder-"]);
    let marks = ["modulo", "mod"].into_iter().chain(is_remainder.then_some("by"));
    let places = marks.flat_map(|mark| text.match_indices(mark));
    let numbers = places.filter_map(|(at, mark)| {
        let after = text[at + mark.len()..].trim_start_matches('(');
        let formula = after.split(|it: char| !it.is_ascii_digit() && !"*+-".contains(it)).next()?;
        constants_in(formula).into_iter().exactly_one().ok()
    });
    numbers.filter(|&it| it >= MIN_MODULUS).unique().exactly_one().ok()?.try_into().ok()
}

/// All words of the output section, the names and quoted words of the rest, the negative numbers
/// of both, and the large numbers in the questions.
fn named_words(rest: &str, output: &str, questions: &[&Sentence]) -> Vec<String> {
    let letters = |text| str::split(text, |it: char| !it.is_ascii_alphabetic());
    let quoted = rest.split(['`', '"', '“', '”', '«', '»']).skip(1).step_by(2);
    let names = letters(rest).filter(|it| it.starts_with(char::is_uppercase));
    let words = letters(output).chain(quoted.flat_map(letters)).chain(names);
    let mut all = BTreeSet::from_iter(words.filter(|it| it.len() > 1).map(String::from));
    let formulas = [rest, output].map(as_code);
    let after_minus = formulas.iter().flat_map(|it| it.split('-').skip(1));
    let digits = after_minus.filter_map(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    all.extend(digits.filter(|it| !it.is_empty()).map(|it| format!("-{it}")));
    for question in questions {
        let formulas = as_code(question.text).replace(char::is_alphabetic, " ");
        all.extend(constants_in(&formulas).iter().map(i64::to_string));
    }
    all.into_iter().collect()
}
