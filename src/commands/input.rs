//! A file that the user names, or standard input.

use memmap2::{Mmap, MmapOptions};
use std::fs::File;
use std::io::{self, Seek};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::path::Path;
use twinfall_core::error::{Error, Result};
use twinfall_core::text::{InputError, MAX_BYTES, read_limited};

/// A file of at least this many bytes is memory-mapped, which is then quicker than reading it.
const MAPPED_BYTES: u64 = 256 << 10;

pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Deref<Target = [u8]>>,
}

impl Input {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let (name, file) = match path.filter(|path| *path != Path::new("-")) {
            Some(path) => (path.display().to_string(), File::open(path)),
            None => {
                ("standard input".into(), io::stdin().as_fd().try_clone_to_owned().map(File::from))
            }
        };
        let read = |file: File| -> io::Result<Box<dyn Deref<Target = [u8]>>> {
            let length = file.metadata()?.len();
            Ok(match map(&file, length) {
                Some(mapped) => Box::new(mapped),
                None => Box::new(read_limited(&file, length)?),
            })
        };
        let bytes = file.and_then(read).map_err(|cause| Error::io("read", name.as_ref(), cause))?;
        Ok(Self { name, bytes })
    }

    pub fn locate<T>(&self, result: Result<T, InputError>) -> Result<T> {
        result.map_err(|error| Error::in_file(&self.name, error))
    }
}

fn map(mut file: &File, length: u64) -> Option<Mmap> {
    if !(MAPPED_BYTES..=MAX_BYTES).contains(&length) || file.stream_position().ok()? != 0 {
        return None;
    }
    // SAFETY: the file must not be rewritten in the milliseconds that it takes to parse it, as
    // with any tool that maps its input. Fresh pages for a copy would cost a quarter of `solve`.
    unsafe { MmapOptions::new().populate().map(file) }.ok()
}
