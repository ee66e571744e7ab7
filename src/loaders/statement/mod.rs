//! Adds to a problem what its statement says: the samples, how a solution is judged, and the format.
//!
//! The other loaders only list the files that may be the statement, since most commands need the
//! user's options before they can read one. The options win over everything, and so does whatever
//! the problem has already, such as a written format or a package's settings.
//!
//! | The statement's format | What becomes of it |
//! |---|---|
//! | Is sure, and nothing else makes or validates cases | It stands for a written format |
//! | Is sure, or has leftovers | It makes the explored cases, in place of a learned format |
//! | Is not usable | A format is learned, as without a statement |

mod files;
mod samples;
mod taken;
#[cfg(test)]
mod tests;

pub use files::{has_statement_ending, in_folder, in_package, named};
pub use taken::describe_taken;

use crate::corpus::{CaseFile, ProblemRecord};
use crate::oracles::Comparison;
use crate::spec::{ProblemSpec, Provenance, StatementFile, Taken, file_name, reads_of};
use crate::statement::{Asked, Statement, sample_name};
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::text::{decode, read_file, short_hash};
use twinfall_exec::NamedFiles;
use twinfall_statement::{Judging, NOT_UNDERSTOOD, Page};

/// What the command line says about the statement.
#[derive(Default)]
pub struct Request<'a> {
    /// The statement that the user has named, with its bytes.
    pub given: Option<(&'a Path, &'a [u8])>,
    /// The solution whose reads help to tell the layout.
    pub solution: Option<&'a Path>,
}

/// Reads the statement that the user has named, or else the first of the spec's files that is one.
pub fn add(spec: &mut ProblemSpec, request: &Request<'_>) -> Result<()> {
    warn_of_unsettled_format(spec);
    let found = match request.given {
        Some((path, bytes)) => {
            Some((path.into(), short_hash(bytes), read_page(spec, path, bytes)?))
        }
        None => find(spec)?,
    };
    let Some((path, digest, page)) = found else { return Ok(()) };
    forget_recorded(spec);
    let mut statement =
        Statement { path, digest, own_format: spec.format_to_save.clone(), ..Statement::default() };
    statement.asked = (!page.output.is_empty()).then(|| asked(&page));
    statement.has_tests = page.has_tests();
    // The samples of an interactive problem are dialogues, and its input is not the interactor's.
    let is_interactive = spec.interactor.is_some() || page.judging.is_interactive;
    // A package says all about judging itself, and has its samples as files.
    if spec.provenance != Provenance::Judge {
        if !is_interactive {
            samples::add(spec, &statement.name(), &page.samples)?;
        }
        add_judging(spec, &mut statement, &page.judging);
    }
    if spec.format_path.is_none() && !is_interactive {
        read_format(spec, &mut statement, &page, request.solution)?;
    }
    // A judge's test or a generator's case must never be blamed for a format that nobody wrote.
    let stands_alone = spec.provenance == Provenance::User
        && spec.validator.is_none()
        && spec.generators.is_empty()
        && spec.single_generators.is_empty();
    if statement.is_sure() && stands_alone {
        spec.format_path = Some(statement.path.clone());
    }
    spec.statement = Some(statement);
    Ok(())
}

fn asked(page: &Page) -> Asked {
    let twinfall_statement::Asked {
        modulus,
        is_count,
        may_be_negative,
        may_be_list,
        may_be_empty,
        words,
    } = page.asked();
    Asked { modulus, is_count, may_be_negative, may_be_list, may_be_empty, words }
}

/// A saved format is trusted, even if it was saved as `twinfall format` printed it.
fn warn_of_unsettled_format(spec: &mut ProblemSpec) {
    let Some(path) = &spec.format_path else { return };
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let mark = format!("# {NOT_UNDERSTOOD}: ");
    if let Some(sentence) = text.lines().find_map(|it| it.strip_prefix(&mark)) {
        spec.warnings.push(format!(
            "{} counts as complete, but has no rule for \"{sentence}\": write one, or delete that comment",
            file_name(path)
        ));
    }
}

fn read_page(spec: &ProblemSpec, path: &Path, bytes: &[u8]) -> Result<Page> {
    let text = decode(bytes).map_err(|error| Error::in_file(path.display(), error))?;
    let filled = spec.conventions.as_ref().and_then(|it| it.with_constants(&text));
    Page::read(filled.as_deref().unwrap_or(&text)).map_err(|cause| Error::file("read", path, cause))
}

/// The first of the spec's files that is a statement of this problem, with its digest.
fn find(spec: &mut ProblemSpec) -> Result<Option<(PathBuf, String, Page)>> {
    for StatementFile { path, may_be_anothers } in spec.statement_files.clone() {
        let Some(bytes) = ok_unless_fatal(read_file(&path))? else { continue };
        let page = match read_page(spec, &path, &bytes) {
            Ok(page) if page.is_statement() => page,
            // A text file without those titles is likelier to be a large input, or a program's output.
            Err(error) if path.extension() != Some("txt".as_ref()) || has_titles(&bytes) => {
                if spec.provenance == Provenance::User {
                    spec.left_out.push(format!("a file that may be the statement: {error}"));
                }
                continue;
            }
            _ => continue,
        };
        if may_be_anothers.is_none_or(|it| may_be_own(spec, &file_name(&path), &it, &page)) {
            return Ok(Some((path, short_hash(&bytes), page)));
        }
    }
    Ok(None)
}

fn has_titles(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.contains("Input") && text.contains("Output")
}

/// Whether a statement that is named after no problem is taken, in a folder of several problems.
/// Unless a sample shows that it is this problem's, the user is told to name it `own_name`.
fn may_be_own(spec: &mut ProblemSpec, name: &str, own_name: &str, page: &Page) -> bool {
    if samples::have_one_in_common(&spec.samples, &page.samples) {
        return true;
    }
    let cure = format!("if it is this one's, name it {own_name}");
    let fits_samples = || {
        let inputs = samples::inputs(&spec.samples).map(|it| it.0).unwrap_or_default();
        let reading = (!inputs.is_empty()).then(|| page.reading(&inputs, &[]));
        reading.is_some_and(|it| it.is_usable && it.unread.is_empty())
    };
    let is_taken = match page.samples.is_empty() {
        false => !spec.samples.iter().any(CaseFile::has_certain_answer),
        // It has nothing to add.
        true if spec.format_path.is_some() && page.judging == Judging::default() => return false,
        true if !spec.has_cases() && spec.format_path.is_none() => true,
        // Where the user names the cases, a mere fit is too little to change what they mean.
        true => spec.found_beside.is_some() && fits_samples(),
    };
    match is_taken {
        true => spec.warnings.push(format!("{name} may be another problem's statement: {cure}")),
        false => spec.left_out.push(format!("{name}, which may be another problem's: {cure}")),
    }
    is_taken
}

/// Takes out what came from the statement that a saved case has recorded, since another replaces it.
fn forget_recorded(spec: &mut ProblemSpec) {
    let Some(recorded) = spec.statement.take() else { return };
    spec.format_path.take_if(|it| *it == recorded.path);
    spec.format_to_save = recorded.own_format;
    spec.samples.retain(|it| sample_name(&it.input).is_none());
}

/// Prepares the spec of a saved case. Its statement is read again only if it has been edited, or
/// the cache has lost its samples. So the format is the same whichever solution is at hand.
pub fn restore(spec: &mut ProblemSpec, record: &ProblemRecord) {
    (spec.statement, spec.statement_files) = (record.statement.clone(), Vec::new());
    let Some(Statement { path, digest, own_format, .. }) = &record.statement else { return };
    let lacks_samples = record.samples.iter().any(|it| sample_name(it).is_some() && !it.is_file());
    if std::fs::read(path).is_ok_and(|bytes| lacks_samples || short_hash(&bytes) != *digest) {
        spec.statement_files.push(StatementFile { path: path.clone(), may_be_anothers: None });
    }
    // Saving a format is how a user settles the statement's doubts.
    let is_saved = |it: &&PathBuf| it.metadata().is_ok_and(|file| file.len() > 0);
    if let Some(saved) = own_format.as_ref().filter(is_saved)
        && spec.format_path.as_ref().is_none_or(|it| it == path)
    {
        spec.format_path = Some(saved.clone());
    }
}

fn add_judging(spec: &mut ProblemSpec, statement: &mut Statement, judging: &Judging) {
    let taken = &mut spec.taken_from_statement;
    if spec.time_limit.is_none() && judging.time_limit.is_some() {
        spec.time_limit = judging.time_limit;
        taken.push(Taken::TimeLimit);
    }
    if spec.memory_limit.is_none() && judging.memory_limit.is_some() {
        spec.memory_limit = judging.memory_limit;
        taken.push(Taken::MemoryLimit);
    }
    if spec.tolerance.is_none() && judging.tolerance.is_some() && spec.compare != Comparison::Exact
    {
        spec.tolerance = judging.tolerance;
        taken.push(Taken::Tolerance);
    }
    // `--compare lines` makes answers unique, so it is told from the default here.
    if judging.is_caseless && spec.compare == Comparison::Lines && !spec.has_unique_answers {
        spec.compare = Comparison::Caseless;
        taken.push(Taken::AnyCase);
    }
    statement.any_answer = judging.any_answer.clone();
    match NamedFiles::new(judging.input_file.as_deref(), judging.output_file.as_deref()) {
        Ok(files) if spec.named_files.is_empty() && !files.is_empty() => {
            spec.named_files = files;
            taken.push(Taken::NamedFiles);
        }
        Ok(_) => {}
        Err(cause) => spec.left_out.push(format!("the files of {}: {cause}", statement.name())),
    }
    spec.needs_interactor = judging.is_interactive;
}

fn read_format(
    spec: &ProblemSpec,
    statement: &mut Statement,
    page: &Page,
    solution: Option<&Path>,
) -> Result<()> {
    let reads = solution.or(spec.found_beside.as_deref()).map(reads_of).unwrap_or_default();
    let (inputs, others) = samples::inputs(&spec.samples)?;
    let reading = page.reading(&inputs, &reads);
    if reading.is_usable {
        let misfit = samples::first_misfit(&reading.text, &others)?;
        statement.objection = misfit.map(|it| format!("{it} does not fit its format"));
    }
    (statement.format, statement.is_usable) = (Some(reading.text), reading.is_usable);
    (statement.unread, statement.guesses) = (reading.unread, reading.guesses);
    Ok(())
}
