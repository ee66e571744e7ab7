//! The report for a person at a terminal.

use super::progress::Progress;
use super::results::{
    SHOULD_HAVE_FAILED, has_wrongly_passed, heading, locate_error, result_of, slowest_pass,
    unchecked,
};
use super::screen::Screen;
use super::stream::{self, NOTICE, section};
use super::text::{replay_of, shown};
use super::{Results, failure, profile, table};
use crate::engine::{Event, Plan, Reporter, Summary, stage_names};
use crate::evidence::Outcome;
use crate::sources::Method;
use itertools::Itertools;
use std::time::Duration;
use twinfall_core::error::Error;
use twinfall_core::text::{counted, grouped};

pub struct Terminal {
    /// False when standard output belongs to another report.
    prints_results: bool,
    plan: Option<Plan>,
    progress: Progress,
}

impl Terminal {
    pub fn new(prints_results: bool) -> Self {
        Self { prints_results, plan: None, progress: Progress::default() }
    }

    /// Prints what needs the results of all runs: the audit, or else the table of solutions.
    pub fn conclude(&self, Results { summaries, audit, .. }: &Results) {
        if self.prints_results {
            let of_audit = audit.as_ref().map(|it| super::audit::describe(it, summaries));
            stream::print_styled(&of_audit.unwrap_or_else(|| solutions(summaries)));
        }
    }
}

impl Reporter for Terminal {
    fn report(&mut self, event: &Event<'_>) {
        if !matches!(
            event,
            Event::Testing { .. } | Event::Searching { .. } | Event::Shrinking { .. }
        ) {
            self.progress.clear();
        }
        match event {
            Event::Testing { candidate, number, tests } => {
                self.progress.testing(candidate, *number, *tests)
            }
            Event::Started { summary: Summary { problem, candidate, tally, .. }, plan } => {
                (self.plan, self.progress) = (Some((*plan).clone()), Progress::default());
                let (name, plan) = (&candidate.name, describe_plan(plan));
                stream::note(&format!("{problem}: testing {name}, {plan}"));
                if tally.cases > 0 {
                    stream::tell(&format!("resuming after {}", counted(tally.cases, "case")));
                }
            }
            Event::Searching { cases, elapsed } => {
                if let Some(plan) = &self.plan {
                    self.progress.searching(plan, *cases, *elapsed);
                }
            }
            Event::Shrinking { best, calls } => self.progress.shrinking(best, *calls),
            Event::Note(message) => stream::note(message),
            Event::Suspected(suspect) => self.progress.keep_in_view(suspect),
            Event::Warning(message) => stream::warn(message),
            Event::Finished(summary) => {
                if self.prints_results {
                    stream::print_styled(&describe(summary, Screen::of_output()));
                }
                complain_about(summary);
            }
        }
    }
}

/// One line for each solution, if several were tried or one was expected to fail.
fn solutions(summaries: &[Summary]) -> String {
    let is_several = summaries.windows(2).any(|pair| pair[0].problem == pair[1].problem);
    if !is_several && !summaries.iter().any(|summary| summary.is_expected_to_fail) {
        return String::new();
    }
    let row = |summary: &Summary| {
        let expected = if summary.is_expected_to_fail { "fail" } else { "pass" };
        let cases = grouped(summary.tally.cases + summary.stored_cases());
        let bytes = summary.failures.first().map(|it| it.evidence.input.len() as u64);
        let (name, bytes) = (shown(&summary.candidate.name), bytes.map_or("-".into(), grouped));
        let cells = vec![name, result_of(summary), expected.into(), cases, bytes];
        (summary.outcome_for_command(), cells)
    };
    let titles = ["solution", "result", "expected", "cases", "bytes"];
    format!("\n{}", table::of_outcomes(&titles, summaries.iter().map(row)))
}

fn describe_plan(plan: &Plan) -> String {
    let mut parts = vec![match plan.seeding.method {
        Method::Exhaustive => "every valid case, smallest first".into(),
        Method::Slowest => format!("seed {}, seeking the slowest input", plan.seeding.seed),
        _ => format!("seed {}, size {}", plan.seeding.seed, plan.seeding.sizes),
    }];
    parts.extend(plan.shard.map(|shard| format!("shard {shard}")));
    parts.extend(plan.cases.map(|cases| format!("up to {}", counted(cases, "case"))));
    let time = plan.time.map(|it| Duration::from_millis(it.as_millis() as u64));
    parts.extend(time.map(|it| format!("for {}", humantime::format_duration(it))));
    if plan.cases.is_none() && plan.time.is_none() {
        parts.push("until Ctrl-C".into());
    }
    parts.push(counted(plan.jobs as u64, "job"));
    parts.join(", ")
}

/// The problem, and the candidate unless it is the fast engine.
pub fn title(summary: &Summary) -> String {
    match &summary.origin.program {
        Some(_) => format!("{} on {}", summary.candidate.name, summary.problem),
        None => summary.problem.clone(),
    }
}

/// The counts of a run, on one line.
pub fn totals(summary: &Summary) -> String {
    let tally = &summary.tally;
    if summary.has_made_no_search() {
        let cases = counted(summary.stored_cases(), "case");
        let has_generator =
            summary.origin.problem.as_ref().is_some_and(|it| !it.generators.is_empty());
        let reason =
            if summary.is_learned || has_generator { "" } else { ", since there is no generator" };
        return format!("{cases} from files; no search was made{reason}{}", cost(summary));
    }
    let explored = Some(summary.tally_of(stage_names::EXPLORED).cases).filter(|&it| it > 0);
    let explored = explored.map(|it| format!(" and {} explored", grouped(it))).unwrap_or_default();
    let mut text =
        format!("{}{explored} in {:.2} s", counted(tally.cases, "case"), summary.seconds);
    if let Some(seeding) = summary.seeding.filter(|seeding| seeding.method != Method::Exhaustive) {
        text += &format!(", seed {}", seeding.seed);
    }
    if let recipes @ 1.. = summary.tally_of(stage_names::RECIPES).cases {
        text += &format!("; {} for slow inputs last", counted(recipes, "recipe"));
    }
    if summary.stored_cases() > 0 {
        text += &format!("; {} from files first", grouped(summary.stored_cases()));
    }
    if let Some(distinct) = tally.distinct.count(tally.cases) {
        let about = if tally.distinct.is_exact() { "" } else { "about " };
        text += &format!("; {about}{} distinct", grouped(distinct));
    }
    if tally.warm + tally.cold > 0 {
        text += &format!("; {} warm, {} cold", grouped(tally.warm), grouped(tally.cold));
    }
    if let sanitized @ 1.. = summary.tally_of(stage_names::SANITIZED).cases {
        text += &format!(", {} sanitized too", grouped(sanitized));
    }
    if !tally.checks.is_empty() {
        let mut checks =
            tally.checks.iter().map(|(it, &count)| grouped(count) + " " + it.describe());
        text += &format!("; checked {}", checks.join(", "));
    }
    let is_filter = summary.origin.problem.as_ref().is_some_and(|it| it.is_made_by_format());
    let invalid = match summary.origin.problem.as_ref().is_some_and(|it| it.validates()) {
        false if summary.is_learned => "that the reference did not answer",
        _ if is_filter || summary.is_learned => "that the validator filtered out",
        _ => "invalid",
    };
    for (count, kind) in [(tally.invalid, invalid), (tally.unjudged, "unjudged")] {
        if count > 0 {
            text += &format!("; skipped {} {kind}", grouped(count));
        }
    }
    let shows_cost = summary.failures.is_empty() && summary.slowest.is_none();
    if shows_cost { text + &cost(summary) } else { text }
}

fn cost(summary: &Summary) -> String {
    let cost = summary.cost();
    if !cost.is_known() {
        return String::new();
    }
    let (bytes, seconds, memory) =
        (counted(cost.input_bytes as u64, "byte"), cost.seconds, cost.mebibytes().ceil());
    format!("; largest input {bytes}, slowest {seconds:.3} s, peak {memory:.0} MiB")
}

fn describe(summary: &Summary, screen: Option<Screen>) -> String {
    let (outcome, findings) = (summary.outcome(), summary.findings());
    let is_interrupted = matches!(summary.error, Some(Error::Interrupted));
    let style = if is_interrupted { NOTICE } else { table::style_of(outcome) };
    let mut totals = totals(summary);
    // On a terminal, the totals are cut short to leave room for the failing case.
    if let (Some(_), Some(_), Some(end)) = (screen, findings.first(), totals.find(';')) {
        totals.truncate(end);
    }
    let (heading, title) = (heading(summary), shown(title(summary)));
    let mut text = format!("{style}{heading}{style:#} {title}: {totals}\n");
    if has_wrongly_passed(summary) {
        text += &format!("  {SHOULD_HAVE_FAILED}\n");
    }
    text.extend(unchecked(summary).map(|it| format!("  {it}\n")));
    if let Some(standard) = &summary.candidate.older_standard {
        text += &format!("  It was built as {standard}.\n");
    }
    if let Some(bound) = &summary.bound {
        text += &format!("  Completed {}.\n", shown(bound));
    }
    if let Some(reach) = summary.reach.as_ref().filter(|_| outcome < Outcome::Fail) {
        text += &format!("  {}\n", shown(reach));
    }
    if let Some(slowest) = slowest_input(summary) {
        text += &slowest;
    } else if summary.seeding.is_some() && summary.failures.is_empty() && summary.tally.cases > 0 {
        text += &coverage(summary);
    }
    for finding in findings {
        let compact = screen.and_then(|it| it.finding(summary, finding));
        text += &compact.unwrap_or_else(|| failure::describe(summary, finding) + "\n");
    }
    text
}

/// The result of a search for the slowest input, if nothing has failed.
pub fn slowest_input(summary: &Summary) -> Option<String> {
    let slowest = slowest_pass(summary)?;
    let mut text =
        profile::describe("The slowest input", Some(profile::nearness(slowest)), &slowest.profile);
    let command = slowest.path.as_ref().map(|it| replay_of(summary, it) + "\n");
    text.extend(command.map(|it| section("Reproduce", &it)));
    Some(text)
}

/// How many cases met each situation, in two columns.
fn coverage(summary: &Summary) -> String {
    let (met, missed): (Vec<_>, Vec<_>) = summary.coverage().partition(|&(_, count)| count > 0);
    let (left, right) = met.split_at(met.len().div_ceil(2));
    let cells = |&(name, count): &(&str, u64)| [grouped(count), name.into()];
    let rows = left.iter().enumerate().map(|(row, it)| [it].into_iter().chain(right.get(row)));
    let rows = rows.map(|it| it.flat_map(cells).collect());
    let mut text = String::from_iter(table::lines(rows).iter().map(|line| format!("  {line}\n")));
    if !missed.is_empty() {
        let names = missed.iter().map(|(name, _)| name).join("; ");
        text += &format!("  {NOTICE}Never met{NOTICE:#}: {names}\n");
    }
    text
}

fn complain_about(summary: &Summary) {
    match &summary.error {
        None | Some(Error::Interrupted) => {}
        Some(Error::Usage(message) | Error::Machine(message) | Error::NotInstalled(message)) => {
            stream::complain(message)
        }
        Some(Error::Blame(blame)) => {
            stream::complain(&format!("{}: {blame}", summary.problem));
            locate_error(summary).lines().for_each(stream::tell);
        }
    }
}
