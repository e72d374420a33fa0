//! The crypto tools.
