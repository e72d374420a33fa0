//! The scripts in `examples/`, each with the input that the tests and the benchmark give it.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::upstreams::entrez::generated::pmids;
use crate::upstreams::pubchem::generated_name;
use crate::{Product, Reply};

pub struct Example {
    pub file: &'static str,
    /// The size of its job, in words.
    pub job: &'static str,
    pub args: Vec<String>,
}

impl Example {
    pub fn all() -> [Self; 3] {
        let stock =
            ["acetone", "water", "no such thing"].map(String::from).into_iter().chain((0..47).map(generated_name));
        [
            Self { file: "targets-and-papers.js", job: "600 assay results, 3 targets", args: vec!["aspirin".into()] },
            Self { file: "literature-profile.js", job: "300 articles", args: vec!["sample500".into()] },
            Self { file: "hazard-groups.js", job: "50 chemicals", args: stock.collect() },
        ]
    }

    pub fn path(&self) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), "../../examples", self.file].iter().collect()
    }

    pub fn code(&self) -> String {
        std::fs::read_to_string(self.path()).unwrap()
    }

    /// Gives aspirin the assay results of a well-studied drug, a fifth of them active, and papers on each target.
    pub fn prepare(product: &Product) {
        let columns =
            ["AID", "CID", "Activity Outcome", "Target GeneID", "Activity Value [uM]", "Activity Name", "Assay Name"];
        let row = |number: usize| {
            let gene = ["5742", "5742", "5742", "5743", "5743", "1956", "19225"][number % 7];
            let outcome = if number.is_multiple_of(5) { "Active" } else { "Inactive" };
            let (aid, value) = ((2000 + number).to_string(), format!("{}.5", number % 90));
            json!({"Cell": [aid, "2244", outcome, gene, value, "IC50", "Inhibition of the enzyme in a cell assay"]})
        };
        let table = json!({"Table": {"Columns": {"Column": columns}, "Row": (0..600).map(row).collect::<Value>()}});
        product.simulator.stub("assaysummary", Reply::json(&table));
        for (place, gene) in ["PTGS1", "PTGS2", "EGFR"].into_iter().enumerate() {
            let (count, ids) = ((300 - 100 * place).to_string(), pmids(20 * (place + 1)).split_off(20 * place));
            let found =
                json!({"count": count, "retmax": "20", "retstart": "0", "idlist": ids, "querytranslation": gene});
            product.simulator.stub(gene, Reply::json(&json!({"esearchresult": found})));
        }
    }
}
