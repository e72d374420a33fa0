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

#![expect(dead_code, reason = "used by the tools that follow")]

mod bulk;
mod cas;
mod classify;
mod client;
mod identifier;
mod lists;
mod properties;
mod resolve;
mod smiles;
mod tags;
#[cfg(test)]
mod testing;
mod text;
mod tools;
mod view;

pub use cas::CasNumber;
pub use identifier::Cid;
pub use tools::tools;
