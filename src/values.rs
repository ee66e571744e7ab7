//! Parses the values of options, such as times and sizes.

use std::path::Path;
use std::time::Duration;

/// A longer time is cut to this, so that sums of times cannot overflow.
const MAX_TIME: Duration = Duration::from_secs(1 << 32);

/// A path as an argument that cannot be taken for an option.
pub fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into() }
}

#[derive(Clone)]
pub struct Words(pub Vec<String>);

pub fn words(text: &str) -> Result<Words, &'static str> {
    shlex::split(text).map(Words).ok_or("it has an unclosed quote")
}

pub fn count(text: &str) -> Result<u64, String> {
    let number = text.replace('_', "").parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| "expected a whole number of at least 1".into())
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    let time = time.filter(|it| !it.is_zero()).map(|it| it.min(MAX_TIME));
    time.ok_or_else(|| "expected a time above 0, such as 500ms, 30s or 8h".into())
}

/// Bytes. A bare number is MiB, as judges give it.
pub fn memory(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let number = number.trim().parse::<f64>().ok();
    match number.zip(shift).map(|(it, shift)| (it * f64::from(1 << shift)) as u64) {
        Some(bytes) if bytes >= 1 << 20 => Ok(bytes),
        _ => Err("expected a size of 1M or more, such as 128M or 1G".into()),
    }
}
