//! PubChem tools for Sourcebook.
//!
//! [`tools`] gives them all. Beneath them are one client, pure parsers for each kind of reply, and identifiers such as
//! [`Cid`] and [`CasNumber`], which are checked before any request is made.
//!
//! ```
//! use sourcebook_pubchem::{CasNumber, Cid};
//!
//! assert_eq!("CID 2244".parse::<Cid>()?.to_string(), "2244");
//! assert_eq!("0000050-78-2".parse::<CasNumber>()?.to_string(), "50-78-2");
//! assert!("50-78-3".parse::<CasNumber>().is_err());
//! # Ok::<(), toolkit::ToolError>(())
//! ```

mod activity;
mod annotation;
#[cfg(test)]
mod any_reply;
mod assay_table;
mod bare_number;
mod bulk;
mod cas;
mod classify;
mod client;
mod details;
mod files;
mod ghs;
mod identifier;
mod lists;
mod measurement;
mod properties;
#[cfg(test)]
mod recorded;
mod resolve;
mod rules;
mod searches;
mod similarity;
mod smiles;
mod summaries;
mod tags;
mod targets;
#[cfg(test)]
mod testing;
mod text;
mod tools;
mod view;

pub use cas::CasNumber;
pub use identifier::Cid;
pub use tools::tools;
