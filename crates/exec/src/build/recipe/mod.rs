//! Fills in one language's commands for one source.

mod c_family;
mod compiling;

use super::language::{Kind, Language, Template};
use super::{BuildOptions, command, flags, includes, java, profiled, python, warm};
use crate::warm::{Level, Trust, Warm};
use crate::{Launch, Program, sanitizer, system};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};

/// .NET would write to the network, open a pipe in the working folder, and map a file beyond the
/// limit on a file's size.
const DOTNET_ENVIRONMENT: [(&str, &str); 6] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
];

pub struct Recipe<'a> {
    language: &'a Language,
    source: &'a Path,
    bytes: &'a [u8],
    text: String,
    /// The program's further sources.
    others: Vec<PathBuf>,
    options: &'a BuildOptions,
    /// Where the commands' relative paths start: beside the settings, or else beside the source.
    home: PathBuf,
    /// What each placeholder stands for: any number of words.
    values: BTreeMap<&'static str, Vec<OsString>>,
    /// These follow the build command's own words.
    last_words: Vec<OsString>,
    include_path: Vec<PathBuf>,
    /// The `testlib.h` that the source includes.
    testlib: Option<PathBuf>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        language: &'a Language,
        source: &'a Path,
        bytes: &'a [u8],
        others: Vec<PathBuf>,
        options: &'a BuildOptions,
    ) -> Result<Self> {
        let home =
            language.settings.as_deref().unwrap_or(source).parent().unwrap_or(source).to_path_buf();
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').into();
        let words = language.build.as_ref().map_or(&[][..], |build| &build.0);
        let mut include_path = includes::search_path(words, &home);
        include_path.extend(flags::include_folders(&options.flags));
        let (values, last_words, testlib) = Default::default();
        let mut recipe = Self {
            language,
            source,
            bytes,
            text,
            others,
            options,
            home,
            values,
            last_words,
            include_path,
            testlib,
        };
        recipe.set("source", source);
        let memory = (options.memory >> 20).max(32);
        recipe.set("memory", memory.to_string());
        // The part of Java's heap for new objects comes on top, so that one array can fill the limit.
        recipe.set("heap", (memory + memory / 8).to_string());
        // A runtime must stay within the system's stack, and Java takes at most 1 GiB.
        let stack = (system::stack_for(options.memory) >> 10) / 4 * 3;
        recipe.set("stack", stack.min(1 << 20).to_string());
        recipe.values.extend([("std", Vec::new()), ("flags", Vec::new())]);
        if [&language.build, &language.run].into_iter().flatten().any(|it| it.has("{tool}")) {
            recipe.set("tool", recipe.find(language.tools.as_deref().unwrap_or_default())?);
        }
        Ok(recipe)
    }

    fn set(&mut self, placeholder: &'static str, value: impl Into<OsString>) {
        self.values.insert(placeholder, vec![value.into()]);
    }

    fn find(&self, names: &[String]) -> Result<PathBuf> {
        names.iter().find_map(|name| command::find_tool(name, &self.home)).ok_or_else(|| {
            let (source, language) = (self.source.display(), &self.language.name);
            let missing = if names.is_empty() { "a tool".into() } else { names.join(" or ") };
            Error::usage(format!(
                "{source} needs {missing}, which is not installed: install it, or set `tools` under [languages.{language}] in twinfall.toml"
            ))
        })
    }

    fn fill_word(&self, word: &str) -> Result<Vec<OsString>> {
        let placeholder = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
        if let Some(words) = placeholder.and_then(|name| self.values.get(name)) {
            return Ok(words.clone());
        }
        let (mut filled, mut rest) = (OsString::new(), word);
        while let Some((before, after)) = rest.split_once('{') {
            filled.push(before);
            let is_name =
                |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase());
            let Some((name, after)) =
                after.split_once('}').filter(|(name, _)| is_name(name) && !before.ends_with('$'))
            else {
                filled.push("{");
                rest = after;
                continue;
            };
            let value = self.values.get(name).ok_or_else(|| {
                let known: Vec<_> = self.values.keys().map(|name| format!("{{{name}}}")).collect();
                let settings = self.language.settings.as_deref().unwrap_or(self.source);
                Error::file(
                    "use",
                    settings,
                    format!("{{{name}}} is not one of {}", known.join(" ")),
                )
            })?;
            filled.push(value.join(" ".as_ref()));
            rest = after;
        }
        filled.push(rest);
        let own_file =
            self.language.settings.as_ref().and_then(|_| command::anchored(word, &self.home));
        Ok(vec![own_file.map_or(filled, Into::into)])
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

    /// In C and C++ they come last, so that they overrule twinfall's own and can name libraries.
    fn add_users_flags(&mut self, name: &str) -> Result<()> {
        let (Language { build, run, .. }, words) = (self.language, &self.options.flags);
        let runs_source = run.as_ref().is_some_and(|it| it.has("{source}"));
        let place = match build.as_ref().filter(|_| !runs_source) {
            None if words.is_empty() => return Ok(()),
            None => return Err(flags::lacks_compiler(name)),
            Some(it) if it.has("{flags}") && !self.language.is_c_family() => {
                self.values.entry("flags").or_default()
            }
            Some(_) => &mut self.last_words,
        };
        place.extend(words.iter().map(Into::into));
        Ok(())
    }

    pub fn build(mut self, mut program: Program) -> Result<Program> {
        let language = self.language;
        match language.kind {
            Some(Kind::C) => self.set_flags("c")?,
            Some(Kind::Cpp) => self.set_flags("cpp")?,
            Some(Kind::Java) => self.set("class", java::names(&self.text).main_class),
            Some(Kind::Python) => {
                if let Some([tool]) = self.values.get("tool").map(Vec::as_slice) {
                    self.set("tool", python::check(tool, self.source, &self.home, &program.name)?);
                }
            }
            None if language.name == "rust" && self.options.is_helper => {
                let checks = if self.options.sanitize { "on" } else { "off" };
                let flags = ["-Cdebug-assertions=on", &format!("-Coverflow-checks={checks}")];
                self.values.insert("flags", flags.map(Into::into).into());
            }
            _ => {}
        }
        self.add_users_flags(&program.name)?;
        if let Some(template) = &language.build {
            self.run_build(template, &mut program)?;
        }
        language.check_commands()?;
        let run = language
            .run
            .as_ref()
            .ok_or_else(|| Error::usage("the language has no `run` command"))?;
        program.launch = self.fill(run)?;
        let is_java = matches!(language.kind, Some(Kind::Java | Kind::Kotlin));
        if is_java && self.options.is_helper && run.0[0].ends_with("java") {
            program.launch.arguments.insert(0, "-ea".into());
        }
        program.is_python = language.kind == Some(Kind::Python);
        program.limits_its_heap = is_java && run.has("-Xmx{");
        program.can_be_sanitized = language.is_c_family() && language.build.is_some();
        if self.options.sanitize {
            // The sanitizer's own memory cannot be rolled back.
            (program.is_sanitized, program.trust) = (true, Trust::starting_at(Level::Fork));
        }
        if self.options.is_profiled {
            program.launch = self
                .profiled(run, &program.launch)
                .ok_or_else(|| Error::usage("its command fits no profiler"))?;
        } else if !self.options.is_cold && cfg!(target_os = "linux") {
            program.warm = self.warm_runner(run, &program.launch);
        }
        tracing::info!("{:?} runs as {}, with {}", program.name, program.launch, program.level());
        let files = includes::mentioned(self.source, &self.include_path, true);
        let macros = flags::macros(&self.options.flags);
        Ok(Program { source: self.text, files, macros, ..program })
    }

    fn profiled(&self, run: &Template, cold: &Launch) -> Option<Launch> {
        let value = |placeholder| self.values.get(placeholder)?.first();
        match (self.language.kind, run.0.last()?.as_str()) {
            (Some(Kind::Python), "{source}") => profiled::python(cold),
            (Some(Kind::Java), "{class}") => profiled::java(cold, value("tool")?, value("folder")?),
            (_, "{binary}") if self.language.is_c_family() => Some(cold.clone()),
            _ => None,
        }
    }

    /// `None` where the command has a form that no runner fits, or the runner does not build.
    fn warm_runner(&self, run: &Template, cold: &Launch) -> Option<Warm> {
        let value = |placeholder| self.values.get(placeholder)?.first();
        match (self.language.kind, run.0.last()?.as_str()) {
            // Go's runtime starts threads, and is linked statically.
            (Some(Kind::Go), _) => None,
            (Some(Kind::Kotlin), _) => warm::jar(cold),
            (_, "{binary}") if cold.arguments.is_empty() => warm::native(cold),
            (Some(Kind::Python), "{source}") => warm::python(cold),
            (Some(Kind::Java), "{class}") => warm::java(cold, value("tool")?, value("folder")?),
            _ => None,
        }
    }
}
