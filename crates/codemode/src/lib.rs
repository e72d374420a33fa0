//! Runs JavaScript over a tool registry.
