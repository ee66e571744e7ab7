//! Reports. Each only consumes events.

mod boards;
mod failure;
pub mod json;
mod progress;
pub mod score;
mod stream;
mod table;
mod terminal;
mod text;

pub use stream::{complain, output_error, print, tell, warn};
pub use terminal::Terminal;
pub use text::shown;
