//! Groups a program's tokens into statements, loops and functions. It knows no language's whole
//! grammar, and gives some result for any text.

use super::lexer::{bracket_step, is_name};
use std::collections::BTreeMap;

/// Blocks that are nested deeper than this end the parsing.
const MAX_DEPTH: usize = 64;
/// The words that start a block which runs at most once.
const BRANCHES: [&str; 11] =
    ["if", "elif", "else", "switch", "match", "when", "try", "catch", "except", "with", "using"];

pub type Tokens<'a> = &'a [&'a str];

pub struct Statement<'a> {
    /// The whole of a plain statement, or the head of a block.
    pub head: Tokens<'a>,
    pub body: Vec<Statement<'a>>,
    pub is_loop: bool,
}

#[derive(Default)]
pub struct Program<'a> {
    /// The statements outside all functions.
    pub top: Vec<Statement<'a>>,
    pub functions: BTreeMap<&'a str, Vec<Statement<'a>>>,
}

/// The tokens that are outside all brackets, with their positions. The brackets are left out.
pub fn outer<'a>(tokens: Tokens<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    let mut open = 0;
    tokens.iter().copied().enumerate().filter(move |(_, token)| {
        let step = bracket_step(token);
        open += step;
        open == 0 && step == 0
    })
}

/// Splits at each `sign` that is outside all brackets.
pub fn split<'a>(tokens: Tokens<'a>, sign: &str) -> Vec<Tokens<'a>> {
    let ends = outer(tokens).filter(|it| it.1 == sign).map(|it| it.0).chain([tokens.len()]);
    let mut start = 0;
    ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// The tokens up to the first closing bracket that they do not open themselves.
pub fn until_closed<'a>(tokens: Tokens<'a>) -> Tokens<'a> {
    let mut open = 0;
    let is_closed = |token: &&str| {
        open += bracket_step(token);
        open < 0
    };
    &tokens[..tokens.iter().position(is_closed).unwrap_or(tokens.len())]
}

/// The name of the function that a block defines, as in `void solve()` or `auto solve = [&]()`.
fn function_name<'a>(head: Tokens<'a>) -> Option<&'a str> {
    let after_name = head.iter().position(|it| ["(", "="].contains(it))?;
    let name = head[..after_name].last().filter(|it| is_name(it))?;
    let is_control = BRANCHES.contains(&head[0]) || ["for", "while"].contains(&head[0]);
    // A lone name with arguments is a macro for a loop, such as `rep(i, n)`.
    let is_declared = after_name > 1 || *name == "main";
    let has_parameters = matches!(head[after_name..], ["(", ..] | ["=", "[" | "(" | "func", ..]);
    (is_declared && !is_control && has_parameters).then_some(name)
}

struct Parser<'a> {
    rest: Tokens<'a>,
    functions: BTreeMap<&'a str, Vec<Statement<'a>>>,
}

impl<'a> Parser<'a> {
    fn block(&mut self, depth: usize) -> Vec<Statement<'a>> {
        let mut statements = Vec::new();
        while let Some((&first, rest)) = self.rest.split_first() {
            match first {
                "}" | ";" => self.rest = rest,
                _ => statements.extend(self.statement(depth)),
            }
            if first == "}" && depth > 0 {
                break;
            }
        }
        statements
    }

    /// The length of a head such as `if (x)` or `rep(i, n)`, if its body follows without braces.
    fn head_without_braces(&self) -> Option<usize> {
        let length = match self.rest {
            ["else" | "do", ..] => 1,
            [name, "(", inside @ ..] if is_name(name) => until_closed(inside).len() + 3,
            _ => return None,
        };
        // Python's `for (a, b) in pairs` and `if (a) or b` go on with a word too.
        let is_body = |it: &&&str| is_name(it) && !["in", "and", "or"].contains(it);
        self.rest.get(length).filter(is_body).map(|_| length)
    }

    /// `None` for a function, which is kept apart.
    fn statement(&mut self, depth: usize) -> Option<Statement<'a>> {
        if depth > MAX_DEPTH {
            self.rest = &[];
            return None;
        }
        let all = self.rest;
        let (head, body) = if let Some(length) = self.head_without_braces() {
            self.rest = &all[length..];
            (&all[..length], Vec::from_iter(self.statement(depth + 1)))
        } else {
            // Go's `for i := 0; i < n; i++` has no brackets around its semicolons.
            let is_end = |token| matches!(token, "{" | "}") || (token == ";" && !is_bare_for(all));
            let length = outer(all).find(|it| is_end(it.1)).map_or(all.len(), |it| it.0);
            let (head, rest) = all.split_at(length);
            let ["{", inside @ ..] = rest else {
                self.rest = rest;
                return Some(Statement { head, body: Vec::new(), is_loop: false });
            };
            self.rest = inside;
            let body = self.block(depth + 1);
            if let Some(name) = function_name(head) {
                self.functions.entry(name).or_insert(body);
                return None;
            }
            (head, body)
        };
        let is_loop = match head {
            ["for" | "while" | "do" | "loop", ..] => true,
            [name, "(", ..] => !BRANCHES.contains(name),
            _ => false,
        };
        Some(Statement { head, body, is_loop })
    }
}

fn is_bare_for(tokens: Tokens<'_>) -> bool {
    matches!(tokens, ["for", second, ..] if *second != "(")
}

pub fn parse<'a>(tokens: Tokens<'a>) -> Program<'a> {
    let mut parser = Parser { rest: tokens, functions: BTreeMap::new() };
    let top = parser.block(0);
    Program { top, functions: parser.functions }
}
