//! An *errand* is a build that no run waits for. It goes on in a detached copy of this program, so
//! that it is finished even if every run is short.

use super::{cache, compiler};
use crate::{Launch, system};
use rustix::process::Pid;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use twinfall_core::error::{Error, Result};

/// The first argument of the copy.
const WORD: &str = "--run-errand";
/// They run one at a time, so more would only wait.
const MOST_AT_ONCE: usize = 8;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
static SENT: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// Lets builds send errands. `main` must then begin with [`Errand::from_arguments`].
pub fn allow_errands() {
    if let Ok(program) = std::env::current_exe() {
        PROGRAM.get_or_init(|| program);
    }
}

/// Their results would be lost with a cache that only lasts for this run.
pub fn are_allowed() -> bool {
    PROGRAM.get().is_some() && cache::lasting_root().is_some()
}

fn running() -> MutexGuard<'static, Vec<Child>> {
    let mut sent = SENT.lock().unwrap_or_else(PoisonError::into_inner);
    sent.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
    sent
}

/// The children that must outlive this process.
pub fn children() -> Vec<Pid> {
    running().iter().map(Pid::from_child).collect()
}

#[derive(Debug)]
pub struct Errand {
    /// A compiler's command. Where it has several `-o`, the last counts.
    launch: Launch,
    /// A file in an entry of the cache, which appears whole or not at all.
    pub result: PathBuf,
}

impl Errand {
    pub(super) fn new(launch: Launch, result: PathBuf) -> Self {
        Self { launch, result }
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.result.with_extension(ending)
    }

    fn is_settled(&self) -> bool {
        self.result.is_file() || self.beside("unfit").exists()
    }

    /// `None` if another process is at it.
    fn claim(&self) -> Option<File> {
        File::create(self.beside("lock")).ok().filter(|it| it.try_lock().is_ok())
    }

    /// Removes a result that does not work, and keeps it from being built again.
    pub(super) fn give_up(&self) {
        // If either fails, only time is lost.
        let _ = (fs::write(self.beside("unfit"), ""), fs::remove_file(&self.result));
    }

    /// Starts it, unless it is done or under way. If that fails, a later run tries again.
    pub(super) fn send(&self) {
        let (Some(program), mut running) = (PROGRAM.get(), running()) else { return };
        if running.len() >= MOST_AT_ONCE || self.is_settled() || self.claim().is_none() {
            return;
        }
        tracing::info!("building {:?} in the background", self.result);
        let mut command = Command::new(program);
        command.arg(WORD).arg(&self.result).arg(self.launch.folder.clone().unwrap_or_default());
        command.arg(&self.launch.program).args(&self.launch.arguments);
        // The user's folders may be removed before it ends.
        let entry = self.result.with_file_name("");
        command.current_dir("/").env("TMPDIR", &entry).env("TWINFALL_CACHE", entry.join(".."));
        running.extend(
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn(),
        );
    }

    /// The errand that this process was started for, if any.
    pub fn from_arguments() -> Option<Self> {
        let mut words = std::env::args_os().skip(1);
        words.next().filter(|word| word == WORD)?;
        let (result, folder, program) = (words.next()?, words.next()?, words.next()?);
        let folder = Some(folder).filter(|it| !it.is_empty()).map(PathBuf::from);
        let launch = Launch { program, arguments: words.collect(), folder, ..Launch::default() };
        Some(Self::new(launch, result.into()))
    }

    /// Does it as the whole work of this process.
    pub fn run_detached(&self) -> Option<()> {
        system::detach();
        let (_claim, turn) =
            (self.claim()?, File::create(cache::lasting_root()?.join(".errands")).ok()?);
        turn.lock().ok()?;
        if let Err(Error::Usage(_)) = self.run() {
            self.give_up();
        }
        Some(())
    }

    pub(crate) fn run(&self) -> Result<()> {
        if self.is_settled() {
            return Ok(());
        }
        cache::add(&self.result, |staged: &Path| {
            let mut launch = self.launch.clone();
            launch.arguments.extend([OsString::from("-o"), staged.into()]);
            compiler::compile(&launch, "").map(drop)
        })
    }
}
