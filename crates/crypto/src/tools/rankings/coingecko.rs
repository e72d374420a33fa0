//! CoinGecko's rankings.

use serde_json::json;
use toolkit::{Session, ToolError};

use super::{Entry, Ranking, one_of};
use crate::figures::{amount, short};
use crate::gecko::lists::{COINS_PER_PAGE, Category, Trend};
use crate::gecko::markets::Market;
use crate::group::{self, Status};
use crate::names::{same_name, slug};
use crate::{Crypto, gecko};

fn coin(market: &Market) -> Entry {
    let quote = market.quote();
    let row = json!({
        "id": market.id.0,
        "name": market.name.0,
        "ticker": market.symbol.0.as_deref().map(str::to_uppercase),
        "priceUsd": quote.price,
        "marketCapUsd": quote.market_cap,
        "dilutedUsd": quote.diluted_value,
        "volume24hUsd": quote.volume_24h,
        "change24hPct": quote.change_pct.day,
        "change7dPct": quote.change_pct.week,
        "change30dPct": quote.change_pct.month,
    });
    Entry::new(quote.market_cap, row)
}

async fn category_id(crypto: &Crypto, session: &Session, given: &str) -> Result<String, ToolError> {
    let all = crypto.gecko.categories(session).await?.value.rows;
    let named = all.iter().find(|it| same_name(it.name.as_str(), given)).and_then(|it| it.id.get());
    named.map_or_else(|| one_of("category", given, all.iter().map(|it| it.id.as_str()), same_name), Ok)
}

/// As many pages as `limit` needs, since the whole list would take 70 requests.
pub async fn coins(
    crypto: &Crypto,
    session: &Session,
    given: Option<&str>,
    limit: usize,
) -> Result<Ranking, ToolError> {
    let mut category = given.map(|given| slug(given.trim()));
    let mut page = crypto.gecko.top_coins(session, category.as_deref(), 1).await?;
    if page.value.rows.is_empty() {
        let empty = || ToolError::new("UPSTREAM_BAD_REPLY", "CoinGecko: the list of coins was empty");
        category = Some(category_id(crypto, session, given.ok_or_else(empty)?).await?);
        page = crypto.gecko.top_coins(session, category.as_deref(), 1).await?;
    }
    let source =
        gecko::source(&category.as_ref().map_or(String::new(), |id| format!("categories/{id}")), page.retrieved_at);
    let mut statuses = vec![Status::Ok; limit.div_ceil(COINS_PER_PAGE)];
    // A coin can move from one page to the next between two requests.
    let mut entries = indexmap::IndexMap::new();
    let mut number = 1;
    let has_more = loop {
        let is_full = page.value.rows.len() + page.value.skipped >= COINS_PER_PAGE;
        entries.extend(page.value.reported(session, "coins").iter().map(|market| (market.id.get(), coin(market))));
        if !is_full || number == statuses.len() {
            break is_full;
        }
        number += 1;
        match crypto.gecko.top_coins(session, category.as_deref(), number).await {
            Ok(next) => page = next,
            Err(error) => {
                statuses[number - 1..].fill(group::record(session, error));
                break true;
            }
        }
    };
    group::conclude(session, &statuses);
    let rest = if has_more { format!(", and all below the top {}", entries.len()) } else { String::new() };
    Ok(Ranking {
        left_out: Some(format!("Wrapped and staked tokens{rest}")),
        ..Ranking::new("market cap", entries.into_values(), source)
    })
}

pub async fn trending(crypto: &Crypto, session: &Session) -> Result<Ranking, ToolError> {
    let trending = crypto.gecko.trending(session).await?;
    let entry = |trend: Trend| {
        let figures = trend.data.0.unwrap_or_default();
        let row = json!({
            "id": trend.id.0,
            "name": trend.name.0,
            "ticker": trend.symbol.0,
            "priceUsd": figures.price.positive(),
            "marketCapUsd": figures.market_cap.positive(),
            "volume24hUsd": figures.total_volume.positive(),
            "change24hPct": figures.price_change_percentage_24h.at("usd").0.map(short),
        });
        Entry { score: None, ..Entry::new(figures.market_cap.positive(), row) }
    };
    let entries = trending.value.coins.reported(session, "coins").into_iter().filter_map(|it| it.item.0).map(entry);
    Ok(Ranking::new(
        "searches on CoinGecko",
        entries,
        gecko::source("highlights/trending-crypto", trending.retrieved_at),
    ))
}

pub async fn categories(crypto: &Crypto, session: &Session) -> Result<Ranking, ToolError> {
    let all = crypto.gecko.categories(session).await?;
    let entry = |category: Category| {
        let cap = category.market_cap.positive().map(amount);
        let row = json!({
            "id": category.id.0,
            "name": category.name.0,
            "marketCapUsd": cap,
            "change24hPct": category.market_cap_change_24h.0.map(short),
            "volume24hUsd": category.volume_24h.0.map(amount),
        });
        Entry::new(cap, row)
    };
    let entries = all.value.reported(session, "categories").into_iter().map(entry);
    Ok(Ranking::new("market cap", entries, gecko::source("categories", all.retrieved_at)))
}
