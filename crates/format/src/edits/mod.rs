//! Edits of an input that keep its counts and ids right, and the shrinking passes that make them.

pub mod column;
pub mod cut;
pub mod document;
pub mod edit;
pub mod editor;
pub mod graph;
pub mod lexer;
pub mod lower;
pub mod passes;
pub mod plain;
pub mod reroll;
pub mod texts;
