//! Signals that ask to stop, and signals that an engine in this process brings on itself.

use crate::error::{Error, Result};
use crate::{guard, interrupt};
use signal_hook::consts::{SIGABRT, SIGBUS, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM};

pub fn install() -> Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Under `nohup` a hang-up is ignored, and must stay so.
        if signal != SIGHUP || !is_ignored(signal) {
            let registered = signal_hook::flag::register(signal, interrupt::flag());
            registered.map_err(|cause| Error::usage(format!("cannot handle signals: {cause}")))?;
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
