//! Where in a puzzle's moves a wrong answer begins.

/// The first move after which the outputs differ. Boards are text, one row to a line.
#[derive(Clone, Debug)]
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
    /// The moves around the culprit, in order and without gaps.
    pub frames: Vec<Frame>,
    /// How many of the case's moves have no frame.
    pub moves_left_out: usize,
}

/// The correct board after one move, or before the first.
#[derive(Clone, Debug)]
pub struct Frame {
    pub caption: String,
    pub board: String,
    /// The row and column to show, if the board is too large to show whole.
    pub focus: Option<(usize, usize)>,
    pub is_culprit: bool,
}
