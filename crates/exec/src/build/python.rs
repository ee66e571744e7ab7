//! Checks a Python source, and finds its interpreter.

use super::{command, compiler};
use crate::Launch;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use twinfall_core::error::Result;

const CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.buffer.write(sys.executable.encode(sys.getfilesystemencoding(), 'surrogateescape'))";

/// The interpreter that a tool stands for in a folder.
static INTERPRETERS: Mutex<BTreeMap<(OsString, PathBuf), OsString>> = Mutex::new(BTreeMap::new());

/// Checks the syntax, and gives the interpreter's real path: a version manager's wrapper can take
/// longer to start than the interpreter.
pub fn check(tool: &OsString, source: &Path, home: &Path, name: &str) -> Result<OsString> {
    let mut known = INTERPRETERS.lock().unwrap_or_else(PoisonError::into_inner);
    let interpreter = known.entry((tool.clone(), home.into())).or_insert_with(|| tool.clone());
    let launch = Launch {
        program: interpreter.clone(),
        arguments: vec!["-S".into(), "-c".into(), CHECK.into(), source.into()],
        folder: Some(home.into()),
        ..Launch::default()
    };
    let real = String::from_utf8_lossy(&compiler::compile(&launch, name)?.stdout).into_owned();
    if command::is_executable(real.as_ref()) {
        *interpreter = real.into();
    }
    Ok(interpreter.clone())
}
