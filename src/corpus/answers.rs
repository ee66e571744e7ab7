//! Tells which files are inputs, and which file holds an input's answer. Every way of loading
//! samples asks here, so that they all agree.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The ending of a file that may or may not be the answer. twinfall writes such files when it
/// unpacks another tool's tests.
pub const UNSURE_ENDING: &str = "maybe-ans";
/// The commonest endings of sources. A solution `C.cpp` often writes its own output to `C.out`.
const SOURCE_ENDINGS: [&str; 12] =
    ["cpp", "cc", "cxx", "c", "py", "java", "rs", "go", "js", "kt", "cs", "pas"];

/// What the files beside an input say of its answer.
#[derive(Default)]
pub struct Answer {
    pub path: Option<PathBuf>,
    /// Why the file may not be the answer, as whole sentences.
    pub doubt: Option<String>,
    /// Names a file that looks like the answer, and is left out.
    pub warning: Option<String>,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0)
}

/// Whether a file is an executable, such as the `a.out` that a compiler leaves beside `a.in`.
pub fn is_binary(path: &Path) -> bool {
    let mut start = [0; 4];
    let read =
        fs::File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start));
    // These are the magic numbers of ELF and Mach-O.
    read.is_ok() && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Polygon names its tests `01`, `02` and so on, and their answers `01.a`.
fn is_polygon_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(u8::is_ascii_digit)
        && (name.len() > 1 || path.with_extension("a").is_file())
        && path.is_file()
}

/// For a name such as cf-tool's `in1.txt`, or `input_02.txt`, what follows the word.
pub fn after_input_word(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("input").or(name.strip_prefix("in"))?;
    let number = rest.strip_suffix(".txt").unwrap_or(rest).trim_start_matches(['_', '-']);
    (!number.is_empty() && number.bytes().all(|it| it.is_ascii_digit())).then_some(rest)
}

/// Whether a file is named as the input of a test is.
pub fn is_input(path: &Path) -> bool {
    let name = name_of(path);
    let has_name = name.ends_with(".in") || name.ends_with(".in.txt");
    !name.starts_with('.')
        && (has_name || after_input_word(&name).is_some() || is_polygon_test(path))
}

/// The files that may hold an input's answer, the likeliest first.
pub fn answer_files(input: &Path) -> Vec<PathBuf> {
    let name = name_of(input);
    if input.extension() == Some("in".as_ref()) {
        let endings = ["ans", "answer", "exp", "expected", "out", "output", UNSURE_ENDING];
        endings.map(|it| input.with_extension(it)).into()
    } else if name.contains(".in.") {
        [".ans.", ".out."].map(|it| input.with_file_name(name.replacen(".in.", it, 1))).into()
    } else if let Some(rest) = after_input_word(&name) {
        let words = ["ans", "answer", "expected", "out", "output"];
        words.map(|it| input.with_file_name(format!("{it}{rest}"))).into()
    } else if is_polygon_test(input) {
        vec![input.with_extension("a")]
    } else {
        Vec::new()
    }
}

/// Whether a file is named as a solution's own output is, like `C.out` beside `C.cpp`.
fn may_be_output(path: &Path) -> bool {
    path.extension() == Some("out".as_ref())
        && SOURCE_ENDINGS.iter().any(|it| path.with_extension(it).is_file())
}

fn have_same_words(a: &Path, b: &Path) -> bool {
    let (Ok(a), Ok(b)) = (fs::read(a), fs::read(b)) else { return false };
    twinfall_core::text::words(&a).eq(twinfall_core::text::words(&b))
}

impl Answer {
    /// An empty file is an answer like any other, unless a solution or an editor may have left it.
    pub fn of(input: &Path) -> Self {
        let mut files = answer_files(input);
        files.retain(|it| it.is_file() && !is_binary(it));
        files.sort_by_key(|it| is_empty(it));
        let Some((path, others)) = files.split_first() else { return Self::default() };
        let (shown, name) = (path.display(), name_of(path));
        if may_be_output(path) && is_empty(path) {
            let cure = format!(
                "if the answer is empty, rename it to {}",
                name_of(&path.with_extension("ans"))
            );
            let warning = format!(
                "left out: {shown}, which is empty, as an editor or a redirection leaves it: {cure}"
            );
            return Self { warning: Some(warning), ..Self::default() };
        }
        let doubt = if may_be_output(path) {
            let certain = name_of(&path.with_extension("ans"));
            Some(format!(
                "{name} may be an old output of the solution. If it is the answer, rename it to {certain}."
            ))
        } else {
            let text = "The test's saved answer may not be the only right one: check it against the statement.";
            (path.extension() == Some(UNSURE_ENDING.as_ref())).then(|| text.into())
        };
        let other = others.iter().find(|it| !is_empty(it) && !have_same_words(path, it));
        let warning = other
            .map(|it| format!("left out: {}, since {name} is taken for the answer", it.display()));
        Self { path: Some(path.clone()), doubt, warning }
    }
}
