//! Rewrites a source so that it computes with wider numbers. The rewriters of Java and Python use
//! their language's own parser, and are in `support/wider/`.

use super::Builder;
use crate::build::{long_in_c, support};
use crate::kind::Kind;
use crate::{Launch, Widening, cache, compiler};
use std::fs;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, bail, usage};

/// Java's rewriter runs for a second, which does not repay the optimizing compiler.
const QUICK_JVM: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

impl Builder<'_> {
    /// `None` for other languages, and for a program of several files.
    pub(super) fn widening(&self) -> Option<Widening> {
        match self.language.kind.filter(|_| self.options.bundle.is_none())? {
            Kind::C | Kind::Cpp => Some(Widening::LongInC),
            Kind::Java => Some(Widening::LongInJava),
            Kind::Python => Some(Widening::ExactInPython),
            _ => None,
        }
    }

    /// Puts the rewritten source, which is kept in the cache, in the original's place.
    pub(super) fn widen(&mut self, name: &str) -> Result<()> {
        let folder = match self.widening() {
            Some(Widening::LongInC) => {
                let text = long_in_c::rewrite(&self.source.text()).unwrap_or_default();
                cache::folder_of(&[(name.into(), text)])?
            }
            Some(Widening::LongInJava) => {
                self.run_rewriter(self.java_rewriter(), name, self.source.text().as_bytes())?
            }
            Some(Widening::ExactInPython) => {
                self.run_rewriter(self.python_rewriter(), name, &self.source.bytes)?
            }
            None => bail!("{name} is not a single file of C, C++, Java or Python"),
        };
        let path = folder.join(name);
        self.source.bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
        if self.source.bytes.is_empty() {
            bail!("{name} has no numbers that can be widened");
        }
        self.set("source", &path);
        self.source.path = path;
        Ok(())
    }

    /// A cached folder with the rewritten source. A rewriter changes the file that it is given, and
    /// leaves it empty if there is nothing to rewrite.
    fn run_rewriter(&self, rewriter: Option<Launch>, name: &str, source: &[u8]) -> Result<PathBuf> {
        let mut launch =
            rewriter.ok_or_else(|| usage!("the rewriter for {name} does not build"))?;
        let key = compiler::identity(&launch);
        cache::entry(&[key.as_bytes(), name.as_bytes(), source], |folder| {
            cache::write(&folder.join(name), source)?;
            launch.arguments.push(folder.join(name).into());
            compiler::compile(&launch, name).map(drop)
        })
    }

    fn python_rewriter(&self) -> Option<Launch> {
        let script = cache::support().ok()?.join("wider/exact_rewriter.py");
        Some(Launch::new(self.get("tool")?, &[&"-B", &"-S", &script]))
    }

    fn java_rewriter(&self) -> Option<Launch> {
        let javac = self.get("tool")?;
        let classes = support::java_support("wider/Widener.java", &[], javac)?;
        // The rewriter calls the compiler, so it needs the `java` that came with `javac`.
        let java = Path::new(javac).with_file_name("java");
        let mut launch = Launch::new(java, &[&"-cp", &classes, &"Widener"]);
        launch.arguments.splice(..0, QUICK_JVM.map(Into::into));
        Some(launch)
    }
}
