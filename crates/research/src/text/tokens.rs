//! Plain text as words, numbers and single marks. Comparing these, `safe` is not in `unsafe`, nor `5` in `0.5` or `-5`.

use std::ops::Range;

use store::is_unspaced;
use unicode_normalization::char::decompose_compatible;

/// White space, and marks that differ between a text and its faithful copy: leftover markup and double quotes.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '*' | '_' | '`' | '\\' | '|') || is_double_quote(c)
}

pub fn is_double_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '‟' | '«' | '»')
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// The character that a person would type for a typographic one.
pub fn typed(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' => '\'',
        '‐'..='―' | '−' => '-',
        // Some journals print decimals with a raised point.
        '·' => '.',
        other => other,
    }
}

/// Appends a token in the form in which it is compared. Case stays, since `mM` is not `mm`, nor `Co` `CO`.
pub fn fold(token: &str, out: &mut String) {
    if token.is_ascii() {
        return out.push_str(token);
    }
    for c in token.chars() {
        match c {
            // Ligatures, the micro sign and subscripts, but not superscripts: 10⁵ is not 105.
            'ﬀ'..='ﬆ' | 'µ' | '₀'..='₉' => decompose_compatible(c, |part| out.push(part)),
            _ => out.push(typed(c)),
        }
    }
}

/// Where the tokens of `text` are.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[end..].char_indices().find(|(_, c)| !is_gap(*c))?;
        let start = end + skipped;
        end = start + first.len_utf8();
        if is_word(first) || (typed(first) == '-' && is_sign(&text[..start], &text[end..])) {
            end += rest_of_word(first, &text[end..]);
        }
        Some(start..end)
    })
}

/// Whether a cut between two tokens would leave a part that says something else than the whole, as in `non-toxic`,
/// `mg/kg`, `10–20`, `10^5` and `.5`.
pub fn is_inside_a_term(text: &str, cut: usize) -> bool {
    let (mut before, mut after) = (text[..cut].chars().rev(), text[cut..].chars());
    let [last, earlier, next, later] =
        [before.next(), before.next(), after.next(), after.next()].map(|c| c.unwrap_or(' '));
    let binds = |left: char, mark: char, right: char| match mark {
        '-' | '‐' | '‑' | '/' => is_word(left) && is_word(right),
        '^' => left.is_numeric() && (right.is_numeric() || typed(right) == '-'),
        '–' | '⁻' | '⁺' | '\u{2009}' | '\u{202F}' => left.is_numeric() && right.is_numeric(),
        _ => false,
    };
    let is_bare_fraction =
        last == '.' && next.is_ascii_digit() && (earlier.is_whitespace() || "=<>(".contains(earlier));
    binds(earlier, last, next) || binds(last, next, later) || is_bare_fraction
}

/// Whether a dash between these texts is a minus, as against one in a range or a name.
fn is_sign(before: &str, after: &str) -> bool {
    after.starts_with(|c: char| c.is_ascii_digit())
        && before.chars().next_back().is_none_or(|c| is_gap(c) || "([{=:;,<>≤≥≈~^$€£".contains(c))
}

fn rest_of_word(mut last: char, rest: &str) -> usize {
    for (at, c) in rest.char_indices() {
        let next = || rest[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let joins = match typed(c) {
            '.' | ',' => last.is_ascii_digit() && next().is_ascii_digit(),
            '\'' => last.is_alphabetic() && is_word(next()),
            _ => is_word(c),
        };
        if !joins {
            return at;
        }
        last = c;
    }
    rest.len()
}
