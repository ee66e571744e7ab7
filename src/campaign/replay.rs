//! Runs saved cases again.

use super::{Finding, Summary, finish};
use crate::corpus::read_answer;
use crate::error::{Error, Result};
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::text::read_file;
use crate::verdict::{Judgement, Verdict};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Judges every file. One that cannot be judged is an error, but does not hide the others.
pub fn replay(matchup: &Matchup, paths: &[PathBuf]) -> Summary {
    let mut summary = Summary::new(matchup);
    let mut referee = Referee::new(matchup);
    let started = Instant::now();
    for path in paths.iter().take_while(|_| !interrupt::requested()) {
        match judge_file(matchup, &mut referee, path) {
            Ok(judgement) => summary.tally.add(judgement.into()),
            Err(error) if summary.error.is_none() => {
                summary.error_path = matches!(error, Error::Blame(_)).then(|| path.clone());
                summary.error = Some(error);
            }
            Err(_) => summary.tally.unjudged += 1,
        }
        if let Some(hit) = summary.tally.hits.pop() {
            let mut finding =
                Finding { index: None, path: Some(path.clone()), ..Finding::unshrunk(hit) };
            if finding.failure.verdict == Verdict::WrongAnswer {
                let judge =
                    &mut |input: &[u8]| referee.judge(input, None, Rigor::Quick).ok()?.failure();
                finding.explanation = matchup.subject.explain(&finding.failure, judge);
            }
            summary.findings.push(finding);
        }
    }
    summary.tally.seconds = started.elapsed().as_secs_f64();
    finish(summary)
}

fn judge_file(matchup: &Matchup, referee: &mut Referee, path: &Path) -> Result<Judgement> {
    let input =
        matchup.subject.clean(&read_file(path)?).map_err(|error| error.in_file(path.display()))?;
    match referee.judge(&input, read_answer(path)?.as_deref(), Rigor::Strict)? {
        Judgement::Invalid => Err(Error::usage(format!("{} is not a valid input", path.display()))),
        judgement => Ok(judgement),
    }
}
