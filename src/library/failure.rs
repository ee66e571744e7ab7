use crate::campaign::Summary;
use crate::verdict::Verdict;
use std::fmt::{self, Write};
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

/// Cuts a text to 4,000 characters, and gives its full length if it was longer.
fn cut(text: &str) -> String {
    let start = format!("{text:.4000}");
    if start.len() < text.len() { format!("{start}... ({} bytes)", text.len()) } else { start }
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
            String::from_utf8_lossy(bytes)
                .splitn(skipped + 1, '\n')
                .last()
                .unwrap_or_default()
                .trim_end()
                .to_string()
        };
        let seed = summary
            .seeding
            .map(|seeding| format!("\nTo repeat the search, set TWINFALL_SEED={}.", seeding.seed));
        let Some(finding) = summary.findings.first() else {
            let error = summary.error.as_ref()?;
            let input = if let Error::Blame(blame) = error { blame.input.as_deref() } else { None };
            let mut report = format!("{}: {error}\n", summary.problem);
            report.extend(input.map(|it| format!("\nCase:\n{}\n", cut(&text(it, skipped_lines)))));
            report.extend(
                summary.error_path.iter().map(|it| format!("\nIt is saved as {}.", it.display())),
            );
            report.extend(seed);
            return Some(Self::without_case(report));
        };
        let (failure, case) = (&finding.failure, text(&finding.failure.input, skipped_lines));
        let mut report = format!("{}: {}\n", summary.problem, failure.verdict);
        let outputs = [
            ("Expected", failure.expected.as_ref()),
            ("Actual", Some(&failure.actual).filter(|it| !it.is_empty())),
        ];
        // Writing to a string cannot fail.
        let _ = failure
            .notes
            .iter()
            .chain(&finding.remarks)
            .try_for_each(|note| writeln!(report, "{note}"));
        if failure.verdict == Verdict::WrongAnswer
            && failure.expected.as_ref() == Some(&failure.actual)
        {
            report += "The outputs print alike but are not equal, as with NaN; compare_by can accept that.\n";
        }
        let _ = writeln!(
            report,
            "\nCase:\n{}",
            if finding.path.is_some() { cut(&case) } else { case.clone() }
        );
        let _ = outputs.iter().try_for_each(|(title, it)| {
            it.map_or(Ok(()), |it| writeln!(report, "{title}:\n{}", cut(&text(it, 0))))
        });
        if let Some(path) = &finding.path {
            let _ =
                write!(report, "\nIt is saved as {}, and runs first from now on.", path.display());
        }
        report.extend(seed);
        Some(Self {
            report,
            case: Some(case),
            path: finding.path.clone(),
            shrink_calls: finding.shrink_calls,
        })
    }
}
