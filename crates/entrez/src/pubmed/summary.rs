//! Articles from the summaries of PubMed and PMC.

use cite::Name;
use toolkit::{Session, ToolError};
use upstream::{Fault, Reply};

use super::parse::{digits, spaced, unversioned};
use super::{Article, Author, Notice, Published};
use crate::eutils::Ncbi;
use crate::eutils::reply::Records;
use crate::ids::{Database, Id};
use crate::markup::{Node, Tree};
use crate::records::{Loader, summary};

pub fn from_pubmed(reply: &Reply) -> Result<Records<Article>, Fault> {
    summary::each(reply, |uid, record| {
        let notice = |link: Node| Notice::new(&link.get("RefType")?, digits(link.get("PMID")), link.get("RefSource"));
        let mut article = Article {
            pmid: Some(uid),
            pmcid: id(record, "pmc").map(unversioned),
            publication_types: [record.texts("PubType"), record.texts("PubTypeList")].concat(),
            notices: record.items("References").filter_map(notice).collect(),
            ..shared_fields(record)
        };
        article.settle_retraction();
        article
    })
}

/// PMC's summaries say nothing of retractions: see [`complete_from_pubmed`].
pub fn from_pmc(reply: &Reply) -> Result<Records<Article>, Fault> {
    summary::each(reply, |uid, record| Article {
        pmid: digits(id(record, "pmid")),
        pmcid: Some(format!("PMC{uid}")),
        ..shared_fields(record)
    })
}

fn shared_fields(record: Node) -> Article {
    let is_author = |person: &Node| person.get("AuthType").is_none_or(|role| role.trim() != "Editor");
    let people = record.items("Authors").chain(record.items("AuthorList")).filter(is_author);
    let title = record.get("Title").or(record.get_any(&["VernacularTitle", "BookTitle"])).unwrap_or_default();
    let mut article = Article {
        title: without_markup(without_markup(title)),
        authors: people.filter_map(author).collect(),
        journal: record.get("FullJournalName"),
        journal_abbreviation: record.get("Source"),
        book: record.get("BookTitle"),
        online_date: record.get("EPubDate").and_then(|date| Published::parse(&date)).map(|date| date.text),
        volume: record.get("Volume"),
        issue: record.get("Issue"),
        pages: record.get("Pages"),
        doi: id(record, "doi"),
        ..Article::default()
    };
    article.set_date(record.get("PubDate").and_then(|date| Published::parse(&date)));
    article
}

/// Version 1 names the element by the kind of id, and the others have a field for it.
fn id(record: Node, kind: &str) -> Option<String> {
    let value = |id: Node| {
        if id.is(kind) { id.filled() } else { id.get("Value").filter(|_| id.get("IdType").as_deref() == Some(kind)) }
    };
    record.items("ArticleIds").find_map(value)
}

/// A summary's title holds its markup as text, escaped once or twice.
fn without_markup(title: String) -> String {
    if !title.contains("</") && !title.contains("&lt;") && !title.contains("&amp;") {
        return title;
    }
    Tree::from_xml(format!("<title>{title}</title>").as_bytes()).map_or(title, |tree| tree.root().text())
}

fn author(person: Node) -> Option<Author> {
    let name = person.get("Name").or_else(|| person.filled())?;
    let is_group = person.is("CollectiveName") || person.get("AuthType").is_some_and(|role| role == "CollectiveName");
    let is_initials = |word: &str| word.chars().count() <= 4 && word.chars().all(char::is_uppercase);
    let (rest, suffix) = match name.rsplit_once(' ') {
        Some((rest, suffix @ ("Jr" | "Sr" | "2nd" | "3rd" | "4th"))) => (rest, Some(suffix.to_owned())),
        _ => (name.as_str(), None),
    };
    Some(match rest.rsplit_once(' ').filter(|(_, initials)| !is_group && is_initials(initials)) {
        Some((family, initials)) => Author {
            name: Name { family: family.to_owned(), given: Some(spaced(initials)), suffix },
            initials: Some(initials.to_owned()),
            ..Author::default()
        },
        None => Author { name: Name { family: name, ..Name::default() }, ..Author::default() },
    })
}

/// Puts PubMed's record, which knows of retractions, in the place of each PMC article that has one.
pub async fn complete_from_pubmed(
    ncbi: &Ncbi,
    session: &Session,
    articles: Vec<&mut Article>,
) -> Result<(), ToolError> {
    let pmids: Vec<_> = articles.iter().filter_map(|article| article.pmid_number()).map(Id::Uid).collect();
    let (records, doubts) = Loader::pubmed().usable_by_id(ncbi, session, &pmids).await?;
    doubts.into_iter().for_each(|doubt| session.error(doubt));
    for article in articles {
        if let Some(record) = article.pmid_number().and_then(|pmid| records.get(&Id::Uid(pmid))) {
            *article = Article { pmcid: article.pmcid.take(), ..record.value.clone() };
        }
    }
    Ok(())
}

impl Loader<Article> {
    pub fn pubmed_summaries() -> Self {
        Self::summary(&Database::pubmed(), "json", from_pubmed)
    }

    pub fn pmc_summaries() -> Self {
        Self::summary(&Database::pmc(), "json", from_pmc)
    }
}
