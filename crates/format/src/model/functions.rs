//! Turns a call, such as `sum(N)` or `len(S)`, into a node.

use super::bind::{Binder, joined};
use super::{Kind, Node, ROOT, Scope, members};
use crate::syntax::{At, Comparison, Expression, Form, Operator, Result};

impl Binder<'_> {
    pub fn call(&mut self, at: At, function: &str, arguments: &[Expression]) -> Result<Node> {
        let operator = match function {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            _ => Operator::Add,
        };
        match (function, arguments) {
            ("abs", [number]) => Ok(Node::new(Kind::Abs(Box::new(self.number(number)?)))),
            ("base", [numeral]) => Ok(Node::new(Kind::Base(Box::new(self.bind(numeral)?)))),
            ("rows", [holder]) => {
                let scopes = members(self.bind(holder)?.scopes).skip(1).map(|it| &self.model.scopes[it]);
                let block = scopes.filter(|it| !it.is_list).last();
                block.map(|it| it.count.clone()).ok_or_else(|| at.error(format!("{holder} has no rows: this needs a name within a `repeat`")))
            }
            ("len", [holder]) => match self.bind(holder)? {
                word if self.model.is_text(&word) && !word.slot().is_some_and(|it| self.model.has_letters_as_elements(it)) => Ok(self.model.length_node(word)),
                node => Ok(self.model.scopes[self.scope_of(holder, &node)?].count.clone()),
            },
            ("count", [holder, member]) => {
                let node = self.bind(holder)?;
                let are_elements = |text: &str| {
                    node.slot().is_some_and(|slot| {
                        let has_rows = self.model.slots[slot].scope != ROOT && !self.model.scope_of(slot).is_tests;
                        has_rows && (self.model.is_one_letter(slot) || text.chars().count() > 1)
                    })
                };
                match &member.form {
                    Form::Text(text) if self.model.is_text(&node) && !text.is_empty() && !are_elements(text) => {
                        Ok(Node::new(Kind::Count(Box::new(node), text.chars().collect())))
                    }
                    _ => {
                        let (scope, term) = (self.scope_of(holder, &node)?, self.compare(holder, Comparison::Equal, member)?);
                        Ok(self.model.fold_node(Operator::Add, scope, term))
                    }
                }
            }
            ("sum" | "min" | "max" | "gcd", [written]) => {
                let term = self.number(written)?;
                if !self.model.is_chain(term.scopes) {
                    return at.fail(format!("{written} has values of several lists: pair them with an index, as in `sum(A[i]*B[i])`"));
                }
                let scope = self.scope_of(written, &term)?;
                Ok(self.model.fold_node(operator, scope, term))
            }
            ("min" | "max" | "gcd", _) => joined(operator, arguments.iter().map(|it| self.number(it))),
            ("abs" | "base" | "len" | "rows" | "sum", _) => at.fail(format!("{function} takes one argument")),
            ("count", _) => at.fail("count takes two arguments, as in `count(S, \"#\")`"),
            _ => at.fail(format!("there is no function {function}: there are abs, min, max, gcd, len, rows, count, base and sum, and a product needs its `*`")),
        }
    }

    /// The innermost list or `repeat` that a node varies in.
    pub fn scope_of(&self, written: &Expression, node: &Node) -> Result<Scope> {
        members(node.scopes).last().filter(|&it| it != ROOT).ok_or_else(|| {
            written.at.error(format!(
                "{written} has only one value: this needs a list, or a name within a `repeat`"
            ))
        })
    }
}
