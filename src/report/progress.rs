//! The progress line. It appears only when standard error is a terminal.

use crate::campaign::{Plan, Tally};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::time::Duration;
use twinfall_core::text::{counted, grouped};

#[derive(Default)]
pub struct Progress {
    line: Option<ProgressBar>,
}

impl Progress {
    fn show(&mut self, message: impl FnOnce() -> String) {
        let line = self.line.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(10))
                .with_style(style)
        });
        // The log's lines would run into this one.
        if !line.is_hidden() && !tracing::enabled!(tracing::Level::INFO) {
            line.set_message(message());
        }
    }

    pub fn searching(&mut self, plan: &Plan, tally: &Tally, elapsed: Duration) {
        self.show(|| {
            let rate = tally.cases as f64 / elapsed.as_secs_f64().max(1e-3);
            let by_time = plan.time.map(|time| time.saturating_sub(elapsed).as_secs());
            let cases_left = plan
                .cases
                .filter(|_| rate > 0.0)
                .map(|all| all.min(plan.end()).saturating_sub(tally.cases));
            let by_cases = cases_left.map(|cases| (cases as f64 / rate) as u64);
            let left = by_time.into_iter().chain(by_cases).min().map_or(String::new(), |seconds| {
                format!(
                    ", {} left",
                    humantime::format_duration(Duration::from_secs(seconds.saturating_add(1)))
                )
            });
            format!("{}, {} a second{left}", counted(tally.cases, "case"), grouped(rate as u64))
        });
    }

    pub fn shrinking(&mut self, bytes: usize, calls: u64) {
        self.show(|| {
            let (bytes, runs) = (counted(bytes as u64, "byte"), counted(calls, "run"));
            format!("shrinking: {bytes} after {runs}; Ctrl-C keeps the best so far")
        });
    }

    pub fn testing(&mut self, name: &str, number: usize, all: usize) {
        self.show(|| format!("{}: test {number} of {all}", super::shown(name.as_bytes())));
    }

    pub fn clear(&mut self) {
        if let Some(line) = self.line.take() {
            line.finish_and_clear();
        }
    }
}
