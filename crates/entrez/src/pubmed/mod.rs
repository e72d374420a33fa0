//! Articles: the record, its short form, and PubMed's XML.

mod article;
mod brief;
mod date;
pub mod parse;
pub mod summary;

pub use article::{Article, Author, CitedReference, Grant, Heading, Notice};
pub use brief::{Brief, Standing};
pub use date::Published;
