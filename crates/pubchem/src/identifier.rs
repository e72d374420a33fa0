//! The ways to name a compound, checked before any request.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::ToolError;

use crate::CasNumber;
use crate::smiles::is_smiles;
use crate::text::{after_label, is_digits, tidy};

const LONGEST_INPUT: usize = 20_000;

pub fn invalid(message: impl Into<String>) -> ToolError {
    ToolError::new("INVALID_IDENTIFIER", message)
}

/// A numeric id, with or without its label. PubChem wraps larger ones round and answers for another record.
pub fn number(label: &str, text: &str) -> Result<u32, ToolError> {
    let text = tidy(text);
    let bare = after_label(&text, label).unwrap_or(&text);
    // A spreadsheet column with a blank in it often holds decimals.
    let whole = bare.strip_suffix(".0").unwrap_or(bare);
    let id = whole.parse::<i32>().ok().filter(|id| *id > 0 && is_digits(whole));
    id.map(i32::unsigned_abs).ok_or_else(|| invalid(format!("{label} must be a whole number from 1 to {}", i32::MAX)))
}

/// A PubChem compound id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Cid(u32);

impl Cid {
    /// PubChem answers CID 0 for a valid structure that it lacks.
    pub(crate) fn from_reply(number: u32) -> Option<Self> {
        (number > 0).then_some(Self(number))
    }

    pub(crate) fn from_argument(given: i64) -> Result<Self, ToolError> {
        given.to_string().parse()
    }
}

impl FromStr for Cid {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        let is_name = text.contains(char::is_alphabetic) && after_label(text.trim(), "CID").is_none();
        let advice =
            if is_name { "pubchem_search_compound_by_identifier gives the CID of a name or structure" } else { "" };
        number("CID", text).map(Self).map_err(|error| error.context(advice))
    }
}

impl fmt::Display for Cid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Name,
    Cas,
    Cid,
    Smiles,
    Inchi,
    Inchikey,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identifier {
    /// In lower case, which PubChem ignores, so that spellings share a request.
    Name(String),
    Cas(CasNumber),
    Cid(Cid),
    Smiles(String),
    /// Valid SMILES that could also be a formula or an abbreviation, such as `CO`.
    SmilesOrName(String),
    Inchi(String),
    InchiKey(String),
}

fn inchi_key(text: &str) -> Option<String> {
    let key = after_label(text, "InChIKey").unwrap_or(text);
    let letters = |part: &str| part.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(part.len());
    key.split('-').map(letters).eq([14, 10, 1].map(Some)).then(|| key.to_ascii_uppercase())
}

fn detect(text: &str) -> Kind {
    let number = after_label(text, "CID").unwrap_or(text);
    match () {
        () if CasNumber::is_meant(text) => Kind::Cas,
        () if is_digits(number.strip_suffix(".0").unwrap_or(number).trim_start_matches('-')) => Kind::Cid,
        () if inchi_key(text).is_some() || after_label(text, "InChIKey=").is_some() => Kind::Inchikey,
        () if after_label(text, "InChI=").is_some() || text.starts_with("1S/") => Kind::Inchi,
        () if is_smiles(text) => Kind::Smiles,
        () => Kind::Name,
    }
}

impl Identifier {
    /// Reads `typed` as `kind`, or as what it looks like.
    pub fn parse(typed: &str, kind: Option<Kind>) -> Result<Self, ToolError> {
        if typed.len() > LONGEST_INPUT {
            return Err(invalid(format!("An identifier may have {LONGEST_INPUT} characters")));
        }
        let text = tidy(typed);
        if text.is_empty() {
            return Err(invalid("Blank"));
        }
        match kind.unwrap_or_else(|| detect(&text)) {
            // To PubChem a CAS number is a name, so callers pass it as one. It still gets its checks.
            Kind::Name if CasNumber::is_meant(&text) => text.parse().map(Self::Cas),
            Kind::Name if !text.contains(char::is_alphanumeric) => Err(invalid("A name needs a letter or a digit")),
            Kind::Name => Ok(Self::Name(text.to_ascii_lowercase())),
            Kind::Cas => text.parse().map(Self::Cas),
            Kind::Cid => text.parse().map(Self::Cid),
            Kind::Smiles if !is_smiles(&text) => Err(invalid("Not SMILES: check its atoms, brackets and ring numbers")),
            Kind::Smiles if kind.is_none() && text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') => {
                Ok(Self::SmilesOrName(text))
            }
            Kind::Smiles => Ok(Self::Smiles(text)),
            Kind::Inchi => match after_label(&text, "InChI=").unwrap_or(&text).replace(' ', "") {
                body if body.starts_with("1S/") || body.starts_with("1/") => Ok(Self::Inchi(format!("InChI={body}"))),
                _ => Err(invalid("An InChI starts with InChI=1S/")),
            },
            Kind::Inchikey => inchi_key(&text)
                .map(Self::InchiKey)
                .ok_or_else(|| invalid("An InChIKey has 14, 10 and 1 letters, joined by hyphens")),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Name(_) => Kind::Name,
            Self::Cas(_) => Kind::Cas,
            Self::Cid(_) => Kind::Cid,
            Self::Smiles(_) | Self::SmilesOrName(_) => Kind::Smiles,
            Self::Inchi(_) => Kind::Inchi,
            Self::InchiKey(_) => Kind::Inchikey,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_type_is_detected() {
        let key = Identifier::InchiKey("BSYNRYMUTXBXSQ-UHFFFAOYSA-N".into());
        let cases = [
            (" Acetic  Acid ", Identifier::Name("acetic acid".into())),
            ("cidofovir", Identifier::Name("cidofovir".into())),
            ("2,4-D", Identifier::Name("2,4-d".into())),
            ("200-064-1", Identifier::Name("200-064-1".into())),
            ("cid:2244", Identifier::Cid(Cid(2244))),
            ("2244.0", Identifier::Cid(Cid(2244))),
            ("50-78-2", Identifier::Cas("50-78-2".parse().unwrap())),
            ("CC#N", Identifier::Smiles("CC#N".into())),
            ("CO", Identifier::SmilesOrName("CO".into())),
            ("I-BOP", Identifier::SmilesOrName("I-BOP".into())),
            ("inchi=1S/CH4/h1H4", Identifier::Inchi("InChI=1S/CH4/h1H4".into())),
            ("bsynrymutxbxsq-uhfffaoysa-n", key.clone()),
            ("InChIKey=BSYNRYMUTXBXSQ-UHFFFAOYSA-N", key),
        ];
        for (typed, expected) in cases {
            assert_eq!(Identifier::parse(typed, None), Ok(expected));
        }
        assert_eq!(Identifier::parse("CO", Some(Kind::Smiles)), Ok(Identifier::Smiles("CO".into())));
        assert_eq!(Identifier::parse("50-78-2", Some(Kind::Name)).unwrap().kind(), Kind::Cas);
    }

    #[test]
    fn ids_that_would_wrap_and_other_bad_input_are_refused() {
        assert!("2147483647".parse::<Cid>().is_ok());
        for bad in ["2147483648", "4294969540", "0", "-5", " ", "?", "50-78-3", "InChI=2", "InChIKey=ABC"] {
            assert_eq!(Identifier::parse(bad, None).unwrap_err().code, "INVALID_IDENTIFIER", "{bad}");
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn padding_and_naming_the_detected_type_change_nothing(typed in r"(CAS|CID|InChI=)?[-0-9CcN()=. /é–]{0,14}") {
            let read = Identifier::parse(&typed, None);
            prop_assert_eq!(&Identifier::parse(&format!("\u{feff} {typed}\t\r\n"), None), &read);
            if let Ok(kind) = read.map(|identifier| identifier.kind()) {
                prop_assert_eq!(Identifier::parse(&typed, Some(kind)).map(|again| again.kind()), Ok(kind));
            }
        }
    }
}
