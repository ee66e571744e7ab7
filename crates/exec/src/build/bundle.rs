//! Programs that are more than one source file, and validators in the language of checktestdata.

use super::BuildOptions;
use crate::compiler::{self, compile};
use crate::dependencies::Event;
use crate::{Bundle, Launch, Program, cache, tools};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, usage};
use twinfall_core::text::short_hash;

/// The file that [`note_absolute_path`] writes.
const BUILT_IN: &str = ".built-in";

impl Bundle {
    fn key(&self) -> Vec<&[u8]> {
        let parts =
            self.files.iter().map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
        let links = self.links.iter().flat_map(|(name, target)| [name, target]);
        parts.flatten().chain(links.map(|it| it.as_os_str().as_encoded_bytes())).collect()
    }

    pub(super) fn digest(&self) -> String {
        short_hash(&self.key().concat())
    }

    /// Copies the files into the cache, runs the `build` script if there is no entry, and returns
    /// the folder.
    pub(super) fn unpack(&self, name: &str) -> Result<PathBuf> {
        let is_scripted = self.entry.is_none();
        let key = [self.key(), vec![if is_scripted { b"scripts" } else { b"sources" }]].concat();
        let folder = cache::entry(&key, |folder| {
            for (file, bytes) in &self.files {
                cache::write(&folder.join(file), bytes)?;
                // `build` and `run` may start any of the other files.
                if is_scripted {
                    script(&folder.join(file))?;
                }
            }
            for (link, target) in &self.links {
                let link = folder.join(link);
                fs::create_dir_all(link.parent().unwrap_or(folder))
                    .and_then(|()| symlink(target, &link))
                    .map_err(|cause| Error::io("create", &link, cause))?;
            }
            let [build, run] = ["build", "run"].map(|it| folder.join(it));
            if is_scripted && build.is_file() {
                compile(&Launch { folder: Some(folder.into()), ..script(&build)? }, name)?;
                note_absolute_path(folder)?;
            }
            match is_scripted {
                true if !run.is_file() => Err(usage!("the `build` script of {name} made no `run`")),
                true => script(&run).map(drop),
                false => Ok(()),
            }
        })?;
        if let Ok(built_in) = fs::read_to_string(folder.join(BUILT_IN)) {
            // An error means that the link is already there.
            let _ = symlink(&folder, built_in);
        }
        Ok(folder)
    }
}

/// A `build` script may write its working folder's path into `run`, and the cache then renames that
/// folder. So the path is noted, to become a link to the new one.
fn note_absolute_path(folder: &Path) -> Result<()> {
    let (run, path) = (folder.join("run"), folder.to_string_lossy());
    let text = fs::read(&run).unwrap_or_default();
    let is_named = run.read_link().is_ok_and(|it| it.starts_with(folder))
        || String::from_utf8_lossy(&text).contains(&*path);
    if is_named { cache::write(&folder.join(BUILT_IN), &*path) } else { Ok(()) }
}

/// Makes a script executable, since an archive may have lost that permission, and returns its
/// command.
fn script(path: &Path) -> Result<Launch> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
        .map_err(|cause| Error::io("run", path, cause))?;
    Ok(Launch::new(path, &[]))
}

/// A `.ctd` file runs through `checktestdata`. With `pyctd` it is translated to Python, which can run warm.
pub fn checktestdata(source: &Path, program: Program, options: &BuildOptions) -> Result<Program> {
    let text = fs::read_to_string(source).map_err(|cause| Error::io("read", source, cause))?;
    if let Some(tool) = tools::find_tool("pyctd", Path::new(".")) {
        let identity = compiler::identity(&Launch::new(&tool, &[]));
        let folder = cache::entry(&[identity.as_bytes(), text.as_bytes()], |folder| {
            let script = folder.join("validator.py");
            let launch = Launch::new(&tool, &[&source, &"--convert", &script]);
            compile(&launch, &program.name).map(drop)
        })?;
        let options = BuildOptions { bundle: None, ..options.clone() };
        let python = super::build(&folder.join("validator.py"), &options)?;
        return Ok(Program { name: program.name, digest: program.digest, source: text, ..python });
    }
    let tool = tools::find_tool("checktestdata", Path::new(".")).ok_or_else(|| {
        usage!(
            "{} needs checktestdata or pyctd, which is not installed: try `pip install checktestdata`",
            program.name
        )
    })?;
    program.tracker.note_compiled(&[]);
    program.tracker.note(Event::Read, source);
    Ok(Program { launch: Launch::new(tool, &[&source]), source: text, success: 0, ..program })
}
