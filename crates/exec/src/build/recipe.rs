//! Fills in one language's commands for one source, and runs the build.

use super::compiler::{self, compile};
use super::language::{Kind, Language, Template};
use super::{BuildOptions, cache, command, includes, java, profiled, standard, warm};
use crate::warm::{Level, Trust, Warm};
use crate::{Launch, Program, sanitizer, system};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::text::short_hash;

/// The files that are kept with a build: the standards that were tried, and the compiler's warnings.
const STANDARDS_FILE: &str = ".standards";
const WARNINGS_FILE: &str = ".warnings";

/// Checks the syntax, and prints the interpreter's real path: a version manager's wrapper can take
/// longer to start than the interpreter.
const CHECK_PYTHON: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.buffer.write(sys.executable.encode(sys.getfilesystemencoding(), 'surrogateescape'))";

pub struct Recipe<'a> {
    language: &'a Language,
    source: &'a Path,
    text: String,
    /// The program's further sources.
    others: Vec<PathBuf>,
    options: &'a BuildOptions,
    /// Where the commands' relative paths start: beside the settings, or else beside the source.
    home: PathBuf,
    /// What each placeholder stands for: any number of words.
    values: BTreeMap<&'static str, Vec<OsString>>,
    include_path: Vec<PathBuf>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        language: &'a Language,
        source: &'a Path,
        bytes: &[u8],
        others: Vec<PathBuf>,
        options: &'a BuildOptions,
    ) -> Result<Self> {
        let home =
            language.settings.as_deref().unwrap_or(source).parent().unwrap_or(source).to_path_buf();
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').into();
        let words = language.build.as_ref().map_or(&[][..], |build| &build.0);
        let include_path = includes::search_path(words, &home);
        let values = BTreeMap::new();
        let mut recipe =
            Self { language, source, text, others, options, home, values, include_path };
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
        }
        let environment =
            environment.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Ok(Launch { program, arguments: words.collect(), environment, folder: None })
    }

    fn set_folder(&mut self, folder: &Path) {
        self.set("folder", folder);
        self.set("binary", folder.join("main"));
    }

    /// Sets `{flags}` for C and C++.
    fn set_flags(&mut self, extension: &str) -> Result<()> {
        let support = cache::support()?;
        let mut flags: Vec<OsString> = vec!["-idirafter".into(), support.clone().into()];
        if includes::mentions(&self.text, "testlib.h")
            && let Some(folder) = self.find_testlib()?
        {
            // With `-I`, a file in that folder named `list` or `map` would replace the standard header.
            flags.extend(
                ["-iquote", "-idirafter"]
                    .into_iter()
                    .flat_map(|it| [it.into(), folder.clone().into()]),
            );
            self.include_path.push(folder);
        }
        if self.options.sanitize {
            flags.extend(sanitizer::FLAGS.map(Into::into));
        }
        if self.options.is_profiled {
            flags.extend(
                profiled::counting_flags()
                    .ok_or_else(|| Error::usage("the step counter does not build"))?,
            );
        }
        if self.options.is_generator {
            flags.push(support.join("seeded_time").with_extension(extension).into());
        }
        self.values.insert("flags", flags);
        Ok(())
    }

    /// `None` if the compiler will find it by itself.
    fn find_testlib(&self) -> Result<Option<PathBuf>> {
        let has_it = |folder: &PathBuf| folder.join("testlib.h").is_file();
        let real = self.source.canonicalize().unwrap_or_default();
        let nearby = real
            .ancestors()
            .skip(1)
            .flat_map(|it| ["", "testlib", "third_party/testlib"].map(|sub| it.join(sub)));
        let system =
            ["/usr/local/include", "/usr/include", "/opt/homebrew/include"].map(PathBuf::from);
        match nearby.into_iter().find(has_it) {
            Some(folder) => Ok(Some(folder)),
            None if self.include_path.iter().chain(&system).any(has_it) => Ok(None),
            None => Err(Error::usage(format!(
                "{} needs testlib.h: get it from https://github.com/MikeMirzayanov/testlib and put it beside the source, in a parent folder, or in a folder that CPATH names",
                self.source.display()
            ))),
        }
    }

    /// Runs the build command unless the cache has its result.
    fn run_build(&mut self, template: &Template, program: &mut Program) -> Result<()> {
        let mut template = template.clone();
        let is_c_family = self.language.is_c_family();
        if is_c_family && !template.has("{flags}") {
            template.0.push("{flags}".into());
        }
        if is_c_family && self.options.is_helper {
            template.0.push("-UNDEBUG".into());
        }
        // What differs from one copy of the source to another stays out of the key. A sanitized or
        // profiled build reports the source's path, so there it stays in.
        self.set_folder(Path::new("/"));
        if !(self.options.sanitize || self.options.is_profiled && is_c_family) {
            self.set("source", "source");
        }
        let launch = self.fill(&template)?;
        let tool = fs::metadata(&launch.program).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        let command = format!(
            "{launch:?} {tool:?} {:?} {:?}",
            self.options.standard,
            self.source.extension()
        );
        let mut files = includes::contents(self.source, &self.include_path)?;
        for other in &self.others {
            files.extend(includes::contents(other, &self.include_path)?);
        }
        // A user's command may name more: a second source, a forced header, a build script.
        for word in template.0.iter().skip(1).filter(|_| self.language.settings.is_some()) {
            files.extend(includes::contents(&self.home.join(word), &self.include_path)?);
        }
        program.digest = short_hash(&files.concat());
        let key: Vec<&[u8]> = files.iter().map(Vec::as_slice).chain([command.as_bytes()]).collect();

        let folder =
            cache::entry(&key, |folder| self.build_into(folder, &template, &program.name))?;
        self.set_folder(&folder);
        self.set("source", self.source);

        let kept = |file| fs::read_to_string(folder.join(file)).unwrap_or_default();
        let (name, standards) = (&program.name, kept(STANDARDS_FILE));
        let warning = |line| format!("The compiler warned of {name}:{line}.");
        program.warnings = kept(WARNINGS_FILE).lines().map(warning).collect();
        program.standard = standards.lines().last().map(String::from);
        program.remark = standards.split_once('\n').map(|(newest, used)| {
            format!("{name} does not compile as C{newest}, so it is built as C{used}: choose that at the judge too")
        });
        Ok(())
    }

    fn build_into(&mut self, folder: &Path, template: &Template, name: &str) -> Result<()> {
        let kind = self.language.kind;
        self.set_folder(folder);
        self.set("source", self.source);
        let copy = folder.join(java::names(&self.text).file);
        if kind == Some(Kind::Java) {
            cache::write(&copy, &self.text)?;
            self.set("source", &copy);
        }
        self.values.entry("source").or_default().extend(self.others.iter().map(Into::into));
        let mut standards = Vec::new();
        if template.has("{std}") {
            let wanted = self.options.standard.as_deref();
            standards.extend(standard::first(&self.fill(template)?, kind, wanted)?);
        }
        let mut launch = self.build_command(template, standards.last())?;
        let mut built = compile(&launch, name);
        if let (Err(Error::Usage(_)), [failed], false) =
            (&built, &standards[..], self.options.sanitize)
            && let Some(older) = standard::older(&launch, kind, failed)?
        {
            standards.push(older.into());
            launch = self.build_command(template, standards.last())?;
            built = tolerate(compile(&launch, name))?.map_or(built, Ok);
        }
        let run = built.map_err(|error| match error {
            Error::Usage(message) => Error::Usage(message.replace(&*copy.to_string_lossy(), name)),
            other => other,
        })?;
        let runs_binary = self.language.run.as_ref().is_some_and(|run| run.0[0] == "{binary}");
        if runs_binary && !folder.join("main").exists() {
            return Err(Error::usage(format!("the `build` command made no {{binary}} of {name}")));
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let warnings = compiler::warnings(&stderr, &self.source.to_string_lossy());
        cache::write(&folder.join(WARNINGS_FILE), warnings.join("\n"))?;
        cache::write(&folder.join(STANDARDS_FILE), standards.join("\n"))
    }

    fn build_command(&mut self, template: &Template, standard: Option<&String>) -> Result<Launch> {
        self.values.insert("std", standard.iter().map(|it| standard::flag(it)).collect());
        let folder = self.language.settings.as_ref().map(|_| self.home.clone());
        let mut launch = Launch { folder, ..self.fill(template)? };
        if self.options.sanitize && self.language.is_c_family() {
            let arguments = [sanitizer::PATTERN_FLAG, "-E", "-xc", "-"].map(Into::into).into();
            let is_known =
                tolerate(compile(&Launch { arguments, ..launch.clone() }, ""))?.is_some();
            launch.arguments.extend(is_known.then(|| sanitizer::PATTERN_FLAG.into()));
        }
        Ok(launch)
    }

    pub fn build(mut self, mut program: Program) -> Result<Program> {
        let language = self.language;
        match language.kind {
            Some(Kind::C) => self.set_flags("c")?,
            Some(Kind::Cpp) => self.set_flags("cpp")?,
            Some(Kind::Java) => self.set("class", java::names(&self.text).main_class),
            Some(Kind::Python) => self.check_python(&program.name)?,
            None if language.name == "rust" && self.options.is_helper => {
                let checks = if self.options.sanitize { "on" } else { "off" };
                let flags = ["-Cdebug-assertions=on", &format!("-Coverflow-checks={checks}")];
                self.values.insert("flags", flags.map(Into::into).into());
            }
            None => {}
        }
        if let Some(template) = &language.build {
            self.run_build(template, &mut program)?;
        }
        language.check_commands()?;
        let run = language
            .run
            .as_ref()
            .ok_or_else(|| Error::usage("the language has no `run` command"))?;
        program.launch = self.fill(run)?;
        let is_java = language.kind == Some(Kind::Java);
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
        Ok(Program { source: self.text, ..program })
    }

    fn check_python(&mut self, name: &str) -> Result<()> {
        let Some([tool]) = self.values.get("tool").map(Vec::as_slice) else { return Ok(()) };
        let arguments = vec!["-c".into(), CHECK_PYTHON.into(), self.source.into()];
        let launch = Launch {
            program: tool.clone(),
            arguments,
            folder: Some(self.home.clone()),
            ..Launch::default()
        };
        let printed = compile(&launch, name)?.stdout;
        let real = PathBuf::from(String::from_utf8_lossy(&printed).into_owned());
        if command::is_executable(&real) {
            self.set("tool", real);
        }
        Ok(())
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
            (_, "{binary}") if cold.arguments.is_empty() => warm::native(cold),
            (Some(Kind::Python), "{source}") => warm::python(cold),
            (Some(Kind::Java), "{class}") => warm::java(cold, value("tool")?, value("folder")?),
            _ => None,
        }
    }
}
