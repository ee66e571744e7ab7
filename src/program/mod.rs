//! Outside programs: running them, and judging what they do.

mod contestant;
mod examiner;
mod process;
mod system;

pub use contestant::{Contestant, Entry};
pub use examiner::{Examiner, Posed, PuzzleExaminer, Question};
pub use process::{End, Launch, Limits, Run, Workspace};
pub use system::end_orphans;
