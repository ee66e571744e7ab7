//! Keeps warm processes alive between runners. Searching, learning and shrinking each
//! have runners of their own, and would otherwise each wait for an interpreter to start.

use crate::warm::Server;
use crate::{Program, Workspace};
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

const MAX_IDLE_SERVERS: usize = 8;

/// The server comes before its folder, so that it is killed before the folder is removed.
struct Idle(Weak<Program>, Server, Arc<Workspace>);

static ALL: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

pub fn put(program: &Arc<Program>, server: Server, workspace: Arc<Workspace>) {
    let mut all = ALL.lock();
    all.retain(|it| it.0.strong_count() > 0);
    if all.len() == MAX_IDLE_SERVERS {
        all.remove(0);
    }
    all.push(Idle(Arc::downgrade(program), server, workspace));
}

pub fn take(program: &Arc<Program>) -> Option<(Server, Arc<Workspace>)> {
    let mut all = ALL.lock();
    let place = all.iter().rposition(|it| it.0.as_ptr() == Arc::as_ptr(program))?;
    let Idle(_, server, workspace) = all.remove(place);
    Some((server, workspace))
}

pub fn end_all() {
    ALL.lock().clear();
}
