//! Full-text search over sources: the one part of the store that each engine does in its own SQL.

use std::borrow::Cow;

use crate::db::{Dialect, Tx};
use crate::sources::strings;
use crate::{Result, SourceList, params};

// The index holds no copy of the text. It has keys of its own, since VACUUM may renumber the rows of `sources`.
pub(crate) const SQLITE_SCHEMA: &str = "
    CREATE TABLE source_keys (key INTEGER PRIMARY KEY, subject TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (subject, id));
    CREATE VIRTUAL TABLE source_words USING fts5 (
        title, text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TRIGGER sources_unindex AFTER DELETE ON sources BEGIN
        DELETE FROM source_words WHERE rowid = (SELECT key FROM source_keys WHERE subject = old.subject AND id = old.id);
        DELETE FROM source_keys WHERE subject = old.subject AND id = old.id;
    END;";

/// What to look for. Case, accents and English word endings do not matter.
#[derive(Clone, Debug)]
pub struct Search {
    /// Each is a word, or words that must stand together. None of it is syntax.
    pub phrases: Vec<String>,
    /// Whether one of the phrases is enough.
    pub any: bool,
    /// Only what this research holds.
    pub research: Option<String>,
    pub offset: u32,
    pub limit: u32,
}

pub(crate) struct Document<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub text: &'a str,
}

/// Indexes sources that were just inserted. Deleting a source takes it out of the index by itself.
pub(crate) fn index(tx: &mut dyn Tx, subject: &str, documents: &[Document]) -> Result<()> {
    match tx.dialect() {
        Dialect::Sqlite => index_in_sqlite(tx, subject, documents),
    }
}

/// The ids of the sources that match, the best first.
pub(crate) fn ids(tx: &mut dyn Tx, subject: &str, search: &Search) -> Result<SourceList<String>> {
    if search.phrases.is_empty() {
        return Ok(SourceList { total: 0, sources: Vec::new() });
    }
    match tx.dialect() {
        Dialect::Sqlite => ids_in_sqlite(tx, subject, search),
    }
}

/// Whether `c` is of a script that is written without spaces between words: Thai, Lao, kana or Han.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// Makes each such character a word, so that any run of them can be found as a phrase.
fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_unspaced) {
        return text.into();
    }
    let mut spaced = String::with_capacity(text.len() * 2);
    for c in text.chars() {
        if is_unspaced(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
    }
    spaced.into()
}

fn index_in_sqlite(tx: &mut dyn Tx, subject: &str, documents: &[Document]) -> Result<()> {
    let first = crate::sources::count(tx, "SELECT coalesce(max(key), 0) + 1 FROM source_keys", &[])? as i64;
    for (key, document) in (first..).zip(documents) {
        tx.execute("INSERT INTO source_keys VALUES (?1, ?2, ?3)", params![key, subject, document.id])?;
        let (title, text) = (spaced(document.title), spaced(document.text));
        tx.execute("INSERT INTO source_words (rowid, title, text) VALUES (?1, ?2, ?3)", params![key, &*title, &*text])?;
    }
    Ok(())
}

fn ids_in_sqlite(tx: &mut dyn Tx, subject: &str, search: &Search) -> Result<SourceList<String>> {
    let quoted = |phrase: &String| format!("\"{}\"", spaced(phrase).replace(['"', '\0'], " "));
    let query = search.phrases.iter().map(quoted).collect::<Vec<_>>().join(if search.any { " OR " } else { " " });
    // A word in the title counts as five in the text.
    let sql = "SELECT k.id FROM source_words CROSS JOIN source_keys k
               WHERE source_words MATCH ?1 AND k.key = source_words.rowid AND k.subject = ?2 AND (?3 IS NULL OR EXISTS
                   (SELECT 1 FROM research_sources WHERE subject = ?2 AND research = ?3 AND source = k.id))
               ORDER BY bm25(source_words, 5, 1), k.key DESC";
    let ids = strings(tx, sql, params![&query, subject, search.research.as_ref()])?;
    let total = ids.len() as u64;
    Ok(SourceList {
        total,
        sources: ids.into_iter().skip(search.offset as usize).take(search.limit as usize).collect(),
    })
}
