//! Why an input is slow, with a plot of its growth.

use super::block;
use crate::profile::{Growth, Profile};
use crate::reports::profile::{SPECIMEN, amount, facts};
use crate::reports::text::{excerpt, shown};
use itertools::Itertools;
use maud::{Markup, html};
use twinfall_core::text::grouped;

/// The ends of the two axes, in the picture's units.
const ACROSS: [f64; 2] = [170.0, 560.0];
const UP: [f64; 2] = [210.0, 20.0];

pub fn render(profile: &Profile) -> Markup {
    html! {
        ul.facts { @for fact in facts(profile) { li { (shown(&fact)) } } }
        div.row {
            @if let Some(growth) = &profile.growth { (plot(growth)) }
            @if let Some(specimen) = &profile.specimen {
                (block(SPECIMEN, &excerpt(specimen, 0)))
            }
        }
    }
}

/// Where each value lies on a logarithmic axis that holds them all.
fn placed(values: impl Iterator<Item = f64>, [from, to]: [f64; 2]) -> Vec<f64> {
    let logs = Vec::from_iter(values.map(f64::ln));
    let (least, most) =
        logs.iter().fold((f64::MAX, f64::MIN), |all, &it| (it.min(all.0), it.max(all.1)));
    let place = |log: &f64| from + (to - from) * (log - least) / (most - least).max(0.1);
    logs.iter().map(place).map(f64::round).collect()
}

fn plot(growth: &Growth) -> Markup {
    let xs = placed(growth.points.iter().map(|it| it.0), ACROSS);
    let ys = placed(growth.points.iter().map(|it| it.1), UP);
    let line = xs.iter().zip(&ys).map(|(x, y)| format!("{x},{y}")).join(" ");
    let caption = format!("Growth with {}, on logarithmic axes", shown(&growth.name));
    html! {
        figure.plot {
            figcaption { (caption) }
            svg viewBox="0 0 620 245" role="img" aria-label=(caption) {
                @for (at, &(size, cost)) in growth.points.iter().enumerate() {
                    path d={ "M" (ACROSS[0] - 10.0) " " (ys[at]) "H" (xs[at]) "V" (UP[0] + 10.0) } {}
                    text x=(xs[at]) y=(UP[0] + 28.0) text-anchor="middle" { (grouped(size as u64)) }
                    @if at == 0 || ys[at - 1] - ys[at] >= 14.0 {
                        text x=(ACROSS[0] - 15.0) y=(ys[at] + 4.0) text-anchor="end" { (amount(growth.unit, cost)) }
                    }
                }
                polyline points=(line) {}
                @for (x, y) in xs.iter().zip(&ys) { circle cx=(x) cy=(y) r="4" {} }
            }
        }
    }
}
