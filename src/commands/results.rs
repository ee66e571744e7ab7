//! What the commands that judge cases share: reports, the corpus and the exit status.

use super::{Status, signals};
use crate::corpus::Corpus;
use crate::engine::{Event, Reporter, Summary};
use crate::reports::{self, ReportFile, Results, Terminal};
use std::path::PathBuf;
use twinfall_core::error::{Error, Result, bail};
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

/// Collects a command's results, and writes its reports.
pub struct ResultWriter<'a> {
    args: &'a ResultArgs,
    pub corpus: Corpus,
    pub terminal: Terminal,
    files: Vec<ReportFile>,
    pub all: Results,
}

impl<'a> ResultWriter<'a> {
    pub fn start(args: &'a ResultArgs) -> Result<Self> {
        signals::install()?;
        if args.junit.is_some() && args.junit == args.html {
            bail!("--junit and --html need a file each");
        }
        let junit = args.junit.iter().map(|path| ReportFile::claim(path, reports::junit::render));
        let html = args.html.iter().map(|path| ReportFile::claim(path, reports::html::render));
        Ok(Self {
            args,
            corpus: Corpus::new(&args.corpus),
            terminal: Terminal::new(!args.json),
            files: junit.chain(html).collect::<Result<_>>()?,
            all: Results::default(),
        })
    }

    pub fn add(&mut self, summary: Summary) {
        self.terminal.report(&Event::Finished(&summary));
        self.all.summaries.push(summary);
    }

    /// Reports an error that does not keep the other runs from going on.
    pub fn add_error(&mut self, error: &Error) {
        reports::complain(&error.to_string());
        self.all.errors.push(error.clone());
    }

    pub fn finish(mut self) -> Result<Status> {
        self.terminal.conclude(&self.all);
        // An interrupt that comes between two runs is in no summary.
        if interrupt::requested() && Status::of(&self.all) != Status::Interrupted {
            self.all.errors.push(Error::Interrupted);
        }
        for file in std::mem::take(&mut self.files) {
            if let Err(error) = file.write(&self.all) {
                self.add_error(&error);
            }
        }
        if self.args.json {
            reports::print(reports::json::render(&self.all));
        }
        Ok(Status::of(&self.all))
    }
}
