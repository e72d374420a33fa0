//! A list of references that came as one text.

use super::Claim;
use crate::ids::ArticleId;

pub const LONGEST_REFERENCE: usize = 20_000;

/// The references of `text`, with each blank in its place. It is split only if every part can stand alone, since one
/// reference may wrap.
pub fn split(text: &str) -> Vec<&str> {
    let (by_line, by_mark) = (cells(text, &[]), cells(text, &[',', ';']));
    let by_word: Vec<_> =
        by_mark.iter().flat_map(|cell| cell.split_whitespace().chain(cell.is_empty().then_some(""))).collect();
    let [lines, labelled, words] = [&by_line, &by_mark, &by_word]
        .map(|cells| cells.iter().copied().filter(|cell| !cell.is_empty()).collect::<Vec<_>>());
    let stands_alone = |line: &&str| {
        let claim = (line.len() <= LONGEST_REFERENCE).then(|| Claim::parse(line));
        claim.is_none_or(|claim| claim.year.is_some() || !claim.ids.is_empty())
    };
    let is_bare_id = |line: &&str| ArticleId::parse(line).is_some();
    // In "PMID: 1; PMCID: PMC2" both ids are one article's.
    let kind = |part: &&str| ArticleId::parse(part).map(|id| std::mem::discriminant(&id));
    let first_kind = labelled.first().and_then(kind);
    let are_of_one_kind = first_kind.is_some() && labelled.iter().all(|part| kind(part) == first_kind);
    match () {
        () if labelled.len() > 1 && are_of_one_kind => by_mark,
        () if words.len() > 1
            && !lines.iter().any(|line| Claim::is_list_item(line))
            && words.iter().all(is_bare_id)
            && (text.contains(char::is_whitespace) || !is_bare_id(&text)) =>
        {
            by_word
        }
        // An id on the second of two lines belongs to the first.
        () if lines.len() == 2 && !is_bare_id(&lines[0]) && is_bare_id(&lines[1]) => vec![text.trim()],
        () if lines.len() > 1 && lines.iter().filter(|line| stands_alone(line)).count() * 4 > lines.len() * 3 => {
            by_line
        }
        () => vec![text.trim()],
    }
}

/// Cuts at line ends and `marks`. Only blanks at the end go, since any other would move the rows after it.
fn cells<'a>(text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let lines = text.trim_end().lines().flat_map(|line| line.split('\r')).map(str::trim);
    lines.flat_map(|line| line.strip_suffix(marks).unwrap_or(line).split(marks)).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn blanks_keep_their_places_and_a_wrapped_reference_stays_whole() {
        for text in ["12\r\n\r\n13\r\n\r\n", "12,,13", "12,\n\n13,", "12\r\r13"] {
            assert_eq!(split(text), ["12", "", "13"], "{text:?}");
        }
        assert_eq!(split("12 PMC13\n\n14"), ["12", "PMC13", "", "14"]);
        let typed = "Mock E. Brine. J Simul Med. 2019;6:33.";
        assert_eq!(split(&format!("{typed}\n\n{typed}")), [typed, "", typed]);
        let wrapped = "Mock E. Growth of Escherichia coli\nin brine. J Simul Med. 2019;6:33.";
        assert_eq!(split(wrapped), [wrapped]);
    }
}
