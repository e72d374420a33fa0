//! The research workspace.

mod durability;
mod eviction;
mod findings;
mod limits;
mod plans;
mod provenance;
mod reading;
mod reports;
mod subjects;

use serde_json::{Value, json};
use store::db::Tx;
use store::{NewSource, Sources, Store};
use testbed::{Answer, Client, Product};

const TRIAL: &str =
    "The trial enrolled 2,400 adults.\n\nDaily **aspirin** lowered the risk of adenoma by 24% in ten years.";

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}

/// The field `name` of each record of a list.
fn each<'a>(list: &'a Value, name: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|record| &record[name]).collect()
}

/// Starts a research with the sections of the general template, and gives its id.
fn start(client: &mut Client, topic: &str) -> String {
    text(&client.call("create_research_plan", json!({"topic": topic})).data()["research"])
}

fn cite(client: &mut Client, resource: &str, claim: &str, quote: &str) -> Answer {
    client.call("add_finding", json!({"section": "evidence", "claim": claim, "resource": resource, "quote": quote}))
}

fn view(client: &mut Client, name: &str) -> Value {
    serde_json::from_str(&client.read(&format!("research://{name}")).unwrap()).unwrap()
}

/// Opens the product's store from the test itself.
fn with_store<T>(product: &Product, work: impl AsyncFnOnce(Store) -> store::Result<T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(work(Store::in_folder(&product.home()))).unwrap()
}

fn in_library<T: Send + 'static>(
    product: &Product,
    work: impl FnOnce(&mut dyn Tx) -> store::Result<T> + Send + 'static,
) -> T {
    with_store(product, async |store| store.library().write(work).await)
}

fn origin(url: &str, title: &str) -> model::Origin {
    model::Origin::new(model::Source::new("Example", url, "2026-03-02T09:30:00Z".parse().unwrap()), title)
}

/// Saves a source as if a tool had shown it, and gives its URI.
fn save(product: &Product, origin: model::Origin, text: &str) -> String {
    let source = NewSource { origin, upstream_base: None, text: text.to_owned(), for_good: false };
    Sources::uri(&with_store(product, async |store| store.sources().keep("", vec![source]).await)[0])
}

fn save_trial(product: &Product) -> String {
    save(product, origin("https://trials.example/1", "A trial"), TRIAL)
}

fn import(product: &Product, client: &mut Client, filename: &str, content: &str) -> Value {
    std::fs::write(product.project().join(filename), content).unwrap();
    client.call("import_file", json!({"filename": filename})).data().clone()
}
