//! What every tool shares: the protocol, the command line, settings, the catalogue and SQL.

mod catalogue;
mod cli;
#[cfg(unix)]
mod docs;
mod doctor;
mod install;
mod limits;
mod pacing;
mod protocol;
mod sql;
