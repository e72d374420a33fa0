//! Fields that take any JSON. Both providers change a field's type from row to row, and one odd row must not fail a
//! list, so a value of the wrong type reads as unknown.

use std::fmt;
use std::marker::PhantomData;

use jiff::Timestamp;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toolkit::{Session, ToolError};
use upstream::{Fault, Reply};

/// What a type makes of each kind of JSON value. The default is "unknown".
trait Loose<'de>: Default {
    fn text(_: &str) -> Self {
        Self::default()
    }

    fn number(_: f64) -> Self {
        Self::default()
    }

    fn flag(_: bool) -> Self {
        Self::default()
    }

    fn list<A: SeqAccess<'de>>(items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Self::default())
    }

    fn object<A: MapAccess<'de>>(fields: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(fields).map(|_| Self::default())
    }
}

struct AnyValue<T>(PhantomData<T>);

impl<'de, T: Loose<'de>> Visitor<'de> for AnyValue<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<T, E> {
        Ok(T::default())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<T, E> {
        Ok(T::flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<T, E> {
        Ok(T::number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<T, E> {
        Ok(T::number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<T, E> {
        Ok(T::number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(T::text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::list(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::object(fields)
    }
}

macro_rules! loose {
    ($($name:ident $(<$item:ident>)? ($inner:ty);)*) => {$(
        #[derive(Clone, Debug)]
        pub struct $name $(<$item>)? (pub $inner);

        impl $(<$item>)? Default for $name $(<$item>)? {
            fn default() -> Self {
                Self(Default::default())
            }
        }

        impl<'de $(, $item: Deserialize<'de>)?> Deserialize<'de> for $name $(<$item>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(AnyValue(PhantomData))
            }
        }
    )*};
}

loose! {
    Number(Option<f64>);
    Text(Option<String>);
    Time(Option<Timestamp>);
    Flag(bool);
    List<T>(Vec<T>);
    Map<T>(Vec<(String, T)>);
    Object<T>(Option<T>);
}

impl Loose<'_> for Number {
    /// Trending coins have amounts such as `$1,234`.
    fn text(text: &str) -> Self {
        Self(text.replace(['$', ','], "").trim().parse().ok().filter(|number: &f64| number.is_finite()))
    }

    fn number(number: f64) -> Self {
        Self(Some(number))
    }
}

impl Number {
    /// For a price, cap or supply, where both providers write 0 for "unknown".
    pub fn positive(&self) -> Option<f64> {
        self.0.filter(|number| *number > 0.0)
    }

    pub fn rank(&self) -> Option<u32> {
        self.positive().map(|rank| rank as u32)
    }
}

impl Loose<'_> for Text {
    fn text(text: &str) -> Self {
        Self(Some(text.trim()).filter(|text| !matches!(*text, "" | "-")).map(str::to_owned))
    }

    fn number(number: f64) -> Self {
        Self(Some(number.to_string()))
    }
}

impl Text {
    /// Empty if unknown.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn get(&self) -> Option<String> {
        self.0.clone()
    }
}

impl Loose<'_> for Time {
    fn text(text: &str) -> Self {
        let written = text.parse().or_else(|_| format!("{text}T00:00Z").parse::<Timestamp>());
        written.map(|time| time.as_second() as f64).ok().or(text.parse().ok()).map(Self::number).unwrap_or_default()
    }

    /// Seconds, as DeFiLlama sends them.
    fn number(seconds: f64) -> Self {
        Self(Timestamp::from_second(seconds as i64).ok())
    }
}

impl Time {
    pub fn written(text: &str) -> Self {
        Self::text(text)
    }

    pub fn date(&self) -> Option<String> {
        self.0.map(|time| time.strftime("%F").to_string())
    }
}

/// Also true for a list or an object that is not empty.
impl<'de> Loose<'de> for Flag {
    fn flag(flag: bool) -> Self {
        Self(flag)
    }

    fn list<A: SeqAccess<'de>>(items: A) -> Result<Self, A::Error> {
        List::<IgnoredAny>::list(items).map(|items| Self(!items.0.is_empty()))
    }

    fn object<A: MapAccess<'de>>(fields: A) -> Result<Self, A::Error> {
        Map::<IgnoredAny>::object(fields).map(|fields| Self(!fields.0.is_empty()))
    }
}

impl<'de, T: Deserialize<'de>> Loose<'de> for List<T> {
    fn list<A: SeqAccess<'de>>(mut items: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

impl List<Text> {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|text| text.0.as_deref())
    }
}

impl<'de, T: Deserialize<'de>> Loose<'de> for Map<T> {
    fn object<A: MapAccess<'de>>(mut fields: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

impl<T: Clone + Default> Map<T> {
    pub fn at(&self, key: &str) -> T {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value.clone()).unwrap_or_default()
    }
}

impl<'de, T: Deserialize<'de>> Loose<'de> for Object<T> {
    fn object<A: MapAccess<'de>>(fields: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields)).map(|value| Self(Some(value)))
    }
}

/// One row of a list.
pub trait Row {
    /// Whether it has the fields without which it means nothing.
    fn is_usable(&self) -> bool;
}

/// A list that a reply must have. It is refused if it is no list, or if it has rows and none is usable.
#[derive(Clone, Debug)]
pub struct Rows<T> {
    pub rows: Vec<T>,
    pub skipped: usize,
}

impl<'de, T: Deserialize<'de> + Row> Deserialize<'de> for Rows<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all = Vec::<Object<T>>::deserialize(deserializer)?;
        let sent = all.len();
        let rows: Vec<_> = all.into_iter().filter_map(|row| row.0.filter(T::is_usable)).collect();
        if rows.is_empty() && sent > 0 {
            return Err(serde::de::Error::custom(format!("none of {sent} rows has the expected fields")));
        }
        Ok(Self { skipped: sent - rows.len(), rows })
    }
}

impl<T> Rows<T> {
    /// For a list of everything, which cannot be empty.
    pub fn non_empty(self) -> Result<Self, Fault> {
        if self.rows.is_empty() { Err(Fault::BadReply("the list was empty".into())) } else { Ok(self) }
    }

    /// The rows, with a warning if any were skipped.
    pub fn reported(self, session: &Session, what: &str) -> Vec<T> {
        report_skipped(session, self.skipped, what);
        self.rows
    }
}

pub fn report_skipped(session: &Session, skipped: usize, what: &str) {
    if skipped > 0 {
        session.warn(ToolError::new("ODD_ROWS", "Left out as unreadable").context(format!("{skipped} of the {what}")));
    }
}

/// Parses a list of some megabytes as one string, which is several times faster than streaming it.
pub fn whole<T: DeserializeOwned>(reply: &Reply) -> Result<T, Fault> {
    reply.check_data()?;
    let bytes = reply.body.bytes()?;
    serde_json::from_str(str::from_utf8(&bytes).map_err(Fault::unreadable)?).map_err(Fault::unreadable)
}
