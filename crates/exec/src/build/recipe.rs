//! Fills in one language's commands for one source, and runs the build.

use super::language::{Kind, Language, Template};
use super::{BuildOptions, cache, command, includes, java, native_runner};
use crate::warm::Warm;
use crate::{End, Launch, Limits, Program, Workspace};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::text::short_hash;

const SANITIZERS: [&str; 4] =
    ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g", "-O1"];
/// Newest first, with the names that standards had before they were final.
const STANDARDS: [&str; 8] = ["26", "2c", "23", "2b", "20", "2a", "17", "14"];
const SHOWN_LINES: usize = 60;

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
    options: &'a BuildOptions,
    /// Where the commands' relative paths start: beside the settings, or else beside the source.
    home: PathBuf,
    /// What each placeholder stands for: any number of words.
    values: BTreeMap<&'static str, Vec<OsString>>,
    include_path: Vec<PathBuf>,
}

/// Runs a build tool, and returns its standard output.
pub fn compile(launch: &Launch, name: &str) -> Result<Vec<u8>> {
    let limits = Limits { stderr: 1 << 20, ..Limits::new(Duration::from_secs(300), 16 << 30) };
    tracing::info!("building: {launch}");
    let run = Workspace::new()?.run(launch, b"", limits)?;
    if run.end == End::Exited(0) {
        return Ok(run.stdout);
    }
    let message = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    let shown: Vec<_> = message.lines().take(SHOWN_LINES).collect();
    let tool = Path::new(&launch.program).file_name().unwrap_or_default().display();
    Err(Error::usage(format!("{name} does not compile: {tool} {}\n{}", run.end, shown.join("\n"))))
}

impl<'a> Recipe<'a> {
    pub fn new(
        language: &'a Language,
        source: &'a Path,
        bytes: &[u8],
        options: &'a BuildOptions,
    ) -> Result<Self> {
        let home =
            language.settings.as_deref().unwrap_or(source).parent().unwrap_or(source).to_path_buf();
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').into();
        let words = language.build.as_ref().map_or(&[][..], |build| &build.0);
        let include_path = includes::search_path(words, &home);
        let mut recipe =
            Self { language, source, text, options, home, values: BTreeMap::new(), include_path };
        recipe.set("source", source);
        recipe.set("memory", (options.memory >> 20).max(32).to_string());
        recipe.values.extend([("std", Vec::new()), ("flags", Vec::new())]);
        let commands = [&language.build, &language.run].into_iter().flatten();
        if commands.flat_map(|command| &command.0).any(|word| word.contains("{tool}")) {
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
        if self.language.kind == Some(Kind::Java) {
            environment.push(("LC_ALL", "C.UTF-8"));
        }
        if self.options.sanitize {
            // Contest programs never free, and the quarantine would count as their memory.
            environment
                .push(("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0"));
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
            flags.extend(["-I".into(), folder.clone().into()]);
            self.include_path.push(folder);
        }
        if self.options.sanitize {
            flags.extend(SANITIZERS.map(Into::into));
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

    /// The newest standard that the compiler of this command has.
    fn newest_standard(&self, build: &Launch) -> Result<Option<OsString>> {
        let flags = self
            .options
            .standard
            .as_deref()
            .into_iter()
            .chain(STANDARDS)
            .map(|it| format!("-std=gnu++{it}"));
        for flag in flags.map(OsString::from) {
            let arguments = vec![flag.clone(), "-E".into(), "-xc++".into(), "-".into()];
            if tolerate(compile(&Launch { arguments, ..build.clone() }, ""))?.is_some() {
                return Ok(Some(flag));
            }
        }
        Ok(None)
    }

    /// Runs the build command unless the cache has its result.
    fn run_build(&mut self, template: &Template, program: &mut Program) -> Result<()> {
        let mut template = template.clone();
        let is_c_family = matches!(self.language.kind, Some(Kind::C | Kind::Cpp));
        if is_c_family && !template.0.iter().any(|word| word.contains("{flags}")) {
            template.0.push("{flags}".into());
        }
        // What differs from one copy of the source to another stays out of the key.
        self.set_folder(Path::new("/"));
        self.set("source", "source");
        let launch = self.fill(&template)?;
        let tool =
            std::fs::metadata(&launch.program).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        let command = format!(
            "{launch:?} {tool:?} {:?} {:?}",
            self.options.standard,
            self.source.extension()
        );
        let mut files = includes::contents(self.source, &self.include_path)?;
        // A user's command may name more: a second source, a forced header, a build script.
        for word in template.0.iter().skip(1).filter(|_| self.language.settings.is_some()) {
            files.extend(includes::contents(&self.home.join(word), &self.include_path)?);
        }
        program.digest = short_hash(&files.concat());
        let key: Vec<&[u8]> = files.iter().map(Vec::as_slice).chain([command.as_bytes()]).collect();

        let folder = cache::entry(&key, |folder| {
            self.set_folder(folder);
            self.set("source", self.source);
            let copy = folder.join(java::names(&self.text).file);
            if self.language.kind == Some(Kind::Java) {
                cache::write(&copy, &self.text)?;
                self.set("source", &copy);
            }
            if template.0.iter().any(|word| word.contains("{std}")) {
                self.values.insert("std", self.newest_standard(&launch)?.into_iter().collect());
            }
            let launch = Launch {
                folder: self.language.settings.as_ref().map(|_| self.home.clone()),
                ..self.fill(&template)?
            };
            let hide_copy = |error: Error| match error {
                Error::Usage(message) => {
                    Error::Usage(message.replace(&*copy.to_string_lossy(), &program.name))
                }
                other => other,
            };
            compile(&launch, &program.name).map_err(hide_copy)?;
            let runs_binary = self.language.run.as_ref().is_some_and(|run| run.0[0] == "{binary}");
            if runs_binary && !folder.join("main").exists() {
                let name = &program.name;
                return Err(Error::usage(format!(
                    "the `build` command made no {{binary}} of {name}"
                )));
            }
            Ok(())
        })?;
        self.set_folder(&folder);
        self.set("source", self.source);
        Ok(())
    }

    pub fn build(mut self, mut program: Program) -> Result<Program> {
        let language = self.language;
        match language.kind {
            Some(Kind::C) => self.set_flags("c")?,
            Some(Kind::Cpp) => self.set_flags("cpp")?,
            Some(Kind::Java) => self.set("class", java::names(&self.text).main_class),
            Some(Kind::Python) => self.check_python(&program.name)?,
            None => {}
        }
        if let Some(template) = &language.build {
            self.run_build(template, &mut program)?;
        }
        let run = language
            .run
            .as_ref()
            .ok_or_else(|| Error::usage("the language has no `run` command"))?;
        program.launch = self.fill(run)?;
        program.is_python = language.kind == Some(Kind::Python);
        if !self.options.is_cold && !self.options.sanitize && cfg!(target_os = "linux") {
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
        let real = PathBuf::from(String::from_utf8_lossy(&compile(&launch, name)?).into_owned());
        if command::is_executable(&real) {
            self.set("tool", real);
        }
        Ok(())
    }

    /// `None` where the command has a form that no runner fits, or the runner does not build.
    fn warm_runner(&self, run: &Template, cold: &Launch) -> Option<Warm> {
        let support = cache::support().ok()?;
        let mut launch = cold.clone();
        let last = launch.arguments.len().checked_sub(1);
        match (self.language.kind, run.0.last()?.as_str()) {
            (_, "{binary}") if last.is_none() => return native_runner(cold),
            (Some(Kind::Python), "{source}") => {
                launch.arguments.insert(last?, support.join("runner.py").into())
            }
            (Some(Kind::Java), "{class}") => {
                let javac = self.values.get("tool")?.first()?;
                let source = support.join("TwinfallRunner.java");
                let key = format!("{source:?} {:?}", Path::new(javac).canonicalize().ok()?);
                let runner = cache::entry(&[key.as_bytes()], |folder| {
                    let arguments = vec![
                        "-J-XX:-UsePerfData".into(),
                        "-d".into(),
                        folder.into(),
                        source.into(),
                    ];
                    compile(
                        &Launch { program: javac.clone(), arguments, ..cold.clone() },
                        "the runner",
                    )
                    .map(drop)
                });
                let folder = self.values.get("folder")?.first()?.clone();
                // Classes that live for one case never repay the optimizing compiler.
                let words = [
                    "-XX:TieredStopAtLevel=1".into(),
                    "-cp".into(),
                    runner.ok()?.into(),
                    "TwinfallRunner".into(),
                    folder,
                ];
                launch.arguments.splice(last?..last?, words);
            }
            _ => return None,
        }
        Some(Warm { launch, shim: None })
    }
}
