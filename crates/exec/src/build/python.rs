//! Checks a Python source, and finds its interpreter.

use crate::{Launch, compiler, tools};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use twinfall_core::error::Result;

const CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.buffer.write(sys.executable.encode(sys.getfilesystemencoding(), 'surrogateescape'))";

/// The real interpreter behind a command such as `python3`, which may depend on the folder.
static INTERPRETERS: Mutex<BTreeMap<(OsString, PathBuf), OsString>> = Mutex::new(BTreeMap::new());

/// Whether a source always imports a module that only PyPy has.
pub fn needs_pypy(path: &Path, source: &[u8]) -> bool {
    let is_import = |line: &str| {
        let modules = line.strip_prefix("import ").or(line.strip_prefix("from ")).unwrap_or("");
        modules.split([',', ' ', '.', ';']).any(|it| ["pypyjit", "__pypy__"].contains(&it))
    };
    path.extension() == Some("py".as_ref())
        && String::from_utf8_lossy(source).lines().any(is_import)
}

/// Checks the syntax, and gives the interpreter's real path: a version manager's wrapper can take
/// longer to start than the interpreter.
pub fn check(tool: &OsString, source: &Path, home: &Path, name: &str) -> Result<OsString> {
    let mut known = INTERPRETERS.lock();
    let interpreter = known.entry((tool.clone(), home.into())).or_insert_with(|| tool.clone());
    let command = Launch::new(&*interpreter, &[&"-S", &"-c", &CHECK, &source]);
    let launch = Launch { folder: Some(home.into()), ..command };
    let real = String::from_utf8_lossy(&compiler::compile(&launch, name)?.stdout).into_owned();
    if tools::is_executable(real.as_ref()) {
        *interpreter = real.into();
    }
    Ok(interpreter.clone())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_import_that_always_runs_needs_pypy() {
        let needs = |source: &str| super::needs_pypy("C.py".as_ref(), source.as_bytes());
        assert!(needs("import sys, pypyjit\r\n") && needs("from __pypy__.builders import X"));
        assert!(!needs("try:\n    import pypyjit\nexcept: pass") && !needs("# import pypyjit"));
    }
}
