//! Every recording of an endpoint that we call, through the real parsers.

use serde_json::json;
use upstream::{Fault, Reply};

use crate::annotation::annotations;
use crate::bulk::Status;
use crate::cas::{CasNumbers, Standing};
use crate::classify::{Miss, Verdict, classify, cool_down};
use crate::ghs::Hazards;
use crate::properties::Compound;
use crate::similarity::Fingerprint;
use crate::summaries::{Domain, Summary};
use crate::view::{Record, flatten};
use crate::{assay_table, files, lists, properties, summaries};

fn reply(id: &str) -> Reply {
    let recorded = testbed::recorded::reply("pubchem", id);
    Reply { headers: recorded.headers, ..Reply::new(recorded.status, recorded.body) }
}

fn table(id: &str) -> Vec<Compound> {
    properties::parse(&reply(id)).unwrap()
}

fn record(id: &str) -> Record {
    Record::parse(&reply(id)).unwrap()
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn every_recording_is_classified() {
    for entry in testbed::recorded::index("pubchem") {
        let id = entry["id"].as_str().unwrap();
        let verdict = classify(&reply(id));
        let expected = match id {
            "fault-404-name" | "fault-404-view-no-record" => verdict == Ok(Verdict::Miss(Miss::NotFound)),
            "fault-404-view-no-data" => verdict == Ok(Verdict::Miss(Miss::NoData)),
            "fault-400-smiles" | "fault-400-smiles-text" => {
                matches!(&verdict, Ok(Verdict::Miss(Miss::Rejected(why))) if why.starts_with("Unable to standardize"))
            }
            "fault-500-bad-search" => matches!(verdict, Ok(Verdict::Miss(Miss::Rejected(_)))),
            "fault-503-blocked" => matches!(verdict, Err(Fault::Blocked { .. })),
            "waiting-listkey" => verdict == Ok(Verdict::Waiting("2883150836684277104".into())),
            _ => verdict == Ok(Verdict::Data),
        };
        assert!(expected && cool_down(&reply(id)).is_none(), "{id}: {verdict:?}");
    }
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn property_tables() {
    let old = table("property-all-2023");
    let everything = crate::tags::Selection::of(&["all".into()], &[]).unwrap();
    assert_eq!(old[1].fields(&everything).len(), 40);
    let numbers = ["molecularWeight", "exactMass", "tpsa", "charge", "volume3d"].map(|it| old[1].get(it).unwrap());
    assert_eq!(json!(numbers), json!([180.16, 180.04225873, 63.6, 0, 136]));
    let new = table("property-2244-2026");
    assert_eq!((new[0].title(), new[0].text("smiles")), (Some("Aspirin"), old[1].text("smiles")));
    assert_eq!(table("property-two-tags")[0].get("molecularWeight"), Some(&json!(289.5)));
    assert_eq!(table("property-by-name")[0].text("inchiKey"), Some("WQZGKKKJIJFFOK-DVKNGEFBSA-N"));
    assert_eq!(table("property-old-tag-new-key")[0].text("smiles"), Some("CCCCN1C=C[N+](=C1)C"));
    let glucose = &table("property-glucose-candidates")[1];
    assert!(
        glucose.text("smiles").unwrap().contains('@') && !glucose.text("connectivitySmiles").unwrap().contains('@')
    );
    let formulas = table("property-missing-cid");
    assert_eq!(Vec::from_iter(formulas.iter().map(|it| it.text("molecularFormula"))), [Some("C5H6O4"), None]);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn fingerprints() {
    let [pair, old] = ["property-fingerprints", "property-all-2023"].map(table);
    let score = |a, b| Fingerprint::of(a).unwrap().tanimoto(&Fingerprint::of(b).unwrap());
    assert!((0.98..1.0).contains(&score(&pair[0], &pair[1])));
    assert!(score(&old[0], &old[1]) < 0.7 && score(&old[1], &old[1]) == 1.0);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn lists_of_ids_and_names() {
    let cids = |id| lists::ids(&reply(id), "CID").unwrap();
    assert_eq!(
        [cids("cids-name-aspirin"), cids("cids-smiles-aspirin"), cids("cids-name-kegg-id")],
        [[2244], [2244], [79025]]
    );
    assert!(cids("cids-zero").is_empty());
    assert_eq!(cids("cids-name-word-glucose")[..2], [53477858, 5793]);
    assert_eq!(cids("fastsimilarity-2244-t75")[..4], [135, 7456, 338, 2244]);
    assert_eq!(lists::ids(&reply("assay-aids-source-tox21"), "AID").unwrap()[0], 743223);
    assert_eq!(lists::cid_lines(&reply("cids-parent-517045")).unwrap(), ["176".parse().unwrap()]);

    let information = |id| lists::information(&reply(id)).unwrap();
    assert_eq!(information("synonyms-name-aspirin")[0].synonym[2], "50-78-2");
    assert_eq!(information("synonyms-4cids")[1].synonym[1], "glucose");
    let described = information("description-5291");
    assert_eq!((&*described[0].description, &*described[1].description_source_name), ("", "ChEBI"));
    let pmids = information("xrefs-pubmedid-2244")[0].references();
    assert_eq!((&*pmids[0], &*pmids[10]), ("38840409", "22385"));
    assert_eq!(information("xrefs-taxonomyid-2244")[0].references().len(), 10);
    assert_eq!(information("xrefs-patentid-2244")[0].references()[1], "US-8273349-B2");

    let terms = |id| lists::terms(&reply(id)).unwrap();
    assert_eq!(terms("autocomplete-compound")[..2], ["aspirin", "Aspirine"]);
    assert_eq!((terms("autocomplete-taxonomy").len(), terms("autocomplete-assay").len()), (5, 8));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn structure_files() {
    assert_eq!(files::png(&reply("png-4")).unwrap().len(), 1385);
    assert!(files::sdf(&reply("sdf-2d-4")).unwrap().starts_with("4\n  -OEChem-03232612242D\n\n 14 13"));
    assert!(files::sdf(&reply("sdf-3d-2244")).unwrap().contains("1.2333    0.5540    0.7792 O"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn cas_numbers_are_ranked_by_their_sources() {
    for (id, main) in [
        ("view-full-174", "107-21-1"),
        ("view-full-176", "64-19-7"),
        ("view-full-241", "71-43-2"),
        ("view-full-4", "78-96-6"),
    ] {
        assert_eq!(CasNumbers::of(&record(id)).main().unwrap().to_string(), main);
    }
    let glycol = CasNumbers::of(&record("view-full-174"));
    let polymer = &glycol.ranked[1];
    assert_eq!((&*polymer.number.to_string(), polymer.sources, &*polymer.name), ("25322-68-3", 2, "Carbowax 300"));
    let benzene = CasNumbers::of(&record("view-full-241"));
    let standings = ["54682-86-9", "25053-22-9"].map(|number| benzene.standing(&number.parse().unwrap()));
    assert_eq!(standings, [Some(Standing::Deprecated), None]);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn hazards_are_whole_and_kept_apart_by_source() {
    let benzene = Hazards::of(record("view-full-241"));
    assert_eq!(
        (benzene.verdicts(), benzene.signal(), benzene.statements()["H350"]),
        (7, Some("Danger"), "May cause cancer")
    );
    let echa = &benzene.by_source[0];
    assert_eq!(
        (&*echa.source, echa.statements.len(), &*echa.classes[5]),
        ("European Chemicals Agency (ECHA)", 8, "Carc. 1A (99.8%)")
    );
    assert!(echa.pictograms.iter().eq(["Flammable", "Irritant", "Health Hazard"]));
    assert!(benzene.by_source[5].precautions.iter().eq(["P273", "P391", "P501"]));
    assert!(benzene.by_source[6].statements.iter().any(|it| it.code == "H372" && it.qualifier == "**"));

    let glycol = Hazards::of(record("view-full-174")).disagreement().unwrap();
    assert!(
        glycol.starts_with("Not classified by 2 of 7 sources. Warning by 3, Danger by 2. H302 by 3 of 7"),
        "{glycol}"
    );
    let peroxide = Hazards::of(record("view-ghs-784"));
    assert_eq!((peroxide.verdicts(), &*peroxide.by_source[0].subject), (6, "hydrogen peroxide solution ...%"));
    assert!(peroxide.by_source[0].precautions.contains("P371+P380+P375"));
    for id in ["view-full-176", "view-full-4"] {
        assert!(Hazards::of(record(id)).statements().contains_key("H314"));
    }
    let statuses = ["view-ghs-5793-not-classified", "view-full-2349"].map(|id| Hazards::of(record(id)).status());
    assert_eq!(statuses, [Status::NotClassified, Status::NoData]);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn every_measured_value_comes_with_its_own_unit_and_source() {
    let under = |id, heading: &str| {
        let mut all = annotations(&record(id));
        all.retain(|row| row.heading.as_deref() == Some(heading));
        all
    };
    let values = |id, heading| json!(Vec::from_iter(under(id, heading).iter().map(|it| (it.value, it.unit.clone()))));
    let melting = json!([[34.5, "°F"], [1.74, "°C"], [24.0, "°C"], [1.0, "°C"], [34.5, "°F"]]);
    assert_eq!(values("view-full-4", "Melting Point"), melting);
    let density = json!([[0.961, null], [0.9611, null], [0.96, "g/cm³"], [null, null], [0.97, null], [0.961, null]]);
    assert_eq!(values("view-full-4", "Density"), density);
    assert_eq!(values("view-full-4", "Non-Human Toxicity Values"), json!([[4.26, "g/kg"]]));
    assert_eq!(under("view-full-4", "Acute Effects")[0].raw, None);
    let acetic = under("view-full-176", "Melting Point");
    assert_eq!(
        (acetic[0].raw.as_deref(), &*acetic[0].source_name, acetic[2].value),
        (Some("16.6 °C"), "DrugBank", None)
    );
    for id in ["view-reactive-group-784", "view-reactive-group-1118"] {
        assert!(under(id, "Reactive Group").iter().any(|row| row.raw.as_ref().unwrap().contains("Oxidizing")), "{id}");
    }
    assert_eq!(flatten(&record("view-full-241").sections).count(), 361);
    assert_eq!(record("view-pathway").title, "Glutathione Metabolism III");
    assert!(annotations(&record("view-assay-743069")).len() > 5);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn assay_tables() {
    let aspirin = assay_table::parse(&reply("assaysummary-2244")).unwrap();
    assert_eq!((aspirin.len(), aspirin[0].micromolar, aspirin[4].micromolar), (14, None, Some(15.0)));
    assert_eq!(aspirin.iter().filter(|row| row.aid == 2094).count(), 3);
    // Two of these name only the accession.
    assert_eq!(aspirin.iter().filter(|row| row.gene_id.as_deref() == Some("5743")).count(), 6);
    let egfr = &assay_table::parse(&reply("assay-concise-1798578")).unwrap()[0];
    assert_eq!((egfr.cid, egfr.micromolar, egfr.measure.as_deref()), (Some(16126651), Some(0.0013), Some("IC50")));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn summaries_of_other_records() {
    let first = |domain, id| -> Summary { summaries::parse(domain, &reply(id)).unwrap().remove(0) };
    let assay = first(Domain::Assay, "assay-summary-1798578");
    assert!(assay.text("description").unwrap().contains("1.5 μM"));
    let notable = ["aid", "lastDataChange", "cidCountActive", "targets"].map(|field| &assay.fields[field]);
    assert_eq!(
        json!(notable),
        json!([1798578, "2026-10-22", 2, [{"accession": "P00533", "name": "Epidermal growth factor receptor"}]])
    );
    assert_eq!(first(Domain::Gene, "gene-summary-780").label(), "780 DDR1 Homo sapiens (human)");
    let lineage = &first(Domain::Taxonomy, "taxonomy-summary-9606").fields["rankedLineage"];
    assert_eq!((&lineage["genus"], lineage.get("species")), (&json!("Homo"), None));
    let substance = first(Domain::Substance, "substance-48420065");
    let notable = ["sid", "cid", "componentCids", "sourceName", "sourceDate"].map(|field| &substance.fields[field]);
    assert_eq!(json!(notable), json!([48420065, 22985, [222, 944], "EPA DSSTox", "2008-02-15"]));
    assert_eq!(summaries::parse(Domain::Substance, &reply("substances-name")).unwrap().len(), 44);
}
