//! Prepares a built program for the caching of its results: gives it an identity, and has its
//! interpreter report what it reads.

use crate::dependencies::{Dependency, Event, Tracker, guess, watch};
use crate::{Program, compiler};
use std::path::Path;
use std::sync::Arc;
use std::{env, fs};
use twinfall_core::text::short_hash;

/// These variables tell a runtime where to look for modules and libraries.
const SEARCH_VARIABLES: [&str; 6] =
    ["PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "NODE_PATH", "LD_LIBRARY_PATH", "MONO_PATH"];

/// A hash of the program's code, its command and its runtime.
pub fn identity(program: &Program) -> String {
    let mut launch = program.launch.clone();
    // A helper's unoptimized and optimized binaries share a folder, and count as one program.
    if program.can_be_sanitized {
        launch.program = Path::new(&launch.program).with_file_name("main").into();
    }
    let Program { digest, success, named_files, .. } = program;
    let (command, variables) = (compiler::identity(&launch), SEARCH_VARIABLES.map(env::var_os));
    let is_warm = program.warm.is_some();
    let text = format!("{digest} {success} {command} {variables:?} {is_warm} {named_files}");
    blake3::hash(text.as_bytes()).to_string()
}

/// Makes Python or Node report what the program reads. A solution's results are not cached, so it
/// runs without a hook unless its files are being watched.
pub fn add_hook(program: &mut Program, source: &Path) {
    let tracker: Arc<Tracker> = Arc::clone(&program.tracker);
    if (program.is_helper || watch::is_started())
        && let Some(variables) = tracker.hook_variables(program.is_python(), program.is_helper)
    {
        tracker.note(Event::Read, source);
        let warm = program.warm.iter_mut().map(|it| &mut it.launch);
        for launch in warm.chain([&mut program.launch]) {
            launch.environment.extend(variables.iter().cloned());
        }
        watch::add_runs(&tracker);
    }
}

/// Has `--watch` follow the imports of a script whose interpreter has no hook.
pub fn watch_imports(source: &Path) {
    watch::add([&Dependency::Imports { source: source.into(), folders: Vec::new() }]);
}

/// A hash of the local modules that an interpreted source seems to import, or an empty text.
pub fn modules_digest(source: &Path) -> String {
    let modules = guess::imported(source, &[], &|line, _| {
        line.contains("import") || line.contains("require")
    });
    let contents = Vec::from_iter(modules.iter().skip(1).flat_map(fs::read));
    if contents.is_empty() { String::new() } else { short_hash(&contents.concat()) }
}
