//! Putting one token's dossier together from whatever each provider gives.

use model::{Flag, Origin, Source};
use toolkit::{Keep, Session, ToolError};
use upstream::Fetched;

use super::analysis::{self, Liquidity, Ratios};
use super::{Dossier, Figures, Link};
use crate::Crypto;
use crate::gecko::coin_source;
use crate::gecko::markets::{Purpose, Quote};
use crate::gecko::tickers::Ticker;
use crate::group::{self, Group};
use crate::llama::subject::{Current, Finding};
use crate::resolve::{Chosen, Identity, Lists, Located, NOT_FOUND, Resolved, Status, Token};

pub struct Work<'a> {
    pub crypto: &'a Crypto,
    pub session: &'a Session,
    pub lists: Result<Lists, ToolError>,
    pub purpose: Purpose,
}

struct Trading {
    market: Group<Quote>,
    notices: Vec<String>,
    tickers: Vec<Ticker>,
}

impl Trading {
    fn missing(status: group::Status) -> Self {
        Self { market: Group::without_figures(status), notices: Vec::new(), tickers: Vec::new() }
    }

    fn quoted(quote: Quote, source: Source) -> Self {
        let status = if quote.price.is_some() { group::Status::Ok } else { group::Status::NoPrice };
        Self { market: Group { status, figures: Some(quote), source: Some(source) }, ..Self::missing(status) }
    }
}

impl Work<'_> {
    pub async fn dossier(&self, token: &Token, coin: Result<Resolved<Chosen>, ToolError>) -> Dossier {
        let bare = |identity: Identity| {
            identity.explain(self.session, token);
            Dossier { input: token.label(), identity, figures: None }
        };
        if let Err(error) = token.check() {
            self.session.error(if token.is_blank() { ToolError::invalid("An item of ids is blank") } else { error });
            return bare(Identity { status: Status::Invalid, ..Identity::default() });
        }
        let lists = self.lists.as_ref().ok();
        let (identity, coin, link) = match coin {
            Ok(Resolved { chosen: None, identity }) => return bare(identity),
            Ok(Resolved { chosen: Some(coin), identity }) => {
                let link = self.link(&coin).await;
                (identity, Ok(coin), link)
            }
            Err(error) => match lists.and_then(|lists| lists.resolve(token)) {
                Some(link @ Resolved { chosen: Some(_), .. }) => (link.identity.clone(), Err(error), Ok(Some(link))),
                Some(undecided) => {
                    self.status_of(error);
                    return bare(undecided.identity);
                }
                None => return bare(Identity { status: self.unresolved(error), ..Identity::default() }),
            },
        };
        let is_joined = coin.is_ok();
        let absence = link.as_ref().err().map_or(group::Status::NotTracked, |error| self.status_of(error.clone()));
        let link = link.unwrap_or_default();
        let located = link.as_ref().and_then(|link| link.chosen.as_ref());
        let (trading, defi) = futures::join!(self.trading(coin), self.defi(located, absence));
        let listed = located.map(|it| it.subject.source(it.listed_at));
        let Some(source) = trading.market.source.clone().or(listed) else {
            return bare(Identity {
                status: self.without_any(token, [trading.market.status, defi.tvl.status]),
                ..identity
            });
        };

        let (quote, tvl) = (trading.market.figures.as_ref(), defi.tvl.figures.as_ref());
        let liquidity = quote.and_then(|quote| Liquidity::of(quote, &trading.tickers));
        let ratios =
            quote.and_then(|quote| Ratios::of(quote, tvl, defi.fees.figures.as_ref(), defi.revenue.figures.as_ref()));
        let notices = trading
            .notices
            .into_iter()
            .map(|notice| Finding { flag: "NOTICE", evidence: format!("CoinGecko: {notice}") });
        let mut flags: Vec<_> = notices.collect();
        flags.extend(
            quote.iter().flat_map(|quote| analysis::market_findings(quote, liquidity.as_ref(), source.retrieved_at)),
        );
        flags.extend(tvl.and_then(analysis::tvl_finding));
        flags.extend(located.iter().flat_map(|it| it.subject.findings()));

        let is_from_both = trading.market.source.is_some() && located.is_some();
        let providers = if is_from_both { "CoinGecko and DeFiLlama".to_owned() } else { source.provider.clone() };
        let origin = Origin::new(Source { provider: providers, ..source }, format!("{} dossier", identity.title()));
        let figures = Figures {
            currency: "USD",
            market: trading.market,
            liquidity,
            defillama: link.as_ref().zip(located).map(|(link, located)| describe(&link.identity, located, is_joined)),
            tvl: defi.tvl,
            fees: defi.fees,
            revenue: defi.revenue,
            // Unlock schedules have no free, documented source.
            unlocks: group::Status::PaidOnly,
            ratios,
            flags,
            resource: Keep(Origin { flags: vec![Flag::Derived], ..origin }),
        };
        Dossier { input: token.label(), identity, figures: Some(figures) }
    }

    /// The status of a token that was named, but has no figures from either provider.
    fn without_any(&self, token: &Token, statuses: [group::Status; 2]) -> Status {
        if statuses.contains(&group::Status::Pending) {
            return Status::Pending;
        }
        if statuses.contains(&group::Status::Failed) {
            return Status::Failed;
        }
        self.session.error(ToolError::new(NOT_FOUND, "Neither provider has figures for it").context(token.label()));
        Status::NotFound
    }

    fn status_of(&self, error: ToolError) -> group::Status {
        if error.code == NOT_FOUND { group::Status::NotTracked } else { group::record(self.session, error) }
    }

    /// Why neither provider named the token. It is "not found" only if both were heard.
    fn unresolved(&self, error: ToolError) -> Status {
        let error = match (&self.lists, error) {
            (Ok(_), error) if error.code == NOT_FOUND => {
                self.session.error(error);
                return Status::NotFound;
            }
            (Err(outage), error) if error.code == NOT_FOUND => {
                self.session.warn(error);
                outage.clone()
            }
            (_, error) => error,
        };
        if group::record(self.session, error) == group::Status::Pending { Status::Pending } else { Status::Failed }
    }

    async fn trading(&self, coin: Result<Chosen, ToolError>) -> Trading {
        let fetch = async {
            let Chosen { listing, market } = coin?;
            let id = listing.id.as_str();
            // A coin that the shared request gave no price for has its notice only on its own page.
            if self.purpose == Purpose::Quotes
                && let Some(market) = market?.filter(|market| market.value.current_price.positive().is_some())
            {
                return Ok(Trading::quoted(market.value.quote(), coin_source(id, market.retrieved_at)));
            }
            let Fetched { value: coin, retrieved_at } = self.crypto.gecko.coin(self.session, id, true).await?;
            let quoted = Trading::quoted(coin.market("usd").quote(), coin_source(id, retrieved_at));
            Ok(Trading {
                notices: coin.notices(),
                tickers: coin.tickers.map(|it| it.rows).unwrap_or_default(),
                ..quoted
            })
        };
        fetch.await.unwrap_or_else(|error| Trading::missing(self.status_of(error)))
    }

    async fn link(&self, coin: &Chosen) -> Result<Option<Resolved<Located>>, ToolError> {
        let lists = self.lists.as_ref().map_err(Clone::clone)?;
        Ok(lists.first_of(self.crypto.joined(self.session, lists, &coin.listing).await?))
    }

    async fn defi(&self, located: Option<&Located>, absence: group::Status) -> Current {
        match located {
            Some(it) => self.crypto.llama.figures(self.session, &it.subject, it.listed_at).await,
            None => Current::missing(absence),
        }
    }
}

fn describe(link: &Identity, located: &Located, is_joined: bool) -> Link {
    let others: Vec<_> = link.rivals.iter().flatten().map(|rival| rival.id.as_str()).collect();
    Link {
        id: located.subject.id(),
        covers: located.subject.covers(),
        joined_by: link.matched_by.clone().filter(|_| is_joined),
        also_linked: (!others.is_empty()).then(|| others.join(", ")),
    }
}
