//! Says in words why a line is suspected.

use super::clues::{Clues, Scored, Trial};
use super::screening::Score;
use super::subject::Subject;
use super::suite::Suite;
use crate::verdict::Verdict;
use itertools::Itertools;
use twinfall_core::text::{counted, grouped};
use twinfall_mutants::{Mark, Slip, Source};

/// An edit that mends a smaller share of the failing cases is not worth a sentence.
const MIN_MENDED_SHARE: f64 = 0.25;
/// Beside an edit, a mark is mentioned only if at most this share of the passing cases have it.
const MAX_SHARE_OF_PASSING: f64 = 0.3;
/// Longer code is not quoted.
const MAX_QUOTED_BYTES: usize = 48;

pub fn of_line(subject: &Subject<'_>, source: &Source, suite: &Suite, clues: &Clues<'_>) -> String {
    let merit = |it: &Scored| {
        let kept = 1.0 - (it.score.broken as f64 + 0.5) / (it.score.passing as f64 + 1.5);
        it.mended_share(suite) * kept + f64::from(it.trial == Trial::Passed)
    };
    let mending = clues.mutants.iter().filter(|it| it.mended_share(suite) >= MIN_MENDED_SHARE);
    // Of equally good edits, the first is the likeliest.
    let best = mending.rev().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    let changing = clues.mutants.iter().filter(|it| it.score.changes_output).count();
    let is_rare = |it: &Mark| {
        suite.counts(*it)[1] as f64 <= MAX_SHARE_OF_PASSING * suite.passing.len() as f64
    };
    let mark = clues.telling_mark(suite).filter(|it| match best {
        _ if is_rare(it) && !suite.passing.is_empty() => true,
        Some(_) => false,
        None => changing == 0,
    });
    let influence = (best.is_none() && changing > 0).then(|| {
        let edits = counted(clues.mutants.len() as u64, "small edit");
        format!(
            "The wrong output depends on it: {} of {edits} here change that.",
            grouped(changing as u64)
        )
    });
    let is_crash = subject.evidence.verdict == Verdict::RuntimeError;
    let sentences = [
        clues
            .is_reported
            .then(|| format!("The {} is here.", if is_crash { "crash" } else { "overflow" })),
        mark.map(|it| about_mark(suite, it)),
        influence,
        best.map(|it| {
            about_edit(
                source,
                it,
                if is_crash && !subject.knows_answers() {
                    "no longer crashes on"
                } else {
                    "passes"
                },
            )
        }),
    ];
    match sentences.iter().flatten().join(" ") {
        none if none.is_empty() => {
            "It sets the type, the size or the value of something that the failing cases use."
                .into()
        }
        sentences => sentences,
    }
}

/// Such as `all 12 failing cases`, `3 of 80 passing cases` or `the failing case`.
fn some_of(part: usize, all: usize, kind: &str) -> String {
    let cases = counted(all as u64, &format!("{kind} case"));
    match (part, all) {
        (1, 1) => format!("the {kind} case"),
        (0, 1) => format!("no {kind} case"),
        (2, 2) => format!("both {kind} cases"),
        (0, _) => format!("none of {cases}"),
        _ if part == all => format!("all {cases}"),
        _ => format!("{} of {cases}", grouped(part as u64)),
    }
}

fn about_mark(suite: &Suite, mark: Mark) -> String {
    let ([failing, passing], what) = (
        suite.counts(mark),
        match mark {
            Mark::Reached(_) => "It runs".into(),
            Mark::Branch(_, value) => format!("Its condition is {value}"),
        },
    );
    let failing = some_of(failing, suite.failing.len(), "failing");
    match suite.passing.len() {
        0 => format!("{what} in {failing}."),
        all => format!("{what} in {failing}, and in {}.", some_of(passing, all, "passing")),
    }
}

fn about_edit(source: &Source, Scored { mutant, score, trial }: &Scored, passes: &str) -> String {
    let (old, new) = (source.text[mutant.span.clone()].trim(), mutant.text.trim());
    let edit = match mutant.slip {
        Slip::Statement => "Without this statement".into(),
        _ if old == new => "With another indentation".into(),
        _ if old.len().max(new.len()) <= MAX_QUOTED_BYTES => {
            format!("With `{new}` in place of `{old}`")
        }
        _ => "With a small edit here".into(),
    };
    let &Score { failing, mended, passing, broken, .. } = score;
    let mended = some_of(mended, failing, "failing");
    match trial {
        Trial::Passed => format!("{edit}, it passes every case."),
        Trial::Refuted => format!("{edit}, it {passes} {mended}, but does not pass a new search."),
        Trial::Untried if passing == 0 => format!("{edit}, it {passes} {mended}."),
        Trial::Untried => {
            let word = if broken > 0 { "but" } else { "and" };
            format!(
                "{edit}, it {passes} {mended}, {word} breaks {}.",
                some_of(broken, passing, "passing")
            )
        }
    }
}
