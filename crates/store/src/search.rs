//! Full-text search over sources: the one part of the store that each engine does in its own SQL.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::db::{Dialect, Tx};
use crate::sources::{count, strings};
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

/// Each subject has a run of this many keys, so that a search need not look up whose each match is.
const KEYS_PER_SUBJECT: i64 = 1 << 36;

// PostgreSQL's own English drops words such as "no" and "a", which a phrase may turn on.
pub(crate) const POSTGRES_SCHEMA: &str = "
    CREATE TEXT SEARCH DICTIONARY source_stems (TEMPLATE = snowball, LANGUAGE = english);
    CREATE TEXT SEARCH CONFIGURATION source_english (COPY = simple);
    ALTER TEXT SEARCH CONFIGURATION source_english ALTER MAPPING FOR asciiword, word WITH source_stems;
    CREATE TABLE source_words (
        subject TEXT NOT NULL,
        id TEXT NOT NULL,
        weight BIGINT NOT NULL,
        words TSVECTOR NOT NULL,
        FOREIGN KEY (subject, id) REFERENCES sources ON DELETE CASCADE
    );
    CREATE INDEX source_words_by_source ON source_words (subject, id);
    CREATE INDEX source_words_by_word ON source_words USING gin (words);";

/// A `tsvector` keeps only a word's first 255 places, so a text is indexed in passages of that length. They overlap,
/// and a phrase longer than the overlap is looked for in pieces.
const PASSAGE_WORDS: usize = 255;
const OVERLAP_WORDS: usize = 24;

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

impl Search {
    fn page_of<T>(&self, all: Vec<T>) -> SourceList<T> {
        let total = all.len() as u64;
        SourceList { total, sources: all.into_iter().skip(self.offset as usize).take(self.limit as usize).collect() }
    }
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
        Dialect::Postgres => index_in_postgres(tx, subject, documents),
    }
}

/// The ids of the sources that match, the best first.
pub(crate) fn ids(tx: &mut dyn Tx, subject: &str, search: &Search) -> Result<SourceList<String>> {
    if search.phrases.is_empty() {
        return Ok(SourceList { total: 0, sources: Vec::new() });
    }
    match tx.dialect() {
        Dialect::Sqlite => ids_in_sqlite(tx, subject, search),
        Dialect::Postgres => Ok(search.page_of(ids_in_postgres(tx, subject, search)?)),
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

/// The first key of the subject's run, or of the next free run.
fn first_key(tx: &mut dyn Tx, subject: &str) -> Result<i64> {
    let sql =
        "SELECT coalesce((SELECT key FROM source_keys WHERE subject = ?1), (SELECT max(key) + ?2 FROM source_keys), 0)";
    Ok(count(tx, sql, params![subject, KEYS_PER_SUBJECT])? as i64 / KEYS_PER_SUBJECT * KEYS_PER_SUBJECT)
}

fn index_in_sqlite(tx: &mut dyn Tx, subject: &str, documents: &[Document]) -> Result<()> {
    let run = first_key(tx, subject)?;
    let sql = "SELECT coalesce(max(key) + 1, ?1) FROM source_keys WHERE key >= ?1 AND key < ?2";
    let first = count(tx, sql, params![run, run + KEYS_PER_SUBJECT])? as i64;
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
    // A word in the title counts as five in the text. The `+` keeps SQLite from running the search once for each key.
    let sql = "SELECT bm25(source_words, 5, 1), rowid FROM source_words
               WHERE source_words MATCH ?1 AND rowid >= ?2 AND rowid < ?3 AND (?5 IS NULL OR +rowid IN (
                   SELECT key FROM research_sources r CROSS JOIN source_keys k
                   WHERE r.subject = ?4 AND r.research = ?5 AND k.subject = ?4 AND k.id = r.source))";
    let run = first_key(tx, subject)?;
    let rows = tx.query(sql, params![&query, run, run + KEYS_PER_SUBJECT, subject, search.research.as_ref()])?;
    let mut ranked: Vec<(f64, i64)> =
        rows.into_iter().map(|mut row| Ok((row.take()?, row.take()?))).collect::<Result<_>>()?;
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let SourceList { total, sources: keys } = search.page_of(ranked);
    let id = |(_, key): (f64, i64)| strings(tx, "SELECT id FROM source_keys WHERE key = ?1", params![key]);
    Ok(SourceList { total, sources: keys.into_iter().map(id).collect::<Result<Vec<_>>>()?.concat() })
}

/// The words that SQLite would find. PostgreSQL's parser keeps accents, and takes `and/or` or `<b>` for one token.
fn words(text: &str) -> Vec<String> {
    let plain: String = spaced(text).nfd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc().collect();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn index_in_postgres(tx: &mut dyn Tx, subject: &str, documents: &[Document]) -> Result<()> {
    // The first line is the title.
    let sql = "INSERT INTO source_words
               SELECT ?1, ?2, CASE line WHEN 1 THEN 5 ELSE 1 END, to_tsvector('source_english', passage)
               FROM unnest(string_to_array(?3, chr(10))) WITH ORDINALITY AS lines (passage, line)";
    for document in documents {
        let text = words(document.text);
        let passage = |start: usize| text[start..text.len().min(start + PASSAGE_WORDS)].join(" ");
        let mut lines = vec![words(document.title).join(" ")];
        lines.extend((0..text.len()).step_by(PASSAGE_WORDS - OVERLAP_WORDS).map(passage));
        tx.execute(sql, params![subject, document.id, &lines.join("\n")])?;
    }
    Ok(())
}

fn ids_in_postgres(tx: &mut dyn Tx, subject: &str, search: &Search) -> Result<Vec<String>> {
    let phrases: Vec<_> = search.phrases.iter().map(|phrase| words(phrase)).collect();
    let phrases: Vec<_> = phrases.iter().flat_map(|it| it.chunks(OVERLAP_WORDS)).map(|piece| piece.join(" ")).collect();
    let needed = if search.any { 1 } else { phrases.len() as i64 };
    let sql = "SELECT id FROM (
                   SELECT w.id, max(w.weight * ts_rank(w.words, query)) AS score
                   FROM unnest(string_to_array(?1, chr(10))) WITH ORDINALITY AS lines (phrase, line),
                       phraseto_tsquery('source_english', phrase) query, source_words w
                   WHERE w.subject = ?2 AND w.words @@ query AND (?3 IS NULL OR EXISTS
                       (SELECT 1 FROM research_sources WHERE subject = ?2 AND research = ?3 AND source = w.id))
                   GROUP BY w.id, line) hits
               GROUP BY id HAVING count(*) >= ?4 ORDER BY sum(score) DESC, id";
    strings(tx, sql, params![&phrases.join("\n"), subject, search.research.as_ref(), needed])
}
