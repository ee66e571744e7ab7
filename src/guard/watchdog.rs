//! Notices a function that hangs. A thread cannot be killed, so each thread records whose code it is
//! running, and another thread checks whether that record has stopped changing.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Party};

/// How often to call [`Watch::check`].
pub const TICK: Duration = Duration::from_millis(10);

/// The time limit of a generator, a validator or a reference for one case, unless the candidate's
/// limit is longer.
pub const TRUSTED_LIMIT: Duration = Duration::from_secs(20);

pub const PARTIES: [Party; 5] =
    [Party::Generator, Party::Validator, Party::Reference, Party::Candidate, Party::Checker];
const PARTY_BITS: u32 = 3;

/// One thread's record. It has a cache line to itself, since it changes with every call.
#[derive(Default)]
#[repr(align(128))]
pub struct Watched {
    /// The low bits hold the running party's number from 1, and the others count the changes.
    activity: AtomicU64,
    index: AtomicU64,
    aborted: AtomicBool,
    /// Called whenever a party, such as the reference, starts to run. It is `Some` only if the
    /// watchdog is in another process.
    announce: Option<fn(Party)>,
}

thread_local! {
    static SHOWN: OnceCell<Arc<Watched>> = const { OnceCell::new() };
}

impl Watched {
    pub fn announcing(announce: fn(Party)) -> Self {
        Self { announce: Some(announce), ..Self::default() }
    }

    /// Makes this the record of the calling thread, for the rest of the thread's life.
    pub fn attach(self: &Arc<Self>) {
        SHOWN.with(|shown| {
            shown.get_or_init(|| Arc::clone(self));
        });
    }

    pub fn set_index(&self, index: u64) {
        self.index.store(index, Relaxed);
    }
}

/// Records who runs now, and returns who did before.
#[inline]
pub(super) fn show(party: Option<Party>) -> Option<Party> {
    SHOWN.with(|shown| {
        let Watched { activity, announce, .. } = &**shown.get()?;
        if let (Some(announce), Some(party)) = (announce, party) {
            announce(party);
        }
        let (before, party) = (activity.load(Relaxed), party.map_or(0, |party| party as u64 + 1));
        activity.store(((before >> PARTY_BITS) + 1) << PARTY_BITS | party, Relaxed);
        party_of(before)
    })
}

fn party_of(activity: u64) -> Option<Party> {
    let number = (activity & ((1 << PARTY_BITS) - 1)).checked_sub(1)?;
    PARTIES.into_iter().find(|&party| party as u64 == number)
}

/// Tells the watchdog, from a fatal signal's handler, that this thread will not go on.
/// Returns false if nobody watches the call that the thread is in.
#[cfg(feature = "cli")]
pub fn report_abort() -> bool {
    let report = |shown: &OnceCell<Arc<Watched>>| {
        let running = shown.get().filter(|shown| party_of(shown.activity.load(Relaxed)).is_some());
        running.inspect(|shown| shown.aborted.store(true, Relaxed)).is_some()
    };
    SHOWN.try_with(report).unwrap_or(false)
}

/// A call that did not return.
#[derive(Clone, Copy, Debug)]
pub struct Stuck {
    pub party: Party,
    pub index: u64,
    pub aborted: bool,
}

impl Stuck {
    pub fn blame(self, input: Option<&[u8]>) -> Error {
        let what =
            if self.aborted { "aborted" } else { "hangs, or is too slow for so large a case" };
        Error::blame(self.party, what, input)
    }
}

/// The watcher's side of one thread.
pub struct Watch {
    pub watched: Arc<Watched>,
    time_limit: Duration,
    activity: u64,
    still_for: Duration,
    checked: Instant,
}

impl Watch {
    pub fn new(time_limit: Duration) -> Self {
        let (watched, activity, still_for) = Default::default();
        Self { watched, time_limit, activity, still_for, checked: Instant::now() }
    }

    pub fn check(&mut self) -> Option<Stuck> {
        let activity = self.watched.activity.load(Relaxed);
        // A long gap means that the whole process was stopped, which is not the thread's fault.
        let gap = std::mem::replace(&mut self.checked, Instant::now()).elapsed().min(5 * TICK);
        let is_still = std::mem::replace(&mut self.activity, activity) == activity;
        self.still_for = if is_still { self.still_for + gap } else { Duration::ZERO };

        let party = party_of(activity)?;
        let limit = match party {
            _ if twinfall_core::interrupt::requested() => 20 * TICK,
            Party::Candidate => self.time_limit,
            _ => self.time_limit.max(TRUSTED_LIMIT),
        };
        let (aborted, index) =
            (self.watched.aborted.load(Relaxed), self.watched.index.load(Relaxed));
        (is_still && (aborted || self.still_for > limit)).then_some(Stuck { party, index, aborted })
    }
}
