//! Builds that no run waits for: precompiled headers and optimized helpers. Each runs in a detached
//! copy of twinfall, so it is finished even if the command that started it ends first.

use crate::dependencies::{Dependencies, Report, include_path};
use crate::{Launch, cache, system};
use parking_lot::{Mutex, MutexGuard};
use rustix::process::Pid;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::SystemTime;
use twinfall_core::error::{Error, Result};

/// The first argument of the detached copy.
const FLAG: &str = "--background-build";
/// Background builds run one at a time, so more processes would only wait.
const MAX_PROCESSES: usize = 8;

/// An entry may have a file of this name, with the states that its key stands for. A result is
/// added to it only while they hold.
pub const ENTRY_DEPENDENCIES: &str = ".dependencies";

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
static STARTED: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// Turns background builds on. `main` must then begin with [`BackgroundBuild::from_arguments`].
pub fn allow_background_builds() {
    if let Ok(program) = std::env::current_exe() {
        PROGRAM.get_or_init(|| program);
    }
}

/// Whether background builds may be started. They must have been turned on, and the cache must
/// outlast this process, since a temporary cache would be gone before their results are used.
pub fn are_allowed() -> bool {
    PROGRAM.get().is_some() && cache::lasting_root().is_some()
}

fn running() -> MutexGuard<'static, Vec<Child>> {
    let mut started = STARTED.lock();
    started.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
    started
}

/// The children that must outlive this process.
pub fn children() -> Vec<Pid> {
    running().iter().map(Pid::from_child).collect()
}

#[derive(Debug)]
pub struct BackgroundBuild {
    /// A compiler's command. Where it has several `-o`, the last counts.
    pub(crate) launch: Launch,
    /// A file in an entry of the cache, which appears whole or not at all.
    pub result: PathBuf,
}

impl BackgroundBuild {
    fn marker_file(&self, ending: &str) -> PathBuf {
        self.result.with_extension(ending)
    }

    /// Whether the result exists, or has been given up.
    fn is_over(&self) -> bool {
        self.result.is_file() || self.marker_file("failed").exists()
    }

    /// Takes the file lock that lets one process build this result. `None` if another process holds
    /// the lock, or if the lock file cannot be created.
    fn try_lock_result(&self) -> Option<File> {
        File::create(self.marker_file("lock")).ok().filter(|it| it.try_lock().is_ok())
    }

    /// What the result was built from. `None` if there is no result. One whose files have changed
    /// is removed, so that it is built again.
    pub(crate) fn current_dependencies(&self) -> Option<Dependencies> {
        self.result.is_file().then_some(())?;
        let dependencies = Dependencies::load(&self.marker_file("dependencies"));
        let current = dependencies.filter(Dependencies::are_unchanged);
        if current.is_none() {
            // An error is ignored, since the result is not used either way.
            let _ = fs::remove_file(&self.result);
        }
        current
    }

    /// Removes a result that does not work, and keeps it from being built again.
    pub(crate) fn give_up(&self) {
        // Errors are ignored: a missing marker or a leftover result only costs time.
        let _ = (fs::write(self.marker_file("failed"), ""), fs::remove_file(&self.result));
    }

    /// Starts the build, unless it is done or under way. If it cannot start, a later run tries
    /// again.
    pub(crate) fn start(&self) {
        let (Some(program), mut running) = (PROGRAM.get(), running()) else { return };
        if running.len() >= MAX_PROCESSES || self.is_over() || self.try_lock_result().is_none() {
            return;
        }
        tracing::info!("building {:?} in the background", self.result);
        let mut command = Command::new(program);
        command.arg(FLAG).arg(&self.result).arg(self.launch.folder.clone().unwrap_or_default());
        command.arg(&self.launch.program).args(&self.launch.arguments);
        // The build works inside the cache, because the user's folders may be removed before it
        // ends.
        let entry = self.result.with_file_name("");
        command.current_dir("/").env("TMPDIR", &entry).env("TWINFALL_CACHE", entry.join(".."));
        running.extend(
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn(),
        );
    }

    /// The build that this process was started for, if any.
    pub fn from_arguments() -> Option<Self> {
        let mut words = std::env::args_os().skip(1);
        words.next().filter(|word| word == FLAG)?;
        let (result, folder, program) = (words.next()?, words.next()?, words.next()?);
        let folder = Some(folder).filter(|it| !it.is_empty()).map(PathBuf::from);
        let launch = Launch { program, arguments: words.collect(), folder, ..Launch::default() };
        Some(Self { launch, result: result.into() })
    }

    /// Runs the build in this process, which was started for it, after any other background build.
    pub fn run_detached(&self) -> Option<()> {
        system::detach();
        let _lock = self.try_lock_result()?;
        let queue = File::create(cache::lasting_root()?.join(".background")).ok()?;
        queue.lock().ok()?;
        if let Err(Error::Usage(_)) = self.run() {
            self.give_up();
        }
        Some(())
    }

    /// Runs the build now, and waits for it.
    pub(crate) fn run(&self) -> Result<()> {
        if self.is_over() {
            return Ok(());
        }
        cache::add(&self.result, |staged: &Path| {
            let mut launch = self.launch.clone();
            launch.arguments.extend([OsString::from("-o"), staged.into()]);
            let (started, mut report) = (SystemTime::now(), Report::default());
            let run = report.compile(&launch, "");
            // The compiler reads its source from the entry, and the entry's key covers that.
            report.files.retain(|it| !it.starts_with(self.result.with_file_name("")));
            let words =
                Vec::from_iter(launch.arguments.iter().map(|it| it.to_string_lossy().into()));
            let read = report.dependencies(launch.program.as_ref(), &include_path(&words));
            let read = Dependencies::from_iter(read);
            let of_entry = Dependencies::load(&self.result.with_file_name(ENTRY_DEPENDENCIES));
            // A file was edited, so neither a result nor an error belongs to this entry.
            if read.have_changed_since(started) || of_entry.is_some_and(|it| !it.are_unchanged()) {
                return Err(Error::Interrupted);
            }
            run?;
            if !report.is_given {
                return Err(Error::usage("the compiler does not say which headers it reads"));
            }
            read.save(&self.marker_file("dependencies"))
        })
    }
}
