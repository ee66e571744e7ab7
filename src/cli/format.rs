//! `twinfall format`

use super::input::Input;
use super::{Status, problem};
use crate::report;
use std::path::PathBuf;
use twinfall_core::error::Result;
use twinfall_core::text::{counted, decode, read_file};
use twinfall_format::{Format, translate};

pub const EXAMPLES: &str = "\
Examples:
  twinfall format --statement statement.txt --samples test > input.format";

#[derive(clap::Args)]
pub struct Args {
    /// A pasted input section with its constraints, in AtCoder's notation; - is standard input
    #[arg(long, value_name = "FILE")]
    statement: PathBuf,
    /// Check the format against these: a folder of cases, or one input; may be repeated
    #[arg(long, value_name = "PATH")]
    samples: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let (statement, cases) =
        (Input::read(Some(&args.statement))?, problem::samples(&args.samples)?);
    let samples = cases.iter().map(|case| read_file(&case.input)).collect::<Result<Vec<_>>>()?;
    let translation = translate(&statement.locate(decode(&statement.bytes))?, &samples);
    report::print(report::shown(translation.text.as_bytes()));

    let mut flaws = Vec::new();
    if translation.unread_lines > 0 {
        flaws.push(format!(
            "it has a comment to fix for {}",
            counted(translation.unread_lines as u64, "line")
        ));
    }
    match Format::parse(&translation.text) {
        Err(error) => flaws.push(error.to_string()),
        Ok(format) => flaws.extend(cases.iter().zip(&samples).find_map(|(case, sample)| {
            Some(format!("it rejects {}: {}", case.input.display(), format.validate(sample).err()?))
        })),
    }
    flaws.iter().for_each(|flaw| report::warn(&format!("the format is unfinished: {flaw}")));
    Ok(if flaws.is_empty() { Status::Passed } else { Status::BadInput })
}
