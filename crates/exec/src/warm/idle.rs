//! Helpers' warm processes between two users. Searching, learning and shrinking each have runners
//! of their own, and would each wait for an interpreter to start.

use super::Server;
use crate::{Program, Workspace};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

const MOST_IDLE: usize = 8;

/// The server comes before its folder, so that it is killed before that is removed.
struct Idle(Weak<Program>, Server, Arc<Workspace>);

fn all() -> MutexGuard<'static, Vec<Idle>> {
    static ALL: Mutex<Vec<Idle>> = Mutex::new(Vec::new());
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn leave(program: &Arc<Program>, server: Server, workspace: Arc<Workspace>) {
    let mut all = all();
    all.retain(|it| it.0.strong_count() > 0);
    if all.len() == MOST_IDLE {
        all.remove(0);
    }
    all.push(Idle(Arc::downgrade(program), server, workspace));
}

pub fn take(program: &Arc<Program>) -> Option<(Server, Arc<Workspace>)> {
    let mut all = all();
    let place = all.iter().rposition(|it| it.0.as_ptr() == Arc::as_ptr(program))?;
    let Idle(_, server, workspace) = all.remove(place);
    Some((server, workspace))
}

pub fn end_all() {
    all().clear();
}
