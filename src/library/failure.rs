use super::difference::{self, SHOWN_CHARACTERS, cut, cut_within};
use crate::engine::Summary;
use crate::verdict::Verdict;
use std::fmt;
use std::path::{Path, PathBuf};
use twinfall_core::error::Error;

/// Why a [`Test`](crate::Test) did not pass. Its `Display` text is the whole report.
#[derive(Clone, thiserror::Error)]
#[error("{report}")]
pub struct Failure {
    report: String,
    case: Option<String>,
    path: Option<PathBuf>,
    shrink_calls: u64,
}

// `unwrap` and a test that returns a `Result` print `Debug`, so it shows the report too.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl Failure {
    /// The minimal case: its `Debug` text, or a [`Problem`](crate::Problem)'s own.
    /// `None` if it was not the candidate that failed.
    pub fn case(&self) -> Option<&str> {
        self.case.as_deref()
    }

    /// Where the case is saved.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// How often the candidate ran while the case was shrunk.
    pub fn shrink_calls(&self) -> u64 {
        self.shrink_calls
    }

    pub(super) fn without_case(report: String) -> Self {
        Self { report, case: None, path: None, shrink_calls: 0 }
    }

    /// `None` if the run passed. The first `skipped_lines` of an input hold its recorded choices,
    /// and are left out of the report.
    pub(super) fn of(summary: &Summary, skipped_lines: usize) -> Option<Self> {
        let text = |bytes: &[u8], skipped| {
            let text = String::from_utf8_lossy(bytes);
            text.splitn(skipped + 1, '\n').last().unwrap_or_default().trim_end().to_string()
        };
        let seed = summary.seeding.map(|seeding| seeding.seed);
        let seed = seed.map(|seed| format!("\nTo repeat the search, set TWINFALL_SEED={seed}."));
        let Some(finding) = summary.failures.first() else {
            let error = summary.error.as_ref()?;
            let input = if let Error::Blame(blame) = error { blame.input.as_deref() } else { None };
            let mut report = format!("{}: {error}\n", summary.problem);
            report.extend(input.map(|it| format!("\nCase:\n{}\n", cut(&text(it, skipped_lines)))));
            let path = summary.error_path.as_ref();
            report.extend(path.map(|it| format!("\nIt is saved as {}.", it.display())));
            report.extend(seed);
            return Some(Self::without_case(report));
        };
        let (failure, case) = (&finding.evidence, text(&finding.evidence.input, skipped_lines));
        let mut report = format!("{}: {}\n", summary.problem, failure.verdict);
        let notes = failure.notes.iter().chain(&finding.remarks);
        report.extend(notes.map(|note| cut_within(note, SHOWN_CHARACTERS) + "\n"));
        if failure.is_fatal {
            report += "To have such a case shrunk, call `.isolated()` on the test.\n";
        }
        if failure.verdict == Verdict::WrongAnswer
            && failure.expected.as_ref() == Some(&failure.actual)
        {
            report += "The outputs print alike but are not equal, as with NaN; compare_by can accept that.\n";
        }
        // If the case could not be saved, the report has the only copy, so it shows all of it.
        let most = if finding.path.is_some() { SHOWN_CHARACTERS } else { usize::MAX };
        report += &format!("\nCase:\n{}\n", cut_within(&case, most));
        let actual = text(&failure.actual, 0);
        report += &match failure.expected.as_ref().map(|it| text(it, 0)) {
            Some(expected) if failure.verdict == Verdict::WrongAnswer => {
                difference::describe(&expected, &actual)
            }
            Some(expected) => format!("Expected:\n{}\n", cut(&expected)),
            None if actual.is_empty() => String::new(),
            // A `Cases` test without a reference checks a property, and `actual` is its message.
            None if skipped_lines > 0 => cut_within(&actual, 3 * SHOWN_CHARACTERS) + "\n",
            None => format!("Actual:\n{}\n", cut(&actual)),
        };
        if let Some(path) = &finding.path {
            report += &format!("\nIt is saved as {}, and runs first from now on.", path.display());
        }
        report.extend(seed);
        let (path, shrink_calls) = (finding.path.clone(), finding.shrink_calls);
        Some(Self { report, case: Some(case), path, shrink_calls })
    }
}
