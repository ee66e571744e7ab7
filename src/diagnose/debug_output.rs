//! Runs the failing case as the solution's author would, to show what it prints for debugging.
//!
//! The report has the usual build's standard error anyway. This adds a build with the source's own
//! switch, such as `-DLOCAL`, and the standard output of a program that answers in a named file.

use super::subject::Subject;
use crate::diagnosis::{DebugOutput, Diagnosis};
use crate::lazy_build::run_once;
use itertools::Itertools;
use regex_lite::Regex;
use twinfall_core::error::{Error, Result};
use twinfall_exec::{BuildOptions, Limits};
use twinfall_mutants::outside_paths;

/// The macros that authors define on their own machines.
const SWITCH: &str = r"(?m)^\s*#\s*(?:ifdef|ifndef|if|elif)\b.*?\b(_*(?:LOCAL|DEBUG|DBG)\w*|\w+_(?:LOCAL|DEBUG)_*)\b";

pub enum Debugged {
    Nothing,
    Output(DebugOutput),
    /// The sentence says why there is none.
    Lack(String),
}

impl Debugged {
    pub fn add_to(&self, diagnosis: &mut Diagnosis) {
        match self {
            Self::Nothing => {}
            Self::Output(output) => diagnosis.debug_output = Some(output.clone()),
            Self::Lack(sentence) => diagnosis.notes.push(sentence.clone()),
        }
    }
}

/// The switches that a source of C or C++ tests, and does not define itself.
fn switches(source: &str) -> Vec<&str> {
    let pattern = Regex::new(SWITCH).expect("the pattern is valid");
    let defines =
        |name: &str| source.lines().any(|it| it.split_whitespace().take(2).eq(["#define", name]));
    let names = pattern.captures_iter(source).filter_map(|it| Some(it.get(1)?.as_str()));
    names.filter(|it| !defines(it) && !it.contains("GLIBCXX")).unique().collect()
}

pub fn of(Subject { pairing, evidence, .. }: &Subject<'_>) -> Result<Debugged> {
    let solution = &pairing.solution;
    let Some(origin) = solution.origin.as_ref().filter(|_| solution.interaction.is_none()) else {
        return Ok(Debugged::Nothing);
    };
    let source = if solution.program.can_be_sanitized { solution.program.source() } else { "" };
    let flags = Vec::from_iter(
        switches(source).iter().map(|it| format!("-D{it}")).filter(|it| !origin.has_flag(it)),
    );
    let tests_judge = solution.program.source().contains("ONLINE_JUDGE");
    let build = [
        (!flags.is_empty()).then(|| format!("with {}", flags.join(" "))),
        tests_judge.then(|| "without ONLINE_JUDGE".into()),
    ];
    let build = build.iter().flatten().join(" and ");
    let local = |it: BuildOptions| BuildOptions {
        flags: [it.flags.clone(), flags].concat(),
        omits_online_judge: tests_judge || it.omits_online_judge,
        // A local build often reads `input.txt`.
        takes_files_from_source: true,
        is_cold: true,
        ..it
    };
    let program = match build.is_empty() {
        true if solution.program.named_files.is_empty() => return Ok(Debugged::Nothing),
        true => Ok(solution.program.clone()),
        // Such a build would read another input than the case, and overwrite the user's file.
        false if outside_paths(solution.program.source()).next().is_some() => {
            return Ok(Debugged::Lack(format!(
                "It was not run {build}, since it names a file outside its folder."
            )));
        }
        false => origin.with(local).get(),
    };
    let program = match program {
        Err(Error::Usage(message)) => {
            let error = message
                .lines()
                .find_map(|it| Some(it.split_once("error: ")?.1))
                .unwrap_or("it gives an error");
            return Ok(Debugged::Lack(format!(
                "There is no debug output, since it does not compile {build}: {error}."
            )));
        }
        program => program?,
    };
    let limits = Limits {
        stderr: 1 << 20,
        memory: solution.limits.memory.saturating_add(1 << 30),
        ..solution.limits
    };
    let run = run_once(&program, &evidence.input, limits)?;
    // Debug output that goes to standard output is shown together with the answer around it.
    let stdout = Some(run.stdout).filter(|it| *it != evidence.actual && !build.is_empty());
    let stderr = Some(run.stderr).filter(|_| !build.is_empty());
    let text = [run.unused_stdout, stdout.unwrap_or_default(), stderr.unwrap_or_default()].concat();
    Ok(match text.trim_ascii().is_empty() || text == evidence.stderr {
        true => Debugged::Nothing,
        false => Debugged::Output(DebugOutput { build, text }),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_switches_that_the_source_leaves_open_are_defined() {
        let source = "#define DEBUG\n#ifdef DEBUG\n#ifndef LOCAL\n # if defined(MY_LOCAL) && N\n#ifdef _GLIBCXX_DEBUG\n#ifdef _WIN32\nint LOCALS;";
        assert_eq!(super::switches(source), ["LOCAL", "MY_LOCAL"]);
    }
}
