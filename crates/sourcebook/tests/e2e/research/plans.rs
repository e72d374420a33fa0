//! Plans, the rule for leaving `research` out, the resources and the prompts.

use serde_json::json;

use super::{each, start, text, view};
use crate::product;

fn complete(section: &str) -> serde_json::Value {
    json!({"section": section, "status": "completed"})
}

#[test]
fn the_tools_keep_to_their_share_of_the_list() {
    let tools = product().with("SOURCEBOOK_TOOLSETS", "research").client().tools();
    assert_eq!(tools.len(), 6);
    assert!(testbed::model_bytes(&tools) <= 3300, "{} bytes", testbed::model_bytes(&tools));
}

#[test]
fn a_plan_comes_from_a_template_or_from_the_caller() {
    let product = product();
    let mut client = product.client();
    let mut sections = |arguments| {
        let plan = client.call("create_research_plan", arguments);
        each(&plan.data()["sections"], "section").into_iter().map(text).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        sections(json!({"tokenName": "Aave", "tokenTicker": "AAVE"})),
        "projectInfo technicalFundamentals marketStatus listings news community predictions teamInfo relatedCoins \
         socialSentiment"
    );
    assert_eq!(sections(json!({"topic": "潮汐", "sections": ["Moon", " moon", "", "Sun"]})), "Moon Sun");
    assert!(
        sections(json!({"topic": "x", "template": "compound", "sections": ["Price"]})).ends_with("literature Price")
    );
    assert_eq!(client.call("create_research_plan", json!({"template": "token"})).code(), "MISSING_ARGUMENT");
}

#[test]
fn a_research_is_listed_reopened_and_finished_by_another_process() {
    let product = product();
    let (first, second) = (start(&mut product.client(), "Marées"), start(&mut product.client(), "Marées"));
    assert!(first != second && first.starts_with("marees-"), "{first}");
    let mut client = product.client();
    assert_eq!(
        each(&client.call("create_research_plan", json!({})).data()["researches"], "research"),
        [&second, &first].map(String::as_str)
    );

    let reopened =
        client.call("create_research_plan", json!({"research": first, "sections": ["Evidence", "Next steps"]}));
    assert_eq!(reopened.data()["sections"].as_array().unwrap().len(), 5);
    let unknown = client.call("update_status", complete("results"));
    assert!(unknown.code() == "SECTION_NOT_FOUND" && unknown.text().contains("counterpoints"));
    for section in ["background", "Evidence", "counterpoints", "conclusions"] {
        assert_eq!(client.call("update_status", complete(section)).data()["researchStatus"], "in_progress");
    }
    let last = client.call("update_status", complete("next_steps"));
    assert!(last.data()["researchStatus"] == "completed" && last.warning("SECTION_EMPTY").is_some());
    assert_eq!(
        each(&product.run(&["research", "list", "--json"]).json()["researches"], "status"),
        ["completed", "planned"]
    );
}

#[test]
fn research_may_be_left_out_only_where_there_is_no_doubt() {
    let product = product();
    let mut client = product.client();
    let plan = client.call("create_research_plan", json!({"topic": "One", "sections": ["background"]}));
    let one = text(&plan.data()["research"]);
    let begin = json!({"section": "background", "status": "in_progress"});
    assert_eq!(client.call("update_status", begin.clone()).data()["research"], one);

    // Neither another process nor the command line has named it.
    let stranger = product.client().call("update_status", begin.clone());
    assert!(stranger.code() == "RESEARCH_REQUIRED" && stranger.text().contains(&one));
    let run = product.run(&["update-status", "--section", "background", "--status", "completed"]);
    assert!(run.stderr.contains("RESEARCH_REQUIRED") && run.stderr.contains(&one), "{run:?}");

    let plan = client.call("create_research_plan", json!({"topic": "Two"}));
    assert!(plan.warning("SEVERAL_RESEARCHES").is_some());
    let two = text(&plan.data()["research"]);
    let unclear = client.call("update_status", begin.clone());
    assert!(unclear.code() == "RESEARCH_REQUIRED" && unclear.text().contains(&one) && unclear.text().contains(&two));

    product
        .run(&["update-status", "--section", "background", "--status", "completed", "--research", &one, "--json"])
        .json();
    assert_eq!(client.call("update_status", begin.clone()).data()["research"], two);
    assert_eq!(product.run(&["research", "delete", &two]).status, Some(0));
    assert_eq!(client.call("update_status", begin).code(), "RESEARCH_REQUIRED");
    assert!(product.run(&["research", "show", &two]).stderr.contains("RESEARCH_NOT_FOUND"));
}

#[test]
fn the_resources_show_the_research_last_used_and_announce_changes() {
    let product = product();
    let mut client = product.client();
    assert!(text(&view(&mut client, "status")["message"]).contains("no research"));
    let id = start(&mut client, "Tides");
    let other = start(&mut product.client(), "In another window");
    for name in ["status", "plan", "resources", "data"] {
        assert_eq!(view(&mut client, name)["research"], id);
    }
    assert_eq!(each(&view(&mut client, "status")["others"], "research"), [other.as_str()]);
    assert_eq!(view(&mut product.client(), "plan")["research"], other);

    for uri in ["research://plan", "research://data"] {
        client.request("resources/subscribe", json!({"uri": uri})).unwrap();
    }
    client.call("update_status", complete("evidence")).data();
    client.receive(|message| message["params"]["uri"] == "research://plan");
    client.call("add_finding", json!({"section": "evidence", "question": "Why twice a day?"})).data();
    client.receive(|message| message["params"]["uri"] == "research://data");
    assert_eq!(view(&mut client, "plan")["sections"][1]["status"], "completed");
    assert_eq!(view(&mut client, "data")["findings"][0]["question"], "Why twice a day?");
    let log = client.read("research://logs").unwrap();
    assert!(log.starts_with(&format!("Log of {id}")) && log.contains("Z Marked evidence as completed"), "{log}");

    let source = super::save_trial(&product);
    let mut suggest = |uri: &str, name: &str, typed: &str| {
        let asked = json!({"ref": {"type": "ref/resource", "uri": uri}, "argument": {"name": name, "value": typed}});
        client.request("completion/complete", asked).unwrap()["completion"]["values"].take()
    };
    assert_eq!(suggest("research://report/{research}/{format}", "research", "ti"), json!([id]));
    assert_eq!(suggest("research://report/{research}/{format}", "format", "h"), json!(["html"]));
    let source = store::Sources::id_in(&source);
    assert_eq!(suggest("research://resource/{id}", "id", &source[..2]), json!([source]));
}

#[test]
fn the_prompts_name_only_real_tools_and_change_nothing() {
    let product = product();
    let mut client = product.client();
    let tools = client.tools();
    let mut plans = Vec::new();
    for (name, arguments, data_tool) in [
        ("token-research", json!({"tokenName": "Aave", "tokenTicker": "AAVE"}), "token_dossier"),
        ("literature-review", json!({"topic": "\"aspirin\""}), "entrez_data"),
        ("compound-dossier", json!({"compound": "50-78-2"}), "pubchem_get_safety"),
    ] {
        let prompt = client.request("prompts/get", json!({"name": name, "arguments": arguments})).unwrap();
        let message = text(&prompt["messages"][0]["content"]["text"]);
        assert!(message.contains(data_tool) && message.contains("export_report"), "{message}");
        for word in message.split('`').skip(1).step_by(2).filter(|word| word.contains('_')) {
            assert!(tools.iter().any(|tool| tool["name"] == word), "{name} names {word}");
        }
        plans.push(message[message.find('{').unwrap()..=message.find('}').unwrap()].to_owned());
    }
    assert!(!product.home().exists());
    for plan in plans {
        assert_eq!(
            client.call("create_research_plan", serde_json::from_str(&plan).unwrap()).data()["status"],
            "planned"
        );
    }
}
