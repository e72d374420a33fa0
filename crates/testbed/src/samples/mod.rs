//! A typical call of every tool. The fault test and the benchmark run them all.

mod codemode;
mod crypto;
pub(crate) mod data;
mod entrez;
mod pubchem;
pub mod research;
mod web;

use std::path::Path;

use serde_json::Value;

use crate::Product;

/// One call that succeeds against the simulator, in an empty data folder.
#[derive(Clone)]
pub struct Sample {
    pub tool: &'static str,
    pub arguments: Value,
    /// Text that the right answer holds, and that an answer without the upstream's data would not.
    pub expect: &'static str,
    /// A large input, for the benchmark only.
    pub large: bool,
    pub settings: Vec<(&'static str, &'static str)>,
    /// Makes what the call needs, such as a file in the project or a research. It may add arguments.
    pub prepare: fn(&Product, &mut Value),
}

impl Sample {
    pub fn new(tool: &'static str, arguments: Value, expect: &'static str) -> Self {
        Self { tool, arguments, expect, large: false, settings: Vec::new(), prepare: |_, _| {} }
    }

    #[must_use]
    pub fn large(self) -> Self {
        Self { large: true, ..self }
    }

    /// Adds a setting. The fault test checks that one whose name ends in `KEY` never shows.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: &'static str) -> Self {
        self.settings.push((name, value));
        self
    }

    #[must_use]
    pub fn prepared_by(self, prepare: fn(&Product, &mut Value)) -> Self {
        Self { prepare, ..self }
    }

    /// A new product that is ready for the call, and the call's arguments.
    pub fn set_up(&self, binary: impl AsRef<Path>) -> (Product, Value) {
        self.set_up_on(Product::new(binary))
    }

    /// Like [`Self::set_up`], for a product that has settings of its own.
    pub fn set_up_on(&self, product: Product) -> (Product, Value) {
        let product = self.settings.iter().fold(product, |product, (name, value)| product.with(name, *value));
        let mut arguments = self.arguments.clone();
        (self.prepare)(&product, &mut arguments);
        (product, arguments)
    }
}

pub fn all() -> Vec<Sample> {
    [pubchem::all(), entrez::all(), web::all(), crypto::all(), research::all(), data::all(), codemode::all()].concat()
}
