//! Runs a language's `build` command, unless the cache has its result.

use super::Builder;
use super::inputs::Inputs;
use crate::build::language::Template;
use crate::build::{header, java, standard};
use crate::compiler;
use crate::dependencies::{Dependencies, Report, has_changed_since, watch};
use crate::kind::Kind;
use crate::{BackgroundBuild, Launch, Program, Run, background, cache, sanitizer};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use twinfall_core::error::{Error, Result, bail, ok_unless_fatal};

/// The files that are kept with a build: the standards that were tried, and the compiler's warnings.
const STANDARDS_FILE: &str = ".standards";
const WARNINGS_FILE: &str = ".warnings";
/// The cache entry of an unoptimized helper has a copy of its source, and later the optimized
/// binary.
const SOURCE_COPY: &str = "source.cpp";
const OPTIMIZED: &str = "optimized";
/// A build is repeated if one of its files is edited meanwhile, up to this many builds in all.
const MAX_ATTEMPTS: usize = 3;

/// An entry of the cache, and what it was built from.
struct Built {
    folder: PathBuf,
    report: Report,
    dependencies: Dependencies,
}

/// The cached build for `key`, if none of the files that went into it has changed.
fn cached(key: &[u8], inputs: &Inputs) -> Result<Option<Built>> {
    let Some(report) = inputs.earlier_report(key) else { return Ok(None) };
    let dependencies = inputs.dependencies(&report);
    let folder = cache::find(&[key, &dependencies.key()])?;
    Ok(folder.map(|folder| Built { folder, report, dependencies }))
}

impl Builder<'_> {
    pub(super) fn run_build(&mut self, template: &Template, program: &mut Program) -> Result<()> {
        let mut template = template.clone();
        let (is_c_family, is_built_in) =
            (self.language.is_c_family(), self.language.settings.is_none());
        if is_c_family && !template.has("{flags}") {
            template.0.push("{flags}".into());
        }
        if is_c_family && self.options.is_helper && !is_built_in {
            template.0.push("-UNDEBUG".into());
        }
        // Optimizing testlib takes seconds, so a helper that uses it starts unoptimized. It must be
        // one source, so that a copy of that is enough to build it again later.
        let starts_unoptimized = self.source.testlib.is_some()
            && self.source.others.is_empty()
            && self.language.kind == Some(Kind::Cpp)
            && is_built_in
            && self.options.is_helper
            && !self.options.sanitize
            && background::are_allowed();
        self.extra_arguments.extend(starts_unoptimized.then(|| "-O0".into()));

        // The source's path stays out of the key, so that copies of a source share a build.
        // Sanitized and profiled builds print that path, so their key keeps it.
        self.set_folder(Path::new("/"));
        if !(self.options.sanitize || self.options.is_profiled && is_c_family) {
            self.set("source", "source");
        }
        let launch = self.fill(&template)?;
        let (extension, standard) = (self.source.path.extension(), &self.options.standard);
        let settings =
            (&self.extra_arguments, standard, extension, compiler::wrapped_version(&launch));
        let command = format!("{} {settings:?}", compiler::identity(&launch));
        let key = [blake3::hash(&self.source.bytes).as_bytes(), command.as_bytes()].concat();
        let inputs = self.inputs(&template, launch.program.as_ref());
        let Built { folder, report, dependencies } = match cached(&key, &inputs)? {
            Some(built) => built,
            None => self.build_anew(&key, &inputs, &template, &program.name, starts_unoptimized)?,
        };
        watch::add(dependencies.iter());
        program.digest = inputs.digest(&report, &self.options.flags);
        self.own_files = inputs.own_files(&report);
        self.set_folder(&folder);

        let kept = |file| fs::read_to_string(folder.join(file)).unwrap_or_default();
        let (name, standards) = (&program.name, kept(STANDARDS_FILE));
        let warning = |line| format!("The compiler warned of {name}:{line}.");
        program.warnings = kept(WARNINGS_FILE).lines().map(warning).collect();
        program.standard = standards.lines().last().map(String::from);
        program.remark = standards.split_once('\n').map(|(newest, used)| {
            format!("{name} does not compile as C{newest}, so it is built as C{used}: choose that at the judge too")
        });
        if starts_unoptimized {
            self.use_or_start_optimized_build(&folder, &template, program)?;
        }
        self.set("source", self.source.path.clone());
        Ok(())
    }

    /// Runs the compiler, and stores the result under `key` and the states of the files it read.
    fn build_anew(
        &mut self,
        key: &[u8],
        inputs: &Inputs,
        template: &Template,
        name: &str,
        starts_unoptimized: bool,
    ) -> Result<Built> {
        let mut earlier = None;
        for _ in 0..MAX_ATTEMPTS {
            let (staging, started, mut report) =
                (cache::staging()?, SystemTime::now(), Report::default());
            let result = self.build_into(staging.path(), template, name, &mut report);
            report.files.retain(|it| !it.starts_with(staging.path()) && *it != self.source.path);
            // A precompiled header has its own copy of testlib.
            report.files.extend(self.source.testlib.clone());
            report.note_tested_names(inputs.own_files(&report).iter());
            let dependencies = inputs.dependencies(&report);
            result.inspect_err(|_| {
                watch::add(dependencies.iter().chain(&inputs.possible_cures(&report)))
            })?;
            if fs::read(&self.source.path).ok().is_none_or(|it| it != self.source.bytes) {
                break;
            }
            // A build script may write a header each time. That does no harm if it is the same.
            let is_steady = !has_changed_since(&self.source.path, started)
                && !dependencies.have_changed_since(started);
            if !is_steady && earlier.as_ref() != Some(&dependencies) {
                earlier = Some(dependencies);
                continue;
            }
            if starts_unoptimized {
                let copy = header::with_origin(&self.source.bytes, &self.source.path, 1);
                cache::write(&staging.path().join(SOURCE_COPY), copy)?;
                dependencies.save(&staging.path().join(background::ENTRY_DEPENDENCIES))?;
            }
            let folder = cache::publish(staging, &[key, &dependencies.key()])?;
            inputs.keep_report(key, &report);
            return Ok(Built { folder, report, dependencies });
        }
        bail!("{name} or a file that it uses changed while it was built: run this again");
    }

    /// Takes the optimized binary if it is there, and else has it built.
    fn use_or_start_optimized_build(
        &mut self,
        folder: &Path,
        template: &Template,
        program: &mut Program,
    ) -> Result<()> {
        let result = folder.join(OPTIMIZED);
        if result.is_file() {
            self.set("binary", result);
            return Ok(());
        }
        self.extra_arguments.pop();
        self.extra_arguments.extend(["-iquote".into(), self.source.path.with_file_name("").into()]);
        self.set("source", folder.join(SOURCE_COPY));
        let launch = self.build_command(template, program.standard.as_ref())?;
        let build = BackgroundBuild { launch, result };
        // Code that the compiler warns of, such as a missing `return`, may work only without
        // optimization. Such a helper is optimized now, so that its behaviour cannot change later.
        if program.warnings.is_empty() {
            build.start();
        } else {
            build.run()?;
        }
        program.optimized = Some(Arc::new(build));
        Ok(())
    }

    fn build_into(
        &mut self,
        folder: &Path,
        template: &Template,
        name: &str,
        report: &mut Report,
    ) -> Result<()> {
        let kind = self.language.kind;
        self.set_folder(folder);
        self.set("source", self.source.path.clone());
        let project = folder.join("project");
        let copy = match kind {
            Some(Kind::Java) => Some(folder.join(java::names(&self.source.text()).file)),
            Some(Kind::Dotnet) => Some(project.join(Path::new(name).with_extension("cs"))),
            _ => None,
        };
        if let Some(copy) = &copy {
            // javac rejects a byte-order mark and, unlike .NET, any byte that is not UTF-8.
            let text = (kind == Some(Kind::Java)).then(|| self.source.text().into_bytes());
            cache::write(copy, text.as_ref().unwrap_or(&self.source.bytes))?;
            self.set("source", copy);
        }
        if kind == Some(Kind::Dotnet) {
            self.write_project(&project)?;
        } else {
            let others = self.source.others.iter().map(Into::into);
            self.values.entry("source").or_default().extend(others);
        }
        let mut standards = Vec::new();
        if template.has("{std}") && !self.options.flags.iter().any(|it| it.starts_with("-std=")) {
            let wanted = self.options.standard.as_deref();
            standards.extend(standard::first(&self.fill(template)?, kind, wanted)?);
        }
        let mut launch = self.build_command(template, standards.last())?;
        let mut built = self.compile(&launch, name, report);
        if let (Err(Error::Usage(message)), [failed], false) =
            (&built, &standards[..], self.options.sanitize || self.options.has_mutants)
            && standard::may_depend_on_standard(message, &self.source.text())
            && let Some(older) = standard::older(&launch, kind, failed)?
        {
            standards.push(older.into());
            launch = self.build_command(template, standards.last())?;
            built = ok_unless_fatal(self.compile(&launch, name, report))?.map_or(built, Ok);
        }
        let run = built.map_err(|error| match (error, &copy) {
            (Error::Usage(message), Some(copy)) => {
                Error::Usage(message.replace(&*copy.to_string_lossy(), name))
            }
            (other, _) => other,
        })?;
        let runs_binary = self.language.run.as_ref().is_some_and(|run| run.0[0] == "{binary}");
        if runs_binary && !folder.join("main").exists() {
            bail!("the `build` command made no {{binary}} of {name}");
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let warnings = compiler::warnings(&stderr, &self.source.path.to_string_lossy());
        cache::write(&folder.join(WARNINGS_FILE), warnings.join("\n"))?;
        cache::write(&folder.join(STANDARDS_FILE), standards.join("\n"))
    }

    /// .NET builds projects, so `{source}` becomes one, which takes all sources in its folder.
    fn write_project(&mut self, project: &Path) -> Result<()> {
        for (number, other) in self.source.others.iter().enumerate() {
            let bytes = fs::read(other).map_err(|cause| Error::io("read", other, cause))?;
            cache::write(&project.join(format!("other-{number}.cs")), bytes)?;
        }
        self.set("source", project.join("main.csproj"));
        cache::write(&project.join("main.csproj"), include_str!("../../support/main.csproj"))
    }

    fn compile(&self, launch: &Launch, name: &str, report: &mut Report) -> Result<Run> {
        let is_cpp = self.language.kind == Some(Kind::Cpp);
        if is_cpp && !self.options.is_profiled && background::are_allowed() {
            return header::compile(launch, &self.source, name, report);
        }
        report.compile(launch, name)
    }

    fn build_command(&mut self, template: &Template, standard: Option<&String>) -> Result<Launch> {
        self.values.insert("std", standard.iter().map(|it| standard::flag(it).into()).collect());
        let folder = self.language.settings.as_ref().map(|_| self.home.clone());
        let mut launch = Launch { folder, ..self.fill(template)? };
        if self.language.kind == Some(Kind::Dotnet) {
            // Only the program needs ICU. If that is missing, its run gives the clearer error.
            launch.environment.push(("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT".into(), "1".into()));
        }
        if self.options.sanitize
            && self.language.is_c_family()
            && compiler::accepts_flags(&launch, &[sanitizer::PATTERN_FLAG, "-xc"])?
        {
            launch.arguments.push(sanitizer::PATTERN_FLAG.into());
        }
        launch.arguments.extend(self.extra_arguments.iter().cloned());
        Ok(launch)
    }
}
