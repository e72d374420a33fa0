//! A research and its sections.

use jiff::Timestamp;

use super::holdings::log;
use super::{Key, Researches, time};
use crate::db::{Row, Tx};
use crate::sources::strings;
use crate::{Error, Result, params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Planned,
    InProgress,
    Completed,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Planned => "planned",
            Self::InProgress => "in_progress",
            Self::Completed => "completed",
        }
    }

    fn parse(name: &str) -> Result<Self> {
        let known = [Self::Planned, Self::InProgress, Self::Completed].into_iter().find(|it| it.as_str() == name);
        known.ok_or_else(|| Error::damaged(format!("a section has the status {name}")))
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    /// What callers call it.
    pub name: String,
    /// Its heading in a report.
    pub title: String,
    /// What to find out, and with which tools. May be empty.
    pub about: String,
    pub status: Status,
    /// How many findings it has, open questions included.
    pub findings: u64,
}

#[derive(Clone, Debug)]
pub struct Research {
    pub id: String,
    pub topic: String,
    pub template: String,
    pub created_at: Timestamp,
    pub used_at: Timestamp,
    pub sections: Vec<Section>,
}

impl Research {
    pub fn completed_sections(&self) -> usize {
        self.sections.iter().filter(|section| section.status == Status::Completed).count()
    }

    /// Completed when every section is, and planned while nothing has been done.
    pub fn status(&self) -> Status {
        if self.completed_sections() == self.sections.len() {
            Status::Completed
        } else if self.sections.iter().all(|section| section.status == Status::Planned && section.findings == 0) {
            Status::Planned
        } else {
            Status::InProgress
        }
    }
}

impl Researches<'_> {
    /// Starts a research. Gives `None` if the id is taken.
    pub async fn create(
        &self,
        id: &str,
        topic: &str,
        template: &'static str,
        sections: Vec<Section>,
    ) -> Result<Option<Research>> {
        let (key, topic) = (Key::new(&self.subject, id), topic.to_owned());
        let create = move |tx: &mut dyn Tx| {
            let sql = "INSERT INTO researches VALUES (?1, ?2, ?3, ?4, ?5, ?5, 0) ON CONFLICT DO NOTHING";
            let now = tx.now()?;
            if tx.execute(sql, params![&key.subject, &key.research, &topic, template, now])? == 0 {
                return Ok(None);
            }
            append(tx, &key, &sections)?;
            log(tx, &key, &format!("Planned: {topic}"))?;
            load(tx, &key)
        };
        let _room = self.store.room_for(&self.subject, super::ADDITION_BYTES).await?;
        self.db.write(create).await
    }

    /// Marks a research as the last used, and appends the sections that `more` gives for its present plan.
    pub async fn reopen(
        &self,
        id: &str,
        more: impl FnOnce(&Research) -> Vec<Section> + Send + 'static,
    ) -> Result<Option<Research>> {
        let reopen = |tx: &mut dyn Tx, key: &Key| {
            let sections = load(tx, key)?.as_ref().map(more).unwrap_or_default();
            append(tx, key, &sections)?;
            sections.iter().try_for_each(|section| log(tx, key, &format!("Added the section {}", section.name)))?;
            load(tx, key)
        };
        Ok(self.change(id, reopen).await?.flatten())
    }

    pub async fn get(&self, id: &str) -> Result<Option<Research>> {
        self.read(id, load).await
    }

    /// Up to `limit` researches, the last used first.
    pub async fn list(&self, limit: u32) -> Result<Vec<Research>> {
        let subject = self.subject.clone();
        let sql = "SELECT research FROM researches WHERE subject = ?1 ORDER BY used_at DESC, research LIMIT ?2";
        let list = move |tx: &mut dyn Tx| {
            let ids = strings(tx, sql, params![&subject, i64::from(limit)])?;
            ids.iter().filter_map(|id| load(tx, &Key::new(&subject, id)).transpose()).collect()
        };
        self.db.read(list).await
    }

    /// Those of `ids` that exist and have a section that is not completed.
    pub async fn unfinished(&self, ids: Vec<String>) -> Result<Vec<String>> {
        let subject = self.subject.clone();
        let sql = "SELECT research FROM research_sections
                   WHERE subject = ?1 AND research = ?2 AND status <> 'completed' LIMIT 1";
        let filter = move |tx: &mut dyn Tx| {
            Ok(ids.iter().map(|id| strings(tx, sql, params![&subject, id])).collect::<Result<Vec<_>>>()?.concat())
        };
        self.db.read_few(filter).await
    }

    /// Gives the research as it then stands.
    pub async fn set_status(&self, id: &str, section: &str, status: Status) -> Result<Option<Research>> {
        let (section, status) = (section.to_owned(), status.as_str());
        let sql = "UPDATE research_sections SET status = ?4
                   WHERE subject = ?1 AND research = ?2 AND name = ?3 AND status <> ?4";
        let set = move |tx: &mut dyn Tx, key: &Key| {
            if tx.execute(sql, params![&key.subject, &key.research, &section, status])? > 0 {
                log(tx, key, &format!("Marked {section} as {status}"))?;
            }
            load(tx, key)
        };
        Ok(self.change(id, set).await?.flatten())
    }
}

fn append(tx: &mut dyn Tx, key: &Key, sections: &[Section]) -> Result<()> {
    let sql = "INSERT INTO research_sections VALUES (?1, ?2, ?3,
                   (SELECT count(*) FROM research_sections WHERE subject = ?1 AND research = ?2), ?4, ?5, ?6)";
    for Section { name, title, about, status, .. } in sections {
        tx.execute(sql, params![&key.subject, &key.research, name, title, about, status.as_str()])?;
    }
    Ok(())
}

pub(super) fn load(tx: &mut dyn Tx, key: &Key) -> Result<Option<Research>> {
    let sql = "SELECT topic, template, created_at, used_at FROM researches WHERE subject = ?1 AND research = ?2";
    let Some(mut row) = tx.first(sql, params![&key.subject, &key.research])? else { return Ok(None) };
    let (topic, template, created_at, used_at) = (row.take()?, row.take()?, time(&mut row)?, time(&mut row)?);
    let sql = "SELECT name, title, about, status,
                   (SELECT count(*) FROM research_findings WHERE subject = ?1 AND research = ?2 AND section = s.name)
               FROM research_sections s WHERE subject = ?1 AND research = ?2 ORDER BY place";
    let section = |row: &mut Row| {
        let (name, title, about) = (row.take()?, row.take()?, row.take()?);
        let status = Status::parse(&row.take::<String>()?)?;
        Ok(Section { name, title, about, status, findings: row.take::<i64>()? as u64 })
    };
    let sections = key.rows(tx, sql, section)?;
    Ok(Some(Research { id: key.research.clone(), topic, template, created_at, used_at, sections }))
}
