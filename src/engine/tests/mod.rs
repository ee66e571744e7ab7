//! The engine in this process, with a fake clock and with functions in the place of programs.

mod campaigns;
mod fakes;
mod scheduling;
