//! When two outputs count as the same.

use twinfall_core::text::{number, same_lines, trimmed_lines, words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Comparison {
    /// Ignore line endings, trailing spaces, and blank lines at either end
    #[default]
    Lines,
    /// Take a line break for a space, or ignore one space before it, as testcase.ac does
    Joined,
    /// Ignore all white space between words
    Tokens,
    /// As tokens, and ignore the case of letters
    Caseless,
    /// Compare every byte
    Exact,
    /// A package's default output validator, whose flags say what else it ignores besides white space
    #[cfg_attr(feature = "cli", value(skip))]
    Kattis,
}

impl Comparison {
    /// Whether `actual` matches `expected`. With a tolerance, numbers may differ by that much,
    /// either absolutely or relative to the expected number.
    pub fn accepts(self, tolerance: Option<f64>, expected: &[u8], actual: &[u8]) -> bool {
        let same_words = |expected, actual| {
            all_pairs(words(expected), words(actual), |a, b| is_near(tolerance, a, b))
        };
        match (self, tolerance) {
            (Self::Exact, _) => expected == actual,
            (Self::Lines, None) => same_lines(expected, actual),
            (Self::Lines, Some(_)) => {
                all_pairs(trimmed_lines(expected), trimmed_lines(actual), same_words)
            }
            (Self::Caseless, _) => all_pairs(words(expected), words(actual), |a, b| {
                is_near(tolerance, a, b) || same_but_for_case(a, b)
            }),
            (Self::Joined, None) => same_when_joined(expected, actual),
            (Self::Joined | Self::Tokens | Self::Kattis, _) => same_words(expected, actual),
        }
    }

    /// An output as a checker gets it. testcase.ac takes the white space off the end of each line.
    #[cfg(feature = "cli")]
    pub fn for_checker(self, text: &[u8]) -> std::borrow::Cow<'_, [u8]> {
        match self {
            Self::Joined => {
                lines(text).map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n').into()
            }
            _ => text.into(),
        }
    }
}

fn same_but_for_case(a: &[u8], b: &[u8]) -> bool {
    let lower = |word| str::from_utf8(word).ok().map(str::to_lowercase);
    a.eq_ignore_ascii_case(b) || lower(a).is_some_and(|it| Some(it) == lower(b))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split(|&byte| byte == b'\n')
}

/// testcase.ac tries two readings, and never both at once. So `1 \n2 3` is not `1 2\n3`.
fn same_when_joined(expected: &[u8], actual: &[u8]) -> bool {
    let spaced =
        |text| <[u8]>::trim_ascii_end(text).iter().map(|&it| if it == b'\n' { b' ' } else { it });
    let trimmed = |text| lines(text).map(|line| line.strip_suffix(b" ").unwrap_or(line));
    spaced(expected).eq(spaced(actual)) || trimmed(expected).eq(trimmed(actual))
}

fn all_pairs<T>(
    mut a: impl Iterator<Item = T>,
    mut b: impl Iterator<Item = T>,
    agree: impl Fn(T, T) -> bool,
) -> bool {
    a.all(|a| b.next().is_some_and(|b| agree(a, b))) && b.next().is_none()
}

fn is_near(tolerance: Option<f64>, expected: &[u8], actual: &[u8]) -> bool {
    // The last term lets a difference of exactly the tolerance pass in spite of rounding.
    let near = |tolerance: f64, a: f64, b: f64| {
        (a - b).abs() <= (tolerance + 2.0 * f64::EPSILON) * a.abs().max(1.0)
    };
    expected == actual
        || tolerance.and_then(|it| Some(near(it, number(expected)?, number(actual)?))) == Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_lines_are_compared_as_at_testcase_ac() {
        let accepts = |actual| Comparison::Joined.accepts(None, b"1 2\n *\n", actual);
        for right in ["1\n2\n *", "1 2 \n * \n\n", "1 2  *"] {
            assert!(accepts(right.as_bytes()), "{right:?}");
        }
        for wrong in ["1 \n2\n *", "1 2\n*", "12\n *", "\n1 2\n *", "1 2  \n *", "1 2\r\n *"] {
            assert!(!accepts(wrong.as_bytes()), "{wrong:?}");
        }
    }

    #[test]
    fn caseless_ignores_case_and_spacing_alone() {
        let accepts = |actual: &str| {
            Comparison::Caseless.accepts(None, "YES\nДА 1\n".as_bytes(), actual.as_bytes())
        };
        assert_eq!(
            ["yEs да\n1", "yes да 1.0", "yes да", "yesда 1"].map(accepts),
            [true, false, false, false]
        );
        assert!(!Comparison::Caseless.accepts(None, b"\xfe", b"\xff"));
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative() {
        let accepts = |actual: &str| {
            Comparison::Lines.accepts(Some(1e-3), b"0.5 2000 ok\n", actual.as_bytes())
        };
        assert!(accepts("0.501 2002 ok") && accepts("5e-1 1998.0 ok"));
        for wrong in [
            "0.502 2000 ok",
            "0.5 2003 ok",
            "nan 2000 ok",
            "0.5 2000 OK",
            "0.5 2000",
            "0.5\n2000 ok",
        ] {
            assert!(!accepts(wrong), "{wrong}");
        }
        assert!(Comparison::Tokens.accepts(None, b"1 2\n", b"1\n\n2"));
        assert!(
            !Comparison::Tokens.accepts(None, b"1", b"1.0")
                && !Comparison::Exact.accepts(None, b"1\n", b"1")
        );
    }
}
