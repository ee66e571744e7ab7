//! The table of languages, and a user's changes to it in `twinfall.toml`.

use crate::kind::Kind;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, usage};
use twinfall_core::text::{decode, read_file};

const BUILT_IN: &str = include_str!("../support/languages.toml");
const FILE_NAME: &str = "twinfall.toml";
/// Languages whose tools few machines have. If a user's settings give one of them a `run` command,
/// they define it in full, and it inherits no `build` command.
const RARE: [&str; 6] = ["go", "kotlin", "csharp", "mono", "python2", "shell"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    languages: BTreeMap<String, Language>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    extensions: Option<Vec<String>>,
    /// The first of these that is installed becomes `{tool}`.
    pub tools: Option<Vec<String>>,
    pub build: Option<Template>,
    pub run: Option<Template>,
    pub kind: Option<Kind>,
    #[serde(skip)]
    pub name: String,
    /// The `twinfall.toml` that changed this language.
    #[serde(skip)]
    pub settings: Option<PathBuf>,
}

impl Language {
    pub fn is_c_family(&self) -> bool {
        matches!(self.kind, Some(Kind::C | Kind::Cpp))
    }

    pub fn takes_many_sources(&self) -> bool {
        self.kind.is_some_and(|it| it != Kind::Python) || self.name == "mono"
    }

    pub fn has_profiler(&self) -> bool {
        self.is_c_family() || matches!(self.kind, Some(Kind::Python | Kind::Java))
    }

    /// Whether few machines have its tools, and no settings say that this one does.
    pub fn is_rare(&self) -> bool {
        self.settings.is_none() && RARE.contains(&&*self.name)
    }

    /// This language, without the words of its commands that define `ONLINE_JUDGE` if the judge does
    /// not define it. A command that the user wrote stays as it is.
    pub fn for_judge(&self, defines_online_judge: bool) -> Self {
        let mut language = self.clone();
        for Template(words) in [&mut language.build, &mut language.run].into_iter().flatten() {
            if !defines_online_judge && BUILT_IN.contains(&format!("\"{}\"", words.join(" "))) {
                words.retain(|it| !it.contains("ONLINE_JUDGE") && it != "--cfg");
            }
        }
        language
    }

    fn is_installed(&self) -> bool {
        self.tools.iter().flatten().any(|it| crate::find_tool(it, Path::new(".")).is_some())
    }

    /// Checks that the user's commands use the source. Otherwise every file would be the same
    /// program, and a wrong solution would agree with its reference.
    pub fn check_commands(&self) -> Result<()> {
        let (Some(settings), Some(run)) = (&self.settings, &self.run) else { return Ok(()) };
        let runs_build = ["{binary}", "{folder}"].iter().any(|it| run.has(it));
        let lacking = match &self.build {
            Some(build) if runs_build && !build.has("{source}") && !run.has("{source}") => "build",
            _ if !runs_build && !run.has("{source}") && !run.has("{class}") => "run",
            _ => return Ok(()),
        };
        let what = format!(
            "the `{lacking}` command of {} lacks {{source}}, so every file would be the same program",
            self.name
        );
        Err(Error::file("use", settings, what))
    }
}

/// A command's words. They are split before anything is filled in, so no path is ever parsed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Template(pub Vec<String>);

impl Template {
    pub fn has(&self, text: &str) -> bool {
        self.0.iter().any(|word| word.contains(text))
    }
}

impl TryFrom<toml::Value> for Template {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let words = match value {
            toml::Value::String(text) => {
                shlex::split(&text).ok_or("the command has an unclosed quote")?
            }
            value => value.try_into().map_err(|_| "a command is a string or a list of strings")?,
        };
        if words.is_empty() { Err("the command is empty") } else { Ok(Self(words)) }
    }
}

pub struct Languages(Vec<Language>);

impl Languages {
    /// The languages for a source in `folder`. The nearest settings above it count, or else the
    /// nearest above the working directory.
    pub fn near(folder: &Path) -> Result<Self> {
        let mut built_in =
            toml::from_str::<Table>(BUILT_IN).expect("the built-in table is valid").languages;
        let [folder, here] =
            [folder, Path::new(".")].map(|it| it.canonicalize().unwrap_or_default());
        let mut places = folder.ancestors().chain(here.ancestors()).map(|it| it.join(FILE_NAME));
        // The user's languages come first, so that they win if two languages share an extension.
        let mut languages = Vec::new();
        if let Some(path) = places.find(|path| path.is_file()) {
            let raw = read_file(&path)?;
            let text = decode(&raw).map_err(|error| Error::in_file(path.display(), error))?;
            let table: Table =
                toml::from_str(&text).map_err(|cause| Error::file("read", &path, cause))?;
            for (name, own) in table.languages {
                let mut base = built_in.remove(&name).unwrap_or_default();
                if own.run.is_some() && RARE.contains(&&*name) {
                    (base.build, base.kind) = (None, None);
                }
                if own.run.is_none() && base.run.is_none() {
                    let cause = format!("the new language {name:?} needs `run`");
                    return Err(Error::file("use", &path, cause));
                }
                languages.push(Language {
                    extensions: own.extensions.or(base.extensions),
                    tools: own.tools.or(base.tools),
                    build: own.build.or(base.build),
                    run: own.run.or(base.run),
                    kind: own.kind.or(base.kind),
                    name,
                    settings: Some(path.clone()),
                });
            }
        }
        languages
            .extend(built_in.into_iter().map(|(name, language)| Language { name, ..language }));
        Ok(Self(languages))
    }

    /// The `twinfall.toml` that was read, if it changes any language.
    pub fn settings(&self) -> Option<&Path> {
        self.0.first()?.settings.as_deref()
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        self.0.iter().find(|language| language.name == name).ok_or_else(|| {
            let names = self.0.iter().map(|language| &language.name).join(", ");
            usage!("there is no language {name:?}: choose {names}, or add it in {FILE_NAME}")
        })
    }

    pub fn of(&self, source: &Path) -> Option<&Language> {
        let for_extension = |extension: &str| {
            let has = |it: &&Language| {
                it.extensions.iter().flatten().any(|own| own.trim_start_matches('.') == extension)
            };
            // C# is listed twice, for .NET and for Mono, so prefer the one that is installed.
            let mut all = self.0.iter().filter(has);
            all.clone().find(|it| !it.is_rare() || it.is_installed()).or(all.next())
        };
        let extension = source.extension()?.to_str()?;
        for_extension(extension).or_else(|| for_extension(&extension.to_lowercase()))
    }
}
