//! `pubmed_fulltext`.

use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Page, Session, ToolError};
use upstream::{Answer, Fetched};

use crate::eutils::{DAY, Ncbi};
use crate::ids::{ArticleId, Database, Id};
use crate::pmc::jats::{self, Document, Markdown};
use crate::pmc::open_data;
use crate::pubmed::summary::complete_from_pubmed;
use crate::pubmed::{Article, Standing};
use crate::records::Record;
use crate::references::by_id;

const LONGEST_OUTLINE: usize = 40;
/// Room for the fields beside the text and the outline.
const OTHER_FIELDS: usize = 1800;

/// Read an article's open full text from PMC, or else its abstract.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// PMID, PMCID (PMC123) or DOI
    id: String,
    /// A title from the outline
    section: Option<String>,
    /// Character to start at
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    title: String,
    pmid: Option<String>,
    pmcid: Option<String>,
    doi: Option<String>,
    #[serde(flatten)]
    standing: Standing,
    /// False if the text is only the abstract
    full_text: bool,
    licence: Option<String>,
    outline: Option<Vec<Place>>,
    resource: Option<String>,
    source: Source,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    section: String,
    level: Option<usize>,
    offset: Option<usize>,
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: Input) -> Result<Output, ToolError> {
    let id = ArticleId::from_argument(&input.id)?;
    let (Fetched { value: mut article, retrieved_at }, document) = locate(ncbi, session, &id).await?;
    document.iter().for_each(|front| article.heed(&front.value.article));
    let full = full_text(ncbi, session, &article, document).await;
    full.iter().for_each(|full| article.heed(&full.value.article));
    article.warn_if_unsound(session);
    let in_pmc = full.is_some() || article.pmid.is_none();
    let database = if in_pmc { Database::pmc() } else { Database::pubmed() };
    let mut origin = article.origin(&database, full.as_ref().map_or(retrieved_at, |document| document.retrieved_at));
    if full.is_none() {
        let message = "The article's full text is not here".to_owned();
        origin.caveats.push(model::Caveat { code: "NO_FULL_TEXT".into(), message });
    }
    let document = full.map_or_else(|| abstract_only(&article), |document| document.value);

    let (whole, part) = match input.section.as_deref().filter(|_| document.has_body) {
        Some(name) => section(&document, name)?,
        None => (&document.main, document.main.text.as_str()),
    };
    if !std::ptr::eq(whole, &document.main) {
        origin.title = format!("{} ({})", origin.title, whole.headings.first().map_or("", |it| &it.title));
    }
    let offset = input.offset.unwrap_or(0);
    let outline = (offset == 0 && input.section.is_none() && document.has_body).then(|| outline(&document));
    let beside = OTHER_FIELDS + 2 * article.title.len() + serde_json::to_string(&outline).map_or(0, |it| it.len());
    let page = Page::cut(part, offset, session.budget().map_or(usize::MAX, |all| all - beside.min(all / 2)))?;
    Ok(Output {
        resource: session.keep(&origin, whole.text.clone()).await,
        source: origin.source,
        standing: article.standing(),
        title: article.title,
        pmid: article.pmid,
        pmcid: article.pmcid,
        doi: article.doi,
        full_text: document.has_body,
        outline: outline.filter(|places| !places.is_empty()),
        licence: document.licence,
        page,
    })
}

/// The article's record, from PubMed if it is there, and what PMC has of it.
async fn locate(
    ncbi: &Ncbi,
    session: &Session,
    id: &ArticleId,
) -> Result<(Fetched<Article>, Option<Fetched<Document>>), ToolError> {
    if let ArticleId::Pmcid(number) = id {
        let document = from_pmc(ncbi, session, *number).await?;
        let document = document.ok_or_else(|| ToolError::new("ARTICLE_NOT_FOUND", format!("PMC has no {id}")))?;
        let mut record = Fetched { value: document.value.article.clone(), retrieved_at: document.retrieved_at };
        let own_abstract = record.value.summary.clone();
        complete_from_pubmed(ncbi, session, vec![&mut record.value]).await?;
        record.value.summary = record.value.summary.or(own_abstract);
        return Ok((record, Some(document)));
    }
    let mut record = by_id(ncbi, session, id).await?;
    let article = &mut record.value;
    if let (None, Some(pmid)) = (article.pmc_number(), article.pmid_number()) {
        let linked = ncbi.linked(session, pmid, &Database::pmc(), "pubmed_pmc").await?.value;
        article.pmcid = linked.first().filter(|id| matches!(id, Id::Uid(_))).map(|id| format!("PMC{id}"));
    }
    let Some(number) = article.pmc_number() else { return Ok((record, None)) };
    let document = from_pmc(ncbi, session, number).await?;
    article.summary = article.summary.take().or_else(|| document.as_ref()?.value.article.summary.clone());
    Ok((record, document))
}

async fn from_pmc(ncbi: &Ncbi, session: &Session, number: u64) -> Result<Option<Fetched<Document>>, ToolError> {
    let params = vec![("db", "pmc".into()), ("id", number.to_string()), ("retmode", "xml".into())];
    let read = move |reply: &upstream::Reply| match jats::read(reply)? {
        Some(other) if other.article.pmc_number().is_some_and(|own| own != number) => {
            Err(upstream::Fault::BadReply(format!("another article came for PMC{number}")))
        }
        Some(mut document) => {
            document.article.pmcid = Some(format!("PMC{number}"));
            Ok(Answer::Found(Some(document)))
        }
        None => Ok(Answer::Absent(None)),
    };
    let Fetched { value, retrieved_at } =
        ncbi.upstream.fetch(session, ncbi.request("efetch.fcgi", &params)?.cache_for(DAY), read).await?;
    Ok(value.map(|value| Fetched { value, retrieved_at }))
}

/// A text with a body, from the second source if need be. Without one, a warning says why.
async fn full_text(
    ncbi: &Ncbi,
    session: &Session,
    article: &Article,
    first: Option<Fetched<Document>>,
) -> Option<Fetched<Document>> {
    let reason = match (first, article.pmc_number()) {
        (Some(document), _) if document.value.has_body => return Some(document),
        (_, None) => "The article is not in PubMed Central",
        (_, Some(number)) => match open_data::full_text(ncbi, session, number).await {
            Ok(Some(document)) => return Some(document),
            Ok(None) => {
                "PubMed Central does not give out its text: it is withheld by the publisher, embargoed or scanned"
            }
            Err(error) => {
                session.error(error);
                "PubMed Central gave only front matter, and its open data copy could not be checked"
            }
        },
    };
    let instead =
        if article.summary.is_some() { "The text is the abstract alone" } else { "It has no abstract either" };
    session.warn(ToolError::new("NO_FULL_TEXT", reason).context(instead));
    if let Some(doi) = &article.doi {
        session.suggest(format!("The publisher may have it: https://doi.org/{doi}"));
    }
    None
}

fn abstract_only(article: &Article) -> Document {
    let summary = article.summary.as_deref().map(|text| format!("\n\n## Abstract\n\n{text}")).unwrap_or_default();
    let text = crate::pmc::escape(&format!("# {}{summary}", article.title));
    Document { main: Markdown { text, headings: Vec::new() }, ..Document::default() }
}

fn outline(document: &Document) -> Vec<Place> {
    let Markdown { text, headings } = &document.main;
    let down_to = |level| headings.iter().skip(1).filter(move |it| it.level <= level);
    let deepest = if down_to(3).count() <= LONGEST_OUTLINE { 3 } else { 2 };
    let (mut bytes, mut chars) = (0, 0);
    let sections = down_to(deepest).map(|heading| {
        chars += text[std::mem::replace(&mut bytes, heading.start)..heading.start].chars().count();
        Place { section: heading.title.clone(), level: Some(heading.level - 1), offset: Some(chars) }
    });
    let attachments =
        document.attachments.iter().map(|(title, _)| Place { section: title.clone(), level: None, offset: None });
    sections.chain(attachments).collect()
}

/// The text that holds the named section, and the section. The highest heading wins, and then the closest match.
fn section<'a>(document: &'a Document, name: &str) -> Result<(&'a Markdown, &'a str), ToolError> {
    let name = name.trim().to_lowercase();
    let is_attachment = |title: &str| title == name || title.starts_with(&format!("{}:", name.trim_end_matches(':')));
    if let Some((_, attachment)) = document.attachments.iter().find(|(title, _)| is_attachment(&title.to_lowercase())) {
        return Ok((attachment, &attachment.text));
    }
    let main = &document.main;
    let matching = main.headings.iter().enumerate().skip(1).filter(|(_, it)| it.title.to_lowercase().contains(&name));
    match matching.min_by_key(|(_, it)| (it.level, it.title.len())) {
        Some((index, _)) => Ok((main, main.text[main.span(index)].trim_end())),
        None => {
            let titles: Vec<_> = outline(document).into_iter().map(|place| place.section).collect();
            Err(ToolError::new("SECTION_NOT_FOUND", format!("No section is called {name}"))
                .context(format!("Sections: {}", titles.join("; "))))
        }
    }
}
