//! `coingecko_data`.

use std::sync::Arc;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};
use upstream::Fetched;

use crate::gecko::coin::{self, Coin};
use crate::gecko::markets::Quote;
use crate::loose::{List, Text};
use crate::resolve::{Identity, Resolved, Token};
use crate::{Crypto, gecko};

/// A coin's price, cap, diluted value, volume, changes, highs, lows, supply, contracts, links and notices.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    token: Token,
    /// Default usd
    currency: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    profile: Option<Profile>,
    credit: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Profile {
    notices: Option<Vec<String>>,
    currency: String,
    #[serde(flatten)]
    quote: Quote,
    contracts: Vec<Contract>,
    categories: Vec<String>,
    links: Option<Links>,
    /// The first paragraph of the description.
    about: Option<String>,
    source: Source,
    resource: Keep<Origin>,
}

#[derive(Serialize, JsonSchema)]
struct Contract {
    chain: Option<String>,
    address: String,
}

#[derive(Serialize, JsonSchema)]
struct Links {
    website: Option<String>,
    whitepaper: Option<String>,
    explorer: Option<String>,
    forum: Option<String>,
    code: Option<String>,
    twitter: Option<String>,
}

fn links(links: &coin::Links) -> Links {
    let first = |list: &List<Text>| list.texts().next().map(str::to_owned);
    Links {
        website: first(&links.homepage),
        whitepaper: links.whitepaper.get(),
        explorer: first(&links.blockchain_site),
        forum: first(&links.official_forum_url),
        code: links.repos_url.0.iter().find_map(|(_, repositories)| first(repositories)),
        twitter: links.twitter_screen_name.0.as_ref().map(|name| format!("https://x.com/{name}")),
    }
}

/// Many descriptions open with a heading such as "What is Akash Network?".
fn first_paragraph(description: &str) -> Option<String> {
    let mut paragraphs = description.lines().map(str::trim);
    paragraphs.find(|text| !text.is_empty() && !text.ends_with('?')).map(str::to_owned)
}

fn check_currency(coin: &Coin, currency: &str) -> Result<(), ToolError> {
    let known = coin.currencies();
    if known.is_empty() || known.contains(&currency) {
        return Ok(());
    }
    Err(ToolError::new("UNKNOWN_CURRENCY", format!("CoinGecko does not quote in {currency}"))
        .context(format!("It has {}", known.join(", "))))
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let Resolved { chosen, identity } = crypto.coin(session, &input.token).await?;
    let Some(listing) = chosen else { return Ok(Output { identity, profile: None, credit: gecko::CREDIT }) };
    let Fetched { value: coin, retrieved_at } = crypto.gecko.coin(session, listing.id.as_str(), false).await?;
    let currency = gecko::currency(input.currency.as_deref());
    check_currency(&coin, &currency)?;

    let quote = coin.market(&currency).quote();
    if quote.price.is_none() {
        session.warn(ToolError::new("NO_PRICE", "CoinGecko has no price for it, as after a token migration"));
    }
    if let Some(age) = quote.staleness(retrieved_at) {
        session.warn(ToolError::new("STALE_DATA", age));
    }
    let source = gecko::coin_source(listing.id.as_str(), retrieved_at);
    let contract = |it: crate::address::Address<'_>| Contract {
        chain: it.chain.map(str::to_owned),
        address: it.address.to_owned(),
    };
    let profile = Profile {
        notices: Some(coin.notices()).filter(|notices| !notices.is_empty()),
        currency: currency.to_uppercase(),
        quote,
        contracts: coin.listing().contracts().map(contract).collect(),
        categories: coin.categories.texts().map(str::to_owned).collect(),
        links: coin.links.0.as_ref().map(links),
        about: coin.description().as_deref().and_then(first_paragraph),
        resource: Keep(Origin::new(source.clone(), format!("{} market data", identity.title()))),
        source,
    };
    Ok(Output { identity, profile: Some(profile), credit: gecko::CREDIT })
}
