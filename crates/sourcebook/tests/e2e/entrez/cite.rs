//! `pubmed_cite`.

use serde_json::{Value, json};

use super::{column, product};

fn check(references: Value) -> Value {
    let product = product();
    product.client().call("pubmed_cite", json!({"references": references})).data()["references"].clone()
}

#[test]
fn every_kind_of_id_gives_all_the_others() {
    let rows = check(json!([
        "90000001",
        "PMC9000001",
        "https://doi.org/10.5555/SIM.2021.001",
        "10.5555/sim.2015.002",
        "12",
        ""
    ]));
    assert_eq!(column(&rows, "status"), ["verified", "verified", "verified", "verified", "notInPubmed", "invalid"]);
    for row in &rows.as_array().unwrap()[..3] {
        assert_eq!([&row["pmid"], &row["pmcid"], &row["doi"]], ["90000001", "PMC9000001", "10.5555/sim.2021.001"]);
    }
    assert!(rows[3]["retracted"] == true && rows[3]["citation"].as_str().unwrap().ends_with("[Retracted]"));
}

#[test]
fn lines_in_ncbis_form_keep_their_keys() {
    let lines = ["N Engl J Med|2016|375|1834|Marso|t1", "Fake J|2000|1|1||t2", "J Simul Med||||Sample|t3"];
    let rows = check(json!(lines));
    assert_eq!(column(&rows, "key"), ["t1", "t2", "t3"]);
    assert_eq!(column(&rows, "status"), ["verified", "notInPubmed", "ambiguous"]);
    assert_eq!(rows[0]["pmid"], "27633186");
}

#[test]
fn typed_references_are_verified_or_their_wrong_field_is_named() {
    let rows = check(json!([
        "1. Fixture D, Muller-Probe J. Aspirin and bleeding: a review of the evidence. J Simul Med. 2018;9(1):1-20.",
        "Growth of Escherichia coli in brine",
        "Sample AB. Vitamin D cures colorectal cancer. J Simul Med. 2021;12:101. doi:10.5555/sim.2021.001",
        "Mock, E. (2019). Aspirin reverses hearing loss in twelve volunteers. Journal of Simulated Medicine, 6(1), 33-38.",
        "Fixture D. Aspirin and bleeding: a review of the evidence. doi:10.5555/invented",
        "Nobody N. Moonlight mends broken bones. J Simul Med. 2012;44:19.",
        "Sample 2021",
    ]));
    let statuses = ["verified", "verified", "mismatched", "mismatched", "mismatched", "notInPubmed", "ambiguous"];
    assert_eq!(column(&rows, "status"), statuses, "{rows:#}");
    assert_eq!([2, 3, 4].map(|at| column(&rows[at]["mismatches"], "field").join(" ")), ["title", "year", "doi"]);
    assert_eq!(rows[6]["candidates"][0]["pmid"], "90000001");
}

#[test]
fn a_pasted_list_is_split_and_formatted() {
    let product = product();
    let run = product.run(&["pubmed-cite", "--references", "90000001, 90000005", "--style", "ris", "--json"]);
    let citations = column(&run.json()["references"], "citation");
    assert!(citations[0].starts_with("TY  - JOUR\nAU  - Sample, Ann B") && citations[1].starts_with("TY  - CHAP"));
}

#[test]
fn ids_are_read_from_numbered_lists_labels_and_links() {
    let rows = check(json!([
        "3. PMC9000001",
        "PMID: 90000001; PMCID: PMC9000001",
        "[10.5555/sim.2021.001](https://doi.org/10.5555/sim.2021.001)",
    ]));
    assert_eq!(column(&rows, "status"), ["verified"; 3], "{rows:#}");
    assert_eq!(column(&check(json!("1. 90000001\n2. 10.5555/sim.2015.002")), "pmid"), ["90000001", "90000002"]);
    assert_eq!(column(&check(json!("PMID: 90000001, PMID: 90000005")), "pmid"), ["90000001", "90000005"]);
}

#[test]
fn rows_line_up_with_the_items_of_a_list_and_the_lines_of_standard_input() {
    let product = product();
    let answer = product.client().call("pubmed_cite", json!({"references": ["90000001, 90000002", "", "90000005"]}));
    assert_eq!(column(&answer.data()["references"], "status"), ["invalid", "invalid", "verified"]);
    assert!(answer.text().contains("holds several references"));

    let cells = product.project().join("column.txt");
    std::fs::write(&cells, "\n90000001\n\n90000005\n").unwrap();
    let mut command = product.command();
    let piped = command.args(["pubmed-cite", "--json", "--references", "-"]).stdin(std::fs::File::open(cells).unwrap());
    let answer: Value = serde_json::from_slice(&piped.output().unwrap().stdout).unwrap();
    assert_eq!(column(&answer["references"], "pmid"), ["null", "90000001", "null", "90000005"]);
}

#[test]
fn a_publishers_link_names_its_article_and_wrong_initials_or_issues_are_named() {
    let rows = check(json!([
        "https://journal.example/articles/10.5555/sim.2021.001/full",
        "Marso JP. Semaglutide and cardiovascular outcomes. N Engl J Med. 2016;375(9):1834-44.",
    ]));
    assert_eq!([&rows[0]["status"], &rows[0]["pmid"]], ["verified", "90000001"]);
    let wrong = json!([{"field": "authors", "actual": "Marso SP"}, {"field": "issue", "actual": "19"}]);
    assert_eq!(rows[1]["mismatches"], wrong);
}
