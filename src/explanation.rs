use serde::{Deserialize, Serialize};

/// The first move after which the outputs differ. Boards are text, one row to a line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// Such as "throw 2, from the right at height 3".
    pub culprit: String,
    /// False when there were too many moves to try each: then an earlier move may differ too.
    pub is_first: bool,
    pub before: String,
    /// The row and column to show of `before`, when the move turns the board.
    pub focus: Option<(usize, usize)>,
    pub expected: String,
    pub actual: String,
}
