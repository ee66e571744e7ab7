//! An audit's table and its lists, on the page.

use crate::audit::Audit;
use crate::engine::Summary;
use crate::evidence::Outcome;
use crate::reports::audit::{COLUMNS, cells, lists, outcome, title};
use maud::{Markup, html};

pub fn render(audit: &Audit, summaries: &[Summary]) -> Markup {
    html! {
        section {
            h2 { (title(audit)) }
            table.overview {
                thead { tr { th { "result" } @for column in COLUMNS { th { (column) } } } }
                tbody {
                    @for row in &audit.solutions {
                        @let outcome = outcome(row, summaries);
                        @let is_good = outcome == Outcome::Pass;
                        tr {
                            td { span.badge.good[is_good] { @if is_good { "OK" } @else { (outcome.name().to_uppercase()) } } }
                            @for cell in cells(row, summaries) { td { (cell) } }
                        }
                    }
                }
            }
            @for (title, lines) in lists(audit, summaries) {
                h3 { (title) }
                ul.facts { @for line in lines { li { (line) } } }
            }
        }
    }
}
