//! Walks a syntax tree, and collects its sites and its variables.

mod declarations;

use crate::Span;
use crate::expression::{Expression, children};
use crate::language::Language;
use crate::macros::{Macros, words};
use crate::site::{Role, Site};
use crate::variables::{Variable, Variables};
use tree_sitter::Node;

/// A source that is nested more deeply is not mutated, since the walk would need too much stack.
const MAX_DEPTH: usize = 400;

pub struct Walk<'t> {
    text: &'t str,
    language: Language,
    macros: &'t Macros,
    pub sites: Vec<Site>,
    pub variables: Variables,
}

/// What surrounds a node.
#[derive(Clone)]
struct Context {
    /// The block, function or class to which a new variable belongs.
    scope: Span,
    /// The class around it, to which `self.name` belongs in Python.
    class: Span,
    function: Option<usize>,
    returns_nothing: bool,
    is_in_loop: bool,
}

fn depth(root: Node<'_>) -> usize {
    let (mut level, mut depth) = (vec![root], 0);
    while !level.is_empty() {
        (level, depth) = (level.into_iter().flat_map(children).collect(), depth + 1);
    }
    depth
}

/// Whether a node holds statements, as a lambda with a body does.
fn has_statements(node: Node<'_>) -> bool {
    ["block", "compound_statement", "class_body", "switch_block"].contains(&node.kind())
        || children(node).into_iter().any(has_statements)
}

fn is_name(node: Node<'_>) -> bool {
    ["identifier", "field_identifier"].contains(&node.kind())
}

impl<'t> Walk<'t> {
    pub fn new(
        root: Node<'_>,
        text: &'t str,
        language: Language,
        macros: &'t Macros,
    ) -> Option<Self> {
        let variables = Variables { all: Vec::new(), functions: Vec::new(), language };
        let mut walk = Self { text, language, macros, sites: Vec::new(), variables };
        let (scope, class) = (0..text.len(), 0..0);
        let context =
            Context { scope, class, function: None, returns_nothing: false, is_in_loop: false };
        (depth(root) <= MAX_DEPTH).then(|| walk.visit(root, &context))?;
        walk.sites.sort_by_key(|it| it.span.start);
        if language == Language::Python {
            for expression in walk.sites.iter().flat_map(|it| &it.expression) {
                walk.variables.note_collections(expression, text);
            }
        }
        Some(walk)
    }

    fn text_of(&self, node: Node<'_>) -> &'t str {
        &self.text[node.byte_range()]
    }

    fn visit(&mut self, node: Node<'_>, outer: &Context) {
        let context = &self.enter(node, outer);
        match node.kind() {
            "expression_statement"
            | "return_statement"
            | "break_statement"
            | "continue_statement"
                if !has_statements(node) =>
            {
                return self.statement(node, context);
            }
            "declaration" | "local_variable_declaration" | "field_declaration" => {
                return self.declaration(node, context);
            }
            "parameter_declaration" | "optional_parameter_declaration" | "formal_parameter" => {
                return self.parameter(node, context);
            }
            "preproc_def" => return self.definition(node, context),
            // Such a function may run while it is compiled, and so cannot call the probes.
            "function_definition" if self.text_of(node).starts_with("constexpr") => return,
            "function_definition" | "method_declaration" => self.function(node, context),
            "if_statement" if !self.text_of(node).starts_with("if") => {
                self.loop_macro(node, context)
            }
            "if_statement" | "elif_clause" | "while_statement" | "do_statement" => {
                self.condition(node, context)
            }
            "for_statement" if self.language != Language::Python => {
                self.counting_loop(node, context)
            }
            "for_statement" | "enhanced_for_statement" | "for_range_loop" => {
                self.loop_over(node, context)
            }
            _ => {}
        }
        children(node).into_iter().for_each(|it| self.visit(it, context));
    }

    /// The context within a node.
    fn enter(&self, node: Node<'_>, outer: &Context) -> Context {
        let (span, is_python) = (node.byte_range(), self.language == Language::Python);
        let is_loop_macro = || !self.text_of(node).starts_with("if");
        let mut context = outer.clone();
        match node.kind() {
            "function_definition"
            | "method_declaration"
            | "constructor_declaration"
            | "lambda_expression" => {
                (context.function, context.scope, context.is_in_loop) =
                    (Some(span.start), span, false);
                let returned = node.child_by_field_name("type").map(|it| self.text_of(it));
                context.returns_nothing =
                    returned.map_or(node.kind() != "lambda_expression", |it| it == "void");
            }
            "class_definition" | "class_body" | "field_declaration_list" => {
                (context.class, context.scope, context.function) = (span.clone(), span, None);
            }
            "block" | "compound_statement" | "switch_block" if !is_python => context.scope = span,
            "if_statement" if !is_loop_macro() => {}
            "if_statement"
            | "for_statement"
            | "while_statement"
            | "do_statement"
            | "enhanced_for_statement"
            | "for_range_loop" => {
                context.is_in_loop = true;
                context.scope = if is_python { context.scope } else { span };
            }
            _ => {}
        }
        context
    }

    fn add(
        &mut self,
        role: Role,
        span: Span,
        expression: Option<Expression>,
        context: &Context,
    ) -> &mut Site {
        let (line, cast, declared, keyword) = Default::default();
        let &Context { function, is_in_loop, returns_nothing, .. } = context;
        let reads_input = ["input", "scanf", "cin", ".next", "read"]
            .iter()
            .any(|it| self.text[span.clone()].contains(it));
        let at = self.sites.len();
        self.sites.push(Site {
            role,
            span,
            line,
            expression,
            cast,
            declared,
            keyword,
            is_in_loop,
            function,
            reads_input,
            returns_nothing,
        });
        &mut self.sites[at]
    }

    /// Adds the site of an expression, unless that has statements within it, or was not understood.
    fn add_expression(
        &mut self,
        role: Role,
        node: Node<'_>,
        context: &Context,
    ) -> Option<&mut Site> {
        if has_statements(node) || node.has_error() {
            return None;
        }
        self.bind_all(node, node.byte_range(), context);
        let expression = Expression::read(node, self.text, self.language);
        Some(self.add(role, node.byte_range(), Some(expression), context))
    }

    fn statement(&mut self, node: Node<'_>, context: &Context) {
        let (first, text) = (children(node).into_iter().next(), self.text_of(node));
        let is_macro = words(text).next().is_some_and(|it| self.macros.statements.contains(it.1));
        let is_value_of_case = node.parent().is_some_and(|it| it.kind() == "switch_rule");
        let is_expression = node.kind() == "expression_statement";
        let does_nothing = is_expression && first.is_none_or(|it| it.kind() == "string");
        let is_misread = context.function.is_none() && self.language != Language::Python;
        if node.has_error() || is_macro || is_value_of_case || does_nothing || is_misread {
            return;
        }
        self.bind_all(node, node.byte_range(), context);
        let first = first.filter(|_| is_expression || node.kind() == "return_statement");
        let expression = first.map(|it| Expression::read(it, self.text, self.language));
        self.add(Role::Statement, node.byte_range(), expression, context);
    }

    fn condition(&mut self, node: Node<'_>, context: &Context) {
        let Some(mut condition) = node.child_by_field_name("condition") else { return };
        if node.kind() != "for_statement" && self.language != Language::Python {
            let inner = children(condition).pop().filter(|it| it.kind() != "declaration");
            let Some(inner) = inner else { return };
            condition = inner;
        }
        // Java decides what can be reached by such a constant.
        if condition.kind() == "true" {
            return;
        }
        let keyword = node.child(0).filter(|it| match it.kind() {
            "if" => node.child_by_field_name("alternative").is_none(),
            other => other == "while" || other == "elif",
        });
        if let Some(site) = self.add_expression(Role::Condition, condition, context) {
            site.keyword = keyword.map(|it| it.byte_range());
        }
    }

    fn counting_loop(&mut self, node: Node<'_>, context: &Context) {
        self.condition(node, context);
        for field in ["initializer", "init", "update"] {
            for step in Vec::from_iter(node.children_by_field_name(field, &mut node.walk())) {
                if step.kind().ends_with("_expression") {
                    self.add_expression(Role::Step, step, context);
                }
            }
        }
    }

    fn loop_over(&mut self, node: Node<'_>, context: &Context) {
        match node.child_by_field_name("left") {
            Some(names) => self.bind(names, &context.scope, context),
            None => self.parameter(node, context),
        }
        let values = node.child_by_field_name("right").or(node.child_by_field_name("value"));
        if let Some(values) = values.filter(|it| it.kind() != "initializer_list") {
            self.add_expression(Role::Value, values, context);
        }
    }

    /// The first argument of `rep(i, a, b)` is taken for its counter, and the others for values.
    fn loop_macro(&mut self, node: Node<'_>, context: &Context) {
        let mut rest = node.child_by_field_name("condition").and_then(|it| children(it).pop());
        let mut arguments = Vec::new();
        while let Some(list) = rest {
            let is_last = list.kind() != "comma_expression";
            arguments.extend(if is_last { Some(list) } else { list.child_by_field_name("left") });
            rest = list.child_by_field_name("right").filter(|_| !is_last);
        }
        if let [counter, _, ..] = arguments[..] {
            self.declare(counter, "int".into(), context.scope.clone());
            arguments.remove(0);
        }
        for argument in arguments {
            self.add_expression(Role::Value, argument, context);
        }
    }

    fn declare(&mut self, node: Node<'_>, type_name: String, visible: Span) -> &mut Variable {
        let (name, declared_at, all) =
            (self.text_of(node), node.start_byte(), &mut self.variables.all);
        let known = all.iter().position(|it| it.name == name && it.visible == visible);
        let at = known.unwrap_or(all.len());
        if known.is_none() {
            all.push(Variable {
                name: name.into(),
                type_name,
                visible,
                declared_at,
                is_field: false,
                lacks_value: false,
            });
        }
        &mut all[at]
    }

    /// Declares the variables that a Python statement or expression assigns to. Those of its
    /// comprehensions and lambdas are visible only within `whole`.
    fn bind_all(&mut self, node: Node<'_>, whole: Span, context: &Context) {
        let bound =
            |field| node.child_by_field_name(field).filter(|_| self.language == Language::Python);
        match (node.kind(), bound("left").or(bound("name")).or(bound("parameters"))) {
            ("assignment" | "augmented_assignment" | "named_expression", Some(names)) => {
                self.bind(names, &context.scope, context)
            }
            ("for_in_clause" | "lambda", Some(names)) => self.bind(names, &whole, context),
            _ => {}
        }
        children(node).into_iter().for_each(|it| self.bind_all(it, whole.clone(), context));
    }

    /// Declares the names in a Python pattern or list of parameters.
    fn bind(&mut self, node: Node<'_>, visible: &Span, context: &Context) {
        let text = self.text_of(node);
        match node.kind() {
            "identifier" if text != "self" => {
                self.declare(node, String::new(), visible.clone());
            }
            "attribute" if text.starts_with("self.") => {
                self.declare(node, String::new(), context.class.clone());
            }
            "attribute" | "subscript" => {}
            "default_parameter" | "typed_parameter" | "typed_default_parameter" => {
                children(node).into_iter().take(1).for_each(|it| self.bind(it, visible, context))
            }
            _ => children(node).into_iter().for_each(|it| self.bind(it, visible, context)),
        }
    }
}
