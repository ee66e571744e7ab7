//! What a run of the original in a schema tells about itself.
//!
//! The probes write straight to standard output, which works in a warm runner, and also if the
//! program crashes later. Each note is `\x01\x02`, a number and `\x03`, and is taken out again here.

use crate::budget::Budget;
use memchr::memmem;
use std::collections::BTreeSet;

/// A note with a lower number gives the run's cost so far, as a power of two. The others are marks.
const FIRST_MARK: usize = 64;

/// Something that a run can do, and that a probe notes the first time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    /// The site with this position was reached.
    Reached(usize),
    /// The condition at this site had this value.
    Branch(usize, bool),
}

impl Mark {
    pub fn site(self) -> usize {
        match self {
            Self::Reached(site) | Self::Branch(site, _) => site,
        }
    }

    pub(crate) fn number(self) -> usize {
        let kind = if let Self::Branch(_, value) = self { 1 + usize::from(value) } else { 0 };
        FIRST_MARK + 3 * self.site() + kind
    }

    fn from_number(number: usize) -> Option<Self> {
        let number = number.checked_sub(FIRST_MARK)?;
        Some(match number % 3 {
            0 => Self::Reached(number / 3),
            kind => Self::Branch(number / 3, kind == 2),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub marks: BTreeSet<Mark>,
    /// The least budget that the run would have kept.
    pub cost: Budget,
}

impl Trace {
    /// Adds the notes in an output, and returns the output without them.
    pub fn take_from(&mut self, output: &[u8]) -> Vec<u8> {
        let (mut own, mut rest) = (Vec::new(), output);
        while let Some(start) = memmem::find(rest, b"\x01\x02") {
            let note = rest[start + 2..].split(|&it| it == 3).next().unwrap_or_default();
            let number = str::from_utf8(note).ok().and_then(|it| it.parse::<usize>().ok());
            match number.map(|it| Mark::from_number(it).ok_or(it)) {
                Some(Ok(mark)) => drop(self.marks.insert(mark)),
                Some(Err(power)) => self.cost = self.cost.max(Budget(power as u32)),
                None => {}
            }
            let end = if number.is_some() { start + note.len() + 3 } else { start + 1 };
            own.extend(&rest[..if number.is_some() { start } else { end }]);
            rest = rest.get(end..).unwrap_or_default();
        }
        own.extend(rest);
        own
    }

    pub fn reaches(&self, site: usize) -> bool {
        self.marks.contains(&Mark::Reached(site))
    }
}
