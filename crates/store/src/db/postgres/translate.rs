//! The store's portable SQL and values in PostgreSQL's terms.

use std::borrow::Cow;

use bytes::BytesMut;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::db::{Param, Value};

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// PostgreSQL's text cannot hold NUL, which a page or a file may. It is stored as this noncharacter and `0`, and the
/// noncharacter itself as it and `1`.
const ESCAPE: char = '\u{FFFF}';

/// `?1` becomes `$1`. A null parameter becomes `NULL`, which fits anywhere, as a parameter of one type would not.
pub(super) fn placeholders(sql: &str, params: &[Param]) -> String {
    let mut pieces = sql.split('?');
    let mut translated = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        let is_quoted = translated.matches('\'').count() % 2 == 1;
        let param = digits.parse::<usize>().ok().and_then(|number| params.get(number.checked_sub(1)?));
        translated.extend(match param.filter(|_| !is_quoted) {
            Some(Param::Null) => ["NULL", rest],
            Some(_) => ["$", piece],
            None => ["?", piece],
        });
    }
    translated
}

pub(super) fn type_of(param: &Param) -> Type {
    match param {
        Param::Int(_) => Type::INT8,
        Param::Real(_) => Type::FLOAT8,
        Param::Text(_) | Param::Null => Type::TEXT,
        Param::Bytes(_) => Type::BYTEA,
    }
}

fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\0') && !text.contains(ESCAPE) {
        return text.into();
    }
    text.replace(ESCAPE, "\u{FFFF}1").replace('\0', "\u{FFFF}0").into()
}

fn unescaped(text: &str) -> String {
    if text.contains(ESCAPE) { text.replace("\u{FFFF}0", "\0").replace("\u{FFFF}1", "\u{FFFF}") } else { text.into() }
}

impl ToSql for Param<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Outcome<IsNull> {
        match *self {
            Param::Null => Ok(IsNull::Yes),
            Param::Int(number) => number.to_sql(kind, out),
            Param::Real(number) => number.to_sql(kind, out),
            Param::Text(text) => escaped(text).to_sql(kind, out),
            Param::Bytes(bytes) => bytes.to_sql(kind, out),
        }
    }

    /// A statement is prepared with the types of its parameters.
    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Outcome<Self> {
        Ok(match *kind {
            Type::INT8 => Self::Int(i64::from_sql(kind, raw)?),
            Type::INT4 => Self::Int(i32::from_sql(kind, raw)?.into()),
            Type::BOOL => Self::Int(bool::from_sql(kind, raw)?.into()),
            Type::FLOAT8 => Self::Real(f64::from_sql(kind, raw)?),
            Type::TEXT => Self::Text(unescaped(str::from_utf8(raw)?)),
            Type::BYTEA => Self::Bytes(raw.to_vec()),
            _ => return Err(format!("a cell of type {kind} needs a CAST").into()),
        })
    }

    fn from_sql_null(_: &Type) -> Outcome<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}
