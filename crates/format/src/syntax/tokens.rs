//! Splits one line of a format into tokens. Signs may be written as statements print them.

use super::{At, Result};
use crate::number::{MAX_DIGITS, Number};
use bigdecimal::BigDecimal;

/// The most tokens in one line. This also limits how deep an expression can be.
const MAX_TOKENS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// A number, and how it was spelled.
    Number(Number, String),
    Text(String),
    Pattern(String),
    Sign(&'static str),
}

/// Each sign with its spellings. If one spelling is a prefix of another, the longer comes first.
const SIGNS: [(&str, &[&str]); 22] = [
    ("<=", &["<=", "≤", "≦", "⩽", "\\leqq", "\\leq", "\\le"]),
    (">=", &[">=", "≥", "≧", "⩾", "\\geqq", "\\geq", "\\ge"]),
    ("!=", &["!=", "≠", "\\neq", "\\ne"]),
    ("==", &["==", "=", "＝"]),
    ("<", &["<", "＜", "\\lt"]),
    (">", &[">", "＞", "\\gt"]),
    ("^", &["^", "**"]),
    ("*", &["*", "×", "⋅", "·", "∗", "\\times", "\\cdot"]),
    ("-", &["-", "−", "–"]),
    ("+", &["+"]),
    ("/", &["/"]),
    ("%", &["%"]),
    ("|", &["|", "∣"]),
    ("..", &[".."]),
    (",", &[",", "，"]),
    (":", &[":"]),
    ("(", &["("]),
    (")", &[")"]),
    ("[", &["["]),
    ("]", &["]"]),
    ("{", &["{"]),
    ("}", &["}"]),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

fn superscript(character: char) -> Option<char> {
    SUPERSCRIPTS.chars().zip("0123456789-".chars()).find(|it| it.0 == character).map(|it| it.1)
}

fn is_in_name(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit() || character == '_'
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The rest of a text that starts with `mark` and a digit.
fn digits_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    text.strip_prefix(mark).filter(|it| digits(it) > 0)
}

/// Some countries write a product with a dot, as in `2.10^9` or `1.5.10^5`. If a text starts so,
/// this is the length of the factor before that dot.
fn factor_before_dot(text: &str) -> Option<usize> {
    let end = text.find(|it: char| !it.is_ascii_digit() && it != '.')?;
    let (factor, rest) = (text[..end].strip_suffix(".10")?, text[end..].trim_start());
    let is_power =
        rest.starts_with("**") || rest.starts_with(|it| it == '^' || superscript(it).is_some());
    (is_power && !factor.ends_with('.') && !factor.contains("..")).then_some(factor.len())
}

/// The tokens of a line, and the index of the next one to parse.
pub struct Tokens {
    all: Vec<(Token, At)>,
    pub next: usize,
    end: At,
}

impl Tokens {
    /// `start` is the position of the line's first character.
    pub fn new(line: &str, start: At) -> Result<Self> {
        let (mut tokens, mut rest) = (Self { all: Vec::new(), next: 0, end: start }, line);
        while !rest.is_empty() && !rest.starts_with('#') {
            if tokens.all.len() > MAX_TOKENS {
                let cause = format!("a line may have {MAX_TOKENS} words and signs: split it");
                return tokens.end.fail(cause);
            }
            let (read, left) = rest.split_at(tokens.read(rest)?);
            tokens.end.column += read.chars().count();
            rest = left;
        }
        Ok(tokens)
    }

    fn push(&mut self, token: Token) {
        self.all.push((token, self.end));
    }

    /// Reads one token from the start of `text`, and returns how many bytes it took.
    fn read(&mut self, text: &str) -> Result<usize> {
        let (first, at) = (text.chars().next().unwrap_or(' '), self.end);
        let is = Token::Word("is".into());
        let expects_property = self.has(&is)
            && self.all.last().is_some_and(|it| it.0 == is || it.0 == Token::Sign(","));
        let sign = SIGNS.iter().find_map(|(sign, spellings)| {
            Some((*sign, spellings.iter().find(|it| text.starts_with(**it))?.len()))
        });
        if first.is_whitespace() || first == '$' {
            Ok(first.len_utf8())
        } else if first == '/' && expects_property {
            let length = pattern_length(&text[1..])
                .ok_or_else(|| at.error("this pattern lacks its closing `/`"))?;
            self.push(Token::Pattern(text[1..=length].into()));
            Ok(length + 2)
        } else if let Some(quotes) = ["\"“”", "'‘’"].into_iter().find(|it| it.contains(first))
        {
            let inside = &text[first.len_utf8()..];
            let is_end = |it| it == first || (!first.is_ascii() && quotes.contains(it));
            let end = inside.char_indices().find(|it| is_end(it.1));
            let (length, last) = end.ok_or_else(|| at.error("this quote is never closed"))?;
            self.push(Token::Text(inside[..length].into()));
            Ok(first.len_utf8() + length + last.len_utf8())
        } else if first.is_ascii_digit() {
            self.read_number(text)
        } else if superscript(first).is_some() {
            let raised: String = text.chars().map_while(superscript).collect();
            self.push(Token::Sign("^"));
            Self::new(&raised, at)?.all.into_iter().for_each(|(token, _)| self.push(token));
            Ok(text.find(|it| superscript(it).is_none()).unwrap_or(text.len()))
        } else if is_in_name(first) {
            let length = text.find(|it| !is_in_name(it)).unwrap_or(text.len());
            self.push(Token::Word(text[..length].into()));
            Ok(length)
        } else if let Some((sign, length)) = sign {
            self.push(Token::Sign(sign));
            Ok(length)
        } else {
            let cure = match first {
                '&' => "write `and`",
                '!' => "write `not`, or `!=`",
                '.' | '…' | '⋯' | '⋮' => "write a list as `A[N]`, and rows with `repeat N:`",
                _ => "a literal word goes in quotes, and a comment starts with `#`",
            };
            at.fail(format!("{first:?} means nothing here: {cure}"))
        }
    }

    fn read_number(&mut self, text: &str) -> Result<usize> {
        if let Some(length) = factor_before_dot(text) {
            self.read_number(&text[..length])?;
            self.push(Token::Sign("*"));
            return Ok(length + 1);
        }
        let mut length = digits(text);
        for marks in [&["_", "'"][..], &["."], &["e", "E", "e-", "e+"]] {
            while let Some(rest) = marks.iter().find_map(|mark| digits_after(&text[length..], mark))
            {
                length = text.len() - rest.len() + digits(rest);
            }
        }
        let (spelling, rest) = text.split_at(length);
        if let Some(power) = spelling.strip_prefix("10").and_then(|it| it.strip_prefix(['e', 'E']))
        {
            let cure = format!("write 10^{power} or 10*10^{power}, whichever you mean");
            return self.end.fail(format!("{spelling} is ten times 10^{power}: {cure}"));
        }
        let count = |signs: [&'static str; 3]| {
            self.all.iter().filter(|it| signs.map(Token::Sign).contains(&it.0)).count()
        };
        let is_inside = count(["(", "[", "{"]) > count([")", "]", "}"]);
        if let Some(group) = rest.strip_prefix(',').filter(|it| digits(it) == 3)
            && (!is_inside || group.starts_with('0'))
        {
            let end = text.find(|it: char| !it.is_ascii_digit() && it != ',').unwrap_or(text.len());
            let grouped = text[..end].trim_end_matches(',');
            let plain = grouped.replace(',', "");
            return self.end.fail(format!("a comma ends a rule: write {plain} for {grouped}"));
        }
        let is_short = |it: &BigDecimal| {
            it.digits() + it.fractional_digit_count().unsigned_abs() <= MAX_DIGITS
        };
        let wide = spelling.replace(['_', '\''], "").parse().ok().filter(is_short);
        let Some(wide) = wide else {
            return self.end.fail(format!("this is not a number of up to {MAX_DIGITS} digits"));
        };
        self.push(Token::Number(wide.into(), spelling.into()));
        // Statements write `2N` and `2x10^5` for products.
        if rest.starts_with(char::is_alphabetic) {
            self.push(Token::Sign("*"));
            length += usize::from(rest.starts_with("x10"));
        }
        Ok(length)
    }

    /// Some countries write 200.000 for 200000. Where every value is an integer, it cannot mean 200.
    pub fn refuse_dotted_thousands(&self) -> Result<()> {
        for (token, at) in &self.all {
            if let Token::Number(_, spelling) = token
                && let Some(whole) = spelling.strip_suffix(".000").filter(|it| *it != "0")
            {
                return at.fail(format!(
                    "a dot starts decimals: write {whole}000 or {whole} for {spelling}"
                ));
            }
        }
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.next >= self.all.len()
    }

    pub fn has(&self, token: &Token) -> bool {
        self.all.iter().any(|it| it.0 == *token)
    }

    pub fn peek(&self) -> Option<&Token> {
        self.all.get(self.next).map(|it| &it.0)
    }

    pub fn at(&self) -> At {
        self.all.get(self.next).map_or(self.end, |it| it.1)
    }

    pub fn take(&mut self) -> Option<Token> {
        self.next += 1;
        self.all.get(self.next - 1).map(|it| it.0.clone())
    }

    /// Whether the next tokens are the words and signs of `phrase`, which are separated by spaces.
    pub fn sees(&self, phrase: &str) -> bool {
        phrase.split(' ').zip(self.next..).all(|(part, at)| match self.all.get(at) {
            Some((Token::Word(word), _)) => word == part,
            Some((Token::Sign(sign), _)) => *sign == part,
            _ => false,
        })
    }

    pub fn skip(&mut self, phrase: &str) -> bool {
        let is_seen = self.sees(phrase);
        self.next += if is_seen { phrase.split(' ').count() } else { 0 };
        is_seen
    }

    /// Skips the first of these phrases that comes next, and returns its meaning.
    pub fn skip_any<T: Clone>(&mut self, phrases: &[(&str, T)]) -> Option<T> {
        phrases.iter().find(|it| self.skip(it.0)).map(|it| it.1.clone())
    }

    pub fn expect(&mut self, phrase: &str) -> Result<()> {
        if self.skip(phrase) { Ok(()) } else { self.unexpected(&format!("`{phrase}`")) }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let found = match self.peek() {
            None => "the end of the line".into(),
            Some(Token::Word(text) | Token::Number(_, text)) => format!("`{text}`"),
            Some(Token::Sign(sign)) => format!("`{sign}`"),
            Some(Token::Text(text)) => format!("{text:?}"),
            Some(Token::Pattern(_)) => "a pattern".into(),
        };
        self.at().fail(format!("expected {wanted}, not {found}"))
    }
}

/// The number of bytes before the `/` that ends a pattern. A `/` in a class or in braces does not
/// end it.
fn pattern_length(text: &str) -> Option<usize> {
    let (mut classes, mut is_in_braces, mut bytes) = (0, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' => classes += 1,
            b']' if classes > 0 => classes -= 1,
            b'{' | b'}' if classes == 0 => is_in_braces = byte == b'{',
            b'/' if classes == 0 && !is_in_braces => return Some(at),
            _ => {}
        }
    }
    // If a class or a brace is never closed, the pattern's own parser gives the better error
    // message.
    text.rfind('/').filter(|_| classes > 0 || is_in_braces)
}
