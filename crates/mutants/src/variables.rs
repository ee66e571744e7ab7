//! A source's variables, and a rough type for each expression.
//!
//! The types only keep most mutants from being nonsense. A mutant that does not compile is dropped
//! later, so a wrong guess here costs time and nothing else.

use crate::Span;
use crate::expression::{Expression, Kind, is_comparison, is_logic};
use crate::language::Language;
use crate::macros::words;

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    /// As it is declared, without spaces, and with `[]` for each dimension. In Python it is empty
    /// for a single value, and `[]` for any collection.
    pub type_name: String,
    /// The part of the source in which the name means this variable.
    pub visible: Span,
    /// The offset at which it is declared, or in Python first assigned.
    pub declared_at: usize,
    pub is_field: bool,
    /// It is declared without a value, so Java lets it be read only after an assignment.
    pub lacks_value: bool,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// The type that it returns.
    pub type_name: String,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    Truth,
    /// A text, a collection or an object.
    Other,
    Unknown,
}

/// Where a number's type stands among those that convert to each other without a cast. `None` for
/// any other type.
pub fn width(type_name: &str) -> Option<u8> {
    let plain = ["const", "static", "unsigned", "signed", "&"];
    let plain = plain.iter().fold(type_name.to_lowercase(), |name, it| name.replace(it, ""));
    Some(match plain.trim_end_matches("_t") {
        "char" | "character" => 0,
        "" | "int" | "integer" | "short" | "byte" | "int32" | "uint32" => 1,
        "long" | "longint" | "longlong" | "longlongint" | "size" | "int64" | "uint64" => 2,
        "ll" | "ull" | "lli" | "lint" | "i64" | "u64" | "__int64" | "__int128" | "mint" => 2,
        "float" | "double" | "longdouble" | "ld" => 3,
        _ => return None,
    })
}

/// The type of what an index picks from a collection of this type.
fn element(type_name: &str) -> Option<&str> {
    let type_name = type_name.trim_end_matches('&');
    let of_template = || type_name.split_once("vector<")?.1.strip_suffix('>');
    let of_text = || type_name.ends_with("string").then_some("char");
    type_name.strip_suffix("[]").or_else(of_template).or_else(of_text)
}

fn sort_of_type(type_name: &str) -> Sort {
    match width(type_name) {
        Some(_) => Sort::Number,
        None if ["bool", "boolean", "Boolean"].contains(&type_name) => Sort::Truth,
        None => Sort::Other,
    }
}

const NUMBER_FUNCTIONS: [&str; 14] = [
    "abs", "ceil", "count", "floor", "gcd", "int", "len", "length", "ord", "pow", "size", "sqrt",
    "strlen", "sum",
];
const COLLECTION_FUNCTIONS: [&str; 24] = [
    "accumulate",
    "array",
    "begin",
    "combinations",
    "copy",
    "Counter",
    "defaultdict",
    "deque",
    "dict",
    "end",
    "enumerate",
    "input",
    "join",
    "list",
    "map",
    "permutations",
    "range",
    "readline",
    "reversed",
    "set",
    "sorted",
    "split",
    "str",
    "zip",
];

/// The variables and functions of a source.
#[derive(Debug)]
pub struct Variables {
    pub all: Vec<Variable>,
    pub functions: Vec<Function>,
    pub language: Language,
}

impl Variables {
    /// The variable that a name means at an offset.
    pub fn find(&self, name: &str, offset: usize) -> Option<&Variable> {
        self.position(name, offset).map(|it| &self.all[it])
    }

    pub fn position(&self, name: &str, offset: usize) -> Option<usize> {
        let field = name.strip_prefix("this.").or(name.strip_prefix("this->"));
        let fits = |&it: &usize| {
            let it = &self.all[it];
            it.name == field.unwrap_or(name)
                && it.visible.contains(&offset)
                && (it.is_field || field.is_none())
        };
        (0..self.all.len()).filter(fits).min_by_key(|&it| self.all[it].visible.len())
    }

    /// The declared type of a variable, or of one of its elements.
    pub fn type_of(&self, expression: &Expression, text: &str) -> Option<&str> {
        let (base, depth) = expression.indexed();
        let declared = &*self.find(&text[base.span.clone()], base.span.start)?.type_name;
        match self.language {
            Language::Python if depth > 0 => None,
            _ => (0..depth).try_fold(declared, |it, _| element(it)),
        }
    }

    pub fn sort(&self, expression: &Expression, text: &str) -> Sort {
        let (operator, parts) = (expression.operator(text), &expression.parts);
        let sort = |it: &Expression| self.sort(it, text);
        match expression.kind {
            Kind::Number | Kind::Letter | Kind::Update => Sort::Number,
            Kind::Truth => Sort::Truth,
            Kind::Name | Kind::Index => match self.type_of(expression, text) {
                Some(type_name) => sort_of_type(type_name),
                None if parts.iter().any(|it| it.kind == Kind::Bounds) => Sort::Other,
                // A macro may have declared it.
                None if self.language.is_c_family()
                    && !["endl", "NULL"].contains(&&text[expression.span.clone()]) =>
                {
                    Sort::Unknown
                }
                None if expression.kind == Kind::Name => Sort::Other,
                None => Sort::Unknown,
            },
            Kind::Binary if is_comparison(operator) || is_logic(operator) => Sort::Truth,
            Kind::Binary if ["-", "/", "//", "**"].contains(&operator) => Sort::Number,
            Kind::Binary if parts.iter().any(|it| sort(it) == Sort::Other) => Sort::Other,
            Kind::Binary if parts.iter().any(|it| sort(it) == Sort::Truth) => Sort::Truth,
            Kind::Binary => Sort::Number,
            Kind::Unary if ["!", "not"].contains(&operator) => Sort::Truth,
            Kind::Unary => Sort::Number,
            Kind::Parentheses => sort(&parts[0]),
            Kind::Choice => sort(&parts[1]),
            Kind::Cast => {
                let cast = &text[expression.span.start..parts[0].span.start];
                sort_of_type(&String::from_iter(words(cast).map(|it| it.1)))
            }
            Kind::Function | Kind::Method => self.sort_of_call(operator),
            Kind::Member if operator == "length" || operator.ends_with("_VALUE") => Sort::Number,
            Kind::Member if text[expression.span.clone()].starts_with("System.") => Sort::Other,
            Kind::Member => self.sort_of_field(operator),
            Kind::Pointer if text[expression.span.clone()].starts_with('*') => Sort::Unknown,
            _ => Sort::Other,
        }
    }

    fn sort_of_call(&self, name: &str) -> Sort {
        match self.functions.iter().find(|it| it.name == name) {
            Some(Function { type_name, .. }) if self.language != Language::Python => {
                sort_of_type(type_name)
            }
            _ if NUMBER_FUNCTIONS.contains(&name) => Sort::Number,
            _ if name.is_empty() || COLLECTION_FUNCTIONS.contains(&name) => Sort::Other,
            _ if ["contains", "empty", "equals", "has", "is"]
                .iter()
                .any(|it| name.starts_with(it)) =>
            {
                Sort::Truth
            }
            _ if self.language != Language::Java || ["max", "min"].contains(&name) => Sort::Unknown,
            // In Java, each wrong guess costs another run of the compiler.
            _ if ["nextInt", "nextLong", "charAt", "indexOf"].contains(&name) => Sort::Number,
            _ => Sort::Other,
        }
    }

    fn sort_of_field(&self, name: &str) -> Sort {
        match self.all.iter().find(|it| it.name == name) {
            Some(field) => sort_of_type(&field.type_name),
            None if self.language == Language::Java => Sort::Other,
            None => Sort::Unknown,
        }
    }

    /// A guess at the type of a variable that is declared with `auto` or `var`.
    pub fn inferred_type(&self, value: &Expression, text: &str) -> String {
        let code = &text[value.span.clone()];
        let dimensions = code.strip_prefix("new ").and_then(|it| it.split_once('['));
        match (self.type_of(value, text), self.sort(value, text), dimensions) {
            (Some(known), ..) => known.into(),
            (_, _, Some((element, _))) => {
                element.to_string()
                    + &"[]".repeat(value.parts.iter().filter(|it| it.kind == Kind::Bounds).count())
            }
            (_, Sort::Number | Sort::Unknown, _) => {
                let is_long = |it: &&Expression| self.type_of(it, text).and_then(width) > Some(1);
                let is_long =
                    code.contains("Long") || code.ends_with('L') || value.all().iter().any(is_long);
                if is_long { "long" } else { "int" }.into()
            }
            (_, Sort::Truth, _) => "boolean".into(),
            // No other variable is known to have the same type.
            _ => format!("type{}", value.span.start),
        }
    }

    /// Python declares no types, so a variable counts as a collection if it is used as one.
    pub fn note_collections(&mut self, expression: &Expression, text: &str) {
        for it in expression.all() {
            let used = match (it.kind, &it.parts[..]) {
                (Kind::Index | Kind::Method, [base, ..]) => base,
                (Kind::Function, [only])
                    if ["len", "sum", "sorted"].contains(&it.operator(text)) =>
                {
                    only
                }
                (Kind::Binary, [_, right]) if it.operator(text).ends_with("in") => right,
                (Kind::Assignment, [target, value])
                    if value.kind != Kind::Name && self.sort(value, text) == Sort::Other =>
                {
                    target
                }
                _ => continue,
            };
            if let Some(at) = self.position(&text[used.span.clone()], used.span.start) {
                self.all[at].type_name = "[]".into();
            }
        }
    }
}
