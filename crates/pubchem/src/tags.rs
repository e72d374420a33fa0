//! PubChem's computed properties: their tags, our field names and their units.

use indexmap::{IndexMap, IndexSet};
use toolkit::{ToolError, names};

use crate::text::joined;

#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Property {
    pub tag: &'static str,
    pub field: &'static str,
    /// `None` for text, and empty for a number without a unit.
    pub unit: Option<&'static str>,
}

const fn text(tag: &'static str, field: &'static str) -> Property {
    Property { tag, field, unit: None }
}

const fn measured(tag: &'static str, field: &'static str, unit: &'static str) -> Property {
    Property { tag, field, unit: Some(unit) }
}

const fn number(tag: &'static str, field: &'static str) -> Property {
    measured(tag, field, "")
}

/// Every request asks for this many of the first, which identify a compound, so that most calls share cache entries.
const ALWAYS: usize = 5;

static ALL: [Property; 47] = [
    text("Title", "title"),
    text("MolecularFormula", "molecularFormula"),
    measured("MolecularWeight", "molecularWeight", "g/mol"),
    text("SMILES", "smiles"),
    text("InChIKey", "inchiKey"),
    text("ConnectivitySMILES", "connectivitySmiles"),
    text("InChI", "inchi"),
    text("IUPACName", "iupacName"),
    number("XLogP", "xlogp"),
    measured("ExactMass", "exactMass", "Da"),
    measured("MonoisotopicMass", "monoisotopicMass", "Da"),
    measured("TPSA", "tpsa", "Å²"),
    number("Complexity", "complexity"),
    number("Charge", "charge"),
    number("HBondDonorCount", "hBondDonorCount"),
    number("HBondAcceptorCount", "hBondAcceptorCount"),
    number("RotatableBondCount", "rotatableBondCount"),
    number("HeavyAtomCount", "heavyAtomCount"),
    number("IsotopeAtomCount", "isotopeAtomCount"),
    number("CovalentUnitCount", "covalentUnitCount"),
    number("AtomStereoCount", "atomStereoCount"),
    number("DefinedAtomStereoCount", "definedAtomStereoCount"),
    number("UndefinedAtomStereoCount", "undefinedAtomStereoCount"),
    number("BondStereoCount", "bondStereoCount"),
    number("DefinedBondStereoCount", "definedBondStereoCount"),
    number("UndefinedBondStereoCount", "undefinedBondStereoCount"),
    number("PatentCount", "patentCount"),
    number("PatentFamilyCount", "patentFamilyCount"),
    number("LiteratureCount", "literatureCount"),
    number("AnnotationTypeCount", "annotationTypeCount"),
    text("AnnotationTypes", "annotationTypes"),
    text("SourceCategories", "sourceCategories"),
    measured("Volume3D", "volume3d", "Å³"),
    number("XStericQuadrupole3D", "xStericQuadrupole3d"),
    number("YStericQuadrupole3D", "yStericQuadrupole3d"),
    number("ZStericQuadrupole3D", "zStericQuadrupole3d"),
    number("FeatureCount3D", "featureCount3d"),
    number("FeatureAcceptorCount3D", "featureAcceptorCount3d"),
    number("FeatureDonorCount3D", "featureDonorCount3d"),
    number("FeatureAnionCount3D", "featureAnionCount3d"),
    number("FeatureCationCount3D", "featureCationCount3d"),
    number("FeatureRingCount3D", "featureRingCount3d"),
    number("FeatureHydrophobeCount3D", "featureHydrophobeCount3d"),
    measured("ConformerModelRMSD3D", "conformerModelRmsd3d", "Å"),
    number("EffectiveRotorCount3D", "effectiveRotorCount3d"),
    number("ConformerCount3D", "conformerCount3d"),
    text("Fingerprint2D", "fingerprint2d"),
];

/// The first two are the tags from before July 2025, which old replies use as keys.
const OTHER_NAMES: [(&str, &str); 7] = [
    ("IsomericSMILES", "SMILES"),
    ("CanonicalSMILES", "ConnectivitySMILES"),
    ("formula", "MolecularFormula"),
    ("weight", "MolecularWeight"),
    ("mw", "MolecularWeight"),
    ("name", "Title"),
    ("logP", "XLogP"),
];

impl Property {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|property| property.tag == name).or_else(|| {
            let name = name.replace(' ', "");
            let name = OTHER_NAMES.iter().find(|(other, _)| names::same(other, &name)).map_or(&*name, |(_, tag)| tag);
            ALL.iter().find(|property| names::same(property.tag, name))
        })
    }
}

/// The properties that a call shows, in its order. Title and formula are always among them.
#[derive(Clone, Debug)]
pub struct Selection(IndexSet<&'static Property>);

impl Selection {
    pub fn identity() -> Self {
        Self(ALL[..2].iter().collect())
    }

    /// What the caller asked for, or else `usual`.
    pub fn of(asked: &[String], usual: &[&str]) -> Result<Self, ToolError> {
        match asked {
            [] => Self::identity().with(usual),
            [only] if only.eq_ignore_ascii_case("all") => Ok(Self(ALL.iter().collect())),
            _ => Self::identity().with(asked),
        }
    }

    pub fn with(mut self, more: &[impl AsRef<str>]) -> Result<Self, ToolError> {
        // Every row has its CID.
        for name in more.iter().map(AsRef::as_ref).filter(|name| !names::same(name, "cid")) {
            self.0.insert(Property::named(name).ok_or_else(|| unknown(name))?);
        }
        Ok(self)
    }

    pub fn shown(&self) -> impl Iterator<Item = &'static Property> {
        self.0.iter().copied()
    }

    /// The operation that fetches them. Its tags have one order, whatever the caller's.
    pub fn operation(&self) -> String {
        let tags = ALL[..ALWAYS].iter().chain(ALL[ALWAYS..].iter().filter(|property| self.0.contains(property)));
        format!("property/{}/JSON", joined(tags.map(|property| property.tag), ","))
    }

    pub fn units(&self) -> Option<Units> {
        let units = self.shown().filter_map(|it| Some((it.field, it.unit.filter(|unit| !unit.is_empty())?)));
        Some(Units(units.collect())).filter(|units| !units.0.is_empty())
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Units(#[schemars(with = "toolkit::Object")] IndexMap<&'static str, &'static str>);

fn unknown(name: &str) -> ToolError {
    let elsewhere = "CAS numbers and synonyms come from pubchem_get_compound's include, and measured values, such as \
                     melting point, from pubchem_get_annotations";
    let fields = joined(ALL.iter().map(|property| property.field), ", ");
    ToolError::new("UNKNOWN_PROPERTY", format!("There is no {name}. {elsewhere}")).context(format!("All: {fields}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_name_is_also_accepted_as_input() {
        assert!(ALL.iter().all(|property| Property::named(property.field) == Some(property)));
    }

    #[test]
    fn order_and_old_tags_do_not_change_the_request() {
        let operation = |asked: [&str; 2]| Selection::of(&asked.map(String::from), &[]).unwrap().operation();
        assert_eq!(operation(["XLogP", "CanonicalSMILES"]), operation(["connectivity_smiles", "xlogp"]));
    }
}
