//! The limits that testcase.ac gives a solution.

use std::path::Path;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY: u64 = 256 << 20;

/// The judge that a folder of testcase.ac comes from. The site tells by the folder above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Baekjoon,
    Other,
}

impl Site {
    pub fn of(folder: &Path) -> Self {
        let above = folder.canonicalize().unwrap_or_default().with_file_name("");
        if above.ends_with("boj") { Self::Baekjoon } else { Self::Other }
    }

    /// `language` is a name from the table of languages, or else the source's extension.
    pub fn limits(
        self,
        language: &str,
        time: Option<Duration>,
        memory: Option<u64>,
    ) -> (Duration, u64) {
        // Each limit is multiplied, and then gets seconds or MiB on top.
        let (times, seconds, memory_times, mebibytes) = match language {
            _ if self != Self::Baekjoon => (1, 0, 1, 0),
            "py" | "python" => (3, 2, 2, 32),
            "pypy" => (3, 2, 2, 128),
            "java" | "kt" | "kotlin" | "cs" | "csharp" | "mono" => (2, 1, 2, 16),
            "js" | "cjs" | "mjs" | "javascript" => (3, 2, 2, 0),
            "go" => (1, 2, 1, 512),
            "rs" | "rust" => (1, 0, 1, 16),
            _ => (1, 0, 1, 0),
        };
        let memory = memory.unwrap_or(DEFAULT_MEMORY).saturating_mul(memory_times);
        let time = time.unwrap_or(DEFAULT_TIME) * times + Duration::from_secs(seconds);
        (time, memory.saturating_add(mebibytes << 20))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_baekjoon_gives_slower_languages_more() {
        let limits = |site: Site, language| {
            let (time, memory) = site.limits(language, Some(Duration::from_secs(1)), None);
            (time.as_secs(), memory >> 20)
        };
        let all =
            ["cpp", "py", "pypy", "java", "js", "go", "rs"].map(|it| limits(Site::Baekjoon, it));
        assert_eq!(all, [(1, 256), (5, 544), (5, 640), (3, 528), (5, 512), (3, 768), (1, 272)]);
        assert_eq!(limits(Site::Other, "py"), (1, 256));
    }
}
