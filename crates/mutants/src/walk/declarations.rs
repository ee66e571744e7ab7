//! The part of the walk that reads declarations of variables, functions and macros.

use super::{Context, Walk, has_statements, is_name};
use crate::expression::{Expression, Kind, children};
use crate::language::Language;
use crate::macros::words;
use crate::site::Role;
use crate::variables::{Function, width};
use tree_sitter::Node;

/// Of a longer list of initial values, none is mutated.
const MAX_ELEMENTS: usize = 64;

/// One name of a declaration, such as `a[100]` in `int n, a[100];`.
#[derive(Default)]
struct Declarator<'n> {
    name: Option<Node<'n>>,
    dimensions: usize,
    lengths: Vec<Node<'n>>,
    value: Option<Node<'n>>,
    is_reference: bool,
    /// The list after the name of a function. `vector<int> a(n);` is read as a function too.
    parameters: Option<Node<'n>>,
}

impl<'n> Declarator<'n> {
    fn read(mut node: Node<'n>) -> Self {
        let mut it = Self::default();
        while !is_name(node) {
            let field = |name| node.child_by_field_name(name);
            it.value = it.value.or(field("value").filter(|_| !node.kind().starts_with("enhanced")));
            it.parameters = it.parameters.or(field("parameters"));
            it.lengths.extend(field("size"));
            it.is_reference |= node.kind() == "reference_declarator";
            it.dimensions +=
                usize::from(["array_declarator", "pointer_declarator"].contains(&node.kind()));
            it.dimensions += field("dimensions").map_or(0, |it| it.child_count() / 2);
            let inner = field("declarator").or(field("name")).or(children(node).first().copied());
            let Some(inner) = inner else { return it };
            node = inner;
        }
        Self { name: Some(node), ..it }
    }
}

impl Walk<'_> {
    fn type_name(&self, declaration: Node<'_>, dimensions: usize) -> String {
        let declared = declaration.child_by_field_name("type").map_or("int", |it| self.text_of(it));
        String::from_iter(declared.split_whitespace()) + &"[]".repeat(dimensions)
    }

    pub(super) fn function(&mut self, node: Node<'_>, context: &Context) {
        let declarator = Declarator::read(node);
        if let Some(name) = declarator.name {
            let type_name = self.type_name(node, declarator.dimensions);
            self.variables.functions.push(Function {
                name: self.text_of(name).into(),
                type_name,
                start: node.start_byte(),
            });
            self.add_type(node, vec![self.text_of(name).into()], context);
        }
        if let Some(parameters) =
            declarator.parameters.filter(|_| self.language == Language::Python)
        {
            self.bind(parameters, &context.scope, context);
        }
    }

    /// Declares a function's parameter, or the variable of a loop over a collection.
    pub(super) fn parameter(&mut self, node: Node<'_>, context: &Context) {
        let Declarator { name: Some(name), dimensions, .. } = Declarator::read(node) else {
            return;
        };
        // The `auto` of a loop's variable mostly stands for a number.
        let type_name = match self.type_name(node, dimensions) {
            inferred if ["auto", "var"].contains(&&*inferred) => "int".into(),
            declared => declared,
        };
        self.declare(name, type_name, context.scope.clone());
        self.add_type(node, vec![self.text_of(name).into()], context);
    }

    fn add_type(&mut self, declaration: Node<'_>, names: Vec<String>, context: &Context) {
        if let Some(declared) = declaration.child_by_field_name("type") {
            self.add(Role::Type, declared.byte_range(), None, context).declared = names;
        }
    }

    /// Reads a `#define` of a number.
    pub(super) fn definition(&mut self, node: Node<'_>, context: &Context) {
        let field = |name| node.child_by_field_name(name);
        let (Some(name), Some(value)) = (field("name"), field("value")) else { return };
        let body = self.text_of(value);
        let Some(digits) = body.find(|it: char| !" \t(-".contains(it)) else { return };
        if !body[digits..].starts_with(|it: char| it.is_ascii_digit()) {
            return;
        }
        self.declare(name, "int".into(), node.end_byte()..self.text.len());
        let start = value.start_byte() + digits;
        let number = body[digits..].split(|it: char| !it.is_alphanumeric() && it != '.').next();
        let span = start..start + number.map_or(0, str::len);
        let expression = Expression::leaf(Kind::Number, span.clone());
        self.add(Role::Constant, span, Some(expression), context).declared =
            vec![self.text_of(name).into()];
    }

    pub(super) fn declaration(&mut self, node: Node<'_>, context: &Context) {
        let mut names = Vec::new();
        for part in Vec::from_iter(node.children_by_field_name("declarator", &mut node.walk())) {
            let declarator = Declarator::read(part);
            let is_function = declarator.parameters.is_some() && context.function.is_none();
            let Some(name) = declarator.name.filter(|_| !is_function) else { continue };
            let mut type_name = self.type_name(node, declarator.dimensions);
            if let Some(value) = declarator.value.filter(|_| ["auto", "var"].contains(&&*type_name))
            {
                type_name = self
                    .variables
                    .inferred_type(&Expression::read(value, self.text, self.language), self.text);
            }
            let is_field = node.kind() == "field_declaration";
            let start = if is_field { context.scope.start } else { part.end_byte() };
            let lacks_value = self.language == Language::Java
                && declarator.value.is_none()
                && (!is_field || self.has_modifier(node, "final"));
            let variable = self.declare(name, type_name, start..context.scope.end);
            (variable.is_field, variable.lacks_value) = (is_field, lacks_value);
            let (name, first_site) = (self.text_of(name), self.sites.len());
            self.add_values(node, &declarator, name, context);
            let own =
                self.sites[first_site..].iter_mut().filter(|it| it.function == context.function);
            own.for_each(|it| it.declared = vec![name.into()]);
            names.push(name.to_string());
        }
        self.add_type(node, names, context);
        // The type may be a struct, with methods.
        node.child_by_field_name("type").into_iter().for_each(|it| self.visit(it, context));
    }

    fn has_modifier(&self, declaration: Node<'_>, modifier: &str) -> bool {
        let end = declaration.child_by_field_name("type").map_or(0, |it| it.start_byte());
        let before = self.text.get(declaration.start_byte()..end).unwrap_or_default();
        words(before).any(|it| it.1 == modifier)
    }

    /// Whether the compiler may need to know a variable's initial value.
    fn is_constant(
        &self,
        declaration: Node<'_>,
        name: &str,
        value: Node<'_>,
        context: &Context,
    ) -> bool {
        let has = |modifier| self.has_modifier(declaration, modifier);
        let is_lowercase = |word: &str| word.starts_with(char::is_lowercase);
        let has_variable = words(self.text_of(value)).any(|it| is_lowercase(it.1));
        match self.language {
            Language::Java => has("final") && self.text.contains(&format!("case {name}")),
            _ => {
                context.function.is_none()
                    || has("static")
                    || has("constexpr")
                    || (has("const") && !has_variable)
            }
        }
    }

    fn add_values(
        &mut self,
        declaration: Node<'_>,
        declarator: &Declarator<'_>,
        name: &str,
        context: &Context,
    ) {
        for &length in &declarator.lengths {
            self.add_expression(Role::Length, length, context);
        }
        let lone_names = declarator.parameters.into_iter().flat_map(children).filter_map(|it| {
            match children(it)[..] {
                [only] if only.kind() == "type_identifier" => Some(only.byte_range()),
                _ => None,
            }
        });
        for span in Vec::from_iter(lone_names) {
            if self.variables.find(&self.text[span.clone()], span.start).is_some() {
                self.add(
                    Role::Value,
                    span.clone(),
                    Some(Expression::leaf(Kind::Name, span)),
                    context,
                );
            }
        }
        let Some(value) = declarator.value else { return };
        if has_statements(value) {
            return self.visit(value, context);
        }
        let is_list = value.kind().ends_with("_list") || value.kind() == "array_initializer";
        let is_text_array = self.language.is_c_family()
            && declarator.dimensions > 0
            && value.kind() == "string_literal";
        let needs_compiler = value.kind() == "initializer_list" || is_text_array;
        let is_constant = needs_compiler || self.is_constant(declaration, name, value, context);
        let role = if is_constant { Role::Constant } else { Role::Value };
        let type_name =
            self.type_name(declaration, if is_list { 0 } else { declarator.dimensions });
        let cast = match self.language {
            Language::Java if type_name == "var" => None,
            Language::Java if is_list => {
                Some(type_name.replace("[]", "")).filter(|it| width(it).is_some())
            }
            Language::Java => width(&type_name).map(|_| type_name),
            _ if is_list || declarator.is_reference || type_name.starts_with("auto") => None,
            _ => Some(format!("__typeof__({name})")),
        };
        let values = if is_list { elements(value) } else { vec![value] };
        for value in values.iter().filter(|_| values.len() <= MAX_ELEMENTS) {
            if let Some(site) = self.add_expression(role, *value, context) {
                site.cast.clone_from(&cast);
            }
        }
    }
}

/// The values in a list of arguments or of initial values, which may be nested.
fn elements(list: Node<'_>) -> Vec<Node<'_>> {
    let is_list = |it: &Node<'_>| ["initializer_list", "array_initializer"].contains(&it.kind());
    children(list)
        .into_iter()
        .flat_map(|it| if is_list(&it) { elements(it) } else { vec![it] })
        .collect()
}
