//! Reads what a profiled build says: how many steps it took, and at which line most of them.

use crate::tools::find_tool;
use crate::{Launch, Limits, Program};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::Path;
use twinfall_core::error::Result;

/// When it samples stacks, a profiled build stops after this many steps, which take about a second.
const MAX_STEPS: u64 = 300_000_000;
const MAX_REPORT_BYTES: usize = 1 << 20;

/// What follows a mark, on each line that has it.
fn marked<'a>(stderr: &'a str, mark: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
    stderr.lines().filter_map(move |line| line.strip_prefix("@twinfall-")?.strip_prefix(mark))
}

/// `None` if the program did not end by itself, or is no counting build.
pub fn steps(stderr: &[u8]) -> Option<u64> {
    marked(&String::from_utf8_lossy(stderr), "steps ").next_back()?.parse().ok()
}

/// The line of a profiled program's own source that most of its work on an input goes back to.
pub fn hottest_line(program: &Program, input: &[u8], limits: Limits) -> Result<Option<u32>> {
    let (workspace, mut launch) = (program.workspace()?, program.launch.clone());
    let limits = Limits { stderr: MAX_REPORT_BYTES, ..limits };
    launch.environment.push(("TWINFALL_STACKS".into(), MAX_STEPS.to_string().into()));
    let stderr = workspace.run(&launch, input, limits)?.stderr;
    let stderr = String::from_utf8_lossy(&stderr);
    let stacks = Vec::from_iter(marked(&stderr, "stack "));
    let Some(tool) = find_tool("addr2line", Path::new(".")).filter(|_| !stacks.is_empty()) else {
        return Ok(marked(&stderr, "line ").next_back().and_then(|it| it.parse().ok()));
    };
    // The address 0 has no line, so it serves to separate the stacks in addr2line's output.
    let addresses = stacks.iter().flat_map(|it| it.split(' ').chain(["0"])).join("\n") + "\n";
    let lookup = Launch::new(tool, &[&"-a", &"-i", &"-e", &launch.program]);
    let places = workspace.run(&lookup, addresses.as_bytes(), limits)?.stdout;
    Ok(commonest_line(&String::from_utf8_lossy(&places), &program.name))
}

/// Each stack counts for its innermost frame in the named file.
fn commonest_line(places: &str, name: &str) -> Option<u32> {
    let is_end = |line: &&str| line.starts_with("0x") && line[2..].bytes().all(|it| it == b'0');
    let own = |line: &&str| {
        let (path, number) = line.split(" (discriminator").next()?.rsplit_once(':')?;
        number.parse::<u32>().ok().filter(|&it| it > 0 && Path::new(path).ends_with(name))
    };
    let mut counts = BTreeMap::<u32, usize>::new();
    let lines = Vec::from_iter(places.lines());
    for line in lines.split(is_end).filter_map(|stack| stack.iter().find_map(own)) {
        *counts.entry(line).or_default() += 1;
    }
    counts.into_iter().max_by_key(|it| it.1).map(|it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_counts_for_its_innermost_line_in_the_source() {
        let stack = |line| {
            format!(
                "0x0401\n/usr/include/map:9\n/w/a.cpp:{line} (discriminator 2)\n0x0402\n/w/a.cpp:30\n0x0000\n??:0\n"
            )
        };
        assert_eq!(commonest_line(&[stack(7), stack(12), stack(7)].concat(), "a.cpp"), Some(7));
        assert_eq!(commonest_line(&stack(7), "b.cpp"), None);
    }
}
