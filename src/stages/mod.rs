//! The ways of searching. Each stage is one file here, and one line in [`for_pairing`].

#[cfg(feature = "cli")]
mod aimed;
#[cfg(feature = "cli")]
mod explored;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "cli")]
mod sanitized;
mod seeded;
#[cfg(feature = "cli")]
mod slow;

pub use seeded::Seeded;

#[cfg(feature = "cli")]
use crate::{corpus::CaseFile, engine::Plan, engine::Stage, engine::Summary, pairing::Pairing};

/// What a stage is made from.
#[cfg(feature = "cli")]
pub struct Context<'a> {
    pub pairing: &'a Pairing,
    pub plan: &'a Plan,
    /// The samples and the saved cases.
    pub files: &'a [CaseFile],
    /// The campaign's state before this run, which is new or comes from a checkpoint.
    pub summary: &'a Summary,
}

/// The stages that apply to a campaign. When several are equally due, the earlier one runs.
#[cfg(feature = "cli")]
pub fn for_pairing(context: &Context<'_>) -> Vec<Box<dyn Stage>> {
    let stages =
        [files::stage, seeded::stage, explored::stage, aimed::stage, sanitized::stage, slow::stage];
    stages.iter().filter_map(|stage| stage(context)).collect()
}
