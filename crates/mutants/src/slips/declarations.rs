//! Edits of the type in a declaration.

use super::Edits;
use crate::expression::Expression;
use crate::language::Language;
use crate::macros::words;
use crate::mutant::Slip;
use crate::site::Role;

pub fn change_type(edits: &mut Edits<'_>) {
    let (site, code) = (edits.site, &edits.text[edits.site.span.clone()]);
    if site.role != Role::Type || site.declared == ["main"] {
        return;
    }
    let is_java = edits.language == Language::Java;
    let wider = |word| match word {
        "int" if code.contains("long") => None,
        // Java would need the same change in the `new` beside it.
        "int" if is_java && code.contains('[') => None,
        "int" => Some(if is_java { "long" } else { "long long" }),
        "short" | "byte" => Some("int"),
        "float" => Some("double"),
        "double" if !is_java && !code.contains("long") => Some("long double"),
        _ => None,
    };
    let Some((at, word, wider)) = words(code).find_map(|(at, it)| Some((at, it, wider(it)?)))
    else {
        return;
    };
    // A number that is summed or multiplied overflows, and a counter or an index does not.
    let line = |offset: usize| edits.text[offset..].split([';', '\n']).next().unwrap_or_default();
    let grows = |name: &String| {
        let uses = words(edits.text)
            .filter(|it| it.1 == name)
            .map(|it| line(it.0 + name.len()).trim_start());
        uses.into_iter().any(|it| {
            it.starts_with("+=")
                || it.starts_with("*=")
                || (it.starts_with('=') && it.contains(['*', '+']))
        })
    };
    let is_counter = edits.text[..site.span.start].trim_end().ends_with('(') && site.is_in_loop;
    let weight = match word {
        "float" => 3.0,
        _ if is_counter => 0.05,
        _ if site.declared.iter().any(grows) => 2.0,
        _ => 0.3,
    };
    let widened = [&code[..at], wider, &code[at + word.len()..]].concat();
    // A product of two `int`s overflows before it is assigned, so it needs a cast too.
    let next = edits
        .program
        .sites
        .iter()
        .find(|it| it.0 == edits.position + 1 && it.1.role == Role::Value);
    let initial =
        next.filter(|it| it.1.declared == site.declared).and_then(|it| it.1.expression.as_ref());
    let product =
        initial.into_iter().flat_map(Expression::all).find(|it| it.operator(edits.text) == "*");
    if let Some(product) = product.filter(|_| word == "int") {
        let between = &edits.text[site.span.end..product.span.start];
        let both = format!("{widened}{between}({wider}) {}", edits.code(product));
        edits.offer(Slip::Type, 1.5 * weight, site.span.start..product.span.end, both);
    }
    edits.offer(Slip::Type, weight, site.span.clone(), widened);
}
