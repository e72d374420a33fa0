//! Lipinski's and Veber's rules of thumb for oral drugs.

use schemars::JsonSchema;
use serde::Serialize;

use crate::properties::Compound;

/// The most that each property may be, and how many may exceed that.
pub struct Rule {
    limits: &'static [(&'static str, f64)],
    allowed: usize,
}

pub const LIPINSKI: Rule = Rule {
    limits: &[("molecularWeight", 500.0), ("xlogp", 5.0), ("hBondDonorCount", 5.0), ("hBondAcceptorCount", 10.0)],
    allowed: 1,
};

pub const VEBER: Rule = Rule { limits: &[("rotatableBondCount", 10.0), ("tpsa", 140.0)], allowed: 0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Pass,
    Fail,
    Unknown,
}

impl Rule {
    pub fn properties(&self) -> Vec<&'static str> {
        self.limits.iter().map(|(field, _)| *field).collect()
    }

    /// The verdict and the limits that are exceeded. It is unknown if a missing value could change it.
    pub fn check(&self, compound: &Compound) -> (Verdict, Vec<String>) {
        let (mut violations, mut missing) = (Vec::new(), 0);
        for (field, limit) in self.limits {
            match compound.get(field).and_then(serde_json::Value::as_f64) {
                Some(value) if value > *limit => violations.push(format!("{field} > {limit}")),
                Some(_) => {}
                None => missing += 1,
            }
        }
        let verdict = match violations.len() {
            count if count > self.allowed => Verdict::Fail,
            count if count + missing > self.allowed => Verdict::Unknown,
            _ => Verdict::Pass,
        };
        (verdict, violations)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_missing_value_is_not_taken_for_zero() {
        let verdict = |weight: f64, donors: u32| {
            let row = json!({"CID": 1, "MolecularWeight": weight, "HBondDonorCount": donors, "HBondAcceptorCount": 10});
            let table = crate::testing::reply(&json!({"PropertyTable": {"Properties": [row]}}));
            LIPINSKI.check(&crate::properties::parse(&table).unwrap()[0]).0
        };
        assert_eq!(
            [verdict(500.0, 5), verdict(501.0, 5), verdict(501.0, 6)],
            [Verdict::Pass, Verdict::Unknown, Verdict::Fail]
        );
    }
}
