//! Takes the place of `procfs.rs` on systems without Linux's `/proc`, where nothing is known about
//! a process until it ends.

use super::Usage;
use rustix::process::Pid;

pub fn children(_: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn usage(_: Pid) -> Option<Usage> {
    None
}

pub fn wait_channels(_: Pid) -> String {
    String::new()
}

pub fn own_peak() -> Option<u64> {
    None
}
