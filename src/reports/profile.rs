//! Why an input is slow, for a person to read.

use super::text::shown;
use crate::engine::{Finding, Summary};
use crate::profile::{Growth, Profile, Slowest, Unit};
use itertools::Itertools;
use twinfall_core::text::{counted, grouped};

pub const SPECIMEN: &str = "A small input of the same shape";
const BAR_COLUMNS: f64 = 40.0;
/// Real loops do not nest this deep. A greater exponent comes from measuring exponential work at small sizes.
const MAX_EXPONENT: f64 = 4.5;

/// What is known of why a finding breaks a limit.
pub fn cause<'a>(
    summary: &'a Summary,
    finding: &'a Finding,
) -> (Option<&'a Slowest>, Option<&'a Profile>) {
    let slowest = summary.slowest.as_ref().filter(|_| finding.evidence.verdict.is_limit());
    (slowest, finding.profile.as_ref().or(slowest.map(|it| &it.profile)))
}

/// A sentence that says how near the slowest input came to the time and memory limits.
pub fn nearness(slowest: &Slowest) -> String {
    let Slowest { cost, time_limit, memory_limit, peak_memory, .. } = *slowest;
    let over = |is_over| if slowest.is_cut_off && is_over { "over " } else { "" };
    let percent = 100.0 * cost.seconds / time_limit;
    let mebibytes = |bytes: u64| grouped(bytes.div_ceil(1 << 20));
    let mut text = format!(
        "It took {}{:.2} s of {time_limit} s ({percent:.0}%) and {}{} of {} MiB, on {}.",
        over(cost.seconds > time_limit),
        cost.seconds,
        over(cost.memory > memory_limit),
        mebibytes(cost.memory),
        mebibytes(memory_limit),
        counted(cost.input_bytes as u64, "byte"),
    );
    if peak_memory > cost.memory + cost.memory / 4 {
        text += &format!(" Another input took {} MiB.", mebibytes(peak_memory));
    }
    if slowest.is_inferred {
        text += " The input's bounds were only guessed: give --format or --validator.";
    }
    text
}

fn power(growth: &Growth) -> String {
    let (name, tenths) = (&growth.name, (10.0 * growth.exponent).round());
    match (growth.exponent.round(), tenths) {
        _ if growth.exponent > MAX_EXPONENT => {
            format!("grows faster than {name}^4, and may be exponential")
        }
        (_, ..=1.0) => format!("hardly grows with {name}"),
        (1.0, 9.0..=11.0) => format!("grows about as {name}"),
        (whole, _) if (tenths - 10.0 * whole).abs() <= 1.0 => {
            format!("grows about as {name}^{whole}")
        }
        _ => format!("grows about as {name}^{:.1}", growth.exponent),
    }
}

/// The sentences that a report prints about a slow input, such as how the work grows and which line
/// is hottest.
pub fn facts(profile: &Profile) -> Vec<String> {
    let growth = profile.growth.as_ref().map(|growth| {
        let what = if growth.unit == Unit::Bytes { "memory" } else { "work" };
        let others = (!growth.others.is_empty()).then(|| growth.others.join(", "));
        let with = others.map(|it| format!(", with {it} in proportion")).unwrap_or_default();
        format!("Its {what} {}{with}.", power(growth))
    });
    let hottest = profile.hottest.as_ref().map(|place| format!("The hottest line is {place}."));
    [format!("The input: {}.", profile.recipe)].into_iter().chain(growth).chain(hottest).collect()
}

pub fn amount(unit: Unit, cost: f64) -> String {
    match unit {
        Unit::Steps => counted(cost as u64, "step"),
        Unit::Seconds => format!("{cost:.3} s"),
        Unit::InterpretedSeconds => format!("{cost:.3} s without JIT"),
        Unit::Bytes => format!("{:.0} MiB", cost / f64::from(1 << 20)),
    }
}

/// A bar for each of the largest `rows` sizes.
pub fn plot(growth: &Growth, rows: usize) -> String {
    let points = &growth.points[growth.points.len().saturating_sub(rows)..];
    let most = points.iter().map(|it| it.1).fold(f64::MIN_POSITIVE, f64::max);
    let sizes = Vec::from_iter(points.iter().map(|it| grouped(it.0 as u64)));
    let width = sizes.iter().map(String::len).max().unwrap_or(0);
    let line = |(size, &(_, cost)): (&String, &(f64, f64))| {
        let bar = "#".repeat((BAR_COLUMNS * cost / most).round() as usize);
        format!("{} = {size:>width$} |{bar} {}", growth.name, amount(growth.unit, cost))
    };
    shown(sizes.iter().zip(points).map(line).join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn growth(exponent: f64) -> Growth {
        Growth {
            name: "N".into(),
            others: Vec::new(),
            exponent,
            unit: Unit::Steps,
            points: vec![(500.0, 1e3), (1e3, 4e3)],
        }
    }

    #[test]
    fn an_exponent_near_a_whole_number_is_given_as_that() {
        assert_eq!(
            [0.04, 0.52, 1.08, 1.5, 1.93, 7.0].map(|it| power(&growth(it))),
            [
                "hardly grows with N",
                "grows about as N^0.5",
                "grows about as N",
                "grows about as N^1.5",
                "grows about as N^2",
                "grows faster than N^4, and may be exponential"
            ]
        );
    }

    #[test]
    fn bars_are_in_proportion() {
        let bars = [10, 40].map(|it| "#".repeat(it));
        assert_eq!(
            plot(&growth(2.0), 9),
            format!("N =   500 |{} 1,000 steps\nN = 1,000 |{} 4,000 steps", bars[0], bars[1])
        );
    }
}
