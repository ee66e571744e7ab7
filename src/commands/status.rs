//! The exit status.

use crate::evidence::Outcome;
use crate::reports::Results;
use std::process::ExitCode;
use twinfall_core::error::Error;

/// When several statuses apply, the one that is listed last here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    Suspected,
    Failed,
    BadInput,
    Blamed,
    Interrupted,
}

impl Status {
    pub fn of(results: &Results) -> Self {
        let errors = results.summaries.iter().flat_map(|it| &it.error).chain(&results.errors);
        errors.map(Self::from).max().unwrap_or(match results.outcome() {
            Outcome::Pass | Outcome::Unchecked => Self::Passed,
            Outcome::Suspect => Self::Suspected,
            Outcome::Fail | Outcome::Error => Self::Failed,
        })
    }
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::Usage(_) | Error::Machine(_) | Error::NotInstalled(_) => Self::BadInput,
            Error::Blame(_) => Self::Blamed,
            Error::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Passed => 0,
            Status::Failed => 1,
            Status::BadInput => 2,
            Status::Blamed => 3,
            Status::Suspected => 4,
            Status::Interrupted => 130,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_several_statuses_the_first_of_130_3_2_1_4_0_wins() {
        use Status::*;
        let mut all = [Passed, Failed, BadInput, Blamed, Suspected, Interrupted];
        all.sort();
        assert_eq!(all.map(ExitCode::from), [0, 4, 1, 2, 3, 130].map(ExitCode::from));
    }
}
