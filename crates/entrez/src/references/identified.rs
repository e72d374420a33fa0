//! Finds PubMed's records by PMID, PMCID or DOI.

use std::collections::HashMap;

use toolkit::{Session, ToolError};
use upstream::Fetched;

use crate::eutils::Ncbi;
use crate::eutils::search::Search;
use crate::ids::{ArticleId, Database, Id};
use crate::pubmed::Article;
use crate::records::Loader;

const DOIS_AT_A_TIME: usize = 50;
/// Room in a search for hits beyond one for each DOI.
const SPARE_HITS: usize = 20;

/// The one record that has this id.
pub async fn by_id(ncbi: &Ncbi, session: &Session, id: &ArticleId) -> Result<Fetched<Article>, ToolError> {
    let mut found = by_ids(ncbi, session, &[id]).await?;
    if found.len() > 1 {
        let all: Vec<_> = found.iter().map(|it| format!("{} {}", it.value.label(), it.value.title)).collect();
        return Err(
            ToolError::new("AMBIGUOUS_ID", "Several articles have this DOI; give a PMID").context(all.join("; "))
        );
    }
    let missing = ToolError::new("ARTICLE_NOT_FOUND", format!("PubMed has no {id}"));
    found.pop().ok_or_else(|| match id {
        ArticleId::Doi(doi) => missing.context(format!("fetch_content may read https://doi.org/{doi}")),
        ArticleId::LinkedDoi(_) => missing.context("fetch_content may read the link"),
        _ => missing,
    })
}

/// The PubMed records that have any of these ids. Searches only suggest; a record must carry the id itself.
pub async fn by_ids(ncbi: &Ncbi, session: &Session, ids: &[&ArticleId]) -> Result<Vec<Fetched<Article>>, ToolError> {
    let (mut pmids, mut pmcids, mut dois) = (Vec::new(), Vec::new(), Vec::new());
    for id in ids {
        match id {
            ArticleId::Pmid(pmid) => pmids.push(Id::Uid(*pmid)),
            ArticleId::Pmcid(number) => pmcids.push(Id::Uid(*number)),
            doi => dois.extend(doi.dois().iter().map(|doi| format!("\"{doi}\"[doi]"))),
        }
    }
    let in_pmc = Loader::pmc_summaries().by_id(ncbi, session, &pmcids).await?;
    let pmcid_of: HashMap<_, _> = in_pmc.into_values().filter_map(|it| it.value.pmid.zip(it.value.pmcid)).collect();
    pmids.extend(pmcid_of.keys().map(|pmid| Id::of(pmid)));
    let mut parts: Vec<_> = dois.chunks(DOIS_AT_A_TIME).collect();
    while let Some(part) = parts.pop() {
        let hits = Search::new(&Database::pubmed(), part.join(" OR "), part.len() + SPARE_HITS)
            .run(ncbi, session)
            .await?
            .value;
        // PubMed breaks an unknown DOI into words, whose hits can crowd out the real ones.
        match hits.count > hits.ids.len() && part.len() > 1 {
            true => parts.extend(part.chunks(part.len().div_ceil(2))),
            false => pmids.extend(hits.ids),
        }
    }
    let mut articles: Vec<_> = by_pmids(ncbi, session, pmids).await?.into_values().collect();
    for Fetched { value: article, .. } in &mut articles {
        article.pmcid = article.pmid.as_ref().and_then(|pmid| pmcid_of.get(pmid)).cloned().or(article.pmcid.take());
    }
    articles.retain(|article| ids.iter().any(|id| article.value.has_id(id)));
    articles.sort_by_key(|article| article.value.pmid_number());
    Ok(articles)
}

/// In a fixed order, so that the same references make the same request.
pub async fn by_pmids(
    ncbi: &Ncbi,
    session: &Session,
    mut pmids: Vec<Id>,
) -> Result<HashMap<Id, Fetched<Article>>, ToolError> {
    pmids.sort();
    pmids.dedup();
    Loader::pubmed().by_id(ncbi, session, &pmids).await
}
