//! Derives regular expressions for a text variable from the words that the samples have.

use super::schema::{Kind, Name};
use crate::number::Number;
use crate::pattern::Pattern;
use crate::syntax::At;
use crate::value::Value;
use itertools::Itertools;
use std::collections::BTreeSet;

/// If a variable has more different words than this, they are not taken to come from a fixed list
/// such as `push` and `pop`.
const MAX_LISTED_WORDS: usize = 12;
/// At most this many different words are kept to derive patterns from.
const MAX_KEPT_WORDS: usize = 3000;
const MAX_FIELDS: usize = 24;
const MAX_KEPT_LETTERS: usize = 2000;

/// How closely a pattern follows the words that were seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Any word made of the letters that were seen.
    Letters,
    /// Words with the same structure, such as times, numerals or expressions.
    Shape,
    /// Only the exact words that were seen.
    List,
}

/// The words that one variable has had.
#[derive(Clone, Default)]
pub struct Vocabulary {
    pub letters: BTreeSet<char>,
    pub words: BTreeSet<Vec<char>>,
    pub seen: usize,
    /// How many of the words are quoted in the validator's source. Each one allows a longer fixed
    /// list.
    pub quoted: usize,
}

fn escaped(letters: &[char]) -> String {
    regex_syntax::escape(&String::from_iter(letters)).replace('/', r"\/").replace(r"\#", "#")
}

fn class(letters: impl IntoIterator<Item = char>) -> String {
    let letters = Vec::from_iter(BTreeSet::from_iter(letters));
    if letters.len() == 1 {
        return escaped(&letters);
    }
    let one = |&it: &char| if r"[]\^-&~".contains(it) { format!(r"\{it}") } else { it.to_string() };
    let run = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{}-{}", one(first), one(last)),
        _ => run.iter().map(one).collect(),
    };
    format!("[{}]", String::from_iter(letters.chunk_by(|&a, &b| a as u32 + 1 == b as u32).map(run)))
}

fn kind(letter: char) -> char {
    match letter {
        '0'..='9' => '0',
        '+' | '-' => '+',
        _ if letter.is_alphabetic() => 'a',
        other => other,
    }
}

fn fields(word: &[char]) -> impl Iterator<Item = &[char]> {
    word.chunk_by(|&a, &b| kind(a) == kind(b))
}

fn times(least: usize, most: usize) -> String {
    match (least, most) {
        (1, 1) => String::new(),
        (0, 1) => "?".into(),
        _ if least == most => format!("{{{most}}}"),
        _ => format!("{{{least},{most}}}"),
    }
}

/// The pattern for one field of a word, such as the minutes of a time. `runs` are that field's
/// letters in each word.
fn field(runs: &[&[char]], is_only: bool) -> String {
    let (least, most) = runs.iter().map(|it| it.len()).minmax().into_option().unwrap_or((1, 1));
    let all = || runs.iter().flat_map(|it| it.iter().copied());
    let (firsts, rests) = (class(runs.iter().map(|it| it[0])), runs.iter().flat_map(|it| &it[1..]));
    let letters = class(all());
    let any_run = format!("{letters}{}", if is_only { "+".into() } else { times(least, most) });
    let more = |least| if is_only { "*".into() } else { times(least, most - 1) };
    if !all().all(|it| it.is_ascii_digit()) {
        let is_capitalized =
            runs.iter().all(|it| it[0].is_uppercase()) && rests.clone().all(|it| it.is_lowercase());
        return match is_capitalized && most > 1 {
            true => format!("{firsts}{}{}", class(rests.copied()), more(least - 1)),
            false => any_run,
        };
    }
    let values = || runs.iter().filter_map(|it| String::from_iter(*it).parse::<u8>().ok());
    if (least, most) == (2, 2) && !is_only {
        // Two digits are most likely a month, an hour, a day or a minute.
        return match (values().min().unwrap_or(0), values().max().unwrap_or(0)) {
            (1.., ..=12) => "(0[1-9]|1[0-2])",
            (_, ..=23) => "([01][0-9]|2[0-3])",
            (1.., ..=28) => "(0[1-9]|1[0-9]|2[0-8])",
            (1.., ..=31) => "(0[1-9]|[12][0-9]|3[01])",
            (_, ..=59) => "[0-5][0-9]",
            _ => "[0-9]{2}",
        }
        .into();
    }
    if most == 1 || runs.iter().any(|it| it.len() > 1 && it[0] == '0') {
        return any_run;
    }
    let positive = class(all().filter(|&it| it != '0'));
    let numeral = format!("{positive}{letters}{}", more(least - 1));
    if runs.iter().any(|it| *it == ['0']) { format!("(0|{numeral})") } else { numeral }
}

impl Vocabulary {
    pub fn add(&mut self, values: &[Value]) {
        for word in values.iter().map(Value::letters).filter(|it| !it.is_empty()) {
            self.letters.extend(word.iter().dedup());
            let has_room = self.words.len() < MAX_KEPT_WORDS && word.len() <= MAX_KEPT_LETTERS;
            if has_room && !self.words.contains(word) {
                self.words.insert(word.to_vec());
            }
            self.seen += 1;
        }
    }

    /// The pattern that follows the words as closely as `fit` says. `None` if the words have no
    /// such pattern.
    pub fn pattern(&self, name: &Name, fit: Fit) -> Option<String> {
        let Kind::Text { length, .. } = &name.kind else { return None };
        let letters = class(self.letters.iter().copied());
        match (fit, length) {
            _ if self.letters.is_empty() => (fit == Fit::Letters).then(|| "[a-z]+".into()),
            (Fit::Letters, Some(length)) => Some(format!("{letters}{{{length}}}")),
            (Fit::Letters, None) => Some(format!("{letters}+")),
            (_, Some(_)) => None,
            (Fit::List, _) => {
                let is_list = self.words.len() <= MAX_LISTED_WORDS.max(self.quoted)
                    && self.words.iter().any(|it| it.len() > 1)
                    && self.words.iter().all(|it| it.len() <= 40);
                is_list.then(|| self.words.iter().map(|it| escaped(it)).join("|"))
            }
            (Fit::Shape, _) => [Self::of_fields, Self::of_numbers, Self::of_expression]
                .iter()
                .filter_map(|shape| shape(self))
                .find(|it| *it != format!("{letters}+") && self.all_match(it)),
        }
    }

    fn all_match(&self, pattern: &str) -> bool {
        let Ok((pattern, counts)) = Pattern::parse(pattern, At::default()) else { return false };
        let counts = Vec::from_iter(counts.iter().filter_map(|it| it.0.parse().ok()));
        self.words.iter().all(|word| pattern.matches(word, &counts))
    }

    /// A pattern for words that all have the same fields, such as the times `12:30` and `09:05`.
    fn of_fields(&self) -> Option<String> {
        let all = Vec::from_iter(self.words.iter().map(|it| Vec::from_iter(fields(it))));
        let kinds = |word: &Vec<&[char]>| Vec::from_iter(word.iter().map(|it| kind(it[0])));
        let first = all.first().filter(|it| it.len() <= MAX_FIELDS)?;
        let runs = |at: usize| Vec::from_iter(all.iter().map(|it| it[at]));
        let is_alike = all.iter().all(|it| kinds(it) == kinds(first));
        is_alike.then(|| (0..first.len()).map(|at| field(&runs(at), first.len() == 1)).collect())
    }

    /// A pattern for words that are integers of either sign, or one of a few fixed words.
    fn of_numbers(&self) -> Option<String> {
        let is_integer =
            |it: &&Vec<char>| matches!(Number::read(&String::from_iter(*it)), Some((_, 0)));
        let (numbers, words): (Vec<_>, Vec<_>) = self.words.iter().partition(is_integer);
        // A leading zero shows that the words are strings of digits, and not numbers.
        if words.iter().any(|it| it.len() > 1 && it.iter().all(char::is_ascii_digit)) {
            return None;
        }
        let mut forms = Vec::from_iter(words.iter().map(|it| escaped(it)));
        for sign in ["", "-"] {
            let own = numbers.iter().filter(|it| (it[0] == '-') == (sign == "-"));
            let runs = Vec::from_iter(own.map(|it| &it[sign.len()..]));
            if !runs.is_empty() {
                forms.push(format!("{sign}{}", field(&runs, words.is_empty())));
            }
        }
        (!numbers.is_empty() && words.len() <= MAX_LISTED_WORDS).then(|| forms.join("|"))
    }

    /// A pattern for arithmetic expressions: operands with one sign between each two, and perhaps
    /// brackets.
    fn of_expression(&self) -> Option<String> {
        let runs = self.words.iter().flat_map(|it| it.split(|it| !it.is_alphanumeric()));
        let runs = Vec::from_iter(runs.filter(|it| !it.is_empty()));
        let among = |is_wanted: &dyn Fn(char) -> bool| {
            let own = Vec::from_iter(self.letters.iter().copied().filter(|&it| is_wanted(it)));
            (!own.is_empty()).then(|| class(own))
        };
        let signs = among(&|it| !it.is_alphanumeric() && !"()[]{}".contains(it))
            .filter(|_| !runs.is_empty())?;
        let [open, close] = ["([{", ")]}"].map(|brackets| {
            among(&|it| brackets.contains(it)).map_or(String::new(), |it| it + "*")
        });
        let operand = format!("{open}{}{close}", field(&runs, signs == " "));
        Some(format!("{operand}({signs}{operand})*"))
    }

    /// The closest fit that the number of words supports, for when there is no validator.
    pub fn likely_fit(&self, name: &Name) -> Fit {
        let is_list = self.seen >= self.words.len() * if self.seen < 40 { 2 } else { 8 };
        let fits = |&it: &Fit| (is_list || it != Fit::List) && self.pattern(name, it).is_some();
        [Fit::List, Fit::Shape].into_iter().find(fits).unwrap_or(Fit::Letters)
    }
}
