//! A series as a dataset and as a chart. Making them takes nearly all of a call's time, so each series is made once.

use std::time::Duration;

use datasets::Dataset;
use jiff::Timestamp;
use serde_json::json;
use toolkit::{List, Session, ToolError};
use upstream::Fetched;

use crate::Crypto;
use crate::chart::Chart;
use crate::series::{Point, Summary};

/// No provider's series is cached for longer.
const LIFETIME: Duration = Duration::from_hours(1);

pub struct Exhibits {
    pub dataset: Dataset,
    /// `None` for a single point.
    pub png: Option<Vec<u8>>,
}

/// What they are made of.
pub struct Material {
    pub table: &'static str,
    pub chart: Chart,
    pub points: Vec<Point>,
    pub summary: Summary,
}

impl Material {
    pub async fn exhibits(
        self,
        crypto: &Crypto,
        session: &Session,
        save_as: Option<&str>,
    ) -> Result<Exhibits, ToolError> {
        // Only a name that was made from the rows is sure to stand for the same rows later.
        if save_as.is_some() {
            return self.make(crypto, session, save_as).await;
        }
        let name = ["exhibits", &self.digest(session)];
        if let Some(made) = recall(crypto, session, &name).await {
            return Ok(made);
        }
        let made = self.make(crypto, session, None).await?;
        let bytes = [made.dataset.name.as_bytes(), b"\n", made.png.as_deref().unwrap_or_default()].concat();
        let memo = Fetched { value: bytes.into(), retrieved_at: Timestamp::now() };
        crypto.upstream.remember(session, &name, memo, LIFETIME).await;
        Ok(made)
    }

    /// A dataset records its call, so the arguments count too.
    fn digest(&self, session: &Session) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(json!([session.arguments(), self.chart.title, self.chart.provider]).to_string().as_bytes());
        for Point { time, value } in &self.points {
            hasher.update(&time.as_second().to_le_bytes()).update(&value.to_le_bytes());
        }
        hasher.finalize().to_string()
    }

    async fn make(self, crypto: &Crypto, session: &Session, save_as: Option<&str>) -> Result<Exhibits, ToolError> {
        let Self { table, chart, points, summary } = self;
        let rows = points.iter().map(|point| json!({"time": point.time, table: point.value})).collect();
        let save = crypto.datasets.save_lists(session, vec![List::new(table, rows)], save_as);
        let draw = move || (points.len() > 1).then(|| chart.png(&points, &summary).map_err(ToolError::internal));
        let (dataset, png) = futures::join!(save, session.blocking(draw));
        Ok(Exhibits { dataset: dataset?, png: png?.transpose()? })
    }
}

/// `None` also if the dataset has been deleted since.
async fn recall(crypto: &Crypto, session: &Session, name: &[&str]) -> Option<Exhibits> {
    let memo = crypto.upstream.recall(session, name).await?.value;
    let mut parts = memo.splitn(2, |byte| *byte == b'\n');
    let (dataset, png) = (str::from_utf8(parts.next()?).ok()?, parts.next()?);
    let about = crypto.datasets.about(session, dataset).await.ok()?;
    Some(Exhibits { dataset: Dataset::from(&about), png: (!png.is_empty()).then(|| png.to_vec()) })
}
