//! The words and the lines of an output.

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|it| it.is_finite())
}

/// Ignores line endings, trailing spaces, and blank lines at either end.
pub fn same_lines(expected: &[u8], actual: &[u8]) -> bool {
    expected == actual || trimmed_lines(expected).eq(trimmed_lines(actual))
}

/// The lines that [`same_lines`] compares.
pub fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).skip_while(|line| line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_edges_of_lines_and_of_the_text_are_forgiven() {
        assert!(same_lines(b"a b\nc\n", b"\r\na b \t\r\nc"));
        assert!(same_lines(b"", b" \n\n"));
        for other in ["a  b\nc", " a b\nc", "a b\n\nc", "a b c", "a b", "a b\nc\nd"] {
            assert!(!same_lines(b"a b\nc\n", other.as_bytes()), "{other:?}");
        }
    }
}
