//! Sourcebook's steps in every call: what is shown becomes a source, what does not fit becomes a dataset, and both
//! join the open research.

use datasets::Datasets;
use research::Workspace;
use serde_json::Value;
use toolkit::{Failure, Hooks, List, Record, Session, Success, ToolError, async_trait};
use upstream::Upstream;

use crate::app::App;

pub struct Keeper {
    upstream: Upstream,
    datasets: Datasets,
    workspace: Workspace,
}

impl Keeper {
    pub fn new(app: &App) -> Self {
        Self { upstream: app.upstream.clone(), datasets: app.datasets.clone(), workspace: app.workspace.clone() }
    }
}

#[async_trait]
impl Hooks for Keeper {
    async fn keep(&self, session: &Session, records: Vec<Record>) -> Result<Vec<String>, ToolError> {
        self.workspace.keep(session, records).await
    }

    async fn overflow(&self, session: &Session, lists: Vec<List>) -> Result<Option<Value>, ToolError> {
        let dataset = self.datasets.save_lists(session, lists, None).await?;
        serde_json::to_value(dataset).map(Some).map_err(ToolError::internal)
    }

    async fn save(&self, session: &Session, name: &str, lists: Vec<List>) -> Result<Value, ToolError> {
        serde_json::to_value(self.datasets.save_lists(session, lists, Some(name)).await?).map_err(ToolError::internal)
    }

    async fn column(&self, session: &Session, reference: &str) -> Result<Option<Vec<Value>>, ToolError> {
        self.datasets.column(session, reference).await.map(Some)
    }

    async fn finished(&self, session: &Session, outcome: Result<&Success, &Failure>) -> Result<(), ToolError> {
        self.upstream.call_ended(session, outcome).await;
        self.workspace.call_ended(session, outcome).await
    }
}
