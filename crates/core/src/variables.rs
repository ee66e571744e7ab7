//! The environment variables that twinfall varies from run to run. Each is a seed.
//!
//! A failure may depend on them, so they are saved with its case. No other variable is saved, and
//! so no saved file can set one.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    PythonHashSeed,
}

impl Variable {
    pub const ALL: [Self; 1] = [Self::PythonHashSeed];

    pub fn name(self) -> &'static str {
        match self {
            Self::PythonHashSeed => "PYTHONHASHSEED",
        }
    }

    /// Completes "it depends on ...", for a failure that goes away with another value.
    pub fn effect(self) -> &'static str {
        match self {
            Self::PythonHashSeed => "the order of a set",
        }
    }
}

/// The values of some of the variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variables([Option<u32>; Variable::ALL.len()]);

impl Variables {
    pub fn all(value: u32) -> Self {
        Self(Variable::ALL.map(|_| Some(value)))
    }

    pub fn get(self, variable: Variable) -> Option<u32> {
        self.0[variable as usize]
    }

    pub fn with(mut self, variable: Variable, value: Option<u32>) -> Self {
        self.0[variable as usize] = value;
        self
    }

    /// Keeps only the variables that a program reads, and gives 1 to those that have no value.
    pub fn for_reader(self, read: &[Variable]) -> Self {
        Self(Variable::ALL.map(|it| read.contains(&it).then(|| self.get(it).unwrap_or(1))))
    }

    pub fn iter(self) -> impl Iterator<Item = (Variable, u32)> {
        Variable::ALL.into_iter().filter_map(move |it| Some((it, self.get(it)?)))
    }

    pub fn environment(self) -> impl Iterator<Item = (&'static str, String)> {
        self.iter().map(|(variable, value)| (variable.name(), value.to_string()))
    }
}
