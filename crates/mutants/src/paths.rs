//! Keeps mutants away from the user's files.
//!
//! A source often names a file on its author's machine, in code that runs only there. A mutant may
//! run that code, or open the file for writing. So in the text that mutants are made from, each such
//! path is changed to one that does not exist.

/// Takes the place of a path's first byte. A path with it is relative, and so within the scratch folder.
const DISARMED: &str = "`";

/// The offsets at which a string starts with a path outside the working folder.
pub fn outside_paths(text: &str) -> impl Iterator<Item = usize> {
    let is_outside = |path: &str| {
        let is_name =
            |it: &str| it.starts_with(|it: char| it.is_alphanumeric() || "._".contains(it));
        let is_absolute = path.strip_prefix('/').is_some_and(is_name) && !path.starts_with("/dev/");
        is_absolute || path.starts_with("../") || path.starts_with("~/")
    };
    let is_include = |at: usize| {
        text[..at].rsplit('\n').next().is_some_and(|it| it.trim_start().starts_with("#include"))
    };
    let starts = text.match_indices(['"', '\'']).map(|it| it.0 + 1);
    starts
        .filter(move |&at| is_outside(&text[at..]) && opens_string(text, at - 1) && !is_include(at))
}

/// Whether a quote is the first of a pair. In `int("4")/n` and `'a'/2`, no path follows it.
fn opens_string(text: &str, quote: usize) -> bool {
    let line = text[..quote].rsplit('\n').next().unwrap_or_default();
    line.matches(&text[quote..=quote]).count().is_multiple_of(2)
}

/// The text with its outside paths changed, which keeps its length.
pub fn disarmed(text: &str) -> String {
    let mut changed = text.to_string();
    outside_paths(text).for_each(|at| changed.replace_range(at..=at, DISARMED));
    changed
}

/// Whether the new code of a mutant has a changed path in it, or makes a new one.
pub fn has_path(code: &str) -> bool {
    outside_paths(code).next().is_some()
        || ["\"", "'"].iter().any(|quote| code.contains(&format!("{quote}{DISARMED}")))
}
