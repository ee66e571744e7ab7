//! Expressions whose names are resolved.

use super::{Mask, Model, ROOT, Scope, Slot, bit, members};
use crate::number::Number;
use crate::syntax::{Comparison, Operator, Sort};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: Kind,
    /// The slots that it reads.
    pub slots: Mask,
    /// The scopes whose current rows it depends on, with those around them.
    pub scopes: Mask,
    /// It depends on an index that runs over all that exist.
    pub has_index: bool,
}

/// A claim is 1 if it holds and 0 if it does not.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Constant(Value),
    Slot(Slot),
    /// The number of the current row in its group, from 0.
    Position(Scope),
    Index(usize),
    /// A slot's value in other rows, with an index for each of its innermost scopes.
    Element(Slot, Vec<Node>),
    /// A word, and the index of one of its letters.
    Letter(Box<[Node; 2]>),
    Length(Box<Node>),
    /// How often these letters occur in a word.
    Count(Box<Node>, Vec<char>),
    Abs(Box<Node>),
    Not(Box<Node>),
    Is(Sort, Box<Node>),
    /// The least base in which a word or a number is a numeral.
    Base(Box<Node>),
    Brackets(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    Compare(Comparison, Box<[Node; 2]>),
    Fold(Box<Fold>),
    /// Whether a value is among a slot's values in one row of a scope. The last is its cache.
    Among(Box<Node>, Slot, Scope, usize),
}

/// A sum, a minimum, a maximum or a greatest common divisor over a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub operator: Operator,
    pub scope: Scope,
    pub term: Node,
    /// `None` if a row's term may change after the row is made.
    pub cache: Option<usize>,
}

/// Where an index that runs over all that exist gets its range from.
#[derive(Clone, Debug)]
pub struct Index {
    /// The [`Kind::Element`] or [`Kind::Letter`] that uses it first, and at which of its indices.
    pub user: Node,
    pub dimension: usize,
}

impl Kind {
    pub fn parts(&self) -> &[Node] {
        match self {
            Self::Constant(_) | Self::Slot(_) | Self::Position(_) | Self::Index(_) => &[],
            Self::Element(_, indices) => indices,
            Self::Letter(parts) | Self::Binary(_, parts) | Self::Compare(_, parts) => &parts[..],
            Self::Length(part)
            | Self::Count(part, _)
            | Self::Abs(part)
            | Self::Not(part)
            | Self::Is(_, part)
            | Self::Base(part)
            | Self::Brackets(part)
            | Self::Among(part, ..) => std::slice::from_ref(part),
            Self::Fold(fold) => std::slice::from_ref(&fold.term),
        }
    }
}

/// The claim that always holds, and the count and the first index of the whole input.
impl Default for Node {
    fn default() -> Self {
        Self::int(1)
    }
}

impl Node {
    /// For a kind that depends on nothing but its parts.
    pub fn new(kind: Kind) -> Self {
        let start = (0, bit(ROOT), matches!(kind, Kind::Index(_)));
        let (slots, scopes, has_index) = kind.parts().iter().fold(start, |all, part| {
            (all.0 | part.slots, all.1 | part.scopes, all.2 || part.has_index)
        });
        Self { kind, slots, scopes, has_index }
    }

    pub fn number(number: Number) -> Self {
        Self::new(Kind::Constant(Value::Number(number)))
    }

    pub fn int(value: i64) -> Self {
        Self::number(Number::Int(value))
    }

    pub fn constant(&self) -> Option<&Number> {
        if let Kind::Constant(value) = &self.kind { value.number() } else { None }
    }

    pub fn slot(&self) -> Option<Slot> {
        if let Kind::Slot(slot) = self.kind { Some(slot) } else { None }
    }

    /// Constants are worked out at once.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let exact = left.constant().zip(right.constant()).and_then(|(a, b)| operator.apply(a, b));
        match (operator, exact.filter(Number::is_finite), right.constant().and_then(Number::int)) {
            (_, Some(number), _) => Self::number(number),
            (Operator::Add | Operator::Subtract, _, Some(0)) => left,
            _ => Self::new(Kind::Binary(operator, Box::new([left, right]))),
        }
    }

    /// All the nodes with an operator between them. Halving keeps the tree shallow.
    pub fn joined(operator: Operator, mut nodes: Vec<Self>) -> Option<Self> {
        if nodes.len() < 2 {
            return nodes.pop();
        }
        let right = nodes.split_off(nodes.len() / 2);
        Some(Self::binary(operator, Self::joined(operator, nodes)?, Self::joined(operator, right)?))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::binary(Operator::Add, self, other)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::binary(Operator::Subtract, self, other)
    }

    pub fn times(self, other: Self) -> Self {
        Self::binary(Operator::Multiply, self, other)
    }

    pub fn compare(self, comparison: Comparison, right: Self) -> Self {
        Self::new(Kind::Compare(comparison, Box::new([self, right])))
    }

    /// The claim that it holds, unless there is a condition that does not.
    pub fn only_if(self, condition: Option<&Self>) -> Self {
        match condition {
            Some(condition) => Self::binary(Operator::If, self, condition.clone()),
            None => self,
        }
    }

    /// Itself and all of its parts, the outermost first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.kind.parts().iter().flat_map(Self::all)).collect()
    }

    /// For `i`, `i + 2` or `i - 1`: the index, and what is added to it.
    pub fn as_shifted_index(&self) -> Option<(usize, i64)> {
        match &self.kind {
            Kind::Index(index) => Some((*index, 0)),
            Kind::Binary(operator @ (Operator::Add | Operator::Subtract), parts) => {
                let ((index, own), more) =
                    (parts[0].as_shifted_index()?, parts[1].constant()?.int()?);
                let apply =
                    if *operator == Operator::Add { i64::checked_add } else { i64::checked_sub };
                Some((index, apply(own, more)?))
            }
            _ => None,
        }
    }
}

impl Operator {
    /// `None` where there is no result, as for a division by zero.
    pub fn apply(self, a: &Number, b: &Number) -> Option<Number> {
        let truth = |holds: bool| Number::Int(holds.into());
        Some(match self {
            Self::If => truth(a.sign() != 0 || b.sign() == 0),
            Self::Or => truth(a.sign() != 0 || b.sign() != 0),
            Self::And => truth(a.sign() != 0 && b.sign() != 0),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a.divide(b)?,
            Self::Remainder => a.remainder(b)?,
            Self::Power => a.power(b)?,
            Self::Min => a.min(b).clone(),
            Self::Max => a.max(b).clone(),
            Self::Gcd => a.gcd(b)?,
        })
    }
}

impl Model {
    pub fn slot_node(&self, slot: Slot) -> Node {
        Node { slots: bit(slot), scopes: self.scope_of(slot).path, ..Node::new(Kind::Slot(slot)) }
    }

    /// The index of the current row.
    pub fn position_node(&self, scope: Scope) -> Node {
        let info = &self.scopes[scope];
        Node { scopes: info.path, ..Node::new(Kind::Position(scope)) }.plus(info.first.clone())
    }

    /// The scopes that an element's indices stand for, the outermost first.
    pub fn dimensions(&self, slot: Slot, indices: usize) -> impl Iterator<Item = Scope> + use<> {
        let path = self.scope_of(slot).path;
        members(path).skip(path.count_ones() as usize - indices)
    }

    pub fn element_node(&self, slot: Slot, indices: Vec<Node>) -> Node {
        let outermost = self.dimensions(slot, indices.len()).next().unwrap_or(ROOT);
        let mut node = Node::new(Kind::Element(slot, indices));
        node.slots |= bit(slot);
        node.scopes |= self.scopes[self.scopes[outermost].parent].path;
        node
    }

    pub fn fold_node(&mut self, operator: Operator, scope: Scope, term: Node) -> Node {
        let info = &self.scopes[scope];
        let scopes = term.scopes & !info.inner | self.scopes[info.parent].path;
        let first_inner = members(info.inner).flat_map(|it| &self.scopes[it].slots).min();
        let is_settled = |slot: Slot| {
            self.is_within(self.slots[slot].scope, scope) || first_inner.is_none_or(|&it| slot < it)
        };
        let is_cached = self.is_chain(term.scopes | info.path)
            && !term.has_index
            && members(term.slots).all(is_settled);
        let (slots, has_index) = (term.slots | info.count.slots, term.has_index);
        let cache = is_cached.then(|| self.new_cache());
        let kind = Kind::Fold(Box::new(Fold { operator, scope, term, cache }));
        Node { kind, slots, scopes, has_index }
    }

    pub fn new_cache(&mut self) -> usize {
        self.caches += 1;
        self.caches - 1
    }

    pub fn is_text(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Constant(value) => value.number().is_none(),
            Kind::Slot(slot) | Kind::Element(slot, _) => self.slots[*slot].is_text,
            kind => matches!(kind, Kind::Letter(_)),
        }
    }

    /// The most decimal places of a node's values, as they are made.
    pub fn places(&self, node: &Node) -> usize {
        let parts = node.kind.parts().iter().map(|part| self.places(part));
        match &node.kind {
            Kind::Constant(value) => {
                value.number().filter(|it| !it.is_integer()).map_or(0, |it| it.to_string().len())
            }
            Kind::Slot(slot) | Kind::Element(slot, _) => self.slots[*slot].made_places(),
            Kind::Binary(Operator::Power, _) => 16 * parts.sum::<usize>().min(1000),
            _ => parts.sum(),
        }
    }
}
