//! Builds the files that twinfall adds to a program, and puts them into its command.

use super::{cache, command, compiler};
use crate::Launch;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Compiles one of twinfall's own C files, and gives the result's path.
pub fn c_support(file: &str, options: &[&str]) -> Option<PathBuf> {
    let source = cache::support().ok()?.join(file);
    let built =
        Path::new(file).with_extension(if options.contains(&"-shared") { "so" } else { "o" });
    let compiler =
        ["cc", "gcc", "clang"].iter().find_map(|name| command::find_tool(name, Path::new(".")))?;
    let folder = cache::entry(&[source.as_os_str().as_encoded_bytes()], |folder| {
        let files = ["-o".into(), folder.join(&built).into(), source.clone().into()];
        let arguments = options.iter().map(Into::into).chain(files).collect();
        let launch = Launch { program: compiler.into(), arguments, ..Launch::default() };
        compiler::compile(&launch, file).map(drop)
    });
    Some(folder.ok()?.join(built))
}

/// Compiles one of twinfall's own Java files, and gives the folder of its classes.
pub fn java_support(file: &str, cold: &Launch, javac: &OsString) -> Option<PathBuf> {
    let source = cache::support().ok()?.join(file);
    let key = format!("{source:?} {:?}", Path::new(javac).canonicalize().ok()?);
    let folder = cache::entry(&[key.as_bytes()], |folder| {
        let arguments =
            vec!["-J-XX:-UsePerfData".into(), "-d".into(), folder.into(), source.into()];
        let launch = Launch { program: javac.clone(), arguments, ..cold.clone() };
        compiler::compile(&launch, file).map(drop)
    });
    folder.ok()
}

pub fn before_last_word<const N: usize>(cold: &Launch, words: [OsString; N]) -> Option<Launch> {
    let (mut launch, last) = (cold.clone(), cold.arguments.len().checked_sub(1)?);
    launch.arguments.splice(last..last, words);
    Some(launch)
}
