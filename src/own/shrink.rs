//! Shrinks an input whose format only the generator's samples reveal.

use super::OwnProblem;
use super::samples::{answer, plan, read_samples, sample};
use crate::evidence::Evidence;
use crate::shrinking::Shrinking;
use crate::verdict::Verdict;
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::Answer;
use twinfall_core::text::words;
use twinfall_format::{Answers, HUGE_BYTES, ShrinkPlan, counts_answers};

/// How many failing samples are shrunk, and how many samples are tried in search of them.
const STARTS: usize = 4;
const SAMPLE_CALLS: u64 = 400;
const LARGE_BYTES: usize = 50_000;

pub fn shrink(problem: &OwnProblem, shrinking: &mut Shrinking<'_>) -> Result<()> {
    if let Some((learned, cases)) = &problem.explored {
        let formatted = &learned.material.formatted;
        if let Some(guess) = &learned.guess {
            if let Some(answers) = learned.answers.clone() {
                shrinking.driver.predicate.is_credible =
                    Box::new(move |it| it.expected.as_ref().is_none_or(|it| answers.allow(it)));
            }
            let own = cases.format_at(shrinking.driver.predicate.best.explored.unwrap_or(0));
            for format in [cases.format_at(0), &formatted.format, own] {
                if format.validate(shrinking.driver.best()).is_ok() {
                    format.shrink_nearby(&mut shrinking.driver);
                    format.search_below(&mut shrinking.driver);
                    break;
                }
            }
            if formatted.rules.is_empty()
                && (learned.is_validated
                    || shrinking.driver.best().len() > twinfall_core::shrink::READABLE_BYTES)
            {
                let plan = ShrinkPlan::new(Some(guess), learned.is_validated);
                plan.shrink(&mut shrinking.driver);
                plan.search_below(&mut shrinking.driver);
            }
        } else {
            super::within::shrink_within(&formatted.format, &problem.constants, shrinking);
        }
        shrinking.report.is_unvalidated = !learned.is_validated;
        shrinking.report.remarks.extend(learned.is_validated.then(|| match &learned.text {
            Some(_) => "twinfall made the case from a format that it learned, and the validator accepts it.".into(),
            None => "twinfall made the case from the format, to look where the generator does not.".into(),
        }));
        return Ok(());
    } else if let Some(written) = &problem.spec.format {
        super::within::shrink_within(&written.format, &problem.constants, shrinking);
        return Ok(());
    }
    let sample_once = || problem.samples.get_or_init(|| sample(&problem.generators));
    let sampled = shrinking.driver.off_the_clock(sample_once).as_ref().map_err(Error::clone)?;
    let (samples, has_validator) = (&sampled.items, problem.judges.validators.are_sure());
    let is_sample = |failure: &Evidence| samples.contains(&failure.input);
    let first_digest = blake3::hash(shrinking.driver.best());
    // A huge first failure is shrunk only if no smaller sample fails, so it needs no copy.
    let first =
        Some(&shrinking.driver.predicate.best).filter(|it| it.input.len() <= HUGE_BYTES).cloned();
    let mut starts = failing_samples(shrinking, samples);
    let smallest = (!samples.is_empty()).then(|| shrinking.driver.predicate.best.clone());
    // A large input is slow to shrink, and seldom ends below several small ones.
    starts.extend(first.clone().filter(|it| starts.len() < STARTS || it.input.len() < LARGE_BYTES));

    let fixed = read_samples(&problem.spec.samples)?;
    let (mut answered, mut is_cut_short) = (&[][..], sampled.is_cut_short);
    // The answers also show whether the reference is always silent.
    if !has_validator || !problem.judges.has_answered() {
        let answer_once =
            || problem.answered.get_or_init(|| answer(&problem.judges, samples, &fixed));
        let gathered =
            shrinking.driver.off_the_clock(answer_once).as_ref().map_err(Error::clone)?;
        (answered, is_cut_short) = (&gathered.items, is_cut_short || gathered.is_cut_short);
    }
    let driver = &mut shrinking.driver;
    let learn = |best: &Evidence| {
        let failing = Some(&first.as_ref().unwrap_or(best).input[..]);
        let evidence = twinfall_format::Evidence {
            samples,
            examples: &fixed,
            failing,
            counts_answers: counts_answers(answered),
        };
        plan(&problem.judges, evidence)
    };
    let plan = driver.off_the_clock_with(|predicate| learn(&predicate.best))?;
    let known = answered.iter().map(|(_, answer)| answer.clone());
    let failures = starts.iter().chain(starts.is_empty().then_some(&driver.predicate.best));
    let known: Vec<_> = known.chain(failures.filter_map(|it| it.expected.clone())).collect();
    if !has_validator {
        // A layout lacks the blank lines that come only between rows, and so would an input made from it.
        let is_spaced = samples.iter().chain(&fixed).all(|it| has_blank_line(it))
            && has_blank_line(shrinking.driver.best());
        let answers = Answers::learn(&known);
        shrinking.driver.predicate.is_credible = Box::new(move |failure| {
            (!is_spaced || has_blank_line(&failure.input))
                && answers.as_ref().zip(failure.expected.as_ref()).is_none_or(|it| it.0.allow(it.1))
        });
    }
    if starts.is_empty() {
        plan.shrink(&mut shrinking.driver);
    }
    for start in starts {
        let earlier = restart(shrinking, start);
        plan.shrink(&mut shrinking.driver);
        if shrinking.driver.is_smaller(&earlier.input) {
            restart(shrinking, earlier);
        }
    }
    let likely_ends = [&shrinking.driver.predicate.best]
        .into_iter()
        .chain(smallest.as_ref().filter(|_| !has_validator));
    let likely_ends = likely_ends
        .filter(|it| shrinking.limits == TimeLimit::Step && it.input.len() < LARGE_BYTES);
    let likely_ends = Vec::from_iter(likely_ends.map(|it| it.input.to_vec()));
    problem.confirm_meanwhile(&likely_ends, || plan.search_below(&mut shrinking.driver))?;

    if is_cut_short {
        let remark = "The generator or the reference was too slow to give all the usual samples, so another run may shrink differently.";
        shrinking.report.remarks.push(remark.into());
    }
    if has_validator {
        return Ok(());
    }
    // Among several words there may be a promise that no rule has caught. So a generated case
    // wins over an edited one that is no shorter.
    if let Some(smallest) = &smallest
        && smallest.input.len() <= shrinking.driver.best().len()
        && is_sample(smallest)
        && words(&smallest.input).nth(3).is_some()
    {
        restart(shrinking, smallest.clone());
    }
    let best = &shrinking.driver.predicate.best;
    shrinking.report.is_unvalidated = blake3::hash(&best.input) != first_digest && !is_sample(best);
    shrinking.report.generated = smallest;
    let basis = match (samples.is_empty(), fixed.is_empty()) {
        (false, _) => "the generator's output",
        (true, false) => "the fixed cases",
        (true, true) => "this one input",
    };
    let remark = format!(
        "Validity was inferred from {basis}: check the input against the statement, or give --validator."
    );
    shrinking.report.remarks.extend(shrinking.report.is_unvalidated.then_some(remark));
    Ok(())
}

fn has_blank_line(input: &[u8]) -> bool {
    input.trim_ascii_end().windows(2).any(|it| it == b"\n\n")
}

/// The first few samples that fail. They are sorted by size, so the smallest becomes the best.
pub fn failing_samples(shrinking: &mut Shrinking<'_>, samples: &[Vec<u8>]) -> Vec<Evidence> {
    let (mut failures, allows_other_kinds) = (Vec::new(), shrinking.allows_other_kinds);
    // A step gets less time than the stated limit, so its time-out proves nothing.
    let is_wanted = |failure: &Evidence, best: &Evidence| {
        failure.is_like(best)
            || (allows_other_kinds
                && failure.verdict != Verdict::TimeLimit
                && failure.doubts.is_empty())
    };
    shrinking.driver.start_pass("try_samples");
    for sample in samples {
        let driver = &mut shrinking.driver;
        let is_enough = failures.len() == STARTS || driver.calls() >= SAMPLE_CALLS;
        // A huge sample is slow to judge, so it must promise a real gain.
        let is_too_large = sample.len() > HUGE_BYTES.max(driver.best().len() / 2);
        if (sample.len() >= driver.best().len() && is_enough)
            || is_too_large
            || driver.is_half_spent()
        {
            break;
        } else if sample == driver.best() {
            failures.push(driver.predicate.best.clone());
            continue;
        }
        let has_failed = driver.test_once(sample, |predicate, sample| {
            let found = predicate.run(sample, is_wanted).map(|failure| failures.push(failure));
            found.err().unwrap_or(Answer::Yes)
        });
        if has_failed && driver.is_smaller(sample) {
            restart(shrinking, failures[failures.len() - 1].clone());
        }
    }
    failures
}

/// Makes `failure` the best one, and returns the one that was.
fn restart(shrinking: &mut Shrinking<'_>, failure: Evidence) -> Evidence {
    shrinking.driver.restart(failure.input.to_vec());
    std::mem::replace(&mut shrinking.driver.predicate.best, failure)
}
