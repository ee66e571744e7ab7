//! Makes a hang or a stack overflow end as a crash for which libFuzzer writes a file.

use std::ptr::{null, null_mut};
use std::sync::Once;

/// Generous, since a fuzzing build is slow. libFuzzer's own limit is 20 minutes.
const CPU_SECONDS: libc::time_t = 10;
const HANG: &str = "\nThe case took more than 10 s, which counts as a hang.\n";
const HANDLER_STACK_BYTES: usize = 1 << 20;

/// Restarts the CPU timer for the next case. A timer is used because a watchdog thread would add
/// its own branches to the coverage.
pub fn start_case() {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(install_handlers);
    let [it_value, it_interval] =
        [CPU_SECONDS, 0].map(|tv_sec| libc::timeval { tv_sec, tv_usec: 0 });
    // SAFETY: the call only reads the value that it is given.
    unsafe {
        libc::setitimer(
            libc::ITIMER_VIRTUAL,
            &libc::itimerval { it_interval, it_value },
            null_mut(),
        )
    };
}

/// Installs the hang handler, and moves libFuzzer's SIGSEGV handler, which is in place by now, to a
/// stack of its own so that it can run after a stack overflow.
fn install_handlers() {
    let stack = vec![0u8; HANDLER_STACK_BYTES].leak();
    // SAFETY: the stack is never freed, `sigaction` is plain data, and `report_hang` makes only
    // async-signal-safe calls.
    unsafe {
        let stack =
            libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
        libc::sigaltstack(&stack, null_mut());
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(libc::SIGSEGV, null(), &mut action);
        action.sa_flags |= libc::SA_ONSTACK;
        libc::sigaction(libc::SIGSEGV, &action, null_mut());
        libc::signal(libc::SIGVTALRM, report_hang as extern "C" fn(libc::c_int) as usize);
    }
}

extern "C" fn report_hang(_: libc::c_int) {
    // SAFETY: `write` only reads the message.
    unsafe { libc::write(libc::STDERR_FILENO, HANG.as_ptr().cast(), HANG.len()) };
    std::process::abort()
}
