//! Finding things in DeFiLlama's lists, and joining them to coins: by CoinGecko id or address, never by ticker.

use jiff::Timestamp;
use toolkit::{Session, ToolError};

use super::Token;
use crate::Crypto;
use crate::address::Address;
use crate::figures::descending;
use crate::gecko::directory::Listing;
use crate::llama::chains::Chain;
use crate::llama::family::Family;
use crate::llama::protocols::{Catalogue, Protocol};
use crate::llama::subject::Subject;
use crate::memo::Shared;
use crate::names::{could_mean, same_chain, same_name, same_ticker, without_generic_ending};

/// How many protocols of the same name or ticker are asked whether a coin is theirs.
const MOST_NAMESAKES: usize = 3;

/// A subject, and what it was matched by.
pub type Match = (Subject, &'static str);

pub struct Lists {
    pub catalogue: Shared<Catalogue>,
    pub chains: Shared<Vec<Chain>>,
}

impl Crypto {
    pub(crate) async fn lists(&self, session: &Session) -> Result<Lists, ToolError> {
        let (catalogue, chains) = futures::join!(self.llama.catalogue(session), self.llama.chains(session));
        Ok(Lists { catalogue: catalogue?, chains: chains? })
    }

    /// Everything that belongs to a coin, the best match first. A bridge that holds the coin is no match.
    pub(crate) async fn joined(
        &self,
        session: &Session,
        lists: &Lists,
        coin: &Listing,
    ) -> Result<Vec<Match>, ToolError> {
        let id = coin.id.as_str();
        let (namesakes, by_address): (Vec<_>, Vec<_>) =
            lists.with_address_of(coin).into_iter().partition(|(it, _)| same_name(it.name(), coin.name.as_str()));
        let mut own = [lists.protocols_of(id), namesakes].concat();
        let mut unlinked = if own.is_empty() && by_address.is_empty() { lists.namesakes(coin) } else { Vec::new() };
        unlinked.truncate(MOST_NAMESAKES);
        for (subject, _) in unlinked.iter().filter(|(it, _)| it.family().is_some_and(|it| it.parent_id.is_some())) {
            if self.llama.gecko_id(session, subject).await?.is_some_and(|stated| stated == id) {
                own.push((subject.clone(), "CoinGecko id"));
            }
        }
        // A chain's coin may also be the token of a protocol, as HYPE and CRO are. It stands for the larger.
        own.extend(lists.chains("CoinGecko id", |chain| chain.gecko_id.as_str() == id));
        let all = [by_size(own), by_address].concat();
        if let ([], [(namesake, _), ..]) = (&all[..], &unlinked[..]) {
            let other = namesake.id();
            session.suggest(format!(
                "DeFiLlama does not link {other} to the coin {id}; defillama_data shows it by its id"
            ));
        }
        Ok(all)
    }
}

/// Protocols list other people's tokens too, so an address counts only with its ticker.
fn has_token(member: &Protocol, coin: &Listing) -> bool {
    same_ticker(member.symbol.as_str(), coin.symbol.as_str())
        && member.address().is_some_and(|it| coin.has_contract(it))
}

fn by_size(mut matches: Vec<Match>) -> Vec<Match> {
    matches.sort_by(|(a, _), (b, _)| descending(a.listed_tvl(), b.listed_tvl()));
    matches
}

impl Lists {
    pub fn listed_at(&self, subject: &Subject) -> Timestamp {
        if subject.family().is_some() { self.catalogue.retrieved_at } else { self.chains.retrieved_at }
    }

    fn families(&self, how: &'static str, test: impl Fn(&Family) -> bool) -> Vec<Match> {
        let families = self.catalogue.value.families.iter().filter(|family| test(family));
        by_size(families.map(|family| (Subject::Protocol(family.clone()), how)).collect())
    }

    fn members(&self, how: &'static str, test: impl Fn(&Protocol) -> bool) -> Vec<Match> {
        let members = self.catalogue.value.families.iter().flat_map(|family| &family.members);
        members.filter(|member| test(member)).map(|member| (Subject::Protocol(Family::of_one(member)), how)).collect()
    }

    fn chains(&self, how: &'static str, test: impl Fn(&Chain) -> bool) -> Vec<Match> {
        self.chains.value.iter().filter(|chain| test(chain)).map(|chain| (Subject::Chain(chain.clone()), how)).collect()
    }

    /// What carries a CoinGecko id. Where siblings have tokens of their own, a token stands for its child alone.
    fn protocols_of(&self, id: &str) -> Vec<Match> {
        let carries = |member: &Protocol| member.gecko_id.as_str() == id;
        let mut found = self.families("CoinGecko id", |it| !it.is_holder() && it.members.iter().any(|it| carries(it)));
        for (subject, _) in &mut found {
            let shared = subject.family().filter(|family| family.gecko_ids().len() > 1);
            if let Some(own) = shared.and_then(|family| family.members.iter().find(|member| carries(member))) {
                *subject = Subject::Protocol(Family::of_one(own));
            }
        }
        found
    }

    fn with_address_of(&self, coin: &Listing) -> Vec<Match> {
        self.families("contract address", |family| {
            !family.is_holder()
                && family.members.iter().any(|member| has_token(member, coin))
                && !family.gecko_ids().contains(coin.id.as_str())
        })
    }

    /// Protocols that name no coin, but have this one's name or ticker.
    fn namesakes(&self, coin: &Listing) -> Vec<Match> {
        let name = without_generic_ending(coin.name.as_str());
        self.families("name", |family| {
            let has_ticker = family.first(|it| &it.symbol).is_some_and(|it| same_ticker(it, coin.symbol.as_str()));
            let has_name = same_name(without_generic_ending(&family.name), name) || family.slug == coin.id.as_str();
            (has_ticker || has_name) && !family.is_holder() && family.gecko_ids().is_empty()
        })
    }

    /// The best kind of match that an id, slug, address or name has. A ticker alone finds nothing here.
    pub fn named(&self, token: &Token) -> Vec<Match> {
        let Some(text) = token.id().or(token.name()) else { return Vec::new() };
        if let Some(chain) = text.strip_prefix("chain#") {
            return self.chains("chain", |it| same_chain(it.name.as_str(), chain));
        }
        let id = token.id().unwrap_or_default();
        let is_named = |family: &Family| same_name(&family.name, text) || same_name(&family.slug, text);
        let at_address = |family: &Family| {
            let has = |given: Address<'_>| family.members.iter().filter_map(|it| it.address()).any(|it| given.is(it));
            !family.is_holder() && Address::typed(id).is_some_and(has)
        };
        let is_live = |family: &Family| !family.is_holder() && family.sum().is_some_and(|usd| usd > 0.0);
        let kinds: [&dyn Fn() -> Vec<Match>; 9] = [
            &|| self.families("slug", |family| family.slug == id && is_live(family)),
            &|| self.chains("chain name", |chain| same_chain(chain.name.as_str(), text)),
            &|| self.families("slug", |family| family.slug == id),
            &|| self.members("slug", |member| member.slug.as_str() == id),
            &|| self.families("contract address", at_address),
            &|| token.id().map(|id| self.protocols_of(id)).unwrap_or_default(),
            &|| self.families("name", is_named),
            &|| self.members("name", |member| same_name(member.name.as_str(), text)),
            &|| self.chains("CoinGecko id", |chain| !id.is_empty() && chain.gecko_id.as_str() == id),
        ];
        let mut found = kinds.into_iter().map(|kind| kind()).find(|found| !found.is_empty()).unwrap_or_default();
        // A name that is both a chain's and a working protocol's, such as Hyperliquid, means the protocol.
        if matches!(found[..], [(Subject::Chain(_), "chain name")]) {
            let protocols = self.families("name", |family| is_named(family) && is_live(family));
            found = if protocols.is_empty() { found } else { protocols };
        }
        found
    }

    /// Binance is an old name of a chain, and the name of an exchange.
    pub fn exchanges_named(&self, token: &Token) -> Vec<Match> {
        let name = token.id().or(token.name()).unwrap_or_default();
        self.families("name", |it| it.first(|member| &member.category) == Some("CEX") && could_mean(name, &it.name))
    }

    /// Whatever has the ticker, or nearly the name. These are for a person to choose from.
    pub fn near(&self, token: &Token) -> Vec<Match> {
        let texts = [token.id(), token.name(), token.ticker()];
        let is_near = |name: &str, ticker: Option<&str>| {
            texts.iter().flatten().any(|text| {
                same_ticker(ticker.unwrap_or_default(), text) || could_mean(text, without_generic_ending(name))
            })
        };
        let chains = self.chains("ticker", |chain| is_near(chain.name.as_str(), chain.symbol.0.as_deref()));
        [chains, self.families("ticker", |family| is_near(&family.name, family.first(|it| &it.symbol)))].concat()
    }
}

/// The coin that a protocol or chain says is its own.
pub fn coin_of<'a>(subject: &Subject, lists: &Lists, coins: &'a [Listing]) -> Option<&'a Listing> {
    let with_id = |id: &str| coins.iter().find(|coin| coin.id.as_str() == id);
    let family = match subject {
        Subject::Chain(chain) => return with_id(chain.gecko_id.0.as_deref()?),
        Subject::Protocol(family) => family,
    };
    let parent = &family.members[0].parent_protocol.0;
    let whole = lists.catalogue.value.families.iter().find(|whole| parent.is_some() && whole.parent_id == *parent);
    [Some(family), whole].into_iter().flatten().find_map(|family| match Vec::from_iter(family.gecko_ids())[..] {
        [only] => with_id(only),
        [] => family.members.iter().find_map(|member| coins.iter().find(|coin| has_token(member, coin))),
        _ => None,
    })
}
