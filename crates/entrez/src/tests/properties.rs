//! Seeded properties of the parsers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use upstream::Reply;

use crate::ids::{ArticleId, Database, Id};
use crate::pmc::jats;
use crate::pubmed::parse;
use crate::references::Claim;

/// Well-formed JATS with its elements in any order.
fn any_body() -> impl Strategy<Value = String> {
    let tags = "p sec title list list-item table tr td thead table-wrap fig caption ref element-citation sup math mfrac \
                mmultiscripts mprescripts disp-formula xref alternatives";
    "[a-zé#| ]{0,6}".prop_recursive(6, 60, 5, move |inner| {
        let tag = prop::sample::select(tags.split(' ').collect::<Vec<_>>());
        (tag, 0..4, 0..4, prop::collection::vec(inner, 0..5)).prop_map(|(tag, rows, columns, inside)| {
            format!(r#"<{tag} rowspan="{rows}" colspan="{columns}">{}</{tag}>"#, inside.concat())
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_title_survives_escaping_and_markup(parts in prop::collection::vec("[a-zA-Z<>&\"é水]{1,8}", 1..6)) {
        let marked: Vec<_> = parts.iter().map(|part| format!("<i>{}</i>", quick_xml::escape::escape(part))).collect();
        let article = super::pubmed::article(&format!("<ArticleTitle>{}</ArticleTitle>", marked.join("\n ")), "", "");
        prop_assert_eq!(article.title, parts.join(" "));
    }

    #[test]
    fn a_reply_cut_anywhere_is_a_fault(cut in 0usize..130) {
        let whole = "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID></MedlineCitation></PubmedArticle><PubmedArticle/></PubmedArticleSet>";
        prop_assert!(parse::articles(&Reply::new(200, &whole[..cut])).is_err());
    }

    #[test]
    fn every_heading_of_any_article_points_at_its_text(body in any_body()) {
        let xml = format!("<article><front><article-meta/></front><body>{body}</body></article>");
        let main = jats::read(&Reply::new(200, xml)).unwrap().unwrap().main;
        for index in 0..main.headings.len() {
            prop_assert!(main.text[main.span(index)].starts_with('#'));
        }
    }

    #[test]
    fn an_id_is_found_in_any_text(before in "\\PC{0,30}", after in "\\PC{0,30}", pmid in 1u64..99_999_999) {
        let claim = Claim::parse(&format!("{before} PMID: {pmid} {after}").replace('|', ""));
        prop_assert!(claim.ids.contains(&ArticleId::Pmid(pmid)));
        prop_assert!(claim.title_words().iter().all(|word| word.chars().all(char::is_alphanumeric)));
    }

    #[test]
    fn no_id_can_carry_a_second_one(text in "\\PC{0,12}", database in prop::sample::select(vec!["pubmed", "mesh", "nuccore", "snp"])) {
        let id = Id::parse(&Database::known(database), &text).map(|id| id.to_string()).unwrap_or_default();
        prop_assert!(!id.contains([',', '&', ' ']));
    }
}
