//! The boards around the first wrong move, and the control that steps through the moves.

use super::grid::{Grid, Place};
use crate::explanation::Explanation;
use crate::reports::failure::culprit;
use crate::reports::shown;
use maud::{Markup, html};
use twinfall_core::text::counted;

/// The most rows and columns in a close-up, and in any drawing.
const CLOSE: usize = 24;
const WIDE: usize = 100;

pub fn render(explanation: &Explanation) -> Markup {
    let [before, expected, actual] =
        [&explanation.before, &explanation.expected, &explanation.actual].map(|it| Grid::new(it));
    let (count, first) = expected.differences(&actual);
    let pair = |titles: [&str; 2], most| {
        html! {
            (expected.draw(titles[0], expected.moved_ball(&actual).unwrap_or(first), most, Some(&actual)))
            (actual.draw(titles[1], actual.moved_ball(&expected).unwrap_or(first), most, Some(&expected)))
        }
    };
    let row = |most| {
        html! {
            div.row {
                (before.draw("Before", explanation.focus.unwrap_or(first), most, None))
                (pair(["Expected", "Actual"], most))
            }
        }
    };
    html! {
        h4 { (shown(culprit(explanation))) }
        div.boards {
            (row(CLOSE))
            @if [&before, &expected, &actual].iter().any(|it| it.side() > CLOSE) { (row(WIDE)) }
        }
        @if count > 0 {
            p.muted { "Outlined: " (counted(count, "differing cell")) "." }
        }
        @if !explanation.frames.is_empty() {
            (stepper(explanation, first, &pair(["Correct", "Actual"], WIDE)))
        }
    }
}

fn stepper(explanation: &Explanation, difference: Place, culprit_boards: &Markup) -> Markup {
    let frames = &explanation.frames;
    let start = frames.iter().position(|frame| frame.is_culprit).unwrap_or(0);
    let wrong = if explanation.is_first { "first wrong move" } else { "wrong move" };
    html! {
        details.stepper {
            summary { "Step through the moves" }
            div.controls hidden {
                button type="button" data-step="-1" { "Previous" }
                input type="range" aria-label="Move" min="0" max=(frames.len() - 1) value=(start) autocomplete="off";
                button type="button" data-step="1" { "Next" }
                button type="button" data-step="0" { "Go to the " (wrong) }
            }
            @if explanation.moves_left_out > 0 {
                p.muted { "Left out: " (counted(explanation.moves_left_out as u64, "move")) " further from the wrong one." }
            }
            div aria-live="polite" {
                @for frame in frames {
                    div.frame hidden[!frame.is_culprit] {
                        p.caption {
                            (shown(&frame.caption))
                            @if frame.is_culprit { ": " strong { "the " (wrong) } }
                        }
                        div.row {
                            @if frame.is_culprit {
                                (culprit_boards)
                            } @else {
                                (Grid::new(&frame.board).draw("Correct", frame.focus.unwrap_or(difference), WIDE, None))
                            }
                        }
                    }
                }
            }
        }
    }
}
