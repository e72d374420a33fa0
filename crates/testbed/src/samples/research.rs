//! Sample calls of the research tools, and made-up pages to run them on.

use serde_json::{Value, json};

use super::Sample;
use crate::Product;

const VOCABULARY: f64 = 200_000.0;
const LAST_SENTENCE: &str = "The tide rose by 4.2 metres.";

/// A made-up word. Like real ones, those of low rank are short.
pub fn word(rank: usize) -> String {
    let (mut rest, mut word) = (rank, String::new());
    while rest > 0 || word.is_empty() {
        word.extend([b"bdfgklmnprtvz"[rest % 13], b"aiou"[rest / 13 % 4]].map(char::from));
        rest /= 52;
    }
    word + "x"
}

/// About 8 KB, the mean of a web page's main text, in lines of a paragraph. Words occur by Zipf's law.
pub fn page(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let length = random.usize(2_000..14_000);
    let mut text = String::new();
    while text.len() < length {
        let words: Vec<_> = (0..random.usize(8..24)).map(|_| word(VOCABULARY.powf(random.f64()) as usize)).collect();
        text += &words.join(" ");
        text += if random.u8(..4) == 0 { ".\n\n" } else { ". " };
    }
    text
}

fn planned(product: &Product, arguments: &mut Value) {
    let mut plan = product.run(&["create-research-plan", "--topic", "Tides", "--json"]).json();
    arguments["research"] = plan["research"].take();
}

/// Imports one text of `pages` pages into a new research, and gives its URI.
fn import(product: &Product, arguments: &mut Value, pages: u64) -> Value {
    planned(product, arguments);
    let text: String = (0..pages).map(page).collect();
    std::fs::write(product.project().join("notes.txt"), text + LAST_SENTENCE).unwrap();
    let mut client = product.client();
    client.call("create_research_plan", json!({"research": arguments["research"]})).data();
    client.call("import_file", json!({"filename": "notes.txt"})).data()["resource"].clone()
}

fn with_source<const PAGES: u64>(product: &Product, arguments: &mut Value) {
    import(product, arguments, PAGES);
}

fn citing<const PAGES: u64>(product: &Product, arguments: &mut Value) {
    arguments["resource"] = import(product, arguments, PAGES);
}

fn with_findings<const FINDINGS: usize>(product: &Product, arguments: &mut Value) {
    let (resource, mut client) = (import(product, arguments, 1), product.client());
    for number in 0..FINDINGS {
        let finding = json!({"research": arguments["research"], "section": "evidence", "claim": word(number),
                             "resource": resource, "quote": LAST_SENTENCE});
        client.call("add_finding", finding).data();
    }
}

pub fn all() -> Vec<Sample> {
    let finding = json!({"section": "evidence", "claim": "It rose 4.2 m", "quote": LAST_SENTENCE});
    let add = || Sample::new("add_finding", finding.clone(), "verified");
    let search = || Sample::new("list_resources", json!({"query": "tide metres"}), "rose by 4.2");
    let export = |expect| Sample::new("export_report", json!({"format": "html"}), expect);
    let keywords = json!({"tokenName": "Aave", "tokenTicker": "AAVE", "keywords": ["team"], "pages": 2});
    vec![
        Sample::new("create_research_plan", json!({"tokenName": "Aave", "tokenTicker": "AAVE"}), "socialSentiment"),
        Sample::new("update_status", json!({"section": "evidence", "status": "in_progress"}), "counterpoints")
            .prepared_by(planned),
        Sample::new("research_with_keywords", keywords, "steady rise of 11 percent"),
        search().prepared_by(with_source::<1>),
        search().prepared_by(with_source::<250>).large(),
        add().prepared_by(citing::<1>),
        add().prepared_by(citing::<250>).large(),
        export("findings: 3").prepared_by(with_findings::<3>),
        export("findings: 500").prepared_by(with_findings::<500>).large(),
    ]
}
