//! Works out why a candidate goes wrong on a case.
//!
//! ```text
//! near, pool    inputs around the case, each passing or failing  -> a near input, the free values
//! condition     what only the failing ones have in common        -> "only when N is 1"
//! suite         the same inputs, with the sites that each reaches
//! screening     which mutants make failing inputs pass           -> lines, with `ranking`
//! fix           a mutant that passes all of them is tested anew  -> a fix
//! ```
//!
//! Each step writes to the [`Diagnosis`] as soon as it is done. So the deadline or Ctrl-C may end
//! the work at any point, and what is known by then is kept.

mod clues;
mod condition;
mod debug_output;
mod effort;
mod fix;
mod mutants;
mod near;
mod pool;
mod probed;
mod ranking;
mod reasons;
mod round;
mod screening;
mod subject;
mod suite;
mod symptoms;

pub use effort::Effort;

use crate::diagnosis::{Diagnosis, Line};
use crate::engine::{Event, Finding, Reporter, Summary};
use crate::mutation::Mutable;
use crate::pairing::Pairing;
use crate::verdict::Verdict;
use effort::beside;
use pool::Pool;
use probed::Probed;
use std::time::Instant;
use subject::Subject;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::shrink::LARGE_BYTES;

/// Adds a diagnosis to each of the summary's findings in turn, for as long as the effort allows.
pub fn diagnose(
    pairing: &Pairing,
    summary: &mut Summary,
    effort: &Effort,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let earlier = summary.clone();
    let findings = summary.failures.iter_mut().chain(&mut summary.suspects);
    for (number, finding) in findings.enumerate() {
        finding.diagnosis.is_thorough = effort.is_thorough && number == 0;
        // A report shows the first finding in full, and only lists the others.
        let effort = if number == 0 { effort.clone() } else { effort.for_further_finding() };
        let mut diagnosis = finding.diagnosis.clone();
        let work =
            || diagnose_finding(pairing, &earlier, finding, &effort, &mut diagnosis, reporter);
        let result = interrupt::with_deadline(Some(effort.deadline), work);
        if result.is_err() && diagnosis.is_thorough && Instant::now() >= effort.deadline {
            diagnosis.notes.push("The time ran out before all was tried: give more --time.".into());
        }
        finding.diagnosis = diagnosis;
        ok_unless_fatal(result)?;
    }
    Ok(())
}

fn diagnose_finding(
    pairing: &Pairing,
    summary: &Summary,
    finding: &Finding,
    effort: &Effort,
    diagnosis: &mut Diagnosis,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let evidence = &finding.evidence;
    if evidence.verdict.is_limit()
        && (finding.profile.is_some() || evidence.input.len() > LARGE_BYTES || !effort.is_thorough)
    {
        // Each failing run would take seconds, so only the profile's hottest line is known. The
        // report names it anyway, and `stress` need not repeat it.
        if effort.is_thorough {
            note_hottest_line(pairing, finding, diagnosis);
        }
        return Ok(());
    } else if evidence.verdict == Verdict::Flaky || interrupt::requested() {
        return Ok(());
    }
    reporter.report(&Event::Diagnosing("trying inputs near the case"));
    let subject = Subject::new(pairing, summary, finding, effort)?;
    let mutable = Mutable::of(&subject.solution).filter(|_| subject.solution.interaction.is_none());
    let (pool, is_mutable) = (Pool::new(&subject), mutable.is_some());
    let build = || {
        let probed = mutable.map_or(Ok(None), |it| Probed::build(&subject, it));
        (probed, effort.is_thorough.then(|| debug_output::of(&subject)).transpose())
    };
    let ((probed, debug), searched) = beside(build, || {
        pool.add_samples(&subject)?;
        if !subject.can_judge_new_inputs() {
            return Ok(());
        }
        near::search(&subject, &pool, diagnosis)?;
        pool.grow(&subject)
    })?;
    near::revise(&subject, &pool, diagnosis);
    if let Ok(Some(debug)) = &debug {
        debug.add_to(diagnosis);
    }
    searched.and(debug)?;

    let mut cases = pool.cases_from(0);
    reporter.report(&Event::Diagnosing("seeing which lines each case runs"));
    let probed = probed?;
    let has_compiled = probed.is_some();
    let traced = probed.map_or(Ok(None), |it| it.trace(&subject, &mut cases))?;
    diagnosis.condition = condition::find(&subject, &pool, cases)?;
    if let Some((probed, suite)) = traced {
        return mutants::search(&subject, &probed, suite, diagnosis, reporter);
    } else if effort.is_thorough && subject.evaluator.in_process.is_none() {
        let cause = lack_of_lines(&subject, is_mutable, has_compiled);
        diagnosis.notes.push(format!("No line is named, since {cause}."));
    }
    Ok(())
}

fn note_hottest_line(pairing: &Pairing, finding: &Finding, diagnosis: &mut Diagnosis) {
    let hottest = finding
        .profile
        .as_ref()
        .and_then(|it| it.hottest.as_ref()?.rsplit(':').next()?.parse::<usize>().ok());
    let source = pairing.solution.program.source();
    if let Some((number, text)) =
        hottest.and_then(|it| Some((it, source.lines().nth(it.checked_sub(1)?)?)))
    {
        let reason = "It does the most work on this input.".into();
        diagnosis.lines = vec![Line { number, text: text.into(), reason, share: 1.0 }];
        diagnosis.source = source.into();
    }
}

/// Says why no line is named.
fn lack_of_lines(
    Subject { solution, .. }: &Subject<'_>,
    is_mutable: bool,
    has_compiled: bool,
) -> &'static str {
    let is_known_language = solution.program.widening.is_some();
    match (is_mutable, has_compiled) {
        _ if solution.interaction.is_some() => "lines are not traced in an interactive problem",
        (false, _) if is_known_language => {
            "the source is too long, or its code is nested too deeply"
        }
        (false, _) => "only a source file in C, C++, Java or Python can be traced",
        (true, false) => {
            "the source does not compile once twinfall has added the code that traces it"
        }
        (true, true) => {
            "the solution behaves differently once it is traced. That points to undefined behaviour, or to random choices"
        }
    }
}
