//! PUG View: CAS numbers, hazards and measured properties. The sources and their verdicts are made up.

use serde_json::{Value, json};

use super::compounds::{Compound, by_cid};
use super::fault;
use crate::Reply;

/// Headings that PubChem has, but no compound here.
const EMPTY_HEADINGS: [&str; 3] = ["Flash Point", "First Aid Measures", "Drug-Food Interactions"];
const SOURCES: [&str; 3] = ["Simulated Agency", "Simulated Inventory", "Simulated Handbook"];

/// Code, wording, signal, class and pictogram.
const STATEMENTS: [[&str; 5]; 9] = [
    ["H225", "Highly Flammable liquid and vapor", "Danger", "Flammable liquids", "Flammable"],
    ["H301", "Toxic if swallowed", "Danger", "Acute toxicity, oral", "Acute Toxic"],
    ["H302", "Harmful if swallowed", "Warning", "Acute toxicity, oral", "Irritant"],
    ["H314", "Causes severe skin burns and eye damage", "Danger", "Skin corrosion/irritation", "Corrosive"],
    ["H319", "Causes serious eye irritation", "Warning", "Serious eye damage/eye irritation", "Irritant"],
    ["H340", "May cause genetic defects", "Danger", "Germ cell mutagenicity", "Health Hazard"],
    ["H350", "May cause cancer", "Danger", "Carcinogenicity", "Health Hazard"],
    ["H370", "Causes damage to organs", "Danger", "Specific target organ toxicity", "Health Hazard"],
    ["H372", "Causes damage to organs over time", "Danger", "Specific target organ toxicity", "Health Hazard"],
];

/// The codes that each source gives. None means "Not Classified".
fn verdicts(cid: u32) -> &'static [&'static str] {
    match cid {
        241 => &["H225 H319 H340 H350 H372", "H225 H340 H350"],
        174 => &["H302", "H370", ""],
        5793 | 962 | 5234 | 517045 => &[""],
        702 | 180 | 6342 | 8058 | 7809 | 7237 => &["H225 H319", "H225 H319"],
        887 | 281 => &["H301 H370"],
        176 => &["H314"],
        11979316 | 449241 => &[],
        generated if generated >= 1_000_000 && generated % 10 == 9 => &[],
        _ => &["H302", "H302 H319"],
    }
}

fn strings(source: usize, name: &str, strings: &[impl AsRef<str>]) -> Value {
    let strings: Vec<_> = strings.iter().map(|text| json!({"String": text.as_ref()})).collect();
    json!({"ReferenceNumber": source, "Name": name, "Value": {"StringWithMarkup": strings}})
}

fn leaf(heading: &str, entries: Vec<Value>) -> Value {
    json!({"TOCHeading": heading, "Information": entries})
}

fn branch(heading: &str, sections: &[Value]) -> Value {
    json!({"TOCHeading": heading, "Section": sections})
}

fn hazards(cid: u32) -> Value {
    let (mut ghs, mut classes) = (Vec::new(), Vec::new());
    for (codes, source) in verdicts(cid).iter().zip(1..) {
        let given: Vec<_> = STATEMENTS.iter().filter(|[code, ..]| codes.contains(code)).collect();
        if given.is_empty() {
            ghs.push(strings(source, "GHS Hazard Statements", &["Not Classified", "No report meets the criteria."]));
            continue;
        }
        let icons: Vec<_> = given.iter().map(|[.., name]| json!({"Type": "Icon", "Extra": name})).collect();
        let icons = json!({"StringWithMarkup": [{"String": "    ", "Markup": icons}]});
        let share = if source == 1 { " (> 99.9%)" } else { "" };
        let lines =
            given.iter().map(|[code, words, signal, class, _]| format!("{code}{share}: {words} [{signal} {class}]"));
        ghs.extend([
            json!({"ReferenceNumber": source, "Name": "Pictogram(s)", "Value": icons}),
            strings(source, "Signal", &[given.iter().map(|[_, _, signal, ..]| signal).min().unwrap()]),
            strings(source, "GHS Hazard Statements", &lines.collect::<Vec<_>>()),
            strings(source, "Precautionary Statement Codes", &["P264, P305+P351+P338, and P501 (see the key)"]),
        ]);
        classes.push(strings(
            source,
            "",
            &given.iter().map(|it| format!("{} - Category 1", it[3])).collect::<Vec<_>>(),
        ));
    }
    branch("Hazards Identification", &[leaf("GHS Classification", ghs), leaf("Hazard Classes and Categories", classes)])
}

fn identifiers(compound: &Compound) -> Value {
    let numbers = compound.names.iter().filter(|name| name.bytes().all(|byte| b"0123456789-".contains(&byte)));
    let numbers: Vec<_> = numbers.filter(|_| !compound.title.is_empty()).collect();
    let (main, others) = numbers.split_at(numbers.len().min(1));
    let heading = match compound.cid {
        4171 => "Related CAS",
        2244 => "Deprecated CAS",
        _ => "CAS",
    };
    // The lesser number comes first and more often, but from fewer sources.
    let lesser: Vec<_> = others.iter().flat_map(|number| vec![strings(3, "", &[number]); 3]).collect();
    let main = main.iter().flat_map(|number| [1, 2].map(|source| strings(source, "", &[number])));
    let sections = match heading {
        "CAS" => vec![leaf("CAS", lesser.into_iter().chain(main).collect())],
        _ => vec![leaf("CAS", main.collect()), leaf(heading, lesser)],
    };
    branch("Other Identifiers", &sections)
}

fn annotations(cid: u32) -> Vec<Value> {
    let text = |heading, source, text: &str| {
        leaf(heading, if cid == 2244 { vec![strings(source, "", &[text])] } else { vec![] })
    };
    let mut melting = text("Melting Point", 1, "275 °F (SIM, 1992)");
    if let Some(entries) = melting["Information"].as_array_mut().filter(|entries| !entries.is_empty()) {
        entries.push(
            json!({"ReferenceNumber": 2, "Reference": ["Tables, 2020"], "Value": {"Number": [135], "Unit": "°C"}}),
        );
        entries.extend([strings(3, "", &["134-136"]), strings(3, "", &["Decomposes above 140 Â°C"])]);
    }
    let table = json!({"ReferenceNumber": 2, "Value": {"ExternalTableName": "effects"}});
    let measured = [
        melting,
        text("Boiling Point", 1, "284 °F at 760 mmHg (decomposes)"),
        text("Density", 3, "1.40"),
        text("Solubility", 3, "4600 mg/L at 25 °C"),
    ];
    let toxicity = [
        text("Non-Human Toxicity Values", 3, "LD50 Rat oral 1.5 g/kg"),
        leaf("Acute Effects", if cid == 2244 { vec![table] } else { vec![] }),
    ];
    vec![
        branch("Chemical and Physical Properties", &[branch("Experimental Properties", &measured)]),
        branch("Pharmacology and Biochemistry", &[text("Mechanism of Action", 2, "Blocks COX-1 and COX-2 for good.")]),
        branch("Toxicity", &[branch("Toxicological Information", &toxicity)]),
    ]
}

/// The part of `section` that has entries and lies on a path through `heading`.
fn pruned(section: &Value, heading: Option<&str>, bare: bool) -> Option<Value> {
    let heading = heading.filter(|heading| section["TOCHeading"] != *heading);
    let name = section["TOCHeading"].as_str()?;
    let Some(children) = section["Section"].as_array() else {
        let shown = heading.is_none() && section["Information"] != json!([]);
        return shown.then(|| if bare { json!({"TOCHeading": name}) } else { section.clone() });
    };
    let children: Vec<_> = children.iter().filter_map(|child| pruned(child, heading, bare)).collect();
    (!children.is_empty()).then(|| branch(name, &children))
}

pub fn answer(cid: &str, heading: Option<&str>, is_index: bool) -> Reply {
    let Some(compound) = cid.parse().ok().and_then(by_cid) else {
        return fault(404, "PUGVIEW.NotFound", "No record found");
    };
    let formula = leaf("Molecular Formula", vec![strings(1, "", &[&compound.formula])]);
    let mut sections = vec![
        branch("Names and Identifiers", &[formula, identifiers(&compound)]),
        branch("Safety and Hazards", &[hazards(compound.cid)]),
    ];
    sections.extend(annotations(compound.cid));
    let whole = branch("", &sections);
    let Some(mut shown) = pruned(&whole, heading, is_index) else {
        let exists =
            heading.is_some_and(|it| EMPTY_HEADINGS.contains(&it) || whole.to_string().contains(&format!(":\"{it}\"")));
        return match exists {
            true => fault(404, "PUGVIEW.NotFound", "No data found"),
            false => fault(400, "PUGVIEW.BadRequest", "Invalid heading"),
        };
    };
    let source = |(name, number): (&&str, usize)| {
        let url = format!("https://example.org/source/{number}");
        json!({"ReferenceNumber": number, "SourceName": name, "Name": compound.title, "URL": url})
    };
    Reply::json(&json!({"Record": {
        "RecordType": "CID",
        "RecordNumber": compound.cid,
        "RecordTitle": compound.title,
        "Section": shown["Section"].take(),
        "Reference": SOURCES.iter().zip(1..).map(source).collect::<Vec<_>>(),
    }}))
}
