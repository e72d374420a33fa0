use super::Claim;
use super::compare::compare;
use crate::pubmed::{Article, Author};

fn article() -> Article {
    let some = |text: &str| Some(text.to_owned());
    let author =
        |name, initials| Author { name: cite::Name::parse(name), initials: some(initials), ..Author::default() };
    Article {
        pmid: some("7"),
        title: "Saltamide and Cardiovascular Outcomes in Patients with Type 2 Diabetes: the SALT-6 trial.".into(),
        authors: vec![author("Sample, Steven P", "SP"), author("van der Tëst, Ann", "A"), author("Mock, Eve", "E")],
        journal: some("The New England journal of medicine"),
        journal_abbreviation: some("N Engl J Med"),
        year: Some(2016),
        date: some("2016-11-10"),
        online_date: some("2015-12-15"),
        volume: some("375"),
        issue: some("19"),
        pages: some("1834-1844"),
        doi: some("10.5555/Salt(16)1"),
        ..Article::default()
    }
}

const TITLE: &str = "Saltamide and cardiovascular outcomes in patients with type 2 diabetes";

fn wrong(typed: &str) -> String {
    let mismatches = compare(&Claim::parse(&typed.replace("TITLE", TITLE)), &article()).mismatches;
    mismatches.iter().map(|it| it.field).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_usual_styles_agree_and_give_the_place() {
    for typed in [
        "12. Sample SP, van der Test A, Mock E. TITLE. N Engl J Med. 2016 Nov 10;375(19):1834-44. doi: 10.5555/salt(16)1. PMID: 7.",
        "Sample, S. P., van der Tëst, A., & Mock, E. (2016). TITLE. The New England Journal of Medicine, 375(19), 1834–1844.",
        "Sample, Steven P., et al. “TITLE.” New England Journal of Medicine, vol. 375, no. 19, 2016, pp. 1834–44.",
        "Sample, S. P. et al. TITLE. N. Engl. J. Med. 375, 1834–1844 (2016).",
        "S.P. Sample, A. van der Test, E. Mock, TITLE, N. Engl. J. Med. 375 (2016) 1834–1844.",
        "[3] S. P. Sample and E. Mock, \"TITLE,\" N. Engl. J. Med., vol. 375, no. 19, pp. 1834-1844, Nov. 2016.",
        "Sample, S.P. and Mock, E., 2016. TITLE. New England Journal of Medicine, 375(19), pp.1834-1844.",
        "Sample, Steven P., Ann van der Tëst, and Eve Mock. “TITLE.” N Engl J Med 375, no. 19 (2016): 1834–44.",
        "Sample, S. P.; van der Test, A.; Mock, E. TITLE. N. Engl. J. Med. 2016, 375 (19), 1834–1844.",
        "Sample, S. N. Engl. J. Med. 2016, 375, 1834.",
        "SAMPLE, S.P., VAN DER TEST, A. and MOCK, E., 2016. TITLE. N Engl J Med, Volume 375, Issue 19, Pages 1834-44",
        "Sample, van der Test, Mock (2016). TITLE. N Engl J Med 375:1834 www.nejm.example/doi/full/10.5555/salt(16)1.",
        "Sample SP, et al. N Engl J Med 2016;375:1834",
        "sample et al NEJM 2016; 375: 1834 (https://doi.org/10.5555/salt(16)1)",
    ] {
        let claim = Claim::parse(&typed.replace("TITLE", TITLE));
        assert_eq!(
            [claim.year, claim.volume, claim.page].map(Option::unwrap_or_default),
            ["2016", "375", "1834"],
            "{typed}"
        );
        assert_eq!(wrong(typed), "", "{typed}");
    }
    assert_eq!(wrong("Sample SP. Saltamide and cardiovascullar outcomes in type 2 diabetes. 2015."), "");
    assert_eq!(wrong("TITLE"), "");
}

#[test]
fn each_wrong_field_is_named() {
    for (typed, fields) in [
        ("Sample SP. Vitamin D prevents fractures in older women. N Engl J Med. 2016;375:1834.", "title"),
        ("Vitamin D prevents fractures in older women. doi:10.5555/salt(16)1", "title"),
        ("Sample SP. Sugaride and cardiovascular outcomes in patients with type 2 diabetes. 2016.", "title"),
        ("Sample SP. Saltamide and cardiovascular outcomes in patients with type 1 diabetes. 2016.", "title"),
        ("Nobody N, Mock E. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Sample SP, Nobody N. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Mock E. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Sample JP, van der Test A. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Sample SQ. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Sample SP, van der Test A, Mock K. TITLE. N Engl J Med. 2016;375:1834.", "authors"),
        ("Sample, S. P., van der Test, B., & Mock, E. (2016). TITLE. N Engl J Med, 375(19), 1834.", "authors"),
        ("Sample, Steven Q., et al. “TITLE.” N Engl J Med, vol. 375, no. 19, 2016, pp. 1834–44.", "authors"),
        ("P.S. Sample, A. van der Test, TITLE, N. Engl. J. Med. 375 (2016) 1834.", "authors"),
        ("S. P. Sample, B. van der Test and E. Mock, TITLE, N. Engl. J. Med. 375 (2016) 1834.", "authors"),
        ("n engl j med|2016|375|1834|sample jq|k", "authors"),
        ("Sample SP. TITLE. N Engl J Med. 2016;375(9):1834.", "issue"),
        ("Sample SP. TITLE. N Engl J Med. 2016;375(9).", "issue"),
        ("Sample, S. P. (2016). TITLE. N Engl J Med, 375(20), 1834–1844.", "issue"),
        ("Sample, Steven P. “TITLE.” N Engl J Med, vol. 375, no. 1, 2016, pp. 1834–44.", "issue"),
        ("Sample, Steven P. “TITLE.” N Engl J Med 375, no. 18 (2016): 1834–44.", "issue"),
        ("Sample SP. TITLE. https://www.nejm.example/doi/full/10.5555/other", "doi"),
        ("Sample SP. TITLE. Lancet. 2016;375:1834.", "journal"),
        ("Sample SP. TITLE. Medicine. 2016;375:1834.", "journal"),
        ("Sample SP. TITLE. Diabetes. 2016;375:1834.", "journal"),
        ("Sample SP. TITLE. N Engl J Med. 2018;377:12.", "year volume pages"),
        ("Sample SP. TITLE. PMID: 8 https://doi.org/10.5555/other", "doi pmid"),
        ("N Engl J Med|2017|375|1834|Nobody|k", "authors year"),
    ] {
        assert_eq!(wrong(typed), fields, "{typed}");
    }
}

#[test]
fn initials_may_be_fewer_or_more_and_are_not_read_from_what_follows_the_names() {
    for (people, title, typed) in [
        ("Sample, Steven P", "A trial of brine", "Sample S. A trial of brine."),
        ("Sample, Steven P", "E. coli in brine", "Sample, S. E. coli in brine."),
        ("Sample, Steven", "HIV in brine", "Sample SP. HIV in brine."),
        ("Sample, Steven P", "Sample B antigen in brine", "Sample SP. Sample B antigen in brine."),
        ("Sample, Jean-Pierre", "On brine", "Sample, J.-P. (2016). On brine."),
        ("Sample, Émile", "On brine", "Sample E. On brine."),
        ("Sample, J Craig", "On brine", "Craig Sample. On brine."),
        ("Sample, Steven, III", "On brine", "Sample III, S. (2016). On brine."),
        ("Li, Xin/Li, Yan/Wu, Li", "On brine", "LI X, LI Y, WU L. On brine."),
        ("Sample, Thomas J/Thomas, Kim", "On brine", "Sample, Thomas J., and Kim Thomas. On brine."),
        ("García López, Juan/Mock, Eve", "On brine", "J. García López, E. Mock, On brine."),
        ("Sample P, Carl", "On brine", "Sample P, C. (2016). On brine."),
        ("Sample, Steven P", "On brine", "Sample, NEJ 2016;375:1834"),
    ] {
        let author = |name| Author { name: cite::Name::parse(name), ..Author::default() };
        let record = Article { authors: people.split('/').map(author).collect(), title: title.into(), ..article() };
        assert_eq!(compare(&Claim::parse(typed), &record).mismatches, [], "{typed}");
    }
}

#[test]
fn a_journal_in_capitals_is_nobodys_initials() {
    let record = Article { journal: Some("BMJ".into()), journal_abbreviation: Some("BMJ".into()), ..article() };
    assert_eq!(compare(&Claim::parse("Sample, BMJ 2016;375:1834"), &record).mismatches, []);
}

#[test]
fn only_a_numbered_issue_can_disagree() {
    for (own, typed, is_same) in [
        (None, "1", true),
        (Some("Suppl 2"), "8", true),
        (Some("3 Pt 1"), "3", true),
        (Some("3 Pt 1"), "Pt 1", true),
        (Some("1-3"), "2", true),
        (Some("1-3"), "1–3", true),
        (Some("1899"), "1899", true),
        (Some("1-3"), "4", false),
        (Some("19"), "1", false),
    ] {
        let claim = Claim::parse(&format!("Sample SP. {TITLE}. N Engl J Med. 2016;375({typed}):1834."));
        let mismatches = compare(&claim, &Article { issue: own.map(Into::into), ..article() }).mismatches;
        assert_eq!(mismatches.is_empty(), is_same, "{typed} for {own:?}: {mismatches:?}");
    }
}

#[test]
fn a_doi_is_found_in_a_publishers_link() {
    for (link, doi) in [
        ("https://www.nejm.example/doi/full/10.5555/NEJMoa1?query=home#top", "10.5555/nejmoa1"),
        ("link.example/content/pdf/10.5555%2Fs1-020-1.pdf", "10.5555/s1-020-1"),
        ("https://journals.example/one/article?id=10.5555/journal.pone.1&type=printable", "10.5555/journal.pone.1"),
        ("<https://www.front.example/articles/10.5555/fimmu.2020.1/full>", "10.5555/fimmu.2020.1"),
        ("https://academic.example/nar/article/doi/10.5555/nar/gkab1/6123456", "10.5555/nar/gkab1"),
        ("https://www.rxiv.example/content/10.5555/2020.01.01.12v2.full.pdf", "10.5555/2020.01.01.12"),
        ("[paper](https://online.example/doi/10.5555/a(1)2/;jsessionid=7).", "10.5555/a(1)2"),
    ] {
        let ids = Claim::parse(link).ids;
        let has = |doi: &str| ids.len() == 1 && Article { doi: Some(doi.into()), ..article() }.has_id(&ids[0]);
        assert!(has(doi) && !has(&doi[..doi.len() - 1]), "{link}: {ids:?}");
    }
    assert_eq!(Claim::parse("https://www.example.org/v10.2024/articles/s41586-020-1").ids, []);
}

#[test]
fn a_small_word_can_make_another_title() {
    for (own, typed, is_same) in [
        ("Saltamide for hepatitis B in older women", "Saltamide for hepatitis C in older women", false),
        ("Vitamin A prevents fractures in older women", "Vitamin D prevents fractures in older women", false),
        ("B cells of older women in brine", "T cells of older women in brine", false),
        ("Interferon beta in older women", "Interferon alpha in older women", false),
        ("Brine raises IL-1β in older women", "Brine raises IL-1α in older women", false),
        ("Brine raises interleukin 6", "Brine raises interleukin 2", false),
        ("Saltamide does not prevent fractures", "Saltamide does prevent fractures", false),
        ("No effect of saltamide on fractures", "Effect of saltamide on fractures", false),
        ("Effect of saltamide on fractures", "No effect of saltamide on fractures", false),
        ("Saltamide in women without diabetes", "Saltamide in women with diabetes", false),
        ("Saltamide in non-small cell lung cancer", "Saltamide in small cell lung cancer", false),
        ("Interferon-β in older women", "Interferon beta in older women", true),
        ("Saltamide in type II diabetes", "Saltamide in type II diabetes", true),
        ("Hepatitis B and hepatitis C: no, not yet", "Hepatitis B and hepatitis C: no, not yet", true),
        ("Saltamide prevents fractures: why not use it", "Saltamide prevents fractures", true),
    ] {
        let claim = Claim::parse(&format!("Sample SP. {typed}. N Engl J Med. 2016;375:1834."));
        let mismatches = compare(&claim, &Article { title: own.into(), ..article() }).mismatches;
        let fields: Vec<_> = mismatches.iter().map(|it| it.field).collect();
        assert_eq!(fields.join(" "), if is_same { "" } else { "title" }, "{typed}");
    }
}

#[test]
fn a_doi_that_the_record_cannot_confirm_is_not_passed() {
    let claim = Claim::parse(&format!("Sample SP. {TITLE}. 2016. doi:10.5555/invented"));
    let mismatches = compare(&claim, &Article { doi: None, ..article() }).mismatches;
    assert_eq!(mismatches, [super::Mismatch { field: "doi", actual: "none in PubMed".into() }]);
}

#[test]
fn a_reference_gives_what_to_search_for() {
    let claim = Claim::parse(&format!("van der Test A, Mock E. {TITLE}. N. Engl. J. Med. 2016;375:1834."));
    assert_eq!(
        (claim.journal.as_deref(), claim.first_author().as_deref()),
        (Some("n engl j med"), Some("van der test"))
    );
    assert_eq!(claim.title_words(), ["saltamide", "cardiovascular", "outcomes", "patients", "type", "diabetes"]);
}

#[test]
fn only_another_spelling_of_the_same_word_passes() {
    let others = "microvascular/macrovascular hypertension/hypotension intercellular/intracellular sulfate/sulfite \
        absorption/adsorption dysphagia/dysphasia alkanes/alkenes causal/casual methyl/menthyl scaring/scarring";
    let same = "tumour/tumor anaemia/anemia randomised/randomized centres/centers labelled/labeled outcome/outcomes \
        leucocyte/leukocyte diarrhoea/diarrhea inflamation/inflammation";
    for (pairs, expected) in [(others, "title"), (same, "")] {
        for (a, b) in pairs.split(' ').map(|pair| pair.split_once('/').unwrap()) {
            for (own, typed) in [(a, b), (b, a)] {
                let title = |word| format!("Saltamide and {word} in older women");
                // The typed word is in the journal's name too, which must not excuse it.
                for journal in ["Brine".to_owned(), format!("{typed} research")] {
                    let claim = Claim::parse(&format!("Sample SP. {}. {journal}. 2016;375:1834.", title(typed)));
                    let record =
                        Article { title: title(own), journal: Some(journal), journal_abbreviation: None, ..article() };
                    let fields: Vec<_> = compare(&claim, &record).mismatches.iter().map(|it| it.field).collect();
                    assert_eq!(fields.join(" "), expected, "{typed} for {own}");
                }
            }
        }
    }
    assert_eq!(wrong("Simple SP. TITLE. N Engl J Med. 2016;375:1834."), "authors");
}
