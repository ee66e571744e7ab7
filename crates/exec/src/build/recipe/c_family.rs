//! The flags that twinfall adds to a build of C or C++.

use super::Recipe;
use crate::build::{cache, includes, profiled, support};
use crate::sanitizer;
use std::ffi::OsString;
use std::path::PathBuf;
use twinfall_core::error::{Error, Result};

impl Recipe<'_> {
    /// Sets `{flags}`.
    pub(super) fn set_flags(&mut self, extension: &str) -> Result<()> {
        let support = cache::support()?;
        let mut flags: Vec<OsString> = vec!["-idirafter".into(), support.clone().into()];
        for folder in &self.options.include_folders {
            flags.extend(["-I".into(), folder.into()]);
            self.include_path.push(folder.clone());
        }
        if includes::mentions(&self.text, "testlib.h") {
            flags.extend(self.find_testlib()?);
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
            // A second source would rule out a precompiled header. But a user's command may be for
            // a system that an object file does not fit.
            let object = || support::c_support("seeded_time.c", &["-O2", "-c", "-fPIC"]);
            let object = self.language.settings.is_none().then(object).flatten();
            flags.push(
                object.unwrap_or(support.join("seeded_time").with_extension(extension)).into(),
            );
        }
        self.values.insert("flags", flags);
        Ok(())
    }

    /// Notes where `testlib.h` is, and gives the flags with which the compiler finds it.
    fn find_testlib(&mut self) -> Result<Vec<OsString>> {
        let has_it = |folder: &PathBuf| folder.join("testlib.h").is_file();
        let real = self.source.canonicalize().unwrap_or_default();
        let mut nearby = real
            .ancestors()
            .skip(1)
            .flat_map(|it| ["", "testlib", "third_party/testlib"].map(|sub| it.join(sub)));
        if let Some(folder) = nearby.find(has_it) {
            self.testlib = Some(folder.join("testlib.h"));
            self.include_path.push(folder.clone());
            // With `-I`, a file in that folder named `list` or `map` would replace the standard header.
            return Ok(vec![
                "-iquote".into(),
                folder.clone().into(),
                "-idirafter".into(),
                folder.into(),
            ]);
        }
        let system =
            ["/usr/local/include", "/usr/include", "/opt/homebrew/include"].map(PathBuf::from);
        let folder = self.include_path.iter().chain(&system).find(|it| has_it(it)).ok_or_else(|| {
            Error::usage(format!(
                "{} needs testlib.h: get it from https://github.com/MikeMirzayanov/testlib and put it beside the source, in a parent folder, or in a folder that CPATH names",
                self.source.display()
            ))
        })?;
        self.testlib = Some(folder.join("testlib.h"));
        Ok(Vec::new())
    }
}
