//! Builds the warm runner that fits a program. Without one, the program still runs, in fresh processes.

use super::{cache, command, compiler};
use crate::Launch;
use crate::warm::Warm;
use std::ffi::OsString;
use std::path::Path;

pub fn native(cold: &Launch) -> Option<Warm> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let source = cache::support().ok()?.join("shim.c");
    let compiler =
        ["cc", "gcc", "clang"].iter().find_map(|name| command::find_tool(name, Path::new(".")))?;
    let folder = cache::entry(&[source.as_os_str().as_encoded_bytes(), b"shim"], |folder| {
        let flags = ["-O2", "-shared", "-fPIC", "-U_FORTIFY_SOURCE", "-o"].map(Into::into);
        let files = [folder.join("shim.so").into(), source.clone().into()];
        let arguments = flags.into_iter().chain(files).collect();
        let launch = Launch { program: compiler.into(), arguments, ..Launch::default() };
        compiler::compile(&launch, "the shim").map(drop)
    });
    Some(Warm { launch: cold.clone(), shim: Some(folder.ok()?.join("shim.so")) })
}

/// The command must end with the source.
pub fn python(cold: &Launch) -> Option<Warm> {
    before_last_word(cold, [cache::support().ok()?.join("runner.py").into()])
}

/// The command must end with the main class, which is in `classes`.
pub fn java(cold: &Launch, javac: &OsString, classes: &OsString) -> Option<Warm> {
    let source = cache::support().ok()?.join("TwinfallRunner.java");
    let key = format!("{source:?} {:?}", Path::new(javac).canonicalize().ok()?);
    let runner = cache::entry(&[key.as_bytes()], |folder| {
        let arguments =
            vec!["-J-XX:-UsePerfData".into(), "-d".into(), folder.into(), source.into()];
        let launch = Launch { program: javac.clone(), arguments, ..cold.clone() };
        compiler::compile(&launch, "the runner").map(drop)
    });
    // Classes that live for one case never repay the optimizing compiler.
    let quick = "-XX:TieredStopAtLevel=1".into();
    let words =
        [quick, "-cp".into(), runner.ok()?.into(), "TwinfallRunner".into(), classes.clone()];
    before_last_word(cold, words)
}

fn before_last_word<const N: usize>(cold: &Launch, words: [OsString; N]) -> Option<Warm> {
    let (mut launch, last) = (cold.clone(), cold.arguments.len().checked_sub(1)?);
    launch.arguments.splice(last..last, words);
    Some(Warm { launch, shim: None })
}
