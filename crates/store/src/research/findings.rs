//! Findings: claims with their evidence, and open questions.

use super::holdings::{hold_source, log};
use super::{Key, Researches};
use crate::db::{Row, Tx};
use crate::{Error, Result, params, sources};

const SELECT: &str = "SELECT number, section, claim, source, text_before, quote, text_after FROM research_findings
                      WHERE subject = ?1 AND research = ?2";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Counts from 1 in each research, and is never used twice. Zero until the finding is added.
    pub number: u32,
    pub section: String,
    pub claim: String,
    /// An open question has none.
    pub evidence: Option<Evidence>,
}

/// A passage of a source, in the source's own words, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// The id of the source.
    pub source: String,
    pub before: String,
    pub quote: String,
    pub after: String,
}

impl Researches<'_> {
    /// Adds a finding and gives its number. The same finding again keeps its number, so a call can be repeated safely.
    pub async fn add_finding(&self, id: &str, finding: Finding) -> Result<Option<u32>> {
        let add = move |tx: &mut dyn Tx, key: &Key| {
            let sql = "SELECT number FROM research_findings WHERE subject = ?1 AND research = ?2 AND section = ?3
                       AND claim = ?4 AND coalesce(source, '') = ?5 AND coalesce(quote, '') = ?6";
            let (source, quote) = finding.evidence.as_ref().map_or(("", ""), |it| (&it.source, &it.quote));
            let same = params![&key.subject, &key.research, &finding.section, &finding.claim, source, quote];
            if let Some(mut row) = tx.first(sql, same)? {
                return number(&mut row);
            }
            let sql = "UPDATE researches SET last_finding = last_finding + 1 WHERE subject = ?1 AND research = ?2
                       RETURNING last_finding";
            let number = key.rows(tx, sql, number)?.pop().ok_or_else(|| Error::damaged("a research has gone"))?;
            insert(tx, key, &Finding { number, ..finding }, "Added")?;
            Ok(number)
        };
        self.add_to(id, add).await
    }

    /// Replaces the finding with the same number. Says whether there was one.
    pub async fn correct_finding(&self, id: &str, finding: Finding) -> Result<Option<bool>> {
        let correct = move |tx: &mut dyn Tx, key: &Key| {
            let existed = delete(tx, key, finding.number)?;
            existed.then(|| insert(tx, key, &finding, "Corrected")).transpose()?;
            Ok(existed)
        };
        self.add_to(id, correct).await
    }

    /// Says whether there was such a finding.
    pub async fn remove_finding(&self, id: &str, number: u32) -> Result<Option<bool>> {
        let remove = move |tx: &mut dyn Tx, key: &Key| {
            let existed = delete(tx, key, number)?;
            existed.then(|| log(tx, key, &format!("Removed finding {number}"))).transpose()?;
            Ok(existed)
        };
        self.change(id, remove).await
    }

    pub async fn finding(&self, id: &str, number: u32) -> Result<Option<Finding>> {
        let read = move |tx: &mut dyn Tx, key: &Key| {
            let sql = format!("{SELECT} AND number = ?3");
            tx.first(&sql, params![&key.subject, &key.research, i64::from(number)])?.as_mut().map(finding).transpose()
        };
        self.read(id, read).await
    }
}

pub(super) fn all(tx: &mut dyn Tx, key: &Key) -> Result<Vec<Finding>> {
    key.rows(tx, &format!("{SELECT} ORDER BY number"), finding)
}

fn number(row: &mut Row) -> Result<u32> {
    Ok(row.take::<i64>()? as u32)
}

fn finding(row: &mut Row) -> Result<Finding> {
    let (number, section, claim) = (number(row)?, row.take()?, row.take()?);
    let evidence = match row.take()? {
        Some(source) => Some(Evidence { source, before: row.take()?, quote: row.take()?, after: row.take()? }),
        None => None,
    };
    Ok(Finding { number, section, claim, evidence })
}

fn insert(tx: &mut dyn Tx, key: &Key, finding: &Finding, verb: &str) -> Result<()> {
    let Finding { number, section, claim, evidence } = finding;
    if let Some(Evidence { source, .. }) = evidence {
        if !sources::touch(tx, &key.subject, source)? {
            return Err(Error::damaged(format!("the source {source} has gone")));
        }
        hold_source(tx, key, source)?;
    }
    let [source, before, quote, after] =
        evidence.as_ref().map_or([None; 4], |it| [&it.source, &it.before, &it.quote, &it.after].map(Some));
    tx.execute(
        "INSERT INTO research_findings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        params![&key.subject, &key.research, i64::from(*number), section, claim, source, before, quote, after],
    )?;
    // With its claim, so that the log still tells what a corrected or removed finding said.
    log(tx, key, &format!("{verb} finding {number} in {section}: {claim}"))
}

fn delete(tx: &mut dyn Tx, key: &Key, number: u32) -> Result<bool> {
    let sql = "DELETE FROM research_findings WHERE subject = ?1 AND research = ?2 AND number = ?3";
    Ok(tx.execute(sql, params![&key.subject, &key.research, i64::from(number)])? > 0)
}
