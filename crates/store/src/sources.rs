//! Sources: documents as the caller was shown them. A source never changes; other text is another source.

use model::Origin;

use crate::db::{Db, Tx};
use crate::{Error, Result, params};

pub(crate) const SCHEMA: &str = "
    CREATE TABLE sources (
        subject TEXT NOT NULL,
        id TEXT NOT NULL,
        used_at BIGINT NOT NULL,
        url TEXT NOT NULL,
        title TEXT NOT NULL,
        upstream_base TEXT,
        origin TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (subject, id)
    );";

const URI_PREFIX: &str = "research://resource/";
/// The time of last use is kept to the day, so that reading a source again is usually not a write.
const USE_PRECISION_MS: i64 = 86_400_000;

/// A document to keep.
#[derive(Clone, Debug)]
pub struct NewSource {
    pub origin: Origin,
    /// The gateway or simulator that it came through, if not the real host.
    pub upstream_base: Option<String>,
    pub text: String,
}

impl NewSource {
    fn id(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let flags = format!("{:?}", self.origin.flags);
        for part in [&self.origin.source.url, self.upstream_base.as_deref().unwrap_or_default(), &flags, &self.text] {
            hasher.update(part.as_bytes()).update(&[0]);
        }
        hasher.finalize().to_hex()[..14].to_owned()
    }
}

/// A document that was kept.
#[derive(Clone, Debug)]
pub struct KeptSource {
    pub id: String,
    pub origin: Origin,
    pub upstream_base: Option<String>,
    pub text: String,
}

pub struct Sources<'a> {
    pub(crate) db: &'a Db,
}

impl Sources<'_> {
    /// The URI template of a source.
    pub const TEMPLATE: &'static str = "research://resource/{id}";

    pub fn uri(id: &str) -> String {
        format!("{URI_PREFIX}{id}")
    }

    /// The id in a source's URI. A bare id is its own.
    pub fn id_in(uri: &str) -> &str {
        uri.trim().strip_prefix(URI_PREFIX).unwrap_or(uri.trim())
    }

    /// Keeps documents for `subject` and gives their ids, in order. The same document again keeps its id and its
    /// first retrieval time.
    pub async fn keep(&self, subject: &str, sources: Vec<NewSource>) -> Result<Vec<String>> {
        let ids: Vec<_> = sources.iter().map(NewSource::id).collect();
        let (owner, candidates) = (subject.to_owned(), ids.clone().into_iter().zip(sources));
        let select = move |tx: &mut dyn Tx| {
            let recently = tx.now()? - USE_PRECISION_MS;
            let mut unsaved = Vec::new();
            for (id, source) in candidates {
                let sql = "SELECT id FROM sources WHERE subject = ?1 AND id = ?2 AND used_at > ?3";
                if tx.first(sql, params![&owner, &id, recently])?.is_none() {
                    unsaved.push((id, source));
                }
            }
            Ok((owner, unsaved))
        };
        let (owner, unsaved) = self.db.read(select).await?;
        if !unsaved.is_empty() {
            self.db.write(move |tx| unsaved.iter().try_for_each(|(id, source)| save(tx, &owner, id, source))).await?;
        }
        Ok(ids)
    }

    pub async fn get(&self, subject: &str, id: &str) -> Result<Option<KeptSource>> {
        let (subject, id) = (subject.to_owned(), id.to_owned());
        let read = move |tx: &mut dyn Tx| {
            let sql = "SELECT origin, upstream_base, text FROM sources WHERE subject = ?1 AND id = ?2";
            let Some(mut row) = tx.first(sql, params![&subject, &id])? else { return Ok(None) };
            let origin = serde_json::from_str(&row.take::<String>()?).map_err(Error::damaged)?;
            Ok(Some(KeptSource { id, origin, upstream_base: row.take()?, text: row.take()? }))
        };
        self.db.read(read).await
    }
}

fn save(tx: &mut dyn Tx, subject: &str, id: &str, source: &NewSource) -> Result<()> {
    let sql = "INSERT INTO sources (subject, id, used_at, url, title, upstream_base, origin, text)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (subject, id) DO UPDATE SET used_at = ?3";
    let NewSource { origin, upstream_base, text } = source;
    let (now, json) = (tx.now()?, serde_json::to_string(origin).map_err(Error::damaged)?);
    tx.execute(sql, params![subject, id, now, &origin.source.url, &origin.title, upstream_base.as_ref(), &json, text])?;
    Ok(())
}
