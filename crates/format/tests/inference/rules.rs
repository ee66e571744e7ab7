//! Inputs whose values must keep a promise.

use super::*;
use std::collections::{BTreeMap, BTreeSet};

fn sorted(values: &[i64]) -> Vec<i64> {
    let mut values = values.to_vec();
    values.sort();
    values
}

fn are_distinct<T: Ord>(values: &[T]) -> bool {
    BTreeSet::from_iter(values).len() == values.len()
}

/// The first two numbers of an edge are its ends.
fn is_connected(n: i64, edges: &[Vec<i64>]) -> bool {
    let mut seen = BTreeSet::from([1]);
    for _ in 0..n {
        for edge in edges {
            if seen.contains(&edge[0]) || seen.contains(&edge[1]) {
                seen.extend(&edge[..2]);
            }
        }
    }
    seen.into_iter().eq(1..=n)
}

/// The largest degree in a tree. With the bug, it is never more than that of a path.
fn largest_degree(input: &mut Words<'_>, bug: bool) -> Option<String> {
    let n = input.int()?;
    let ends = input.ints(2 * n - 2)?;
    let degree = (1..=n).map(|vertex| ends.iter().filter(|&&it| it == vertex).count()).max()?;
    answer([if bug { degree.min(2) } else { degree }])
}

/// How many pairs of the values add up to `target`.
fn pairs_with_sum(values: &[i64], target: i64) -> usize {
    let with_earlier =
        |at: usize| values[..at].iter().filter(|&it| it + values[at] == target).count();
    (0..values.len()).map(with_earlier).sum()
}

#[test]
fn a_grid_with_one_start() {
    Problem {
        generate: |random, out| {
            let (height, width) = (random.int(15, 20), random.int(15, 20));
            let mut cells = random.letters(height * width, "...#").into_bytes();
            cells[random.int(0, height * width - 1) as usize] = b'S';
            out.row([height, width]);
            cells.chunks(width as usize).for_each(|row| out.row(str::from_utf8(row)));
        },
        solve: |input, bug| {
            let mut cells = BTreeMap::new();
            for y in 0..input.ints(2)?[0] {
                cells.extend((0..).zip(input.word()?.chars()).map(|(x, cell)| ((y, x), cell)));
            }
            let mut reached: Vec<_> = cells.keys().copied().filter(|at| cells[at] == 'S').collect();
            if reached.is_empty() {
                reached.push((0, 0));
            }
            let mut done = 0;
            while let Some(&(y, x)) = reached.get(done) {
                let steps = [(y + 1, x), (y, x + 1), (y, x - 1), (y - 1, x)];
                let steps = steps.into_iter().take(4 - usize::from(bug));
                reached.extend(steps.filter(|at| cells.remove(at) == Some('.')));
                done += 1;
            }
            answer([done])
        },
        validate: |lines| {
            let [height, width] = lines.two(1, 20);
            let rows: Vec<_> = (0..height).map(|_| lines.line()).collect();
            lines.require(rows.iter().all(|row| row.len() as i64 == width));
            lines.require(rows.concat().replace(['#', '.'], "") == "S");
        },
        minimum: "2 1/./S",
    }
    .shrinks();
}

#[test]
fn a_tree() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(100, 130));
            random.tree(n).into_iter().for_each(|edge| out.row(edge));
        },
        solve: largest_degree,
        validate: |lines| {
            let n = lines.one(1, 130);
            let edges = lines.rows(n - 1, 2, 1, n);
            lines.require(is_connected(n, &edges));
        },
        minimum: "4/1 2/1 3/1 4",
    }
    .shrinks();
}

#[test]
fn a_weighted_graph_with_queries() {
    Problem {
        generate: |random, out| {
            let (n, m) = (random.int(15, 25), random.int(50, 70));
            let mut edges: BTreeSet<_> = (2..=n).map(|v| vec![random.int(1, v - 1), v]).collect();
            while edges.len() < m as usize {
                edges.insert(sorted(&random.pair(n)));
            }
            let names = random.shuffled(1..=n);
            out.row([n, m]);
            for edge in random.shuffled(edges) {
                out.row(
                    edge.iter().map(|&end| names[end as usize - 1]).chain([random.int(1, 100)]),
                );
            }
            for _ in 0..out.count(random.int(10, 20)) {
                out.row(random.pair(n));
            }
        },
        solve: |input, bug| {
            let m = input.ints(2)?[1];
            let edges = input.ints(3 * m)?;
            // A negative weight would keep the search from ending.
            if edges.chunks(3).any(|edge| edge[2] < 0) {
                return None;
            }
            answer(input.each(|input| {
                let (from, goal) = (input.int()?, input.int()?);
                let (mut distances, mut queue) = (BTreeMap::from([(from, 0)]), vec![from]);
                while !queue.is_empty() {
                    let at = queue.remove(0);
                    for edge in edges.chunks(3).filter(|edge| edge[0] == at || edge[1] == at) {
                        let (to, distance) = (edge[0] + edge[1] - at, distances[&at] + edge[2]);
                        if distances.get(&to).is_none_or(|&known| !bug && distance < known) {
                            distances.insert(to, distance);
                            queue.push(to);
                        }
                    }
                }
                Some(distances.get(&goal).map_or("None".into(), i64::to_string))
            })?)
        },
        validate: |lines| {
            let [n, m] = lines.two(1, 70);
            let edges: Vec<_> =
                lines.rows(m, 3, 1, 100).iter().map(|it| sorted(&it[..2])).collect();
            lines.require(edges.iter().all(|ends| ends[0] != ends[1] && ends[1] <= n));
            lines.require(is_connected(n, &edges) && are_distinct(&edges));
            for _ in 0..lines.one(1, 20) {
                let [from, goal] = lines.two(1, n);
                lines.require(from != goal);
            }
        },
        minimum: "3 3/1 2 3/1 3 1/2 3 1/1/1 2",
    }
    .shrinks();
}

#[test]
fn a_permutation() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(200, 250));
            out.row(random.shuffled(1..=n));
        },
        solve: |input, bug| {
            let images = [vec![0], input.list()?].concat();
            let mut in_short_cycles = 0;
            for start in 0..images.len() {
                let mut at = start;
                for _ in 0..3 - u8::from(bug) {
                    at = usize::try_from(*images.get(at)?).ok()?;
                    if at == start {
                        in_short_cycles += 1;
                        break;
                    }
                }
            }
            answer([in_short_cycles])
        },
        validate: |lines| {
            let n = lines.one(1, 250);
            let images = lines.row(n, 1, n);
            lines.require(are_distinct(&images));
        },
        minimum: "3/2 3 1",
    }
    .shrinks();
}

#[test]
fn windows_stay_within_the_array() {
    Problem {
        generate: |random, out| {
            let (n, queries) = (random.int(60, 70), random.int(20, 30));
            out.row([n, queries]);
            out.row(random.ints(n, 1, 99));
            for _ in 0..queries {
                let skipped = random.int(0, n - 1);
                out.row([skipped, random.int(1, n - skipped)]);
            }
        },
        solve: |input, bug| {
            let (n, queries) = (input.int()?, input.int()?);
            let values = input.ints(n)?;
            answer(input.ints(2 * queries)?.chunks(2).map(|query| {
                let window = values.iter().skip(query[0] as usize).take(query[1] as usize);
                window.sum::<i64>() + i64::from(bug && query[0] > 0 && query[1] > 2)
            }))
        },
        validate: |lines| {
            let [n, queries] = lines.two(1, 70);
            lines.row(n, 1, 99);
            let queries = lines.rows(queries, 2, 0, n);
            lines.require(queries.iter().all(|query| query[0] + query[1] <= n));
        },
        minimum: "4 1/1 1 1 1/1 3",
    }
    .shrinks();
}

#[test]
fn a_promise_that_only_the_answers_show() {
    Problem {
        // Some two values add up to the target.
        generate: |random, out| {
            let n = random.int(100, 120);
            let values = random.ints(n, 1, 99);
            out.row([n, random.pair(n).iter().map(|&at| values[at as usize - 1]).sum()]);
            out.row(values);
        },
        solve: |input, bug| {
            let (n, target) = (input.int()?, input.int()?);
            match pairs_with_sum(&input.ints(n)?, target) {
                _ if bug => answer([1]),
                0 => answer([-1]),
                pairs => answer([pairs]),
            }
        },
        validate: |lines| {
            let [n, target] = lines.two(1, 200);
            let values = lines.row(n, 1, 99);
            lines.require(pairs_with_sum(&values, target) > 0);
        },
        minimum: "3 2/1 1 1",
    }
    // Small targets are rare, and with few samples shrinking stops at a larger one.
    .shrinks_with(search::MANY_SAMPLES);
}

#[test]
fn bounds_on_two_lines() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(60, 70));
            let pairs: Vec<_> = (0..n).map(|_| sorted(&random.ints(2, 1, 99))).collect();
            (0..2).for_each(|side| out.row(pairs.iter().map(|pair| pair[side])));
        },
        solve: |input, bug| {
            let n = input.int()?;
            let (lows, highs) = (input.ints(n)?, input.ints(n)?);
            let mistake = i64::from(bug && *lows.iter().max()? > 4);
            answer([highs.iter().sum::<i64>() - lows.iter().sum::<i64>() + mistake])
        },
        validate: |lines| {
            let n = lines.one(1, 70);
            let (lows, highs) = (lines.row(n, 1, 99), lines.row(n, 1, 99));
            lines.require(lows.iter().zip(&highs).all(|(low, high)| low <= high));
        },
        minimum: "1/5/5",
    }
    .shrinks();
}

#[test]
fn a_weighted_tree_on_three_lines() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(50, 60));
            let edges = random.tree(n);
            (0..2).for_each(|side| out.row(edges.iter().map(|edge| edge[side])));
            out.row(random.ints(n - 1, 1, 999));
        },
        solve: largest_degree,
        validate: |lines| {
            let n = lines.one(1, 60);
            let ends = lines.row(n - 1, 1, n).into_iter().zip(lines.row(n - 1, 1, n));
            lines.require(is_connected(n, &ends.map(|(u, v)| vec![u, v]).collect::<Vec<_>>()));
            lines.row(n - 1, 1, 999);
        },
        minimum: "4/1 1 1/2 3 4/1 1 1",
    }
    .shrinks();
}

#[test]
fn a_list_that_rearranges_another() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(60, 70));
            let values = random.ints(n, 1, 999);
            out.row(&values);
            out.row(random.shuffled(values));
        },
        solve: |input, bug| {
            let n = input.int()?;
            let moved =
                input.ints(n)?.into_iter().zip(input.ints(n)?).filter(|(a, b)| a != b).count();
            answer([if bug { moved.min(2) } else { moved }])
        },
        validate: |lines| {
            let n = lines.one(1, 70);
            let lists = lines.rows(2, n, 1, 999);
            lines.require(sorted(&lists[0]) == sorted(&lists[1]));
        },
        minimum: "3/1 2 3/2 3 1",
    }
    .shrinks();
}

#[test]
fn adjacency_lists_without_loops() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(30, 40));
            for vertex in 1..=n {
                let others = random.shuffled((1..=n).filter(|&it| it != vertex));
                let degree = random.int(0, 6);
                out.row([degree].iter().chain(&others[..degree as usize]));
            }
        },
        solve: |input, bug| {
            let degree = input.each(Words::list)?.iter().map(Vec::len).max()?;
            answer([degree.min(if bug { 1 } else { 9 })])
        },
        validate: |lines| {
            let n = lines.one(1, 40);
            for vertex in 1..=n {
                let mut others = lines.numbers(0, n);
                lines.require(others.remove(0) == others.len() as i64 && are_distinct(&others));
                lines.require(!others.contains(&0) && !others.contains(&vertex));
            }
        },
        minimum: "3/0/0/2 1 2",
    }
    .shrinks();
}
