//! Parses a format's lines: its layout by their indentation, and its rules wherever they stand.

use super::expression::{KEYWORDS, Parser};
use super::tokens::{Token, Tokens};
use super::{At, Comparison, Field, Item, Length, Name, Result, Source, Times};
use itertools::Itertools;
use std::iter::Peekable;

const MAX_BYTES: usize = 64 << 10;
const MAX_NESTING: usize = 8;
const TAB_WIDTH: usize = 4;

type Lines = Peekable<std::vec::IntoIter<(usize, Tokens)>>;

/// Parses a format's text. `added` are more rules, one for each string.
pub fn parse(text: &str, added: &[String]) -> Result<Source> {
    let start = At { line: 1, column: 1, is_added: false };
    if text.len() > MAX_BYTES {
        return start.fail("a format may have 64 KiB: is this an input, given in its place?");
    }
    let (mut template, mut rules, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    let has_reals = text.contains("real");
    for (text, line) in text.lines().zip(1..) {
        let mut tokens = Tokens::new(text, At { line, ..start })?;
        let signs = Comparison::SIGNS.map(|it| Token::Sign(it.0));
        let words = ["is", "in"].map(|it| Token::Word(it.into()));
        if tokens.skip("written as") {
            template.push(template_line(&mut tokens)?);
        } else if signs.iter().chain(&words).any(|it| tokens.has(it)) && !tokens.sees("repeat") {
            if !has_reals {
                tokens.refuse_dotted_thousands()?;
            }
            rules.extend(Parser::new(&mut tokens).rules()?);
        } else if !tokens.is_over() {
            let blanks = text.chars().take_while(|it| it.is_whitespace());
            let step = |width, blank| {
                if blank == '\t' { (width / TAB_WIDTH + 1) * TAB_WIDTH } else { width + 1 }
            };
            lines.push((blanks.fold(0, step), tokens));
        }
    }
    for (text, line) in added.iter().zip(1..) {
        let mut tokens = Tokens::new(text, At { line, column: 1, is_added: true })?;
        rules.extend(Parser::new(&mut tokens).rules()?);
    }
    let Some(&(indent, _)) = lines.first() else {
        return start.fail("there is no layout: start with the input's first line, such as `N K`");
    };
    let mut lines = lines.into_iter().peekable();
    let layout = block(&mut lines, indent, 0)?;
    match lines.next() {
        Some((_, tokens)) => {
            tokens.at().fail("this line is indented less than the first: line them up")
        }
        None => Ok(Source { template, layout, rules }),
    }
}

fn template_line(tokens: &mut Tokens) -> Result<(String, At)> {
    let (at, Some(Token::Text(text))) = (tokens.at(), tokens.peek().cloned()) else {
        return tokens.unexpected("a line of the input in quotes, such as \"[_,...]\"");
    };
    tokens.take();
    if tokens.is_over() { Ok((text, at)) } else { tokens.unexpected("the end of the line") }
}

fn block(lines: &mut Lines, indent: usize, depth: usize) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    while let Some((own, mut tokens)) = lines.next_if(|it| it.0 >= indent) {
        let at = tokens.at();
        if own > indent {
            return at.fail("this line's indentation matches no block: line it up with the others, or put a `repeat N:` above it");
        }
        let times = if tokens.skip("repeat") {
            Some(times(&mut tokens)?)
        } else if tokens.skip("one of") {
            None
        } else {
            items.push(Item::Line(fields(&mut tokens)?));
            continue;
        };
        tokens.expect(":")?;
        let body = match lines.peek() {
            _ if !tokens.is_over() => {
                return tokens.at().fail("put the block's lines below the colon, and indent them");
            }
            _ if depth == MAX_NESTING => {
                return at.fail(format!("blocks may be nested {MAX_NESTING} deep"));
            }
            Some(&(inner, _)) if inner > indent => block(lines, inner, depth + 1)?,
            _ => return at.fail("this block has no lines: indent them below it"),
        };
        let line = |item| match item {
            Item::Line(fields) if fields.is_empty() => {
                at.fail("a blank line cannot be among those of `one of:`")
            }
            Item::Line(fields) => Ok(fields),
            _ => at.fail("`one of:` chooses among single lines: move the inner block out of it"),
        };
        items.push(match times {
            Some(times) => Item::Repeat(at, times, body),
            None => Item::OneOf(at, body.into_iter().map(line).collect::<Result<_>>()?),
        });
    }
    Ok(items)
}

fn times(tokens: &mut Tokens) -> Result<Times> {
    if tokens.skip("until end") {
        return Ok(Times::UntilEnd);
    } else if tokens.skip("until") {
        let Some(Token::Text(text)) = tokens.peek().filter(|it| **it != Token::Text(String::new()))
        else {
            return tokens.unexpected("`end`, or the last line in quotes such as \"0 0\"");
        };
        let line = text.split_whitespace().join(" ");
        let at = tokens.at();
        tokens.take();
        let blank = "blank lines are skipped, so none can end a block";
        return if line.is_empty() { at.fail(blank) } else { Ok(Times::Until(line)) };
    }
    let count = Parser::new(tokens).sum()?;
    let Some(counter) = count.as_name().filter(|_| tokens.skip("from")) else {
        let _ = tokens.skip("times");
        return Ok(Times::Counted(count));
    };
    let first = Parser::new(tokens).sum()?;
    tokens.expect("to")?;
    let counter = Name { text: counter.into(), at: count.at };
    Ok(Times::Numbered(counter, first, Parser::new(tokens).sum()?))
}

fn name(tokens: &mut Tokens) -> Result<Name> {
    let at = tokens.at();
    match tokens.peek().cloned() {
        Some(Token::Word(text)) if KEYWORDS.contains(&&*text) => at.fail(format!(
            "`{text}` is a keyword: choose another name, or put a literal word in quotes"
        )),
        Some(Token::Word(text)) => {
            tokens.take();
            Ok(Name { text, at })
        }
        Some(Token::Sign(":")) => at.fail("a block starts with `repeat N:` or `one of:`"),
        Some(Token::Sign("..")) => at.fail("write a list as `A[N]`, and rows with `repeat N:`"),
        Some(Token::Sign(",")) => at.fail("separate the names of a line with spaces"),
        _ => tokens.unexpected("a name, a list such as `A[N]`, a number or a quoted word"),
    }
}

fn fields(tokens: &mut Tokens) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    while !tokens.is_over() {
        let (at, sign) = (tokens.at(), if tokens.skip("-") { "-" } else { "" });
        match tokens.peek().cloned() {
            Some(Token::Number(_, spelling)) => {
                fields.push(Field::Literal(format!("{sign}{spelling}")))
            }
            _ if !sign.is_empty() => return at.fail("a literal `-` goes in quotes"),
            Some(Token::Text(text)) if text.trim().is_empty() => {
                tokens.take();
                if fields.is_empty() && tokens.is_over() {
                    break;
                }
                return at.fail("`\"\"` is a blank line, so it must stand alone");
            }
            Some(Token::Text(text)) => {
                fields.extend(text.split_whitespace().map(|it| Field::Literal(it.into())))
            }
            _ => {
                fields.push(named_field(tokens)?);
                continue;
            }
        }
        tokens.take();
    }
    Ok(fields)
}

fn named_field(tokens: &mut Tokens) -> Result<Field> {
    let is_tuple = tokens.skip("(");
    let mut names = vec![name(tokens)?];
    while is_tuple && !tokens.skip(")") {
        let _ = tokens.skip(",");
        names.push(name(tokens)?);
    }
    if !is_tuple && !tokens.sees("[") {
        return Ok(Field::Single(names.remove(0)));
    }
    tokens.expect("[")?;
    let first = if tokens.sees("]") { None } else { Some(Parser::new(tokens).sum()?) };
    let length = match first {
        None => Length::Free,
        Some(first) if tokens.skip("..") => Length::Numbered(first, Parser::new(tokens).sum()?),
        Some(count) => Length::Counted(count),
    };
    tokens.expect("]")?;
    if tokens.sees("[") {
        let at = tokens.at();
        return at.fail("a list is one line: for a matrix, write `repeat H:` with `A[W]` below it");
    }
    Ok(Field::List(names, length))
}
