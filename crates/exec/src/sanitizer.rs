//! Builds of C and C++ that check for undefined behaviour, and what they report.

use crate::Program;
use crate::warm::{Fallback, Level, Warm};
use itertools::Itertools;
use std::collections::BTreeSet;

/// libstdc++ and libc++ each have a macro for their checks, and ignore the other's.
pub(crate) const FLAGS: [&str; 8] = [
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fsanitize-recover=signed-integer-overflow,shift",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
    "-fno-omit-frame-pointer",
    "-g1",
    "-O1",
];
/// Makes a read of an unset variable change the answer. Older compilers lack it.
pub(crate) const PATTERN_FLAG: &str = "-ftrivial-auto-var-init=pattern";

/// Leaks are ignored, since contest programs never free. The quarantine is small, since it counts
/// as the program's memory. A `delete` that does not match its `new` is harmless. An abort prints
/// its stack, which leads from a library's assertion to the user's line. The link order is not
/// checked, since the warm runner is loaded before the sanitizer.
pub(crate) const ENVIRONMENT: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:quarantine_size_mb=16:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
         handle_abort=1:max_malloc_fill_size=1048576:print_legend=0:verify_asan_link_order=0",
    ),
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"),
];

/// How much standard error is kept from a sanitized run. A report's stack can be long, and its
/// start matters most.
pub const STDERR_BYTES: usize = 256 << 10;
/// This many lines fit in the part of standard error that reports show.
const MAX_SHOWN_LINES: usize = 12;
const UNDEFINED: &str = ": runtime error: ";

/// A copy of a sanitized program that goes on after an arithmetic overflow, and stops at any other
/// error.
pub fn lenient(program: &Program) -> Program {
    let mut launch = program.launch.clone();
    launch.environment.push(("UBSAN_OPTIONS".into(), "halt_on_error=0:print_stacktrace=1".into()));
    Program {
        digest: program.digest.clone(),
        warm: program.warm.clone().map(|warm| Warm { launch: launch.clone(), ..warm }),
        warnings: program.warnings.clone(),
        is_sanitized: true,
        fallback: Fallback::starting_at(Level::Fork),
        ..Program::ready(&program.name, launch)
    }
}

/// What a sanitizer wrote when it stopped a program.
#[derive(Debug, PartialEq, Eq)]
pub struct Report<'a> {
    /// Such as `heap-use-after-free` or `signed integer overflow`.
    pub kind: &'a str,
    /// The innermost line of the user's own code.
    pub place: Option<&'a str>,
    /// From the line that says what happened to the end of its stack.
    pub lines: Vec<&'a str>,
}

impl<'a> Report<'a> {
    pub fn find(stderr: &'a str) -> Option<Self> {
        // A panic of Go also contains "runtime error".
        if stderr.contains("panic: runtime error: ") {
            return None;
        }
        const ADDRESS: &str = "ERROR: AddressSanitizer: ";
        let all: Vec<_> = stderr.lines().map(str::trim_end).collect();
        // The last report is the one that stopped the program. Earlier ones are tolerated
        // overflows.
        let start =
            all.iter().rposition(|line| line.contains(ADDRESS) || line.contains(UNDEFINED))?;
        let is_frame = |line: &&&str| line.trim_start().starts_with('#');
        let stack = all[start..].iter().skip_while(|it| !is_frame(it)).take_while(is_frame);
        let mut places = stack.clone().filter_map(|frame| Some(&frame[frame.find(" /")? + 1..]));
        let own_place = places.find(|it| is_own(it));

        let (kind, place, start) = match all[start].split_once(UNDEFINED) {
            Some((place, what)) => (kind_of_undefined(what), own_place.or(Some(place)), start),
            None => {
                // The summary has a one-word name for each kind.
                let named = all.iter().find_map(|it| it.split_once("SUMMARY: AddressSanitizer: "));
                let kind = named.or(all[start].split_once(ADDRESS))?.1.split(' ').next()?;
                match all[..start].iter().rposition(|line| line.contains("ssertion")) {
                    Some(line) if kind == "ABRT" => ("failed assertion", own_place, line),
                    _ => (kind, own_place, start),
                }
            }
        };
        let head = all[start..].iter().take_while(|it| !is_frame(it)).take(4);
        // A dump of memory, and the frames that start a program, tell a contestant nothing.
        let head = head.take_while(|it| !it.contains("note: pointer points here"));
        let stack = stack.take_while(|it| !it.contains("__libc_start"));
        let lines = head.chain(stack).take(MAX_SHOWN_LINES).copied().collect();
        Some(Self { kind, place, lines })
    }

    /// What stays the same while the case is shrunk.
    pub fn site(&self) -> String {
        [Some(self.kind), self.place].into_iter().flatten().join(" at ")
    }

    /// Whether the program ran out of stack or memory, which the sanitizer's own overhead may have
    /// caused.
    pub fn is_for_lack_of_room(&self) -> bool {
        ["stack-overflow", "out-of-memory", "allocation-size-too-big"].contains(&self.kind)
    }
}

/// The places of the overflows that a lenient build has let pass.
pub fn overflows(stderr: &str) -> BTreeSet<String> {
    let reports = stderr.lines().filter_map(|line| line.split_once(UNDEFINED));
    reports.filter(|(_, what)| is_arithmetic(what)).map(|(place, _)| place.into()).collect()
}

/// Whether the error is an overflow or a bad shift. Accepted solutions do those on purpose, as in a
/// hash.
pub fn is_arithmetic(site: &str) -> bool {
    ARITHMETIC.iter().any(|kind| site.contains(kind))
}

const ARITHMETIC: [&str; 4] = ["integer overflow", "left shift", "shift exponent", "negation"];

/// The message without its values, which change while the case is shrunk.
fn kind_of_undefined(what: &str) -> &str {
    let others = [
        "out of bounds",
        "insufficient space",
        "division by zero",
        "null pointer",
        "without returning a value",
    ];
    let known = ARITHMETIC.into_iter().chain(others).find(|kind| what.contains(kind));
    known.unwrap_or("undefined behaviour")
}

fn is_own(place: &str) -> bool {
    let foreign = ["/usr/", "/include/c++/", "sanitizer", "/compiler-rt/"];
    !foreign.iter().any(|part| place.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_gives_its_kind_and_the_users_own_line() {
        let site = |stderr: &str| Report::find(&stderr.replace('|', "\n")).map(|it| it.site());
        let freed = "noise|==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1|READ|\
            #0 0x2 in f /usr/include/c++/12/vector:9|#1 0x3 in main /w/a.cpp:7||freed by|\
            #0 0x4 in g /w/a.cpp:3|SUMMARY: AddressSanitizer: heap-use-after-free x";
        assert_eq!(site(freed).unwrap(), "heap-use-after-free at /w/a.cpp:7");
        let overflow = "/w/a.c:2:5: runtime error: signed integer overflow: 1 + 2147483647";
        assert_eq!(site(overflow).unwrap(), "integer overflow at /w/a.c:2:5");
        let index = "vector:1: Assertion '__n < size()' failed.|==1==ERROR: AddressSanitizer: ABRT on|\
            #0 0x2 in abort (/lib/libc.so.6+0x1)|#1 0x3 in main /w/a.cpp:4";
        assert_eq!(site(index).unwrap(), "failed assertion at /w/a.cpp:4");
        assert_eq!(site("==1==Shadow memory range interleaves with an existing mapping"), None);
        assert_eq!(site("panic: runtime error: index out of range [1] with length 1"), None);
    }
}
