//! The engine: it shares a campaign's time among stages, and shrinks, classifies and saves what they find.
//!
//! ```text
//! scheduler -> stage -> input -> evaluator -> evidence -> shrink -> confirm -> classify -> corpus
//! ```

mod campaign;
mod case_file;
mod event;
mod finding;
mod finish;
#[cfg(feature = "cli")]
mod merge;
mod minimize;
mod plan;
mod replay;
mod scheduler;
mod search;
mod stage;
mod summary;
mod sweep;
mod tally;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub use campaign::Campaign;
#[cfg(feature = "cli")]
pub use case_file::{clean, doubt_inferred_input, judge_before_search, may_be_invalid};
pub use event::{Event, Reporter};
pub use finding::Finding;
#[cfg(feature = "cli")]
pub use merge::merge;
pub use plan::{Plan, Shard};
pub use stage::{Readiness, Share, Stage, Turn};
pub use summary::{Summary, stage_names};
pub use tally::{Distinct, Hit, Kind, MAX_SHRUNK_PER_KIND, Tally};
