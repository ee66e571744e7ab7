//! `--html`: one page that loads nothing. All of it is drawn here; the script only works the
//! controls, and no program's text ever goes into the script.

mod audit;
mod diagnosis;
mod diff;
mod finding;
mod grid;
mod moves;
mod profile;

use super::coverage::totals;
use super::profile::nearness;
use super::results::{
    SHOULD_HAVE_FAILED, describe_error, has_wrongly_passed, heading, slowest_pass, unchecked,
};
use super::text::replay_of;
use super::{Results, shown};
use crate::engine::Summary;
use crate::evidence::Outcome;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::io;
use twinfall_core::text::{counted, grouped};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn render(results: &Results) -> io::Result<String> {
    let headline = headline(results);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (headline) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main {
                    h1 { (headline) }
                    @for error in &results.errors { (error_box(&shown(error.to_string()))) }
                    @if let Some(audit) = &results.audit { (audit::render(audit, &results.summaries)) }
                    @if results.summaries.len() > 1 { (overview(&results.summaries)) }
                    @for (number, summary) in (1..).zip(&results.summaries) { (run(number, summary)) }
                }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn headline(results: &Results) -> String {
    let (mut failures, mut errors, mut cases) = (0, results.errors.len(), 0);
    for summary in &results.summaries {
        failures += if summary.is_expected_to_fail { 0 } else { summary.distinct_failures().len() };
        failures += usize::from(has_wrongly_passed(summary));
        errors += usize::from(summary.error.is_some());
        cases += summary.tally.cases + summary.stored_cases();
    }
    let rows = results.audit.iter().flat_map(|it| &it.solutions);
    failures += rows.filter(|it| it.standing.objection.is_some()).count();
    let (failed, cases) = (counted(failures as u64, "failure"), counted(cases, "case"));
    let suspects: usize = results.summaries.iter().map(|summary| summary.suspects.len()).sum();
    match (failures, errors) {
        (0, 0) if suspects > 0 => {
            format!("twinfall: {} in {cases}", counted(suspects as u64, "suspect"))
        }
        (0, 0) if results.outcome() == Outcome::Unchecked => {
            format!(
                "twinfall: no crash or broken limit in {cases}, but not all answers were checked"
            )
        }
        (0, 0) => format!("twinfall: all as expected in {cases}"),
        (0, _) => format!("twinfall: incomplete after {cases}"),
        (_, 0) => format!("twinfall: {failed} in {cases}"),
        _ => format!("twinfall: {failed} in {cases}, and incomplete"),
    }
}

fn overview(summaries: &[Summary]) -> Markup {
    html! {
        table.overview {
            thead { tr { th { "Result" } th { "Run" } th.number { "Cases" } th.number { "Failures" } } }
            tbody {
                @for (number, summary) in (1..).zip(summaries) {
                    tr {
                        td { (badge(summary)) }
                        td { a href={ "#run-" (number) } { (name(summary)) } }
                        td.number { (grouped(summary.tally.cases + summary.stored_cases())) }
                        td.number { (summary.distinct_failures().len()) }
                    }
                }
            }
        }
    }
}

fn run(number: usize, summary: &Summary) -> Markup {
    html! {
        section id={ "run-" (number) } {
            h2 { (badge(summary)) " " (name(summary)) }
            p.muted { (totals(summary)) "." }
            @if has_wrongly_passed(summary) { p { (SHOULD_HAVE_FAILED) } }
            @if let Some(unchecked) = unchecked(summary) { p { (unchecked) } }
            @if let Some(bound) = &summary.bound { p { "Completed " (shown(bound)) "." } }
            @if let Some(reach) = &summary.reach { p { (shown(reach)) } }
            @if let Some(error) = describe_error(summary) { (error_box(&error)) }
            @for finding in summary.findings() { (finding::render(summary, finding)) }
            @if let Some(slowest) = slowest_pass(summary) {
                h4 { "The slowest input" }
                p { (nearness(slowest)) }
                (profile::render(&slowest.profile))
                @if let Some(path) = &slowest.path { (finding::reproduce(&replay_of(summary, path))) }
            } @else if summary.seeding.is_some() && !summary.situation_names.is_empty() { (coverage(summary)) }
        }
    }
}

fn badge(summary: &Summary) -> Markup {
    let is_good = summary.outcome_for_command() == Outcome::Pass;
    html! {
        span.badge.good[is_good] {
            (heading(summary))
            @if summary.is_expected_to_fail { ", expected to fail" }
        }
    }
}

fn name(summary: &Summary) -> String {
    shown(format!("{} on {}", summary.candidate.name, summary.problem))
}

fn coverage(summary: &Summary) -> Markup {
    let met = summary.coverage().filter(|&(_, count)| count > 0).count();
    html! {
        details.coverage open[summary.failures.is_empty()] {
            summary { "Situations met: " (met) " of " (summary.situation_names.len()) }
            table {
                thead { tr { th { "Situation" } th.number { "Cases" } th { "Share" } } }
                tbody {
                    @for (name, count) in summary.coverage() {
                        tr {
                            td { (shown(name)) }
                            td.number { @if count == 0 { strong { "never" } } @else { (grouped(count)) } }
                            td { meter aria-label="Share" value=(count) max=(summary.tally.cases.max(1)) {} }
                        }
                    }
                }
            }
        }
    }
}

fn error_box(text: &str) -> Markup {
    html! { div.error { (block("Error", text)) } }
}

/// A block of text under a title. It can take keyboard focus, so the arrow keys can scroll it.
fn block(title: &str, text: &str) -> Markup {
    html! { figure.text { figcaption { (title) } pre tabindex="0" { code { (text) } } } }
}
