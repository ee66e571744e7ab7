use super::NamedFiles;
use crate::{Bundle, End, Launch, Limits, Program};
use std::time::Duration;

/// In the source, `¶` stands for a line break.
fn program(name: &str, source: &str) -> Program {
    Program {
        source: source.replace('¶', "\n"),
        macros: vec!["ONLINE_JUDGE".into()],
        language: (name.ends_with(".py")).then_some(crate::LanguageKind::Python),
        ..Program::ready(name, Launch::default())
    }
}

#[track_caller]
fn assert_found(name: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(program(name, source).files_in_source().to_string(), *expected, "{source}");
    }
}

#[test]
fn only_one_or_two_plain_names_are_accepted() {
    for text in ["a.in,a.out", "input.txt", ",output.txt", "my data,answer"] {
        assert_eq!(text.parse::<NamedFiles>().unwrap().to_string(), text);
    }
    for (text, cause) in [
        ("../a.in", "not a plain file name"),
        ("a.in,/tmp/a.out", "not a plain file name"),
        (r"data\a.in", "not a plain file name"),
        ("..", "not a plain file name"),
        ("a\nb", "not a plain file name"),
        ("a.txt,A.TXT", "different names"),
        ("", "one or two file names"),
        (",", "one or two file names"),
        ("a,b,c", "one or two file names"),
    ] {
        assert!(text.parse::<NamedFiles>().unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn names_are_found_in_c_and_cpp() {
    let set_io = r#"void setIO(string s = "") {¶ if (s.size()) {¶  freopen((s + ".in").c_str(), "r", stdin);¶  freopen((s + ".out").c_str(), "w", stdout);¶ }¶}¶"#;
    assert_found(
        "a.cpp",
        &[
            (r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);"#, "a.in,a.out"),
            (
                r#"freopen("INPUT.TXT", "r", stdin), freopen("OUTPUT.TXT", "w", stdout);"#,
                "INPUT.TXT,OUTPUT.TXT",
            ),
            (
                r#"ifstream f("a.in");¶ofstream g("a.out"), log("log.txt");¶cout << 1;"#,
                "a.in,a.out",
            ),
            (
                r#"FILE *f = fopen("./data.txt", "r"), *g;¶g = fopen("result.txt", "w");"#,
                "data.txt,result.txt",
            ),
            (r#"ifstream f("a.in"); // "http://b.in"¶cout << 1;"#, "a.in"),
            (r#"cin >> n;¶freopen("a.out", "w", stdout);"#, ",a.out"),
            (
                r#"#define TASK "sum"¶freopen(TASK".inp", "r", stdin);¶freopen(TASK ".out", "w", stdout);"#,
                "sum.inp,sum.out",
            ),
            (r#"const string name = "sum";¶ifstream f(name + ".in");"#, "sum.in"),
            (r#"#define IO(x) freopen(x".in", "r", stdin)¶int main() { IO("sum"); }"#, "sum.in"),
            (&format!(r#"{set_io}int main() {{ setIO("cow"); }}"#), "cow.in,cow.out"),
            (&format!(r#"{set_io}int main() {{ setIO(); }} // setIO("cow");"#), ""),
            (r#"ifstream f("a.in");¶ifstream g("b.in");"#, ""),
            (r#"freopen("/home/me/a.in", "r", stdin);¶freopen("../a.out", "w", stdout);"#, ""),
        ],
    );
}

#[test]
fn names_are_found_in_other_languages() {
    assert_found(
        "a.py",
        &[
            (r#"a = open("add.in").read()¶print(a, file=open("add.out", "w"))"#, "add.in,add.out"),
            ("with open('input.txt') as f, open('output.txt', 'w') as g:", "input.txt,output.txt"),
            (
                "task = 'sum'¶sys.stdin = open(f'{task}.in')¶sys.stdout = open(task + '.out', 'w')",
                "sum.in,sum.out",
            ),
            ("'''¶open('a.in')¶'''¶n = 7 // 2 # open('b.in')¶open('c.in')", "c.in"),
        ],
    );
    assert_found(
        "A.java",
        &[
            (
                r#"r = new BufferedReader(new FileReader("a.in"));¶w = new PrintWriter("a.out");"#,
                "a.in,a.out",
            ),
            (
                r#"class Io {¶ public Io(String task) {¶  super(task + ".out");¶  r = new FileReader(task + ".in");¶ }¶}¶io = new Io("a");"#,
                "a.in,a.out",
            ),
        ],
    );
    assert_found("a.js", &[("fs.writeFileSync('a.out', fs.readFileSync('a.in'))", "a.in,a.out")]);
}

#[test]
fn a_log_is_not_taken_for_the_answer() {
    assert_found(
        "a.cpp",
        &[
            (r#"ofstream log("debug.out");¶cout << 1;"#, ""),
            (r#"ifstream f("a.in");¶ofstream log("debug.out");¶printf("1");"#, "a.in"),
            (r#"freopen("a.out", "w", stderr);"#, ""),
        ],
    );
    assert_found("a.py", &[("log = open('output.txt', 'w')¶print(1)", "")]);
}

#[test]
fn only_code_that_runs_at_a_judge_counts() {
    for (name, source, runs) in [
        ("a.c", "#ifdef LOCAL¶OPEN¶#endif", false),
        ("a.c", "#ifdef LOCAL¶#else¶OPEN¶#endif", true),
        ("a.c", "#ifndef LOCAL¶#else¶OPEN¶#endif", false),
        ("a.c", "#define LOCAL¶#ifdef LOCAL¶OPEN¶#endif", true),
        ("a.c", "#define LOCAL 0¶#if LOCAL¶OPEN¶#endif", false),
        ("a.c", "#ifndef ONLINE_JUDGE¶OPEN¶#endif", false),
        ("a.c", "#ifdef ONLINE_JUDGE¶OPEN¶#endif", true),
        ("a.c", "#if defined(LOCAL) && !defined(ONLINE_JUDGE)¶OPEN¶#endif", false),
        ("a.c", "#if 0¶#elif !defined(LOCAL)¶OPEN¶#endif", true),
        ("a.c", "#if 1¶#elif 1¶OPEN¶#else¶OPEN¶#endif", false),
        ("a.c", "// OPEN¶/* a¶OPEN¶*/", false),
        ("a.c", "puts(\"/*\"); c = '\"';¶OPEN /* a */", true),
        ("a.c", "if (fopen(\"a.in\", \"r\")) {¶OPEN¶}", false),
        ("a.c", "if (argc > 1)¶{¶ a;¶ b;¶ c;¶ OPEN¶}", false),
        ("a.c", "int main(int argc, char **argv) {¶ OPEN¶}", true),
        ("a.c", "void files()¶{¶ OPEN¶}¶int main() {¶#ifdef LOCAL¶ files();¶#endif¶}", false),
        ("a.c", "void files()¶{¶ OPEN¶}¶int main() { files(); }", true),
        ("a.c", "void unused() {}¶int main() {¶ OPEN¶}", true),
        ("a.c", "#define FILES OPEN¶int main() {}", false),
        ("a.js", "const path = process.platform === 'linux' ? '/dev/stdin' : 'a.in';", false),
        ("a.py", "if os.path.exists('a.in'):¶    OPEN", false),
        ("a.py", "try:¶    OPEN¶except OSError:¶    pass", false),
    ] {
        let program = program(name, &source.replace("OPEN", r#"freopen("a.in", "r", stdin);"#));
        assert_eq!(!program.files_in_source().is_empty(), runs, "{source}");
        assert_eq!(program.file_io_hint().is_some(), runs, "{source}");
    }
}

#[test]
fn the_hint_names_the_line_of_a_file_that_is_not_given() {
    let hint = |source: &str, given: &str| {
        let named_files = given.parse().unwrap_or_default();
        Program { named_files, ..program("a.c", source) }.file_io_hint().unwrap_or_default()
    };
    let unknown = hint("/* a¶b */¶freopen(name, \"r\", stdin);", "");
    assert!(
        unknown.starts_with("a.c:3 opens a file") && unknown.contains("give --io"),
        "{unknown}"
    );
    let source = r#"freopen("sum.in", "r", stdin);¶freopen("sun.out", "w", stdout);"#;
    let typo = hint(source, "sum.in,sum.out");
    assert!(typo.starts_with("a.c:2") && typo.ends_with("--io sum.in,sum.out."), "{typo}");
    assert_eq!(hint(source, "sum.in,sun.out"), "");
}

#[test]
fn the_output_file_is_the_answer_only_if_this_run_wrote_it() {
    let files = [("a.out".into(), b"stale".to_vec())].into();
    let bundle = Some(Bundle { files, ..Bundle::default() }.into());
    let named_files = "a.in,a.out".parse().unwrap();
    let workspace = Program { bundle, named_files, ..Program::default() }.workspace().unwrap();
    let limits = Limits::new(Duration::from_secs(20), 1 << 30).with_output(Some(6));
    for (script, end, answer) in [
        ("cat", End::Exited(0), "case"),
        ("cat a.in > a.out; echo debugging", End::Exited(0), "case"),
        ("cat a.in", End::Exited(0), "case"),
        ("cat; : > a.out", End::Exited(0), ""),
        ("cat; mkdir a.out", End::Exited(0), "case"),
        ("cat a.in a.in > a.out", End::OverOutput, "caseca"),
        ("cat a.in a.in > a.out; sleep 600", End::OverOutput, "caseca"),
    ] {
        let run = workspace.run(&Launch::new("sh", &[&"-c", &script]), b"case", limits).unwrap();
        assert_eq!((run.end, &run.stdout[..]), (end, answer.as_bytes()), "{script}");
    }
}

#[test]
fn an_exit_that_skips_the_closing_of_the_output_file_rules_out_warm_runs() {
    for (name, source, given, is_ruled_out) in [
        ("a.py", "os._exit(0)", "a.in,a.out", true),
        ("a.py", "os._exit(0)", "a.in", false),
        ("a.py", "sys.exit(0)", "a.in,a.out", false),
        ("A.java", "try (var out = open()) { System.exit(0); }", "a.in,a.out", true),
        ("A.java", "out.close(); System.exit(0);", "a.in,a.out", false),
    ] {
        let program = Program { named_files: given.parse().unwrap(), ..program(name, source) };
        assert_eq!(program.may_hide_unflushed_file(), is_ruled_out, "{source} with {given}");
    }
}
