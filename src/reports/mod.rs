//! Reports for people and for programs. They read events and summaries, and decide nothing.

mod audit;
mod boards;
mod case;
mod coverage;
mod diagnosis;
mod difference;
mod failure;
mod file;
mod headline;
pub mod html;
pub mod json;
pub mod junit;
mod profile;
mod progress;
mod results;
mod run;
pub mod score;
mod screen;
mod stream;
pub mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod text;

pub use file::ReportFile;
pub use progress::Progress;
pub use results::Results;
pub use screen::within_screen;
pub use stream::{clear_screen, complain, note, output_error, print, start_log, tell, warn};
pub use terminal::Terminal;
pub use text::shown;
