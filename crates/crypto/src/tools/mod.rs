//! One module for each tool.

pub mod coingecko_data;
pub mod coingecko_search;
pub mod coingecko_tickers;
pub mod defillama_data;
pub mod defillama_search;
pub mod dossier;
pub mod history;
pub mod rankings;

use datasets::Dataset;
use serde_json::Value;
use toolkit::{Session, ToolError};

use crate::Crypto;

impl Crypto {
    /// Saves rows as a dataset of one table.
    async fn save(
        &self,
        session: &Session,
        table: &'static str,
        rows: Vec<Value>,
        save_as: Option<&str>,
    ) -> Result<Dataset, ToolError> {
        let datasets = self.datasets.clone();
        let write = move || {
            let mut writer = datasets.writer()?;
            writer.append(table, &rows).map(|()| writer)
        };
        self.datasets.save(session, session.blocking(write).await??, save_as).await
    }
}
