//! One module for each tool.

pub mod blast;
pub mod cite;
pub mod data;
pub mod fulltext;
pub mod query;
pub mod search;
