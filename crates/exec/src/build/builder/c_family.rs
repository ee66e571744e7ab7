//! The flags that twinfall adds to a build of C or C++.

use super::Builder;
use crate::build::support;
use crate::{cache, sanitizer};
use std::ffi::OsString;
use std::path::PathBuf;
use twinfall_core::error::{Result, usage};

/// Judges run on x86. Elsewhere `char` may be unsigned, and `a * b + c` may be rounded only once.
const AS_ON_X86: [&str; 2] = ["-fsigned-char", "-ffp-contract=off"];

impl Builder<'_> {
    /// Sets `{flags}`.
    pub(super) fn set_flags(&mut self, extension: &str) -> Result<()> {
        let support = cache::support()?;
        let mut flags: Vec<OsString> = vec!["-idirafter".into(), support.clone().into()];
        for folder in &self.options.include_folders {
            flags.extend(["-I".into(), folder.into()]);
            self.source.include_path.push(folder.clone());
        }
        let includes_testlib = |line: &str| {
            line.trim_start().starts_with('#')
                && line.split(['"', '<', '>']).nth(1) == Some("testlib.h")
        };
        if self.source.text().lines().any(includes_testlib) {
            flags.extend(self.find_testlib()?);
        }
        if self.language.settings.is_none()
            && !cfg!(any(target_arch = "x86", target_arch = "x86_64"))
        {
            flags.extend(AS_ON_X86.map(Into::into));
        }
        if self.options.sanitize {
            flags.extend(sanitizer::FLAGS.map(Into::into));
        }
        if self.options.is_profiled {
            let counting = support::counting_flags();
            flags.extend(counting.ok_or_else(|| usage!("the step counter does not build"))?);
        }
        if self.options.is_generator {
            // An object file is linked where possible, since a second source would rule out a
            // precompiled header. A user's own command gets the source, since it may compile for
            // another platform.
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
        let real = self.source.path.canonicalize().unwrap_or_default();
        let mut nearby = real
            .ancestors()
            .skip(1)
            .flat_map(|it| ["", "testlib", "third_party/testlib"].map(|sub| it.join(sub)));
        if let Some(folder) = nearby.find(has_it) {
            self.source.testlib = Some(folder.join("testlib.h"));
            self.source.include_path.push(folder.clone());
            // With `-I`, a file in that folder named `list` or `map` would replace the standard header.
            let flags = ["-iquote", "-idirafter"].map(|flag| [flag.into(), folder.clone().into()]);
            return Ok(flags.concat());
        }
        let system =
            ["/usr/local/include", "/usr/include", "/opt/homebrew/include"].map(PathBuf::from);
        let folder = self.source.include_path.iter().chain(&system).find(|it| has_it(it)).ok_or_else(|| {
            usage!(
                "{} needs testlib.h: get it from https://github.com/MikeMirzayanov/testlib and put it beside the source, in a parent folder, or in a folder that CPATH names",
                self.source.path.display()
            )
        })?;
        self.source.testlib = Some(folder.join("testlib.h"));
        Ok(Vec::new())
    }
}
