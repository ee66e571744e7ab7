//! The record of a dialogue, in the notation of Kattis's `.interaction` files.

/// A longer transcript loses its start.
const MAX_BYTES: usize = 60 << 10;

#[derive(Default)]
pub struct Transcript {
    text: Vec<u8>,
    /// The mark of the side whose line is unfinished.
    speaking: Option<u8>,
    is_cut: bool,
}

impl Transcript {
    /// `mark` stands before each line of this side.
    pub fn add(&mut self, mark: u8, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(mark) {
                self.text.extend(self.speaking.map(|_| b'\n').into_iter().chain([mark, b' ']));
            }
            self.text.extend(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(mark);
        }
        if self.text.len() > 2 * MAX_BYTES {
            self.cut();
        }
    }

    fn cut(&mut self) {
        let excess = self.text.len().saturating_sub(MAX_BYTES);
        if excess > 0 {
            let rest_of_line = memchr::memchr(b'\n', &self.text[excess..]).map_or(0, |it| it + 1);
            self.text.drain(..excess + rest_of_line);
            self.is_cut = true;
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.cut();
        [if self.is_cut { &b"...\n"[..] } else { b"" }, &self.text].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_get_their_marks_however_they_arrive_and_only_the_end_is_kept() {
        let mut transcript = Transcript::default();
        for (mark, bytes) in
            [(b'<', "5\n1"), (b'<', "0\n"), (b'>', "? 3"), (b'<', ""), (b'<', "no\n")]
        {
            transcript.add(mark, bytes.as_bytes());
        }
        assert_eq!(transcript.text, b"< 5\n< 10\n> ? 3\n< no\n");
        (0..50_000).for_each(|it| transcript.add(b'>', format!("{it}\n").as_bytes()));
        let text = transcript.finish();
        assert!(text.starts_with(b"...\n> 4") && text.ends_with(b"> 49999\n"));
    }
}
