//! The team tools.
