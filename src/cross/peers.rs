//! Holds the candidate's output against those of its peers: the other solutions that `--with` names,
//! or that lie in a folder with no reference. None of them is known to be right, so they vote.

use super::{Answered, CrossCheck, Runs, Setting};
use crate::evidence::Contrast;
use crate::oracles::judges::Judges;
use crate::oracles::notation::{are_alike, form, quote};
use crate::oracles::programs::ProgramOracle;
use crate::oracles::{Grade, Objection};
use crate::paths::real;
use crate::words::joined;
use itertools::Itertools;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::Start;
use twinfall_core::text::same_lines;
use twinfall_exec::Program;

/// A peer that gives no output after this long is taken to be too slow for inputs of that size.
const SLOW_RUN: Duration = Duration::from_millis(500);

const DOUBT: &str = "None of the solutions is known to be right. Work out the answer by hand, and give one that prints it as --reference.";

/// A solution that has been built, and passes the samples.
pub struct Peer {
    pub path: PathBuf,
    pub program: Arc<Program>,
}

struct Voter {
    /// Its file's name or, if another solution has that too, its path.
    name: String,
    program: Arc<Program>,
    /// A search does not run it on an input of this many bytes or more.
    too_slow_from: AtomicUsize,
    /// The user has been told that it is the odd one out, or is told so by its own report.
    is_reported: AtomicBool,
}

struct Peers {
    judges: Arc<Judges>,
    candidate: Arc<Program>,
    voters: Vec<Voter>,
    /// A statement would have said so if several answers were right.
    has_statement: bool,
    has_warned_of_examples: AtomicBool,
}

pub fn new(setting: &Arc<Setting>) -> Option<Box<dyn CrossCheck>> {
    let Setting { spec, judges, candidate, .. } = &**setting;
    let (own, others) = (candidate.path.as_deref().map(real), setting.other_solutions());
    let names = others.iter().map(|it| &it.program.name).chain([&candidate.program.name]).counts();
    if others.is_empty() && spec.given_peers.iter().any(|it| Some(real(it)) == own) {
        let name = &candidate.program.name;
        judges.notices.warn(format!("--with names {name} itself: give another solution"));
    }
    let voter = |Peer { path, program }: &Peer| Voter {
        name: match names[&program.name] {
            1 => program.name.clone(),
            _ => path.display().to_string(),
        },
        program: Arc::clone(program),
        too_slow_from: usize::MAX.into(),
        is_reported: spec.solution_at(path).is_some().into(),
    };
    let voters = Vec::from_iter(others.into_iter().map(voter));
    let peers = Peers {
        judges: Arc::clone(judges),
        candidate: Arc::clone(&candidate.program),
        voters,
        has_statement: spec.statement.is_some(),
        has_warned_of_examples: AtomicBool::default(),
    };
    (!peers.voters.is_empty()).then(|| Box::new(peers) as _)
}

/// The solutions that give one output.
struct Side {
    output: Vec<u8>,
    names: Vec<String>,
}

/// Whether a judge may accept both outputs, as far as their texts show it.
fn may_both_be_right(judges: &Judges, a: &[u8], b: &[u8]) -> bool {
    are_alike(judges, a, b)
        || (judges.allows_any_answer() && form(judges, "").have_same_verdicts(a, b))
}

/// The objection to the first side, which is the candidate's, unless it is larger than every other.
fn objection(sides: &[Side]) -> Option<Objection> {
    let (own, others) = sides.split_first()?;
    let largest = others.iter().max_by_key(|it| it.names.len())?;
    let (allies, opponents) = (joined(&own.names), joined(&largest.names));
    let (site, note) = match (own.names.len(), largest.names.len()) {
        (own, other) if own > other => return None,
        (1, 1) if others.len() == 1 => {
            ("tie", format!("{allies} and {opponents} disagree, so one of them is wrong."))
        }
        (1, 1) => ("tie", "No two of the solutions agree, so at most one of them is right.".into()),
        (1, _) if others.len() == 1 => {
            ("outvoted", format!("{allies} is the odd one out: {opponents} agree with each other."))
        }
        (1, _) => (
            "outvoted",
            format!("{opponents} agree with each other, and none sides with {allies}."),
        ),
        (own, other) => (
            if own == other { "tie" } else { "outvoted" },
            format!("{allies} side with each other, against {opponents}."),
        ),
    };
    let contrast =
        |it: &Side| Contrast { title: it.names.join(", "), input: None, output: it.output.clone() };
    let contrasts = others.iter().map(contrast).collect();
    Some(Objection { site: site.into(), notes: vec![note], doubt: Some(DOUBT.into()), contrasts })
}

impl Peers {
    fn agree(&self, input: &[u8], a: &[u8], b: &[u8]) -> Result<bool> {
        let judges = &self.judges;
        if !judges.checkers.programs.is_empty() {
            let check = || ProgramOracle::new(judges)?.compare(input, Some(a), b, Start::Checked);
            // A checker may refuse a wrong answer file, and then the outputs do not agree either.
            return Ok(same_lines(a, b) || matches!(ok_unless_fatal(check())?, Some(Grade::Right)));
        } else if judges.by_first_words.is_some() {
            return Ok(judges.mismatch(input, a, b).is_none_or(|it| it.doubt.is_some()));
        } else if may_both_be_right(judges, a, b) {
            return Ok(true);
        }
        let are_examples = !judges.has_unique_answers
            && !self.has_statement
            && form(judges, self.candidate.source()).differ_in_a_witness(a, b);
        if are_examples && !self.has_warned_of_examples.swap(true, Relaxed) {
            judges.notices.warn(format!(
                "the solutions print {} and {}, which may be two right examples: if only one answer is right, give --compare lines",
                quote(a),
                quote(b)
            ));
        }
        Ok(are_examples)
    }

    /// Adds a voter to the side whose output it gives. One that crashes or breaks a limit has no vote.
    fn ask(
        &self,
        voter: &Voter,
        input: &[u8],
        sides: &mut Vec<Side>,
        runs: &mut Runs,
    ) -> Result<()> {
        let (name, started) = (voter.name.clone(), Instant::now());
        let Some(output) = runs.output(&voter.program, input)? else {
            if started.elapsed() > SLOW_RUN {
                voter.too_slow_from.fetch_min(input.len(), Relaxed);
            }
            return Ok(());
        };
        for side in sides.iter_mut() {
            if self.agree(input, &side.output, &output)? {
                side.names.push(name);
                return Ok(());
            }
        }
        sides.push(Side { output, names: vec![name] });
        Ok(())
    }

    /// A peer that is not tested itself has no report, so a warning names it when it is outvoted.
    fn warn_of_outvoted(&self, input: &[u8], sides: &[Side]) {
        for Side { output, names } in &sides[1..] {
            for voter in self.voters.iter().filter(|it| names.contains(&it.name)) {
                if !voter.is_reported.swap(true, Relaxed) {
                    self.judges.notices.warn(format!(
                        "{} seems wrong: on the input {} it prints {}, while {} print {}",
                        voter.name,
                        quote(input),
                        quote(output),
                        joined(&sides[0].names),
                        quote(&sides[0].output)
                    ));
                }
            }
        }
    }
}

impl CrossCheck for Peers {
    fn heeds_checker(&self) -> bool {
        true
    }

    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>> {
        let Answered { input, output, is_searched } = *case;
        let mut sides =
            vec![Side { output: output.into(), names: vec![self.candidate.name.clone()] }];
        let is_quick = |it: &&Voter| !is_searched || input.len() < it.too_slow_from.load(Relaxed);
        let (quick, slow): (Vec<_>, Vec<_>) = self.voters.iter().partition(is_quick);
        quick.iter().try_for_each(|it| self.ask(it, input, &mut sides, runs))?;
        if sides.len() == 1 {
            return Ok(None);
        }
        // A replay asks every voter, so a dispute must be decided by all of them here too.
        slow.iter().try_for_each(|it| self.ask(it, input, &mut sides, runs))?;
        let objection = objection(&sides);
        if objection.is_none() && is_searched {
            self.warn_of_outvoted(input, &sides);
        }
        Ok(objection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The note on a vote such as `a|b c`, in which the candidate `a` stands against `b` and `c`.
    fn note(vote: &str) -> Option<String> {
        let side = |it: &str| Side {
            output: Vec::new(),
            names: it.split(' ').map(String::from).collect(),
        };
        objection(&Vec::from_iter(vote.split('|').map(side))).map(|it| it.notes.concat())
    }

    #[test]
    fn only_the_largest_side_is_not_suspected() {
        assert_eq!(["a b", "a b|c", "a b|c|d"].map(note), [None, None, None]);
        for (vote, expected) in [
            ("a|b", "a and b disagree, so one of them is wrong."),
            ("a|b|c", "No two of the solutions agree, so at most one of them is right."),
            ("a|b c d", "a is the odd one out: b, c and d agree with each other."),
            ("a|b|c d", "c and d agree with each other, and none sides with a."),
            ("a b|c d", "a and b side with each other, against c and d."),
        ] {
            assert_eq!(note(vote).as_deref(), Some(expected));
        }
    }

    #[test]
    fn outputs_are_compared_as_the_problem_says() {
        let agree = |judges: &Judges, a: &str, b: &str| {
            may_both_be_right(judges, a.as_bytes(), b.as_bytes())
        };
        let near = Judges { tolerance: Some(1e-3), ..Judges::default() };
        assert!(agree(&near, "0.5009", "0.4991") && !agree(&near, "0.5", "0.503"));
        let any = Judges { any_answer: Some(String::new()), ..Judges::default() };
        assert!(agree(&any, "YES\n1 2", "YES\n2 1") && !agree(&any, "YES\n1 2", "NO"));
        assert!(!agree(&Judges::default(), "YES\n1 2", "YES\n2 1"));
    }
}
