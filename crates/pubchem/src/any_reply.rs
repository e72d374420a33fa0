//! Seeded property tests of the reply parsers that have none beside them.

use proptest::prelude::*;
use serde_json::{Value, json};
use upstream::Reply;

use crate::annotation::annotations;
use crate::bulk::Status;
use crate::cas::CasNumbers;
use crate::classify::{Verdict, classify};
use crate::ghs::Hazards;
use crate::summaries::{self, Domain};
use crate::testing::reply;
use crate::text::{decode, joined, tidy};
use crate::view::Record;
use crate::{files, lists};

const PROSE: &str = r"(a|Z|7|\.|-|:|;| |\n|\(|\[|\+|\*|é|μ|°C|語|&amp;|&#|LD50 ){0,12}";

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), PROSE.prop_map(Value::from)];
    leaf.prop_recursive(3, 20, 4, |inner| {
        let names = "Name|Year|Month|Day|Description|Synonym|xref|compound|source|id|é|";
        let fields = prop::collection::vec((names, inner.clone()), 0..4);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), fields.prop_map(Value::from_iter)]
    })
}

fn has_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty() || items.iter().any(has_blank),
        Value::Object(fields) => fields.is_empty() || fields.values().any(has_blank),
        other => other.is_null() || other == "",
    }
}

/// A record with one text from each source, under a heading that lies `depth` sections down.
fn record(heading: &str, depth: usize, texts: &[String]) -> Record {
    let entry = |(source, text)| json!({"ReferenceNumber": source, "Value": {"StringWithMarkup": [{"String": text}]}});
    let leaf = json!({"TOCHeading": heading, "Information": Vec::from_iter(texts.iter().enumerate().map(entry))});
    let top = (0..depth).fold(leaf, |inner, _| json!({"TOCHeading": "Experimental Properties", "Section": [inner]}));
    let sources =
        (0..texts.len()).rev().map(|number| json!({"ReferenceNumber": number, "SourceName": number.to_string()}));
    Record::parse(&reply(&json!({"Record": {"Section": [top], "Reference": Vec::from_iter(sources)}}))).unwrap()
}

proptest! {
    #![proptest_config(testbed::seeded!())]

    #[test]
    fn a_miss_needs_pubchems_own_code_and_an_error_status_is_never_data(
        status in prop::sample::select(&[200_u16, 202, 400, 404, 429, 500, 503, 504][..]),
        code in r"(PUGREST\.|PUGVIEW\.|)(NotFound|BadRequest|ServerBusy|ServerError|Timeout|Other)",
        message in PROSE,
        form in 0..3_usize,
    ) {
        let fault = json!({"Fault": {"Code": code, "Message": message}}).to_string();
        let body = [fault, format!("Status: {status}\nCode: {code}\nMessage: {message}"), message][form].clone();
        match classify(&Reply::new(status, body)) {
            Ok(Verdict::Miss(_)) => prop_assert!(form < 2 && (code.ends_with(".NotFound") || code.ends_with(".BadRequest"))),
            Ok(_) => prop_assert!(form == 2 && status < 300),
            Err(_) => {}
        }
    }

    #[test]
    fn every_text_of_a_record_is_a_row_with_its_own_source(texts in prop::collection::vec(PROSE, 1..8), depth in 0..4_usize) {
        let rows = annotations(&record("Density", depth, &texts));
        let expected = texts.iter().enumerate().map(|(source, text)| (source.to_string(), decode(text)));
        let expected: Vec<_> = expected.filter(|(_, text)| !text.is_empty()).collect();
        prop_assert_eq!(Vec::from_iter(rows.into_iter().map(|row| (row.source_name, row.raw.unwrap()))), expected);
    }

    #[test]
    fn no_hazard_is_lost_among_any_notes(code in "H[2-4][0-9]{2}", mut texts in prop::collection::vec(PROSE, 0..5), depth in 0..4_usize) {
        texts.extend(["Not Classified".to_owned(), format!("{code} (1%): Harms [Danger]")]);
        let hazards = Hazards::of(record("GHS Classification", depth, &texts));
        prop_assert!(hazards.status() == Status::Classified && hazards.statements()[code.as_str()] == "Harms");
    }

    #[test]
    fn the_main_cas_number_is_the_one_that_most_sources_give(texts in prop::collection::vec("50-78-2|71-43-2|50-78-3|n/a", 1..12)) {
        let sources = |number: &str| texts.iter().filter(|text| *text == number).count();
        let main = CasNumbers::of(&record("CAS", 1, &texts)).main().map(ToString::to_string).unwrap_or_default();
        prop_assert_eq!(sources(&main), sources("50-78-2").max(sources("71-43-2")));
    }

    #[test]
    fn a_summary_of_any_shape_has_its_id_and_no_blank(fields in any_json(), id in 1..u32::MAX) {
        let mut record = if fields.is_object() { fields } else { json!({"Other": fields}) };
        (record["AID"], record["sid"]) = (id.into(), json!({"id": id}));
        let body = reply(&json!({"AssaySummaries": {"AssaySummary": [record]}, "PC_Substances": [record]}));
        for domain in [Domain::Assay, Domain::Substance] {
            let summary = summaries::parse(domain, &body).unwrap().remove(0);
            prop_assert!(summary.id == id.to_string() && !has_blank(&summary.fields.into()));
        }
    }

    #[test]
    fn lists_keep_every_id_but_zero(ids in prop::collection::vec(prop_oneof![Just(0), any::<u32>()], 1..20), names in prop::collection::vec("[a-z]{1,9}", 0..5)) {
        let mut real: Vec<_> = ids.iter().copied().filter(|id| *id > 0).collect();
        prop_assert_eq!(&lists::ids(&reply(&json!({"IdentifierList": {"CID": ids}})), "CID").unwrap(), &real);
        prop_assert_eq!(json!(lists::cid_lines(&Reply::new(200, joined(&ids, "\r\n"))).unwrap()), json!(real));
        let entries = lists::information(&reply(&json!({"InformationList": {"Information": [{"CID": 1, "PubMedID": real}]}})));
        real.sort_by(|a, b| b.cmp(a));
        prop_assert_eq!(entries.unwrap()[0].references().join(","), joined(real, ","));
        prop_assert_eq!(lists::terms(&reply(&json!({"total": 1, "dictionary_terms": {"compound": names}}))).unwrap(), names);
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_refused(inside in PROSE, cut: prop::sample::Index) {
        let png = [b"\x89PNG\r\n\x1a\n", inside.as_bytes(), b"IEND\xaeB`\x82"].concat();
        let sdf = format!("1\n{inside}\nM  END\n$$$$").into_bytes();
        let part = |whole: &[u8]| Reply::new(200, whole[..cut.index(whole.len())].to_vec());
        prop_assert!(files::png(&part(&png)).is_err() && files::sdf(&part(&sdf)).is_err());
        prop_assert!(files::png(&Reply::new(200, png)).is_ok() && files::sdf(&Reply::new(200, sdf)).is_ok());
    }

    #[test]
    fn text_is_decoded_from_either_mangling_and_tidied_once_and_for_all(text in "[a-z<&μ°語]{1,12}", typed in r"[a \t\n\u{a0}\u{200b}–’]{0,12}") {
        prop_assert_eq!(&decode(&html_escape::encode_safe(&text)), &text);
        prop_assert_eq!(&decode(&html_escape::encode_safe(&text).bytes().map(char::from).collect::<String>()), &text);
        prop_assert_eq!(tidy(&tidy(&typed)), tidy(&typed));
    }
}
