//! Finds what a statement says about running a solution and comparing its output. Where it is in
//! doubt, it takes the reading that cannot fail a correct program.

use std::time::Duration;

use itertools::Itertools;

use super::phrases::{self, Sentence};
use super::{Block, Judging, Page, signs};

/// `asides` are the page's titles, notes and explanations.
pub fn read(page: &Page, asides: &str) -> Judging {
    let text = |blocks: &[Block]| blocks.iter().flat_map(Block::lines).join("\n");
    let (story, output) = (text(&page.story), text(&page.output));
    let rest = [text(&page.input), text(&page.constraints)].join("\n");
    let asides = asides.lines().map(signs::normalize).join("\n");
    let (in_output, in_rest) = (sentences(&output), sentences(&rest));
    let (in_story, in_asides) = (sentences(&story), sentences(&asides));
    let all = || in_output.iter().chain(&in_story).chain(&in_rest).chain(&in_asides);
    // Below the story, a limit has a line of its own. Anything else is only talk of one.
    let is_limit = |line: &&str| {
        phrases::TIME_LIMIT
            .iter()
            .chain(phrases::MEMORY_LIMIT)
            .any(|it| line.to_lowercase().starts_with(it))
    };
    let header = [story.as_str(), &output.lines().filter(is_limit).join("\n"), &rest, &asides]
        .join("\n")
        .to_lowercase();
    let says = |it: &Sentence, phrase| it.has(phrase) && !it.has(phrases::DENIAL);
    let seconds = limit(&header, phrases::TIME_LIMIT, phrases::SECONDS);
    let megabytes = limit(&header, phrases::MEMORY_LIMIT, phrases::MEGABYTES);
    let tolerance = tolerance(all(), &in_output);
    // In the story, "print YES in any case" could as well mean "whatever happens".
    let is_caseless = in_output.iter().chain(&in_asides).any(|it| says(it, phrases::ANY_CASE));
    let is_exact = tolerance.is_none() && !is_caseless;
    let allows_any =
        |it: &&Sentence| it.has(phrases::ANY_ANSWER) || is_exact && it.has(phrases::OTHER_ANSWER);
    let any_output = in_output.iter().filter(|it| it.has(phrases::ANY_OUTPUT));
    let any_answer =
        any_output.chain(all().filter(allows_any)).find(|it| !it.has(phrases::NOT_ANY_ANSWER));
    Judging {
        time_limit: seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()),
        memory_limit: megabytes.map(|it| (it * f64::from(1 << 20)) as u64),
        tolerance,
        is_caseless,
        any_answer: any_answer.map(|it| it.text.to_owned()),
        input_file: all().find_map(|it| file(it, "input", phrases::INPUT_FILE)),
        output_file: all().find_map(|it| file(it, "output", phrases::OUTPUT_FILE)),
        is_interactive: page.judging.is_interactive
            || all().any(|it| says(it, phrases::INTERACTIVE)),
    }
}

impl Page {
    /// Whether the statement says that an input has several tests, and not that they depend on
    /// each other.
    pub fn has_tests(&self) -> bool {
        let text = |blocks: &[Block]| blocks.iter().flat_map(Block::lines).join("\n");
        let input = [text(&self.input), text(&self.constraints)].join("\n");
        let rest = [text(&self.story), text(&self.output)].join("\n");
        let (in_input, in_rest) = (sentences(&input), sentences(&rest));
        let all = || in_input.iter().chain(&in_rest);
        let counting = in_input.iter().filter(|it| it.has(phrases::TESTS_OF_INPUT));
        let mut mentions = counting.chain(all().filter(|it| it.has(phrases::TESTS)));
        mentions.any(|it| !it.has(phrases::FILES_OF_TESTS))
            && !all().any(|it| it.has(phrases::DEPENDENT_TESTS))
    }
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices(['.', '!', '?', '。', '\n']) {
        let end = at + mark.len();
        let next = text[end..].strip_prefix(' ').and_then(|after| after.chars().next());
        let starts_sentence = next.is_some_and(|it| it.is_alphabetic() && !it.is_lowercase());
        if starts_sentence || ["。", "\n"].contains(&mark) {
            all.push(&text[start..end]);
            start = end;
        }
    }
    all.push(&text[start..]);
    all.into_iter().map(str::trim).filter(|it| !it.is_empty()).map(Sentence::new).collect()
}

/// The number with which a text begins, and the text after it.
fn leading_number(text: &str) -> Option<(f64, &str)> {
    let length = text.bytes().take_while(|it| it.is_ascii_digit() || *it == b'.').count();
    let number = text[..length].trim_end_matches('.');
    Some((number.parse().ok()?, &text[number.len()..]))
}

/// The first amount that follows the name of a limit, in the unit whose factor is 1.
fn limit(text: &str, names: &[&str], units: &[(&str, f64)]) -> Option<f64> {
    const MAX_DISTANCE: usize = 80;
    let amount = |after: &str| {
        let after: String = after.chars().take(MAX_DISTANCE).collect();
        let mut rest = after.as_str();
        // Baekjoon's table has all the names in one row, and all the amounts in the next.
        loop {
            let (gap, digits) = rest.split_at(rest.find(|it: char| it.is_ascii_digit())?);
            let mut words =
                gap.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty());
            if !words.all(|word| phrases::LIMIT_FILLERS.contains(&word)) {
                return None;
            }
            let (number, tail) = leading_number(digits)?;
            let unit =
                tail.trim_start_matches([' ', '$']).split(|it: char| !it.is_alphabetic()).next()?;
            if let Some((_, factor)) = units.iter().find(|(it, _)| it.split('|').contains(&unit)) {
                return Some(number * factor).filter(|&amount| amount > 0.0);
            }
            rest = tail;
        }
    };
    let mut places = names.iter().flat_map(|name| text.match_indices(name));
    places.find_map(|(at, name)| amount(&text[at + name.len()..]))
}

/// The widest tolerance that the statement gives.
fn tolerance<'a>(
    all: impl Iterator<Item = &'a Sentence<'a>>,
    output: &'a [Sentence<'a>],
) -> Option<f64> {
    let of_output = output.iter().filter(|it| it.has(phrases::ERROR_OF_OUTPUT));
    let stated = all.filter(|it| it.has(phrases::ERROR)).chain(of_output);
    let rounded =
        output.iter().filter(|it| it.has(phrases::DIGITS) && !it.has(phrases::EXACT_DIGITS));
    let stated = stated.flat_map(|it| small_numbers(it.text)).reduce(f64::max);
    stated.or_else(|| rounded.filter_map(digits).reduce(f64::max))
}

/// The numbers between 0 and 1, such as `10^{-6}`, `5e-7`, `0.001` or, in a copy, `10-6`.
fn small_numbers(sentence: &str) -> Vec<f64> {
    let text = sentence.replace(['−', '–'], "-").replace(r"\times", "*").replace(r"\cdot", "*");
    let text = text.replace(['×', '·', '⋅'], "*").replace(r"\,", "").replace("**", "^");
    let text = text.replace([' ', '{', '}', '^', '$', '(', ')'], "").to_lowercase();
    let (mut found, mut rest) = (Vec::new(), text.as_str());
    while let Some(at) = rest.find(|it: char| it.is_ascii_digit()) {
        let Some((number, tail)) = leading_number(&rest[at..]) else { break };
        let (mantissa, power) = match (tail.strip_prefix("*10-"), tail.strip_prefix("e-")) {
            (Some(power), _) | (_, Some(power)) => (number, Some(power)),
            _ => (1.0, tail.strip_prefix('-').filter(|_| number == 10.0)),
        };
        let (value, tail) = match power.and_then(leading_number) {
            Some((power, tail)) => (format!("{mantissa}e-{power}").parse().unwrap_or(0.0), tail),
            None => (number, tail),
        };
        found.extend((value > 0.0 && value < 1.0).then_some(value));
        rest = tail;
    }
    found
}

/// The tolerance in "at least 6 correct digits".
fn digits(sentence: &Sentence) -> Option<f64> {
    const NUMBERS: [&str; 10] =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let words = sentence.words();
    let is_unit =
        |word: &String| ["digit", "decimal", "place"].iter().any(|it| word.starts_with(it));
    let count = words.iter().enumerate().find_map(|(at, word)| {
        let spelled = NUMBERS.iter().position(|it| it == word).map(|index| index + 1);
        let count = spelled.or(word.parse().ok()).filter(|count| (1..=18).contains(count))?;
        words[at + 1..].iter().take(2).any(is_unit).then_some(count)
    })?;
    format!("1e-{count}").parse().ok()
}

/// The file that a sentence or a line of the header names for the input or the output.
fn file(sentence: &Sentence, stream: &str, phrase: &[&str]) -> Option<String> {
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || "._-/".contains(it);
    let is_name = |word: &&str| {
        let has_ending = phrases::FILE_ENDINGS.iter().any(|it| word.to_lowercase().ends_with(it));
        has_ending && word.starts_with(char::is_alphanumeric) && !word.contains('/')
    };
    if !sentence.text.contains('.') {
        return None;
    }
    // A copy of Codeforces' header has "inputinput.txt".
    let text = sentence.text.trim_start_matches(['#', '*', ' ']);
    let labelled = text.get(..stream.len()).filter(|label| label.eq_ignore_ascii_case(stream));
    let rest = labelled.map(|label| &text[label.len()..]);
    let words = rest.unwrap_or(text).split(|it| !is_in_name(it)).map(|it| it.trim_end_matches('.'));
    let (names, others): (Vec<_>, Vec<_>) = words.filter(|it| !it.is_empty()).partition(is_name);
    let is_filler =
        |word: &&str| ["file", "format", "name"].contains(&word.to_lowercase().as_str());
    let is_header = rest.is_some() && others.iter().all(is_filler);
    let is_old_usaco = text.to_lowercase().starts_with(&format!("sample {stream} (file"));
    let is_named = is_header || is_old_usaco || sentence.has(phrase);
    let name = match names[..] {
        [name] => name,
        [input, _] if stream == "input" => input,
        [_, output] => output,
        _ => return None,
    };
    (is_named && !sentence.has(phrases::STANDARD_STREAMS)).then(|| name.to_owned())
}
