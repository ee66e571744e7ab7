//! Problems of the shrinking challenge (github.com/jlink/shrinking-challenge), written from their
//! descriptions. Each has one property and two generators: twinfall's and proptest's.

use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::HashSet;
use std::fmt::Debug;
use twinfall::Choices;

pub struct Challenge<T> {
    pub name: &'static str,
    pub generate: fn(&mut Choices<'_>) -> T,
    pub strategy: BoxedStrategy<T>,
    pub is_valid: fn(&T) -> bool,
    pub holds: fn(&T) -> bool,
    /// Whether a `Debug` text is the stated minimum.
    pub is_minimum: fn(&str) -> bool,
}

pub trait Visitor {
    fn visit<T: Debug + Clone + 'static>(&mut self, challenge: Challenge<T>);
}

#[derive(Clone, Debug)]
enum Term {
    Int(i32),
    Add(Box<Term>, Box<Term>),
    Div(Box<Term>, Box<Term>),
}

fn term(choices: &mut Choices<'_>, depth: u32) -> Term {
    choices.nested(|choices| {
        let kind = if depth == 0 { choices.pick(&[0]) } else { choices.pick(&[0, 1, 2]) };
        let mut inner = || Box::new(term(choices, depth - 1));
        match kind {
            0 => Term::Int(choices.int(..)),
            1 => Term::Add(inner(), inner()),
            _ => Term::Div(inner(), inner()),
        }
    })
}

impl Term {
    fn has_no_literal_zero_divisor(&self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Div(_, divisor) if matches!(**divisor, Self::Int(0)) => false,
            Self::Add(a, b) | Self::Div(a, b) => {
                a.has_no_literal_zero_divisor() && b.has_no_literal_zero_divisor()
            }
        }
    }

    fn value(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some((*value).into()),
            Self::Add(a, b) => Some(a.value()? + b.value()?),
            Self::Div(a, b) => a.value()?.checked_div(b.value()?),
        }
    }
}

fn sum(values: &[i16]) -> i16 {
    values.iter().fold(0, |sum, value| sum.wrapping_add(*value))
}

fn distinct<'a>(values: impl IntoIterator<Item = &'a i64>) -> usize {
    HashSet::<_>::from_iter(values).len()
}

pub fn visit_all(visitor: &mut impl Visitor) {
    let list = |choices: &mut Choices<'_>| choices.vec(0..100, |it| it.int::<i64>(..));
    let lists = || vec(any::<i64>(), 0..100);
    visitor.visit(Challenge {
        name: "reverse",
        generate: list,
        strategy: lists().boxed(),
        is_valid: |_| true,
        holds: |list| list.iter().eq(list.iter().rev()),
        is_minimum: |text| text == "[0, 1]" || text == "[1, 0]",
    });
    visitor.visit(Challenge {
        name: "bound5",
        generate: |choices| [(); 5].map(|()| choices.vec(0..10, |it| it.int::<i16>(..))),
        strategy: proptest::array::uniform5(vec(any::<i16>(), 0..10)).boxed(),
        is_valid: |lists| lists.iter().all(|list| sum(list) < 256),
        holds: |lists| sum(&lists.concat()) < 5 * 256,
        is_minimum: |text| {
            text.contains("[-32768]") && text.contains("[-1]") && text.matches("[]").count() == 3
        },
    });
    visitor.visit(Challenge {
        name: "large union list",
        generate: |choices| choices.vec(0..20, |it| it.vec(0..20, |it| it.int::<i64>(..))),
        strategy: vec(vec(any::<i64>(), 0..20), 0..20).boxed(),
        is_valid: |_| true,
        holds: |lists| distinct(lists.iter().flatten()) <= 4,
        is_minimum: |text| text == "[[0, 1, -1, 2, -2]]",
    });
    visitor.visit(Challenge {
        name: "length list",
        generate: |choices| {
            let length = choices.int(1..=100);
            choices.vec(length..=length, |it| it.int(0..=1000))
        },
        strategy: (1..=100usize).prop_flat_map(|length| vec(0..=1000, length)).boxed(),
        is_valid: |_| true,
        holds: |list| list.iter().all(|&value| value < 900),
        is_minimum: |text| text == "[900]",
    });
    visitor.visit(Challenge {
        name: "nested lists",
        generate: |choices| choices.vec(0..20, |it| it.vec(0..20, |it| it.int::<i64>(..))),
        strategy: vec(vec(any::<i64>(), 0..20), 0..20).boxed(),
        is_valid: |_| true,
        holds: |lists| lists.iter().map(Vec::len).sum::<usize>() <= 10,
        is_minimum: |text| text == format!("{:?}", [[0; 11]]),
    });
    visitor.visit(Challenge {
        name: "distinct",
        generate: list,
        strategy: lists().boxed(),
        is_valid: |_| true,
        holds: |list| distinct(list) < 3,
        is_minimum: |text| text == "[0, 1, -1]" || text == "[0, 1, 2]",
    });
    // The range is small, or proptest's uniform integers would almost never repeat.
    visitor.visit(Challenge {
        name: "deletion",
        generate: |choices| {
            (choices.vec(1..100, |it| it.int(-100..=100)), choices.int(0..100usize))
        },
        strategy: (vec(-100..=100, 1..100), 0..100usize).boxed(),
        is_valid: |(list, at)| *at < list.len(),
        holds: |(list, at)| list.iter().filter(|&value| *value == list[*at]).count() == 1,
        is_minimum: |text| text == "([0, 0], 0)",
    });
    visitor.visit(Challenge {
        name: "coupling",
        generate: |choices| choices.vec(0..100, |it| it.int(0..=10usize)),
        strategy: vec(0..=10usize, 0..100).boxed(),
        is_valid: |list| list.iter().all(|&value| value < list.len()),
        holds: |list| list.iter().enumerate().all(|(at, &value)| value == at || list[value] != at),
        is_minimum: |text| text == "[1, 0]",
    });
    type Pair = (u32, u32);
    let mut difference = |name, holds: fn(&Pair) -> bool, is_minimum| {
        // The range is small, or proptest would almost never find a failure.
        let generate = |choices: &mut Choices<'_>| (choices.int(1..=1000), choices.int(1..=1000));
        let strategy = (1..=1000u32, 1..=1000u32).boxed();
        visitor.visit(Challenge {
            name,
            generate,
            strategy,
            is_valid: |_| true,
            holds,
            is_minimum,
        });
    };
    difference("difference is not zero", |&(a, b)| a < 10 || a != b, |text| text == "(10, 10)");
    difference(
        "difference is not small",
        |&(a, b)| a < 10 || !(1..=4).contains(&a.abs_diff(b)),
        |text| text == "(10, 6)",
    );
    difference(
        "difference is not one",
        |&(a, b)| a < 10 || a.abs_diff(b) != 1,
        |text| text == "(10, 9)",
    );
    // The challenge states no minimum. This is the smallest term, with the simplest numbers.
    visitor.visit(Challenge {
        name: "calculator",
        generate: |choices| term(choices, 5),
        strategy: (any::<i32>().prop_map(Term::Int))
            .prop_recursive(5, 32, 2, |inner| {
                let pair = (inner.clone().prop_map(Box::new), inner.prop_map(Box::new));
                prop_oneof![
                    pair.clone().prop_map(|(a, b)| Term::Add(a, b)),
                    pair.prop_map(|(a, b)| Term::Div(a, b))
                ]
            })
            .boxed(),
        is_valid: Term::has_no_literal_zero_divisor,
        holds: |term| term.value().is_some(),
        is_minimum: |text| text == "Div(Int(0), Add(Int(0), Int(0)))",
    });
}
