//! The progress line, and the case while it is shrunk. They appear only when standard error is a terminal.

use super::case::{self, OUTPUT_ROWS, Size};
use super::difference::Difference;
use super::headline::noun;
use super::screen::{Screen, is_verbose};
use super::stream::{BAD, NOTICE};
use crate::engine::Plan;
use crate::evidence::Evidence;
use console::strip_ansi_codes;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use itertools::Itertools;
use std::time::{Duration, Instant};
use twinfall_core::text::{counted, grouped};

const FRAME: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Progress {
    area: Option<ProgressBar>,
    /// The smallest case so far. Shrinking may start again from a larger one.
    best: Option<Evidence>,
    /// The run's first suspect, which stays in view while the search goes on.
    suspect: Option<Evidence>,
    drawn: Option<Instant>,
}

/// A line with a case below it. They leave room for one more line, and none of them wraps.
fn with_case(first: String, failure: &Evidence, screen: Screen) -> Vec<String> {
    let size = Size { rows: (screen.rows / 3).max(1), columns: screen.columns - 1 };
    let input = case::block("Input", &failure.input, 0, size);
    // How outputs are compared is not known here, but the difference need only come into view.
    let (difference, size) = (Difference::find(failure, None), Size { rows: OUTPUT_ROWS, ..size });
    let case = case::with_outputs(input, failure, difference.as_ref(), size).concat();
    [first].into_iter().chain(case).take(screen.rows.saturating_sub(1).max(1)).collect()
}

impl Progress {
    fn show_lines(&mut self, lines: impl FnOnce(Screen, &Self) -> Vec<String>) {
        let new = || {
            let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style)
        };
        let area = self.area.get_or_insert_with(new).clone();
        // With `-v`, nothing is drawn, since the log's lines would run into the progress lines.
        if self.drawn.is_none_or(|it| it.elapsed() >= FRAME)
            && !area.is_hidden()
            && !is_verbose()
            && let Some(screen) = Screen::of_errors()
        {
            let cut = |it: &String| console::truncate_str(it, screen.columns - 1, "").into_owned();
            let text = lines(screen, self).iter().map(cut).join("\n");
            let has_colors = console::colors_enabled_stderr();
            area.set_message(if has_colors { text } else { strip_ansi_codes(&text).into() });
            area.force_draw();
            self.drawn = Some(Instant::now());
        }
    }

    fn show(&mut self, message: impl FnOnce() -> String) {
        self.show_lines(|screen, own| match &own.suspect {
            None => vec![message()],
            Some(it) => {
                let found = format!("{NOTICE}Suspect: {}.{NOTICE:#}", noun(it.verdict));
                with_case(format!("{found} Searching on: {}", message()), it, screen)
            }
        });
    }

    pub fn keep_in_view(&mut self, suspect: &Evidence) {
        self.suspect.get_or_insert_with(|| suspect.clone());
    }

    pub fn searching(&mut self, plan: &Plan, cases: u64, elapsed: Duration) {
        self.show(|| {
            let rate = cases as f64 / elapsed.as_secs_f64().max(1e-3);
            let by_time = plan.time.map(|time| time.saturating_sub(elapsed).as_secs());
            let cases_left = plan.cases.map(|all| all.min(plan.end()).saturating_sub(cases));
            let by_cases = cases_left.filter(|_| rate > 0.0).map(|it| (it as f64 / rate) as u64);
            let left = by_time.into_iter().chain(by_cases).min().map_or(String::new(), |seconds| {
                let time = Duration::from_secs(seconds.saturating_add(1));
                format!(", {} left", humantime::format_duration(time))
            });
            format!("{}, {} a second{left}", counted(cases, "case"), grouped(rate as u64))
        });
    }

    pub fn shrinking(&mut self, best: &Evidence, calls: u64) {
        if calls == 0 {
            (self.best, self.drawn) = (None, None);
        }
        if self.best.as_ref().is_none_or(|it| best.input.len() < it.input.len()) {
            self.best = Some(best.clone());
        }
        self.show_lines(|screen, own| {
            let Some(best) = &own.best else { return Vec::new() };
            let bytes = counted(best.input.len() as u64, "byte");
            let (style, kind) =
                if best.doubts.is_empty() { (BAD, "Found") } else { (NOTICE, "Suspect:") };
            let found = format!("{style}{kind} {}.{style:#}", noun(best.verdict));
            let first = format!("{found} Shrinking: {bytes}. Ctrl-C keeps the best so far.");
            with_case(first, best, screen)
        });
    }

    pub fn diagnosing(&mut self, step: &str) {
        self.show(|| format!("Working out why: {step}. Ctrl-C keeps what is known."));
    }

    pub fn testing(&mut self, name: &str, number: usize, all: usize) {
        self.show(|| format!("{}: test {number} of {all}", super::shown(name)));
    }

    pub fn clear(&mut self) {
        self.drawn = None;
        if let Some(area) = self.area.take() {
            area.finish_and_clear();
        }
    }
}
