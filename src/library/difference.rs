//! Shows two outputs, and where they first differ.

pub const SHOWN_CHARACTERS: usize = 4000;
/// How much is shown on each side of the first difference. Outputs no longer than this are simply
/// printed.
const CONTEXT_CHARACTERS: usize = 40;

/// Cuts a long text, and gives its full length.
pub fn cut(text: &str) -> String {
    let start = format!("{text:.SHOWN_CHARACTERS$}");
    if start.len() < text.len() { format!("{start}... ({} bytes)", text.len()) } else { start }
}

/// Cuts the middle out of a text with more than `most` characters, since the end of a case or a
/// message often matters as much as its start.
pub fn cut_within(text: &str, most: usize) -> String {
    let count = text.chars().count();
    if count <= most {
        return text.into();
    }
    let (half, end) = (most / 2, String::from_iter(text.chars().skip(count - most / 2)));
    format!("{text:.half$}... ({} bytes) ...{end}", text.len())
}

/// The position at which a `Debug` text is cut off, as indices into the nested lists, such as
/// `[3][0]`.
fn indices(start: &str) -> String {
    let (mut open, mut quote, mut is_escaped) = (Vec::new(), None, false);
    for letter in start.chars() {
        match (std::mem::take(&mut is_escaped), quote, letter) {
            (true, ..) => {}
            (_, Some(_), '\\') => is_escaped = true,
            (_, Some(own), _) => quote = quote.filter(|_| own != letter),
            (_, None, '"' | '\'') => quote = Some(letter),
            (_, None, '[' | '(' | '{') => open.push((letter, 0)),
            (_, None, ']' | ')' | '}') => drop(open.pop()),
            (_, None, ',') => open.last_mut().into_iter().for_each(|it| it.1 += 1),
            _ => {}
        }
    }
    open.iter().filter(|it| it.0 == '[').map(|it| format!("[{}]", it.1)).collect()
}

pub fn describe(expected: &str, actual: &str) -> String {
    let mut text = format!("Expected:\n{}\nActual:\n{}\n", cut(expected), cut(actual));
    if expected == actual || expected.len().max(actual.len()) <= CONTEXT_CHARACTERS {
        return text;
    }
    let shared = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b);
    let start = &expected[..shared.map(|it| it.0.len_utf8()).sum()];
    let line = start.rsplit('\n').next().unwrap_or_default();
    let column = line.chars().count();
    let mut place = format!("character {}", column + 1);
    if expected.contains('\n') || actual.contains('\n') {
        place = format!("line {}, {place}", 1 + start.matches('\n').count());
    }
    let item = Some(indices(start)).filter(|it| !it.is_empty());
    place.extend(item.map(|it| format!(", in item {it}")));
    let kept = String::from_iter(line.chars().skip(column.saturating_sub(CONTEXT_CHARACTERS)));
    let before = if column > CONTEXT_CHARACTERS { format!("...{kept}") } else { kept };
    text += &format!("Their texts first differ at {place}:\n");
    for (title, output) in [("expected", expected), ("actual  ", actual)] {
        let rest = output[start.len()..].lines().next().unwrap_or_default();
        let more = if rest.chars().nth(CONTEXT_CHARACTERS).is_some() { "..." } else { "" };
        text += &format!("  {title} {before}{rest:.CONTEXT_CHARACTERS$}{more}\n");
    }
    text + &" ".repeat("  expected ".len() + before.chars().count()) + "^\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_difference_is_shown_with_its_item() {
        let mut rows = vec![vec![("[,\"", 'é'); 3]; 5000];
        let expected = format!("{rows:?}");
        rows[4321][2].1 = 'x';
        let text = describe(&expected, &format!("{rows:?}"));
        let lines = Vec::from_iter(text.lines().skip(4));
        assert!(lines[0].ends_with(", in item [4321][2]:"), "{}", lines[0]);
        let marked = |line: &str| line.chars().nth(lines[3].len() - 1);
        assert_eq!([marked(lines[1]), marked(lines[2])], [Some('é'), Some('x')]);
    }
}
