//! Finds the line on which a solution opens a file, such as `input.txt`, in place of standard input
//! or output. That is a common reason why it fails every case.

use crate::Program;

impl Program {
    /// A sentence that points to a line on which the source opens a file, if a judge's build would run
    /// it.
    pub fn file_io_hint(&self) -> Option<String> {
        let is_python = self.is_python;
        let source = without_block_comments(&self.source);
        // For each open `#if`, whether a judge's build takes the branch.
        let mut branches: Vec<bool> = Vec::new();
        let mut guarded_until = 0;
        for (number, line) in (1..).zip(source.lines()) {
            let code = line.split(if is_python { "#" } else { "//" }).next().unwrap_or(line).trim();
            if let Some(directive) = code.strip_prefix('#').map(str::trim_start) {
                track_condition(directive, &self.macros, &mut branches);
            } else if is_guard(code) {
                // The input and the output are usually opened right below.
                guarded_until = number + 3;
            } else if number > guarded_until && !branches.contains(&false) && opens_file(code) {
                let advice = "A judge uses standard input and output, and so does twinfall";
                return Some(format!("{}:{number} opens a file: `{code}`. {advice}.", self.name));
            }
        }
        None
    }
}

/// The line breaks within the comments stay, so that the lines keep their numbers.
fn without_block_comments(source: &str) -> String {
    let (mut kept, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once("/*")
        && let Some((comment, after)) = after.split_once("*/")
    {
        kept += before;
        kept.extend(comment.matches('\n'));
        rest = after;
    }
    kept + rest
}

/// Updates `branches` for one preprocessor directive, as if only `macros` were defined.
fn track_condition(directive: &str, macros: &[String], branches: &mut Vec<bool>) {
    if directive.starts_with("if") {
        let is_negated = directive.starts_with("ifndef") || directive.contains('!');
        let mut words = directive.split(|it: char| !it.is_alphanumeric() && it != '_');
        let holds = words.any(|word| macros.iter().any(|it| it == word)) || directive == "if 1";
        branches.push(holds != is_negated);
    } else if directive.starts_with("endif") {
        branches.pop();
    } else if let (true, Some(is_taken)) = (directive.starts_with("else"), branches.last_mut()) {
        *is_taken = !*is_taken;
    }
}

/// Whether a line tests where the program runs, so as to use a file only on the author's machine.
fn is_guard(code: &str) -> bool {
    let tests = ["exists", "isfile", "ONLINE_JUDGE", "platform", "if (fopen", "if(fopen"];
    tests.iter().any(|test| code.contains(test))
}

/// A judge ignores standard error, so it may go anywhere.
fn opens_file(code: &str) -> bool {
    let is_for_errors = |it: &str| it.contains("stderr") || it.contains("setErr");
    code.split(';').any(|it| !is_for_errors(it) && statement_opens_file(it))
}

fn statement_opens_file(code: &str) -> bool {
    let is_file = |text: &str| [".txt", ".in", ".inp", ".out"].iter().any(|it| text.ends_with(it));
    let names_file = code.split(['"', '\'']).skip(1).step_by(2).any(is_file);
    let reopens = code.contains("freopen") && !code.contains("NULL") && !code.contains("/dev/");
    names_file || reopens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_the_judges_build_opens_is_pointed_to() {
        let line = |source: &str| {
            let program = Program {
                source: source.replace('|', "\n"),
                macros: vec!["ONLINE_JUDGE".into()],
                ..Program::ready("a", Default::default())
            };
            program.file_io_hint().map(|hint| hint[..3].to_string())
        };
        assert_eq!(line("int x;|freopen(name, \"r\", stdin);").as_deref(), Some("a:2"));
        assert_eq!(line("sys.stdin = open('input.txt')").as_deref(), Some("a:1"));
        assert_eq!(
            line("#ifdef LOCAL|freopen(a);|#else|freopen(b);|#endif").as_deref(),
            Some("a:4")
        );
        assert_eq!(
            line("#ifndef ONLINE_JUDGE|freopen(a);|#endif|// freopen(a);|# open('a.txt')"),
            None
        );
        assert_eq!(
            line("#ifdef ONLINE_JUDGE|#else|freopen(a);|#endif|System.out.print(\"x\");"),
            None
        );
        assert_eq!(line("/* a|freopen(a);|*/|freopen(b);").as_deref(), Some("a:4"));
        for harmless in [
            "#ifndef LOCAL|#else|freopen(a);|#endif",
            "freopen(\"error.txt\", \"w\", stderr);",
            "sys.stderr = open('log.txt', 'w')",
            "const path = process.platform === 'linux' ? '/dev/stdin' : 'input.txt';",
            "if os.path.exists('input.txt'):|    sys.stdin = open('input.txt')",
            "if (fopen(\"a.inp\", \"r\")) {|freopen(a);|freopen(b);|}",
        ] {
            assert_eq!(line(harmless), None, "{harmless}");
        }
    }
}
