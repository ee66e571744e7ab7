//! A file that the user names, or standard input.

use crate::error::{Error, Result};
use crate::text::{InputError, read_file, read_limited};
use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        if let Some(path) = path.filter(|path| *path != Path::new("-")) {
            return Ok(Self { name: path.display().to_string(), bytes: read_file(path)? });
        }
        let name = String::from("standard input");
        let read = |stdin: File| read_limited(&stdin, stdin.metadata()?.len());
        let bytes = std::io::stdin().as_fd().try_clone_to_owned().map(File::from).and_then(read);
        Ok(Self { bytes: bytes.map_err(|cause| Error::file("read", name.as_ref(), cause))?, name })
    }

    pub fn locate<T>(&self, result: Result<T, InputError>) -> Result<T> {
        result.map_err(|error| error.in_file(&self.name))
    }
}
