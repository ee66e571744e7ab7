//! Runs a recipe's build command, unless the cache has its result.

use super::Recipe;
use crate::build::compiler::{self, compile};
use crate::build::errand::{self, Errand};
use crate::build::header::{self, Source};
use crate::build::language::{Kind, Template};
use crate::build::{cache, includes, java, standard};
use crate::{Launch, Program, Run, sanitizer};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::text::short_hash;

/// The files that are kept with a build: the standards that were tried, and the compiler's warnings.
const STANDARDS_FILE: &str = ".standards";
const WARNINGS_FILE: &str = ".warnings";
/// A draft keeps a copy of its source, and is later joined by the optimized binary.
const DRAFT_SOURCE: &str = "draft.cpp";
const OPTIMIZED: &str = "optimized";

impl Recipe<'_> {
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
        let files = self.contents(&template)?;
        // Optimizing testlib takes seconds, so such a helper starts as a *draft*, without. With no
        // other local file, a copy of its source is enough to build it again later.
        let is_draft = self
            .testlib
            .as_ref()
            .is_some_and(|it| files.len() == 2 && fs::read(it).is_ok_and(|it| it == files[1]))
            && self.language.kind == Some(Kind::Cpp)
            && is_built_in
            && self.options.is_helper
            && !self.options.sanitize
            && errand::are_allowed();
        self.last_words.extend(is_draft.then(|| "-O0".into()));

        // What differs from one copy of the source to another stays out of the key. A sanitized or
        // profiled build reports the source's path, so there it stays in.
        self.set_folder(Path::new("/"));
        if !(self.options.sanitize || self.options.is_profiled && is_c_family) {
            self.set("source", "source");
        }
        let launch = self.fill(&template)?;
        let command = format!(
            "{} {:?} {:?} {:?}",
            compiler::identity(&launch),
            self.last_words,
            self.options.standard,
            self.source.extension()
        );
        program.digest = short_hash(&[files.concat(), self.options.flags.concat().into()].concat());
        let key: Vec<&[u8]> = files.iter().map(Vec::as_slice).chain([command.as_bytes()]).collect();
        let folder = cache::entry(&key, |folder| {
            self.build_into(folder, &template, &program.name)?;
            // Otherwise the cache would keep one text's program under another's name.
            if files.first().is_none_or(|it| it != self.bytes) || self.contents(&template)? != files
            {
                let name = &program.name;
                return Err(Error::usage(format!(
                    "{name} changed while it was built: run this again"
                )));
            }
            let copy = || header::with_origin(self.bytes, self.source, 1);
            if is_draft { cache::write(&folder.join(DRAFT_SOURCE), copy()) } else { Ok(()) }
        })?;
        self.set_folder(&folder);

        let kept = |file| fs::read_to_string(folder.join(file)).unwrap_or_default();
        let (name, standards) = (&program.name, kept(STANDARDS_FILE));
        let warning = |line| format!("The compiler warned of {name}:{line}.");
        program.warnings = kept(WARNINGS_FILE).lines().map(warning).collect();
        program.standard = standards.lines().last().map(String::from);
        program.remark = standards.split_once('\n').map(|(newest, used)| {
            format!("{name} does not compile as C{newest}, so it is built as C{used}: choose that at the judge too")
        });
        if is_draft {
            self.replace_draft(&folder, &template, program)?;
        }
        self.set("source", self.source);
        Ok(())
    }

    /// The content of each file that goes into the build, the source's first.
    fn contents(&self, template: &Template) -> Result<Vec<Vec<u8>>> {
        // A user's command or flags may name more: a second source, a forced header, a build script.
        let words = template.0.iter().skip(1).filter(|_| self.language.settings.is_some());
        let named = words.chain(&self.options.flags).map(|word| self.home.join(word));
        let all = [self.source.into()].into_iter().chain(self.others.clone()).chain(named);
        let contents = all.map(|path| includes::contents(&path, &self.include_path));
        Ok(contents.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Takes the optimized binary if it is there, and else has it built.
    fn replace_draft(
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
        self.last_words.pop();
        self.set("source", folder.join(DRAFT_SOURCE));
        let errand = Errand::new(self.build_command(template, program.standard.as_ref())?, result);
        // What the compiler warns of, such as a missing `return`, may only work without optimization.
        if program.warnings.is_empty() {
            errand.send()
        } else {
            errand.run()?
        }
        program.successor = Some(Arc::new(errand));
        Ok(())
    }

    fn build_into(&mut self, folder: &Path, template: &Template, name: &str) -> Result<()> {
        let kind = self.language.kind;
        self.set_folder(folder);
        self.set("source", self.source);
        let project = folder.join("project");
        let copy = match kind {
            Some(Kind::Java) => Some(folder.join(java::names(&self.text).file)),
            Some(Kind::Dotnet) => Some(project.join(Path::new(name).with_extension("cs"))),
            _ => None,
        };
        if let Some(copy) = &copy {
            cache::write(
                copy,
                if kind == Some(Kind::Java) { self.text.as_bytes() } else { self.bytes },
            )?;
            self.set("source", copy);
        }
        if kind == Some(Kind::Dotnet) {
            self.write_project(&project)?;
        } else {
            self.values.entry("source").or_default().extend(self.others.iter().map(Into::into));
        }
        let mut standards = Vec::new();
        if template.has("{std}") && !self.options.flags.iter().any(|it| it.starts_with("-std=")) {
            let wanted = self.options.standard.as_deref();
            standards.extend(standard::first(&self.fill(template)?, kind, wanted)?);
        }
        let mut launch = self.build_command(template, standards.last())?;
        let mut built = self.compile(&launch, name);
        if let (Err(Error::Usage(_)), [failed], false) =
            (&built, &standards[..], self.options.sanitize)
            && let Some(older) = standard::older(&launch, kind, failed)?
        {
            standards.push(older.into());
            launch = self.build_command(template, standards.last())?;
            built = tolerate(self.compile(&launch, name))?.map_or(built, Ok);
        }
        let run = built.map_err(|error| match (error, &copy) {
            (Error::Usage(message), Some(copy)) => {
                Error::Usage(message.replace(&*copy.to_string_lossy(), name))
            }
            (other, _) => other,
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

    /// .NET builds projects, so `{source}` becomes one, which takes all sources in its folder.
    fn write_project(&mut self, project: &Path) -> Result<()> {
        for (number, other) in self.others.iter().enumerate() {
            let bytes = fs::read(other).map_err(|cause| Error::io("read", other, cause))?;
            cache::write(&project.join(format!("other-{number}.cs")), bytes)?;
        }
        self.set("source", project.join("main.csproj"));
        cache::write(&project.join("main.csproj"), include_str!("../../support/main.csproj"))
    }

    fn compile(&self, launch: &Launch, name: &str) -> Result<Run> {
        if self.language.kind != Some(Kind::Cpp)
            || self.options.is_profiled
            || !errand::are_allowed()
        {
            return compile(launch, name);
        }
        let (path, bytes, include_path) = (self.source, self.bytes, &self.include_path);
        header::compile(
            launch,
            &Source { path, bytes, include_path, testlib: self.testlib.as_deref() },
            name,
        )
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
        launch.arguments.extend(self.last_words.iter().cloned());
        Ok(launch)
    }
}
