//! What `stress`, `shrink` and `replay` share: reports, the corpus and the exit status.

use super::{Status, signals};
use crate::campaign::{Event, Reporter, Summary};
use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::interrupt;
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
    /// Of the errors that belong to no run.
    status: Status,
}

impl<'a> Session<'a> {
    pub fn start(args: &'a ResultArgs) -> Result<Self> {
        signals::install()?;
        Ok(Self {
            args,
            corpus: Corpus::new(&args.corpus),
            terminal: Terminal::new(!args.json),
            summaries: Vec::new(),
            status: Status::Passed,
        })
    }

    pub fn add(&mut self, summary: Summary) {
        self.terminal.report(&Event::Finished(&summary));
        self.summaries.push(summary);
    }

    /// Reports an error that does not keep the other runs from going on.
    pub fn add_error(&mut self, error: &Error) {
        report::complain(&error.to_string());
        self.status = self.status.max(error.into());
    }

    pub fn finish(self) -> Result<Status> {
        self.terminal.conclude(&self.summaries);
        if self.args.json {
            report::print(report::json::render(&self.summaries));
        }
        let interrupted = interrupt::requested().then_some(Status::Interrupted);
        Ok(self.summaries.iter().map(status).chain(interrupted).fold(self.status, Status::max))
    }
}

fn status(summary: &Summary) -> Status {
    match &summary.error {
        Some(error) => error.into(),
        None if summary.is_as_expected() => Status::Passed,
        None => Status::Failed,
    }
}
