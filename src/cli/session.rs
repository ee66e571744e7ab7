//! What the commands that judge cases share: reports, the corpus and the exit status.

use super::{Status, signals};
use crate::audit::Audit;
use crate::campaign::{Event, Reporter, Summary};
use crate::corpus::Corpus;
use crate::report::{self, ReportFile, Results, Terminal};
use std::path::PathBuf;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub struct ResultArgs {
    /// The folder of saved cases
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    pub corpus: PathBuf,
    /// Print one JSON object instead of the report
    #[arg(long)]
    pub json: bool,
    /// Also write a JUnit XML report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a self-contained HTML report to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub struct Session<'a> {
    args: &'a ResultArgs,
    pub corpus: Corpus,
    pub terminal: Terminal,
    files: Vec<ReportFile>,
    results: Results,
    /// The worst status among what belongs to no run.
    status: Status,
}

impl<'a> Session<'a> {
    pub fn start(args: &'a ResultArgs) -> Result<Self> {
        signals::install()?;
        if args.junit.is_some() && args.junit == args.html {
            return Err(Error::usage("--junit and --html need a file each"));
        }
        let junit = args.junit.iter().map(|path| ReportFile::claim(path, report::junit::render));
        let html = args.html.iter().map(|path| ReportFile::claim(path, report::html::render));
        Ok(Self {
            args,
            corpus: Corpus::new(&args.corpus),
            terminal: Terminal::new(!args.json),
            files: junit.chain(html).collect::<Result<_>>()?,
            results: Results::default(),
            status: Status::Passed,
        })
    }

    pub fn add(&mut self, summary: Summary) {
        self.terminal.report(&Event::Finished(&summary));
        self.results.summaries.push(summary);
    }

    pub fn summaries(&self) -> &[Summary] {
        &self.results.summaries
    }

    pub fn set_audit(&mut self, audit: Audit) {
        if audit.solutions.iter().any(|it| it.standing.objection.is_some()) {
            self.status = self.status.max(Status::Failed);
        }
        self.results.audit = Some(audit);
    }

    pub fn is_empty(&self) -> bool {
        self.results.summaries.is_empty() && self.results.errors.is_empty()
    }

    /// Reports an error that does not keep the other runs from going on.
    pub fn add_error(&mut self, error: &Error) {
        report::complain(&error.to_string());
        self.results.errors.push(error.to_string());
        self.status = self.status.max(error.into());
    }

    pub fn finish(mut self) -> Result<Status> {
        self.terminal.conclude(&self.results);
        let mut worst = self.results.summaries.iter().map(status).fold(self.status, Status::max);
        // An interrupt that comes between two runs is in no summary.
        if interrupt::requested() && worst != Status::Interrupted {
            self.results.errors.push(Error::Interrupted.to_string());
            worst = Status::Interrupted;
        }
        for file in std::mem::take(&mut self.files) {
            if let Err(error) = file.write(&self.results) {
                self.add_error(&error);
            }
        }
        if self.args.json {
            report::print(report::json::render(&self.results));
        }
        Ok(worst.max(self.status))
    }
}

fn status(summary: &Summary) -> Status {
    match &summary.error {
        Some(error) => error.into(),
        None if summary.is_as_expected() => Status::Passed,
        None => Status::Failed,
    }
}
