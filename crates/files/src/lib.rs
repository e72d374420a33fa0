//! The user's files: tables into datasets, documents into sources, and datasets back into files.
//!
//! [`Files`] gives the tools `import_file` and `export_dataset`. [`CSV`] prints any tool's main list with the writer
//! that exports use.
//!
//! ```
//! let mut result = serde_json::json!({"count": 1, "rows": [{"name": "=1+1", "codes": ["H225", "H319"]}]});
//! let csv = (sourcebook_files::CSV.render)(&Default::default(), result.as_object_mut().unwrap()).unwrap();
//! assert_eq!(csv, "name,codes\n'=1+1,H225; H319");
//! ```

mod articles;
mod export;
mod import;
mod main_list;
mod read;
#[cfg(test)]
mod tests;
mod write;

use datasets::Datasets;
pub use main_list::CSV;
use store::Store;
use toolkit::{Resource, Tool};

/// Added to every row of an incomplete export, because a file travels on without the answer's warning.
const INCOMPLETE_COLUMN: &str = "dataset_incomplete";

#[derive(Clone)]
pub struct Files {
    pub datasets: Datasets,
    pub store: Store,
}

impl Files {
    pub fn tools(&self) -> [Tool; 2] {
        let import = Tool::new(datasets::IMPORT_FILE, self.clone(), import::run).in_project().alias("name", "saveAs");
        let export = Tool::new("export_dataset", self.datasets.clone(), export::run).optionally_in_project();
        [import, export.destructive().alias("table", "dataset").alias("sql", "query")]
            .map(|tool| tool.in_toolset("data").alias("file", "filename"))
    }

    /// The resource that serves exports where no folder may be written to.
    pub fn download(&self) -> Resource {
        let about = "A table or a query as a file; export_dataset gives the URI";
        Resource::new(export::TEMPLATE, "export", about, self.datasets.clone(), export::download).scope("data:read")
    }
}

fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
