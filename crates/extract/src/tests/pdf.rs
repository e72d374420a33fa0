use super::*;
use crate::{MAX_PAGES, Notice};

/// A picture that fills the page.
const PICTURE: &str = "q 612 0 0 792 0 0 cm /Scan Do Q ";

fn placed(x: usize, y: usize, size: usize, text: &str) -> String {
    format!("BT /F1 {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

pub fn lines(word: &str) -> String {
    (0..4)
        .map(|n| {
            placed(72, 600 - 14 * n, 12, &format!("The {word} tide was measured <here> on day {n} of the survey,"))
        })
        .collect()
}

/// A PDF with one page for each content stream.
pub fn file(pages: &[&str], trailer: &str) -> Vec<u8> {
    let stream = |entries: &str, data: &str| format!("<<{entries}/Length {}>>\nstream\n{data}\nendstream", data.len());
    let kids: String = (0..pages.len()).map(|n| format!("{} 0 R ", 7 + 2 * n)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
        "<</Title(Tide survey)/Author(Survey Desk)/CreationDate(D:20240305101500Z)>>".into(),
        stream("/Type/XObject/Subtype/Image/Width 1700/Height 2200/ColorSpace/DeviceGray/BitsPerComponent 8", "x"),
        format!("<</Filter/Standard/V 1/R 2/P -4/O<{0}>/U<{0}>>>", "ab".repeat(32)),
    ];
    for content in pages {
        let picture = if content.contains(PICTURE) { "/XObject<</Scan 5 0 R>>" } else { "" };
        let resources = format!("/Resources<</Font<</F1 3 0 R>>{picture}>>");
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{resources}/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(stream("", content));
    }
    let (mut pdf, mut offsets) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, pdf.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{start}\n%%EOF\n");
    format!("{pdf}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").into_bytes()
}

fn read_pdf(pages: &[&str], format: Format) -> Document {
    document(file(pages, ""), "application/pdf", format)
}

#[test]
fn pages_are_numbered_in_every_format() {
    let pages = [&*lines("spring"), &*lines("neap")];
    let read = read_pdf(&pages, Format::Markdown);
    assert_holds(&read.content, ["<!-- Page 1 -->\n\nThe spring tide", "<!-- Page 2 -->\n\nThe neap tide"]);
    assert_eq!((read.pages, read.notices), (Some(2), vec![]));
    let fields = [read.metadata.title, read.metadata.author, read.metadata.date].map(Option::unwrap);
    assert_eq!(fields, ["Tide survey", "Survey Desk", "2024-03-05"]);
    assert_holds(&read_pdf(&pages, Format::Text).content, ["[Page 2]\n\nThe neap tide was measured <here>"]);
    assert_holds(
        &read_pdf(&pages, Format::Html).content,
        ["<!-- Page 2 -->\n<p>The neap tide was measured &lt;here&gt;"],
    );
}

#[test]
fn a_page_of_one_line_is_read() {
    assert_holds(
        &read_pdf(&[&placed(72, 600, 12, "Slack water at https://example.org/a")], Format::Markdown).content,
        ["Slack water at https://example.org/a"],
    );
}

#[test]
fn scanned_pages_are_named() {
    let stamped = PICTURE.to_owned() + &placed(72, 20, 8, "Library copy");
    assert_eq!(refusal(file(&[PICTURE, &stamped], ""), "application/pdf").code(), "PDF_SCANNED");
    let read = read_pdf(&[PICTURE, PICTURE, &lines("neap"), PICTURE], Format::Markdown);
    assert!(read.content.starts_with("<!-- Page 3 -->"));
    assert_eq!(read.notices, [Notice::ScannedPages(vec![1, 2, 4])]);
    assert!(read.notices[0].to_string().ends_with(": 1-2, 4"));
}

#[test]
fn text_over_a_background_picture_is_read() {
    assert_holds(&read_pdf(&[&(PICTURE.to_owned() + &lines("neap"))], Format::Markdown).content, ["The neap tide"]);
}

#[test]
fn an_encrypted_file_is_reported() {
    let locked = file(&[&lines("neap")], "/Encrypt 6 0 R/ID[<00ff><00ff>]");
    assert_eq!(refusal(locked, "application/pdf"), Unreadable::EncryptedPdf);
}

#[test]
fn a_cut_file_never_passes_for_whole() {
    let whole = file(&[&lines("spring"), &lines("neap")], "");
    for length in (8..whole.len() - 2).step_by(37) {
        match reading(&whole[..length], "application/pdf", Format::Markdown) {
            Ok(Reading::Document(read)) => assert!(read.notices.contains(&Notice::CutShort)),
            other => assert_eq!(other, Err(Unreadable::CutPdf { bytes: length })),
        }
    }
    assert_eq!(refusal("%PDF-1.4\nnonsense\n%%EOF", "application/pdf").code(), "CONTENT_DAMAGED");
}

#[test]
fn too_many_pages_are_refused() {
    let verdict = refusal(file(&[""; MAX_PAGES + 1], ""), "application/pdf");
    assert_eq!(verdict, Unreadable::TooLarge { unit: "pages", limit: MAX_PAGES });
}

#[test]
fn a_page_of_deeply_nested_objects_spoils_no_other() {
    let nested = "[".repeat(50_000) + &"]".repeat(50_000);
    let read = read_pdf(&[&lines("neap"), &format!("BT {nested} TJ ET"), &lines("spring")], Format::Markdown);
    assert_holds(&read.content, ["The neap tide", "<!-- Page 3 -->\n\nThe spring tide"]);
    assert_eq!(read.notices, [Notice::ScannedPages(vec![2])]);
}

fn value(row: usize, column: usize) -> String {
    (row * 31 + column * 7).to_string()
}

fn wide_page(cell: impl Fn(usize, usize) -> String) -> Document {
    let page: String = (0..50 * 28).map(|at| cell(at / 28, at % 28)).collect();
    read_pdf(&[&page], Format::Markdown)
}

#[test]
fn a_very_wide_table_keeps_its_rows_and_its_empty_cells() {
    let text = |row, column| if row == column { String::new() } else { value(row, column) };
    let read = wide_page(|row, column| placed(10 + 20 * column, 700 - 8 * row, 5, &text(row, column)));
    let row = |row| format!("|{}|", (0..28).map(|column| text(row, column)).collect::<Vec<_>>().join("|"));
    assert_holds(&read.content, (0..50).map(row));
    assert_eq!(read.notices, []);
}

#[test]
fn rows_of_numbers_that_do_not_line_up_are_given_as_lines() {
    let indent = |row| if row < 45 { 0 } else { 10 };
    let read = wide_page(|row, column| placed(10 + 20 * column + indent(row), 700 - 8 * row, 5, &value(row, column)));
    let row = |row| (0..28).map(|column| value(row, column)).collect::<Vec<_>>().join("\t") + "\n";
    assert_holds(&read.content, (0..50).map(row));
    assert_eq!(read.notices, [Notice::LooseTables(vec![1])]);
}

#[test]
fn cells_parted_only_by_character_spacing_stay_apart() {
    let shown = ["(307) Tj", "[(4) -500 (19)] TJ", "[(5) 5000 (2) 5000 (68)] TJ"];
    let rows = (0..3).map(|n| format!("q BT 50 Tc /F1 10 Tf 72 {} Td {} ET Q\n", 500 - 14 * n, shown[n]));
    let page = lines("neap") + &rows.collect::<String>() + &placed(72, 400, 12, "It rose 25 cm.");
    let read = read_pdf(&[&page], Format::Markdown).content;
    let numbers: Vec<_> = read.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).skip(5).collect();
    assert_eq!(numbers, ["3", "0", "7", "4", "1", "9", "526", "8", "25"], "{read}");
}
