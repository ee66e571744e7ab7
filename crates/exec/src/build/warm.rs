//! Builds the warm runner that fits a program. Without one, the program still runs, in fresh processes.

use super::cache;
use super::support::{before_last_word, c_support, java_support};
use crate::Launch;
use crate::warm::Warm;
use std::ffi::OsString;

pub fn native(cold: &Launch) -> Option<Warm> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let shim = c_support("shim.c", &["-O2", "-shared", "-fPIC", "-U_FORTIFY_SOURCE"])?;
    Some(Warm { launch: cold.clone(), shim: Some(shim) })
}

/// The command must end with the source.
pub fn python(cold: &Launch) -> Option<Warm> {
    let launch = before_last_word(cold, [cache::support().ok()?.join("runner.py").into()])?;
    Some(Warm { launch, shim: None })
}

/// The command must end with the main class, which is in `classes`.
pub fn java(cold: &Launch, javac: &OsString, classes: &OsString) -> Option<Warm> {
    let runner = java_support("TwinfallRunner.java", cold, javac)?;
    // Classes that live for one case never repay the optimizing compiler.
    let quick = "-XX:TieredStopAtLevel=1".into();
    let words = [quick, "-cp".into(), runner.into(), "TwinfallRunner".into(), classes.clone()];
    Some(Warm { launch: before_last_word(cold, words)?, shim: None })
}

/// The command must end with `-jar` and the file. The runner finds the main class in that.
pub fn jar(cold: &Launch) -> Option<Warm> {
    let [options @ .., flag, jar] = &cold.arguments[..] else { return None };
    let javac = super::find_tool("javac", ".".as_ref()).filter(|_| flag == "-jar")?;
    let arguments = options.iter().cloned().chain([OsString::new()]).collect();
    java(&Launch { arguments, ..cold.clone() }, &javac.into(), jar)
}
