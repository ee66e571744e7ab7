//! Builds what lets a program tell where its work goes. See [`crate::profile`].

use super::{cache, support};
use crate::Launch;
use std::ffi::OsString;

/// For C and C++. Addresses must be fixed to be looked up, and the library's work must be in calls to be counted.
pub fn counting_flags() -> Option<Vec<OsString>> {
    let options = ["-O2", "-c", "-fno-builtin", "-fPIC", "-U_FORTIFY_SOURCE"];
    let counter =
        support::c_support("counter.c", &options).filter(|_| cfg!(target_os = "linux"))?;
    let flags = [
        "-fsanitize-coverage=trace-pc",
        "-fno-builtin-memset",
        "-fno-builtin-memcpy",
        "-fno-builtin-memmove",
        "-U_FORTIFY_SOURCE",
        "-g1",
        "-no-pie",
    ];
    Some(flags.map(OsString::from).into_iter().chain([counter.into(), "-ldl".into()]).collect())
}

/// The command must end with the source.
pub fn python(cold: &Launch) -> Option<Launch> {
    support::before_last_word(cold, [cache::support().ok()?.join("tracer.py").into()])
}

/// The command must end with the main class, which is in `classes`.
pub fn java(cold: &Launch, javac: &OsString, classes: &OsString) -> Option<Launch> {
    let sampler = support::java_support("TwinfallSampler.java", cold, javac)?;
    let path = std::env::join_paths([sampler.as_os_str(), classes]).ok()?;
    // A thread's stack can only be read at a safepoint, and a counted loop has none by default.
    let safepoints = "-XX:+UseCountedLoopSafepoints".into();
    support::before_last_word(cold, [safepoints, "-cp".into(), path, "TwinfallSampler".into()])
}
