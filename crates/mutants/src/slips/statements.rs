//! Edits of whole statements, and of where the control goes after them.

use super::Edits;
use crate::expression::Kind;
use crate::language::Language;
use crate::mutant::Slip;
use crate::site::Role;

use crate::variables::{Variable, width};

/// How many of the nearest variables may lack a reset.
const MAX_RESETS: usize = 6;

pub fn change_statement(edits: &mut Edits<'_>) {
    let (site, span) = (edits.site, edits.site.span.clone());
    if site.role != Role::Statement {
        return;
    }
    let (code, end) = (&edits.text[span.clone()], edits.spelled("", ";"));
    let is_jump =
        ["return", "break", "continue", "exit", "sys.exit"].iter().any(|it| code.starts_with(it));
    let assigned =
        site.expression.iter().flat_map(|it| it.all()).filter(|it| it.kind == Kind::Assignment);
    // Java would miss a `return` or a first assignment, and report that on another line.
    let is_needed = edits.language == Language::Java
        && (code.starts_with("return")
            || assigned.into_iter().any(|it| edits.needs_assignment(&it.parts[0])));
    if !is_needed {
        edits.offer(Slip::Statement, 1.0, span.clone(), edits.spelled("pass", ";").into());
    }
    let mut jumps = Vec::from_iter(["break", "continue"].into_iter().filter(|_| site.is_in_loop));
    jumps.extend(match edits.language {
        Language::Python if site.function.is_none() => Some("exit()"),
        _ if site.returns_nothing => Some("return"),
        Language::Java => None,
        _ => Some("return 0"),
    });
    let is_last_in_block = edits.is_last_in_block();
    let is_print = prints(code);
    let has_value = code.starts_with("return") && site.expression.is_some();
    for jump in jumps {
        if is_jump && !is_needed && !has_value {
            edits.offer(Slip::Flow, 1.0, span.clone(), format!("{jump}{end}"));
        } else if !is_jump && is_last_in_block {
            let weight = if is_print { 0.5 } else { 0.1 };
            edits.offer(
                Slip::Flow,
                weight,
                span.clone(),
                format!("{code}{} {jump}{end}", edits.spelled(";", "")),
            );
        }
    }
}

/// Resets a variable at the end of a loop's round, or before a statement in it.
pub fn add_reset(edits: &mut Edits<'_>) {
    let (site, span) = (edits.site, edits.site.span.clone());
    let Some(whole) =
        site.expression.as_ref().filter(|_| site.role == Role::Statement && site.is_in_loop)
    else {
        return;
    };
    let code = &edits.text[span.clone()];
    // In `if (a) b;`, a second statement would be outside the `if`.
    let is_alone =
        !edits.is_python() && !edits.text[..span.start].trim_end().ends_with([';', '{', '}']);
    if is_alone || code.starts_with("return") || !(edits.is_last_in_block() || site.reads_input) {
        return;
    }
    let is_print = prints(code);
    let is_changed = |it: &&Variable| {
        edits.program.changed.contains(&*it.name) && width(&it.type_name).is_some()
    };
    for (rank, variable) in
        Vec::from_iter(edits.readable_near(whole).filter(is_changed).take(MAX_RESETS))
            .into_iter()
            .enumerate()
    {
        let reset = format!(
            "{code}{} {} = 0{}",
            edits.spelled(";", ""),
            variable.name,
            edits.spelled("", ";")
        );
        let weight = if is_print || site.reads_input { 1.0 } else { 0.3 };
        edits.offer(Slip::Reset, weight / (1 + rank) as f64, span.clone(), reset);
    }
}

impl Edits<'_> {
    fn is_last_in_block(&self) -> bool {
        let (before, after) =
            (&self.text[..self.site.span.start], &self.text[self.site.span.end..]);
        if !self.is_python() {
            return after.trim_start().starts_with('}');
        }
        let own = before.rsplit('\n').next().unwrap_or_default();
        !own.trim().is_empty()
            || after.lines().skip(1).find(is_code).is_none_or(|it| indentation(it) < own.len())
    }
}

fn prints(code: &str) -> bool {
    ["print", "puts", "cout"].iter().any(|it| code.contains(it))
}

fn is_code(line: &&str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Exchanges `if` with `while`, and in Python with `elif`.
pub fn change_keyword(edits: &mut Edits<'_>) {
    let Some(span) = edits.site.keyword.clone() else { return };
    let others: &[_] = match &edits.text[span.clone()] {
        "if" => edits.spelled(&["while", "elif"], &["while"]),
        _ => &["if"],
    };
    for other in others {
        edits.offer(Slip::Flow, 0.3, span.clone(), other.to_string());
    }
}

/// Moves a Python statement out of the block that it ends, or into the block before it.
pub fn change_indentation(edits: &mut Edits<'_>) {
    let (text, span) = (edits.text, edits.site.span.clone());
    let start = text[..span.start].rfind('\n').map_or(0, |it| it + 1);
    if !edits.is_python()
        || edits.site.role != Role::Statement
        || !text[start..span.start].trim().is_empty()
    {
        return;
    }

    let next = text[span.end..].lines().skip(1).find(is_code).map_or(0, indentation);
    let mut limit = usize::MAX;
    for earlier in text[..start].lines().rev().filter(is_code) {
        let depth = indentation(earlier);
        if depth < limit && depth >= next.min(span.start - start) {
            let moved = [&earlier[..depth], &text[span.clone()]].concat();
            edits.offer(Slip::Flow, 0.3, start..span.end, moved);
        }
        limit = limit.min(depth);
    }
}
