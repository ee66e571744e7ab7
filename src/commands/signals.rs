//! Signals that ask to stop, and signals that an engine in this process brings on itself.

use crate::guard;
use signal_hook::consts::{SIGABRT, SIGBUS, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGXFSZ};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, OnceLock};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// Whether a signal, such as Ctrl-C, has arrived. The interrupt flag cannot tell, since `--watch`
/// sets that too.
static IS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn is_signalled() -> bool {
    IS_SIGNALLED.load(SeqCst)
}

pub fn install() -> Result<()> {
    static INSTALLED: OnceLock<Result<()>> = OnceLock::new();
    INSTALLED.get_or_init(register).clone()
}

fn register() -> Result<()> {
    let error = |cause| Error::machine("handle signals", cause);
    // With a handler, a write beyond `ulimit -f` fails with an error and does not end the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map_err(error)?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Under `nohup` a hang-up is ignored, and must stay so.
        if signal != SIGHUP || !is_ignored(signal) {
            signal_hook::flag::register(signal, Arc::clone(&IS_SIGNALLED)).map_err(error)?;
            signal_hook::flag::register(signal, interrupt::flag()).map_err(error)?;
        }
    }
    for signal in [SIGABRT, SIGSEGV, SIGBUS, SIGILL] {
        // SAFETY: the handler only touches atomics and makes async-signal-safe calls.
        // signal-hook refuses these signals, and cannot run on the stack kept for an overflow.
        unsafe {
            let mut action = std::mem::zeroed::<libc::sigaction>();
            action.sa_sigaction = park_or_die as extern "C" fn(libc::c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
    Ok(())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: with no new action, `sigaction` only writes the current one to plain data.
    unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Turns an engine's abort into a hang, which the watchdog then hands to a child process.
extern "C" fn park_or_die(signal: libc::c_int) {
    // SAFETY: `pause`, `signal` and `raise` are async-signal-safe.
    unsafe {
        while guard::report_abort() {
            libc::pause();
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
