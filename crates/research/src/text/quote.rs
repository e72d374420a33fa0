//! Whether a quote occurs in a source, and if not, what comes nearest.

use std::collections::VecDeque;
use std::ops::Range;

use indexmap::IndexMap;
use store::Sources;

use super::plain::plain;
use super::tokens::{fold, is_double_quote, is_inside_a_term, spans};
use super::{head, one_line, tail};

const CONTEXT_BYTES: usize = 300;
/// A record has many short lines.
const CONTEXT_LINES: usize = 3;
const NEAREST_BYTES: usize = 800;
/// How far the nearest passage is widened on each side to reach the ends of its sentences.
const SENTENCE_BYTES: usize = 200;
/// Stands between tokens. It is a control character, and so never part of one.
const JOINT: char = '\u{1}';

/// A quote in the source's own words, and the text around it.
#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    pub before: String,
    pub quote: String,
    pub after: String,
}

/// A quote that is not there.
#[derive(Debug, PartialEq, Eq)]
pub struct Missing {
    /// The passage that shares most words with it, if any does.
    pub nearest: Option<String>,
}

/// What is left out of both texts before they are compared.
#[derive(Clone, Copy, PartialEq)]
enum Ignoring {
    /// The markers of lists and block quotes.
    LineMarkers,
    /// For a quote that has those markers but was joined into one line.
    Nothing,
    /// A source holds a record as Markdown, and some clients show the model its JSON.
    RecordSyntax,
    /// A record that was shown as a row of a table is kept as `name: value` lines.
    FieldNames,
}

/// Looks for `quote` in a source's text, and then in its title.
pub fn locate(title: &str, text: &str, quote: &str) -> Result<Found, Missing> {
    let (text, quote) = (plain(text), plain(quote));
    if !quote.contains(char::is_alphanumeric) {
        return Err(Missing { nearest: None });
    }
    let is_json = ["\":", "\",", "[\""].iter().any(|syntax| quote.contains(syntax));
    let ways = [
        Some(Ignoring::LineMarkers),
        Some(Ignoring::Nothing),
        is_json.then_some(Ignoring::RecordSyntax),
        quote.contains('|').then_some(Ignoring::FieldNames),
    ];
    let ways = ways.into_iter().flatten();
    let within = |text: &str| ways.clone().find_map(|way| find(text, &quote, way)).map(|span| in_context(text, span));
    within(&text).or_else(|| within(&plain(title))).ok_or_else(|| Missing { nearest: nearest(&text, &quote) })
}

fn find(text: &str, quote: &str, ignoring: Ignoring) -> Option<Range<usize>> {
    let needle = match ignoring {
        Ignoring::FieldNames => {
            let cells: Vec<_> = quote.split('|').filter(|cell| Sources::id_in(cell) == cell.trim()).collect();
            joined(&cells.join("|"), Ignoring::Nothing)
        }
        _ => joined(quote, ignoring),
    };
    let haystack = joined(text, ignoring);
    let length = needle.matches(JOINT).count() - 1;
    let mut from = haystack.find(&needle).filter(|_| length > 0)?;
    let places: Vec<_> = tokens(text, ignoring).collect();
    let mut first = haystack[..from].matches(JOINT).count();
    let span = loop {
        let span = places.get(first)?.start..places.get(first + length - 1)?.end;
        if !is_inside_a_term(text, span.start) && !is_inside_a_term(text, span.end) {
            break span;
        }
        let step = haystack[from + 1..].find(&needle)? + 1;
        first += haystack[from..from + step].matches(JOINT).count();
        from += step;
    };
    // The first value gets its name back, like the others.
    let line = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let follows_its_name = ignoring == Ignoring::FieldNames && without_field_name(&text[line..span.start]).is_empty();
    Some(if follows_its_name { line..span.end } else { span })
}

fn joined(text: &str, ignoring: Ignoring) -> String {
    let mut out = String::from(JOINT);
    for span in tokens(text, ignoring) {
        match &text[span] {
            "…" => out.push('.'),
            token => fold(token, &mut out),
        }
        out.push(JOINT);
    }
    out
}

fn tokens(text: &str, ignoring: Ignoring) -> impl Iterator<Item = Range<usize>> {
    let mut line_end = 0;
    let all = text.split_inclusive('\n').flat_map(move |line| {
        let body = match ignoring {
            Ignoring::Nothing => line,
            Ignoring::FieldNames => without_field_name(line),
            Ignoring::LineMarkers | Ignoring::RecordSyntax => without_markers(line),
        };
        line_end += line.len();
        let start = line_end - body.len();
        spans(body).map(move |span| start + span.start..start + span.end)
    });
    all.flat_map(move |span| {
        let copies = match &text[span.clone()] {
            "…" => 3,
            "{" | "}" | "[" | "]" | "," | ":" | ";" | "=" if ignoring == Ignoring::RecordSyntax => 0,
            _ => 1,
        };
        std::iter::repeat_n(span, copies)
    })
}

fn without_markers(mut line: &str) -> &str {
    loop {
        line = line.trim_start();
        // In "> 5 mg" the sign is a comparison.
        let quoted = line.strip_prefix('>').filter(|rest| !rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        match quoted.or_else(|| line.strip_prefix(['-', '+', '•']).filter(|rest| rest.starts_with(' '))) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

fn without_field_name(line: &str) -> &str {
    line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').strip_prefix(": ").unwrap_or(line)
}

fn in_context(text: &str, Range { mut start, mut end }: Range<usize>) -> Found {
    // Quotation marks are not compared, so one at either end may have been left out of its pair.
    if text[start..end].matches(is_double_quote).count() % 2 == 1 {
        let mark = |c: Option<char>| c.filter(|c| is_double_quote(*c)).map(char::len_utf8);
        match (mark(text[..start].chars().next_back()), mark(text[end..].chars().next())) {
            (_, Some(width)) => end += width,
            (Some(width), None) => start -= width,
            (None, None) => {}
        }
    }
    let shown = |part: &str| toolkit::render::printable(part).into_owned();
    let (before, after) = (&text[..start], &text[end..]);
    let lines_before = before.rmatch_indices('\n').nth(CONTEXT_LINES).map_or(before.len(), |(at, _)| start - at);
    let lines_after = after.match_indices('\n').nth(CONTEXT_LINES).map_or(after.len(), |(at, _)| at + 1);
    Found {
        before: shown(&tail(before, lines_before.min(CONTEXT_BYTES))),
        quote: shown(&text[start..end]),
        after: shown(&head(after, lines_after.min(CONTEXT_BYTES))),
    }
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    spans(text).filter(|span| text[span.clone()].contains(char::is_alphanumeric)).map(|span| {
        let mut word = String::new();
        fold(&text[span.clone()], &mut word);
        word.make_ascii_lowercase();
        (span, word)
    })
}

/// A word of the text that the quote has too.
struct Hit {
    /// Its number among the words of the text.
    place: usize,
    span: Range<usize>,
    /// Which of the quote's distinct words it is.
    kind: usize,
}

/// Slides a window a little longer than the quote over the text. A word counts by its length, so that `the` counts
/// little, and only as often as the quote has it.
fn nearest(text: &str, quote: &str) -> Option<String> {
    let mut kinds: IndexMap<String, isize> = IndexMap::new();
    words(quote).for_each(|(_, word)| *kinds.entry(word).or_default() += 1);
    let (weights, mut wanted): (Vec<_>, Vec<_>) = kinds.iter().map(|(word, count)| (word.len(), *count)).unzip();
    let width = wanted.iter().sum::<isize>() as usize * 3 / 2 + 2;
    let hit = |(place, (span, word)): (usize, (_, String))| Some(Hit { place, span, kind: kinds.get_index_of(&word)? });
    let (mut window, mut score, mut best) = (VecDeque::new(), 0, (0, 0..0));
    for new in words(text).enumerate().filter_map(hit) {
        score += if wanted[new.kind] > 0 { weights[new.kind] } else { 0 };
        wanted[new.kind] -= 1;
        let (place, end) = (new.place, new.span.end);
        window.push_back(new);
        while let Some(old) = window.pop_front_if(|old| old.place + width <= place || wanted[old.kind] < 0) {
            wanted[old.kind] += 1;
            score -= if wanted[old.kind] > 0 { weights[old.kind] } else { 0 };
        }
        if score > best.0 {
            best = (score, window[0].span.start..end);
        }
    }
    (best.0 > 0).then(|| head(&one_line(&text[whole_sentences(text, best.1)]), NEAREST_BYTES))
}

fn whole_sentences(text: &str, span: Range<usize>) -> Range<usize> {
    let floor = text.ceil_char_boundary(span.start.saturating_sub(SENTENCE_BYTES));
    let ceiling = text.floor_char_boundary(span.end + SENTENCE_BYTES);
    let (before, after) = (&text[floor..span.start], &text[span.end..ceiling]);
    let ends = ["\n", ". ", "。"];
    let start = ends.iter().filter_map(|end| Some(floor + before.rfind(end)? + end.len())).max();
    let end = ends.iter().filter_map(|end| Some(span.end + after.find(end)? + end.len())).min();
    start.unwrap_or(if floor == 0 { 0 } else { span.start })..end.unwrap_or(if ceiling == text.len() {
        ceiling
    } else {
        span.end
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn quoted(text: &str, quote: &str) -> Option<String> {
        locate("A title", text, quote).ok().map(|found| found.quote)
    }

    #[test]
    fn a_faithful_copy_is_found_and_given_in_the_words_of_the_source() {
        for (text, quote, own_words) in [
            ("It  fell\nby 5\u{A0}%.", "fell by 5%", "fell\nby 5\u{A0}%"),
            ("The **main** [result](https://example.org/r) held", "main result held", "main result held"),
            ("The main result held", "**main** `result`", "main result"),
            ("It’s “safe” – for now…", "It's \"safe\" - for now...", "It’s “safe” – for now…"),
            ("He said “no” twice", "said \"no\"", "said “no”"),
            ("Risk fell sharply", "“Risk fell”", "Risk fell"),
            ("- one\n- two\n> three", "one two three", "one\n- two\n> three"),
            ("- one\n- two", "- one - two", "- one\n- two"),
            ("|drug|dose|\n|-|-|\n|aspirin|81|", "aspirin 81", "aspirin|81"),
            ("HR 0·75 for ﬁve µg of H₂O", "HR 0.75 for five μg of H2O", "HR 0·75 for ﬁve µg of H₂O"),
            ("cid: 2244\nmass: g=180.16", "\"cid\":2244,\"mass\":{\"g\":180.16}", "cid: 2244\nmass: g=180.16"),
            ("aid: 7\nmeasure: IC50\nvalue: 0.3", "|IC50|0.3|research://resource/0a||", "measure: IC50\nvalue: 0.3"),
            ("阿司匹林可降低风险。", "降低风险", "降低风险"),
            ("A non-toxic dose and a toxic dose", "toxic dose", "toxic dose"),
            ("It lowers risk<sup>1</sup>—in some", "lowers risk", "lowers risk"),
            ("It failed—twice", "It failed", "It failed"),
            ("Other words", "A title", "A title"),
        ] {
            assert_eq!(quoted(text, quote).as_deref(), Some(own_words), "{quote}");
        }
    }

    #[test]
    fn a_copy_that_says_something_else_is_refused() {
        for (text, quote) in [
            ("It is unsafe in children", "safe in children"),
            ("A dose of 25 mg", "5 mg"),
            ("A dose of 0.5 mg", "5 mg"),
            ("It melts at −5 °C", "5 °C"),
            ("It rose to 1,500 units", "rose to 1"),
            ("A non-significant fall", "significant fall"),
            ("They were cancer-free", "They were cancer"),
            ("A dose of 5 mg/kg", "A dose of 5 mg"),
            ("A dose of 10–20 mg", "20 mg"),
            ("A dose of .5 mg", "5 mg"),
            ("It had 10<sup>5</sup> cells", "It had 10"),
            ("p = 3 × 10⁻⁵", "p = 3 × 10"),
            ("Of 19\u{2009}114 persons", "114 persons"),
            ("Keep at ≤−20 °C", "20 °C"),
            ("|1|5|", "15"),
            ("a: 1\nb: 2\nc: 3", "|1|3|"),
            ("10<sup>5</sup> cells", "105 cells"),
            ("10⁵ cells", "105 cells"),
            ("Use < 5 mg", "> 5 mg"),
            ("At 5 mM", "At 5 mm"),
            ("It can’t cure it", "It can"),
            ("Aspirin does not lower risk", "Aspirin does ... lower risk"),
            ("Anything. At all.", "."),
        ] {
            assert_eq!(quoted(text, quote), None, "{quote}");
        }
    }

    #[test]
    fn a_found_quote_comes_with_its_context() {
        let text = format!("{}Before it. The quote. After it.{}", "word ".repeat(100), " word".repeat(100));
        let found = locate("", &text, "The quote.").unwrap();
        assert!(found.before.starts_with("…word") && found.before.ends_with("Before it. "), "{found:?}");
        assert!(found.after.starts_with(" After it.") && found.after.ends_with("word…"), "{found:?}");
    }

    #[test]
    fn the_nearest_passage_is_offered_and_is_itself_a_valid_quote() {
        let text = "The study began in the spring. Daily **aspirin** lowered the risk by 24% in ten years. It ended.";
        let nearest = locate("", text, "daily aspirin lowered risk by 42%").unwrap_err().nearest.unwrap();
        assert_eq!(nearest, "Daily aspirin lowered the risk by 24% in ten years.");
        assert!(locate("", text, &nearest).is_ok());
        assert_eq!(locate("", text, "zebra"), Err(Missing { nearest: None }));
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn any_run_of_words_is_found_through_markup(
            words in prop::collection::vec(("[a-zé]{1,6}|[0-9]{1,3}\\.[0-9]", 0..5_usize, "[ \n]{1,2}"), 1..30),
            from: prop::sample::Index,
            length in 1..10_usize,
        ) {
            let marked = |(word, style, gap): &(String, usize, String)| {
                let (open, close) = [("", ""), ("**", "**"), ("_", "_"), ("`", "`"), ("[", "](https://e.org/a_b)")][*style];
                format!("{open}{word}{close}{gap}")
            };
            let text: String = words.iter().map(marked).collect();
            let run: Vec<_> = words[from.index(words.len())..].iter().take(length).map(|it| it.0.as_str()).collect();
            prop_assert_eq!(quoted(&text, &run.join(" ")).map(|own| one_line(&own)), Some(run.join(" ")));
            let altered = format!("{}X", run.join(" "));
            prop_assert_eq!(quoted(&text, &altered), None);
        }

        #[test]
        fn no_text_breaks_it(text in "[-a-c1 \n*_`\\[\\]()<>\\\\|#.“…é中\u{301}\u{1}]{0,60}", quote in "[a-c1 .*“…中]{0,8}") {
            if let Ok(found) = locate("", &text, &quote) {
                prop_assert!(found.quote.contains(char::is_alphanumeric));
            }
        }
    }
}
