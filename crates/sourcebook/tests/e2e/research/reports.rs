//! Reports: what they say in each format, and where they go.

use std::path::Path;

use serde_json::json;
use testbed::{Client, Product};

use super::{TRIAL, cite, origin, save, start, text};
use crate::product;

fn export(client: &mut Client, format: &str) -> String {
    std::fs::read_to_string(text(&client.call("export_report", json!({"format": format})).data()["path"])).unwrap()
}

fn with_findings(product: &Product) -> (Client, String) {
    let citation = model::Citation {
        authors: vec!["Sample, Ann".into()],
        container: Some("Example Letters".into()),
        date: Some("2020".into()),
        pmid: Some("7".into()),
        ..Default::default()
    };
    let trial = model::Origin { citation: Some(citation), ..origin("https://trials.example/1", "A trial") };
    let (trial, page) =
        (save(product, trial, TRIAL), save(product, origin("https://news.example/a", "News"), "Risk fell."));
    let mut client = product.client();
    let id = start(&mut client, "Aspirin");
    cite(&mut client, &trial, "It lowers risk", "aspirin lowered the risk").data();
    cite(&mut client, &page, "It lowers risk", "Risk fell.").data();
    client.call("add_finding", json!({"section": "counterpoints", "question": "At what dose?"})).data();
    client.call("update_status", json!({"section": "evidence", "status": "completed"})).data();
    (client, id)
}

#[test]
fn every_format_leads_from_a_claim_to_its_evidence() {
    let product = product();
    let (mut client, id) = with_findings(&product);
    let holds =
        |report: String, parts: &[&str]| parts.iter().for_each(|it| assert!(report.contains(it), "{it} in {report}"));
    holds(
        export(&mut client, "markdown"),
        &[
            "1 of 4 sections completed. 2 findings, 2 references, 1 open question.",
            "## Evidence\n\n- It lowers risk\n\n  > “aspirin lowered the risk” \\[1\\] Example, 2026-03-02 09:30 UTC\n\n  > “Risk fell.” \\[2\\]",
            "## Counterpoints (unfinished)\n\n- **Open question, unsourced:** At what dose?",
            "1. Sample, A. (2020). A trial. Example Letters. Example, <https://trials.example/1>, retrieved 2026-03-02 09:30 UTC.",
        ],
    );
    holds(
        export(&mut client, "html"),
        &[
            "Daily </span><mark>aspirin lowered the risk</mark><span> of adenoma by 24% in ten years.",
            "<a href=\"#reference-2\">[2]</a>",
            "<li id=\"reference-2\">",
            "Counterpoints <span class=\"tag\">Unfinished</span>",
        ],
    );
    holds(export(&mut client, "bibtex"), &["@article{pmid7,", "@misc{", "url = {https://news.example/a}"]);
    holds(export(&mut client, "ris"), &["TY  - JOUR", "AU  - Sample, Ann", "https://news.example/a"]);
    let report: serde_json::Value = serde_json::from_str(&export(&mut client, "json")).unwrap();
    assert_eq!(report["sections"][1]["claims"][0]["citations"][1]["url"], "https://news.example/a");
    holds(client.read(&format!("research://report/{id}/html")).unwrap(), &["<mark>Risk fell.</mark>"]);
    let warned = client.call("export_report", json!({}));
    assert!(warned.warning("UNFINISHED_SECTIONS").unwrap().contains("background, counterpoints, conclusions"));
}

#[test]
fn outside_text_stays_text() {
    let product = product();
    let odd = "<script>alert(1)</script> ![x](//e.example/x) \"><img src=x> {{ 7*7 }}";
    let source = save(&product, origin("javascript:alert(1)", odd), &format!("{odd}\n# Heading\n{odd}"));
    let mut client = product.client();
    client.call("create_research_plan", json!({"topic": odd, "template": "general", "sections": [odd]})).data();
    cite(&mut client, &source, &format!("{odd}\n## Forged"), odd).data();
    let html = export(&mut client, "html");
    assert!(html.contains("&lt;script&gt;") && html.contains("{{ 7*7 }}"));
    assert!(!["<script", "<img", "href=\"javascript"].iter().any(|markup| html.contains(markup)), "{html}");
    let markdown = export(&mut client, "markdown");
    assert!(!markdown.replace("\\<", "").replace("\\[", "").contains(['<', '[']), "{markdown}");
    assert!(!markdown.contains("\n## Forged"));
}

#[test]
fn a_chart_that_was_shown_is_in_the_file() {
    let product = product();
    let mut client = product.client();
    start(&mut client, "Aave");
    let chart = client.call("crypto_history", json!({"kind": "price", "id": "aave"}));
    client.call("crypto_history", json!({"kind": "price", "id": "aave"})).data();
    let html = export(&mut client, "html");
    assert!(html.contains(&format!("src=\"data:image/png;base64,{}\"", text(&chart.0["content"][1]["data"]))));
    assert_eq!(html.matches("<img").count(), 1);
    assert!(html.contains(&text(&chart.data()["dataset"]["name"])));
}

#[test]
fn no_file_is_overwritten_unless_asked() {
    let product = product();
    let (mut client, id) = with_findings(&product);
    let mut write = |arguments| client.call("export_report", arguments);
    let notes = product.project().join("notes.md");
    std::fs::write(&notes, "mine").unwrap();
    assert_eq!(write(json!({"filename": "notes.md"})).code(), "FILE_EXISTS");
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "mine");
    write(json!({"filename": "notes", "overwrite": true})).data();
    assert!(std::fs::read_to_string(&notes).unwrap().starts_with("# Aspirin"));

    assert!(text(&write(json!({})).data()["path"]).ends_with(&format!("{id}.md")));
    assert!(text(&write(json!({})).data()["path"]).ends_with(&format!("{id}-2.md")));
    assert!(text(&write(json!({"filename": "run.sh"})).data()["path"]).ends_with("run.sh.md"));
    assert_eq!(write(json!({"filename": "a.html", "format": "ris"})).code(), "INVALID_ARGUMENT");
    assert_eq!(write(json!({"filename": "../a.md"})).code(), "PATH_OUTSIDE_PROJECT");
    assert_eq!(write(json!({"filename": ".config/a.json"})).code(), "FILE_HIDDEN");

    product.run(&["research", "export", &id, "--filename", "out/report.html", "--json"]).json();
    assert!(std::fs::read_to_string(product.project().join("out/report.html")).unwrap().starts_with("<!doctype html>"));
}

#[test]
fn a_finished_research_with_no_project_goes_into_the_data_folder() {
    let product = product();
    let mut command = product.command();
    command.current_dir("/");
    let mut client = Client::connect(command);
    client.call("create_research_plan", json!({"topic": "Tides", "sections": "All"})).data();
    client.call("update_status", json!({"section": "all", "status": "completed"})).data();
    let path = text(&client.call("export_report", json!({})).data()["path"]);
    assert_eq!(Path::new(&path).parent().unwrap(), product.home().join("reports").canonicalize().unwrap());
}

#[test]
fn the_tour_takes_three_researches_from_plan_to_html() {
    let folder = tempfile::tempdir().unwrap();
    testbed::tour::run(Path::new(env!("CARGO_BIN_EXE_sourcebook")), folder.path(), &mut std::io::sink());
    for (name, evidence) in [
        ("literature-review", "This report cites retracted work"),
        ("compound-dossier", "<mark>H302: Harmful if swallowed</mark>"),
        ("token-report", "<mark>capToTvl=0.25</mark>"),
    ] {
        let html = std::fs::read_to_string(folder.path().join(format!("{name}.html"))).unwrap();
        assert!(html.contains(evidence), "{name}");
    }
}
