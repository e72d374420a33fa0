//! Real pages and PDFs, which live outside the project.

use serde_json::Value;
use testbed::recorded;

use super::*;
use crate::Notice;

/// Each page's record and bytes.
fn pages(is_wanted: fn(&str) -> bool) -> Vec<(Value, Vec<u8>)> {
    let folder = recorded::folder().join("pages");
    let truth = recorded::read(&folder.join("truth.jsonl"));
    let records = serde_json::Deserializer::from_slice(&truth).into_iter::<Value>().map(Result::unwrap);
    let with_bytes = |record: Value| {
        let bytes = recorded::read(&folder.join(record["file"].as_str().unwrap()));
        (record, bytes)
    };
    records.filter(|record| is_wanted(record["type"].as_str().unwrap())).map(with_bytes).collect()
}

fn pdf(name: &str) -> Vec<u8> {
    recorded::read(&recorded::folder().join(format!("pages/pdf/{name}.pdf")))
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn no_real_page_is_refused_or_empty() {
    let pages = pages(|kind| kind != "charset");
    assert_eq!(pages.len(), 228);
    for (record, bytes) in pages {
        let read = reading(bytes, "text/html", Format::Markdown);
        assert!(matches!(&read, Ok(Reading::Document(page)) if page.content.len() > 50), "{}: {read:?}", record["id"]);
    }
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn real_pages_in_legacy_encodings_are_read() {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let pages = pages(|kind| kind == "charset");
    assert_eq!(pages.len(), 10);
    for (record, bytes) in pages {
        let read = document(bytes, "text/html", Format::Text);
        assert_holds(&letters(&read.content), record["text"].as_str().unwrap().lines().map(letters));
    }
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn real_pdfs_have_every_page_and_their_text() {
    for (name, pages, phrase) in [
        ("paper-two-column", 15, "Research is needed on what influences recruitment"),
        ("paper-biology", 11, "Panthera leo"),
        ("whitepaper", 9, "We define an electronic coin as a chain of digital signatures."),
        ("three-column", 15, "CBI is commercial or financial information"),
    ] {
        let read = document(pdf(name), "application/pdf", Format::Markdown);
        assert_eq!((read.pages, read.notices), (Some(pages), vec![]), "{name}");
        assert_holds(&read.content, (1..=pages).map(|page| format!("<!-- Page {page} -->")).chain([phrase.into()]));
    }
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn a_real_scan_and_a_half_download_are_reported() {
    assert_eq!(refusal(pdf("scanned"), "application/pdf").code(), "PDF_SCANNED");
    let paper = pdf("whitepaper");
    assert_eq!(refusal(&paper[..paper.len() / 2], "application/pdf").code(), "PDF_CUT_SHORT");
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn a_real_wide_table_keeps_its_rows_and_is_marked_as_unsure() {
    let read = document(pdf("wide-table"), "application/pdf", Format::Markdown);
    let row = "Alabama 18,870 23,022 22,650 859 1,178 0 14 15 0 2,179 2,307 11 0 0 0 13 14 0 3 2 0 71,137\nAlaska ";
    assert_holds(&read.content, [row.replace(' ', "\t")]);
    assert_eq!(read.notices, [Notice::LooseTables(vec![1])]);
}
