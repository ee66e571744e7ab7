//! A package's tests, and the settings that they inherit from the folders above them.

use super::files::{Reading, extension};
use super::settings::Settings;
use super::yaml::{scalar, words};
use crate::oracles::kattis::DefaultValidator;
use crate::spec::{Group, HelperTest, HelperTestKind, Test, file_name};
use crate::words::listed;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result};
use yaml_serde::{Mapping, Value};

/// How many levels of nested folders are read. Without a limit, a link to a parent folder would be
/// followed for ever.
const MAX_DEPTH: usize = 12;
const SETTINGS_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
/// The folders of cases for the validators, with the names that older tools gave them.
const HELPER_FOLDERS: [(&str, HelperTestKind); 5] = [
    ("invalid_input", HelperTestKind::InvalidInput),
    ("invalid_inputs", HelperTestKind::InvalidInput),
    ("invalid_output", HelperTestKind::InvalidOutput),
    ("invalid_outputs", HelperTestKind::InvalidOutput),
    ("valid_output", HelperTestKind::ValidOutput),
];

/// The settings of a folder of tests.
#[derive(Default)]
pub struct Keys {
    /// The keys of its own settings file. `None` if it has no such file.
    pub own: Option<Mapping>,
    /// Those keys, and the inherited ones.
    pub all: Mapping,
}

#[derive(Default)]
pub struct Data {
    pub groups: Vec<Group>,
    pub tests: Vec<Test>,
    pub helper_tests: Vec<HelperTest>,
    /// The settings of each folder by its name, such as `secret/1`. That of `data` itself is empty.
    pub folders: BTreeMap<String, Keys>,
    /// Some test that a judge would run is left out.
    pub lacks_tests: bool,
}

/// One validator's arguments. `all` holds the arguments for every validator, or for each by its name.
fn arguments_for(validator: &Path, all: &Value) -> Vec<String> {
    // Checktestdata would take an argument for the file to read.
    if extension(validator) == "ctd" {
        return Vec::new();
    }
    let names =
        [file_name(validator), validator.file_stem().unwrap_or_default().to_string_lossy().into()];
    match all.get("name").and_then(scalar).zip(all.get("flags")) {
        Some((name, flags)) if names.contains(&name) => words(flags),
        _ => words(names.iter().find_map(|it| all.get(it)).unwrap_or(all)),
    }
}

/// The inherited keys, overridden by `own`. A key's old name and its new one are the same key.
fn inherit(inherited: &Mapping, own: &Mapping) -> Mapping {
    let renamed = |(key, value): (&Value, &Value)| {
        let key = scalar(key).unwrap_or_default().replace("_validator_flags", "_validator_args");
        (key.into(), value.clone())
    };
    inherited.iter().chain(own).map(renamed).collect()
}

fn is_test(path: &Path) -> bool {
    extension(path) == "in" && !path.is_dir()
}

fn is_folder_of_tests(path: &Path) -> bool {
    path.is_dir() && extension(path) != "files"
}

pub struct Reader<'a> {
    pub settings: &'a Settings,
    pub validators: &'a [PathBuf],
    pub has_output_validator: bool,
    pub reading: &'a mut Reading,
    pub data: Data,
}

impl Reader<'_> {
    pub fn read(mut self) -> Result<Data> {
        let root = self.reading.folder.join("data");
        // All tests depend on these settings, so an error in them is one of the whole package.
        let keys = self.keys_of(&root, &Mapping::new())?;
        let fallback = self.group("secret".into(), &keys)?;
        for path in self.reading.entries(&root)? {
            let name = file_name(&path);
            let kind = HELPER_FOLDERS.iter().find(|it| it.0 == name).map(|it| it.1);
            if kind.is_some() || ["sample", "secret"].contains(&&*name) {
                if let Err(error) = self.walk(&path, &keys, kind, 0) {
                    self.reading.leave_out_broken(&path, error)?;
                    self.data.lacks_tests |= kind.is_none();
                }
            } else if is_test(&path) || path.is_dir() {
                self.reading.leave_out(&path, "only tests in data/sample and data/secret are run");
            }
        }
        if self.data.groups.is_empty() {
            self.data.groups.push(fallback);
        }
        let flags = keys.get("grader_flags").map(words).unwrap_or_default();
        if self.settings.is_legacy && flags.iter().any(|it| it == "ignore_sample") {
            for test in &mut self.data.tests {
                test.is_ignored = self.data.groups[test.group].is_sample();
            }
        }
        if self.data.tests.iter().any(|it| it.is_ignored) {
            self.reading.leave_out(
                &root.join("sample"),
                "with `ignore_sample`, no verdict depends on the samples",
            );
        }
        let unanswered = self.data.tests.iter().filter(|it| it.answer.is_none());
        let unanswered = Vec::from_iter(unanswered.map(|it| it.name.clone()));
        if !unanswered.is_empty() && !self.settings.is_interactive {
            self.reading.warnings.push(format!(
                "there is no .ans file for {}, so an accepted solution's output is taken for the answer",
                listed(&unanswered)
            ));
        }
        Ok(self.data)
    }

    fn name_of(&self, path: &Path) -> String {
        let name = self.reading.name_of(path);
        name.strip_prefix("data").unwrap_or(&name).trim_start_matches('/').into()
    }

    fn yaml(&mut self, path: &Path) -> Result<Mapping> {
        self.reading.yaml(path, |text| self.settings.with_constants(text))
    }

    /// Reads and records a folder's settings, and gives them with the inherited ones.
    fn keys_of(&mut self, folder: &Path, inherited: &Mapping) -> Result<Mapping> {
        let mut own = None;
        for path in SETTINGS_FILES.map(|it| folder.join(it)).iter().filter(|it| it.exists()) {
            own.get_or_insert_with(Mapping::new).extend(self.yaml(path)?);
        }
        let all = inherit(inherited, own.as_ref().unwrap_or(&Mapping::new()));
        self.data.folders.insert(self.name_of(folder), Keys { own, all: all.clone() });
        Ok(all)
    }

    fn group(&self, name: String, keys: &Mapping) -> Result<Group> {
        let get = |key: &str| keys.get(key).cloned().unwrap_or_default();
        let output = get("output_validator_args");
        let own = words(output.get("flags").unwrap_or(&output));
        let checker_arguments = [self.settings.validator_flags.clone(), own].concat();
        if !self.has_output_validator {
            DefaultValidator::new(&checker_arguments)
                .map_err(|cause| Error::usage(format!("in the settings for {name}, {cause}")))?;
        }
        let input = get("input_validator_args");
        let arguments = |it: &PathBuf| (it.clone(), arguments_for(it, &input));
        let validator_arguments = self.validators.iter().map(arguments).collect();
        Ok(Group { name, validator_arguments, checker_arguments })
    }

    /// Adds one test. `kind` is `None` unless it is a test for the validators.
    fn add_test(
        &mut self,
        input: &Path,
        folder: &Group,
        keys: &Mapping,
        kind: Option<HelperTestKind>,
    ) -> Result<()> {
        let name = self.name_of(&input.with_extension(""));
        let keys = inherit(keys, &self.yaml(&input.with_extension("yaml"))?);
        let (mut group, answer) =
            (self.group(folder.name.clone(), &keys)?, input.with_extension("ans"));
        let needs_more = input.with_extension("files").is_dir()
            || keys.get("args").is_some_and(|it| !words(it).is_empty());
        let obstacle = match () {
            _ if !input.is_file() => Some("a link leads nowhere"),
            _ if needs_more => Some("twinfall cannot give a solution `args` or `.files`"),
            _ => None,
        };
        if let Some(why) = obstacle {
            self.reading.leave_out(input, why);
            self.data.lacks_tests |= kind.is_none();
        } else if let Some(kind) = kind {
            self.data.helper_tests.push(HelperTest { name, input: input.into(), group, kind });
        } else {
            if group != *folder {
                group.name.clone_from(&name);
            }
            let Data { groups, tests, .. } = &mut self.data;
            let known = groups.iter().position(|it| *it == group);
            groups.extend(known.is_none().then_some(group));
            let (answer, group) =
                (answer.is_file().then_some(answer), known.unwrap_or(groups.len() - 1));
            tests.push(Test { name, input: input.into(), answer, group, is_ignored: false });
        }
        Ok(())
    }

    fn walk(
        &mut self,
        folder: &Path,
        inherited: &Mapping,
        kind: Option<HelperTestKind>,
        depth: usize,
    ) -> Result<()> {
        let keys = self.keys_of(folder, inherited)?;
        let (group, mut paths) =
            (self.group(self.name_of(folder), &keys)?, self.reading.entries(folder)?);
        // A group whose tests are not generated yet still says what is valid.
        let is_empty = !paths.iter().any(|it| is_test(it) || is_folder_of_tests(it));
        if is_empty && keys != *inherited && kind.is_none() {
            let has_arguments = group.validator_arguments.values().any(|it| !it.is_empty());
            self.data.groups.extend(has_arguments.then(|| group.clone()));
        }
        // Tests are ordered by their names, in which `1` comes before `1-b`, and not by their files'.
        paths.sort_by_cached_key(|it| if is_test(it) { it.with_extension("") } else { it.clone() });
        for path in paths {
            let mut read = Ok(());
            if is_test(&path) {
                read = self.add_test(&path, &group, &keys, kind);
            } else if is_folder_of_tests(&path) && depth < MAX_DEPTH {
                read = self.walk(&path, &keys, kind, depth + 1);
            } else if extension(&path) == "ans"
                && path.with_extension("in").symlink_metadata().is_err()
            {
                self.reading.leave_out(&path, "a test needs an .in file");
            } else if !path.exists() && extension(&path).is_empty() {
                self.reading.leave_out(&path, "a link leads nowhere");
                self.data.lacks_tests |= kind.is_none();
            }
            if let Err(error) = read {
                self.reading.leave_out_broken(&path, error)?;
                self.data.lacks_tests |= kind.is_none();
            }
        }
        Ok(())
    }
}
