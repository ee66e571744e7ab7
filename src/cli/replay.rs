//! `twinfall replay`

use super::candidate::CandidateArgs;
use super::session::{ResultArgs, Session};
use super::{Status, options};
use crate::campaign;
use crate::corpus::find_inputs;
use crate::error::{Error, Result};
use crate::puzzles;
use crate::text::read_file;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Saved cases, or folders of them [default: the corpus]
    paths: Vec<PathBuf>,
    /// The problem of the cases [default: the name of their folder]
    #[arg(long)]
    problem: Option<String>,
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut by_problem = BTreeMap::<String, Vec<PathBuf>>::new();
    for path in inputs(args)? {
        let problem = match &args.problem {
            Some(name) => options::puzzle(name)?.name().into(),
            None => problem_of(&path)?,
        };
        by_problem.entry(problem).or_default().push(path);
    }
    let puzzles: Vec<_> = by_problem.keys().filter_map(|name| puzzles::find(name)).collect();
    let mut session = Session::start(&args.results)?;
    for (puzzle, mut matchup) in args.candidate.matchups(&puzzles)? {
        if let Some(name) = &args.problem {
            matchup.candidate.replay_arguments.extend(["--problem".into(), name.clone()]);
        }
        session.add(campaign::replay(&matchup, &by_problem[puzzle.name()]));
    }
    session.finish()
}

fn inputs(args: &Args) -> Result<Vec<PathBuf>> {
    let corpus = &args.results.corpus;
    let paths = if args.paths.is_empty() { std::slice::from_ref(corpus) } else { &args.paths };
    let mut inputs = Vec::new();
    for path in paths {
        // `replay mineral2` means that problem's saved cases.
        let in_corpus = Some(corpus.join(path)).filter(|folder| !path.exists() && folder.is_dir());
        let path = in_corpus.as_ref().unwrap_or(path);
        let found = if path.is_dir() || args.paths.is_empty() {
            find_inputs(path)?
        } else {
            vec![path.clone()]
        };
        if found.is_empty() {
            return Err(Error::usage(format!(
                "there is no saved case (*.in) in {}",
                path.display()
            )));
        }
        inputs.extend(found);
    }
    Ok(inputs)
}

/// The puzzle that the case's folder is named after, or else the first that can read it.
fn problem_of(path: &Path) -> Result<String> {
    let whole_path = std::path::absolute(path).unwrap_or_default();
    let folder = whole_path.parent().and_then(Path::file_name).unwrap_or_default();
    if let Some(puzzle) = puzzles::find(&folder.to_string_lossy()) {
        return Ok(puzzle.name().into());
    }
    let text = read_file(path)?;
    let reader = puzzles::all().into_iter().find(|puzzle| puzzle.clean(&text).is_ok());
    reader.map(|puzzle| puzzle.name().into()).ok_or_else(|| {
        Error::usage(format!(
            "{} is a valid input of no puzzle: --problem NAME tells why",
            path.display()
        ))
    })
}
