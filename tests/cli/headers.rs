//! Precompiled headers and drafts, which are built in the background, and the cache's size.

use crate::common::{Folder, Ran, has, wait_until};
use std::fs;
use std::path::PathBuf;

fn run(folder: &Folder, line: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = folder.command(&Vec::from_iter(line.split(' ')));
    command.env("TWINFALL_CACHE", folder.path("cache")).env_remove("TWINFALL_BACKGROUND");
    command.envs(variables.iter().copied()).output().unwrap().into()
}

fn cached(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let paths = folder
        .list("cache")
        .into_iter()
        .filter(|it| !it.starts_with('.'))
        .map(|it| folder.path(&format!("cache/{it}/{name}")));
    paths.filter(|it| it.is_file()).collect()
}

/// It prints what the directives around its includes have done.
const SOURCE: &str = r#"// A comment.
#define NDEBUG
#ifndef LOCAL
#pragma GCC optimize("wrapv")
#endif
#include <bits/stdc++.h>
#include "own.h"
#define int long long
[[gnu::noinline]] bool grows(signed n) { return n + 1 > n; }
signed main() {
    int n;
    std::cin >> n;
    assert(false);
    std::cout << grows(n) << ' ' << __LINE__ << ' ' << OWN << ' ' << std::strrchr(__FILE__, '/') << '\n';
}
"#;

#[test]
fn a_header_is_finished_after_a_short_run_and_changes_nothing() {
    if !has("g++") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("own.h", "#define OWN 7")
        .write("cases/1.in", "2147483647\n")
        .write("cases/1.out", "0 14 7 /a\\é.cpp\n");
    let replay = |edit: &str| {
        run(
            folder.write("a\\é.cpp", format!("{SOURCE}{edit}")),
            "replay cases --program a\\é.cpp -v",
            &[],
        )
    };
    assert!(!replay("").exits(0).says("in the background").stderr.contains("-include"));
    wait_until(|| !cached(&folder, "includes.hpp.gch").is_empty());
    replay("// edited").exits(0).says("-include");
    assert!(!replay("#ifdef __AVX2__\n#endif").exits(0).stderr.contains("-include"));
    replay("mistake").exits(2).says("a\\é.cpp:16:1: error");

    folder.write("own.h", "#define OWN 8");
    replay("// edited").exits(1).says("-include");
    folder.write("own.h", "#define OWN 7");

    let header = cached(&folder, "includes.hpp.gch").remove(0);
    fs::File::options().write(true).open(&header).unwrap().set_len(1 << 20).unwrap();
    replay("// edited again").exits(0).says("is given up");
    assert!(!header.exists());
    assert_eq!(folder.list(".tmp"), [""; 0]);
}

#[test]
fn a_testlib_helper_starts_without_optimization_and_is_replaced() {
    if !has("g++") {
        return;
    }
    let folder = Folder::new();
    let generator = "#include \"testlib.h\"\nint main() {\n#ifdef __OPTIMIZE__\nputs(\"2\");\n#else\nputs(\"0\");\n#endif\n}";
    folder.write("p/gen.cpp", generator).write("testlib.h", "#include <stdio.h>");
    let level = |variables| run(&folder, "gen p --seed 1", variables).exits(0).stdout;
    assert_eq!(level(&[("TWINFALL_BACKGROUND", "off")]), "2\n");
    assert_eq!(level(&[]), "0\n");
    wait_until(|| !cached(&folder, "optimized").is_empty());
    assert_eq!(level(&[]), "2\n");
}

#[test]
fn the_cache_keeps_to_its_size() {
    let folder = Folder::new();
    let settings = "[languages.big]\nextensions = ['big']\nbuild = 'cp {source} {binary}'\nrun = 'sh {binary}'";
    folder.write("twinfall.toml", settings).write("cases/1.in", "1\n").write("cases/1.out", "1\n");
    for number in 0..4 {
        folder.write("a.big", format!("exec cat #{number}\n{}", " ".repeat(400_000)));
        run(&folder, "replay cases --program a.big", &[("TWINFALL_CACHE_SIZE", "1M")]).exits(0);
    }
    let mut kept =
        Vec::from_iter(cached(&folder, "main").iter().map(|it| fs::read(it).unwrap()[10]));
    kept.sort_unstable();
    assert_eq!(kept, b"23");
    run(&folder, "replay cases", &[("TWINFALL_CACHE_SIZE", "lots")])
        .exits(2)
        .says("TWINFALL_CACHE_SIZE");
}
