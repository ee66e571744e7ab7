//! Gives twinfall, proptest and bolero the same bugs and the same time, on one thread.
//!
//! `cargo bench --bench library -- [NAME...]` runs the bugs whose names contain one of the words.
//! bolero prints each failure to standard error.

mod bugs;
mod inputs;

use inputs::{Input, Size};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use std::borrow::Borrow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use twinfall::Cases;

const TIME: Duration = Duration::from_secs(1);
const RUNS: u64 = 5;
const TOOLS: [&str; 3] = ["twinfall", "proptest", "bolero"];

/// The time to the first failure, and the size of the smallest failing case that the tool has run.
type Found = Option<(Duration, Size)>;

/// `tool` is given the property.
fn observe<T: Input + Borrow<B>, B: ?Sized + 'static>(
    holds: fn(&B) -> bool,
    tool: impl FnOnce(Arc<dyn Fn(&T) -> bool + Send + Sync>),
) -> Found {
    let (found, started) = (Arc::new(Mutex::new(None)), Instant::now());
    let shared = Arc::clone(&found);
    tool(Arc::new(move |input| {
        let holds = holds(input.borrow());
        if !holds {
            let found: &mut Found = &mut shared.lock().unwrap();
            let (_, size) = found.get_or_insert((started.elapsed(), input.size()));
            *size = input.size().min(*size);
        }
        holds
    }));
    *found.lock().unwrap()
}

fn run<T: Input + Borrow<B>, B: ?Sized + 'static>(holds: fn(&B) -> bool, seed: u64) -> [Found; 3] {
    let folder = tempfile::tempdir().unwrap();
    let twinfall = observe::<T, B>(holds, |holds| {
        let test = Cases::new("bug", T::draw).check(move |it| holds(it));
        drop(test.folder(&folder).seed(seed).jobs(1).time(TIME).try_run());
    });
    let proptest = observe::<T, B>(holds, |holds| {
        // proptest's runner has no time limit, so this repeats its loop with a deadline.
        let config = Config {
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 20_000,
            ..Config::default()
        };
        let (mut runner, strategy, started) =
            (TestRunner::new(config), proptest::arbitrary::any::<T>(), Instant::now());
        let test = |it: T| if holds(&it) { Ok(()) } else { Err(TestCaseError::fail("")) };
        let mut trees = std::iter::repeat_with(|| strategy.new_tree(&mut runner).unwrap());
        let failing = trees
            .by_ref()
            .take_while(|_| started.elapsed() < TIME)
            .find(|it| !holds(&it.current()));
        failing.into_iter().for_each(|tree| drop(runner.run_one(tree, test)));
    });
    let bolero = observe::<T, B>(holds, |holds| {
        let holds = AssertUnwindSafe(holds);
        let check = || {
            bolero::check!()
                .with_type::<T>()
                .with_iterations(usize::MAX)
                .with_test_time(TIME)
                .for_each(|it: &T| (*holds)(it));
        };
        drop(panic::catch_unwind(AssertUnwindSafe(check)));
    });
    [twinfall, proptest, bolero]
}

macro_rules! bugs {
    ($($name:ident: $type:ty),*) => {
        [$((stringify!($name), (|seed| run::<$type, _>(bugs::$name, seed)) as fn(u64) -> [Found; 3])),*]
    };
}

/// A seed on which the bug was not found counts as the worst result.
fn median<T: Ord + Copy>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values = Vec::from_iter(values);
    values.sort_by_key(|it| (it.is_none(), *it));
    values.get(values.len() / 2).copied()?
}

fn main() {
    use bugs::Operation;
    let all = bugs!(
        carry_into_full_limb: (Vec<u64>, Vec<u64>), short_borrow: (Vec<u64>, u64), middle_product: (u64, u64),
        varint_length: u64, narrow_form: i64, bit_length: u128, float_fits: f64,
        hash_padding: Vec<u8>, lane_counter: Vec<u8>, late_remainder: Vec<u8>, length_prefix: Vec<u8>,
        last_word_mask: Vec<bool>,
        cut_in_a_letter: String, lower_case_length: String, utf16_length: String, line_breaks: String,
        ring_growth: Vec<Operation>, spilled_vector: Vec<Operation>, no_tombstone: Vec<Operation>,
        undo_history: Vec<Operation>
    );
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let mut rows = Vec::new();
    println!("| Bug | {} |\n|---|---|---|---|", TOOLS.join(" | "));
    for (name, run) in
        all.iter().filter(|it| words.is_empty() || words.iter().any(|word| it.0.contains(word)))
    {
        let runs = Vec::from_iter((1..=RUNS).map(run));
        let row = [0, 1, 2].map(|tool| {
            let own = runs.iter().map(|it| it[tool]);
            let medians = median(own.clone().map(|it| Some(it?.0)))
                .zip(median(own.clone().flatten().map(|it| Some(it.1))));
            (own.flatten().count(), medians)
        });
        let cell = |(count, medians): (usize, Found)| match medians {
            Some((time, (items, bits))) => {
                format!("{count}/{RUNS}, {:.2} ms, {items}+{bits}", time.as_secs_f64() * 1e3)
            }
            None => format!("{count}/{RUNS}"),
        };
        println!("| `{name}` | {} |", row.map(cell).join(" | "));
        rows.push(row);
    }
    println!();
    for (number, tool) in TOOLS.iter().enumerate() {
        let found = |least| rows.iter().filter(|it| it[number].0 >= least).count();
        print!("{tool} finds {} in every run, and {} in any.", found(RUNS as usize), found(1));
        let both = Vec::from_iter(rows.iter().filter_map(|it| it[0].1.zip(it[number].1)));
        let [own, other] = [
            median(both.iter().map(|it| Some(it.0.0))),
            median(both.iter().map(|it| Some(it.1.0))),
        ];
        let sizes = |order| both.iter().filter(|it| it.0.1.cmp(&it.1.1) == order).count();
        match own.zip(other).filter(|_| number > 0) {
            Some((own, other)) => println!(
                " On the {} that both mostly find, its median is {other:.2?} against twinfall's {own:.2?}. twinfall's case is smaller in {}, and larger in {}.",
                both.len(),
                sizes(std::cmp::Ordering::Less),
                sizes(std::cmp::Ordering::Greater)
            ),
            None => println!(),
        }
    }
}
