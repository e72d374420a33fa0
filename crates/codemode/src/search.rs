//! Finding tools by the words of a query.

use std::collections::HashSet;

use serde_json::Value;
use toolkit::Tool;

/// For the name of a tool or a toolset, more words that it is asked for by.
pub type Keywords = &'static [(&'static str, &'static str)];

const FILLER_WORDS: [&str; 22] = [
    "a", "about", "an", "and", "by", "for", "from", "get", "how", "i", "in", "is", "it", "of", "on", "or", "the", "to",
    "tool", "tools", "what", "with",
];

/// The tools that hold the query's words, best first. A word that few tools hold counts for more.
pub fn matching<'a>(all: &[&'a Tool], keywords: Keywords, query: &str) -> Vec<&'a Tool> {
    let vocabularies: Vec<_> = all.iter().map(|tool| vocabulary(tool, keywords)).collect();
    let mut scored: Vec<(f64, &Tool)> = all.iter().map(|tool| (0.0, *tool)).collect();
    for stem in stems(query) {
        let weight_in = |words: &Vocabulary| words.iter().find(|(_, stems)| stems.contains(&stem)).map(|it| it.0);
        let weights: Vec<_> = vocabularies.iter().map(weight_in).collect();
        let rarity = (1.0 + all.len() as f64 / weights.iter().flatten().count().max(1) as f64).ln();
        scored.iter_mut().zip(weights).for_each(|((score, _), weight)| *score += weight.unwrap_or(0.0) * rarity);
    }
    scored.retain(|(score, _)| *score > 0.0);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, tool)| tool).collect()
}

/// A tool's words by weight, the heaviest first.
type Vocabulary = [(f64, HashSet<String>); 5];

fn vocabulary(tool: &Tool, keywords: Keywords) -> Vocabulary {
    let keywords_of = |name: &str| keywords.iter().find(|(known, _)| *known == name).map_or("", |(_, words)| words);
    let arguments = tool.input_schema().get("properties").and_then(Value::as_object).into_iter().flatten();
    let arguments: String = arguments
        .map(|(name, it)| format!("{name} {} {} {} ", it["description"], it["enum"], it["items"]["enum"]))
        .collect();
    [
        (5.0, keywords_of(tool.name())),
        (4.0, tool.name()),
        (3.0, tool.description()),
        (2.0, keywords_of(tool.toolset())),
        (1.0, &arguments),
    ]
    .map(|(weight, text)| (weight, stems(text).collect()))
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !FILLER_WORDS.contains(&word.as_str())).map(|word| stem(&word).to_owned())
}

/// The same for a word's common forms: toxic and toxicity, study and studies, price and pricing.
pub(crate) fn stem(word: &str) -> &str {
    let endings: [&[&str]; 3] = [&["s"], &["itie", "ity", "ing", "ed", "al"], &["ie", "y", "e"]];
    endings.into_iter().fold(word, |word, endings| {
        let mut stems = endings.iter().filter_map(|ending| word.strip_suffix(ending));
        stems.find(|stem| stem.len() > 2 && !(word.ends_with("ss") && stem.ends_with('s'))).unwrap_or(word)
    })
}
