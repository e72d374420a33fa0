//! The research workspace: plans, findings whose quotes are checked against saved sources, and cited reports.
//!
//! A [`Workspace`] is the state of the [`tools`] and [`resources`]. An application also calls its
//! [`keep`](Workspace::keep) and [`call_ended`](Workspace::call_ended) from its hooks, so that what any tool reads
//! joins the open research. The web is reached only through the tools `search` and `fetch_content`.
//!
//! ```
//! use serde_json::json;
//! use sourcebook_research::{Workspace, tools};
//! use toolkit::{Call, Options, Registry};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let workspace = Workspace::new(store::Store::in_folder(folder.path()), None);
//! let mut registry = Registry::new(Options::new("notes", "1.0.0"));
//! tools(&workspace).into_iter().try_for_each(|tool| registry.add(tool))?;
//! let registry = std::sync::Arc::new(registry);
//!
//! registry.call("create_research_plan", json!({"topic": "Tides", "sections": ["Causes"]}), Call::default()).await?;
//! let done = registry.call("update_status", json!({"section": "causes", "status": "completed"}), Call::default());
//! assert_eq!(done.await?.data["researchStatus"], "completed");
//! # Ok(())
//! # }
//! ```

mod current;
mod plan;
mod prompts;
mod report;
mod resources;
mod text;
mod tools;
mod tracking;

use std::sync::{Arc, Mutex};

use datasets::Datasets;
pub use plan::Overview;
pub use prompts::prompts;
pub use report::Format;
pub use resources::{resources, source_resource};
use store::Store;
use store::research::Researches;
use toolkit::{Session, ToolError};
pub use tools::tools;

/// The researches of every subject. Each method takes the session, and sees only its caller's. Clones share it.
#[derive(Clone)]
pub struct Workspace {
    store: Store,
    datasets: Datasets,
    upstream_base: Option<String>,
    /// The researches that this process's client on stdio has created or named. All else is in the store.
    named: Arc<Mutex<Vec<String>>>,
}

impl Workspace {
    /// `upstream_base` is the gateway or simulator that requests go through, which sources record.
    pub fn new(store: Store, upstream_base: Option<String>) -> Self {
        Self { datasets: Datasets::new(store.clone()), store, upstream_base, named: Arc::default() }
    }

    /// Every research, the last used first.
    pub async fn overviews(&self, session: &Session) -> Result<Vec<Overview>, ToolError> {
        Ok(self.researches(session).list(u32::MAX).await?.iter().map(Overview::from).collect())
    }

    /// The report of a research.
    pub async fn render(&self, session: &Session, id: &str, format: Format) -> Result<String, ToolError> {
        let report = self.report(session, &current::tidy_id(id)).await?;
        session.blocking(move || report.render(format)).await?
    }

    /// Deletes a research for good.
    pub async fn delete(&self, session: &Session, id: &str) -> Result<(), ToolError> {
        let id = current::tidy_id(id);
        self.found(session, &id, self.researches(session).delete(&id).await?).await
    }

    fn researches(&self, session: &Session) -> Researches<'_> {
        self.store.researches(&session.caller().subject)
    }
}
