//! One module for each tool.

pub mod query;
pub mod search;
