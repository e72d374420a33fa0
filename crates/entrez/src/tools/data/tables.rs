//! Records as rows.

use datasets::Kind::{self, Boolean, Integer, Json, Text};
use datasets::{Datasets, Param, Writer};
use jiff::Timestamp;
use model::Flag;
use serde::Serialize;
use toolkit::{Keep, Session, ToolError};

use crate::eutils::Ncbi;
use crate::ids::Database;
use crate::pubmed::Article;
use crate::pubmed::summary::complete_from_pubmed;
use crate::records::{Entry, Kept, Missing, Record, list_name};

/// A kind of record that can fill a dataset.
pub trait Rows: Record + Sized {
    fn start(datasets: &Datasets, database: &Database) -> Result<Writer, ToolError>;

    /// Adds what the first request could not give.
    fn complete(
        _: &Ncbi,
        _: &Session,
        _: &Database,
        _: &mut [Self],
    ) -> impl Future<Output = Result<(), ToolError>> + Send {
        async { Ok(()) }
    }

    fn write(
        writer: &mut Writer,
        database: &Database,
        records: Vec<Self>,
        retrieved_at: Timestamp,
    ) -> Result<(), ToolError>;

    fn index(_: &mut Writer) -> Result<(), ToolError> {
        Ok(())
    }

    fn is_retracted(&self) -> bool {
        false
    }
}

impl Rows for Entry {
    fn start(datasets: &Datasets, _: &Database) -> Result<Writer, ToolError> {
        datasets.writer()
    }

    fn write(
        writer: &mut Writer,
        database: &Database,
        records: Vec<Self>,
        retrieved_at: Timestamp,
    ) -> Result<(), ToolError> {
        let row = |entry: Self| {
            serde_json::to_value(Kept { resource: Keep(entry.origin(database, retrieved_at)), record: entry.fields })
        };
        let rows = records.into_iter().map(row).collect::<Result<Vec<_>, _>>().map_err(ToolError::internal)?;
        if rows.is_empty() { Ok(()) } else { writer.append(list_name(database), &rows) }
    }
}

pub fn write_missing(writer: &mut Writer, missing: &[Missing]) -> Result<(), ToolError> {
    if !missing.is_empty() {
        writer.declare("missing", &[("id", Text), ("status", Text)])?;
    }
    missing.iter().try_for_each(|it| writer.insert("missing", &[(&it.id).into(), it.status.into()]))
}

#[rustfmt::skip]
const TABLES: [(&str, &[(&str, Kind)]); 6] = [
    ("articles", &[
        ("pmid", Text), ("title", Text), ("retracted", Boolean), ("expression_of_concern", Boolean),
        ("corrected", Boolean), ("notices", Json), ("journal", Text), ("journal_abbreviation", Text), ("book", Text),
        ("year", Integer), ("date", Text), ("online_date", Text), ("entry_date", Text), ("volume", Text),
        ("issue", Text), ("pages", Text), ("doi", Text), ("pmcid", Text), ("first_author", Text),
        ("publication_types", Json), ("language", Text), ("accessions", Json), ("abstract", Text),
    ]),
    ("authors", &[
        ("pmid", Text), ("position", Integer), ("name", Text), ("family", Text), ("given", Text), ("suffix", Text),
        ("orcid", Text), ("affiliation", Text),
    ]),
    ("mesh", &[("pmid", Text), ("term", Text), ("mesh_id", Text), ("major", Boolean), ("qualifiers", Json)]),
    ("keywords", &[("pmid", Text), ("keyword", Text)]),
    ("grants", &[("pmid", Text), ("grant_id", Text), ("agency", Text), ("country", Text)]),
    ("cited_references", &[
        ("pmid", Text), ("position", Integer), ("cited_pmid", Text), ("cited_doi", Text), ("citation", Text),
    ]),
];

impl Rows for Article {
    fn start(datasets: &Datasets, _: &Database) -> Result<Writer, ToolError> {
        let mut writer = datasets.writer()?;
        TABLES.iter().try_for_each(|(name, columns)| writer.declare(name, columns)).map(|()| writer)
    }

    async fn complete(
        ncbi: &Ncbi,
        session: &Session,
        database: &Database,
        articles: &mut [Self],
    ) -> Result<(), ToolError> {
        if *database == Database::pmc() {
            complete_from_pubmed(ncbi, session, articles.iter_mut().collect()).await
        } else {
            Ok(())
        }
    }

    fn write(
        writer: &mut Writer,
        database: &Database,
        articles: Vec<Self>,
        retrieved_at: Timestamp,
    ) -> Result<(), ToolError> {
        for article in articles {
            write_article(writer, &article)?;
            writer.set_origin("articles", &article.origin(database, retrieved_at))?;
            write_details(writer, &article)?;
        }
        Ok(())
    }

    fn index(writer: &mut Writer) -> Result<(), ToolError> {
        TABLES.iter().try_for_each(|(name, _)| writer.index(name, "pmid"))
    }

    fn is_retracted(&self) -> bool {
        self.retracted == Some(true)
    }
}

fn text(value: &Option<String>) -> Param<'_> {
    value.as_ref().into()
}

fn json(items: &[impl Serialize]) -> Option<String> {
    (!items.is_empty()).then(|| serde_json::to_string(items).ok())?
}

fn write_article(writer: &mut Writer, it: &Article) -> Result<(), ToolError> {
    // Not known, rather than false, for an article that PubMed does not have.
    let flag = |flag| Param::from(it.retracted.map(|_| it.has_notice(flag)));
    let (notices, types, accessions) = (json(&it.notices), json(&it.publication_types), json(&it.accessions));
    let first_author = it.authors.first().map(|author| author.short());
    #[rustfmt::skip]
    let cells = [
        text(&it.pmid), (&it.title).into(), it.retracted.into(), flag(Flag::ExpressionOfConcern),
        flag(Flag::Corrected), text(&notices), text(&it.journal), text(&it.journal_abbreviation), text(&it.book),
        it.year.map(i64::from).into(), text(&it.date), text(&it.online_date), text(&it.entry_date), text(&it.volume),
        text(&it.issue), text(&it.pages), text(&it.doi), text(&it.pmcid), text(&first_author),
        text(&types), text(&it.language), text(&accessions), text(&it.summary),
    ];
    writer.insert("articles", &cells)
}

fn write_details(writer: &mut Writer, article: &Article) -> Result<(), ToolError> {
    let pmid = text(&article.pmid);
    for (position, author) in (1..).zip(&article.authors) {
        let places = author.affiliations.iter().filter_map(|place| article.affiliations.get(place - 1)).cloned();
        let (short, places, name) = (author.short(), places.reduce(|all, next| all + "; " + &next), &author.name);
        let names = [(&short).into(), (&name.family).into(), text(&name.given), text(&name.suffix)];
        let [short, family, given, suffix] = names;
        let cells = [pmid, Param::Int(position), short, family, given, suffix, text(&author.orcid), text(&places)];
        writer.insert("authors", &cells)?;
    }
    for it in &article.mesh {
        writer
            .insert("mesh", &[pmid, (&it.term).into(), text(&it.id), it.major.into(), text(&json(&it.qualifiers))])?;
    }
    for keyword in &article.keywords {
        writer.insert("keywords", &[pmid, keyword.into()])?;
    }
    for it in &article.grants {
        writer.insert("grants", &[pmid, text(&it.id), text(&it.agency), text(&it.country)])?;
    }
    for (position, it) in (1..).zip(&article.references) {
        writer.insert(
            "cited_references",
            &[pmid, Param::Int(position), text(&it.pmid), text(&it.doi), text(&it.citation)],
        )?;
    }
    Ok(())
}
