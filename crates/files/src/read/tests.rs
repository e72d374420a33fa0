use std::io::Cursor;

use datasets::{Datasets, Rows};
use proptest::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use serde_json::{Value, json};

use super::number::{self, Number};
use super::*;

const CLEAN: &str = "Name,CAS,Lot,Mass,Received\n\
    Acetone,67-64-1,007,1250.5,2024-03-14\n\
    \"2,2-Dimethylpropane\",463-82-1,012,12.25,2024-11-02\n\
    Café,58-08-2,103,0.5,2023-01-25\n";

fn clean() -> Value {
    json!([
        ["Name", "CAS", "Lot", "Mass", "Received"],
        ["Acetone", "67-64-1", "007", 1250.5, "2024-03-14"],
        ["2,2-Dimethylpropane", "463-82-1", "012", 12.25, "2024-11-02"],
        ["Café", "58-08-2", "103", 0.5, "2023-01-25"],
    ])
}

fn defaults() -> Options {
    Options { header: Header::Find, decimal: None, sheet: None, encoding: encoding_rs::UTF_8 }
}

/// The first table with its names on top, and the warnings.
async fn import(bytes: &[u8], format: TableFormat, options: Options) -> Result<(Value, String), ToolError> {
    let folder = tempfile::tempdir().unwrap();
    let (datasets, session) =
        (Datasets::new(store::Store::in_folder(folder.path())), Session::detached(Default::default()));
    let mut writer = datasets.writer()?;
    tables(&session, Cursor::new(bytes), format, &options, &mut writer)?;
    let saved = datasets.save(&session, writer, Some("t")).await?;
    let all =
        |names, rows: Rows| Ok(std::iter::once(json!(names)).chain(rows.map(|row| json!(row.unwrap()))).collect());
    let table = datasets.select(&session, &format!("SELECT * FROM t.{}", saved.tables[0].name), all).await?.value;
    Ok((table, session.problems().join("\n")))
}

async fn csv(text: &str) -> (Value, String) {
    import(text.as_bytes(), TableFormat::Csv, defaults()).await.unwrap_or_else(|error| panic!("{text}: {error}"))
}

async fn refusal(bytes: &[u8], format: TableFormat) -> String {
    import(bytes, format, defaults()).await.unwrap_err().to_string()
}

#[tokio::test]
async fn files_as_people_save_them_give_the_clean_table() {
    let semicolons = CLEAN.replace(',', ";").replace("\"2;2-Dimethylpropane\"", "2,2-Dimethylpropane");
    let german = semicolons.replace("1250.5", "1.250,5").replace(".25;", ",25;").replace("0.5", "0,5");
    let dates = |a, b, c| CLEAN.replace("2024-03-14", a).replace("2024-11-02", b).replace("2023-01-25", c);
    for variant in [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n") + ",,,,,\n \n",
        CLEAN.replace("\nCafé", "\n\nCafe\u{301}"),
        CLEAN.replace("\n\"", "\n \"").replace(",0", ", 0"),
        CLEAN.replace("1250.5", "\"1,250.5\"").replace("0.5,", "5e-01,"),
        format!("sep=;\n{semicolons}"),
        semicolons.replace(';', "\t"),
        german.replace("1.250", "1\u{a0}250"),
        german,
        dates("14/03/2024", "02/11/2024", "25/01/2023"),
        dates("3/14/2024", "11/2/2024", "1/25/2023"),
        dates("14 Mar 2024", "2 Nov 2024", "25 Jan 2023"),
    ] {
        assert_eq!(csv(&variant).await, (clean(), String::new()), "{variant}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(&utf16, TableFormat::Csv, defaults()).await.unwrap().0, clean());
}

#[tokio::test]
async fn rows_around_the_table_are_skipped_and_named() {
    for (above, below, named) in [
        ("Stock, March\n", "", "\"Stock | March\" on line 1"),
        ("Stock,,,,\n,,,,\n", "", "\"Stock\" on line 1"),
        ("Exported,2024-03-01\nBy,Lab 2\nRows,3\n\n", "", "\"Rows | 3\" on line 3"),
        ("Identity,,Stock,Amount,\n", "", "on line 1"),
        ("", "Total,,,1263.25,\n", "\"Total | 1263.25\" on line 5"),
        ("", "Total,,,1263.25,\n\nCounted in March\n", "\"Total | 1263.25\" on line 5; \"Counted in March\""),
        ("```csv\n", "```\n", "\"```\" on line 6"),
    ] {
        let (table, warnings) = csv(&format!("{above}{CLEAN}{below}")).await;
        assert_eq!(table, clean(), "{above}");
        assert!(warnings.starts_with("ROWS_SKIPPED") && warnings.contains(named), "{warnings}");
    }
}

#[tokio::test]
async fn no_row_of_data_is_taken_for_names_or_a_title() {
    for (text, expected) in [
        ("67-64-1\n64-17-5\n", json!([["column_1"], ["67-64-1"], ["64-17-5"]])),
        (
            "Acetone,67-64-1\nWater,unknown\n",
            json!([["column_1", "column_2"], ["Acetone", "67-64-1"], ["Water", "unknown"]]),
        ),
        ("Stock\n\nCAS\n67-64-1\n", json!([["CAS"], ["67-64-1"]])),
        ("Name\n2,4-D\nethanol\nwater\n", json!([["Name"], ["2,4-D"], ["ethanol"], ["water"]])),
        ("Name\nwater\n\nethanol\n64-17-5\n", json!([["Name"], ["water"], ["ethanol"], ["64-17-5"]])),
        ("a,b\nx,y\n\nz,w\nq,1\n", json!([["a", "b"], ["x", "y"], ["z", "w"], ["q", "1"]])),
        ("a,b,\nx,y,note\nz,1,\n", json!([["a", "b", "column_3"], ["x", "y", "note"], ["z", "1", null]])),
        (",a\nx,y\nz,1\n", json!([["column_1", "a"], ["x", "y"], ["z", "1"]])),
        ("Name,CAS\nx,1\n\nSalts,\ny,2\n", json!([["Name", "CAS"], ["x", 1], ["Salts", null], ["y", 2]])),
        ("Site,2023,2024,#\nx,1,2,3\n", json!([["Site", "2023", "2024", "#"], ["x", 1, 2, 3]])),
        ("Stock\n\nName,Mass\nx,1\n", json!([["Name", "Mass"], ["x", 1]])),
        ("By,Lab\nOn,2024-01-01\n\nName,Mass\nx,1\n", json!([["Name", "Mass"], ["x", 1]])),
        ("a,A,a\n", json!([["a", "A_2", "a_3"]])),
    ] {
        assert_eq!(csv(text).await.0, expected, "{text}");
    }
}

#[tokio::test]
async fn codes_stay_text_and_doubtful_columns_are_named() {
    for (cells, expected, warning) in [
        ("12E4\n7", json!(["12E4", "7"]), "NUMBERS_AS_TEXT"),
        ("1234567890123456789\n+4930123456", json!(["1234567890123456789", "+4930123456"]), "NUMBERS_AS_TEXT"),
        ("5 mg\n2 g", json!(["5 mg", "2 g"]), "NUMBERS_AS_TEXT"),
        ("1.5\nn/a\n−2", json!([1.5, null, -2.0]), "CELLS_AS_NULL"),
        ("Na\nK", json!(["Na", "K"]), ""),
        ("180.159\n46.069", json!([180.159, 46.069]), ""),
        ("\"1,2\"\n\"3,4\"", json!([1.2, 3.4]), "DECIMAL_COMMA"),
        ("01/02/2024\n03/04/2024", json!(["01/02/2024", "03/04/2024"]), "DATE_AMBIGUOUS"),
        ("67-64-1\n04/06/7440", json!(["67-64-1", "04/06/7440"]), "CAS_NUMBER_DAMAGED"),
        ("67-64-1\n64-17-5\n27522", json!(["67-64-1", "64-17-5", "27522"]), "CAS_NUMBER_DAMAGED"),
        ("=\"007\"\n\"=\"\"75-05-8\"\"\"\n=\"012\"\nx\ny", json!(["007", "75-05-8", "012", "x", "y"]), ""),
        ("3/14/2024 9:05\n3/1/2024 1:02:03 PM", json!(["2024-03-14 09:05:00", "2024-03-01 13:02:03"]), ""),
        ("3/14/24\n11/2/23", json!(["3/14/24", "11/2/23"]), "DATES_AS_TEXT"),
        ("2024-03-14\n14.03.2024", json!(["2024-03-14", "14.03.2024"]), "DATES_AS_TEXT"),
        ("TRUE\nfalse", json!([1, 0]), ""),
        ("\"Dry\" ice\n'=1+1", json!(["\"Dry\" ice", "=1+1"]), ""),
    ] {
        let (table, warnings) = csv(&format!("k,v\nk,{}\n", cells.replace('\n', "\nk,"))).await;
        assert_eq!(table.as_array().unwrap()[1..].iter().map(|row| row[1].clone()).collect::<Value>(), expected);
        assert_eq!(warnings.split(':').next(), Some(warning), "{cells}");
    }
}

#[tokio::test]
async fn what_would_give_a_wrong_sum_or_look_up_is_named() {
    for (text, warning) in [
        (
            "Shelf,Mass\nA,1\nA Total,1\nB,2\n",
            "TOTALS_KEPT: These rows look like totals, which a sum would count twice. \"A Total | 1\" on line 3",
        ),
        ("Name,CAS,Note\nwater,7732-18-5,\n2,4-D,94-75-7,\n", "4 in \"2 | 4-D | 94-75-7\" on line 3"),
        ("Name,Lot,Note\nwater,a,b\nsalt,dry\n", "2 in \"salt | dry\" on line 3"),
        ("Mass;Weight\n1,5;180.159\n", "Weight has \"180.159\" on line 2"),
        ("Name,CAS No.\nacetone,67641\n", "CAS No. has \"67641\" on line 2"),
    ] {
        let warnings = csv(text).await.1;
        assert!(warnings.contains(warning), "{warnings}");
    }
}

/// Each row's line and cells, or the error.
fn split(text: &str, part_bytes: usize) -> Result<Vec<(u32, Vec<String>)>, ToolError> {
    let (options, mut rows) = (defaults(), Vec::new());
    let mut file = delimited::File::new(Cursor::new(text), TableFormat::Csv, &options);
    file.part_bytes = part_bytes;
    file.each(|grid| {
        rows.extend(grid.rows().map(|row| (row.line, row.cells().map(|cell| cell.text.to_owned()).collect())));
        Ok(())
    })
    .map(|()| rows)
}

#[tokio::test]
async fn the_last_rows_of_a_long_file_count_as_much_as_the_first() {
    let rows = format!("7,1.5,{}\n", "é".repeat(500)).repeat(1500);
    let (table, warnings) = csv(&format!("Lot,Mass,Note\n{rows}007,n/a,x\nTotal,2250,\n")).await;
    assert_eq!((&table[1][0], &table[1][1], &table[1501]), (&json!("7"), &json!(1.5), &json!(["007", null, "x"])));
    assert!(table[1502].is_null() && warnings.contains("\"n/a\" on line 1502"), "{warnings}");
}

#[tokio::test]
async fn a_total_is_left_out_however_many_blank_rows_follow_it() {
    let clean = "Lot,Mass\na,1\nb,2\nTotal,3\n";
    assert_eq!(csv(&format!("{clean}{}", ",\r\n".repeat(500_000))).await, csv(clean).await);
}

#[test]
fn a_file_that_changes_between_its_readings_is_refused() {
    let (file, options) = (tempfile::NamedTempFile::new().unwrap(), defaults());
    let mut parts = delimited::File::new(file.as_file(), TableFormat::Csv, &options);
    let mut read = |text| std::fs::write(file.path(), text).map(|()| parts.each(|_| Ok(()))).unwrap();
    assert_eq!((read("a\n1\n"), read("a\n1\n")), (Ok(()), Ok(())));
    assert_eq!(read("a\nx\n").unwrap_err().code, "FILE_CHANGED");
}

#[tokio::test]
async fn what_cannot_be_read_safely_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (&b"a;b\nx;1.234\n"[..], "NUMBER_AMBIGUOUS: In column b, the mark in \"1.234\" on line 2"),
        (b"a,b\nx,\"1,234\"\n", "NUMBER_AMBIGUOUS"),
        (b"a,b\nx,1\n2,4-D,2\n", "FILE_MALFORMED: \"2 | 4-D | 2\" on line 3 has more fields"),
        (b"a,b\nx,\"open\ny,2\nz,\"shut\"\n", "FILE_MALFORMED: A quote opens on line 2"),
        (b"Mass\n12,5\n3,4\n", "HEADER_AMBIGUOUS"),
        (b"a,b\nCaf\xe9,1\n", "FILE_ENCODING"),
        (b"a\0,\0b\0\n\0x\0", "FILE_ENCODING"),
        (b"\n,,\n", "FILE_EMPTY"),
    ] {
        let refusal = refusal(bytes, TableFormat::Csv).await;
        assert!(refusal.starts_with(cause), "{refusal}");
    }
    assert!(refusal(b"{\"a\":1}\n{\"a\":}\n", TableFormat::JsonLines).await.contains("line 2"));
    assert!(refusal(b"a,b\n", TableFormat::Xlsx).await.contains("not an xlsx workbook"));
}

#[tokio::test]
async fn arguments_settle_what_was_refused() {
    for (bytes, options, expected) in [
        (
            &b"a;b\nx;1.234\n"[..],
            Options { decimal: Some(Decimal::Comma), ..defaults() },
            json!([["a", "b"], ["x", 1234]]),
        ),
        (b"Mass\n12,5\n3,4\n", Options { header: Header::Line(1), ..defaults() }, json!([["Mass"], [12.5], [3.4]])),
        (b"x\ny\n", Options { header: Header::None, ..defaults() }, json!([["column_1"], ["x"], ["y"]])),
        (b"a\nCaf\xe9\n", Options { encoding: encoding_rs::WINDOWS_1252, ..defaults() }, json!([["a"], ["Café"]])),
    ] {
        assert_eq!(import(bytes, TableFormat::Csv, options).await.unwrap().0, expected);
    }
}

#[tokio::test]
async fn a_workbook_gives_what_its_cells_show() -> Result<(), Box<dyn std::error::Error>> {
    let mut workbook = Workbook::new();
    let (day, padded) = (Format::new().set_num_format("dd/mm/yyyy"), Format::new().set_num_format("000"));
    let sheet = workbook.add_worksheet().set_name("Stock")?;
    sheet.merge_range(1, 1, 1, 4, "Store room", &Format::new())?.write_row(
        3,
        1,
        ["CAS", "Lot", "Received", "Shelf"],
    )?;
    sheet.write(4, 1, "67-64-1")?.write_with_format(5, 1, ExcelDateTime::from_ymd(1975, 5, 8)?, &day)?;
    sheet.write_with_format(4, 2, 7, &padded)?.write(5, 2, Formula::new("=100+3").set_result("103"))?;
    sheet.write_with_format(4, 3, ExcelDateTime::from_ymd(2024, 3, 14)?, &day)?;
    sheet.merge_range(4, 4, 5, 4, "A", &Format::new())?;
    workbook.add_worksheet().set_name("Old")?.set_hidden(true).write(0, 0, "x")?;
    let bytes = workbook.save_to_buffer()?;

    let (table, warnings) = import(&bytes, TableFormat::Xlsx, defaults()).await?;
    let rows = [json!(["67-64-1", "007", "2024-03-14", "A"]), json!(["1975-05-08", "103", null, "A"])];
    assert_eq!(table, json!([["CAS", "Lot", "Received", "Shelf"], rows[0], rows[1]]));
    assert!(
        warnings.contains("CAS has \"1975-05-08\" on line 6 of Stock") && warnings.contains("SHEET_SKIPPED"),
        "{warnings}"
    );
    let old = Options { sheet: Some("old".into()), ..defaults() };
    assert_eq!(import(&bytes, TableFormat::Xlsx, old).await?.0, json!([["x"]]));
    Ok(())
}

#[tokio::test]
async fn what_a_workbook_only_shows_is_applied_or_named() -> Result<(), Box<dyn std::error::Error>> {
    let (mut workbook, shown) = (Workbook::new(), |format| Format::new().set_num_format(format));
    let sheet = workbook.add_worksheet();
    for (column, name) in (0..).zip(["CAS", "Mass", "Opened"]) {
        sheet.merge_range(0, column, 1, column, name, &Format::new())?;
    }
    sheet.merge_range(0, 3, 0, 4, "Stock", &Format::new())?.write_row(1, 3, ["Room", "Bottles"])?;
    sheet.write_with_format(2, 0, 67641, &shown("#-##-#"))?.write_with_format(3, 0, 7440064, &shown(r"00\-00\-0"))?;
    sheet.write_with_format(2, 1, 500, &shown("0 \"g\""))?.write_with_format(3, 1, 2, &shown("0 \"kg\""))?;
    sheet.write_with_format(2, 2, ExcelDateTime::from_ymd(2024, 1, 2)?, &shown("m/d/yyyy"))?;
    sheet.write(3, 2, "13/02/2024")?.merge_range(2, 4, 3, 4, "", &Format::new())?.write(2, 4, 6)?;

    let (table, warnings) = import(&workbook.save_to_buffer()?, TableFormat::Xlsx, defaults()).await?;
    let rows = [json!(["67-64-1", 500, "2024-01-02", null, 6]), json!(["7440-06-4", 2, "2024-02-13", null, 6])];
    assert_eq!(table, json!([["CAS", "Mass", "Opened", "Room", "Bottles"], rows[0], rows[1]]));
    for warning in ["g above, but \"2 kg\" on line 4", "DATES_MIXED", "NUMBER_REPEATED"] {
        assert!(warnings.contains(warning), "{warnings}");
    }
    Ok(())
}

#[tokio::test]
async fn dates_that_count_from_1904_are_the_days_shown() -> Result<(), Box<dyn std::error::Error>> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Day")?.write_with_format(
        1,
        0,
        1.5,
        &Format::new().set_num_format("m/d/yy"),
    )?;
    let mut from = zip::ZipArchive::new(Cursor::new(workbook.save_to_buffer()?))?;
    let mut to = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..from.len() {
        let part = from.by_index(index)?;
        to.start_file(part.name()?.into_owned(), zip::write::SimpleFileOptions::default())?;
        let xml = std::io::read_to_string(part)?.replace("<workbookPr ", "<workbookPr date1904=\"1\" ");
        std::io::Write::write_all(&mut to, xml.as_bytes())?;
    }
    let (table, _) = import(to.finish()?.get_ref(), TableFormat::Xlsx, defaults()).await?;
    assert_eq!(table, json!([["Day"], ["1904-01-02 12:00:00"]]));
    Ok(())
}

#[test]
fn names_keep_their_letters() {
    assert_eq!(plain_name("Lösungsmittel (groß)", "file", |c| c.is_ascii_alphanumeric()), "losungsmittel_gross");
    assert_eq!(plain_name("試薬 2", "sheet", char::is_alphanumeric), "試薬_2");
    assert_eq!(plain_name("2024", "sheet", char::is_alphanumeric), "sheet_2024");
}

#[tokio::test]
async fn json_lines_lose_no_digit() {
    let text = r#"{"id": 12345678901234567890123, "at": {"wei": [18446744073709551615]}, "mass": 1e30}"#;
    let (table, _) = import(text.as_bytes(), TableFormat::JsonLines, defaults()).await.unwrap();
    assert_eq!(table[1], json!(["12345678901234567890123", "[\"18446744073709551615\"]", 1e30]));
}

#[tokio::test]
async fn json_lines_keep_their_types() {
    let expected = json!([["id", "at_shelf", "tags"], ["007", 2, null], ["8", null, "[\"a\"]"]]);
    let rows = [r#"{"id": "007", "at": {"shelf": 2}}"#, r#"{"id": 8, "tags": ["a"]}"#];
    for text in [format!("\u{feff}{}\r\n\r\n", rows.join("\r\n")), format!("[{}]", rows.join(",\n"))] {
        let (table, warnings) = import(text.as_bytes(), TableFormat::JsonLines, defaults()).await.unwrap();
        assert_eq!(table, expected);
        assert!(warnings.starts_with("NUMBERS_AS_TEXT") && warnings.ends_with(". id"), "{warnings}");
    }
}

fn import_now(bytes: &[u8], format: TableFormat) -> Result<(Value, String), ToolError> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(import(
        bytes,
        format,
        defaults(),
    ))
}

proptest! {
    #![proptest_config(testbed::seeded!(100))]

    #[test]
    fn what_the_writer_wrote_is_read_back(
        rows in prop::collection::vec(prop::collection::vec("[a\"=é,;-]([a\"=é,;\n ']{0,5}[a\",;])?", 3), 0..6),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let (names, mut file) = (["a", "b", "c"].map(String::from), format!("sep={}\n", separator as char).into_bytes());
        let mut values = rows.iter().map(|row| Ok(row.iter().map(|cell| json!(cell)).collect()));
        crate::write::delimited(&mut file, separator, &names, &mut values).unwrap();
        let read = split(std::str::from_utf8(&file).unwrap(), 1000).unwrap();
        let read: Vec<_> = read.into_iter().skip(1).map(|(_, cells)| cells).collect();
        prop_assert_eq!(read, rows);
    }

    #[test]
    fn rows_are_the_same_wherever_the_reading_pauses(text in "[a,\"\r\n é]{0,30}", before in 0..30_usize) {
        // The first piece that is read ends inside `text`.
        let file = format!("sep=,\n{}\n{text}", "x".repeat((64 << 10) - 7 - before));
        prop_assert_eq!(split(&file, 1), split(&file, 1 << 20));
    }

    #[test]
    fn any_text_gives_a_table_or_an_error_and_loses_no_row_silently(text in "[ab1.,;\"\t\r\n é-]{0,60}") {
        if let Ok((table, warnings)) = import_now(text.as_bytes(), TableFormat::Csv) {
            let rows = split(&text, 1000).unwrap().len();
            prop_assert!(table.as_array().unwrap().len() >= rows || warnings.contains("ROWS_SKIPPED"));
        }
    }

    #[test]
    fn json_records_are_the_same_as_lines_and_as_one_list(
        rows in prop::collection::vec(("[a\",\\]\\[{ \n]{0,6}", any::<i64>()), 1..5),
        gap in "[ \n]{0,2}",
    ) {
        let records: Vec<_> = rows.iter().map(|(text, number)| json!({"t": text, "n": number}).to_string()).collect();
        let expected: Value = std::iter::once(json!(["t", "n"])).chain(rows.iter().map(|row| json!(row))).collect();
        let list = format!("{gap}[{gap}{}{gap}]{gap}", records.join(&format!("{gap},{gap}")));
        for text in [records.join("\n"), list] {
            prop_assert_eq!(&import_now(text.as_bytes(), TableFormat::JsonLines).unwrap().0, &expected);
        }
    }

    #[test]
    fn a_date_reads_back_from_every_format(days in 0..100_000_i64, minutes in 0..1440_i64, other in "[0-9/.:é -]{0,14}") {
        let moment = jiff::civil::date(1850, 1, 1).at(0, 0, 0, 0) + jiff::Span::new().days(days).minutes(minutes);
        for format in date::FORMATS {
            prop_assert_eq!(date::parse(&moment.strftime(&format!("{format} %H:%M")).to_string(), format), Some(moment));
        }
        prop_assert!(date::is_in_figures(&date::written(moment)) && date::is_iso(&date::written(moment)));
        Tally::default().add(grid::Cell { text: &other, stored: grid::Stored::Text }, String::new);
    }

    #[test]
    fn a_mask_changes_no_digit(number in 1..u64::MAX, format in "[0#\\\\\"; g-]{0,9}") {
        if let number_format::NumberFormat::Code(mask) = number_format::NumberFormat::of(&format) {
            prop_assert_eq!(number_format::through_mask(number, &mask).replace('-', "").parse(), Ok(number));
        }
    }

    #[test]
    fn cells_come_back_from_a_workbook(rows in prop::collection::vec(("x[a<&'\"=é_\n ]{0,6}x", -1e12..1e12f64), 1..5)) {
        let (mut workbook, names) = (Workbook::new(), ["t", "n"].map(String::from));
        let sheet = workbook.add_worksheet().write_row(0, 0, &names).unwrap();
        for (line, (text, number)) in (1..).zip(&rows) {
            sheet.write(line, 0, text).unwrap().write(line, 1, *number).unwrap();
        }
        let expected: Value = std::iter::once(json!(names)).chain(rows.iter().map(|row| json!(row))).collect();
        prop_assert_eq!(import_now(&workbook.save_to_buffer().unwrap(), TableFormat::Xlsx).unwrap().0, expected);
    }

    #[test]
    fn a_number_reads_the_same_with_either_mark(number in -1e12..1e12f64) {
        let text = format!("{number:?}");
        prop_assert_eq!(number::parse(&text, Decimal::Point), Some(Number::Real(number)));
        prop_assert_eq!(number::parse(&text.replace('.', ","), Decimal::Comma), Some(Number::Real(number)));
    }
}
