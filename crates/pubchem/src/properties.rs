//! Property tables.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use model::Origin;
use serde::Deserialize;
use serde_json::Value;
use toolkit::{Keep, Object, Session, ToolError};
use upstream::{Answer, Fault, Reply};

use crate::client::{BATCH, PubChem, Query, Said, accepted, keep_compound, no_such_compound};
use crate::tags::{Property, Selection};
use crate::text::{decode, joined};
use crate::{Cid, bulk};

/// One row of a table. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Compound {
    pub cid: Cid,
    pub retrieved_at: Timestamp,
    values: Arc<[(&'static str, Value)]>,
}

impl Compound {
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.values.iter().find(|(known, _)| *known == field).map(|(_, value)| value)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    pub fn title(&self) -> Option<&str> {
        self.text("title")
    }

    pub fn fields(&self, selection: &Selection) -> Object {
        selection.shown().filter_map(|it| Some((it.field.to_owned(), self.get(it.field)?.clone()))).collect()
    }

    pub fn keep(&self) -> Keep<Origin> {
        keep_compound(self.cid, self.title(), "", self.retrieved_at)
    }

    /// Only a compound in several parts, one of them with carbon, can have a parent other than itself.
    pub fn may_have_parent(&self) -> bool {
        let formula = self.text("molecularFormula").unwrap_or_default();
        let has_carbon = formula.strip_prefix('C').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
        has_carbon && self.text("smiles").is_some_and(|smiles| smiles.contains('.'))
    }
}

fn typed(property: &Property, value: Value) -> Result<Value, Fault> {
    let typed = match (property.unit, value) {
        (None, Value::String(text)) if property.field == "title" => Some(decode(&text).into()),
        (None, text @ (Value::String(_) | Value::Array(_))) | (Some(_), text @ Value::Number(_)) => Some(text),
        // Masses come as strings.
        (Some(_), Value::String(text)) => text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number),
        _ => None,
    };
    typed.ok_or_else(|| Fault::unreadable(format!("{} has the wrong type", property.tag)))
}

/// The rows of a table, without those for CID 0.
pub fn parse(reply: &Reply) -> Result<Vec<Compound>, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Body {
        property_table: Table,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Table {
        properties: Vec<Object>,
    }
    let rows = reply.json::<Body>()?.property_table.properties;
    if rows.is_empty() {
        return Err(Fault::unreadable("a table without rows"));
    }
    let mut compounds = Vec::with_capacity(rows.len());
    for row in rows {
        let number = row.get("CID").and_then(Value::as_u64).and_then(|number| number.try_into().ok());
        let Some(cid) = Cid::from_reply(number.ok_or_else(|| Fault::unreadable("a row without a CID"))?) else {
            continue;
        };
        let known = row.into_iter().filter(|(key, value)| key != "CID" && value != "");
        let known = known.filter_map(|(key, value)| Some((Property::named(&key)?, value)));
        let values = known.map(|(it, value)| Ok((it.field, typed(it, value)?))).collect::<Result<_, Fault>>()?;
        compounds.push(Compound { cid, retrieved_at: reply.retrieved_at, values });
    }
    Ok(compounds)
}

/// For each CID: its row, `None` if PubChem has no such compound, or why that is not known.
pub type ByCid = HashMap<Cid, Result<Option<Compound>, ToolError>>;

/// An unknown CID gets a row without a formula. A real one may lack anything else, even a title.
fn sort_out(asked: &[Cid], rows: Vec<Compound>) -> Answer<ByCid> {
    let mut rows: HashMap<_, _> = rows.into_iter().map(|row| (row.cid, row)).collect();
    let verdict = |cid: &Cid| match rows.remove(cid) {
        Some(row) if row.text("molecularFormula").is_some() => (*cid, Ok(Some(row))),
        Some(row) if row.text("smiles").or(row.text("inchiKey")).is_none() => (*cid, Ok(None)),
        _ => (*cid, Err(ToolError::new("UPSTREAM_BAD_REPLY", "PubChem: its reply left this compound out"))),
    };
    match asked.iter().map(verdict).collect::<ByCid>() {
        all if all.values().any(Result::is_err) => Answer::Passing(all),
        all if all.values().all(|row| matches!(row, Ok(None))) => Answer::Absent(all),
        all => Answer::Found(all),
    }
}

impl PubChem {
    /// The compounds that a name, a structure or some InChIKeys stand for.
    pub async fn compounds(
        &self,
        session: &Session,
        namespace: &'static str,
        value: &str,
        selection: &Selection,
    ) -> Result<Said<Vec<Compound>>, ToolError> {
        let read = |reply: &Reply| {
            parse(reply).map(|rows| if rows.is_empty() { Answer::Absent(rows) } else { Answer::Found(rows) })
        };
        self.ask(session, Query::compound(namespace, value, &selection.operation()), read).await
    }

    /// `cids` are distinct. Batches follow their order, so that a call which carries on makes the same ones.
    pub async fn by_cid(&self, session: &Session, cids: &[Cid], selection: &Selection) -> ByCid {
        let batch = async |batch: &[Cid]| {
            let query = Query::compound("cid", joined(batch, ","), &selection.operation());
            let asked = batch.to_vec();
            let said = self.ask(session, query, move |reply| Ok(sort_out(&asked, parse(reply)?))).await?;
            match (accepted(said.value)?, batch) {
                (Some(rows), _) => Ok(rows),
                (None, [only]) => Ok(ByCid::from([(*only, Ok(None))])),
                // Unknown CIDs get rows too, so a miss for a whole list does not say which are unknown.
                (None, _) => Err(ToolError::new("UPSTREAM_BAD_REPLY", "PubChem: it gave no row for a list of CIDs")),
            }
        };
        let batches: Vec<_> = cids.chunks(BATCH).collect();
        let answers = bulk::each(session, "batches", batches.iter().map(|cids| batch(cids)).collect()).await;
        let mut all = ByCid::with_capacity(cids.len());
        for (batch, answer) in batches.iter().zip(answers) {
            match answer {
                Ok(rows) => all.extend(rows),
                Err(error) => all.extend(batch.iter().map(|cid| (*cid, Err(error.clone())))),
            }
        }
        all
    }

    /// One compound, which must exist.
    pub async fn compound(&self, session: &Session, cid: Cid) -> Result<Compound, ToolError> {
        let found = self.by_cid(session, &[cid], &Selection::identity()).await.remove(&cid).transpose()?;
        found.flatten().ok_or_else(|| no_such_compound().context(format!("CID {cid}")))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::reply;

    fn table(rows: Value) -> Result<Vec<Compound>, Fault> {
        parse(&reply(&json!({"PropertyTable": {"Properties": rows}})))
    }

    #[test]
    fn the_stereo_smiles_is_found_under_the_old_key_and_the_new() {
        for (stereo, flat) in [("IsomericSMILES", "CanonicalSMILES"), ("SMILES", "ConnectivitySMILES")] {
            let rows = table(json!([{"CID": 1, flat: "CC=CC", stereo: "C/C=C/C"}])).unwrap();
            assert_eq!((rows[0].text("smiles"), rows[0].text("connectivitySmiles")), (Some("C/C=C/C"), Some("CC=CC")));
        }
    }

    #[test]
    fn a_formula_confirms_a_cid_and_a_missing_row_proves_nothing() {
        let rows = table(json!([{"CID": 1, "MolecularFormula": "CH4"}, {"CID": 2}])).unwrap();
        let cids = ["1", "2", "3"].map(|cid| cid.parse().unwrap());
        let Answer::Passing(found) = sort_out(&cids, rows) else { panic!("a doubtful reply must not be cached") };
        assert!(matches!(cids.map(|cid| &found[&cid]), [Ok(Some(_)), Ok(None), Err(_)]));
    }

    #[test]
    fn a_damaged_table_is_a_fault() {
        let damaged = [json!(null), json!([]), json!([{"Title": "A"}]), json!([{"CID": 1, "MolecularFormula": null}])];
        for rows in damaged.into_iter().chain([json!([{"CID": 1, "MolecularWeight": "NaN"}])]) {
            assert!(matches!(table(rows), Err(Fault::BadReply(_))));
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_mass_is_a_number_whether_it_came_as_one_or_as_text(mass in 1.0..1e5_f64, cid in 1..i32::MAX) {
            let rows = table(json!([{"CID": cid, "MolecularWeight": mass, "ExactMass": mass.to_string()}])).unwrap();
            let read = ["molecularWeight", "exactMass", "xlogp"].map(|field| rows[0].get(field).and_then(Value::as_f64));
            prop_assert_eq!(read, [Some(mass), Some(mass), None]);
        }
    }
}
