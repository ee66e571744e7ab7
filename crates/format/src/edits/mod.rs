//! Shrinking passes that delete and change the words of an input. They keep its counts right, and
//! also its ids, which are numbers that refer to an item, such as the vertex numbers in an edge.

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
