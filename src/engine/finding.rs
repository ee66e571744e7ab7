//! A failure or a suspect as it is reported.

use super::{Hit, Kind};
use crate::corpus::{Corpus, Origin};
use crate::diagnosis::Diagnosis;
use crate::evaluator::Evaluator;
use crate::evidence::Evidence;
use crate::explanation::Explanation;
use crate::profile::Profile;
use crate::statement::case_name;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Result, ok_unless_fatal};

#[derive(Clone, Debug)]
pub struct Finding {
    pub evidence: Evidence,
    /// The failing test of a case that has several, which reports show in place of the whole.
    pub excerpt: Option<Evidence>,
    pub index: Option<u64>,
    /// The verdict and the crash site before shrinking, by which its hits are counted.
    pub found_as: Kind,
    pub original_bytes: usize,
    pub shrink_calls: u64,
    /// Shrinking ran out of its budget, or was interrupted.
    pub cut_short: bool,
    pub explanation: Option<Explanation>,
    /// The input's recipe and how its cost grows, if the case was shrunk by scaling that recipe
    /// down.
    pub profile: Option<Profile>,
    pub diagnosis: Diagnosis,
    /// Sentences for the report about where the case came from.
    pub remarks: Vec<String>,
    /// The arbiter has said what shows that the candidate is wrong, such as an overflow.
    pub is_explained: bool,
    /// `None` if it could not be saved.
    pub path: Option<PathBuf>,
    /// No generator made the input that is shown, and no validator has accepted it.
    pub is_unvalidated: bool,
    /// The smallest case of the user's generator on which the candidate goes wrong too. Unlike an
    /// unvalidated shrunk input, it is certainly valid.
    pub generated: Option<Evidence>,
    pub generated_path: Option<PathBuf>,
}

fn first_failed_on(case: &str) -> String {
    format!("It first failed on {case}.")
}

impl Finding {
    pub fn unshrunk(Hit { index, evidence, file }: Hit) -> Self {
        let remark = file.map(|path| first_failed_on(&case_name(&path)));
        Self {
            original_bytes: evidence.input.len(),
            found_as: Kind::of(&evidence),
            is_unvalidated: evidence.has_doubt(crate::evidence::DoubtKind::Input),
            evidence,
            excerpt: None,
            index,
            shrink_calls: 0,
            cut_short: false,
            explanation: None,
            profile: None,
            diagnosis: Diagnosis::default(),
            remarks: Vec::from_iter(remark),
            is_explained: false,
            path: None,
            generated: None,
            generated_path: None,
        }
    }

    /// Says which test goes wrong in `file`, whose evidence is `first`. If shrinking has not
    /// changed the case, that test becomes the excerpt.
    pub fn name_failing_test(
        &mut self,
        evaluator: &Evaluator,
        first: &Evidence,
        file: &Path,
    ) -> Result<()> {
        let test = evaluator.arbiter.as_ref().map_or(Ok(None), |it| it.failing_test(first));
        let Some(test) = ok_unless_fatal(test)?.flatten() else { return Ok(()) };
        let (name, number, count) = (case_name(file), test.number, test.count);
        self.remarks.retain(|it| *it != first_failed_on(&name));
        self.remarks.push(first_failed_on(&format!("test {number} of {count} in {name}")));
        if self.evidence.input == first.input {
            self.excerpt = test.excerpt;
            self.remarks.extend(test.remarks);
        }
        Ok(())
    }

    /// The evidence that a person is shown.
    pub fn shown(&self) -> &Evidence {
        self.excerpt.as_ref().unwrap_or(&self.evidence)
    }

    /// Whether the finding has any doubt. Call this only on a finding in a
    /// [`Summary`](super::Summary): before it is added there, a failure under `--explore trust` may
    /// still have doubts.
    pub fn is_suspect(&self) -> bool {
        !self.evidence.doubts.is_empty()
    }

    /// The evidence on its smallest input that is certainly valid.
    pub fn on_valid_input(&self) -> Option<&Evidence> {
        if self.is_unvalidated { self.generated.as_ref() } else { Some(&self.evidence) }
    }

    /// Saves its cases, and notes their paths.
    pub fn save(&mut self, corpus: &Corpus, problem: &str, origin: &Origin) -> Result<()> {
        let save = |evidence: &Evidence| {
            let origin = Origin {
                verdict: Some(evidence.verdict),
                index: self.index,
                variables: evidence.variables,
                inferred: self.is_unvalidated && evidence.input == self.evidence.input,
                suspect: !self.evidence.doubts.is_empty(),
                explored: self.evidence.explored,
                assumption: evidence.assumption().map(String::from),
                ..origin.clone()
            };
            corpus.save(problem, &evidence.input, evidence.expected.as_deref(), &origin)
        };
        (self.path, self.generated_path) = (None, None);
        self.path = Some(save(&self.evidence)?);
        let generated = self.generated.as_ref().filter(|it| it.input != self.evidence.input);
        self.generated_path = generated.map(save).transpose()?;
        Ok(())
    }
}
