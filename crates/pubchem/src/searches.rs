//! The kinds of search, and the check of each one's query.

use schemars::JsonSchema;
use serde::Deserialize;
use toolkit::ToolError;

use crate::client::Query;
use crate::identifier::Identifier;
use crate::smiles::is_smiles;
use crate::text::tidy;

const HITS: &str = "cids/JSON";

const ELEMENTS: &str = "H D T He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se \
    Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta \
    W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn \
    Nh Fl Mc Lv Ts Og";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SearchType {
    Substructure,
    Smarts,
    Superstructure,
    Identity,
    SameConnectivity,
    Similarity,
    Formula,
    MolecularWeight,
    ExactMass,
    MonoisotopicMass,
    Name,
}

pub fn bad_query(message: impl Into<String>) -> ToolError {
    ToolError::new("INVALID_QUERY", message)
}

/// A structure to search with.
pub struct Structure {
    pub namespace: &'static str,
    pub value: String,
}

impl Structure {
    pub fn parse(typed: &str) -> Result<Self, ToolError> {
        let (namespace, value) = match Identifier::parse(typed, None)? {
            Identifier::Cid(cid) => ("cid", cid.to_string()),
            Identifier::Smiles(smiles) | Identifier::SmilesOrName(smiles) => ("smiles", smiles),
            Identifier::Inchi(inchi) => ("inchi", inchi),
            _ => {
                let advice = "For a name, get its CID from pubchem_search_compound_by_identifier";
                return Err(bad_query("This is not SMILES, an InChI or a CID").context(advice));
            }
        };
        Ok(Self { namespace, value })
    }

    fn pattern(typed: &str) -> Result<Self, ToolError> {
        let value = tidy(typed);
        let is_balanced = |[open, close]: [char; 2]| value.matches(open).count() == value.matches(close).count();
        match !value.is_empty()
            && value.bytes().all(|byte| byte.is_ascii_graphic())
            && [['[', ']'], ['(', ')']].into_iter().all(is_balanced)
        {
            true => Ok(Self { namespace: "smarts", value }),
            false => Err(bad_query("This is not SMARTS: check its brackets, and that it has no spaces")),
        }
    }

    pub fn search(&self, kind: &str) -> Query {
        Query::post(&format!("pug/compound/{kind}"), self.namespace, &self.value, HITS)
    }
}

/// PubChem matches junk to a formula that it cannot read, so only elements, counts and brackets pass.
pub fn formula(typed: &str) -> Result<String, ToolError> {
    let plain =
        |c: char| if ('₀'..='₉').contains(&c) { char::from_digit(c as u32 - '₀' as u32, 10) } else { Some(c) };
    let text: String = tidy(typed).chars().filter(|c| *c != ' ').filter_map(plain).collect();
    let starts: Vec<_> = text.match_indices(|c: char| c.is_ascii_uppercase()).map(|(at, _)| at).collect();
    let is_element = |(start, end): (usize, usize)| {
        let symbol = text[start..end].trim_end_matches(|c: char| c.is_ascii_digit() || "()+-".contains(c));
        ELEMENTS.split(' ').any(|element| element == symbol)
    };
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let opens_well = starts.first().is_some_and(|first| text[..*first].chars().all(|c| c == '('));
    match opens_well && text.len() <= 200 && starts.iter().copied().zip(ends).all(is_element) {
        true => Ok(text),
        false => Err(bad_query("A formula is element symbols and counts, such as C9H8O4; case matters")),
    }
}

fn mass_range(typed: &str) -> Result<(f64, f64), ToolError> {
    let text = tidy(typed);
    let mass = |text: &str| text.trim().parse().ok().filter(|mass: &f64| mass.is_finite() && *mass >= 0.0);
    let pair = |marks: [&str; 3]| {
        marks.iter().find_map(|mark| text.split_once(mark).and_then(|(first, second)| mass(first).zip(mass(second))))
    };
    // Rounded, so that the sum's binary error stays out of the request.
    let round = |mass: f64| (mass * 1e8).round() / 1e8;
    let around =
        pair(["±", "+/-", "+-"]).map(|(middle, spread)| (round(middle - spread).max(0.0), round(middle + spread)));
    let range = around.or_else(|| pair(["..", "to", "-"])).filter(|(low, high)| low <= high && *high < 1e9);
    range.ok_or_else(|| bad_query("A mass range is low-high, such as 180.04-180.05, or 180.042±0.005"))
}

impl SearchType {
    /// The mass that its hits show.
    pub fn mass_property(self) -> &'static str {
        match self {
            Self::ExactMass => "ExactMass",
            Self::MonoisotopicMass => "MonoisotopicMass",
            _ => "MolecularWeight",
        }
    }

    /// The request for its hits, still without a bound.
    pub fn query(self, typed: &str, allow_other_elements: bool) -> Result<Query, ToolError> {
        let by_mass = |namespace: &str| {
            mass_range(typed)
                .map(|(low, high)| Query::get(&format!("pug/compound/{namespace}/range/{low}"), high, HITS))
        };
        let only_smarts = || !is_smiles(&tidy(typed)) && !typed.contains("InChI") && typed.contains(['[', '~']);
        Ok(match self {
            Self::Substructure if !only_smarts() => Structure::parse(typed)?.search("fastsubstructure"),
            Self::Substructure | Self::Smarts => Structure::pattern(typed)?.search("fastsubstructure"),
            Self::Superstructure => Structure::parse(typed)?.search("fastsuperstructure"),
            Self::Identity => Structure::parse(typed)?.search("fastidentity"),
            Self::SameConnectivity => {
                Structure::parse(typed)?.search("fastidentity").option("identity_type", "same_connectivity")
            }
            Self::Similarity => Structure::parse(typed)?.search("fastsimilarity_2d"),
            Self::Formula => Query::get("pug/compound/fastformula", formula(typed)?, HITS)
                .option("AllowOtherElements", allow_other_elements),
            Self::MolecularWeight => by_mass("molecular_weight")?,
            Self::ExactMass => by_mass("exact_mass")?,
            Self::MonoisotopicMass => by_mass("monoisotopic_mass")?,
            Self::Name if !typed.contains(char::is_alphanumeric) => return Err(bad_query("Give a word")),
            Self::Name => Query::compound("name", tidy(typed), HITS).option("name_type", "word"),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_real_formula_is_sent() {
        for (typed, sent) in
            [("C₉H₈O₄", "C9H8O4"), (" C2 H3 Na O2", "C2H3NaO2"), ("(NH4)2SO4", "(NH4)2SO4"), ("C2H3O2-", "C2H3O2-")]
        {
            assert_eq!(formula(typed).unwrap(), sent);
        }
        for junk in ["", "\u{200b}", "c9h8o4", "Aspirin", "C9H8Q4", "12", "../C", "CH4/x", "xC", "()"] {
            assert_eq!(formula(junk).unwrap_err().code, "INVALID_QUERY", "{junk}");
        }
    }

    #[test]
    fn a_range_needs_both_ends() {
        assert_eq!(mass_range("180.042 ± 0.005"), Ok((180.037, 180.047)));
        for bad in ["180", "181-180", "-5-3", "1-inf", "180,1-180,2"] {
            assert!(mass_range(bad).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_formula_is_sent_as_typed_until_it_holds_something_else(
            typed in r"((C|H|Na|Cl|\(OH\))[1-9]?){1,8}",
            junk in r"[QJx/%é]",
            place: prop::sample::Index,
        ) {
            prop_assert_eq!(&formula(&typed).unwrap(), &typed);
            let (before, after) = typed.split_at(place.index(typed.len() + 1));
            prop_assert!(formula(&[before, &junk, after].concat()).is_err());
        }

        #[test]
        fn a_range_is_read_however_it_is_joined(low in 0.001..1e4_f64, width in 0.0..9.0, mark in r" ?(-|–|\.\.|to) ?") {
            prop_assert_eq!(mass_range(&format!("{low}{mark}{}", low + width)), Ok((low, low + width)));
        }
    }
}
