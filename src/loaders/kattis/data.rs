//! A package's tests, and the settings that they inherit from the folders above them.

use super::entries;
use super::settings::{Settings, scalar, words};
use crate::loaders::{parse_yaml, read_text};
use crate::spec::{Group, Test, file_name};
use crate::words::listed;
use std::path::{Path, PathBuf};
use twinfall_core::error::Result;
use yaml_serde::{Mapping, Value};

/// How many levels of nested folders are read. Without a limit, a link to a parent folder would be
/// followed for ever.
const MAX_DEPTH: usize = 12;

/// One validator's arguments. `all` holds the arguments for every validator, or for each by its name.
fn arguments_for(validator: &Path, all: &Value) -> Vec<String> {
    // Checktestdata would take an argument for the file to read.
    if validator.extension().is_some_and(|it| it == "ctd") {
        return Vec::new();
    }
    let names =
        [file_name(validator), validator.file_stem().unwrap_or_default().to_string_lossy().into()];
    match all.get("name").and_then(scalar).zip(all.get("flags")) {
        Some((name, flags)) if names.contains(&name) => words(flags),
        _ => words(names.iter().find_map(|it| all.get(it)).unwrap_or(all)),
    }
}

struct Reader<'a> {
    data: &'a Path,
    settings: &'a Settings,
    validators: &'a [PathBuf],
    groups: Vec<Group>,
    tests: Vec<Test>,
    /// The names of the tests that cannot be read, and of those that need more than standard input.
    broken: Vec<String>,
    unsupported: Vec<String>,
}

impl Reader<'_> {
    /// The inherited keys, overridden by those of a settings file if that file exists.
    fn inherit(&self, inherited: &Mapping, path: &Path) -> Result<Mapping> {
        if !path.is_file() {
            return Ok(inherited.clone());
        }
        let own: Mapping = parse_yaml(&self.settings.with_constants(&read_text(path)?), path)?;
        Ok(inherited.clone().into_iter().chain(own).collect())
    }

    fn keys_of(&self, folder: &Path, inherited: &Mapping) -> Result<Mapping> {
        let keys = self.inherit(inherited, &folder.join("testdata.yaml"))?;
        self.inherit(&keys, &folder.join("test_group.yaml"))
    }

    fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.data).unwrap_or(path).to_string_lossy().into()
    }

    fn group(&self, name: String, keys: &Mapping) -> Group {
        let get = |role: &str| {
            let own =
                ["args", "flags"].iter().find_map(|it| keys.get(format!("{role}_validator_{it}")));
            own.cloned().unwrap_or_default()
        };
        let output = get("output");
        let own = words(output.get("flags").unwrap_or(&output));
        let checker_arguments = [self.settings.validator_flags.clone(), own].concat();
        let arguments = |it: &PathBuf| (it.clone(), arguments_for(it, &get("input")));
        let validator_arguments = self.validators.iter().map(arguments).collect();
        Group { name, validator_arguments, checker_arguments }
    }

    fn add_test(&mut self, input: PathBuf, folder: &Group, keys: &Mapping) -> Result<()> {
        let name = self.name_of(&input.with_extension(""));
        let keys = self.inherit(keys, &input.with_extension("yaml"))?;
        if !input.is_file() {
            self.broken.push(name);
        } else if input.with_extension("files").is_dir()
            || keys.get("args").is_some_and(|it| !words(it).is_empty())
        {
            self.unsupported.push(name);
        } else {
            let mut group = self.group(folder.name.clone(), &keys);
            if group != *folder {
                group.name.clone_from(&name);
            }
            let known = self.groups.iter().position(|it| *it == group);
            self.groups.extend(known.is_none().then_some(group));
            let answer = Some(input.with_extension("ans")).filter(|it| it.is_file());
            let group = known.unwrap_or(self.groups.len() - 1);
            self.tests.push(Test { name, input, answer, group });
        }
        Ok(())
    }

    fn walk(&mut self, folder: &Path, inherited: &Mapping, depth: usize) -> Result<()> {
        let keys = self.keys_of(folder, inherited)?;
        let (group, paths) = (self.group(self.name_of(folder), &keys), entries(folder)?);
        let is_test =
            |path: &PathBuf| path.extension().is_some_and(|it| it == "in") && !path.is_dir();
        let is_group =
            |path: &PathBuf| path.is_dir() && path.extension().is_none_or(|it| it != "files");
        // A group whose tests are not generated yet still says what is valid.
        let is_empty = folder.is_dir() && !paths.iter().any(|it| is_test(it) || is_group(it));
        if is_empty && keys != *inherited {
            let has_arguments = group.validator_arguments.values().any(|it| !it.is_empty());
            self.groups.extend(has_arguments.then(|| group.clone()));
        }
        for path in paths {
            if is_test(&path) {
                self.add_test(path, &group, &keys)?;
            } else if is_group(&path) && depth < MAX_DEPTH {
                self.walk(&path, &keys, depth + 1)?;
            }
        }
        Ok(())
    }
}

pub fn read(
    data: &Path,
    settings: &Settings,
    validators: &[PathBuf],
    left_out: &mut Vec<String>,
) -> Result<(Vec<Group>, Vec<Test>)> {
    let (groups, tests, broken, unsupported) = Default::default();
    let mut reader = Reader { data, settings, validators, groups, tests, broken, unsupported };
    let keys = reader.keys_of(data, &Mapping::new())?;
    for name in ["sample", "secret"] {
        reader.walk(&data.join(name), &keys, 0)?;
    }
    if reader.groups.is_empty() {
        reader.groups.push(reader.group("secret".into(), &keys));
    }
    for (names, why) in [
        (&reader.broken, "whose links lead nowhere"),
        (&reader.unsupported, "which give a submission arguments or files: that is not supported"),
    ] {
        left_out.extend((!names.is_empty()).then(|| format!("the tests {}, {why}", listed(names))));
    }
    Ok((reader.groups, reader.tests))
}
