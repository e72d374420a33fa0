//! `pubmed_search`.

use std::collections::HashSet;

use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};
use upstream::Fetched;

use crate::eutils::search::{CAP, Hits, Search, bracketed, past_cap};
use crate::eutils::{Ncbi, Params, dates};
use crate::ids::{ArticleId, Database, Id};
use crate::pubmed::Brief;
use crate::records::{Kept, Loader, Missing, Wanted};
use crate::references::by_id;

/// How many linked articles one search can filter.
const IDS_IN_A_QUERY: usize = 1000;

/// Search PubMed, or list articles related to a PMID, with ids and retractions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// PubMed query
    query: Option<String>,
    /// As Smith JA
    author: Option<String>,
    /// Journal name
    journal: Option<String>,
    /// All these terms
    #[serde(default)]
    mesh: Vec<String>,
    /// Any of, as Review
    #[serde(default)]
    publication_types: Vec<String>,
    /// Published from YYYY[/MM[/DD]]
    min_date: Option<String>,
    /// Published until
    max_date: Option<String>,
    /// Only free
    #[serde(default)]
    free_full_text: bool,
    /// Like this PMID or DOI
    similar_to: Option<String>,
    /// That cite this one
    citing: Option<String>,
    /// That this one cites
    cited_by: Option<String>,
    /// Default relevance
    sort: Option<Sort>,
    /// Include abstracts
    #[serde(default)]
    abstracts: bool,
    /// Default 10
    #[schemars(range(max = 1000))]
    count: Option<usize>,
    /// Hits to skip
    offset: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Sort {
    Relevance,
    Newest,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    /// All hits
    count: usize,
    query_translation: Option<String>,
    next_offset: Option<usize>,
    articles: Vec<Kept<Brief>>,
    missing: Option<Vec<Missing>>,
    source: Source,
}

impl Input {
    /// The query and its filters as one term.
    fn term(&self) -> Result<String, ToolError> {
        // A filter's value is text: it must not close its quotation or add a field.
        let clean = |value: &str| value.replace(['"', '“', '”', '[', ']'], " ").trim().to_owned();
        let quoted = |value: &str, field| format!("\"{}\"[{field}]", clean(value));
        let given =
            |values: &'_ [String]| values.iter().filter(|it| !it.trim().is_empty()).cloned().collect::<Vec<_>>();
        let mut filters = Vec::new();
        // Unquoted, so that one initial also finds two. Only capitals are operators.
        let author = |name: &String| clean(name).replace(['(', ')', ',', '.'], " ").to_lowercase();
        filters.extend(self.author.iter().map(|name| format!("{}[Author]", author(name).trim())));
        filters.extend(self.journal.iter().map(|journal| quoted(journal, "Journal")));
        filters.extend(given(&self.mesh).iter().map(|term| quoted(term, "MeSH Terms")));
        let types: Vec<_> =
            given(&self.publication_types).iter().map(|kind| quoted(kind, "Publication Type")).collect();
        filters.extend((!types.is_empty()).then(|| format!("({})", types.join(" OR "))));
        filters.extend(self.free_full_text.then(|| quoted("free full text", "Filter")));
        match &self.query {
            Some(query) if filters.is_empty() => return Ok(query.clone()),
            Some(query) => filters.insert(0, bracketed(query)?),
            None => {}
        }
        Ok(filters.join(" AND "))
    }

    fn relation(&self) -> Result<Option<(ArticleId, &'static str)>, ToolError> {
        let all = [
            (&self.similar_to, "pubmed_pubmed"),
            (&self.citing, "pubmed_pubmed_citedin"),
            (&self.cited_by, "pubmed_pubmed_refs"),
        ];
        let mut given = all.into_iter().filter_map(|(id, linkname)| Some((id.as_ref()?, linkname)));
        match (given.next(), given.next()) {
            (None, _) => Ok(None),
            (Some((id, linkname)), None) => Ok(Some((ArticleId::from_argument(id)?, linkname))),
            _ => Err(ToolError::invalid("Give only one of similarTo, citing and citedBy")),
        }
    }
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: Input) -> Result<Output, ToolError> {
    let pubmed = Database::pubmed();
    let (offset, count) = (input.offset.unwrap_or(0), input.count.unwrap_or(10));
    let dates = dates::range("pdat", input.min_date.as_deref(), input.max_date.as_deref())?;
    let (term, is_newest) = (input.term()?, input.sort == Some(Sort::Newest));
    let sort = vec![("sort", if is_newest { "pub_date" } else { "relevance" }.to_owned())];
    let (Fetched { value: hits, retrieved_at }, url, reachable) = match input.relation()? {
        Some((id, linkname)) => {
            let pmid = match id {
                ArticleId::Pmid(pmid) => pmid,
                other => by_id(ncbi, session, &other).await?.value.pmid_number().unwrap_or_default(),
            };
            let mut found = related(ncbi, session, pmid, linkname).await?;
            if !term.is_empty() || !dates.is_empty() || is_newest {
                found.value = filter(ncbi, session, &found.value.ids, &term, [dates, sort].concat(), is_newest).await?;
            }
            found.value.ids = found.value.ids.into_iter().skip(offset).take(count).collect();
            (found, pubmed.record_url(&pmid.to_string()), usize::MAX)
        }
        None if term.is_empty() => {
            return Err(ToolError::new("MISSING_ARGUMENT", "Give a query, a filter such as author, or a related PMID"));
        }
        None => {
            let search =
                Search { start: offset, options: [dates, sort].concat(), ..Search::new(&pubmed, &term, count) };
            (search.run(ncbi, session).await?, pubmed.search_url(&term), CAP)
        }
    };
    // Advice on terms does not fit a bare list of links.
    if !term.is_empty() {
        hits.report(session);
    }
    let next = offset.saturating_add(count);
    if next >= reachable && hits.count > reachable {
        session.warn(past_cap());
    }
    let mut loaded = Loader::pubmed().all(ncbi, session, &Wanted::Ids(hits.ids)).await?;
    loaded.records.iter().for_each(|article| article.value.warn_if_unsound(session));
    Ok(Output {
        count: hits.count,
        query_translation: hits.translation,
        next_offset: (count > 0 && next < hits.count.min(reachable)).then_some(next),
        articles: loaded.keep(&pubmed, |article| article.brief(input.abstracts)),
        missing: Some(loaded.missing).filter(|missing| !missing.is_empty()),
        source: Source::new(pubmed.provider(), url, retrieved_at),
    })
}

async fn related(ncbi: &Ncbi, session: &Session, pmid: u64, linkname: &str) -> Result<Fetched<Hits>, ToolError> {
    let Fetched { value: ids, retrieved_at } = ncbi.linked(session, pmid, &Database::pubmed(), linkname).await?;
    // ELink answers an unknown PMID as it does one without links.
    if ids.is_empty() && Loader::pubmed().by_id(ncbi, session, &[Id::Uid(pmid)]).await?.is_empty() {
        Missing::not_found(session, &Database::pubmed(), &Id::Uid(pmid));
        return Err(ToolError::recorded());
    }
    if linkname != "pubmed_pubmed" {
        session.warn(ToolError::new(
            "CITATIONS_PARTIAL",
            "PubMed knows only the citations that publishers and PMC supply",
        ));
    }
    Ok(Fetched { value: Hits { count: ids.len(), ids, ..Hits::default() }, retrieved_at })
}

/// Those of `ids` that match, in their own order unless `resort` asks for the search's.
async fn filter(
    ncbi: &Ncbi,
    session: &Session,
    ids: &[Id],
    term: &str,
    options: Params,
    resort: bool,
) -> Result<Hits, ToolError> {
    let mut matching = Hits::default();
    for part in ids.chunks(IDS_IN_A_QUERY) {
        let among = part.iter().map(|id| format!("{id}[uid]")).collect::<Vec<_>>().join(" OR ");
        let query = if term.is_empty() { among } else { format!("{} AND ({among})", bracketed(term)?) };
        let search = Search { options: options.clone(), ..Search::new(&Database::pubmed(), query, part.len()) };
        matching.ids.extend(search.run(ncbi, session).await?.value.ids);
    }
    if !term.is_empty() {
        // Alone, so that its translation is not buried under the ids.
        let Hits { translation, remarks, .. } =
            Search::new(&Database::pubmed(), term, 0).run(ncbi, session).await?.value;
        (matching.translation, matching.remarks) = (translation, remarks);
    }
    if !resort {
        let kept: HashSet<_> = matching.ids.iter().cloned().collect();
        matching.ids = ids.iter().filter(|id| kept.contains(id)).cloned().collect();
    } else if ids.len() > IDS_IN_A_QUERY {
        matching.ids.sort_by(|a, b| b.cmp(a));
        session.warn(ToolError::new("SORTED_BY_PMID", "With over 1,000 linked articles, the last added come first"));
    }
    Ok(Hits { count: matching.ids.len(), ..matching })
}
