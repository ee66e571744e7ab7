//! The report for a person at a terminal.

use super::progress::Progress;
use super::results::{Outcome, SHOULD_HAVE_FAILED, has_wrongly_passed, locate_error, slowest_pass};
use super::screen::Screen;
use super::stream::{self, BAD, GOOD, NOTICE};
use super::text::{replay_of, shown};
use super::{Results, failure, profile};
use crate::campaign::{Event, Finding, Plan, Reporter, Summary};
use crate::source::Method;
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

    /// What can only be said when all runs are over.
    pub fn conclude(&self, Results { summaries, audit, .. }: &Results) {
        if self.prints_results {
            let solutions = || super::table::solutions(summaries);
            stream::print_styled(
                &audit.as_ref().map_or_else(solutions, |it| super::audit::describe(it, summaries)),
            );
        }
    }
}

impl Reporter for Terminal {
    fn report(&mut self, event: &Event<'_>) {
        if !matches!(event, Event::Searching { .. } | Event::Shrinking { .. }) {
            self.progress.clear();
        }
        match event {
            Event::Started { problem, candidate, plan, resumed } => {
                (self.plan, self.progress) = (Some((*plan).clone()), Progress::default());
                stream::tell(&shown(
                    format!("{problem}: testing {candidate}, {}", describe_plan(plan)).as_bytes(),
                ));
                if *resumed > 0 {
                    stream::tell(&format!("resuming after {}", counted(*resumed, "case")));
                }
            }
            Event::Searching { tally, elapsed } => {
                if let Some(plan) = &self.plan {
                    self.progress.searching(plan, tally, *elapsed);
                }
            }
            Event::Shrinking { best, is_suspect, calls } => {
                self.progress.shrinking(best, *is_suspect, *calls)
            }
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

fn describe_plan(plan: &Plan) -> String {
    let mut parts = vec![match plan.seeding.method {
        Method::Exhaustive => "every valid case, smallest first".into(),
        Method::Slowest => format!("seed {}, seeking the slowest input", plan.seeding.seed),
        _ => format!("seed {}, size {}", plan.seeding.seed, plan.seeding.sizes),
    }];
    parts.extend(plan.shard.map(|shard| format!("shard {shard}")));
    parts.extend(plan.cases.map(|cases| format!("up to {}", counted(cases, "case"))));
    parts.extend(plan.time.map(|time| {
        format!(
            "for {}",
            humantime::format_duration(Duration::from_millis(time.as_millis() as u64))
        )
    }));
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
        let cases = counted(summary.stored_cases, "case");
        let has_generator =
            summary.origin.problem.as_ref().is_some_and(|it| !it.generators.is_empty());
        let reason =
            if summary.is_learned || has_generator { "" } else { ", since there is no generator" };
        return format!("{cases} from files; no search was made{reason}{}", cost(summary));
    }
    let explored = Some(summary.explored.cases).filter(|&it| it > 0);
    let explored = explored.map(|it| format!(" and {} explored", grouped(it))).unwrap_or_default();
    let mut text =
        format!("{}{explored} in {:.2} s", counted(tally.cases, "case"), summary.seconds());
    if let Some(seeding) = summary.seeding.filter(|seeding| seeding.method != Method::Exhaustive) {
        text += &format!(", seed {}", seeding.seed);
    }
    if let Some(recipes @ 1..) = summary.recipes {
        text += &format!("; {} for slow inputs last", counted(recipes, "recipe"));
    }
    if summary.stored_cases > 0 {
        text += &format!("; {} from files first", grouped(summary.stored_cases));
    }
    if let Some(distinct) = tally.distinct.count(tally.cases) {
        text += &format!(
            "; {}{} distinct",
            if tally.distinct.is_exact() { "" } else { "about " },
            grouped(distinct)
        );
    }
    if tally.warm + tally.cold > 0 {
        text += &format!("; {} warm, {} cold", grouped(tally.warm), grouped(tally.cold));
    }
    if tally.sanitized > 0 {
        text += &format!(", {} sanitized too", grouped(tally.sanitized));
    }
    let checks = tally
        .checks
        .iter()
        .map(|(check, &count)| format!("{} {}", grouped(count), check.describe()));
    let checks: Vec<_> = checks.collect();
    if !checks.is_empty() {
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
    if summary.findings.is_empty() && summary.slowest.is_none() {
        text + &cost(summary)
    } else {
        text
    }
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
    let outcome = Outcome::of(summary);
    let style = match outcome {
        Outcome::Pass => GOOD,
        Outcome::Interrupted => NOTICE,
        Outcome::Fail | Outcome::Error => BAD,
    };
    let mut findings = summary.findings.iter().chain(&summary.suspects).peekable();
    let mut totals = totals(summary);
    // On a screen, a case needs the room.
    if let (Some(_), Some(_), Some(end)) = (screen, findings.peek(), totals.find(';')) {
        totals.truncate(end);
    }
    let mut text =
        format!("{style}{outcome}{style:#} {}: {totals}\n", shown(title(summary).as_bytes()));
    if has_wrongly_passed(summary) {
        text += &format!("  {SHOULD_HAVE_FAILED}\n");
    }
    if let Some(standard) = &summary.candidate.older_standard {
        text += &format!("  It was built as {standard}.\n");
    }
    if let Some(bound) = &summary.bound {
        text += &format!("  Completed {}.\n", shown(bound.as_bytes()));
    }
    if let Some(reach) = summary.reach.as_ref().filter(|_| outcome == Outcome::Pass) {
        text += &format!("  {}\n", shown(reach.as_bytes()));
    }
    if let Some(slowest) = slowest_input(summary) {
        text += &slowest;
    } else if summary.seeding.is_some() && summary.findings.is_empty() && summary.tally.cases > 0 {
        text += &coverage(summary);
    }
    for finding in findings {
        let compact = screen.and_then(|it| it.finding(summary, finding));
        text += &compact.unwrap_or_else(|| failure::describe(summary, finding) + "\n");
    }
    if outcome == Outcome::Pass && !summary.suspects.is_empty() {
        let suspects = counted(summary.suspects.len() as u64, "suspect");
        let mut advice = Vec::from_iter(summary.suspects.iter().map(advice));
        advice.sort_unstable();
        advice.dedup();
        let advice = advice.join(" ");
        let last = format!("{NOTICE}No failure, but {suspects}{NOTICE:#}. {advice}\n");
        text += &screen.map_or(last.clone(), |it| it.wrap(&last));
    }
    text
}

/// The result of a search for the slowest input, if nothing has failed.
pub fn slowest_input(summary: &Summary) -> Option<String> {
    let slowest = slowest_pass(summary)?;
    let mut text =
        profile::describe("The slowest input", Some(profile::nearness(slowest)), &slowest.profile);
    let command = slowest.path.as_ref().map(|it| replay_of(summary, it) + "\n");
    text.extend(command.map(|it| failure::section("Reproduce", &it)));
    Some(text)
}

fn advice(suspect: &Finding) -> &'static str {
    match suspect {
        _ if suspect.needs_sanitizers() => "With --sanitize, undefined behaviour is a failure.",
        Finding { assumption: Some(_), .. } => {
            "A suspect whose input the statement allows is a failure; --explore trust counts it as one."
        }
        Finding { is_doubted: true, .. } => "Work out by hand which of the two answers is right.",
        _ => "With the problem's limits stated, a case that breaks them is a failure.",
    }
}

/// How many cases met each situation, in two columns.
fn coverage(summary: &Summary) -> String {
    let (met, missed): (Vec<_>, Vec<_>) = summary.coverage().partition(|&(_, count)| count > 0);
    let digits = grouped(summary.tally.cases).len();
    let name_width = met.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let cells: Vec<_> = met
        .iter()
        .map(|(name, count)| format!("  {:>digits$} {name:name_width$}", grouped(*count)))
        .collect();
    let (left, right) = cells.split_at(cells.len().div_ceil(2));
    let line = |(row, cell)| {
        format!("{cell}{}", right.get(row).map_or("", String::as_str)).trim_end().to_string() + "\n"
    };
    let mut text: String = left.iter().enumerate().map(line).collect();
    if !missed.is_empty() {
        let names: Vec<_> = missed.iter().map(|(name, _)| *name).collect();
        text += &format!("  {NOTICE}Never met{NOTICE:#}: {}\n", names.join("; "));
    }
    text
}

fn complain_about(summary: &Summary) {
    match &summary.error {
        None | Some(Error::Interrupted) => {}
        Some(Error::Usage(message) | Error::Machine(message)) => stream::complain(message),
        Some(Error::Blame(blame)) => {
            stream::complain(&format!("{}: {blame}", summary.problem));
            locate_error(summary).lines().for_each(stream::tell);
        }
    }
}
