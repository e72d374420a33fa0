//! Finds the articles that references mean: by id, then by journal and page, then by title.

use std::collections::HashSet;

use futures::future::try_join_all;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fetched};

use super::compare::{Comparison, compare};
use super::identified::{by_ids, by_pmids};
use super::words::words;
use super::{Claim, Mismatch};
use crate::eutils::search::Search;
use crate::eutils::small::{CitationMatch, citation_matches};
use crate::eutils::{DAY, Ncbi};
use crate::ids::{Database, Id};
use crate::pubmed::Article;

const MOST_CANDIDATES: usize = 20;
const MOST_TITLE_WORDS: usize = 14;

pub enum Verdict {
    /// With no mismatches, it is verified.
    Found(Box<Fetched<Article>>, Vec<Mismatch>),
    Ambiguous(Vec<Article>),
    NotInPubmed,
    /// It has nothing to look for.
    Unreadable,
}

/// The articles that one reference may mean, so far.
struct Inquiry<'a> {
    claim: &'a Claim,
    candidates: Vec<(Fetched<Article>, Comparison)>,
    was_searched: bool,
    /// There were more hits than were looked at.
    is_crowded: bool,
}

impl Inquiry<'_> {
    fn consider<'b>(&mut self, articles: impl Iterator<Item = &'b Fetched<Article>>) {
        for article in articles {
            if self.candidates.iter().all(|(known, _)| known.value.pmid != article.value.pmid) {
                self.candidates.push((article.clone(), compare(self.claim, &article.value)));
            }
        }
    }

    fn is_settled(&self) -> bool {
        let has_id = |article: &Article| self.claim.ids.iter().any(|id| article.has_id(id));
        self.candidates
            .iter()
            .any(|(it, comparison)| has_id(&it.value) || comparison.has_title || comparison.mismatches.is_empty())
    }

    fn verdict(mut self) -> Verdict {
        let claim = self.claim;
        let has_place = claim.volume.is_some() && claim.page.is_some();
        let rank = |(article, comparison): &(Fetched<Article>, Comparison)| {
            let by_id = claim.ids.iter().any(|id| article.value.has_id(id));
            let at_place =
                has_place && comparison.mismatches.iter().all(|it| !matches!(it.field, "volume" | "pages" | "journal"));
            let is_identified = by_id || comparison.has_title || (at_place && article.value.pages.is_some());
            let is_clean = comparison.mismatches.is_empty();
            // An author and a year alone name no article, even if only one fits.
            (is_identified || is_clean).then_some((
                is_identified,
                is_clean,
                comparison.has_title,
                std::cmp::Reverse(comparison.mismatches.len()),
            ))
        };
        let Some(best) = self.candidates.iter().filter_map(rank).max() else {
            return match (self.is_crowded, self.was_searched) {
                (true, _) => Verdict::Ambiguous(self.candidates.into_iter().map(|(it, _)| it.value).collect()),
                (false, true) => Verdict::NotInPubmed,
                (false, false) => Verdict::Unreadable,
            };
        };
        self.candidates.retain(|candidate| rank(candidate) == Some(best));
        match self.candidates.pop() {
            Some((article, comparison)) if self.candidates.is_empty() && best.0 => {
                Verdict::Found(article.into(), comparison.mismatches)
            }
            last => Verdict::Ambiguous(self.candidates.into_iter().chain(last).map(|(it, _)| it.value).collect()),
        }
    }
}

/// A verdict for each claim. Any failure of NCBI fails the batch, so that an outage is never "not in PubMed".
pub async fn check(ncbi: &Ncbi, session: &Session, claims: &[Claim]) -> Result<Vec<Verdict>, ToolError> {
    let mut seen = HashSet::new();
    let ids: Vec<_> = claims.iter().flat_map(|claim| &claim.ids).filter(|id| seen.insert(*id)).collect();
    let identified = by_ids(ncbi, session, &ids).await?;
    let open =
        |claim| Inquiry { claim, candidates: Vec::new(), was_searched: !claim.ids.is_empty(), is_crowded: false };
    let mut inquiries: Vec<_> = claims.iter().map(open).collect();
    for inquiry in &mut inquiries {
        let ids = &inquiry.claim.ids;
        inquiry.consider(identified.iter().filter(|article| ids.iter().any(|id| article.value.has_id(id))));
    }

    let mut unsettled: Vec<_> = inquiries.iter_mut().filter(|inquiry| !inquiry.is_settled()).collect();
    let by_place = match_citations(ncbi, session, &mut unsettled).await?;
    consider_all(ncbi, session, &mut unsettled, by_place).await?;

    unsettled.retain(|inquiry| !inquiry.is_settled());
    let by_words =
        try_join_all(unsettled.iter_mut().map(|inquiry| search(ncbi, session, inquiry)).collect::<Vec<_>>()).await?;
    consider_all(ncbi, session, &mut unsettled, by_words).await?;
    Ok(inquiries.into_iter().map(Inquiry::verdict).collect())
}

async fn consider_all(
    ncbi: &Ncbi,
    session: &Session,
    inquiries: &mut [&mut Inquiry<'_>],
    pmids: Vec<Vec<Id>>,
) -> Result<(), ToolError> {
    let articles = by_pmids(ncbi, session, pmids.concat()).await?;
    for (inquiry, pmids) in inquiries.iter_mut().zip(pmids) {
        inquiry.consider(pmids.iter().filter_map(|pmid| articles.get(pmid)));
    }
    Ok(())
}

/// One ECitMatch request for all. Whatever it does not answer goes on to a search.
async fn match_citations(
    ncbi: &Ncbi,
    session: &Session,
    inquiries: &mut [&mut Inquiry<'_>],
) -> Result<Vec<Vec<Id>>, ToolError> {
    let mut taken = HashSet::new();
    let mut key = |(index, inquiry): (usize, &&mut Inquiry)| {
        let own = inquiry.claim.key.clone().filter(|key| !key.starts_with("sb") && taken.insert(key.clone()));
        own.unwrap_or_else(|| format!("sb{index}"))
    };
    let keys: Vec<_> = inquiries.iter().enumerate().map(&mut key).collect();
    let line = |(inquiry, key): (&&mut Inquiry, &String)| {
        let Claim { journal, year, volume, page, author, .. } = inquiry.claim;
        let fields = [journal, year, volume, page, author].map(|field| field.as_deref().unwrap_or_default());
        (journal.is_some() && (page.is_some() || author.is_some())).then(|| format!("{}|{key}|", fields.join("|")))
    };
    let lines: Vec<_> = inquiries.iter().zip(&keys).filter_map(line).collect();
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let params = vec![("db", "pubmed".into()), ("retmode", "xml".into()), ("bdata", lines.join("\r"))];
    let request = ncbi.request("ecitmatch.cgi", &params)?.cache_for(DAY);
    let read = |reply: &upstream::Reply| {
        let matches = citation_matches(reply)?;
        let is_whole = !matches.is_empty() && matches.values().all(|found| *found != CitationMatch::None);
        Ok(if is_whole { Answer::Found(matches) } else { Answer::Absent(matches) })
    };
    let matches = ncbi.upstream.fetch(session, request, read).await?.value;
    let pmids = |(inquiry, key): (&mut &mut Inquiry, &String)| {
        inquiry.was_searched |= matches.contains_key(key);
        match matches.get(key) {
            Some(CitationMatch::One(pmid)) => vec![Id::Uid(*pmid)],
            Some(CitationMatch::Several(pmids)) => {
                inquiry.is_crowded = true;
                pmids.iter().copied().map(Id::Uid).collect()
            }
            _ => Vec::new(),
        }
    };
    Ok(inquiries.iter_mut().zip(&keys).map(pmids).collect())
}

/// Searches by title, and by author, year and place if that finds nothing or too much.
async fn search(ncbi: &Ncbi, session: &Session, inquiry: &mut Inquiry<'_>) -> Result<Vec<Id>, ToolError> {
    let claim = inquiry.claim;
    let title: Vec<_> =
        claim.title_words().iter().take(MOST_TITLE_WORDS).map(|word| format!("{word}[Title]")).collect();
    let fields = [
        (claim.first_author(), "Author"),
        (claim.year.clone(), "dp"),
        (claim.volume.clone(), "Volume"),
        (claim.page.clone(), "Pagination"),
    ];
    let clean = |value: String| words(&value).join(" ");
    let details: Vec<_> =
        fields.into_iter().filter_map(|(value, field)| Some(format!("{}[{field}]", clean(value?)))).collect();
    let mut found = Vec::new();
    let mut terms = if title.is_empty() { Vec::new() } else { vec![title.clone()] };
    let mut fallback = (details.len() >= 2).then(|| details.clone());
    while let Some(term) = terms.pop().or_else(|| fallback.take()) {
        let options = vec![("sort", "relevance".to_owned())];
        let hits = Search { options, ..Search::new(&Database::pubmed(), term.join(" AND "), MOST_CANDIDATES) }
            .run(ncbi, session)
            .await?
            .value;
        // With a term dropped, the many hits are for another question.
        let is_sound = hits.remarks.iter().all(|remark| remark.code != "TERM_DROPPED");
        let is_crowded = is_sound && hits.count > hits.ids.len();
        (inquiry.was_searched, inquiry.is_crowded) = (true, inquiry.is_crowded || is_crowded);
        if term == title && is_crowded && !details.is_empty() {
            terms.push([&title[..], &details[..details.len().min(2)]].concat());
        }
        if is_sound && hits.count > 0 {
            fallback = None;
        }
        found.extend(hits.ids);
    }
    Ok(found)
}
