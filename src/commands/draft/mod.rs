//! `twinfall draft`: gets a model's reply, from a command or from a file, and has it checked and saved.

mod consent;

use super::input::Input;
use super::problem::ProblemArgs;
use super::{Status, signals};
use crate::draft::{Drafting, MAX_REPLY_BYTES, Part};
use crate::draft_mark::MARK;
use crate::spec::file_name;
use crate::words::quoted;
use crate::{reports, values};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::time::Duration;
use twinfall_core::error::{Result, bail};
use twinfall_core::text::decode;
use twinfall_exec::End;

pub const EXAMPLES: &str = "\
Examples:
  twinfall draft C.cpp --ask 'ollama run MODEL'
  twinfall draft C.cpp > request.txt
  twinfall draft C.cpp --reply reply.txt

Live contests forbid language models: use this for practice, and to build tests.

Exit status: 0 the request was printed, or the drafts were saved; 2 bad usage, or no draft came;
3 a draft failed a sample, and was not kept; 130 interrupted.";

/// The command of `--ask` runs at most this many times.
const MAX_ROUNDS: usize = 3;
/// A message quotes this many characters of a reply that has no draft.
const QUOTED_CHARACTERS: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    /// The solution, with its statement beside it. It is neither sent nor run
    solution: PathBuf,
    /// A shell command that reads the request from standard input, and prints a model's reply
    #[arg(long, value_name = "COMMAND", conflicts_with = "reply")]
    ask: Option<String>,
    /// A file with a model's reply to the printed request, or - for standard input
    #[arg(long, value_name = "FILE")]
    reply: Option<PathBuf>,
    /// Run drafted code without asking first
    #[arg(long)]
    yes: bool,
    /// How long --ask waits for each reply
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = values::duration)]
    time: Duration,
    #[command(flatten)]
    own: ProblemArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let name = file_name(&args.solution);
    let Some(mut drafting) = Drafting::new(args.own.beside(&args.solution)?, &args.solution)?
    else {
        reports::note(&format!("{name} lacks no helper, so there is nothing to draft."));
        return Ok(Status::Passed);
    };
    let rounds = match (&args.ask, &args.reply) {
        (Some(command), _) => ask_until_right(args, command, &mut drafting),
        (None, Some(file)) => read_reply(file).and_then(|it| take_reply(args, &it, &mut drafting)),
        (None, None) => {
            reports::print(reports::shown(drafting.request(true)));
            reports::note(&format!(
                "Give this request to a language model, save its reply, and run: twinfall draft {} --reply FILE",
                values::argument(&args.solution)
            ));
            return Ok(Status::Passed);
        }
    };
    // What has passed is kept even if a later round has failed.
    let saved = drafting.save()?;
    report_saved(args, &drafting, &saved);
    rounds?;
    Ok(conclude(args, &drafting, saved.is_empty()))
}

fn ask_until_right(args: &Args, command: &str, drafting: &mut Drafting) -> Result<()> {
    if command.trim().is_empty() {
        bail!("--ask is empty: give a command, such as 'ollama run MODEL'");
    } else if !args.yes && drafting.wanted != [Part::Format] {
        // A reply may cost money, so it is not asked for if it could not be agreed to.
        consent::require_terminal()?;
    }
    signals::install()?;
    for round in 1..=MAX_ROUNDS {
        let errors = drafting.errors();
        let request = drafting.request(round == 1);
        let what = match round {
            1 => drafting.wanted.iter().map(|it| format!("a {it}")).join(" and "),
            _ if errors.is_empty() => break,
            _ => {
                errors.iter().for_each(|it| reports::warn(it.lines().next().unwrap_or_default()));
                "a correction".into()
            }
        };
        let time = humantime::format_duration(args.time);
        reports::note(&format!(
            "Asking for {what}, and waiting up to {time} (try {round} of {MAX_ROUNDS})."
        ));
        take_reply(args, &ask(command, &request, args.time)?, drafting)?;
    }
    Ok(())
}

fn ask(command: &str, request: &str, time: Duration) -> Result<String> {
    let request = reports::shown(request);
    let run = twinfall_exec::run_in_shell(command, request.as_bytes(), time, MAX_REPLY_BYTES)?;
    let (command, complaint) = (quoted(command), run.complaint());
    let last_words = complaint.split_once('\n').map(|it| format!("\nIts last messages:\n{}", it.1));
    let what = match run.end {
        End::Exited(0) if !run.stdout.trim_ascii().is_empty() => {
            return Ok(String::from_utf8_lossy(&run.stdout).into());
        }
        End::Exited(0) => "printed nothing: it must print the reply on standard output".into(),
        End::OverTime => format!(
            "did not end within {}, and was stopped: it must read the request from standard input, print one reply and exit. If it is only slow, raise --time",
            humantime::format_duration(time)
        ),
        End::OverOutput => format!(
            "printed more than {} MiB, and was stopped: limit the length of the model's reply",
            MAX_REPLY_BYTES >> 20
        ),
        end => format!("{end}: see whether it works by itself"),
    };
    bail!("--ask {command} {what}{}", last_words.unwrap_or_default())
}

fn read_reply(file: &Path) -> Result<String> {
    let input = Input::read(Some(file))?;
    if input.bytes.len() > MAX_REPLY_BYTES {
        let (name, limit) = (&input.name, MAX_REPLY_BYTES >> 20);
        bail!("{name} has more than {limit} MiB: keep only the reply's fenced blocks");
    }
    let reply = input.locate(decode(&input.bytes))?.into();
    // Until now, Ctrl-C had to be able to end the wait for standard input.
    signals::install()?;
    Ok(reply)
}

/// Shows a reply's drafts and, if the user agrees, tries them.
fn take_reply(args: &Args, reply: &str, drafting: &mut Drafting) -> Result<()> {
    let (drafts, unwanted) = drafting.read(reply)?;
    for part in &unwanted {
        reports::warn(&format!("the reply's {part} is left out, since none is missing"));
    }
    if drafts.is_empty() {
        if unwanted.is_empty() && drafting.misreadings.is_empty() {
            let start = reply.split_whitespace().take(QUOTED_CHARACTERS).join(" ");
            reports::warn(&format!("the reply has no new draft: \"{start:.QUOTED_CHARACTERS$}\""));
        }
        return Ok(());
    }
    drafts.iter().for_each(|it| consent::show(it, &args.solution));
    if !args.yes && drafts.iter().any(|it| it.is_code()) {
        consent::ask()?;
    }
    drafting.try_out(drafts)
}

fn report_saved(args: &Args, drafting: &Drafting, saved: &[(Part, PathBuf)]) {
    if saved.is_empty() {
        return;
    }
    drafting.warnings.iter().for_each(|it| reports::warn(it));
    let line = |(part, path): &(Part, PathBuf)| {
        format!("Saved {}: the {part} agrees with the samples.\n", path.display())
    };
    reports::print(reports::shown(format!(
        "{}What rests on a draft is only a suspect, until you have read the file and deleted its line with \"{MARK}\".\n{}\n",
        saved.iter().map(line).join(""),
        next_step(args, saved)
    )));
}

fn next_step(args: &Args, saved: &[(Part, PathBuf)]) -> String {
    if args.own.lacks_cases() {
        let words = [values::argument(&args.solution)].into_iter().chain(args.own.arguments());
        return format!("Test the solution: twinfall stress {}", words.map(quoted).join(" "));
    }
    // Where options name the cases, `stress` looks for no helper beside the solution.
    let option = |(part, path): &(Part, PathBuf)| {
        let flag = match part {
            Part::Format => "--format",
            Part::Checker => "--checker",
            Part::Brute => "--reference",
        };
        format!("{flag} {}", quoted(values::argument(path)))
    };
    format!(
        "To test the solution, add this to twinfall stress: {}",
        saved.iter().map(option).join(" ")
    )
}

/// Says what is still wrong after the last reply.
fn conclude(args: &Args, drafting: &Drafting, has_saved_nothing: bool) -> Status {
    let errors = drafting.errors();
    let status = match drafting.faults.is_empty() {
        false => Status::Blamed,
        true if has_saved_nothing || (!errors.is_empty() && !drafting.misreadings.is_empty()) => {
            Status::BadInput
        }
        true => Status::Passed,
    };
    let say = if status == Status::Passed { reports::warn } else { reports::complain };
    errors.iter().for_each(|it| say(it));
    let failed = drafting.faults.keys().map(|it| format!("The {it} is not kept. ")).join("");
    let cure = match args.ask {
        Some(_) => {
            format!("{MAX_ROUNDS} tries were not enough: ask again, or ask a stronger model.")
        }
        None => "Tell the model what is wrong, and give its next reply to --reply.".into(),
    };
    if !errors.is_empty() {
        reports::note(&(failed + &cure));
    }
    status
}
