//! Lays out tables.

use super::stream::{BAD, GOOD, HEADING, NOTICE};
use crate::evidence::Outcome;
use anstyle::Style;
use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;

/// One line for each row. A column is aligned to the right if it holds only numbers below its title.
pub fn lines(rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let mut table = Table::new();
    let one_line = |cell: String| cell.replace('\n', "\\n");
    table.load_preset(presets::NOTHING);
    table.add_rows(rows.map(|it| it.into_iter().map(one_line).collect_vec()));
    for number in 0..table.column_count() {
        let is_number = |text: String| text.chars().all(|it| "0123456789.,/-".contains(it));
        let has_numbers =
            table.column_cells_iter(number).skip(1).flatten().all(|it| is_number(it.content()));
        let alignment = if has_numbers { CellAlignment::Right } else { CellAlignment::Left };
        if let Some(column) = table.column_mut(number) {
            column.set_padding((0, 2)).set_cell_alignment(alignment);
        }
    }
    table.lines().map(|it| it.trim_end().into()).collect()
}

pub fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Pass => GOOD,
        Outcome::Unchecked | Outcome::Suspect => NOTICE,
        Outcome::Fail | Outcome::Error => BAD,
    }
}

/// A table whose rows are coloured by their outcomes.
pub fn of_outcomes(titles: &[&str], rows: impl Iterator<Item = (Outcome, Vec<String>)>) -> String {
    let (outcomes, rows): (Vec<_>, Vec<_>) = rows.unzip();
    let lines = lines([titles.iter().map(|&it| it.into()).collect()].into_iter().chain(rows));
    let styles = [HEADING].into_iter().chain(outcomes.into_iter().map(style_of));
    styles.zip(lines).map(|(style, line)| format!("{style}{line}{style:#}\n")).collect()
}
