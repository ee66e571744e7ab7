//! The one pipeline: search, shrink, confirm, save, report.

mod doubt;
mod event;
mod explore;
mod finish;
mod guarded;
#[cfg(feature = "cli")]
mod merge;
mod minimize;
mod pipeline;
mod plan;
mod replay;
mod saved;
mod search;
mod slow;
mod summary;
mod sweep;
mod tally;
mod twin;

pub use event::{Event, Reporter};
pub use explore::Explore;
#[cfg(feature = "cli")]
pub use merge::merge;
pub use minimize::{Goal, minimize};
pub use pipeline::{Pipeline, shrink};
pub use plan::{Plan, Shard};
pub use replay::replay;
#[cfg(feature = "cli")]
pub use saved::clean;
pub use search::search;
pub use summary::{Finding, Summary};
pub use tally::{Distinct, Hit, Kind, Tally};
