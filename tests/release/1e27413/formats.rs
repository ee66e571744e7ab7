//! Format files, which must keep their meaning.

use super::copy_of_fixtures;
use crate::common::Folder;

/// Each edit of `valid.in` breaks one part of `input.format`: the part, the old text and the new.
const BREACHES: [(&str, &str, &str); 24] = [
    ("10^{18}", "-1000000000000000000", "-1000000000000000001"),
    ("10⁹", " 4 4\n", " 4 1000000001\n"),
    ("sorted", " 4 4\n", " 4 3\n"),
    ("permutation", "\n2 3 1\n", "\n2 3 3\n"),
    ("ids[k]", "\n2 6 1\n", "\n3 6 1\n"),
    ("2N", "\n2 6 1\n", "\n2 7 1\n"),
    ("distinct", "\n2 6 1\n", "\n2 6 6\n"),
    ("|x|", "0 0 20 0", "0 0 21 0"),
    ("convex polygon", "20 0 0 5", "0 5 20 0"),
    ("tree", "\n3 2\n", "\n2 1\n"),
    ("parent < i", "\n1\n2\n", "\n1\n3\n"),
    ("{W}", "##.", "##"),
    ("row[1][1]", ".#.", "##."),
    ("one of", "add 4", "sub 4"),
    ("not in", "add 4", "add 6"),
    ("l <= r", "\n2 1 3\n", "\n2 3 1\n"),
    ("brackets", "(())", "())("),
    ("len(S)", "(())", "((((()))))"),
    ("real(2)", "0.25", "0.2"),
    ("prime", " 97 ", " 91 "),
    ("if N == 3", " 97 6 ", " 97 4 "),
    ("in {1, 2, 5}", " 6 5\n", " 6 3\n"),
    ("max(N, M)", "\n3 3\n", "\n3 4\n"),
    ("repeat until", "\n3 3\n0 0\n", "\n3 3\n"),
];

fn validate(folder: &Folder, format: &str, input: &str) -> Option<i32> {
    let command = format!("validate --format programs/language/{format} case.in");
    folder.write("case.in", input).run(&command).status
}

#[test]
fn a_format_with_most_of_the_language_accepts_and_rejects_the_same_inputs() {
    let folder = copy_of_fixtures();
    let valid = folder.read("programs/language/valid.in");
    assert_eq!(validate(&folder, "input.format", &valid), Some(0));
    for (part, old, new) in BREACHES {
        assert_eq!(valid.matches(old).count(), 1, "{part}");
        assert_eq!(validate(&folder, "input.format", &valid.replace(old, new)), Some(2), "{part}");
    }
}

#[test]
fn a_format_with_punctuation_accepts_and_rejects_the_same_inputs() {
    let folder = copy_of_fixtures();
    assert_eq!(validate(&folder, "punctuated.format", "nums = [4,0,9], k = 3\n"), Some(0));
    assert_eq!(validate(&folder, "punctuated.format", "nums = [4,0,9], k = 4\n"), Some(2));
}

#[test]
fn the_formats_still_make_valid_cases() {
    let folder = copy_of_fixtures();
    for format in ["input.format", "punctuated.format"] {
        let command = format!("gen --format programs/language/{format} --seed 1 --index 9");
        let case = folder.run(&command).exits(0).stdout;
        assert_eq!(validate(&folder, format, &case), Some(0), "{case}");
    }
}
