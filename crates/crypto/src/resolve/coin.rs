//! Resolving to a coin of CoinGecko's, in as few requests as can be.

use toolkit::{Session, ToolError};
use upstream::Fetched;

use super::contest::{CLEAR_LEAD, Contest, candidate};
use super::{NOT_FOUND, Resolved, Token, join, not_found};
use crate::Crypto;
use crate::address::Address;
use crate::gecko::directory::Listing;
use crate::gecko::markets::{Market, Markets, Purpose};

/// Paths under `/coins` that are no ids.
const RESERVED: [&str; 4] = ["list", "markets", "categories", "top_gainers_losers"];

pub struct Chosen {
    pub listing: Listing,
    /// Its figures, if they came with the choice: `Ok(None)` if CoinGecko left it out.
    pub market: Result<Option<Fetched<Market>>, ToolError>,
}

type Outcome = Result<Resolved<Chosen>, ToolError>;

fn unknown(token: &Token, near: &[Listing]) -> ToolError {
    let near: Vec<_> = near.iter().map(|coin| candidate(coin, &Markets::new())).collect();
    not_found(NOT_FOUND, format!("CoinGecko has no coin that is exactly {}", token.label()), &near)
}

impl Crypto {
    /// One coin. Warns if there are only candidates.
    pub(crate) async fn coin(&self, session: &Session, token: &Token) -> Result<Resolved<Listing>, ToolError> {
        token.check()?;
        let Resolved { chosen, identity } =
            self.coins(session, std::slice::from_ref(token), Purpose::Sizes).await.remove(0)?;
        identity.explain(session, token);
        Ok(Resolved { chosen: chosen.map(|chosen| chosen.listing), identity })
    }

    /// An outcome for each token. Those in the directory share one request for figures.
    pub(crate) async fn coins(&self, session: &Session, tokens: &[Token], purpose: Purpose) -> Vec<Outcome> {
        let directory = match self.gecko.directory(session).await {
            Ok(directory) => directory.value,
            // If only the directory is closed to us, ids and the search still work.
            Err(error) if error.code == "UPSTREAM_REFUSED" => Default::default(),
            Err(error) => return tokens.iter().map(|_| Err(error.clone())).collect(),
        };
        let mut contests = Vec::new();
        for token in tokens {
            contests.push(match token.check().map(|()| Contest::new(token, &directory)) {
                Ok(None) => self.by_protocol(session, token, &directory).await,
                known => known,
            });
        }
        let markets = self.figures_for(session, contests.iter().flatten().flatten(), purpose).await;
        let mut outcomes = Vec::new();
        for (token, contest) in tokens.iter().zip(contests) {
            outcomes.push(match contest {
                Ok(Some(contest)) => decide(session, contest, &markets),
                Ok(None) => self.beyond_directory(session, token, purpose).await,
                Err(error) => Err(error),
            });
        }
        outcomes
    }

    async fn figures_for<'a>(
        &self,
        session: &Session,
        contests: impl Iterator<Item = &'a Contest>,
        purpose: Purpose,
    ) -> Result<Markets, ToolError> {
        let wanted = contests.filter(|contest| purpose == Purpose::Quotes || contest.wants_sizes());
        let ids = wanted.flat_map(Contest::ids).collect();
        self.gecko.markets(session, ids, purpose).await
    }

    /// Tries it as a slug or name of DeFiLlama's, which costs none of CoinGecko's requests.
    async fn by_protocol(
        &self,
        session: &Session,
        token: &Token,
        coins: &[Listing],
    ) -> Result<Option<Contest>, ToolError> {
        if token.id().or(token.name()).is_none_or(|text| Address::typed(text).is_some()) || coins.is_empty() {
            return Ok(None);
        }
        let lists = match self.lists(session).await {
            Ok(lists) => lists,
            Err(error) => {
                session.warn(ToolError { context: format!("{} was not tried as a slug", token.label()), ..error });
                return Ok(None);
            }
        };
        let [(subject, _)] = &lists.named(token)[..] else { return Ok(None) };
        match (join::coin_of(subject, &lists, coins), subject.ticker()) {
            (Some(coin), _) => Ok(Some(Contest::settled(coin.clone(), "DeFiLlama's link to it", token))),
            (None, None) => Err(ToolError::new(NOT_FOUND, format!("DeFiLlama lists no token for {}", subject.name()))),
            (None, Some(_)) => Ok(None),
        }
    }

    /// The directory lacks coins that are newer than it, and those that no longer trade.
    async fn beyond_directory(&self, session: &Session, token: &Token, purpose: Purpose) -> Outcome {
        let text = token.id().or(token.name()).or(token.ticker()).unwrap_or_default();
        let is_id = |id: &&str| {
            id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_')) && !RESERVED.contains(id)
        };
        let contest = if let Some(address) = token.id().and_then(Address::typed) {
            let coin = self.gecko.coin_at(session, address).await?.ok_or_else(|| unknown(token, &[]))?;
            Contest::settled(coin.listing(), "contract address", token)
        } else {
            let by_id = match token.id().filter(is_id) {
                Some(id) => self.gecko.coin(session, id, false).await.map(|coin| vec![coin.value.listing()]),
                None => Err(unknown(token, &[])),
            };
            let coins = match by_id {
                Err(error) if error.code == NOT_FOUND => self.gecko.search(session, text).await?.value.coins.rows,
                found => found?,
            };
            Contest::new(token, &coins).ok_or_else(|| unknown(token, &coins))?
        };
        let markets = self.figures_for(session, std::iter::once(&contest), purpose).await;
        decide(session, contest, &markets)
    }
}

fn decide(session: &Session, contest: Contest, markets: &Result<Markets, ToolError>) -> Outcome {
    let none = Markets::new();
    let known = match markets {
        Err(error) if contest.needs_sizes() => return Err(error.clone()),
        markets => markets.as_ref().unwrap_or(&none),
    };
    let Resolved { chosen, identity } = contest.decide(known);
    let chosen = chosen.map(|listing| {
        let market = known.get(listing.id.as_str()).cloned();
        let own_size = market.as_ref().and_then(|market| market.value.size()).unwrap_or_default();
        let mut rivals = identity.rivals.iter().flatten();
        if let Some(larger) = rivals.find(|rival| rival.market_cap_usd.is_some_and(|cap| cap > own_size * CLEAR_LEAD)) {
            let message = format!("This is {}, not the far larger coin with the id {}", identity.title(), larger.id);
            session.warn(ToolError::new("LARGER_NAMESAKE", message));
        }
        Chosen { listing, market: markets.as_ref().map(|_| market).map_err(Clone::clone) }
    });
    Ok(Resolved { chosen, identity })
}
