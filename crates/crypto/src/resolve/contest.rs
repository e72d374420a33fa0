//! Which coins answer to what was typed, and whether one of them clearly leads.

use super::{Candidate, Identity, Resolved, Status, Token};
use crate::address::Address;
use crate::figures::{amount, descending};
use crate::gecko::directory::Listing;
use crate::gecko::markets::Markets;
use crate::names::{could_mean, same_name, same_ticker, without_generic_ending};

/// A coin clearly leads if it is this many times the size of the next, and no smaller than [`SMALLEST_LEADER`].
pub const CLEAR_LEAD: f64 = 10.0;
const SMALLEST_LEADER: f64 = 1e6;
/// An id no longer than this is easily typed for a ticker: `uni` is not Uniswap.
const LONGEST_TICKER: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    /// There is one contender, whatever its size.
    Only,
    Largest,
    /// Size cannot settle it.
    Undecided(Status),
}

#[derive(Debug)]
pub struct Contest {
    rule: Rule,
    matched_by: &'static str,
    contenders: Vec<Listing>,
    /// Coins that answer to only a part of what was typed.
    others: Vec<Listing>,
    /// Those of them that have exactly the name given, when no contender has: Bitcoin, for "Bitcoin" with BCH.
    name_owners: Vec<String>,
    /// Whether the id that was typed may have been meant as another coin's ticker or name.
    may_be_misread: bool,
}

fn has_name(coin: &Listing, name: &str) -> bool {
    same_name(coin.name.as_str(), name) || same_name(coin.id.as_str(), name)
}

fn has_short_name(coin: &Listing, name: &str) -> bool {
    has_name(coin, name) || same_name(without_generic_ending(coin.name.as_str()), name)
}

fn agrees(coin: &Listing, token: &Token) -> bool {
    let is_called = |name| [&coin.name, &coin.id, &coin.symbol].iter().any(|known| could_mean(name, known.as_str()));
    token.allows_ticker(coin.symbol.as_str()) && token.name().is_none_or(is_called)
}

pub fn candidate(coin: &Listing, markets: &Markets) -> Candidate {
    let cap = markets.get(coin.id.as_str()).and_then(|market| market.value.market_cap.positive());
    let (id, name) = (coin.id.as_str().to_owned(), coin.name.get());
    Candidate { id, name, ticker: coin.ticker(), market_cap_usd: cap.map(amount), covers: None }
}

impl Contest {
    /// A coin that was found some other way.
    pub fn settled(coin: Listing, matched_by: &'static str, token: &Token) -> Self {
        let rule =
            if token.allows_ticker(coin.symbol.as_str()) { Rule::Only } else { Rule::Undecided(Status::Mismatch) };
        let (others, name_owners) = Default::default();
        Self { rule, matched_by, contenders: vec![coin], others, name_owners, may_be_misread: false }
    }

    /// `None` if no coin answers to it.
    pub fn new(token: &Token, coins: &[Listing]) -> Option<Self> {
        let all = |test: &dyn Fn(&Listing) -> bool| coins.iter().filter(|coin| test(coin)).cloned().collect::<Vec<_>>();
        let answers_to = |coin: &Listing, text| same_ticker(coin.symbol.as_str(), text) || has_short_name(coin, text);
        let exact = token.id().and_then(|id| coins.iter().find(|coin| coin.id.as_str() == id));
        let address = token.id().filter(|_| exact.is_none()).and_then(Address::typed);
        let (matched_by, matches) = match (token.id(), address, token.name(), token.ticker()) {
            (_, Some(address), ..) => ("contract address", all(&|coin| coin.has_contract(address))),
            (Some(id), ..) => (
                if exact.is_some() { "id" } else { "name or ticker" },
                all(&|coin| answers_to(coin, id) || coin.id.as_str() == id),
            ),
            (None, _, Some(_), Some(ticker)) => {
                ("name and ticker", all(&|coin| same_ticker(coin.symbol.as_str(), ticker)))
            }
            (None, _, None, Some(ticker)) => ("ticker", all(&|coin| same_ticker(coin.symbol.as_str(), ticker))),
            (None, _, name, None) => ("name", all(&|coin| name.is_some_and(|name| has_short_name(coin, name)))),
        };
        let named = token.name().map(|name| all(&|coin| has_name(coin, name))).unwrap_or_default();
        if matches.is_empty() && (named.is_empty() || token.id().is_some()) {
            return None;
        }
        let is_meant = |coin: &Listing| exact.is_none_or(|exact| exact.id.0 == coin.id.0) && agrees(coin, token);
        let (contenders, mut others): (Vec<_>, Vec<_>) = matches.into_iter().partition(is_meant);
        let is_among = |coin: &Listing, coins: &[Listing]| coins.iter().any(|known| known.id.0 == coin.id.0);
        let lacks_name = token.id().is_none() && !named.iter().any(|coin| is_among(coin, &contenders));
        let name_owners: Vec<_> = named.iter().filter(|_| lacks_name).map(|coin| coin.id.as_str().to_owned()).collect();
        let unlisted: Vec<_> =
            named.into_iter().filter(|it| !is_among(it, &contenders) && !is_among(it, &others)).collect();
        others.extend(unlisted);

        let texts = [token.id(), token.name(), token.ticker()];
        let is_exact = |coin: &Listing| {
            texts.iter().flatten().any(|text| has_name(coin, text) || same_ticker(coin.symbol.as_str(), text))
        };
        let rule = match contenders.as_slice() {
            [] => Rule::Undecided(Status::Mismatch),
            [only] if exact.is_some() || address.is_some() || (is_exact(only) && name_owners.is_empty()) => Rule::Only,
            _ if address.is_some() => Rule::Undecided(Status::Ambiguous),
            _ => Rule::Largest,
        };
        let may_be_misread = exact
            .map(|coin| coin.id.as_str())
            .is_some_and(|id| others.iter().any(|other| id.len() <= LONGEST_TICKER || has_short_name(other, id)));
        Some(Self { rule, matched_by, contenders, others, name_owners, may_be_misread })
    }

    /// Whether there is no answer without market caps.
    pub fn needs_sizes(&self) -> bool {
        self.rule == Rule::Largest
    }

    /// Whether market caps are worth a request.
    pub fn wants_sizes(&self) -> bool {
        self.rule != Rule::Only || self.may_be_misread
    }

    /// The coins whose figures are of use.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let others = self.others.iter().filter(|_| self.wants_sizes());
        self.contenders.iter().chain(others).map(|coin| coin.id.as_str())
    }

    pub fn decide(mut self, markets: &Markets) -> Resolved<Listing> {
        let size_of = |id: &str| markets.get(id).and_then(|market| market.value.size());
        let size = |coin: &Listing| size_of(coin.id.as_str());
        self.contenders.sort_by(|a, b| descending(size(a), size(b)));
        self.others.sort_by(|a, b| descending(size(a), size(b)));
        let leads = |sizes: &mut dyn Iterator<Item = Option<f64>>| {
            let needed = sizes.flatten().fold(SMALLEST_LEADER, |needed, size| needed.max(size * CLEAR_LEAD));
            // A diluted value can be any number for a coin that nobody holds, so it blocks a lead but makes none.
            let leader = self.contenders.first().and_then(|coin| markets.get(coin.id.as_str()));
            leader.and_then(|market| market.value.market_cap.positive()).is_some_and(|cap| cap >= needed)
        };
        let status = match self.rule {
            Rule::Undecided(status) => status,
            Rule::Only => Status::Found,
            Rule::Largest
                if !self.name_owners.is_empty() && !leads(&mut self.name_owners.iter().map(|id| size_of(id))) =>
            {
                Status::Mismatch
            }
            Rule::Largest if leads(&mut self.contenders.iter().skip(1).map(size)) => Status::Found,
            Rule::Largest => Status::Ambiguous,
        };
        let mut all: Vec<_> = self.contenders.iter().chain(&self.others).map(|coin| candidate(coin, markets)).collect();
        if status != Status::Found {
            return Resolved::undecided(status, all);
        }
        let reason = if self.contenders.len() > 1 { ", and by far the largest" } else { "" };
        let identity = Identity::found(all.remove(0), format!("{}{reason}", self.matched_by), all);
        Resolved { chosen: self.contenders.into_iter().next(), identity }
    }
}
