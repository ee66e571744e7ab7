//! The tests that start the binary. They are one program, because each program costs a link and
//! leaves a core idle while its last test runs.

#![cfg(feature = "cli")]

mod answer_form;
mod campaign;
mod common;
mod contestant;
mod corpus;
mod draft;
mod explore;
mod formats;
mod headers;
mod inference;
mod input;
mod interactive;
mod languages;
mod log;
mod manual;
mod named_files;
mod not_installed;
mod own_problem;
mod package_rules;
mod packages;
mod rare_languages;
#[path = "../release/mod.rs"]
mod release;
mod reports;
mod several_answers;
mod shards;
mod slowest;
mod solutions;
mod stale;
mod statements;
mod symmetries;
mod terminal;
mod tests_apart;
mod trust;
mod verdicts;
mod warm;
mod why;
mod widened;
