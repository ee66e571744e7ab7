//! Shrinking passes that delete and change the words of an input while keeping its counts and ids
//! right.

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
pub mod random;
pub mod texts;
