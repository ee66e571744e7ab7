//! What `stress`, `shrink` and `replay` share: reports, the corpus and the exit status.

use super::{Status, signals};
use crate::campaign::{Event, Reporter, Summary};
use crate::corpus::Corpus;
use crate::error::Result;
use crate::report::{self, Terminal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub struct ResultArgs {
    /// The folder of saved cases
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    pub corpus: PathBuf,
    /// Print one JSON object instead of the report
    #[arg(long)]
    pub json: bool,
}

pub struct Session<'a> {
    args: &'a ResultArgs,
    pub corpus: Corpus,
    pub terminal: Terminal,
    summaries: Vec<Summary>,
}

impl<'a> Session<'a> {
    pub fn start(args: &'a ResultArgs) -> Result<Self> {
        signals::install()?;
        Ok(Self {
            args,
            corpus: Corpus::new(&args.corpus),
            terminal: Terminal::new(!args.json),
            summaries: Vec::new(),
        })
    }

    pub fn add(&mut self, summary: Summary) {
        self.terminal.report(&Event::Finished(&summary));
        self.summaries.push(summary);
    }

    pub fn finish(self) -> Result<Status> {
        if self.args.json {
            report::print(report::json::render(&self.summaries));
        }
        Ok(self.summaries.iter().map(status).max().unwrap_or(Status::Passed))
    }
}

fn status(summary: &Summary) -> Status {
    match &summary.error {
        Some(error) => error.into(),
        None if summary.findings.is_empty() => Status::Passed,
        None => Status::Failed,
    }
}
