//! Checks references as people type them: [`Claim`] reads one, [`check`] finds and judges a batch.

mod claim;
mod compare;
mod find;
mod identified;
mod initials;
mod meaning;
pub mod pasted;
#[cfg(test)]
mod tests;
mod words;

pub use claim::Claim;
pub use compare::Mismatch;
#[cfg(test)]
pub use compare::compare;
pub use find::{Verdict, check};
pub use identified::by_id;
