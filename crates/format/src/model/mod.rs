//! A format with its names resolved, ready to read and to make inputs.
//!
//! A *scope* is the whole input, a list or a `repeat`, and has *rows*. A *slot* is a name's place in
//! a scope, and has one value in each row. A *group* is the rows of a scope within one row of its parent.

mod bind;
mod functions;
mod implied;
mod layout;
mod node;
mod places;
mod properties;
mod rules;

pub use node::{Fold, Index, Kind, Node};

use crate::interval::Interval;
use crate::pattern::Pattern;
use crate::syntax::{At, Joint, Result, Source};

pub type Slot = usize;
pub type Scope = usize;

pub const ROOT: Scope = 0;
/// A set of slots or of scopes, one bit for each.
pub type Mask = u128;

pub const fn bit(member: usize) -> Mask {
    1 << member
}

pub fn members(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

/// The innermost or latest of a set of scopes.
pub fn last(mask: Mask) -> Scope {
    mask.checked_ilog2().unwrap_or(0) as usize
}

#[derive(Debug, Default)]
pub struct Model {
    pub items: Vec<Item>,
    pub slots: Vec<SlotInfo>,
    /// A scope is followed by those that lie within it.
    pub scopes: Vec<ScopeInfo>,
    pub constraints: Vec<Constraint>,
    pub properties: Vec<Property>,
    pub takings: Vec<Taking>,
    /// The text and the place of each rule, for messages.
    pub rules: Vec<(String, At)>,
    /// How many nodes keep a result between evaluations.
    pub caches: usize,
}

#[derive(Debug)]
pub enum Item {
    Line(Line),
    /// The slot holds the number of the line that a row has.
    OneOf(Slot, Vec<Line>),
    Repeat(Scope, Vec<Item>),
}

#[derive(Debug, Default)]
pub struct Line {
    pub fields: Vec<Field>,
    /// All of its slots, also those of its lists.
    pub slots: Mask,
}

#[derive(Debug)]
pub enum Field {
    Literal(String),
    Single(Slot),
    List(Scope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Word,
    /// The `i` of `repeat i from 1 to N`, which is not in the input.
    Counter,
    /// The length of a list or a `repeat` that has no count, which is not in the input either.
    Length,
    /// The choice of a `one of`.
    Choice,
}

#[derive(Debug)]
pub struct SlotInfo {
    pub name: String,
    pub at: At,
    pub scope: Scope,
    pub role: Role,
    /// It stands in only some lines of a `one of`.
    pub is_optional: bool,
    /// The slots of every line that it stands in.
    pub companions: Mask,
    /// Another word follows it, or it is in a list, in at least one of its lines.
    pub is_followed: bool,
    /// It holds text. All other slots hold numbers.
    pub is_text: bool,
    /// The least and the most decimal places.
    pub places: (usize, Option<usize>),
    pub patterns: Vec<PatternRule>,
    /// The values that it can have in any input, or for text, the lengths.
    pub range: Interval,
    /// A rule allows a length of 0 in so many words.
    pub may_be_empty: bool,
    /// A larger value makes a larger input.
    pub is_size: bool,
    /// The property that puts its numbers in order.
    pub order: Option<usize>,
    /// The constraints on it that come down to one interval for a whole group.
    pub steady: Vec<usize>,
    /// Its other constraints.
    pub varying: Vec<usize>,
}

/// A number of any decimals is made with at most this many.
const MADE_PLACES: usize = 6;

impl SlotInfo {
    /// Whether its words have no other letters, as an expression has.
    pub fn has_only_brackets(&self) -> bool {
        self.letters().all(|it| "()[]{}<>".contains(it))
    }

    /// The letters that its patterns allow, with repeats.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        let classes = self.patterns.iter().flat_map(|it| it.pattern.classes());
        classes.flat_map(|it| it.letters.iter().copied())
    }

    /// Whether a pattern such as `/[a-z]{N}/` gives the length of its words.
    pub fn has_counted_length(&self) -> bool {
        self.patterns.iter().any(|it| it.pattern.fixed_by().is_some())
    }

    /// Whether a rule can bound its value or its length.
    pub fn is_measured(&self) -> bool {
        matches!(self.role, Role::Word | Role::Length)
    }

    /// The most decimal places that a value is made with.
    pub fn made_places(&self) -> usize {
        self.places.1.unwrap_or(MADE_PLACES)
    }

    /// Whether its range is one of lengths.
    pub fn is_length(&self) -> bool {
        self.is_text || self.role == Role::Length
    }

    pub fn is_rest_of_line(&self) -> bool {
        self.patterns.iter().any(|it| it.pattern.has_space)
    }
}

#[derive(Debug)]
pub struct PatternRule {
    pub pattern: Pattern,
    /// The values of the expressions in its braces.
    pub counts: Vec<Node>,
    pub condition: Option<Node>,
    pub rule: usize,
}

#[derive(Debug, Default)]
pub struct ScopeInfo {
    pub parent: Scope,
    /// It and the scopes around it.
    pub path: Mask,
    /// It and the scopes within it.
    pub inner: Mask,
    pub is_list: bool,
    pub count: Node,
    /// The index of its first row.
    pub first: Node,
    pub counter: Option<Slot>,
    pub length: Option<Slot>,
    /// The line that ends it.
    pub until: Option<String>,
    /// Its own slots that are words of the input.
    pub slots: Vec<Slot>,
    /// All of its own slots.
    pub own: Mask,
    /// Each row is one test.
    pub is_tests: bool,
}

/// A claim that must hold for every combination of rows of its node's scopes.
#[derive(Clone, Debug, Default)]
pub struct Constraint {
    pub node: Node,
    /// The indices that run over all that exist.
    pub indices: Vec<Index>,
    /// It makes no claim unless these slots are present too.
    pub guards: Mask,
    /// It follows from other rules, and is only there to steer generation.
    pub is_implied: bool,
    pub rule: usize,
}

#[derive(Debug)]
pub struct Property {
    pub joint: Joint,
    pub subjects: Vec<Node>,
    /// The subjects' slots, or none if one of them is no plain name.
    pub slots: Vec<Slot>,
    /// Its values come from the rows of `scope` within one row of `within`.
    pub scope: Scope,
    pub within: Scope,
    pub condition: Option<Node>,
    /// The least and the greatest vertex, or member of a permutation.
    pub bounds: Option<[Node; 2]>,
    pub rule: usize,
}

/// Each value of `taker` uses up an equal, earlier one of `holder`, within one row of `within`.
#[derive(Debug)]
pub struct Taking {
    pub taker: Slot,
    pub holder: Slot,
    pub within: Scope,
    pub rule: usize,
}

impl Property {
    pub fn forbids_repeats(&self) -> bool {
        use Joint::{DirectedSimple, Distinct, DistinctOverall, Permutation, Simple};
        matches!(self.joint, Distinct | DistinctOverall | Permutation | Simple | DirectedSimple)
    }
}

impl Model {
    /// It has no ranges, so it can check the rules on a finished table and no more.
    pub fn for_checking(source: &Source, is_draft: bool) -> Result<Self> {
        let mut model = Self::default();
        model.lay_out(source)?;
        model.add_rules(&source.rules)?;
        model.add_implied(is_draft)?;
        Ok(model)
    }

    /// Whether `scope` is `outer` or lies within it.
    pub fn is_within(&self, scope: Scope, outer: Scope) -> bool {
        self.scopes[outer].inner & bit(scope) != 0
    }

    /// Whether each of these scopes lies within the one before.
    pub fn is_chain(&self, scopes: Mask) -> bool {
        scopes & !self.scopes[last(scopes)].path == 0
    }

    pub fn scope_of(&self, slot: Slot) -> &ScopeInfo {
        &self.scopes[self.slots[slot].scope]
    }

    /// The scopes around a slot's own scope.
    pub fn around(&self, slot: Slot) -> Mask {
        self.scopes[self.scope_of(slot).parent].path
    }

    pub fn slots_where(
        &self,
        is_wanted: fn(&SlotInfo) -> bool,
    ) -> impl Iterator<Item = (Slot, &SlotInfo)> {
        self.slots.iter().enumerate().filter(move |it| is_wanted(it.1))
    }

    /// The slots that the count of any list, `repeat` or pattern depends on.
    pub fn counts(&self) -> Mask {
        let lengths = self.slots.iter().flat_map(|it| &it.patterns).flat_map(|it| &it.counts);
        self.scopes.iter().map(|it| &it.count).chain(lengths).fold(0, |all, it| all | it.slots)
    }

    /// The slots that the counts of these scopes depend on.
    pub fn counted_by(&self, scopes: Mask) -> Mask {
        members(scopes).fold(0, |slots, scope| slots | self.scopes[scope].count.slots)
    }

    /// A slot as a rule would name its size.
    pub fn measure_of(&self, slot: Slot) -> String {
        let info = &self.slots[slot];
        match info.role {
            Role::Word if !info.is_text && info.range.low.sign() < 0 => format!("|{}|", info.name),
            Role::Word if info.is_text => format!("len({})", info.name),
            _ => info.name.clone(),
        }
    }
}
