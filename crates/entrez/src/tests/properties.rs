//! Seeded properties of the parsers.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use upstream::Reply;

use super::damaged::KINDS;
use crate::blast;
use crate::eutils::small::{self, CitationMatch};
use crate::eutils::{dates, link, reply, search, text};
use crate::ids::{ArticleId, Database, Id};
use crate::markup::Tree;
use crate::pmc::{self, jats};
use crate::pubmed::{Published, summary};
use crate::records::Loader;
use crate::references::{Claim, compare};

/// JSON of any shape, under the names that NCBI's replies use.
fn any_json() -> impl Strategy<Value = Value> {
    let names = "count idlist errorlist phrasesnotfound ERROR dblist dbinfo fieldlist name dbfrom ids linksetdbs linkname \
                 links title authors articleids pubdate pubtype references genomicinfo chrstart chrstop ds_idxlinks \
                 treenum ds_meshterms variation_set germline_classification description last_evaluated";
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        "[0-9]{1,10}|\\PC{0,8}".prop_map(Value::from)
    ];
    scalar.prop_recursive(4, 40, 6, move |inner| {
        let field = (prop::sample::select(names.split_whitespace().collect::<Vec<_>>()), inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
            prop::collection::vec(field, 0..6).prop_map(Value::from_iter),
        ]
    })
}

/// Words and marks of references, in any order.
fn any_reference() -> impl Strategy<Value = String> {
    let piece = "Sample|SP|S\\.|et al|2016|\\(2016\\)|375|vol\\.|no\\.|[0-9]{1,25}|[.,;:()|¤–]|10\\.5555/|https://a\\.b/|\\PC{1,3}";
    prop::collection::vec((piece, " ?").prop_map(|(piece, gap)| piece + &gap), 0..20).prop_map(|pieces| pieces.concat())
}

/// Well-formed JATS with its elements in any order.
fn any_body() -> impl Strategy<Value = String> {
    let tags = "p sec title list list-item table tr td thead table-wrap fig caption ref element-citation sup math mfrac \
                mmultiscripts mprescripts disp-formula xref alternatives";
    "[a-zé#| ]{0,6}".prop_recursive(6, 60, 5, move |inner| {
        let tag = prop::sample::select(tags.split(' ').collect::<Vec<_>>());
        (tag, 0..4, 0..4, prop::collection::vec(inner, 0..5)).prop_map(|(tag, rows, columns, inside)| {
            format!(r#"<{tag} rowspan="{rows}" colspan="{columns}">{}</{tag}>"#, inside.concat())
        })
    })
}

proptest! {
    #![proptest_config(testbed::seeded!())]

    #[test]
    fn a_title_survives_escaping_and_markup(parts in prop::collection::vec("[a-zA-Z<>&\"é水]{1,8}", 1..6)) {
        let marked: Vec<_> = parts.iter().map(|part| format!("<i>{}</i>", quick_xml::escape::escape(part))).collect();
        let article = super::pubmed::article(&format!("<ArticleTitle>{}</ArticleTitle>", marked.join("\n ")), "", "");
        prop_assert_eq!(article.title, parts.join(" "));
    }

    #[test]
    fn any_xml_reply_that_is_cut_anywhere_is_a_fault(kind in any::<Index>(), cut in any::<Index>()) {
        let kind = kind.get(&KINDS);
        let start = &kind.xml.as_bytes()[..cut.index(kind.xml.len())];
        prop_assert!((kind.read)(&Reply::new(200, start.to_vec())).is_err());
    }

    #[test]
    fn any_summary_is_a_fault_or_one_record(fields in any_json()) {
        let mut record = if fields.is_object() { fields } else { json!({"title": fields}) };
        record["uid"] = "7".into();
        let is_refusal = record.get("ERROR").is_some();
        let reply = Reply::new(200, json!({"result": {"uids": ["7"], "7": record}}).to_string());
        let entries = ["gene", "mesh", "clinvar", "taxonomy", "nuccore", "medgen"]
            .map(|name| (Loader::summaries(&Database::known(name)).read)(&reply).map(|found| found.sound.len() + found.damaged));
        let articles = [summary::from_pubmed, summary::from_pmc].map(|read| read(&reply).map(|found| found.sound.len() + found.damaged));
        prop_assert!(is_refusal || entries.into_iter().chain(articles).flatten().all(|count| count == 1));
    }

    #[test]
    fn any_json_gives_only_the_hits_links_and_facts_that_it_holds(body in any_json()) {
        let reply = |root: &str, body: &Value| Reply::new(200, json!({root: body}).to_string());
        let written = body.to_string();
        if let Ok(hits) = search::read(&reply("esearchresult", &body)) {
            prop_assert!(written.contains(&hits.count.to_string()) && (hits.ids.is_empty() || written.contains("idlist")));
        }
        let sets = link::read(&reply("linksets", &json!([body]))).unwrap_or_default();
        prop_assert!(sets.iter().flat_map(|set| &set.links).flat_map(|link| &link.ids).all(|id| written.contains(id)));
        prop_assert!(small::info(&reply("einforesult", &body)).is_err() || written.contains("dblist") || written.contains("fieldlist"));
    }

    #[test]
    fn no_error_status_passes_as_data(status in 400u16..600, body in "(\\+Error|Error:|<ERROR>|\\{\"error\":\"|%3A|%|\\+|\\PC){0,12}") {
        prop_assert!(reply::check(&Reply::new(status, body)).is_err());
    }

    #[test]
    fn citation_lines_are_told_by_their_keys(answers in prop::collection::hash_map("[a-zé0-9]{1,6}", 0u64..99_999_999, 1..6), end in "\r|\n|\r\n") {
        let line = |(key, pmid): (&String, &u64)| format!("j|2000|1|1||{key}|{}{end}", if pmid % 3 == 0 { "NOT_FOUND".into() } else { pmid.to_string() });
        let matches = small::citation_matches(&Reply::new(200, answers.iter().map(line).collect::<String>())).unwrap();
        for (key, pmid) in answers {
            prop_assert_eq!(&matches[&key], &if pmid % 3 == 0 { CitationMatch::None } else { CitationMatch::One(pmid) });
        }
    }

    #[test]
    fn a_text_lacks_exactly_the_pmids_that_it_has_no_record_for(pmids in prop::collection::hash_set(1u64..200, 1..20), asked in 1u64..200) {
        let medline: String = pmids.iter().map(|pmid| format!("\nPMID- {pmid}\nTI  - Brine\n")).collect();
        let read = text::read(&Reply::new(200, medline), "medline").unwrap().into_value();
        prop_assert_eq!(text::records(&read, "medline"), Some(pmids.len()));
        prop_assert_eq!(text::lacks(&read, "medline", &Database::pubmed(), &Id::Uid(asked)), !pmids.contains(&asked));
    }

    #[test]
    fn a_blast_job_is_found_in_any_page(around in "\\PC{0,30}", rid in "[A-Z0-9]{11}", gap in "[ \t]{0,4}") {
        let page = |info: String| Reply::new(200, format!("<html>{around}<!--QBlastInfoBegin\n{gap}{info}\nQBlastInfoEnd-->{around}"));
        prop_assert_eq!(blast::submitted(&page(format!("RID{gap}={gap}{rid}"))).unwrap().rid, rid);
        prop_assert!(matches!(blast::state(&page("Status=WAITING".into())), Ok(blast::State::Waiting)));
        prop_assert!(blast::state(&page(String::new())).is_err());
    }

    #[test]
    fn a_date_is_read_however_it_is_written(year in 1000u16..3000, month in 1usize..=12, day in 1u8..=28, mark in "[-/.]", other in "\\PC{0,12}") {
        let name = &"JanFebMarAprMayJunJulAugSepOctNovDec"[month * 3 - 3..month * 3];
        let published = Published { text: format!("{year}-{month:02}-{day:02}"), year: Some(year) };
        prop_assert_eq!(Published::parse(&format!("{year} {name} {day}")), Some(published));
        let range = dates::range("pdat", Some(&format!("{year}{mark}{month}{mark}{day}")), None).unwrap();
        prop_assert_eq!(&range[1].1, &format!("{year}/{month:02}/{day:02}"));
        prop_assert!(dates::range("pdat", Some(&other), None).is_err() || other.contains(|c: char| c.is_ascii_digit()));
        prop_assert_eq!(Published::parse(&other).is_none(), other.is_empty());
    }

    #[test]
    fn a_bracketed_query_never_closes_its_bracket_early(term in "[a()\"“ ]{0,12}") {
        if let Ok(bracketed) = search::bracketed(&term) {
            let marks: String = bracketed.split('"').step_by(2).flat_map(|part| part.matches(['(', ')'])).collect();
            prop_assert!((1..marks.len()).all(|end| marks[..end].matches('(').count() * 2 > end));
        }
    }

    #[test]
    fn the_generic_form_keeps_every_word(words in prop::collection::vec(("[ab]", "[a-z]{3}", any::<bool>()), 1..8)) {
        let element = |(tag, word, is_attribute): &(String, String, bool)| {
            if *is_attribute { format!(r#"<{tag} of="{word}"/>"#) } else { format!("<{tag}>{word}</{tag}>") }
        };
        let xml = format!("<record>{}</record>", words.iter().map(element).collect::<String>());
        let json = Tree::from_xml(xml.as_bytes()).unwrap().root().to_json().unwrap().to_string();
        prop_assert!(words.iter().all(|(_, word, _)| json.contains(word)));
    }

    #[test]
    fn escaped_text_opens_no_tag_or_link_and_loses_nothing(text in "[a<>\\[\\]()`/é ]{0,20}") {
        let escaped = pmc::escape(&text);
        prop_assert_eq!(escaped.replace('\\', ""), text);
        prop_assert!(["<a", "</", "](", "`"].iter().flat_map(|mark| escaped.match_indices(mark)).all(|(at, _)| escaped[..at].ends_with('\\')));
    }

    #[test]
    fn a_doi_is_found_bare_labelled_or_in_any_link(doi in "10\\.[0-9]{4}/[A-Za-z0-9]{1,8}([./-][0-9]{1,4}){0,3}", form in 0usize..5) {
        let forms = ["DOI", "doi: DOI.", "https://doi.org/DOI", "https://a.example/doi/DOI/full?x=1", "a.example/x?id=DOI&y"];
        let id = ArticleId::parse(&forms[form].replace("DOI", &doi)).unwrap();
        prop_assert!(id.dois().contains(&doi.to_lowercase()), "{id}");
    }

    #[test]
    fn any_reference_is_judged_and_claims_only_numbers_that_it_holds(typed in any_reference()) {
        let claim = Claim::parse(&typed);
        let author = "<AuthorList><Author><LastName>Sample</LastName><Initials>SP</Initials></Author></AuthorList>";
        let issue = "<Journal><JournalIssue><Volume>375</Volume><Issue>1-3</Issue></JournalIssue></Journal>";
        let article = super::pubmed::article(&format!("<ArticleTitle>On brine</ArticleTitle>{author}{issue}"), "", "");
        prop_assert!(!compare(&claim, &article).has_title);
        prop_assert!([claim.year, claim.issue].iter().flatten().all(|number| typed.contains(number)));
    }

    #[test]
    fn every_heading_of_any_article_points_at_its_text(body in any_body()) {
        let xml = format!("<article><front><article-meta/></front><body>{body}</body></article>");
        let main = jats::read(&Reply::new(200, xml)).unwrap().unwrap().main;
        for index in 0..main.headings.len() {
            prop_assert!(main.text[main.span(index)].starts_with('#'));
        }
    }

    #[test]
    fn an_id_is_found_in_any_text(before in "\\PC{0,30}", after in "\\PC{0,30}", pmid in 1u64..99_999_999) {
        let claim = Claim::parse(&format!("{before} PMID: {pmid} {after}").replace('|', ""));
        prop_assert!(claim.ids.contains(&ArticleId::Pmid(pmid)));
        prop_assert!(claim.title_words().iter().all(|word| word.chars().all(char::is_alphanumeric)));
    }

    #[test]
    fn no_id_can_carry_a_second_one(text in "\\PC{0,12}", database in prop::sample::select(vec!["pubmed", "mesh", "nuccore", "snp"])) {
        let id = Id::parse(&Database::known(database), &text).map(|id| id.to_string()).unwrap_or_default();
        prop_assert!(!id.contains([',', '&', ' ']));
    }
}
