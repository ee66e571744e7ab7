//! Writes a schema in Python: `runtime.py`, with the source and the edits as data.

use super::Member;
use crate::site::Role;
use crate::source::Source;
use crate::trace::Mark;
use itertools::Itertools;

pub fn write(source: &Source, members: &[Member<'_>]) -> String {
    let starts = starts_of_pieces(source);
    let bounds = starts.iter().copied().chain([source.text.len()]).tuple_windows();
    let pieces = bounds.map(|(start, end)| literal(&source.text[start..end])).join(", ");
    let edit = |Member { selector, mutant, .. }: &Member<'_>| {
        let piece = starts.partition_point(|&it| it <= mutant.span.start) - 1;
        let [start, end] = [mutant.span.start, mutant.span.end].map(|it| it - starts[piece]);
        format!("{}: ({piece}, {start}, {end}, {})", selector.number(), literal(&mutant.text))
    };
    let (edits, probed) = (members.iter().map(edit).join(", "), literal(&probed(source)));
    let runtime = literal(include_str!("runtime.py"));
    // It defines no name, so that the source finds the globals as it would by itself.
    let module = r#"__import__("sys").modules["twinfall_runtime"]"#;
    format!(
        r#"if "twinfall_runtime" not in __import__("sys").modules:
    {module} = type(__import__("sys"))("twinfall_runtime")
    exec({runtime}, vars({module}))
    {module}.schema = {module}.Schema([{pieces}], {probed}, {{{edits}}})
{module}.schema.run(globals())
"#
    )
}

/// Each outermost function or class is a piece, and so is each run of statements between them.
fn starts_of_pieces(source: &Source) -> Vec<usize> {
    let is_definition = |kind: &str| kind.ends_with("_definition");
    // An import from `__future__` holds only for the piece that has it.
    let pairs =
        source.outermost.iter().filter(|_| !source.text.contains("__future__")).tuple_windows();
    let borders = pairs.filter(|(before, after)| is_definition(before.0) || is_definition(after.0));
    [0].into_iter().chain(borders.map(|(_, after)| after.1.start)).collect()
}

/// The source with a probe at each site.
fn probed(source: &Source) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (at, site) in source.sites.iter().enumerate() {
        let (code, reached) = (&source.text[site.span.clone()], Mark::Reached(at).number());
        text += &source.text[done..site.span.start];
        text += &match site.role {
            Role::Statement => format!("_twinfall_note({reached}); {code}"),
            Role::Condition => {
                let if_false = Mark::Branch(at, false).number();
                format!(" _twinfall_note({reached}) or _twinfall_branch({if_false}, ({code}))")
            }
            _ => format!(" _twinfall_note({reached}) or ({code})"),
        };
        done = site.span.end;
    }
    text + &source.text[done..]
}

fn literal(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        ' '..='~' if !['"', '\\'].contains(&it) => it.to_string(),
        _ => format!("\\U{:08x}", it as u32),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
