//! Which code of a source is mutated.

use crate::mutated;
use std::collections::BTreeSet;
use twinfall_mutants::{Language, Source};

const TEMPLATE: &str = "#define rep(i, n) for (int i = 0; i < (n); i++)
#define INT(x) int x; cin >> x
const int UNUSED = 5;
const int SIZE = 10;
int table[SIZE];
int unused(int a) { return a + UNUSED; }
int twice(int a) { return 2 * a; }
int main() {
    INT(n);
    rep(i, n - 1) table[i] = twice(i);
}";

#[test]
fn a_templates_unused_code_is_left_out() {
    let source = Source::parse(TEMPLATE, Language::Cpp).unwrap();
    let may_run = source.sites_that_may_run();
    let lines = BTreeSet::from_iter(source.mutants(&|it| may_run[it]).iter().map(|it| it.line));
    assert_eq!(Vec::from_iter(lines), [4, 5, 7, 10]);
}

#[test]
fn a_loop_macro_has_a_bound_and_a_body() {
    let (source, mutants) = mutated(TEMPLATE, Language::Cpp);
    for line in ["rep(i, n - 2) table[i] = twice(i);", "rep(i, n - 1) table[i + 1] = twice(i);"] {
        assert!(
            mutants.iter().any(|it| it.fits_schema && source.edited_line(it).trim() == line),
            "{line}"
        );
    }
}

#[test]
fn a_source_that_is_nested_too_deeply_is_refused() {
    let text = format!("print({}1{})", "(".repeat(5000), ")".repeat(5000));
    assert!(Source::parse(&text, Language::Python).is_none());
}

#[test]
fn any_part_of_a_source_can_be_parsed_and_mutated() {
    for (language, text) in crate::schemas::PROGRAMS {
        let mut count = 0;
        for cut in (0..text.len()).step_by(23).filter(|&it| text.is_char_boundary(it)) {
            for part in [&text[..cut], &text[cut..]] {
                let (source, mutants) = mutated(part, language);
                count += mutants.iter().filter(|it| source.edited(it) != part).count();
                twinfall_mutants::Schema::new(&source, &[], BTreeSet::new());
            }
        }
        assert!(count > 1000, "{language:?}");
    }
}

#[test]
fn a_mutant_cannot_reach_a_file_outside_its_folder() {
    let text = "n = ord('a')/n\nif n < 0: f = open('/home/a.txt', 'r') or open(\"../b\") or open('/dev/stdin')\n";
    let (source, mutants) = mutated(text, Language::Python);
    assert_eq!(twinfall_mutants::outside_paths(text).count(), 2);
    for mutant in &mutants {
        assert_eq!(twinfall_mutants::outside_paths(&source.edited_for_trial(mutant)).count(), 0);
        assert!(!source.edited(mutant).contains('`'));
    }
    assert!(mutants.iter().any(|it| source.edited(it) == text.replace('<', "<=")));
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    let (source, mutants) = mutated("# a\rn = 1\rprint(n < 2)\r", Language::Python);
    assert!(mutants.iter().any(|it| it.line == 3 && source.edited_line(it) == "print(n <= 2)"));
}
