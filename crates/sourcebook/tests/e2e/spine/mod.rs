//! What every tool shares: the protocol, the command line, settings, the catalogue and SQL.

mod catalogue;
mod cli;
mod doctor;
mod install;
mod protocol;
mod sql;
