//! PubMed's XML. Every field is read from its exact path, since references and comments hold ids and dates too.

use cite::Name;
use upstream::{Fault, Reply};

use super::{Article, Author, CitedReference, Grant, Heading, Notice, Published};
use crate::eutils::reply::{self, Records};
use crate::ids::uid;
use crate::markup::Node;

/// The articles of a reply, without their reference lists.
pub fn articles(reply: &Reply) -> Result<Records<Article>, Fault> {
    reply::records(reply, "PubmedArticleSet", |record| article(record, false))
}

pub fn articles_with_references(reply: &Reply) -> Result<Records<Article>, Fault> {
    reply::records(reply, "PubmedArticleSet", |record| article(record, true))
}

fn article(record: Node, with_references: bool) -> Option<Article> {
    let main = record.at("MedlineCitation").or(record.at("BookDocument"))?;
    main.at("Article").or(main.at("Book"))?.children().next()?;
    let data = record.at("PubmedData").or(record.at("PubmedBookData"));
    // A record always lists its own PMID, so a list without these types has lost them, and the DOI with them.
    let is_typed = |id: Node| ["pubmed", "doi", "pmc"].iter().any(|kind| id.has("IdType", kind));
    if data.and_then(|data| data.at("ArticleIdList")).is_some_and(|ids| !ids.children().any(is_typed)) {
        return None;
    }
    let mut article = Article { pmid: Some(digits(main.get("PMID"))?), ..Article::default() };
    data.into_iter().chain([main]).for_each(|parent| own_ids(&mut article, parent));
    fields(&mut article, main);
    if let Some(book) = main.at("Book") {
        book_fields(&mut article, main, book);
    }
    if article.title.trim_matches(['[', ']', '.']).is_empty() || article.title.starts_with("[Not Available]") {
        article.title = article.original_title.take().unwrap_or(article.title);
    }
    if article.summary.is_none() {
        let english = main.named("OtherAbstract").find(|other| other.has("Language", "eng"));
        article.summary = english.or(main.at("OtherAbstract")).and_then(abstract_text);
    }
    if article.journal_abbreviation.is_none() {
        article.journal_abbreviation = main.get("MedlineJournalInfo/MedlineTA");
    }
    let entered = data.and_then(|data| data.items("History").find(|date| date.has("PubStatus", "entrez")));
    article.entry_date = entered.and_then(Published::read).map(|date| date.text);
    if with_references {
        data.into_iter().chain([main]).for_each(|parent| references(&mut article.references, parent));
    }
    article.settle_retraction();
    Some(article)
}

/// The children of `MedlineCitation`, its `Article`, or `BookDocument`, which share their names.
fn fields(article: &mut Article, parent: Node) {
    for field in parent.children() {
        match field.name() {
            "Article" => fields(article, field),
            "Journal" => journal(article, field),
            "ArticleTitle" => article.title = field.text(),
            "VernacularTitle" => article.original_title = field.filled(),
            "Pagination" => article.pages = pages(field),
            "ELocationID" => locator(article, field),
            "Abstract" => article.summary = abstract_text(field),
            "AuthorList" => people(article, field),
            "Language" => {
                let all = article.language.take().into_iter().chain(field.filled());
                article.language = all.reduce(|first, next| format!("{first}, {next}"));
            }
            "PublicationTypeList" => article.publication_types.extend(field.children().filter_map(Node::filled)),
            "PublicationType" => article.publication_types.extend(field.filled()),
            "ArticleDate" => article.online_date = Published::read(field).map(|date| date.text),
            "GrantList" => article.grants.extend(field.children().map(grant)),
            "DataBankList" => article.accessions.extend(field.children().flat_map(accessions)),
            "CommentsCorrectionsList" => article.notices.extend(field.children().filter_map(notice)),
            "MeshHeadingList" => article.mesh.extend(field.children().filter_map(heading)),
            "KeywordList" => article.keywords.extend(field.children().filter_map(Node::filled)),
            _ => {}
        }
    }
}

fn book_fields(article: &mut Article, document: Node, book: Node) {
    article.is_whole_book = article.title.is_empty();
    article.publisher = book.get("Publisher/PublisherName");
    article.volume = book.get("Volume");
    article.set_date(document.at("ContributionDate").or(book.at("PubDate")).and_then(Published::read));
    let has_own_authors = !article.authors.is_empty();
    let lists = book.named("AuthorList").filter(|list| !has_own_authors || list.has("Type", "editors"));
    lists.for_each(|list| people(article, list));
    if article.is_whole_book {
        article.title = book.get("BookTitle").unwrap_or_default();
        book.named("ELocationID").for_each(|id| locator(article, id));
        return;
    }
    article.book = book.get("BookTitle");
    let is_the_books = |doi: &String| book.named("ELocationID").any(|id| id.text().eq_ignore_ascii_case(doi));
    article.doi.take_if(|doi| is_the_books(doi));
}

fn journal(article: &mut Article, journal: Node) {
    article.journal = journal.get("Title");
    article.journal_abbreviation = journal.get("ISOAbbreviation");
    article.issn = journal.get("ISSN");
    if let Some(issue) = journal.at("JournalIssue") {
        (article.volume, article.issue) = (issue.get("Volume"), issue.get("Issue"));
        article.set_date(issue.at("PubDate").and_then(Published::read));
    }
}

fn pages(pagination: Node) -> Option<String> {
    let range =
        || ["StartPage", "EndPage"].iter().filter_map(|end| pagination.get(end)).reduce(|a, b| format!("{a}-{b}"));
    pagination.get("MedlinePgn").or_else(range)
}

fn id_of_type(parent: Node, kind: &str) -> Option<String> {
    parent.items("ArticleIdList").filter(|id| id.has("IdType", kind)).find_map(Node::filled)
}

fn own_ids(article: &mut Article, parent: Node) {
    article.doi = article.doi.take().or_else(|| id_of_type(parent, "doi"));
    article.pmcid = article.pmcid.take().or_else(|| id_of_type(parent, "pmc").map(unversioned));
}

/// PubMed sometimes writes `PMC123.2`.
pub fn unversioned(mut pmcid: String) -> String {
    pmcid.truncate(pmcid.find('.').unwrap_or(pmcid.len()));
    pmcid
}

fn locator(article: &mut Article, locator: Node) {
    if article.doi.is_none() && locator.has("EIdType", "doi") && !locator.has("ValidYN", "N") {
        article.doi = locator.filled();
    }
}

fn abstract_text(summary: Node) -> Option<String> {
    let part =
        |part: Node| match (part.attribute("Label").filter(|it| !it.is_empty() && it != "UNLABELLED"), part.filled()) {
            (Some(label), Some(text)) => Some(format!("{label}: {text}")),
            (label, text) => text.or(label.map(|label| format!("{label}:"))),
        };
    summary.named("AbstractText").filter_map(part).reduce(|all, next| all + "\n" + &next)
}

fn people(article: &mut Article, list: Node) {
    let valid = list.children().filter(|person| !person.has("ValidYN", "N"));
    let people: Vec<_> = valid.filter_map(|it| person(it, &mut article.affiliations)).collect();
    if list.has("Type", "editors") { article.editors.extend(people) } else { article.authors.extend(people) }
}

fn person(person: Node, places: &mut Vec<String>) -> Option<Author> {
    let mut author = Author::default();
    for field in person.children() {
        match field.name() {
            "LastName" | "CollectiveName" => author.name = Name { family: field.text(), ..author.name },
            "ForeName" => author.name.given = field.filled(),
            "Suffix" => author.name.suffix = field.filled(),
            "Initials" => author.initials = field.filled(),
            "Identifier" if field.has("Source", "ORCID") => {
                author.orcid = field.filled().and_then(|id| id.rsplit('/').next().map(str::to_owned));
            }
            "AffiliationInfo" | "Affiliation" => {
                let Some(place) = field.at("Affiliation").unwrap_or(field).filled() else { continue };
                let known = places.iter().position(|known| *known == place);
                author.affiliations.push(known.unwrap_or(places.len()) + 1);
                places.extend(known.is_none().then_some(place));
            }
            _ => {}
        }
    }
    if author.name.given.is_none() {
        author.name.given = author.initials.as_deref().map(spaced);
    }
    (!author.name.family.is_empty()).then_some(author)
}

/// `AJ` as `A J`, so that it is not taken for one name.
pub fn spaced(initials: &str) -> String {
    initials.chars().map(String::from).collect::<Vec<_>>().join(" ")
}

fn heading(heading: Node) -> Option<Heading> {
    let descriptor = heading.at("DescriptorName")?;
    let is_major = |name: Node| name.has("MajorTopicYN", "Y");
    let qualifiers: Vec<_> =
        heading.named("QualifierName").map(|it| it.text() + if is_major(it) { "*" } else { "" }).collect();
    Some(Heading {
        term: descriptor.filled()?,
        id: descriptor.attribute("UI").map(Into::into),
        major: is_major(descriptor) || qualifiers.iter().any(|qualifier| qualifier.ends_with('*')),
        qualifiers,
    })
}

fn grant(grant: Node) -> Grant {
    // Some grant text is escaped twice.
    let text =
        |name| grant.get(name).map(|text| if text.contains("&amp;") { text.replace("&amp;", "&") } else { text });
    Grant { id: text("GrantID"), agency: text("Agency"), country: text("Country") }
}

fn accessions(bank: Node) -> Vec<String> {
    let name = bank.get("DataBankName").unwrap_or_default();
    bank.texts("AccessionNumberList").iter().map(|number| format!("{name} {number}")).collect()
}

fn notice(link: Node) -> Option<Notice> {
    Notice::new(&link.attribute("RefType")?, digits(link.get("PMID")), link.get("RefSource"))
}

/// Reference lists nest.
fn references(found: &mut Vec<CitedReference>, parent: Node) {
    for child in parent.children() {
        match child.name() {
            "ReferenceList" => references(found, child),
            "Reference" => found.push(CitedReference {
                citation: child.get("Citation"),
                pmid: digits(id_of_type(child, "pubmed")),
                doi: id_of_type(child, "doi"),
            }),
            _ => {}
        }
    }
}

/// An id field may hold a message such as `NOT_FOUND;INVALID_JOURNAL`.
pub fn digits(id: Option<String>) -> Option<String> {
    id.filter(|id| uid(id).is_some())
}
