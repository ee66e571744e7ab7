//! One model of an expression for all four languages, so that each slip is written once.

use crate::Span;
use crate::language::Language;
use tree_sitter::Node;

/// How tightly an expression binds. These are the levels that the slips need by name.
pub mod precedence {
    pub const LOOSEST: u8 = 0;
    pub const CHOICE: u8 = 1;
    pub const NOT_IN_PYTHON: u8 = 4;
    pub const UNARY: u8 = 14;
    pub const ATOM: u8 = 16;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A variable, which may be a field such as `self.size`.
    Name,
    Number,
    Text,
    Letter,
    /// `true` or `false`.
    Truth,
    /// Its parts are the operands. Only a chain of comparisons in Python has more than two.
    Binary,
    Unary,
    /// `++` or `--`.
    Update,
    Assignment,
    /// A call without a receiver. Its operator is the function's name, and its parts are the arguments.
    Function,
    /// Its operator is the method's name, and its parts are the receiver and the arguments.
    Method,
    /// Its parts are what is indexed, and then the index.
    Index,
    /// Its operator is the field's name.
    Member,
    /// Its parts are the condition and the two values.
    Choice,
    Parentheses,
    Cast,
    /// Its parts are numbers, as the bounds of a slice or the lengths of a new array are.
    Bounds,
    /// The `if` in a comprehension.
    Filter,
    /// The target of a pointer, or an address. Its part must stay a variable.
    Pointer,
    Other,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Kind,
    pub span: Span,
    pub operators: Vec<Span>,
    pub parts: Vec<Expression>,
    pub precedence: u8,
}

pub fn is_comparison(operator: &str) -> bool {
    ["<", "<=", ">", ">=", "==", "!=", "in", "not in", "is", "is not"].contains(&operator)
}

pub fn is_logic(operator: &str) -> bool {
    ["and", "or", "&&", "||"].contains(&operator)
}

/// The precedence of a binary operator.
pub fn precedence_of(operator: &str, language: Language) -> u8 {
    match operator {
        "or" | "||" => 2,
        "and" | "&&" => 3,
        _ if is_comparison(operator) && language == Language::Python => 5,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "==" | "!=" => 9,
        _ if is_comparison(operator) => 10,
        "<<" | ">>" | ">>>" => 11,
        "+" | "-" => 12,
        "**" => 15,
        _ => 13,
    }
}

/// A node's named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

impl Expression {
    pub fn leaf(kind: Kind, span: Span) -> Self {
        Self { kind, span, operators: Vec::new(), parts: Vec::new(), precedence: precedence::ATOM }
    }

    pub fn read(node: Node<'_>, text: &str, language: Language) -> Self {
        let (kind, parts, name) = dissect(node, text);
        let parts = Vec::from_iter(parts.into_iter().map(|it| Self::read(it, text, language)));
        let span = node.byte_range();
        let trimmed = |gap: Span| {
            let start = gap.end - text[gap.clone()].trim_start().len();
            start..start + text[gap].trim().len()
        };
        let operators = match (kind, &parts[..]) {
            (Kind::Binary | Kind::Assignment, _) => {
                parts.windows(2).map(|it| trimmed(it[0].span.end..it[1].span.start)).collect()
            }
            (Kind::Unary | Kind::Update, [only]) if only.span.start == span.start => {
                vec![trimmed(only.span.end..span.end)]
            }
            (Kind::Unary | Kind::Update, [only]) => vec![trimmed(span.start..only.span.start)],
            _ => Vec::from_iter(name.map(|it| it.byte_range())),
        };
        let mut expression = Self { kind, span, operators, parts, precedence: precedence::ATOM };
        expression.precedence = expression.own_precedence(text, language);
        expression
    }

    fn own_precedence(&self, text: &str, language: Language) -> u8 {
        let (operator, own) = (self.operator(text), &text[self.span.clone()]);
        match self.kind {
            Kind::Binary => precedence_of(operator, language),
            Kind::Unary if operator == "not" => precedence::NOT_IN_PYTHON,
            Kind::Unary | Kind::Cast | Kind::Pointer | Kind::Update => precedence::UNARY,
            Kind::Choice => precedence::CHOICE,
            Kind::Assignment => precedence::LOOSEST,
            Kind::Other if !own.ends_with([')', ']', '}']) || !own.starts_with(['(', '[', '{']) => {
                precedence::LOOSEST
            }
            _ => precedence::ATOM,
        }
    }

    /// The first operator, or the name of what is called. Empty if there is none.
    pub fn operator<'t>(&self, text: &'t str) -> &'t str {
        self.operators.first().map_or("", |it| &text[it.clone()])
    }

    /// The arguments of a call. Any other expression has none.
    pub fn arguments(&self) -> &[Self] {
        match self.kind {
            Kind::Function => &self.parts,
            Kind::Method => &self.parts[1..],
            _ => &[],
        }
    }

    /// This expression and all within it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.parts.iter().flat_map(Self::all));
        all
    }

    /// The variable of `a`, `a[i]` or `a[i][j]`, and how many indices follow it.
    pub fn indexed(&self) -> (&Self, usize) {
        match self.kind {
            Kind::Index => {
                let (base, depth) = self.parts[0].indexed();
                (base, depth + 1)
            }
            _ => (self, 0),
        }
    }
}

/// The value of an expression that has only whole numbers, such as `10**9 + 7` or `1e18`.
pub fn value_of(expression: &Expression, text: &str) -> Option<i128> {
    let part = |at: usize| value_of(expression.parts.get(at)?, text);
    match (expression.kind, expression.operator(text)) {
        (Kind::Number, _) => {
            let digits = text[expression.span.clone()].replace(['_', '\''], "");
            let real =
                || digits.parse::<f64>().ok().filter(|it| it.fract() == 0.0 && it.abs() < 1e30);
            digits
                .trim_end_matches(['l', 'L', 'u', 'U'])
                .parse()
                .ok()
                .or_else(|| Some(real()? as i128))
        }
        (Kind::Parentheses | Kind::Cast, _) => part(0),
        (Kind::Unary, "-") => part(0)?.checked_neg(),
        (Kind::Binary, "+") => part(0)?.checked_add(part(1)?),
        (Kind::Binary, "-") => part(0)?.checked_sub(part(1)?),
        (Kind::Binary, "*") => part(0)?.checked_mul(part(1)?),
        (Kind::Binary, "**") => part(0)?.checked_pow(part(1)?.try_into().ok()?),
        (Kind::Binary, "<<") => {
            part(0)?.checked_mul(2_i128.checked_pow(part(1)?.try_into().ok()?)?)
        }
        _ => None,
    }
}

/// A node's kind, the nodes of its parts, and the name of its function or field.
fn dissect<'t>(node: Node<'t>, text: &str) -> (Kind, Vec<Node<'t>>, Option<Node<'t>>) {
    let (all, field) = (children(node), |name| node.child_by_field_name(name));
    let fields =
        |names: &[&str]| Vec::from_iter(names.iter().filter_map(|it| node.child_by_field_name(it)));
    let (kind, parts) = match node.kind() {
        "identifier" => (Kind::Name, vec![]),
        "number_literal" | "integer" | "float" | "decimal_integer_literal" => {
            (Kind::Number, vec![])
        }
        "decimal_floating_point_literal" | "hex_integer_literal" => (Kind::Number, vec![]),
        "string" | "string_literal" => (Kind::Text, interpolations(&all)),
        "char_literal" | "character_literal" => (Kind::Letter, vec![]),
        "true" | "false" => (Kind::Truth, vec![]),
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator"
            if all.len() >= 2 =>
        {
            (Kind::Binary, all)
        }
        "unary_expression" | "unary_operator" | "not_operator" if all.len() == 1 => {
            (Kind::Unary, all)
        }
        "update_expression" if all.len() == 1 => (Kind::Update, all),
        "assignment_expression" | "assignment" | "augmented_assignment"
            if field("right").is_some() =>
        {
            (Kind::Assignment, fields(&["left", "right"]))
        }
        "call_expression" | "call" | "method_invocation" => return dissect_call(node),
        "object_creation_expression" => {
            (Kind::Function, field("arguments").map(children).unwrap_or_default())
        }
        "subscript_expression" | "array_access" | "subscript" if all.len() >= 2 => {
            let indices = |it: Node<'t>| match it.kind() {
                "subscript_argument_list" => children(it),
                _ => vec![it],
            };
            (Kind::Index, all.into_iter().flat_map(indices).collect())
        }
        "field_expression" | "field_access" | "attribute" if all.len() == 2 => {
            if ["self", "this"].contains(&&text[all[0].byte_range()]) {
                return (Kind::Name, vec![], None);
            }
            return (Kind::Member, vec![all[0]], Some(all[1]));
        }
        "conditional_expression" | "ternary_expression" if all.len() == 3 => {
            let is_condition_first = field("condition").is_some();
            (Kind::Choice, if is_condition_first { all } else { vec![all[1], all[0], all[2]] })
        }
        "parenthesized_expression" if all.len() == 1 => (Kind::Parentheses, all),
        "cast_expression" if field("value").is_some() => (Kind::Cast, fields(&["value"])),
        "slice" | "dimensions_expr" => (Kind::Bounds, all),
        "if_clause" => (Kind::Filter, all),
        "pointer_expression" => (Kind::Pointer, all),
        "keyword_argument" => (Kind::Other, fields(&["value"])),
        "lambda" | "lambda_expression" => (Kind::Other, fields(&["body"])),
        "for_in_clause" => (Kind::Other, fields(&["right"])),
        "sizeof_expression" | "method_reference" | "qualified_identifier" => (Kind::Other, vec![]),
        _ => (Kind::Other, all),
    };
    (kind, parts, None)
}

/// The expressions within a formatted string of Python.
fn interpolations<'t>(pieces: &[Node<'t>]) -> Vec<Node<'t>> {
    pieces.iter().filter_map(|it| it.child_by_field_name("expression")).collect()
}

fn dissect_call(node: Node<'_>) -> (Kind, Vec<Node<'_>>, Option<Node<'_>>) {
    let function = node.child_by_field_name("function");
    let (receiver, name) = match function.map(|it| (it, it.kind(), children(it))) {
        // Java has no node for the function, and names these two directly.
        None => (node.child_by_field_name("object"), node.child_by_field_name("name")),
        Some((_, "field_expression" | "attribute", both)) => {
            (both.first().copied(), both.last().copied())
        }
        Some((it, "qualified_identifier", _)) => (None, it.child_by_field_name("name")),
        Some((it, ..)) => (None, Some(it)),
    };
    let arguments = node.child_by_field_name("arguments").map(|it| match it.kind() {
        "argument_list" => children(it),
        _ => vec![it],
    });
    let kind = if receiver.is_some() { Kind::Method } else { Kind::Function };
    (kind, receiver.into_iter().chain(arguments.unwrap_or_default()).collect(), name)
}
