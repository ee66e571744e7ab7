//! The symmetries of a format, and the images that they give.

use crate::{case, format, lines};
use twinfall_core::choice::Size;

const LIST: &str = "N;A[N];1 <= N <= 9;0 <= A <= 100";
const GRID: &str = "H W;r c;repeat H:;  S;1 <= r <= H <= 9;1 <= c <= W <= 9;S is /[.#]{W}/";
const GRAPH: &str =
    "N M;C[N];repeat M:;  u v;2 <= N <= 9;1 <= M <= 9;1 <= u < v <= N;10 <= C <= 99";
const TESTS: &str = "T;repeat T:;  N;  A[N];  B[N];1 <= T, N <= 5;-9 <= A, B <= 9";
const QUERIES: &str = "N Q;A[N] wrapped 2;repeat Q:;  one of:;    1 x;    2 l r;1 <= N, Q <= 9;0 <= A <= 50;1 <= x <= N;1 <= l <= r <= N";
const STOPS: &str = "N L;x[N];1 <= N <= 5;6 <= L <= 99;0 < x < L;x is increasing";
const WORDS: &str = "S;P;S, P is /[a-c]+/;len(S), len(P) <= 9";

#[track_caller]
fn image(layout: &str, phrase: &str, input: &str) -> Option<String> {
    let format = format(layout);
    let all = format.symmetries();
    let phrases = Vec::from_iter(all.iter().map(|it| &it.phrase));
    let symmetry = all.iter().find(|it| it.phrase == phrase);
    let symmetry = symmetry.unwrap_or_else(|| panic!("{phrases:#?}"));
    let image = format.image(lines(input).as_bytes(), symmetry, 0)?;
    Some(String::from_utf8(image.text).unwrap().trim_end().replace('\n', ";"))
}

#[test]
fn each_kind_changes_an_input_as_its_phrase_says() {
    for (layout, phrase, input, expected) in [
        (LIST, "reversing A", "3;1 2 4", "3;4 2 1"),
        (LIST, "adding the same number to A", "2;0 7", "2;1 8"),
        (LIST, "multiplying A by the same number", "2;3 7", "2;6 14"),
        (LIST, "subtracting A from 100 and reversing A", "2;3 7", "2;93 97"),
        (
            GRID,
            "transposing S and swapping H with W and r with c",
            "2 3;1 3;#..;##.",
            "3 2;3 1;##;.#;..",
        ),
        (
            GRID,
            "counting c from the other end and reversing the letters of each S to match",
            "1 3;1 1;#..",
            "1 3;1 3;..#",
        ),
        (GRID, "renaming the letters of S", "1 3;1 1;#..", "1 3;1 1;.##"),
        (
            GRAPH,
            "renumbering u and v apart from 1 and reordering C to match",
            "3 2;10 20 30;1 2;2 3",
            "3 2;10 30 20;1 3;2 3",
        ),
        (TESTS, "reordering A and B", "2;2;1 2;3 4;1;5;6", "2;2;2 1;4 3;1;5;6"),
        (TESTS, "swapping A with B", "2;1;1;3;1;5;6", "2;1;3;1;1;6;5"),
        (TESTS, "negating A and B", "1;2;1 -2;0 4", "1;2;-1 2;0 -4"),
        (
            QUERIES,
            "counting x, l and r from the other end and reversing A to match",
            "3 2;7 8;9;1 1;2 1 2",
            "3 2;9 8;7;1 3;2 2 3",
        ),
        (STOPS, "counting x from the other end", "2 10;1 4", "2 10;6 9"),
        (WORDS, "moving the letters of S and P along the alphabet", "ab;c", "bc;a"),
        (WORDS, "swapping S with P", "ab;c", "c;ab"),
    ] {
        assert_eq!(image(layout, phrase, input).as_deref(), Some(expected), "{phrase}");
    }
}

#[test]
fn there_is_no_image_if_nothing_changes_or_a_rule_would_be_broken() {
    assert_eq!(image(LIST, "reversing A", "3;1 2 1"), None);
    assert_eq!(image(LIST, "multiplying A by the same number", "2;1 51"), None);
    assert_eq!(image(STOPS, "reversing x", "2 10;1 4"), None);
    assert_eq!(image(GRAPH, "swapping u with v", "2 1;10 10;1 2"), None);
}

#[test]
fn a_list_that_queries_point_into_moves_only_with_them() {
    assert!(format(QUERIES).symmetries().iter().all(|it| it.phrase != "reordering A"));
}

#[test]
fn every_image_of_a_generated_input_is_valid_and_new() {
    let odd = "repeat until \"0\":;  k B[k];  W[];1 <= k <= 3;B is real(2);0 <= B <= 9;W is /[a-z]{1,3}/;words(W) <= 3;rows(k) <= 3";
    let punctuated = "written as \"nums = [_,...]\";N;A[N];1 <= N <= 9;0 <= A <= 100";
    for format in [LIST, GRID, GRAPH, TESTS, QUERIES, STOPS, WORDS, odd, punctuated].map(format) {
        let mut images = 0;
        for symmetry in format.symmetries() {
            for index in 12..24 {
                let input = case(&format, Size::Small, index);
                let variant = index as usize % symmetry.variants();
                let Some(image) = format.image(input.as_bytes(), &symmetry, variant) else {
                    continue;
                };
                assert_eq!(format.clean(&image.text).as_ref(), Ok(&image.text), "{format}");
                assert_ne!(image.text, input.as_bytes(), "{}", symmetry.phrase);
                images += 1;
            }
        }
        assert!(images > 12, "{format}");
    }
}
