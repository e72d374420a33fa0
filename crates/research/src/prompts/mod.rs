//! The three prompts. Each names its data tools, and all end with the same rules of evidence.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use toolkit::Prompt;

/// Research a crypto token, from plan to cited report.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Token {
    /// The token's name, such as Aave.
    token_name: String,
    /// Its ticker, such as AAVE.
    token_ticker: String,
}

/// Review the literature on a question, from plan to cited report.
#[derive(Deserialize, JsonSchema)]
struct Review {
    /// The question or subject.
    topic: String,
}

/// Compile a dossier on a chemical compound, from plan to cited report.
#[derive(Deserialize, JsonSchema)]
struct Dossier {
    /// A name, CAS number, CID, SMILES or InChIKey.
    compound: String,
}

pub fn prompts() -> Vec<Prompt> {
    vec![
        Prompt::new("token-research", |Token { token_name, token_ticker }| {
            let plan = json!({"tokenName": token_name, "tokenTicker": token_ticker});
            message("Research a crypto token", &plan, include_str!("token.md"))
        }),
        Prompt::new("literature-review", |Review { topic }| {
            let plan = json!({"topic": topic, "template": "literature_review"});
            message("Review the literature on a topic", &plan, include_str!("literature.md"))
        }),
        Prompt::new("compound-dossier", |Dossier { compound }| {
            let plan = json!({"topic": compound, "template": "compound"});
            message("Compile a dossier on a compound", &plan, include_str!("compound.md"))
        }),
    ]
}

fn message(task: &str, plan: &Value, steps: &str) -> String {
    format!(
        "{task} with Sourcebook, and end with a cited report.\n\n\
         Start with `create_research_plan` {plan}, and give the id that it returns as `research` to the research tools.\
         \n\n{steps}\n{}",
        include_str!("evidence.md")
    )
}
