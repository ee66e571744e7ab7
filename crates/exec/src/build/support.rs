//! Builds the files in `support/` that twinfall adds to a program, and puts them into its command:
//! the warm runners, and the instrumentation for [`crate::profile`].
//!
//! Each function returns `None` if its file does not build. A program without a warm runner still
//! runs, cold.

use crate::warm::Warm;
use crate::{Launch, cache, compiler, tools};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use twinfall_core::error::Result;

/// Compiles one of twinfall's own C files, and gives the result's path.
pub fn c_support(file: &str, options: &[&str]) -> Option<PathBuf> {
    let source = cache::support().ok()?.join(file);
    let built =
        Path::new(file).with_extension(if options.contains(&"-shared") { "so" } else { "o" });
    let compiler =
        ["cc", "gcc", "clang"].iter().find_map(|name| tools::find_tool(name, Path::new(".")))?;
    let key = compiler::identity(&Launch::new(&compiler, &[&source]));
    let folder = cache::entry(&[key.as_bytes()], |folder| {
        let mut launch = Launch::new(compiler, &[&"-o", &folder.join(&built), &source]);
        launch.arguments.extend(options.iter().map(Into::into));
        compiler::compile(&launch, file).map(drop)
    });
    Some(folder.ok()?.join(built))
}

/// Compiles one of twinfall's own Java files with those beside it that it uses, and gives the folder
/// of their classes.
pub fn java_support(
    file: &str,
    environment: &[(OsString, OsString)],
    javac: &OsString,
) -> Option<PathBuf> {
    let source = cache::support().ok()?.join(file);
    let key = compiler::identity(&Launch::new(javac, &[&source]));
    let folder = cache::entry(&[key.as_bytes()], |folder| {
        let beside = source.with_file_name("");
        let command = Launch::new(
            javac,
            &[&"-J-XX:-UsePerfData", &"-sourcepath", &beside, &"-d", &folder, &source],
        );
        let launch = Launch { environment: environment.into(), ..command };
        compiler::compile(&launch, file).map(drop)
    });
    folder.ok()
}

/// The command that runs a Python source through one of twinfall's own scripts. `cold` must end
/// with the source.
pub fn through_script(script: &str, cold: &Launch) -> Option<Launch> {
    before_last_word(cold, [cache::support().ok()?.join(script).into()])
}

/// Makes a command that ends with a Python source run the script that calls its function instead.
pub fn call_function(launch: &mut Launch) -> Result<()> {
    let script = cache::support()?.join("call_function.py");
    let source = launch.arguments.pop().unwrap_or_default();
    launch.arguments.push(script.into());
    launch.environment.push(("TWINFALL_FUNCTION".into(), source));
    Ok(())
}

fn before_last_word<const N: usize>(cold: &Launch, words: [OsString; N]) -> Option<Launch> {
    let (mut launch, last) = (cold.clone(), cold.arguments.len().checked_sub(1)?);
    launch.arguments.splice(last..last, words);
    Some(launch)
}

/// The warm runner of a native program: the program itself, with a preloaded library.
pub fn native_runner(cold: &Launch) -> Option<Warm> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let shim = c_support("shim.c", &["-O2", "-shared", "-fPIC", "-U_FORTIFY_SOURCE"])?;
    Some(Warm { launch: cold.clone(), shim: Some(shim) })
}

/// The command must end with the main class, which is in `classes`.
pub fn java_runner(cold: &Launch, javac: &OsString, classes: &OsString) -> Option<Launch> {
    let runner = java_support("TwinfallRunner.java", &cold.environment, javac)?;
    // Classes that live for one case never repay the optimizing compiler.
    let quick = "-XX:TieredStopAtLevel=1".into();
    let words = [quick, "-cp".into(), runner.into(), "TwinfallRunner".into(), classes.clone()];
    before_last_word(cold, words)
}

/// The command must end with `-jar` and the jar, from whose manifest the runner reads the main
/// class.
pub fn jar_runner(cold: &Launch) -> Option<Launch> {
    let [options @ .., flag, jar] = &cold.arguments[..] else { return None };
    let javac = tools::find_tool("javac", ".".as_ref()).filter(|_| flag == "-jar")?;
    let arguments = options.iter().cloned().chain([OsString::new()]).collect();
    java_runner(&Launch { arguments, ..cold.clone() }, &javac.into(), jar)
}

/// The flags that make a C or C++ program count its steps. `-no-pie` fixes the addresses for
/// addr2line, and `-fno-builtin` keeps `memset` and the like as calls that can be counted.
pub fn counting_flags() -> Option<Vec<OsString>> {
    let options = ["-O2", "-c", "-fno-builtin", "-fPIC", "-U_FORTIFY_SOURCE"];
    let counter = c_support("counter.c", &options).filter(|_| cfg!(target_os = "linux"))?;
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

/// The command must end with the main class, which is in `classes`.
pub fn java_profiler(cold: &Launch, javac: &OsString, classes: &OsString) -> Option<Launch> {
    let sampler = java_support("TwinfallSampler.java", &cold.environment, javac)?;
    let path = std::env::join_paths([sampler.as_os_str(), classes]).ok()?;
    // A thread's stack can only be read at a safepoint, and a counted loop has none by default.
    let safepoints = "-XX:+UseCountedLoopSafepoints".into();
    before_last_word(cold, [safepoints, "-cp".into(), path, "TwinfallSampler".into()])
}
