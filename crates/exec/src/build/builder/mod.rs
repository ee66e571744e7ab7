//! Builds one source: fills in the placeholders of its language's commands, runs the `build`
//! command, and prepares the `run` command.

mod c_family;
mod compiling;
mod inputs;
mod replacing;
mod widening;

use super::language::{Language, Template};
use super::source::Source;
use super::{BuildOptions, command, flags, java, python, support, tracking};
use crate::dependencies;
use crate::kind::Kind;
use crate::warm::{Fallback, Level, Warm};
use crate::{Launch, Program, sanitizer, system, tools};
use itertools::Itertools;
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use twinfall_core::error::{Error, Result, usage};

/// The environment variables for .NET. Without them, it would use the network, open a pipe in the
/// working folder, and map a file that exceeds the limit on a file's size.
const DOTNET_ENVIRONMENT: [(&str, &str); 5] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
];

/// Matches a placeholder such as `{source}`, and also a shell's `${name}`, which is left as it is.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$?\{[a-z]+\}").expect("the pattern is valid"));

/// The state of one source's build: its language, and the values of the commands' placeholders.
pub struct Builder<'a> {
    language: &'a Language,
    source: Source,
    options: &'a BuildOptions,
    /// Where the commands' relative paths start: beside the settings, or else beside the source.
    home: PathBuf,
    /// What each placeholder stands for: any number of words.
    values: BTreeMap<&'static str, Vec<OsString>>,
    /// Arguments to append to the build command.
    extra_arguments: Vec<OsString>,
    /// The user's files that the compiler has read.
    own_files: Vec<PathBuf>,
}

impl<'a> Builder<'a> {
    pub fn new(language: &'a Language, source: Source, options: &'a BuildOptions) -> Result<Self> {
        let home = language.settings.as_ref().unwrap_or(&source.path);
        let home = home.parent().unwrap_or(home).to_path_buf();
        let words = language.build.as_ref().map_or(&[][..], |build| &build.0);
        let mut include_path = dependencies::include_path(&flags::anchor(words, &home));
        include_path.extend(flags::include_folders(&options.flags));
        let source = Source { include_path, ..source };
        let (values, extra_arguments, own_files) = Default::default();
        let mut builder =
            Self { language, source, options, home, values, extra_arguments, own_files };
        builder.set("source", builder.source.path.clone());
        let memory = (options.memory >> 20).max(32);
        builder.set("memory", memory.to_string());
        // Java keeps a part of its heap for new objects. That part is added, so that one array can
        // use the whole limit.
        builder.set("heap", (memory + memory / 8).to_string());
        // A runtime must stay within the system's stack, and Java takes at most 1 GiB.
        let stack = (system::stack_for(options.memory) >> 10) / 4 * 3;
        builder.set("stack", stack.min(1 << 20).to_string());
        builder.values.extend([("std", Vec::new()), ("flags", Vec::new())]);
        if [&language.build, &language.run].into_iter().flatten().any(|it| it.has("{tool}")) {
            builder.set("tool", builder.find(language.tools.as_deref().unwrap_or_default())?);
        }
        Ok(builder)
    }

    fn set(&mut self, placeholder: &'static str, value: impl Into<OsString>) {
        self.values.insert(placeholder, vec![value.into()]);
    }

    fn get(&self, placeholder: &str) -> Option<&OsString> {
        self.values.get(placeholder)?.first()
    }

    fn find(&self, names: &[String]) -> Result<PathBuf> {
        names.iter().find_map(|name| tools::find_tool(name, &self.home)).ok_or_else(|| {
            let (source, language) = (self.source.path.display(), &self.language.name);
            let missing = if names.is_empty() { "a tool".into() } else { names.join(" or ") };
            usage!(
                "{source} needs {missing}, which is not installed: install it, or set `tools` under [languages.{language}] in twinfall.toml"
            )
        })
    }

    fn fill_word(&self, word: &str) -> Result<Vec<OsString>> {
        let placeholder = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
        if let Some(words) = placeholder.and_then(|name| self.values.get(name)) {
            return Ok(words.clone());
        }
        let (mut filled, mut end) = (OsString::new(), 0);
        for found in PLACEHOLDER.find_iter(word).filter(|it| !it.as_str().starts_with('$')) {
            let name = found.as_str().trim_matches(['{', '}']);
            let value = self.values.get(name).ok_or_else(|| self.unknown_placeholder(name))?;
            filled.push(&word[end..found.start()]);
            filled.push(value.join(" ".as_ref()));
            end = found.end();
        }
        filled.push(&word[end..]);
        let own_file =
            self.language.settings.as_ref().and_then(|_| command::anchored(word, &self.home));
        let own_file = own_file.filter(|_| !self.options.named_files.has(word));
        Ok(vec![own_file.map_or(filled, Into::into)])
    }

    fn unknown_placeholder(&self, name: &str) -> Error {
        let known = self.values.keys().map(|name| format!("{{{name}}}")).join(" ");
        let settings = self.language.settings.as_deref().unwrap_or(&self.source.path);
        Error::file("use", settings, format!("{{{name}}} is not one of {known}"))
    }

    fn fill(&self, template: &Template) -> Result<Launch> {
        let mut words = Vec::new();
        for word in &template.0 {
            words.extend(self.fill_word(word)?);
        }
        let mut words = words.into_iter();
        let mut program = words.next().unwrap_or_default();
        if !Path::new(&program).is_absolute() {
            program = self.find(&[program.to_string_lossy().into()])?.into();
        }
        let mut environment = vec![("ONLINE_JUDGE", "true"), ("PYTHONDONTWRITEBYTECODE", "1")];
        environment.retain(|it| it.0 != "ONLINE_JUDGE" || !self.options.omits_online_judge);
        if self.options.sanitize {
            environment.extend(sanitizer::ENVIRONMENT);
        } else if self.language.kind == Some(Kind::Dotnet) {
            environment.extend(DOTNET_ENVIRONMENT);
        }
        let environment =
            environment.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Ok(Launch { program, arguments: words.collect(), environment, folder: None })
    }

    fn set_folder(&mut self, folder: &Path) {
        self.set("folder", folder);
        self.set("binary", folder.join("main"));
    }

    /// Adds the user's `--flags`. In C and C++ they come last, so that they override twinfall's own
    /// and can name libraries.
    fn add_users_flags(&mut self, name: &str) -> Result<()> {
        let (Language { build, run, .. }, words) = (self.language, &self.options.flags);
        let runs_source = run.as_ref().is_some_and(|it| it.has("{source}"));
        let place = match build.as_ref().filter(|_| !runs_source) {
            None if words.is_empty() => return Ok(()),
            None => return Err(flags::lacks_compiler(name)),
            Some(it) if it.has("{flags}") && !self.language.is_c_family() => {
                self.values.entry("flags").or_default()
            }
            Some(_) => &mut self.extra_arguments,
        };
        place.extend(words.iter().map(Into::into));
        Ok(())
    }

    pub fn build(mut self, mut program: Program) -> Result<Program> {
        let language = self.language;
        match language.kind {
            Some(Kind::C) => self.set_flags("c")?,
            Some(Kind::Cpp) => self.set_flags("cpp")?,
            Some(Kind::Java) => self.set("class", java::names(&self.source.text()).main_class),
            Some(Kind::Python) => {
                if let Some(tool) = self.get("tool") {
                    let real = python::check(tool, &self.source.path, &self.home, &program.name)?;
                    self.set("tool", real);
                }
            }
            None if language.name == "rust" && self.options.is_helper => {
                let checks = if self.options.sanitize { "on" } else { "off" };
                let flags = ["-Cdebug-assertions=on", &format!("-Coverflow-checks={checks}")];
                self.values.insert("flags", flags.map(Into::into).into());
            }
            _ => {}
        }
        let folder_of_modules = self.source.path.with_file_name("");
        if let Some(text) = &self.options.replacement {
            self.replace_source(&program.name, text)?;
        }
        (program.language, program.widening) = (language.kind, self.widening());
        if self.options.is_widened {
            self.widen(&program.name)?;
        }
        self.add_users_flags(&program.name)?;
        if self.options.has_mutants {
            self.add_flags_for_mutants()?;
        }
        if let Some(template) = &language.build {
            self.run_build(template, &mut program)?;
        }
        language.check_commands()?;
        let run = language.run.as_ref().expect("`Languages::near` requires a `run` command");
        program.launch = self.fill(run)?;
        if self.options.replacement.is_some() && program.is_python() {
            program.launch.environment.push(replacing::python_path(folder_of_modules));
        }
        if self.options.is_function {
            if run.0.last().is_none_or(|it| it != "{source}") {
                let name = &program.name;
                return Err(usage!(
                    "{name} is a function, so Python's `run` in twinfall.toml must end with {{source}}"
                ));
            }
            support::call_function(&mut program.launch)?;
        }
        let is_java = matches!(language.kind, Some(Kind::Java | Kind::Kotlin));
        if is_java && self.options.is_helper && run.0[0].ends_with("java") {
            program.launch.arguments.insert(0, "-ea".into());
        }
        program.limits_its_heap = is_java && run.has("-Xmx{");
        program.can_be_sanitized = language.is_c_family() && language.build.is_some();
        if self.options.sanitize {
            // The sanitizer's own memory cannot be rolled back.
            (program.is_sanitized, program.fallback) = (true, Fallback::starting_at(Level::Fork));
        } else if self.options.has_mutants && language.is_c_family() {
            // Many mutants crash, which would end a process that runs many cases.
            program.fallback = Fallback::starting_at(Level::Fork);
        }
        program.source = self.source.text();
        program.macros = flags::macros(&self.options.flags, !self.options.omits_online_judge);
        if self.options.takes_files_from_source {
            program.named_files = program.files_in_source().or(&self.options.named_files);
        }
        if self.options.is_profiled {
            let profiled = self.profiled(run, &program.launch);
            program.launch =
                profiled.ok_or_else(|| Error::usage("its command fits no profiler"))?;
        } else if !self.options.is_cold
            && cfg!(target_os = "linux")
            && (self.options.has_mutants || !program.may_hide_unflushed_file())
        {
            program.warm = self.warm_runner(run, &program.launch);
        }
        tracing::info!("{:?} runs as {}, with {}", program.name, program.launch, program.level());
        program.identity = Some(tracking::identity(&program));
        self.track_runs(run, &mut program);
        Ok(program)
    }

    /// Arranges for the program's tracker to learn what its runs read. If an interpreter has no
    /// hook, the tracker learns nothing, and so the program's results are never cached.
    fn track_runs(&self, run: &Template, program: &mut Program) {
        let source = &self.source.path;
        if program.is_helper {
            let imported =
                || dependencies::guess::imported(source, &[], &|line, _| line.contains("import"));
            program.included =
                if self.own_files.is_empty() { imported() } else { self.own_files.clone() };
        }
        if self.language.build.is_some() && !run.has("{source}") {
            if program.is_helper {
                program.tracker.note_compiled(&self.own_files);
                program.tracker.note_named(&program.launch);
            }
            return;
        }
        program.modules_digest = tracking::modules_digest(source);
        let tool = Path::new(&program.launch.program);
        if program.is_python() || tool.ends_with("node") || tool.ends_with("nodejs") {
            tracking::add_hook(program, source);
        } else {
            tracking::watch_imports(source);
        }
    }

    fn profiled(&self, run: &Template, cold: &Launch) -> Option<Launch> {
        match (self.language.kind, run.0.last()?.as_str()) {
            (Some(Kind::Python), "{source}") => support::through_script("tracer.py", cold),
            (Some(Kind::Java), "{class}") => {
                support::java_profiler(cold, self.get("tool")?, self.get("folder")?)
            }
            (_, "{binary}") if self.language.is_c_family() => Some(cold.clone()),
            _ => None,
        }
    }

    /// `None` where the command has a form that no runner fits, or the runner does not build.
    fn warm_runner(&self, run: &Template, cold: &Launch) -> Option<Warm> {
        let launch = match (self.language.kind, run.0.last()?.as_str()) {
            // Go's runtime starts threads, and is linked statically.
            (Some(Kind::Go), _) => None,
            (Some(Kind::Kotlin), _) => support::jar_runner(cold),
            (_, "{binary}") if cold.arguments.is_empty() => return support::native_runner(cold),
            (Some(Kind::Python), "{source}") => support::through_script("runner.py", cold),
            (Some(Kind::Java), "{class}") => {
                support::java_runner(cold, self.get("tool")?, self.get("folder")?)
            }
            _ => None,
        };
        Some(Warm { launch: launch?, shim: None })
    }
}
