//! The entrez tools.
