//! `crypto_history`.

mod exhibits;
mod range;

use std::sync::Arc;

use datasets::Dataset;
use jiff::{SignedDuration, Timestamp};
use model::{Flag, Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Content, Keep, Session, ToolError};

use self::exhibits::{Exhibits, Material};
use self::range::Range;
use crate::chart::Chart;
use crate::figures::{DAY, amount};
use crate::gecko::chart::FREE_DAYS;
use crate::gecko::refusal::RANGE_TOO_LONG;
use crate::llama::subject::Subject;
use crate::resolve::{Identity, Resolved, Token};
use crate::series::{self, Point, Summary};
use crate::{Crypto, gecko, llama, names};

/// A series that starts or ends this far inside the range is said to be shorter.
const NOTABLE_GAP: SignedDuration = SignedDuration::from_hours(3 * 24);

/// Price or TVL over time: change, peak, drawdown, a chart, the series as a dataset. tvl with no token is all DeFi.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// What to chart
    kind: Kind,
    #[serde(flatten)]
    token: Token,
    /// Default 90
    #[schemars(range(min = 1))]
    days: Option<u32>,
    /// YYYY-MM-DD
    from: Option<String>,
    /// YYYY-MM-DD
    to: Option<String>,
    /// Default usd
    currency: Option<String>,
    /// Dataset name
    save_as: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Price,
    Tvl,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    history: Option<History>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct History {
    measure: String,
    covers: Option<String>,
    #[serde(flatten)]
    summary: Summary,
    dataset: Dataset,
    source: Source,
    credit: Option<&'static str>,
    resource: Keep<Origin>,
}

struct Series {
    points: Vec<Point>,
    covers: Option<String>,
    source: Source,
    /// Whether the provider has already cut it to the range.
    is_cut: bool,
}

async fn prices(
    crypto: &Crypto,
    session: &Session,
    id: &str,
    currency: &str,
    range: &Range,
) -> Result<Series, ToolError> {
    let days = range.days_back();
    if days <= FREE_DAYS || currency != "usd" || crypto.gecko.is_pro().await {
        match crypto.gecko.prices(session, id, currency, days).await {
            Err(error) if error.code == RANGE_TOO_LONG && currency == "usd" => {}
            outcome => {
                let prices = outcome?;
                let source = gecko::coin_source(id, prices.retrieved_at);
                return Ok(Series { points: prices.value, covers: None, source, is_cut: range.last_days.is_some() });
            }
        }
    }
    let reason =
        format!("CoinGecko's history is limited to {FREE_DAYS} days, so all these prices are DeFiLlama's, daily");
    session.warn(ToolError::new("OTHER_SOURCE", reason));
    let prices = crypto.llama.prices(session, id, range.from, range.to).await?;

    let url = format!(
        "https://coins.llama.fi/chart/coingecko:{id}?start={}&span=500&period=1d",
        range.from.as_second() / DAY * DAY
    );
    Ok(Series {
        points: prices.value,
        covers: None,
        source: Source::new("DeFiLlama", url, prices.retrieved_at),
        is_cut: true,
    })
}

async fn tvl(crypto: &Crypto, session: &Session, subject: Option<&Subject>) -> Result<Series, ToolError> {
    let (mut points, retrieved_at) = match subject.and_then(Subject::family) {
        Some(family) => {
            let history = crypto.llama.history(session, family).await?;
            (llama::history::points(&history.value.tvl), history.retrieved_at)
        }
        None => {
            let history = crypto.llama.chain_history(session, subject.map(Subject::name)).await?;
            (history.value, history.retrieved_at)
        }
    };
    points.iter_mut().for_each(|point| point.value = amount(point.value));
    let source = subject.map_or_else(|| llama::source("chains", retrieved_at), |it| it.source(retrieved_at));
    Ok(Series { points, covers: subject.map(Subject::covers), source, is_cut: false })
}

fn dates(first: &Point, last: &Point) -> String {
    format!("{} to {}", first.time.strftime("%F"), last.time.strftime("%F"))
}

/// The points in the range, and their summary.
fn within(session: &Session, series: &mut Series, range: &Range) -> Result<(Vec<Point>, Summary), ToolError> {
    let mut points = series::tidy(std::mem::take(&mut series.points));
    let known = points.first().zip(points.last()).map(|(first, last)| format!("It has {}", dates(first, last)));
    points.retain(|point| series.is_cut || range.holds(point));
    let provider = &series.source.provider;
    let summary = series::summarise(&points).ok_or_else(|| {
        ToolError::new("NO_HISTORY", format!("{provider} has no figures in this range"))
            .context(known.unwrap_or_default())
    })?;
    if summary.start.time > range.from + NOTABLE_GAP || summary.end.time < range.to - NOTABLE_GAP {
        let message = format!("Of this range, {provider} has only {}", dates(&summary.start, &summary.end));
        session.warn(ToolError::new("SHORTER_RANGE", message));
    }
    Ok((points, summary))
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let range = Range::new(&input, Timestamp::now())?;
    let currency = gecko::currency(input.currency.as_deref());
    if let Some(name) = &input.save_as {
        crypto.datasets.check_name(session, name).await?;
    }
    let (identity, mut series) = match input.kind {
        Kind::Price => match crypto.coin(session, &input.token).await? {
            Resolved { chosen: None, identity } => return Ok(Output { identity, history: None }),
            Resolved { chosen: Some(coin), identity } => {
                (identity, prices(crypto, session, coin.id.as_str(), &currency, &range).await?)
            }
        },
        Kind::Tvl if currency != "usd" => return Err(ToolError::invalid("DeFiLlama gives TVL only in usd")),
        Kind::Tvl if input.token.is_blank() => {
            (Identity { name: Some("All DeFi".into()), ..Identity::default() }, tvl(crypto, session, None).await?)
        }
        Kind::Tvl => match crypto.subject(session, &input.token).await? {
            Resolved { chosen: None, identity } => return Ok(Output { identity, history: None }),
            Resolved { chosen: Some(located), identity } => {
                (identity, tvl(crypto, session, Some(&located.subject)).await?)
            }
        },
    };
    let (points, summary) = within(session, &mut series, &range)?;

    let is_price = input.kind == Kind::Price;
    let (table, word) = if is_price { ("price", "price") } else { ("tvl", "TVL") };
    let measure = format!("{word} in {}", currency.to_uppercase());
    let title = format!("{} {measure}", identity.title());
    let chart = Chart { title: title.clone(), provider: series.source.provider.clone(), is_price };
    let material = Material { table, chart, points, summary: summary.clone() };
    let Exhibits { dataset, png } = material.exhibits(crypto, session, input.save_as.as_deref()).await?;
    if let Some(png) = png {
        let stem =
            names::key(identity.id.as_deref().unwrap_or("defi")).replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let [from, to] = [summary.start, summary.end].map(|point| point.time.strftime("%Y%m%d").to_string());
        session.attach(Content::new("image/png", png).named(format!("{stem}-{table}-{from}-{to}.png")));
    }
    let Series { covers, source, .. } = series;
    let title = format!("{title}, {}", dates(&summary.start, &summary.end));
    let resource = Keep(Origin { flags: vec![Flag::Derived], ..Origin::new(source.clone(), title) });
    let credit = (source.provider == "CoinGecko").then_some(gecko::CREDIT);
    Ok(Output { identity, history: Some(History { measure, covers, summary, dataset, source, credit, resource }) })
}
