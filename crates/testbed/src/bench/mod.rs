//! The benchmark: the product and its peers, side by side against the simulator. It prints Markdown tables.

mod codemode;
mod crypto;
mod data;
mod entrez;
mod every_tool;
mod extract;
mod measure;
mod peers;
mod pubchem;
mod research;
mod row;
mod sharing;
mod startup;
mod team;
mod web;

use std::path::{Path, PathBuf};

pub use measure::{Cost, Usage, measure, median};
pub use peers::Peer;
pub use row::{Row, Target};

use crate::Product;

type Area = (&'static str, fn(&Bench));

const AREAS: &[Area] = &[
    ("startup", startup::run),
    ("sharing", sharing::run),
    ("entrez", entrez::run),
    ("pubchem", pubchem::run),
    ("web", web::run),
    ("extract", extract::run),
    ("crypto", crypto::run),
    ("data", data::run),
    ("research", research::run),
    ("codemode", codemode::run),
    ("team", team::run),
    ("small", every_tool::small),
    ("large", every_tool::large),
];

pub struct Bench {
    pub binary: PathBuf,
}

impl Bench {
    /// The product with an empty data folder and a simulator of its own.
    pub fn product(&self) -> Product {
        Product::new(&self.binary)
    }
}

/// Runs the named areas, or all of them.
pub fn run(binary: &Path, areas: &[String]) {
    let names: Vec<_> = AREAS.iter().map(|(name, _)| *name).collect();
    assert!(areas.iter().all(|area| names.contains(&area.as_str())), "the areas are {}", names.join(", "));
    let bench = Bench { binary: binary.to_owned() };
    println!("{}", Row::HEADER);
    AREAS
        .iter()
        .filter(|(name, _)| areas.is_empty() || areas.iter().any(|area| area == name))
        .for_each(|(_, run)| run(&bench));
}
