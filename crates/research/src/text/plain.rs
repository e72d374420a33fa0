//! Text without its inline Markdown.
//!
//! A Markdown parser will not do. Sources are also plain text, JSON and chemistry, where it would read `2*3*4` as 234
//! and `[C@H](N)` as a link, and a quote is a fragment. So only what is surely markup is removed.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

const MARKUP: &str = r#"(?mx)
      \\[[:punct:]]
    | `[^`\n]+`
    | !?\[ (?: [^\[\]\\] | \\. | \[[^\[\]]*\] )* \]
      \( <? (?: https?: | mailto: | \x23 ) (?: [^()\s] | \([^()\s]*\) )* (?: \x20"[^"\n]*" )? \)
    | (?-u:\B) \*{1,3} [^*\s] (?: [^*\n]* [^*\s] )? \*{1,3}
    | (?-u:\b) _{1,2} [^_\s] (?: [^_\n]* [^_\s] )? _{1,2} (?-u:\b)
    | </? (?: sub | sup | i | b | em | strong ) > | <br\x20?/?>
    | & (?: amp | lt | gt | nbsp ) ;
    | ^\x23{1,6}\x20 | \x20\x23{2,6}\x20
    | ^\| [-:|\x20]+ \|\n
    | [\u{AD}\u{200B}\u{2060}\u{FEFF}\r]
"#;

#[expect(clippy::expect_used, reason = "the pattern is a constant, and tested")]
static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(MARKUP).expect("the pattern is valid"));

/// `text` as a reader sees it. Line breaks, list markers and the bars of tables stay.
pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    strip(text, &mut out);
    if out.is_ascii() || is_nfc_quick(out.chars()) == IsNormalized::Yes { out } else { out.nfc().collect() }
}

fn strip(text: &str, out: &mut String) {
    let mut done = 0;
    for found in PATTERN.find_iter(text) {
        out.push_str(&text[done..found.start()]);
        done = found.end();
        let markup = found.as_str();
        match markup.as_bytes()[0] {
            b'\\' => out.push_str(&markup[1..]),
            b'`' => out.push_str(markup.trim_matches('`')),
            // Products and powers, as in `2**8 + 2**4`.
            b'*' if text[..found.start()].ends_with('*') || text[done..].starts_with(char::is_numeric) => {
                out.push_str(markup);
            }
            b'*' => strip(markup.trim_matches('*'), out),
            b'_' => strip(markup.trim_matches('_'), out),
            b'[' | b'!' => {
                let label = markup.rsplit_once("](").map_or(markup, |(label, _)| label);
                strip(label.split_once('[').map_or(label, |(_, label)| label), out);
            }
            _ => out.push_str(match markup {
                // 10<sup>5</sup> is not 105.
                "<sup>" => "^",
                "&amp;" => "&",
                "&lt;" => "<",
                "&gt;" => ">",
                _ if markup.starts_with(['&', ' ']) || markup.starts_with("<br") => " ",
                _ => "",
            }),
        }
    }
    out.push_str(&text[done..]);
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn markup_goes() {
        for (markdown, text) in [
            ("## A **bold** and _slanted_ `word`", "A bold and slanted word"),
            ("see [the *trial*](https://example.org/a_(b) \"title\")[[1]](#cite)", "see the trial[1]"),
            ("[![logo](https://example.org/l.png)](https://example.org)", "logo"),
            ("CO<sub>2</sub> at 10<sup>5</sup>&nbsp;Pa", "CO2 at 10^5 Pa"),
            ("p \\< 0.05\\* in co\u{AD}horts", "p < 0.05* in cohorts"),
            ("|a|b|\n|-|-|\n|1|2|", "|a|b|\n|1|2|"),
            ("cafe\u{301}", "café"),
        ] {
            assert_eq!(plain(markdown), text);
        }
    }

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in
            ["2*3*4 and 2**8 + 2**4", "C[C@H](N)C(=O)O", "CYP2C19*2 or CYP2C19*17", "snake_case_name", "a <b and"]
        {
            assert_eq!(plain(text), text);
        }
    }
}
