//! No build and no learned result is used after a change to anything that went into it.

use crate::common::{Folder, Ran, has};
use crate::languages::{doubling, write_executable};

/// Prints `ANSWER`, which must be 42.
const PRINTS_ANSWER: &str =
    "int printf(const char *, ...);\nint main(void) { printf(\"%d\\n\", ANSWER); }\n";

/// Replays the case of [`doubling`] with the log on.
fn replay(folder: &Folder, options: &str) -> Ran {
    folder.run(&format!("replay cases --runner cold -v --program {options}"))
}

fn has_built(ran: &Ran) -> bool {
    ran.stderr.contains("building: ")
}

#[test]
fn a_header_counts_however_it_is_found() {
    for compiler in ["gcc", "clang"].into_iter().filter(|it| has(it)) {
        let folder = doubling();
        let head = "#define NAME <my $k.h>\n#include NAME\n#if __has_include(\"late.h\")\n#include \"late.h\"\n#endif\n";
        folder.write("twinfall.toml", format!("[languages.c]\ntools = ['{compiler}']"));
        folder.write("a.c", format!("{head}{PRINTS_ANSWER}")).write("first/other.h", "");
        let after =
            |name, text| replay(folder.write(name, text), "a.c --flags=-Ifirst --flags=-Isecond");
        after("second/my $k.h", "#define ANSWER 42").exits(0);
        assert!(!has_built(&after("second/unused.h", "").exits(0)), "{compiler}");
        after("second/my $k.h", "#define ANSWER 41").exits(1);
        after("first/my $k.h", "#define ANSWER 42").exits(0);
        after("late.h", "#undef ANSWER\n#define ANSWER 40").exits(1);
    }
}

#[test]
fn a_copy_of_a_source_does_not_get_the_headers_beside_the_original() {
    if has("gcc") {
        let (folder, source) = (doubling(), format!("#include \"k.h\"\n{PRINTS_ANSWER}"));
        folder.write("p/a.c", &source).write("p/k.h", "#define ANSWER 42").write("q/a.c", &source);
        replay(&folder, "p/a.c").exits(0);
        replay(&folder, "q/a.c").exits(2).says("k.h");
    }
}

#[test]
fn an_edit_during_the_build_and_a_new_compiler_behind_a_script_are_noticed() {
    if !has("gcc") {
        return;
    }
    let folder = doubling();
    // The edit comes after the compiler has read the header.
    let script = "#!/bin/sh\ncd \"${0%/*}\"\n[ \"$1\" = --version ] && exec cat version\ngcc $(cat version) \"$@\" || exit\n\
                  [ \"$1\" = -O2 ] && [ -e edit.h ] && mv edit.h k.h\nexit 0\n";
    write_executable(&folder, "my-gcc", script);
    folder.write("twinfall.toml", "[languages.c]\nbuild = './my-gcc -O2 {source} -o {binary}'");
    folder.write("a.c", format!("#include \"k.h\"\n{PRINTS_ANSWER}")).write("version", "-DN=42");
    folder.write("k.h", "#define ANSWER 0").write("edit.h", "#define ANSWER N");
    replay(&folder, "a.c").exits(0);
    replay(folder.write("version", "-DN=41"), "a.c").exits(1);
}

#[test]
fn rusts_nested_modules_and_included_files_count() {
    let folder = doubling();
    folder.write("a.rs", "mod lib { pub mod k; }\nfn main() { println!(\"{}\", lib::k::K); }");
    folder.write("lib/k.rs", "pub const K: &str = include_str!(concat!(\"k\", \".txt\"));");
    replay(folder.write("lib/k.txt", "42"), "a.rs").exits(0);
    assert!(!has_built(&replay(&folder, "a.rs").exits(0)));
    replay(folder.write("lib/k.txt", "41"), "a.rs").exits(1);
}

#[test]
fn a_java_class_in_another_file_counts() {
    if has("javac") {
        let folder = doubling();
        let build = "javac -J-XX:TieredStopAtLevel=1 -d {folder} {source}";
        folder.write("twinfall.toml", format!("[languages.java]\nbuild = '{build}'"));
        folder.write(
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(K.N); } }",
        );
        for (answer, status) in [(42, 0), (41, 1)] {
            folder.write("K.java", format!("class K {{ static int N = {answer}; }}"));
            let mut command =
                folder.command(&["replay", "cases", "--runner", "cold", "--program", "a.java"]);
            Ran::from(command.env_remove("CLASSPATH").output().unwrap()).exits(status);
        }
    }
}

#[test]
fn a_file_that_go_embeds_counts() {
    if has("go") {
        let folder = doubling();
        folder.write("a.go", "package main\nimport (_ \"embed\"; \"os\")\n//go:embed k.txt\nvar k string\nfunc main() { os.Stdout.WriteString(k) }");
        replay(folder.write("k.txt", "42"), "a.go").exits(0);
        replay(folder.write("k.txt", "41"), "a.go").exits(1);
    }
}

#[test]
fn the_imports_of_an_unknown_compiler_are_guessed() {
    let folder = doubling();
    let settings = "[languages.x]\nextensions = ['x']\nbuild = 'sh build.sh {source} {binary}'\nrun = 'sh {binary}'";
    folder.write("twinfall.toml", settings);
    folder
        .write("build.sh", "cat $(sed 's/import //' \"$1\").x >\"$2\"")
        .write("a.x", "import Lib");
    replay(folder.write("Lib.x", "echo 42"), "a.x").exits(0);
    replay(folder.write("Lib.x", "echo 41"), "a.x").exits(1);
}

/// The format that is learned from the validator at `path`.
fn learned(folder: &Folder, path: &str) -> Ran {
    folder.write("samples/1.in", "2\n").write("samples/2.in", "3\n");
    let mut command =
        folder.command(&["format", "--samples", "samples", "--validator", path, "-vv"]);
    // Each terminal has variables of its own, and they must not empty the cache.
    command.env("TERMINAL_ID", folder.list("").len().to_string());
    Ran::from(command.output().unwrap()).exits(0)
}

#[test]
fn a_python_validator_is_asked_again_after_a_change_to_what_it_read() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    // No sample makes it import the module, and the source spells out neither file's name.
    let validator = "import os, sys\nsys.path.append(sys.path[0] + '/lib')\nn = int(input())\n\
                     assert 1 <= n and (n <= 4 or n <= __import__('LIMITS'.lower()).N)";
    let module = "import os\npath = os.path.dirname(__file__) + '/n' + '.txt'\n\
                  N = int(open(path).read()) if os.path.exists(path) else 5";
    folder.write("v.py", validator);
    let after = |name, text| learned(folder.write(name, text), "v.py");
    after("lib/limits.py", module).says("<= 5\n");
    assert!(!after("unused.py", "").says("<= 5\n").stderr.contains("starting a warm runner"));
    after("lib/n.txt", "7").says("<= 7\n");
    after("lib/n.txt", "8").says("<= 8\n");
    after("limits.py", "N = 9").says("<= 9\n");
}

#[test]
fn a_node_validator_is_asked_again_after_a_change_to_its_module() {
    if !has("node") {
        return;
    }
    let check = "const text = fs.readFileSync(0, 'utf8');\nprocess.exit(/^[1-9]\\n$/.test(text) && +text <= N ? 0 : 1);";
    let folder = Folder::new();
    folder.write("v.mjs", format!("import fs from 'fs';\nimport N from './a.mjs';\n{check}"));
    folder.write("k.json", "5").write("b.cjs", "module.exports = require('./k');");
    let after = |name, text| learned(folder.write(name, text), "v.mjs");
    after("a.mjs", "import n from './b.cjs'; export default n;").says("<= 5\n");
    after("k.js", "module.exports = 6;").says("<= 6\n");
    after("a.mjs", "export default 7;").says("<= 7\n");
}

#[test]
fn a_campaign_is_not_resumed_after_a_change_to_a_module() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("input.format", "N\n1 <= N <= 9\n").write("brute.py", "print(2 * int(input()))");
    folder.write("a.py", "from k import K\nprint(K * int(input()))");
    let stress = "stress a.py --cases 3 --seed 1 --out out";
    folder.write("k.py", "K = 2").run(stress).exits(0);
    folder.write("k.py", "K = 3").run(stress).exits(2).says("a.py");
}
