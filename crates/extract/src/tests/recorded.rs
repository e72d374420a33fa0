//! Real pages and PDFs, which live outside the project.

use serde_json::Value;
use testbed::recorded;

use super::*;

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
fn every_row_of_a_real_wide_table_adds_up_across_and_down() {
    let read = document(pdf("wide-table"), "application/pdf", Format::Markdown);
    assert_eq!(read.notices, []);
    assert_holds(&read.content, ["|Guam|0|100|55|12|3|0|0|0|0|1|0|0|0|0|0|||0|0|0|0|0|0|171|"]);
    assert_holds(&read.content, ["|State / Territory|Permit|Handgun|Long Gun|\\*Other|\\*\\*Multiple|Admin|Handgun|"]);
    let number = |cell: &str| format!("0{}", cell.replace([',', ' '], "")).parse::<u32>().unwrap();
    let rows = read.content.lines().filter(|line| line.starts_with('|')).skip(3);
    let rows: Vec<Vec<u32>> = rows.map(|row| row.trim_matches('|').split('|').skip(1).map(number).collect()).collect();
    assert_eq!(rows.len(), 56);
    for row in &rows {
        assert_eq!((row.len(), row[..23].iter().sum::<u32>()), (24, row[23]), "{row:?}");
    }
    let sums: Vec<u32> = (0..24).map(|column| rows[..55].iter().map(|row| row[column]).sum()).collect();
    assert_eq!(sums, rows[55]);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn real_prose_between_rules_and_drawings_is_read_in_order() {
    let read = |name| document(pdf(name), "application/pdf", Format::Markdown).content;
    let sentences = [
        "The FAA proposes to supersede Airworthiness Directive (AD) 2018–23–51, which applies to all The Boeing",
        "proposal, explain the reason for any recommended change, and include supporting data.",
    ];
    assert_holds(&read("three-column"), sentences);
    assert_holds(&read("whitepaper"), ["will probably still want to run their own nodes"]);
}
