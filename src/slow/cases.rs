//! The inputs of a search that have no recipe: the problem's files, copies of their rows, and the
//! cases of its generators and of its format.

use super::tried::Origin;
use super::{Request, Subject};
use crate::own::Largest;
use crate::sources::{Method, Seeding};
use crate::worker::Worker;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::text::read_file;
use twinfall_format::{CaseSpec, Copies};

/// The rows of at most this many files are copied: the largest ones of at most this many bytes.
const MAX_COPIED_FILES: usize = 3;
const MAX_COPIED_BYTES: u64 = 4000;

/// The input is `None` if it could not be made.
pub type Case = (Option<Vec<u8>>, Origin);

pub struct Cases<'a> {
    subject: &'a Subject,
    request: &'a Request,
    worker: Box<dyn Worker>,
    /// The problem's files that have not been run, and those that have not been copied, the largest last.
    files: Vec<PathBuf>,
    files_to_copy: Vec<PathBuf>,
    /// The copies that have been made and not yet run.
    copies: Vec<Case>,
    /// The next case of the generators, and how many the format has had.
    next_index: u64,
    format_cases: u64,
}

impl<'a> Cases<'a> {
    pub fn new(subject: &'a Subject, request: &'a Request) -> Result<Self> {
        let own = subject.own.as_deref().filter(|_| !request.is_brief);
        let samples = own.into_iter().flat_map(|it| &it.spec.samples);
        let mut files = Vec::from_iter(samples.map(|it| it.input.clone()));
        let bytes = |path: &PathBuf| path.metadata().map_or(0, |it| it.len());
        files.sort_by_cached_key(bytes);
        // Only a validator can vouch for copies, and it knows nothing of the rules of `--where`.
        let may_copy = own.is_some_and(|it| {
            let spec = &it.spec;
            spec.explores && spec.format.is_none() && spec.rules.is_empty() && it.has_sure_format()
        });
        let short = files.iter().rev().filter(|it| may_copy && bytes(it) <= MAX_COPIED_BYTES);
        let mut files_to_copy = Vec::from_iter(short.take(MAX_COPIED_FILES).cloned());
        files_to_copy.reverse();
        Ok(Self {
            subject,
            request,
            worker: (subject.evaluator.new_worker)()?,
            files,
            files_to_copy,
            copies: Vec::new(),
            next_index: 0,
            format_cases: 0,
        })
    }

    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let raw = ok_unless_fatal(read_file(path))?;
        Ok(raw.and_then(|it| self.subject.evaluator.problem.clean(&it).ok()))
    }

    /// `None` if there are no more copies.
    pub fn next_copy(&mut self) -> Result<Option<Case>> {
        while self.copies.is_empty()
            && let Some(path) = self.files_to_copy.pop()
        {
            let sample = self.read(&path)?.unwrap_or_default();
            let Some(copies) = Copies::of(&sample) else { continue };
            let inputs = copies.largest(|it| self.subject.is_valid(it))?;
            let case = |input| (Some(input), Origin::Copies(path.clone()));
            self.copies.extend(inputs.into_iter().map(case));
        }
        Ok(self.copies.pop())
    }

    /// The next file, or case of a generator or of the format. `None` if there are no more.
    pub fn next(&mut self, largest: Option<&Arc<Largest>>) -> Result<Option<Case>> {
        if self.request.is_brief {
            return Ok(None);
        } else if let Some(path) = self.files.pop() {
            return Ok(Some((self.read(&path)?, Origin::File(path))));
        }
        let (index, spec) = (self.next_index, self.subject.own.as_ref().map(|it| &it.spec));
        let is_own = spec.is_none_or(|it| !it.is_made_by_format() && index < it.indices());
        let seeding = Seeding { method: Method::Generator, ..self.request.seeding };
        Ok(match largest {
            Some(largest) if !is_own || self.format_cases < index => {
                let index = self.request.stream + self.format_cases;
                let aim = CaseSpec { size: Size::Max, index, constants: &largest.constants };
                let choices = &mut Choices::seeded(seeding.seed, index);
                let case = largest.formatted.format.try_generate(choices, aim);
                self.format_cases += 1;
                Some((case.map(|it| it.text), Origin::Format))
            }
            _ if is_own => {
                self.next_index += 1;
                Some((ok_unless_fatal(self.worker.input(&seeding, index))?, Origin::Source(index)))
            }
            _ => None,
        })
    }
}
