//! The codemode tools.
