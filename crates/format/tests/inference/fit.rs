//! Whether a generator's inputs are laid out like a problem's samples.

use twinfall_format::have_other_layouts;

fn list(n: usize) -> String {
    format!("{n}\n{}\n", Vec::from_iter((0..n).map(|it| (it * 7 % 11 + 20).to_string())).join(" "))
}

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|it| row(it) + "\n").collect()
}

fn differs(samples: &[String], make: impl Fn(usize) -> String) -> bool {
    let samples = Vec::from_iter(samples.iter().map(|it| it.clone().into_bytes()));
    have_other_layouts(&samples, &[3, 8, 2, 5, 4, 9, 6, 7].map(|it| make(it).into_bytes()))
}

fn tree(n: usize) -> String {
    format!("{n}\n{}", rows(n - 1, |it| format!("{} {}", it / 2 + 1, it + 2)))
}

#[test]
fn inputs_of_another_problem_are_told_apart() {
    let lists = [list(3), list(5)];
    assert!(differs(&lists, tree) && differs(&[tree(4), tree(6)], list));
    assert!(differs(&lists, |n| format!("{n}\n{}", rows(n, |_| "#".repeat(n)))));
    assert!(differs(&[format!("3\n{}{}{}", list(3), list(5), list(1))], list));
    assert!(differs(&lists, |n| list(n).replacen('\n', " 77\n", 1)));
}

#[test]
fn other_sizes_line_breaks_and_kinds_of_query_are_the_same_problem() {
    assert!(!differs(&[list(3)], list) && !differs(&[list(1)], |_| list(40)));
    assert!(!differs(&[list(3), list(5)], |n| list(n).replace(' ', "\n")));
    assert!(!differs(&[format!("2\n{}{}", list(3), list(5))], |n| format!("1\n{}", list(n))));
    let query = |it: usize| if it % 3 == 1 { "2 15".into() } else { format!("1 {} 30", it + 10) };
    let samples = [format!("2\n{}", rows(2, |it| query(3 * it)))];
    assert!(!differs(&samples, |n| format!("{n}\n{}", rows(n, query))));
    assert!(!differs(&["1 2 3\n".into()], |n| list(n).split_once('\n').unwrap().1.into()));
}
