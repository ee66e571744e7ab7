//! An audit's table and its lists, on the page.

use crate::audit::Audit;
use crate::campaign::Summary;
use crate::report::audit::{COLUMNS, cells, complaint, lists, title};
use maud::{Markup, html};

pub fn render(audit: &Audit, summaries: &[Summary]) -> Markup {
    html! {
        section {
            h2 { (title(audit)) }
            table.overview {
                thead { tr { th { "result" } @for column in COLUMNS { th { (column) } } } }
                tbody {
                    @for row in &audit.solutions {
                        @let is_good = complaint(row, summaries).is_none();
                        tr {
                            td { span.badge.good[is_good] { @if is_good { "OK" } @else { "FAIL" } } }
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
