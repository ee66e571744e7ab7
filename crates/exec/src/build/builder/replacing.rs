//! Builds another text in place of a source, such as a mutant, with all the source's settings.

use super::Builder;
use crate::kind::Kind;
use crate::{Launch, cache, compiler};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use twinfall_core::error::Result;

const FOR_JAVA: [&str; 5] = ["-Xmaxerrs", "100000", "-nowarn", "-proc:none", "-g:none"];
/// clang stops after 20 errors without this flag, which gcc does not know.
const ALL_ERRORS: &str = "-ferror-limit=0";

impl Builder<'_> {
    /// Puts the text, which is kept in the cache, in the source's place.
    pub(super) fn replace_source(&mut self, name: &str, text: &str) -> Result<()> {
        if self.language.is_c_family() {
            let folder = self.source.path.with_file_name("");
            self.values
                .entry("flags")
                .or_default()
                .extend(["-iquote".into(), folder.clone().into()]);
            self.source.include_path.push(folder);
        }
        let name = self
            .source
            .path
            .file_name()
            .map_or(name.into(), |it| it.to_string_lossy().into_owned());
        self.source.path = cache::folder_of(&[(name.clone(), text.into())])?.join(name);
        self.source.bytes = text.into();
        self.set("source", self.source.path.clone());
        Ok(())
    }

    /// A user's own command gets no flags, since it may not be a compiler that knows them.
    pub(super) fn add_flags_for_mutants(&mut self) -> Result<()> {
        let tool = self.get("tool").filter(|_| self.language.settings.is_none());
        let flags = match (self.language.kind, tool) {
            (Some(Kind::Java), Some(_)) => FOR_JAVA.into(),
            (Some(Kind::C | Kind::Cpp), Some(tool)) => {
                let is_clang =
                    compiler::accepts_flags(&Launch::new(tool, &[]), &[ALL_ERRORS, "-xc"])?;
                Vec::from_iter(["-O0", "-w"].into_iter().chain(is_clang.then_some(ALL_ERRORS)))
            }
            _ => Vec::new(),
        };
        self.extra_arguments.extend(flags.into_iter().map(Into::into));
        Ok(())
    }
}

/// The variable with which Python finds the modules in a folder, before any others.
pub(super) fn python_path(folder: PathBuf) -> (OsString, OsString) {
    let others = env::var_os("PYTHONPATH");
    let folders = [folder].into_iter().chain(others.iter().flat_map(env::split_paths));
    ("PYTHONPATH".into(), env::join_paths(folders).unwrap_or_default())
}
