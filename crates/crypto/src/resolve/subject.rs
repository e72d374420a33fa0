//! Resolving to a protocol or chain of DeFiLlama's. CoinGecko is asked only about what DeFiLlama cannot settle.

use jiff::Timestamp;
use toolkit::{Session, ToolError};

use super::join::{Lists, Match};
use super::{Candidate, Identity, NOT_FOUND, Resolved, Status, Token, not_found};
use crate::Crypto;
use crate::gecko::markets::Purpose;
use crate::llama::subject::Subject;
use crate::names::{could_mean, same_name, same_ticker};

pub struct Located {
    pub subject: Subject,
    /// When DeFiLlama sent the list that it is from.
    pub listed_at: Timestamp,
}

fn candidates(matches: &[Match]) -> Vec<Candidate> {
    let candidate = |(subject, _): &Match| Candidate {
        id: subject.id(),
        name: Some(subject.name().to_owned()),
        ticker: subject.ticker().map(str::to_owned),
        market_cap_usd: None,
        covers: Some(subject.covers()),
    };
    matches.iter().map(candidate).collect()
}

impl Lists {
    /// Chooses the first of `matches`; the rest are its rivals.
    pub fn first_of(&self, matches: Vec<Match>) -> Option<Resolved<Located>> {
        let mut all = candidates(&matches);
        let (subject, how) = matches.into_iter().next()?;
        let identity = Identity::found(all.remove(0), how, all);
        Some(Resolved { chosen: Some(Located { listed_at: self.listed_at(&subject), subject }), identity })
    }

    /// What DeFiLlama's lists say by themselves, if anything.
    pub fn resolve(&self, token: &Token) -> Option<Resolved<Located>> {
        let mut named = self.named(token);
        let own_name = token.ticker().filter(|_| token.id().or(token.name()).is_none());
        if let Some(ticker) = own_name {
            named = self.near(token);
            named.retain(|(subject, _)| same_name(subject.name(), ticker));
        }
        // "FARM" may be one protocol's name, but as others' ticker it is for CoinGecko to settle.
        if let [(subject, "name" | "ticker")] = &named[..]
            && let Some(text) = token.id().or(own_name)
            && self.near(token).iter().any(|(other, _)| {
                other.id() != subject.id() && other.ticker().is_some_and(|ticker| same_ticker(ticker, text))
            })
        {
            return None;
        }
        let agrees = |(subject, _): &Match| {
            let name = token.name().filter(|_| token.id().is_some());
            token.allows_ticker(subject.ticker().unwrap_or_default())
                && name.is_none_or(|it| could_mean(it, subject.name()))
        };
        match named.iter().filter(|it| agrees(it)).cloned().collect::<Vec<_>>() {
            _ if named.is_empty() => None,
            agreeing if agreeing.is_empty() => {
                let others =
                    self.near(token).into_iter().filter(|(it, _)| named.iter().all(|(own, _)| own.id() != it.id()));
                let others: Vec<_> = others.collect();
                Some(Resolved::undecided(Status::Mismatch, candidates(&[named, others].concat())))
            }
            mut agreeing if agreeing.len() == 1 => {
                agreeing.extend(match &agreeing[0].0 {
                    Subject::Protocol(family) => self.named(&Token::of(&format!("chain#{}", family.slug))),
                    Subject::Chain(_) => self.exchanges_named(token),
                });
                self.first_of(agreeing)
            }
            several => Some(Resolved::undecided(Status::Ambiguous, candidates(&several))),
        }
    }

    /// For when CoinGecko cannot say which token a ticker means.
    pub fn unconfirmed(&self, token: &Token) -> Option<Resolved<Located>> {
        let near = self.near(token);
        (!near.is_empty()).then(|| Resolved::undecided(Status::Ambiguous, candidates(&near)))
    }
}

impl Crypto {
    /// One protocol or chain. Warns if there are only candidates.
    pub(crate) async fn subject(&self, session: &Session, token: &Token) -> Result<Resolved<Located>, ToolError> {
        token.check()?;
        let lists = self.lists(session).await?;
        let resolved = match lists.resolve(token) {
            Some(direct) if direct.identity.status != Status::Mismatch => direct,
            // DeFiLlama may lack the ticker, or have an old one.
            Some(mismatch) => {
                self.by_coin(session, token, &lists).await.ok().filter(|it| it.chosen.is_some()).unwrap_or(mismatch)
            }
            None => self.by_coin(session, token, &lists).await?,
        };
        resolved.identity.explain(session, token);
        Ok(resolved)
    }

    async fn by_coin(&self, session: &Session, token: &Token, lists: &Lists) -> Result<Resolved<Located>, ToolError> {
        let miss = |code, message| not_found(code, message, &candidates(&lists.near(token)));
        let coin = match self.coins(session, std::slice::from_ref(token), Purpose::Sizes).await.remove(0) {
            Ok(coin) => coin,
            Err(error) if error.code == NOT_FOUND => {
                return Err(miss(
                    "PROTOCOL_NOT_FOUND",
                    format!("DeFiLlama has nothing that is exactly {}", token.label()),
                ));
            }
            Err(error) => {
                let unconfirmed = lists.unconfirmed(token).ok_or_else(|| error.clone())?;
                session.error(error);
                return Ok(unconfirmed);
            }
        };
        let Some(chosen) = &coin.chosen else { return Ok(Resolved { chosen: None, identity: coin.identity }) };
        let untracked =
            || miss("NOT_TRACKED", format!("DeFiLlama links no protocol or chain to {}", coin.identity.title()));
        let mut joined = lists.first_of(self.joined(session, lists, &chosen.listing).await?).ok_or_else(untracked)?;
        let (identity, by_coin) = (&mut joined.identity, coin.identity.matched_by.as_deref().unwrap_or_default());
        let join = identity.matched_by.take().unwrap_or_default();
        identity.matched_by = Some(format!("{join} of {}, which matched by {by_coin}", coin.identity.title()));
        identity.rivals =
            [identity.rivals.take(), coin.identity.rivals].into_iter().flatten().reduce(|a, b| [a, b].concat());
        identity.more = [identity.more, coin.identity.more].into_iter().flatten().reduce(|a, b| a + b);
        Ok(joined)
    }
}
