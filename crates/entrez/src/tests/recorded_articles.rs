//! Real PubMed and PMC replies.

use model::Flag;

use super::{code, recording};
use crate::pmc::{jats, open_data};
use crate::pubmed::{Article, parse, summary};

fn all(id: &str) -> Vec<Article> {
    super::whole(parse::articles_with_references(&recording(id))).unwrap()
}

fn one(name: &str) -> Article {
    all(&format!("efetch-pubmed-{name}")).remove(0)
}

fn names(article: &Article) -> String {
    article.authors.iter().map(|author| author.short()).collect::<Vec<_>>().join(", ")
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn pubmed_records() {
    let retracted = one("retracted");
    assert_eq!(retracted.flags(), [Flag::Retracted, Flag::ExpressionOfConcern, Flag::Corrected]);
    assert!(retracted.notices.iter().any(|it| it.kind == "RetractionIn" && it.pmid.as_deref() == Some("20137807")));
    assert_eq!(retracted.summary.unwrap().lines().count(), 4);
    assert_eq!((one("medlinedate").date.unwrap().as_str(), one("medlinedate").year), ("1978 Jul-Sep", Some(1978)));
    assert!(one("season").date.unwrap().ends_with("Jan-Mar"));
    let update = one("updateof-databank");
    assert_eq!(
        (update.doi.as_deref(), update.notices[0].kind, update.flags().len()),
        (Some("10.7554/eLife.88808"), "UpdateOf", 0)
    );
    assert!(update.references.len() > 50 && update.accessions[0] == "GEO GSE230134");
    let chapter = one("book-chapter");
    assert_eq!((chapter.title.as_str(), chapter.book.as_deref()), ("CACNA1C-Related Disorders", Some("GeneReviews®")));
    assert!(names(&chapter).starts_with("Napolitano C") && chapter.editors[0].name.family == "Adam");
    let book = one("whole-book");
    assert_eq!((book.title.as_str(), book.authors.len(), book.editors.len()), ("GeneReviews™", 0, 5));
    assert!(names(&one("collective-author")).contains("TAX 325 Study Group") && names(&one("suffix")).contains(" Jr"));
    assert!(one("markup-structured").summary.unwrap().lines().count() > 2);
    assert!(one("mathml").summary.unwrap().contains("km·h⁻¹; maximal oxygen uptake ( V\u{307}O_(2max) )"));
    assert_eq!(
        (one("vernacular-no-abstract").original_title.is_some(), one("vernacular-no-abstract").summary),
        (true, None)
    );
    assert_eq!(
        (names(&one("erratum-no-authors")).as_str(), one("erratum-no-authors").notices[0].kind),
        ("", "ErratumFor")
    );
    assert_eq!(
        ["empty-set", "two-old-records", "post-batch"].map(|name| all(&format!("efetch-pubmed-{name}")).len()),
        [0, 2, 4]
    );
    assert_eq!(code(parse::articles(&recording("efetch-error-empty-id-list"))), "UPSTREAM_REFUSED");
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn bulk_files_of_odd_records() {
    let (plain, odd) = (all("bulk-pubmed20n1015"), all("bulk-pubmedsample18n0001"));
    assert_eq!((plain.len(), odd.len()), (756, 177));
    assert!(plain.iter().chain(&odd).all(|it| it.year.is_some() && it.journal.is_some()));
    let find = |pmid| odd.iter().find(|it| it.pmid_number() == Some(pmid)).unwrap();
    assert_eq!([find(8655018).retracted, find(11600210).retracted], [Some(true), Some(false)]);
    assert_eq!(find(11909345).authors.len(), 621);
    assert!(!find(23203861).title.is_empty() && find(12179763).summary.is_some());
}

/// Every style must be read back as the article that it was made from.
#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn real_articles_verify_against_their_own_citations_and_not_their_neighbours() {
    let articles = [all("bulk-pubmed20n1015"), all("bulk-pubmedsample18n0001")].concat();
    let (mut doubted, mut trusted, mut checked) = (Vec::new(), Vec::new(), 0);
    for pair in
        articles.windows(2).step_by(2).filter(|pair| pair[0].title != pair[1].title && pair[0].authors.len() < 30)
    {
        for style in [cite::Style::Apa, cite::Style::Mla, cite::Style::Vancouver] {
            let mismatches = |title: &str| {
                let typed =
                    cite::Reference { title: title.into(), flags: Vec::new(), ..pair[0].reference() }.format(style);
                (crate::references::compare(&crate::references::Claim::parse(&typed), &pair[0]).mismatches, typed)
            };
            doubted.extend(
                Some(mismatches(&pair[0].title))
                    .filter(|(found, _)| !found.is_empty())
                    .map(|(found, typed)| format!("{:?} {typed}", found[0])),
            );
            trusted
                .extend(Some(mismatches(&pair[1].title)).filter(|(found, _)| found.is_empty()).map(|(_, typed)| typed));
            checked += 1;
        }
    }
    println!(
        "{checked} checked\nDOUBTED {}\n{}\nTRUSTED {}\n{}",
        doubted.len(),
        doubted.join("\n"),
        trusted.len(),
        trusted.join("\n")
    );
    assert!(doubted.len() * 100 <= checked && trusted.len() * 200 <= checked);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn wrong_initials_and_issues_of_real_articles_are_named() {
    let (mut missed, mut checked) = (Vec::new(), 0);
    for article in all("bulk-pubmed20n1015").iter().step_by(3).filter(|it| it.authors.len() < 30) {
        let (mut by_another, mut elsewhere) = (article.reference(), article.reference());
        by_another
            .authors
            .first_mut()
            .into_iter()
            .flat_map(|name| &mut name.given)
            .for_each(|it| *it = if it.starts_with('Q') { "Z X" } else { "Q X" }.into());
        elsewhere.issue = elsewhere.issue.map(|issue| issue.parse::<u32>().map_or(issue, |it| (it + 1).to_string()));
        for (field, changed) in [("authors", by_another), ("issue", elsewhere)] {
            for style in [cite::Style::Apa, cite::Style::Mla, cite::Style::Vancouver] {
                if changed != article.reference() {
                    let typed = changed.format(style);
                    let found = crate::references::compare(&crate::references::Claim::parse(&typed), article);
                    missed.extend(
                        found.mismatches.iter().all(|it| it.field != field).then(|| format!("{field}: {typed}")),
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 1000 && missed.len() * 100 <= checked, "{} of {checked}: {missed:#?}", missed.len());
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn article_summaries() {
    let pubmed = |name: &str| super::whole(summary::from_pubmed(&recording(&format!("esummary-{name}")))).unwrap();
    assert_eq!(pubmed("pubmed-json")[0].pmcid.as_deref(), Some("PMC5122160"));
    assert_eq!(names(&pubmed("pubmed-v2")[0]), "Goldberg MJ, Davis LJ");
    assert_eq!(pubmed("pubmed-v2")[1].doi.as_deref(), Some("10.1093/nar/gkr1202"));
    assert!(pubmed("pubmed-v1")[0].pmid.as_deref() == Some("11850928") && !pubmed("pubmed-v1")[0].authors.is_empty());
    assert!(pubmed("error-per-uid-json").is_empty());
    let pmc = super::whole(summary::from_pmc(&recording("esummary-pmc-json"))).unwrap();
    assert_eq!((pmc.len(), pmc[0].pmid.as_deref(), pmc[0].retracted), (200, Some("33328347"), None));
    assert!(pmc.iter().all(|it| !it.title.contains("</") && !it.title.contains("&lt;")));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn full_texts() {
    let read = |name: &str| jats::read(&recording(&format!("pmc-{name}"))).unwrap().unwrap();
    let tables = |name: &str| {
        read(name)
            .main
            .text
            .lines()
            .filter(|line| line.starts_with("|-|") && line.trim_matches(['|', '-']).is_empty())
            .count()
    };
    for name in [
        "efetch-author-manuscript",
        "efetch-2024",
        "efetch-correction",
        "oai-tables-formulas",
        "oai-floats-group",
        "oai-two-abstracts",
        "oai-sub-articles",
    ] {
        assert!(read(name).has_body && read(name).article.pmcid.is_some(), "{name}");
    }
    assert_eq!(read("efetch-author-manuscript").article.pmcid.unwrap(), "PMC3040717");
    assert!(read("efetch-2024").main.text.contains("Braff D. L., Freedman R."));
    assert!(read("efetch-correction").main.text.ends_with("corrected to −15.1% in the published article."));
    assert_eq!([tables("oai-tables-formulas"), tables("oai-floats-group")], [6, 5]);
    assert!(!read("oai-tables-formulas").main.text.contains("documentclass"));
    assert_eq!(read("oai-two-abstracts").main.headings[1].title, "Abstract");
    assert!(read("oai-two-abstracts").main.headings.iter().any(|it| it.title.to_lowercase().contains("highlights")));
    let reviewed = read("oai-sub-articles");
    assert!(reviewed.attachments.len() == 12 && !reviewed.main.text.contains("Reviewer response"));
    assert!(!read("oai-scanned-no-body").has_body);

    assert_eq!(open_data::latest_version(&recording("pmc-s3-list-versions")), Ok(Some(1)));
    let about: open_data::Metadata = recording("pmc-s3-metadata").json().unwrap();
    assert_eq!((about.license_code.as_deref(), about.is_retracted), (Some("CC BY-NC-ND"), Some(false)));
}
