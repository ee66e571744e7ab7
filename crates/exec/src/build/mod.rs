//! Builds a source file, as a judge would, into a [`Program`] that is ready to run.

mod builder;
mod bundle;
mod command;
mod encoding;
pub mod flags;
mod header;
mod java;
mod language;
mod leading_includes;
mod long_in_c;
mod python;
mod source;
mod standard;
mod support;
mod tracking;

pub use language::Languages;

use crate::dependencies::Event;
use crate::{Bundle, Launch, NamedFiles, Program, compiler, tools};
use builder::Builder;
use language::Language;
use source::Source;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail, usage};
use twinfall_core::text::short_hash;

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A name from the table of languages. Otherwise the file's extension decides.
    pub language: Option<String>,
    /// A standard as it follows `-std=gnu`: `++17` for C++17, or `11` for C11.
    pub standard: Option<String>,
    /// The user's flags for the compiler, with their paths made absolute by [`flags::anchor`].
    pub flags: Vec<String>,
    /// More folders for the headers of C and C++.
    pub include_folders: Vec<PathBuf>,
    pub sanitize: bool,
    /// Build the program so that it reports its busiest line and, in C and C++, its count of
    /// steps. See [`crate::profile`].
    pub is_profiled: bool,
    /// Build the source as rewritten to compute with wider numbers. See [`crate::Widening`].
    pub is_widened: bool,
    /// Build this text in place of the source. It still finds the headers and the modules that are
    /// beside the source.
    pub replacement: Option<Arc<str>>,
    /// The replacement holds mutants. It is built without optimization, since each runs only a few
    /// small cases, and an error has all of the compiler's message, since that names the bad ones.
    pub has_mutants: bool,
    /// Build a helper: its assertions are on, and a crash in any thread counts as a crash.
    pub is_helper: bool,
    pub is_generator: bool,
    /// The source is Python, and only defines a checker's or an interactor's function.
    pub is_function: bool,
    /// Leave `ONLINE_JUDGE` undefined, for a judge that does not define it.
    pub omits_online_judge: bool,
    /// Build no warm runner.
    pub is_cold: bool,
    /// The memory limit in bytes, for a runtime such as the JVM that takes it as an option.
    pub memory: u64,
    /// The exit status that means success.
    pub success: i32,
    /// The files to build in place of the one at the program's path.
    pub bundle: Option<Arc<Bundle>>,
    /// The files that the program may use in place of standard input and output.
    pub named_files: NamedFiles,
    /// If the source plainly opens such files, its names win over `named_files`.
    pub takes_files_from_source: bool,
}

pub fn build(path: &Path, options: &BuildOptions) -> Result<Program> {
    let program = build_file(path, options).map_err(|error| match error {
        Error::Usage(message) if !options.has_mutants => {
            Error::Usage(compiler::shortened(&message))
        }
        other => other,
    })?;
    Ok(Program {
        identity: program.identity.clone().or_else(|| Some(tracking::identity(&program))),
        ..program
    })
}

fn build_file(path: &Path, options: &BuildOptions) -> Result<Program> {
    let original = std::path::absolute(path).map_err(|cause| Error::io("find", path, cause))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let languages = Languages::near(original.parent().unwrap_or(&original))?;
    let (is_helper, success) = (options.is_helper, options.success);
    let named_files = options.named_files.clone();
    let mut program = Program { name, is_helper, success, named_files, ..Program::default() };
    let Some(bundle) = &options.bundle else {
        let bytes = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
        program.digest = short_hash(&bytes);
        let source = Source { path: original, bytes, ..Source::default() };
        return build_source(source, &languages, program, options);
    };
    let folder = bundle.unpack(&program.name)?;
    // The tracker starts now, so that the unpacking does not count as an edit.
    (program.digest, program.tracker) = (bundle.digest(), Arc::default());
    program.bundle = Some(Arc::clone(bundle));
    let Some((entry, bytes)) = bundle.entry.as_ref().and_then(|it| bundle.files.get_key_value(it))
    else {
        let launch = Launch::new(folder.join("run"), &[]);
        program
            .tracker
            .note_compiled(&Vec::from_iter(bundle.files.keys().map(|it| folder.join(it))));
        let source =
            String::from_iter(bundle.files.values().filter_map(|it| str::from_utf8(it).ok()));
        return Ok(Program { launch, source, ..program });
    };
    let language =
        |file: &Path| languages.of(file).filter(|it| it.takes_many_sources()).map(|it| &it.name);
    let is_other =
        |it: &Path| it != entry && language(it).is_some() && language(it) == language(entry);
    let others = bundle.files.keys().filter(|it| is_other(it)).map(|it| folder.join(it)).collect();
    let (path, bytes) = (folder.join(entry), bytes.clone());
    build_source(Source { path, bytes, others, ..Source::default() }, &languages, program, options)
}

fn build_source(
    source: Source,
    languages: &Languages,
    program: Program,
    options: &BuildOptions,
) -> Result<Program> {
    let (name, Source { path, bytes, .. }) = (&program.name, &source);
    let first_line =
        String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let language = match &options.language {
        Some(name) => Some(languages.named(name)?),
        None if first_line.starts_with("#!") && first_line.contains("pypy") => {
            Some(languages.named("pypy")?)
        }
        None if python::needs_pypy(path, bytes) => Some(languages.named("pypy")?),
        None => languages.of(path),
    };
    let has_checks = |it: &Language| it.is_c_family() || (options.is_helper && it.name == "rust");
    if options.sanitize && !language.is_some_and(has_checks) {
        bail!("--sanitize needs a C or C++ source, and {name} is not one");
    }
    if options.is_profiled && !language.is_some_and(Language::has_profiler) {
        bail!("{name} is not in C, C++, Python or Java");
    }
    match language {
        Some(language) => {
            let language = &language.for_judge(!options.omits_online_judge);
            encoding::check(&program.name, bytes, language)?;
            Builder::new(language, source, options)?.build(program)
        }
        None if options.success != 0 && path.extension().is_some_and(|it| it == "ctd") => {
            bundle::checktestdata(path, program, options)
        }
        None if !options.flags.is_empty() => Err(flags::lacks_compiler(name)),
        None if tools::is_executable(path) => {
            let launch = Launch::new(path, &[]);
            let is_native = bytes.starts_with(b"\x7FELF");
            if is_native {
                program.tracker.note_compiled(&[]);
                program.tracker.note(Event::Read, path);
            } else {
                tracking::watch_imports(path);
            }
            let is_warm = is_native && !options.is_cold;
            let warm = is_warm.then(|| support::native_runner(&launch)).flatten();
            Ok(Program { launch, warm, ..program })
        }
        None => Err(usage!(
            "{name} is not executable, and its extension names no language: give --language, or add one in twinfall.toml"
        )),
    }
}

/// A program that is given as a command line, whose paths start from `folder`.
pub fn from_command(line: &str, folder: &Path, named_files: NamedFiles) -> Result<Program> {
    let launch = command::parse(line, folder, &named_files)?;
    // The digest covers the files that the command names, so that a resumed campaign notices a
    // rebuild. It leaves out tools on `PATH`, which differ from machine to machine.
    let named = shlex::split(line).unwrap_or_default().into_iter();
    let named = named.filter(|word| !named_files.has(word)).map(|word| folder.join(word));
    let named = Vec::from_iter(named.filter(|path| path.is_file()));
    named.iter().for_each(|path| tracking::watch_imports(path));
    let modules_digest = named.iter().map(|path| tracking::modules_digest(path)).collect();
    let contents = named.iter().filter_map(|path| fs::read(path).ok());
    let digest = contents.fold(short_hash(line.as_bytes()), |digest, bytes| {
        short_hash(&[digest.into(), bytes].concat())
    });
    Ok(Program { digest, modules_digest, named_files, ..Program::ready(line, launch) })
}
