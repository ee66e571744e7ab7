//! A user's checker, which follows testlib.

use super::Grade;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{number, words};
use twinfall_exec::{End, Job, Limits, Program, Run, Runner, Workspace, hints};

pub struct Checker {
    runner: Runner,
    /// Holds the three files that it is given.
    files: Workspace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Score {
    Accepted,
    Rejected,
    /// From `quitf(_pc(n))` or `quitp`. Nothing says how many are the most.
    Points(f64),
    /// The checker itself has failed.
    Broken,
}

fn score(run: &Run) -> Score {
    let after = |start: &str| {
        let line = run
            .stderr
            .split(|&byte| byte == b'\n')
            .find_map(|it| it.strip_prefix(start.as_bytes()))?;
        number(words(line.split(|&byte| byte == b')').next()?).next()?)
    };
    // The exit status of a partial score is that score, so only the message tells.
    match (run.end, after("partially correct ("), after("points ")) {
        (End::Exited(_), Some(points), _) | (End::Exited(7), _, Some(points)) => {
            Score::Points(points)
        }
        (End::Exited(0), ..) => Score::Accepted,
        // These are testlib's statuses for a wrong answer, a presentation error, extra output and an
        // early end of output. Some runtimes also end with 1 when the checker itself crashes.
        (End::Exited(1 | 2 | 4 | 8) | End::ThreadCrashed, ..)
            if !hints::has_traceback(&run.stderr) =>
        {
            Score::Rejected
        }
        _ => Score::Broken,
    }
}

impl Checker {
    pub fn new(program: &Arc<Program>, notices: &Arc<Notices>) -> Result<Self> {
        Ok(Self { runner: Runner::new(program, notices)?, files: Workspace::new()? })
    }

    fn run(&mut self, files: [&[u8]; 3], policy: Policy<Limits>) -> Result<Run> {
        let mut job = Job::default();
        for (name, content) in ["input", "output", "answer"].into_iter().zip(files) {
            job.arguments.push(self.files.write(name, content)?.into());
        }
        let run = self.runner.run(std::slice::from_ref(&job), policy)?.swap_remove(0);
        if policy.start == Start::Fresh {
            self.runner.audit(&job, &run)?;
        }
        Ok(run)
    }

    /// The inner error is the run in which the checker itself failed.
    pub fn grade(
        &mut self,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
        policy: Policy<Limits>,
    ) -> Result<Result<Grade, Run>> {
        // A warm run has no message, and that may be all that tells a score.
        let policy = policy.with_start(policy.start.max(Start::Checked));
        let run = self.run([input, output, answer.unwrap_or_default()], policy)?;
        let is_right = match (score(&run), answer) {
            (Score::Accepted, _) => true,
            (Score::Rejected | Score::Points(..=0.0), _) => false,
            // Full marks are what the right answer gets.
            (Score::Points(points), Some(answer)) => {
                let full = score(&self.run([input, answer, answer], policy)?);
                matches!(full, Score::Points(full) if points >= full)
            }
            (Score::Points(_), None) | (Score::Broken, _) => return Ok(Err(run)),
        };
        if is_right {
            return Ok(Ok(Grade::Right));
        }
        let message =
            String::from_utf8_lossy(&[run.stderr, run.stdout].concat()).trim().to_string();
        let remark = (!message.is_empty()).then(|| format!("The checker says: {message:.500}"));
        Ok(Ok(Grade::Wrong(Vec::from_iter(remark))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_tells_what_the_exit_status_cannot() {
        for (status, message, expected) in [
            (0, "ok 3 numbers", Score::Accepted),
            (0, "partially correct (0) no", Score::Points(0.0)),
            (1, "partially correct (1) ", Score::Points(1.0)),
            (3, "debug\npartially correct (3) ", Score::Points(3.0)),
            (7, "points 12.5 scored", Score::Points(12.5)),
            (7, "points points_info=x", Score::Broken),
            (1, "wrong answer points 3", Score::Rejected),
            (3, "FAIL no answer", Score::Broken),
            (1, "TypeError: x\n    at f (c.js:1:1)\n\nNode.js v20.1.0", Score::Broken),
        ] {
            let run = Run { stderr: message.into(), ..Run::warm(status, Vec::new()) };
            assert_eq!(score(&run), expected, "{message}");
        }
    }
}
