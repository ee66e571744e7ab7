//! Recipes make valid inputs at any scale, and their worst cases really slow down what they name.

use crate::{format, numbers};
use std::collections::HashSet;
use std::convert::Infallible;
use twinfall_core::choice::Choices;
use twinfall_format::{Copies, Format, Recipe, Recipes, Scale};

fn named(recipes: &Recipes<'_>, words: &str) -> Recipe {
    let found = recipes.sweep(1).into_iter().find(|it| recipes.describe(it).contains(words));
    found.unwrap_or_else(|| panic!("no recipe has {words:?}"))
}

/// The numbers of the first recipe whose description has these words, at the limits.
fn made(text: &str, words: &str) -> Vec<i64> {
    let format = format(text);
    let recipes = Recipes::new(&format, &[]);
    let input = recipes.make(&named(&recipes, words), Scale::Part(1.0)).unwrap();
    assert_eq!(format.validate(&input).err(), None);
    numbers(str::from_utf8(&input).unwrap())
}

#[test]
fn nearly_all_recipes_of_the_examples_make_valid_inputs() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/formats");
    let files = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for path in files.filter(|it| it.extension().unwrap() == "format") {
        let format = Format::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let (recipes, choices) = (Recipes::new(&format, &[1009]), &mut Choices::seeded(1, 0));
        let (plain, mut all) = (recipes.plain(1), recipes.sweep(1));
        all.extend((0..30).map(|_| recipes.vary(&plain, choices)));
        let mut made = 0;
        for (recipe, scale) in all.iter().zip([Scale::Specimen, Scale::Part(0.001)].iter().cycle())
        {
            if let Some(input) = recipes.make(recipe, *scale) {
                assert_eq!(
                    format.validate(&input).err(),
                    None,
                    "{path:?}: {}",
                    recipes.describe(recipe)
                );
                made += 1;
            }
        }
        assert!(10 * made >= 9 * all.len(), "{path:?}: {made} of {}", all.len());
    }
}

#[test]
fn sizes_divide_a_shared_bound_and_keep_their_proportions_at_any_scale() {
    let format =
        format("T;repeat T:;  N;  A[N];1 <= T <= 1000;1 <= N <= 8000;A == 1;sum(N) <= 8000");
    let recipes = Recipes::new(&format, &[]);
    let sizes = |recipe: &Recipe, part| {
        numbers(str::from_utf8(&recipes.make(recipe, Scale::Part(part)).unwrap()).unwrap())[..2]
            .to_vec()
    };
    let (one, many) = (recipes.plain(1), named(&recipes, "T is at its greatest"));
    assert_eq!([sizes(&one, 1.0), sizes(&one, 0.25)], [[1, 8000], [1, 2000]]);
    // An early test may take twice its share.
    assert_eq!([sizes(&many, 1.0), sizes(&many, 0.25)], [[1000, 16], [250, 16]]);
    assert_eq!([&one, &many].map(|it| recipes.scaled_quantity(it).unwrap().name), ["N", "T"]);
}

#[test]
fn a_value_is_scaled_where_no_size_is_large() {
    let format = format("N;2 <= N <= 10^12");
    let recipes = Recipes::new(&format, &[]);
    let prime = named(&recipes, "prime");
    let made = [1.0, 1e-9].map(|part| recipes.make(&prime, Scale::Part(part)).unwrap());
    assert_eq!(made, [&b"999999999989\n"[..], b"997\n"]);
}

#[test]
fn simplifying_keeps_only_the_shapes_that_matter() {
    let format = format("N;A[N];B[N];2 <= N <= 50;1 <= A, B <= 10^6");
    let recipes = Recipes::new(&format, &[]);
    let both = named(&recipes, "A is sorted; B is sorted");
    let is_sorted = |recipe: &Recipe| {
        let input = recipes.make(recipe, Scale::Part(1.0)).unwrap();
        Ok::<_, Infallible>(numbers(str::from_utf8(&input).unwrap())[51..].is_sorted())
    };
    assert_eq!(recipes.describe(&recipes.simplify(&both, is_sorted).unwrap()), "B is sorted");
}

#[test]
fn recipes_have_the_shapes_of_random_cases() {
    let graph = "repeat 60:;  u v;1 <= u, v <= 40;(u, v) is simple";
    assert!(made(graph, "is bipartite").chunks(2).all(|edge| edge[0] <= 20 && edge[1] > 20));
    let list = made("A[50];1 <= A <= 10^9", "is an arithmetic progression");
    assert!(list[0] < list[1] && list.windows(2).all(|it| it[1] - it[0] == list[1] - list[0]));
    let points = made("repeat 9:;  x y;-99 <= x, y <= 99", "is always in a corner");
    assert!(points.iter().all(|it| it.abs() == 99));
}

/// Counts the elements that Hoare's quicksort visits.
fn sort(values: &mut [i64], pivot_of: fn(&[i64]) -> i64) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let (pivot, mut left, mut right) = (pivot_of(values), 0, values.len());
    while left < right {
        left += values[left..].iter().take_while(|&&it| it < pivot).count();
        right -= values[..right].iter().rev().take_while(|&&it| it > pivot).count();
        if left < right {
            values.swap(left, right - 1);
            (left, right) = (left + 1, right - 1);
        }
    }
    values.len() + sort(&mut values[..right], pivot_of) + sort(&mut values[left..], pivot_of)
}

#[test]
fn orders_make_quicksorts_quadratic() {
    let median = |it: &[i64]| {
        let mut three = [it[0], it[(it.len() - 1) / 2], it[it.len() - 1]];
        three.sort_unstable();
        three[1]
    };
    type Pivot = fn(&[i64]) -> i64;
    let pivots: [(_, Pivot); 3] = [
        ("the middle element", |it| it[(it.len() - 1) / 2]),
        ("the later middle element", |it| it[it.len() / 2]),
        ("the median of three", median),
    ];
    for (words, pivot_of) in pivots {
        let work =
            |words| sort(&mut made("N;A[N];1 <= N <= 1000;1 <= A <= 10^9", words)[1..], pivot_of);
        assert!(work(words) > 200_000 && work("shuffled") < 20_000, "{words}: {}", work(words));
    }
}

#[test]
fn keys_collide() {
    let keys = |words| made("N;A[N];1 <= N <= 4000;1 <= A <= 10^9", words).split_off(1);
    let buckets = keys("libstdc++");
    assert!(
        buckets.iter().all(|it| it % 5087 == 0) && HashSet::<_>::from_iter(&buckets).len() == 4000
    );
    assert!(keys("Java").iter().all(|it| (it ^ it >> 16) & 0xFFFF == 0));

    // A table of its final size. CPython shifts the key before each jump, and PyPy after it.
    for (words, first_shift) in [("Python dict", 5), ("PyPy", 0)] {
        let (mut table, mut probes) = (vec![0; 8192], 0);
        for key in keys(words) {
            let (mut slot, mut perturb) = (key % 8192, key >> first_shift);
            while ![0, key].contains(&table[slot as usize]) {
                (slot, probes) = ((5 * slot + perturb + 1) % 8192, probes + 1);
                perturb >>= 5;
            }
            table[slot as usize] = key;
        }
        assert!(probes >= 2000 * 2000, "{words}: {probes}");
    }
}

#[test]
fn prefix_sums_collide_in_one_test_of_the_greatest_size() {
    let text = "T;repeat T:;  N;  A[N];1 <= T <= 10^4;1 <= N <= 200000;-10^9 <= A <= 10^9;sum(N) <= 200000";
    let input = made(text, "prefix sums");
    assert!(input[..2] == [1, 200_000] && input[2..] == [172_933; 200_000]);
}

#[test]
fn a_recipe_of_several_tests_drops_to_one_and_keeps_its_shapes() {
    let format = format("T;repeat T:;  N;  A[N];1 <= T, N, A <= 100;sum(N) <= 100");
    let (recipes, choices) = (Recipes::new(&format, &[]), &mut Choices::seeded(1, 0));
    let (ten, sorted) = (named(&recipes, "T is 10"), named(&recipes, "A is sorted"));
    let mut crossed = (0..99).map(|_| recipes.cross([&ten, &sorted], choices));
    let both = crossed.find(|it| recipes.describe(it) == "T is 10; A is sorted").unwrap();
    assert_eq!(recipes.with_one_test(&both), sorted);
}

#[test]
fn a_start_and_a_goal_are_put_in_opposite_corners() {
    let text = "H W;a b c d;1 <= H, W <= 50;1 <= a, c <= H;1 <= b, d <= W";
    assert_eq!(made(text, "a is at its least"), [50, 50, 1, 1, 50, 50]);
}

fn copies(sample: &str, is_valid: impl Fn(&str) -> bool) -> Vec<String> {
    let is_valid = |input: &[u8]| Ok::<_, Infallible>(is_valid(str::from_utf8(input).unwrap()));
    let inputs = Copies::of(sample.as_bytes()).unwrap().largest(is_valid).unwrap();
    inputs.into_iter().map(|it| String::from_utf8(it).unwrap()).collect()
}

#[test]
fn each_copy_of_a_sample_has_its_own_words_as_far_as_the_validator_allows() {
    let rows = |input: &str| input.lines().count() - 1;
    let sample = "2 7\n+Al é\n-Al +bo\n";
    assert_eq!(copies(sample, |it| rows(it) <= 4), ["4 7\n+Al é\n-Al +bo\n+Ac é\n-Ac +ad\n"]);

    let different = |input: &str| HashSet::<_>::from_iter(input.lines().skip(1)).len();
    let both = copies(sample, |it| rows(it) <= 3000 && different(it) <= 250);
    let sizes = Vec::from_iter(both.iter().map(|it| (rows(it), different(it))));
    assert_eq!(sizes, [(200, 200), (3000, 200)]);

    let has_keywords = |input: &str| input.lines().skip(1).all(|it| it.starts_with("add"));
    let kept = copies("1\nadd 5\n", |it| rows(it) <= 2 && has_keywords(it));
    assert_eq!(kept, ["2\nadd 5\nadd 5\n"]);
}

#[test]
fn a_sample_is_not_copied_without_a_count_of_its_rows_or_a_limit_on_that() {
    for sample in ["", "\n", "0\n", "5\n1 2 3 4 5\n", "abc\ndef\n"] {
        assert!(Copies::of(sample.as_bytes()).is_none(), "{sample}");
    }
    assert_eq!(copies(&format!("1\n{}\n", "7".repeat(999)), |_| true), [""; 0]);
}

#[test]
fn words_collide_in_java() {
    let format = format("N;repeat N:;  S;1 <= N <= 200;S is /[A-Za-z]{20}/");
    let recipes = Recipes::new(&format, &[]);
    let input = recipes.make(&named(&recipes, "Java"), Scale::Part(1.0)).unwrap();
    let words = HashSet::<_>::from_iter(str::from_utf8(&input).unwrap().lines().skip(1));
    let hash = |word: &&str| {
        word.bytes().fold(0i32, |hash, it| hash.wrapping_mul(31).wrapping_add(it.into()))
    };
    assert_eq!((words.len(), HashSet::<_>::from_iter(words.iter().map(hash)).len()), (200, 1));
}

/// Counts the edges that a search from the first vertex relaxes. It takes the next vertex from a queue
/// that holds none twice, or else from a heap whose stale entries it does not skip.
fn relaxations(words: &str, has_heap: bool) -> usize {
    let text = "N M;repeat M:;  u v w;2 <= N <= 1000;1 <= M <= 2000;1 <= u, v <= N;1 <= w <= 10^9;(u, v) is connected, simple";
    let (mut edges, mut distances) = (vec![Vec::new(); 1001], vec![i64::MAX; 1001]);
    for edge in made(text, words)[2..].chunks(3) {
        edges[edge[0] as usize].push((edge[1] as usize, edge[2]));
        edges[edge[1] as usize].push((edge[0] as usize, edge[2]));
    }
    let (mut waiting, mut work) = (vec![(0, 1)], 0);
    distances[1] = 0;
    while let Some(next) = (0..waiting.len()).min_by_key(|&it| has_heap.then(|| waiting[it].0)) {
        let from = waiting.remove(next).1;
        for &(to, weight) in &edges[from] {
            work += 1;
            if distances[from] + weight < distances[to] {
                distances[to] = distances[from] + weight;
                if has_heap || waiting.iter().all(|it| it.1 != to) {
                    waiting.push((distances[to], to));
                }
            }
        }
    }
    work
}

#[test]
fn graphs_make_shortest_paths_quadratic() {
    for (words, has_heap) in [("longer way from its start", false), ("stale entries", true)] {
        let [worst, plain] = [words, "is a star"].map(|it| relaxations(it, has_heap));
        assert!(worst > 200_000 && plain < 20_000, "{words}: {worst}, {plain}");
    }
}
