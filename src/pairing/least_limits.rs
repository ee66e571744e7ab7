//! Doubts a limit that is too low for any program of a language, such as 2 MiB for Python.
//!
//! Such a limit is most likely a mistake: a tool may have read "2 GB" as 2 MB, or 2 s as 2 ms.

use crate::corpus::ProgramRecord;
use crate::evidence::{Doubt, DoubtKind};
use crate::verdict::Verdict;
use std::time::Duration;

/// About how many MiB and milliseconds a program needs that does nothing. `language` is a name from
/// the table of languages, or else the source's extension.
fn needs_to_start(language: &str) -> (u64, u64) {
    match language {
        "py" | "python" => (12, 20),
        "pypy" => (64, 50),
        "js" | "cjs" | "mjs" | "javascript" | "cs" | "csharp" | "mono" => (32, 50),
        // The limit is on the heap alone.
        "java" | "kt" | "kotlin" => (8, 50),
        _ => (4, 5),
    }
}

/// The doubt about a verdict that a limit of `record` may have caused by being too low.
pub fn doubt(record: &ProgramRecord, verdict: Verdict) -> Option<Doubt> {
    let language = record.language.as_deref().or_else(|| record.path.extension()?.to_str());
    let (mebibytes, milliseconds) = needs_to_start(language.unwrap_or_default());
    let memory = record.memory_limit_mib.filter(|&it| it < mebibytes);
    let time = record.time_limit_ms.filter(|&it| it < milliseconds).map(Duration::from_millis);
    let (kind, limit) = match verdict {
        Verdict::TimeLimit => ("time", humantime::format_duration(time?).to_string()),
        // A runtime that cannot get its heap crashes.
        Verdict::MemoryLimit | Verdict::RuntimeError => ("memory", format!("{} MiB", memory?)),
        _ => return None,
    };
    let text = format!(
        "The {kind} limit of {limit} is less than a program in this language needs to start. Check it against the statement, and set the right one with --{kind}-limit."
    );
    Some(Doubt::new(DoubtKind::Limit, text))
}
