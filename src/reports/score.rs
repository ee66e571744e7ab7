//! The table and the JSON of `faults`.

use super::json::SCHEMA;
use super::table;
use itertools::Itertools;
use serde_json::{Value, json};
use twinfall_core::text::grouped;

/// One fault, hunted with the generator and perhaps with noise.
pub struct Row {
    pub problem: String,
    pub name: &'static str,
    pub generator: Hunt,
    pub noise: Option<Hunt>,
}

pub struct Hunt {
    pub seeds: u64,
    /// One for each seed that found the fault.
    pub finds: Vec<Find>,
}

pub struct Find {
    pub cases: u64,
    pub seconds: f64,
    pub bytes: u64,
    pub shrink_calls: u64,
}

impl Hunt {
    pub fn is_complete(&self) -> bool {
        self.finds.len() as u64 == self.seeds
    }

    /// The median over the seeds that found the fault; of two middle values, the higher.
    fn median<T: PartialOrd + Copy>(&self, of: fn(&Find) -> T) -> Option<T> {
        let mut values: Vec<_> = self.finds.iter().map(of).collect();
        values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        values.get(values.len() / 2).copied()
    }

    fn bytes(&self) -> impl Iterator<Item = u64> {
        self.finds.iter().map(|find| find.bytes)
    }

    fn cells(&self) -> [String; 6] {
        let number = |value: Option<u64>| value.map_or("-".into(), grouped);
        [
            format!("{}/{}", self.finds.len(), self.seeds),
            number(self.median(|find| find.cases)),
            self.median(|find| find.seconds).map_or("-".into(), |seconds| format!("{seconds:.3}")),
            number(self.median(|find| find.bytes)),
            number(self.bytes().max()),
            number(self.median(|find| find.shrink_calls)),
        ]
    }

    fn json(&self) -> Value {
        json!({
            "seeds": self.seeds,
            "found": self.finds.len(),
            "median_seconds": self.median(|find| find.seconds),
            "bytes": self.median(|find| find.bytes),
            "median_cases": self.median(|find| find.cases),
            "least_bytes": self.bytes().min(),
            "most_bytes": self.bytes().max(),
            "median_shrink_calls": self.median(|find| find.shrink_calls),
        })
    }
}

pub fn describe(rows: &[Row]) -> String {
    let titles = |first| [first, "cases", "seconds", "bytes", "worst", "runs"];
    let mut all_titles = [&["problem", "fault"][..], &titles("found")].concat();
    if rows.iter().any(|it| it.noise.is_some()) {
        all_titles.extend(titles("noise"));
    }
    let cells = |row: &Row| {
        let hunts = [&row.generator].into_iter().chain(&row.noise).flat_map(Hunt::cells);
        [row.problem.clone(), row.name.into()].into_iter().chain(hunts).collect()
    };
    let header = all_titles.into_iter().map(String::from).collect();
    let lines = table::lines([header].into_iter().chain(rows.iter().map(cells)));
    lines.join("\n") + "\n" + &footer(rows)
}

fn footer(rows: &[Row]) -> String {
    let score = |hunts: Vec<&Hunt>| {
        let complete = || hunts.iter().filter(|hunt| hunt.is_complete());
        let quick =
            complete().filter(|hunt| hunt.median(|find| find.seconds).is_some_and(|it| it < 0.1));
        let (complete, all, quick) = (complete().count(), hunts.len(), quick.count());
        format!(
            "{complete} of {all} faults found from every seed, {quick} of them in a median under 0.1 s.\n"
        )
    };
    let noise: Vec<_> = rows.iter().filter_map(|row| row.noise.as_ref()).collect();
    let mut text = String::from(
        "\nMedians over the seeds that found the fault. `worst` is the largest shrunk size in bytes,\n",
    );
    text += "and `runs` counts the faulty engine's runs while shrinking.\n";
    text += &score(rows.iter().map(|row| &row.generator).collect());
    if !noise.is_empty() {
        text += &format!("With noise: {}", score(noise));
    }
    text
}

pub fn json(rows: &[Row]) -> String {
    let fault = |row: &Row| {
        let mut fault = row.generator.json();
        (fault["problem"], fault["name"]) = (row.problem.as_str().into(), row.name.into());
        if let Some(noise) = &row.noise {
            fault["noise"] = noise.json();
        }
        fault
    };
    let faults = rows.iter().map(fault).collect_vec();
    format!("{}\n", json!({ "schema": SCHEMA, "faults": faults }))
}
