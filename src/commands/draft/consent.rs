//! Shows drafts, and asks the user before their code runs. A statement can carry instructions for a
//! model, so drafted code may do anything.

use crate::draft::Draft;
use crate::reports;
use std::io::{self, IsTerminal};
use std::path::Path;
use twinfall_core::error::{Error, Result, bail};
use twinfall_core::interrupt;
use twinfall_core::text::counted;

/// How often the wait for an answer looks for Ctrl-C.
const POLL_MILLISECONDS: libc::c_int = 100;

/// Shows every line with its number, so that blank lines cannot push code out of sight unnoticed.
pub fn show(draft: &Draft, solution: &Path) {
    let (path, lines) = (draft.path_beside(solution), draft.text.lines());
    let count = counted(lines.clone().count() as u64, "line");
    let heading = format!("\nThe drafted {}, for {} ({count}):\n", draft.part, path.display());
    let numbered = (1..).zip(lines).map(|(number, line)| format!("{number:4} | {line}\n"));
    reports::tell(&reports::shown(heading + &String::from_iter(numbered)));
}

pub fn require_terminal() -> Result<()> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        bail!(
            "drafted code runs only after you have seen it and agreed, and there is no terminal to ask on: run this in one, or give --yes to run the code unread"
        );
    }
    Ok(())
}

/// Gives an error unless the user agrees to run the code that was shown.
pub fn ask() -> Result<()> {
    require_terminal()?;
    // SAFETY: `tcflush` takes no pointer. It drops what was typed or pasted before the code was
    // shown, which must not count as an answer.
    unsafe { libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH) };
    reports::note(
        "This code will run with all your rights, and a statement can tell a model to write anything. Run it? [y/N]",
    );
    if !["y", "yes"].contains(&&*read_answer()?.trim().to_lowercase()) {
        bail!("you did not agree, so nothing of this reply was run or saved");
    }
    Ok(())
}

/// A plain read would go on after Ctrl-C, since that only sets a flag.
fn read_answer() -> Result<String> {
    let mut wait = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
    // SAFETY: `wait` is one valid `pollfd`.
    while unsafe { libc::poll(&mut wait, 1, POLL_MILLISECONDS) } <= 0 {
        if interrupt::requested() {
            return Err(Error::Interrupted);
        }
    }
    let mut answer = String::new();
    io::stdin()
        .read_line(&mut answer)
        .map_err(|cause| Error::machine("read your answer", cause))?;
    Ok(answer)
}
