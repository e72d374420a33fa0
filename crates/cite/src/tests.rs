use model::{Citation, Flag, Origin, Source};
use proptest::prelude::*;

use crate::{Kind, Name, Reference, Style};

fn article() -> Reference {
    let some = |text: &str| Some(text.to_owned());
    Reference {
        kind: Kind::Article,
        title: "Salt & BRCA1 in 50% of mice.".into(),
        authors: ["Sample, Ann B", "van der Test, C D, Jr", "{Heart, Lung Group}"].map(Name::parse).into(),
        container: some("Journal of Salt Studies"),
        container_short: some("J Salt Stud"),
        date: some("1998-02-28"),
        volume: some("351"),
        issue: some("9"),
        pages: some("637-41"),
        doi: some("10.5555/salt_1"),
        pmid: some("7"),
        ..Reference::default()
    }
}

#[test]
fn an_article_in_every_style() {
    assert_eq!(
        article().format(Style::Apa),
        "Sample, A. B., van der Test, C. D., Jr, & Heart, Lung Group. (1998). Salt & BRCA1 in 50% of mice. \
         Journal of Salt Studies, 351(9), 637–641. https://doi.org/10.5555/salt_1"
    );
    assert_eq!(
        article().format(Style::Mla),
        "Sample, Ann B., et al. “Salt & BRCA1 in 50% of Mice.” Journal of Salt Studies, vol. 351, no. 9, Feb. 1998, \
         pp. 637–41, https://doi.org/10.5555/salt_1."
    );
    assert_eq!(
        article().format(Style::Vancouver),
        "Sample AB, van der Test CD Jr, Heart, Lung Group. Salt & BRCA1 in 50% of mice. J Salt Stud. \
         1998 Feb 28;351(9):637–41. doi:10.5555/salt_1 PubMed PMID: 7."
    );
    let bibtex = article().format(Style::Bibtex);
    assert!(
        bibtex.starts_with(
            "@article{pmid7,\n  author = {Sample, Ann B and van der Test, Jr, C D and {Heart, Lung Group}}"
        )
    );
    assert!(bibtex.contains("title = {{Salt \\& BRCA1 in 50\\% of mice}}") && bibtex.contains("pages = {637--641}"));
    let ris = article().format(Style::Ris);
    assert!(ris.starts_with("TY  - JOUR\nAU  - Sample, Ann B\n") && ris.contains("SP  - 637\nEP  - 641\n"));
    let item = article().csl_json();
    assert_eq!(item["issued"]["date-parts"][0], serde_json::json!([1998, 2, 28]));
    assert_eq!(item["author"][2]["literal"], "Heart, Lung Group");
}

#[test]
fn a_retraction_shows_in_every_style() {
    let retracted = Reference { flags: vec![Flag::Retracted], ..article() };
    for style in [Style::Apa, Style::Mla, Style::Vancouver, Style::Bibtex, Style::Ris, Style::CslJson] {
        assert!(retracted.format(style).contains("Retracted"), "{style:?}");
    }
}

#[test]
fn an_origin_is_a_web_page_unless_it_has_the_marks_of_an_article() {
    let page = Origin::new(Source::new("Example", "https://example.org/a", jiff::Timestamp::UNIX_EPOCH), "A page");
    assert_eq!(
        Reference::from(&page).format(Style::Apa),
        "A page. (n.d.). Example. Retrieved January 1, 1970, from https://example.org/a"
    );
    for style in [Style::Mla, Style::Vancouver] {
        let text = Reference::from(&page).format(style);
        assert!(text.to_lowercase().contains("a page") && text.contains("example.org/a"), "{text}");
    }
    let citation = Citation { pmid: Some("7".into()), ..Citation::default() };
    assert_eq!(Reference::from(&Origin { citation: Some(citation), ..page }).kind, Kind::Article);
}

#[test]
fn outside_text_stays_text() {
    let odd = Reference { title: "a}\nER  - \n\\input{x".into(), ..article() };
    assert_eq!(odd.format(Style::Ris).lines().filter(|line| line.starts_with("ER")).count(), 1);
    let bibtex = odd.format(Style::Bibtex);
    assert_eq!(bibtex.matches('{').count(), bibtex.matches('}').count());
    assert!(!bibtex.contains("\\input"));
}

#[test]
fn odd_pages_and_numbers_are_kept_as_they_are() {
    for pages in ["e00562-20", "4002.e26", "0123", "99999999999999", "iii"] {
        let work = Reference { pages: Some(pages.into()), ..article() };
        assert!(work.format(Style::Ris).contains(&format!("SP  - {pages}\n")));
        for style in [Style::Apa, Style::Mla, Style::Vancouver] {
            let text = work.format(style);
            assert!(text.replace('–', "-").contains(pages), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(testbed::seeded!())]

    #[test]
    fn a_name_survives_being_written_and_read(
        family in "[A-Zé][a-z]{1,6}( [A-Z][a-z]{1,6})?",
        rest in prop::option::of(("[A-Z][a-z]{0,6}( [A-Z])?", prop::option::of("Jr|3rd|III"))),
        group in "(, [A-Z][a-z]{1,6}){0,2}",
    ) {
        let name = match rest {
            Some((given, suffix)) => Name { family, given: Some(given), suffix },
            None => Name { family: family + &group, ..Name::default() },
        };
        prop_assert_eq!(Name::parse(&name.to_string()), name);
    }

    #[test]
    fn a_short_page_range_is_written_out(first in 1u32..99_999, more in 1u32..500) {
        let (first, last) = (first.to_string(), (first + more).to_string());
        let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b && first.len() == last.len()).count();
        let work = Reference { pages: Some(format!("{first}-{}", &last[shared..])), ..article() };
        prop_assert_eq!(work.page_range(), Some((first.as_str(), Some(last))));
    }

    #[test]
    fn a_date_gives_its_parts_as_far_as_they_are_possible(year in 1u16..9999, month in 0u16..15, day in 0u16..40) {
        let possible = if !(1..=12).contains(&month) { 1 } else if !(1..=31).contains(&day) { 2 } else { 3 };
        let parts = crate::reference::date_parts(Some(&format!("{year}-{month:02}-{day:02}T10:00")));
        prop_assert_eq!(&parts[..], &[year, month, day][..possible]);
    }

    #[test]
    fn any_text_in_any_field_stays_inside_one_entry(text in r"([{}\\\n,.\-% ]|ER  - |[0-9]{1,12}|[A-Zaé]|\PC){0,8}", style in 0usize..3) {
        let some = || Some(text.clone());
        let work = Reference {
            title: format!("Brine {text}"), authors: vec![Name::parse(&text)], container: some(), date: some(),
            volume: some(), issue: some(), pages: some(), doi: some(), pmid: some(), ..article()
        };
        prop_assert_eq!(work.format(Style::Ris).lines().filter(|line| line.starts_with("ER")).count(), 1);
        let bibtex = work.format(Style::Bibtex);
        prop_assert_eq!(bibtex.matches('{').count(), bibtex.matches('}').count());
        let styled = work.format([Style::Apa, Style::Mla, Style::Vancouver][style]);
        prop_assert!(styled.contains("Brine") && !styled.contains('\n'), "{styled}");
    }
}
