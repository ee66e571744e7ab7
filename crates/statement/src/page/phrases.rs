//! The stock phrases in which statements say how a solution is judged.
//!
//! A phrase is a row of lowercase words. `a|b` is either word, `-` at a word's end is any ending,
//! and `…` skips up to ten words. Japanese and Korean phrases are found anywhere in a sentence.

pub const TIME_LIMIT: &[&str] = &["time limit", "実行時間制限", "時間制限", "시간 제한"];
pub const MEMORY_LIMIT: &[&str] = &["memory limit", "メモリ制限", "메모리 제한"];
/// The words that may stand between the name of a limit and its number.
pub const LIMIT_FILLERS: &[&str] = &["per", "test", "case", "for", "this", "problem", "is"];
pub const SECONDS: &[(&str, f64)] =
    &[("s|sec|secs|second|seconds|秒|초", 1.0), ("ms|msec|millisecond|milliseconds", 0.001)];
pub const MEGABYTES: &[(&str, f64)] = &[
    ("mb|mib|megabyte|megabytes|mebibytes", 1.0),
    ("gb|gib|gigabyte|gigabytes", 1024.0),
    ("kb|kib|kilobytes", 1.0 / 1024.0),
];

/// A small number in such a sentence is the tolerance, wherever the sentence is.
pub const ERROR: &[&str] = &[
    "absolute|relative … error-|precision|accuracy|inaccuracy|tolerance|difference",
    "error|precision|accuracy … absolute-|relative-",
    "answer-|output … considered|judged|accepted … differ-|error-|within",
    "誤差",
    "오차",
];
/// The same, but only in the output section.
pub const ERROR_OF_OUTPUT: &[&str] =
    &["error-|precis-|accura-|toleran-|differ-|within|epsilon", "considered|judged|is correct"];
/// A number of digits in such a sentence of the output section gives the tolerance.
pub const DIGITS: &[&str] = &[
    "least … decimal-|correct|significant|precision",
    "least … digits after",
    "less|fewer than … digits after",
    "accura-|precis-|correct … digits|places|decimals",
];
/// With these, the digits say how to round, and the answer is exact.
pub const EXACT_DIGITS: &[&str] = &["exactly"];

pub const ANY_CASE: &[&str] = &[
    "print-|output|write|written|letter-|answer … in any|arbitrary|either case|register",
    "print-|output|letter- … in any upper|lower or upper|lower case",
    "any case|register upper|lower|uppercase|lowercase",
    "case insensitive-",
    "letter case … not|doesn't matter",
    "not case sensitive",
    "choose the case",
    "case … letters … not|doesn't matter",
    "may|can print|output … upper-|lower- … or … upper-|lower-",
    "may|can be … uppercase|lowercase or uppercase|lowercase",
    "大文字・小文字は問",
    "大文字と小文字を区別しない",
    "대소문자를 구분하지 않",
];

/// With these, the sentence says the opposite of the phrase that it has.
pub const DENIAL: &[&str] =
    &["cannot|can't|mustn't print|output", "no need to flush", "not|don't need|have to flush"];

/// Such a sentence allows several answers, wherever it is.
pub const ANY_ANSWER: &[&str] = &[
    "multiple|several|many|various … print-|output|return|choose|find|give any|either|whichever",
    "than one … print-|output|return|choose|find|give any|either|whichever",
    "print|output|return any of|one|valid|such|correct|possible|optimal|solution|answer",
    "any|either … will|would|is|are be accepted|considered|judged",
    "any|either … is|are accepted|acceptable",
    "print-|output|return- … in any|arbitrary order",
    "どれを出力",
    "いずれを出力",
    "どれでも正",
    "아무거나 출력",
    "스페셜 저지",
];
/// The same, but only in the output section.
pub const ANY_OUTPUT: &[&str] = &[
    "print-|output|return|choose any|arbitrary|either|whichever",
    "multiple|several|many|various … any|arbitrary|anyone|whichever",
    "multiple|several|many … print|output one of",
    "than one … any|arbitrary",
    "not unique … any",
    "in any|arbitrary order",
    "order … not|doesn't matter|important",
    "and any",
    "any valid|such|correct|suitable|optimal",
    "not|don't have|need|required to minimize|maximize|minimise",
    "no need to minimize|maximize",
    "need not be minimal|minimum|minimized|optimal|shortest",
    "아무거나",
    "아무 ",
    "integer|number|string any",
    "satisfied with any",
    "print|output … of any",
    "print|output one|a|an|some possible|valid|suitable|such|example",
    "print|output an|one example",
];
/// The same, unless the sentence is about a tolerance or about the case of letters.
pub const OTHER_ANSWER: &[&str] = &["also be accepted", "also accepted|acceptable"];
/// What looks like those phrases, but allows nothing.
pub const NOT_ANY_ANSWER: &[&str] = &[
    "not|don't|never print|output any",
    "print|output any letter|letters in",
    "impossible|cannot to find any",
    "by any",
    "largest|smallest|maximum|minimum|highest|lowest … of any",
    "is|are any such … smallest|largest|first|last|least|minimum|maximum",
    "whichever … smallest|largest|first|last|least",
    "error- … accepted|considered|judged",
    "accepted|considered|judged … error-",
];

/// Such a sentence of the story says what the answer is.
pub const QUESTION: &[&str] = &[
    "find|print|output|compute|calculate|count|determine|report|answer|tell",
    "how many",
    "what is",
    "求め",
    "出力",
];
/// The output section says this if it is in English, so that the other phrases can be found in it.
pub const PRINT: &[&str] = &["print-|output-|write|contain-"];
/// A question with these asks for something that is never negative.
pub const COUNT: &[&str] = &[
    "the|minimum|maximum|minimal|maximal|total|possible|smallest|largest|least|fewest number of",
    "how many",
    "the count|length|distance|size|area|perimeter|probability",
    "minimum|maximum|minimal|maximal|total|possible|required length|distance|size|area|time",
    "modulo",
];
/// A question with these may have a negative answer.
pub const SIGNED: &[&str] = &[
    "negative|minus|subtract-|differen-|profit-|balance|score-|gain-|earn-|change|signed",
    "coordinate-|coefficient-|points",
];
/// With these, the output section asks for values of several kinds.
pub const SEVERAL_VALUES: &[&str] = &[
    "two|three|four|2|3|4 … integers|numbers|values|lines",
    "second|next|following line|lines|integer|number",
    "followed by",
    "then print|output",
    "and then",
    "pair of",
];
/// With these, the answer is made of remainders, but need not be one itself.
pub const PART_OF_ANSWER: &[&str] =
    &["xor|oplus", "exclusive or", "not … modulo|mod", "type|types"];
/// With these, the output section may ask for a list, which may be empty.
pub const LIST: &[&str] = &[
    "each|every|all|lines|separat-|order|list|sequence|array|elements|indices",
    "numbers|integers|values|strings|words|answers|results|quer-|request-|per",
];
pub const EMPTY: &[&str] = &["empty|nothing|blank|omit-", "not|don't … print|output"];

/// Such a sentence says that an input has several tests, wherever it is.
pub const TESTS: &[&str] = &[
    "multiple|several|many|more|independent|t|q|k|n|z test cases|sets",
    "multiple|several|many|more|independent|t|q|k|n|z testcases|datasets|subtests",
    "multiple|several|many|more|independent|t|q|k|n|z data sets",
    "independent queries|tests|cases|scenarios",
    "個のテストケース",
    "テストケースの数",
    "테스트 케이스의 개수",
    "테스트 케이스의 수",
    "개의 테스트 케이스",
];
/// The same, but only in the input section.
pub const TESTS_OF_INPUT: &[&str] = &[
    "number of tests|testcases|cases|datasets|subtests|scenarios",
    "number of test|input|data cases|sets|data",
    "number of sets of input|test",
];
/// With these, the tests are the judge's files.
pub const FILES_OF_TESTS: &[&str] =
    &["tested|judged|run|scored|graded|evaluated on|against|with", "test … group-", "subtask-"];
/// With such a sentence anywhere, one test may depend on another.
pub const DEPENDENT_TESTS: &[&str] = &[
    "previous|preceding|earlier test-|case|cases|dataset-",
    "answer-|result- … last|previous|preceding query|test-",
    "not|aren't independent",
    "after each|every test … so far",
];

pub const INTERACTIVE: &[&str] = &[
    "is an interactive problem|task",
    "problem|task is interactive",
    "flush … output|stdout|buffer",
    "fflush",
    "インタラクティブ",
    "인터랙티브",
];

pub const INPUT_FILE: &[&str] = &["read-|input … from|in … file"];
pub const OUTPUT_FILE: &[&str] = &["writ-|print-|output … to|into|in … file"];
/// With these, the file is one choice of two.
pub const STANDARD_STREAMS: &[&str] = &["standard|stdin|stdout|console|terminal|keyboard|screen"];
pub const FILE_ENDINGS: &[&str] = &[".in", ".out", ".txt", ".dat", ".ans", ".inp", ".sol"];

pub fn introduces_subtasks(text: &str) -> bool {
    Sentence::new(text).has(&["subtask-", "test … group-", "worth … points"])
}

pub struct Sentence<'a> {
    pub text: &'a str,
    words: Vec<String>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"'’".contains(it));
        let words = words.map(|word| word.replace('’', "'").trim_matches('\'').to_lowercase());
        Self { text, words: words.filter(|word| !word.is_empty()).collect() }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            if !phrase.starts_with(|it: char| it.is_ascii()) {
                return self.text.contains(phrase);
            }
            // Most sentences lack the first word, so the rest is looked at only where it stands.
            let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
            first.split('|').any(|choice| {
                let mut words = self.words.iter().enumerate();
                words.any(|(at, word)| {
                    fits(word, choice) && starts_with(&self.words[at + 1..], rest)
                })
            })
        })
    }
}

fn fits(word: &str, choice: &str) -> bool {
    match choice.as_bytes() {
        [stem @ .., b'-'] => word.as_bytes().starts_with(stem),
        _ => word == choice,
    }
}

fn starts_with(words: &[String], phrase: &str) -> bool {
    const MAX_SKIPPED_WORDS: usize = 10;
    match (phrase.split_once(' ').unwrap_or((phrase, "")), words) {
        (("", _), _) => true,
        (("…", rest), _) => {
            (0..=words.len().min(MAX_SKIPPED_WORDS)).any(|at| starts_with(&words[at..], rest))
        }
        ((choices, rest), [word, words @ ..]) => {
            choices.split('|').any(|choice| fits(word, choice)) && starts_with(words, rest)
        }
        (_, []) => false,
    }
}
