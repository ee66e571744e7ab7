//! A set of letters that is quick enough to ask about every letter of a huge input.

#[derive(Clone)]
pub struct Letters([bool; 256]);

impl Default for Letters {
    fn default() -> Self {
        Self([false; 256])
    }
}

impl Letters {
    pub fn insert(&mut self, letter: u8) {
        self.0[usize::from(letter)] = true;
    }

    pub fn contains(&self, letter: u8) -> bool {
        self.0[usize::from(letter)]
    }

    /// The letters in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|&letter| self.contains(letter))
    }
}
