//! Reads an input as a list of tests with named values, for the judges that go test by test: a
//! checker or an interactor that is one function, and `--any-answer`.

use twinfall_core::text::words;
use twinfall_format::{Format, NamedValues};

#[derive(Debug, Default)]
pub struct TestReader {
    /// The written format, or else the statement's. A learned one will not do: its names depend on
    /// the solution, and it changes during a search.
    format: Option<Format>,
    /// The rows of the format's outermost `repeat` are not tests, although they look like it.
    is_one_test: bool,
}

impl TestReader {
    /// Each sample is an input and its answer.
    pub fn new(format: Option<&str>, samples: &[[&[u8]; 2]]) -> Self {
        let format = format.and_then(|it| Format::parse_unbounded(it).ok());
        let by_test = Self { format, is_one_test: false };
        // N sets of two lines each look like N tests, but every test has a line in the answer.
        let has_too_few_lines = |[input, answer]: &[&[u8]; 2]| {
            let lines = answer.split(|&it| it == b'\n').filter(|it| words(it).next().is_some());
            by_test.read(input).is_ok_and(|it| {
                let is_named_t = it.count.is_some_and(|name| name.eq_ignore_ascii_case("t"));
                !is_named_t && lines.count() < it.tests.len()
            })
        };
        Self { is_one_test: samples.iter().any(has_too_few_lines), ..by_test }
    }

    /// The error says why the input has no names, and what would give it some.
    pub fn read(&self, input: &[u8]) -> Result<NamedValues, String> {
        let format = self.format.as_ref().ok_or(
            "the problem has no format: give --statement or --format, or read the input with `case.int()` and `case.ints(n)`",
        )?;
        let values = format.named_values(input, !self.is_one_test);
        values.map_err(|error| format!("the input does not fit the format ({error})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tests_of(format: &str, answer: &str, input: &str) -> Vec<String> {
        let sample = [input, answer].map(str::as_bytes);
        TestReader::new(Some(format), &[sample]).read(input.as_bytes()).unwrap().tests
    }

    #[test]
    fn rows_are_tests_unless_a_samples_answer_is_too_short_for_that() {
        let (sets, input) = ("N\nrepeat N:\n  k\n  A[k]\n", "2\n1\n7\n2\n8 9\n");
        let apart = [r#"{"N":2,"k":1,"A":[7]}"#, r#"{"N":2,"k":2,"A":[8,9]}"#];
        assert_eq!(tests_of(sets, "YES\nNO\n", input), apart);
        assert_eq!(tests_of(sets, "5\n", input), [r#"{"N":2,"k":[1,2],"A":[[7],[8,9]]}"#]);
        assert_eq!(tests_of(&sets.replace('N', "T"), "5\n", input).len(), 2);
    }

    #[test]
    fn values_keep_their_kinds_and_sizes() {
        let format = "n x S\nx is real\nS is /[a-z\"\\\\]+/\n";
        let values = r#"{"n":-123456789012345678901234567890,"x":2.0,"S":"a\u0022\u005c"}"#;
        assert_eq!(tests_of(format, "", "-123456789012345678901234567890 2 a\"\\\n"), [values]);
    }

    #[test]
    fn a_repeated_name_gets_a_number_and_a_missing_value_is_null() {
        let format = "u Q\nrepeat Q:\n  one of:\n    1 u\n      u >= 0\n    \"ask\" u k B[k]\n";
        let values = r#"{"u":5,"Q":2,"queries":[1,"ask"],"u_2":[3,4],"k":[null,1],"B":[null,[6]]}"#;
        assert_eq!(tests_of(format, "", "5 2\n1 3\nask 4 1 6\n"), [values]);
    }

    #[test]
    fn an_input_without_names_says_why() {
        let lack = |format| TestReader::new(format, &[]).read(b"1 2\n").err().unwrap();
        assert!(lack(None).contains("give --statement or --format"));
        assert!(lack(Some("N\n")).starts_with("the input does not fit the format (line 1"));
    }
}
