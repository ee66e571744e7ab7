//! Inputs whose counts must stay right.

use super::*;
use std::iter::Sum;

/// Adds up the values. With the bug, it stops after the first `seen`.
fn sum<T: Sum>(values: Vec<T>, bug: bool, seen: usize) -> T {
    values.into_iter().take(if bug { seen } else { usize::MAX }).sum()
}

/// Writes tests that each have a count and that many rows of `width` numbers, and then a zero.
fn write_until_zero(random: &mut Random, out: &mut Output, width: i64) {
    for _ in 0..random.int(20, 30) {
        for _ in 0..out.count(random.int(1, 9)) {
            out.row(random.ints(width, 1, 50));
        }
    }
    out.row([0]);
}

fn read_until_zero(input: &mut Words<'_>, width: i64) -> Option<Vec<Vec<i64>>> {
    let mut tests = Vec::new();
    loop {
        match input.int()? {
            0 => return Some(tests),
            n => tests.push(input.ints(n * width)?),
        }
    }
}

fn validate_until_zero(lines: &mut Lines<'_>, width: i64) {
    while let n @ 1.. = lines.one(0, 9) {
        lines.rows(n, width, 1, 50);
    }
}

#[test]
fn several_tests_in_one_input() {
    Problem {
        generate: |random, out| {
            for _ in 0..out.count(random.int(20, 30)) {
                let n = random.int(1, 20);
                out.row([n, random.int(1, n)]);
                out.row(random.ints(n, 1, 99));
            }
        },
        solve: |input, bug| {
            let mut best = 0;
            answer(input.each(|input| {
                let (n, k) = (input.int()?, input.int()?);
                let mut values = input.ints(n)?;
                values.sort();
                // A `k` of 0 gives the last value, so that no crash keeps shrinking away from it.
                let at = usize::try_from(if k > 0 { k - 1 } else { n + k - 1 }).ok()?;
                best = *values.get(at)?.max(&(best * i64::from(bug)));
                Some(best)
            })?)
        },
        validate: |lines| {
            for _ in 0..lines.one(1, 30) {
                let [n, k] = lines.two(1, 20);
                lines.require(k <= n);
                lines.row(n, 1, 99);
            }
        },
        minimum: "2/1 1/2/1 1/1",
    }
    .shrinks();
}

#[test]
fn strings() {
    Problem {
        generate: |random, out| {
            for (low, high) in [(200, 300), (2, 4)] {
                let length = random.int(low, high);
                out.row([random.letters(length, "abc")]);
            }
        },
        solve: |input, bug| {
            let (text, part) = (input.word()?, input.word()?);
            let overlapping = (0..text.len()).filter(|&at| text[at..].starts_with(part));
            answer([if bug { text.matches(part).count() } else { overlapping.count() }])
        },
        validate: |lines| {
            for line in [lines.line(), lines.line()] {
                lines.require(!line.is_empty() && line.chars().all(|it| "abc".contains(it)));
            }
        },
        minimum: "aaa/aa",
    }
    .shrinks();
}

#[test]
fn a_triangular_matrix() {
    Problem {
        generate: |random, out| {
            for length in (1..out.count(random.int(20, 25))).rev() {
                out.row(random.ints(length, 1, 99));
            }
        },
        solve: |input, bug| {
            let mut largest = None;
            for length in (1..input.int()?).rev() {
                let row = input.ints(length)?;
                largest = largest.max(if bug { Some(row[0]) } else { row.into_iter().max() });
            }
            answer([largest?])
        },
        validate: |lines| {
            for length in (1..lines.one(2, 25)).rev() {
                lines.row(length, 1, 99);
            }
        },
        minimum: "3/1 2/1",
    }
    .shrinks();
}

#[test]
fn tests_that_end_with_a_sentinel() {
    Problem {
        generate: |random, out| write_until_zero(random, out, 2),
        solve: |input, bug| {
            let best = |test: &Vec<i64>| {
                let (pairs, total) = (test.chunks(2), |pair: &[i64]| pair[0] + pair[1]);
                if bug { pairs.max().map(total) } else { pairs.map(total).max() }
            };
            answer(read_until_zero(input, 2)?.iter().map(best).collect::<Option<Vec<_>>>()?)
        },
        validate: |lines| validate_until_zero(lines, 2),
        minimum: "2/1 3/2 1/0",
    }
    .shrinks();
}

#[test]
fn counts_that_look_like_the_values_around_them() {
    Problem {
        generate: |random, out| write_until_zero(random, out, 1),
        solve: |input, bug| {
            answer(read_until_zero(input, 1)?.into_iter().map(|it| sum(it, bug, 2)))
        },
        validate: |lines| validate_until_zero(lines, 1),
        minimum: "3/1/1/1/0",
    }
    .shrinks();
}

#[test]
fn tests_with_empty_blocks() {
    Problem {
        generate: |random, out| {
            for _ in 0..out.count(random.int(30, 40)) {
                let (n, m) = (random.int(0, 5), random.int(0, 5));
                out.row([n, m]);
                (0..n).for_each(|_| out.row(random.ints(1, 1, 50)));
                (0..m).for_each(|_| out.row(random.ints(2, 1, 50)));
            }
        },
        solve: |input, bug| {
            answer(input.each(|input| {
                let (n, m) = (input.int()?, input.int()?);
                Some(input.ints(n + 2 * m)?.iter().sum::<i64>() + i64::from(bug && n > 0 && m > 0))
            })?)
        },
        validate: |lines| {
            for _ in 0..lines.one(1, 40) {
                let [n, m] = lines.two(0, 5);
                lines.rows(n, 1, 1, 50);
                lines.rows(m, 2, 1, 50);
            }
        },
        minimum: "1/1 1/1/1 1",
    }
    .shrinks();
}

#[test]
fn decimals() {
    Problem {
        generate: |random, out| {
            for _ in 0..out.count(random.int(200, 250)) {
                let cents = random.int(1, 9999);
                out.0 += &format!("{}.{:02}\n", cents / 100, cents % 100);
            }
        },
        solve: |input, bug| {
            let values = input.each(|input| input.word()?.parse::<f64>().ok())?;
            answer([format!("{:.6}", sum(values, bug, 2))])
        },
        validate: |lines| {
            for _ in 0..lines.one(1, 250) {
                let word = lines.line();
                lines.require(word.split_once('.').is_some_and(|(_, cents)| cents.len() == 2));
                lines.require(word.parse().is_ok_and(|it: f64| 0.0 < it && it < 100.0));
            }
        },
        minimum: "3/0.01/0.01/0.01",
    }
    .shrinks();
}

#[test]
fn tests_whose_lines_all_look_alike() {
    Problem {
        generate: |random, out| {
            for test in 0..out.count(random.int(15, 20)) {
                let n = random.int(2, 9);
                out.row([n, if test > 0 { random.int(2, 9) } else { 1 }]);
                (0..n).for_each(|_| out.row(random.ints(2, 1, 30)));
            }
        },
        solve: |input, bug| {
            answer(input.each(|input| {
                let n = input.ints(2)?[0];
                Some(sum(input.ints(2 * n)?, bug, 4))
            })?)
        },
        validate: |lines| {
            for _ in 0..lines.one(1, 20) {
                let [n, _] = lines.two(1, 9);
                lines.rows(n, 2, 1, 30);
            }
        },
        minimum: "1/3 1/1 1/1 1/1 1",
    }
    .shrinks();
}

#[test]
fn a_maze_that_is_drawn_with_spaces() {
    Problem {
        generate: |random, out| {
            let (height, width) = (random.int(15, 20), random.int(15, 20));
            out.row([height, width]);
            for y in 1..=height {
                let cells = if y == 1 || y == height { "#" } else { "#  " };
                out.row([format!("#{}#", random.letters(width - 2, cells))]);
            }
        },
        solve: |input, bug| {
            answer([input.whole.matches(' ').count().min(if bug { 2 } else { 999 })])
        },
        validate: |lines| {
            let [height, width] = lines.two(3, 20);
            for _ in 0..height {
                let line = lines.line();
                lines.require(line.len() as i64 == width);
                lines.require(line.starts_with('#') && line.ends_with('#'));
            }
        },
        minimum: "3 4/####/#  #/####",
    }
    .shrinks();
}

#[test]
fn rows_whose_lengths_an_earlier_line_lists() {
    Problem {
        generate: |random, out| {
            let n = out.count(random.int(20, 30));
            let sizes = random.ints(n, 1, 9);
            out.row(&sizes);
            sizes.into_iter().for_each(|size| out.row(random.ints(size, 1, 99)));
        },
        solve: |input, bug| {
            let sums = input.list()?.into_iter().map(|size| Some(sum(input.ints(size)?, bug, 2)));
            // One line for all the rows gives no hint that the first number counts them.
            answer([format!("{:?}", sums.collect::<Option<Vec<_>>>()?)])
        },
        validate: |lines| {
            let n = lines.one(1, 30);
            for size in lines.row(n, 1, 9) {
                lines.row(size, 1, 99);
            }
        },
        minimum: "1/3/1 1 1",
    }
    .shrinks();
}
