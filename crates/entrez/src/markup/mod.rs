//! NCBI's XML and JSON as one kind of tree, so that each record has one parser for both.

mod generic;
mod inline;
mod read;
mod tree;

pub use inline::{Flow, formula};
pub use read::each_record;
pub use tree::{Node, Piece, Tree};
