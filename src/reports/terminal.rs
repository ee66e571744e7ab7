//! Shows a command's events to a person, on a terminal or through a pipe.

use super::progress::Progress;
use super::results::{locate_error, result_of};
use super::screen::{Screen, is_verbose};
use super::text::shown;
use super::{Results, headline, run, stream, table};
use crate::engine::{Event, Plan, Reporter, Summary};
use crate::sources::{Method, Seeding};
use std::time::Duration;
use twinfall_core::error::Error;
use twinfall_core::text::{counted, grouped};

/// The rows that the diagnosis of `stress` may take.
const DIAGNOSIS_ROWS: usize = 2;

pub struct Terminal {
    /// False when standard output belongs to another report.
    prints_results: bool,
    has_printed: bool,
    /// The rows that the current run's report has left to messages. `None` until its start is printed.
    message_rows: Option<usize>,
    plan: Option<Plan>,
    progress: Progress,
}

impl Terminal {
    pub fn new(prints_results: bool) -> Self {
        Self {
            prints_results,
            has_printed: false,
            message_rows: None,
            plan: None,
            progress: Progress::default(),
        }
    }

    /// Prints a run's report up to its diagnosis, and leaves `reserved_rows` of the screen for that.
    fn print_start(&mut self, summary: &Summary, reserved_rows: usize) {
        if self.prints_results {
            let rows = *self.message_rows.insert(stream::take_message_rows() + reserved_rows);
            let [start, _] = run::describe(summary, Screen::of_output(), rows);
            let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
            stream::print_styled(&format!("{gap}{start}"));
        }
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
            Event::Started { summary, plan } => {
                (self.plan, self.progress) = (Some((*plan).clone()), Progress::default());
                // A terminal has the progress line instead.
                if is_verbose() || Screen::of_errors().is_none() {
                    let (problem, name) = (&summary.problem, headline::subject(summary));
                    stream::note(&format!("{problem}: testing {name}, {}", describe_plan(plan)));
                }
                if let cases @ 1.. = summary.tally.cases {
                    stream::tell(&format!("resuming after {}", counted(cases, "case")));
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
            Event::Found(summary) => {
                self.print_start(summary, DIAGNOSIS_ROWS);
                self.progress = Progress::default();
            }
            Event::Diagnosing(step) => self.progress.diagnosing(step),
            Event::Finished(summary) => {
                if self.message_rows.is_none() {
                    self.print_start(summary, 0);
                }
                if let Some(rows) = self.message_rows.take() {
                    stream::print_styled(&run::describe(summary, Screen::of_output(), rows)[1]);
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
    let mut parts = Vec::from_iter(match plan.seeding.method {
        Method::Exhaustive => Some("every valid case, smallest first".into()),
        Method::Slowest => Some("seeking the slowest input".into()),
        _ => None,
    });
    parts.extend(plan.shard.map(|shard| format!("shard {shard}")));
    parts.extend(plan.cases.map(|cases| format!("up to {}", counted(cases, "case"))));
    let time = plan.time.map(|it| Duration::from_millis(it.as_millis() as u64));
    parts.extend(time.map(|it| format!("for {}", humantime::format_duration(it))));
    if plan.cases.is_none() && plan.time.is_none() {
        parts.push("until Ctrl-C".into());
    }
    if is_verbose() {
        let Seeding { seed, sizes, .. } = plan.seeding;
        parts.push(format!("seed {seed}, size {sizes}, {}", counted(plan.jobs as u64, "job")));
    }
    parts.join(", ")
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
