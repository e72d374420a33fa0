//! Values on their way to and from a database.

use crate::{Error, Result};

/// A statement's parameter.
#[derive(Clone, Copy, Debug)]
pub enum Param<'a> {
    Null,
    Int(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

macro_rules! param_from {
    ($($from:ty => $convert:expr),* $(,)?) => {$(
        impl<'a> From<$from> for Param<'a> {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

param_from! {
    i64 => Self::Int,
    f64 => Self::Real,
    bool => |flag| Self::Int(i64::from(flag)),
    &'a str => Self::Text,
    &'a String => |text: &'a String| Self::Text(text),
    &'a [u8] => Self::Bytes,
}

impl<'a, T: Into<Param<'a>>> From<Option<T>> for Param<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A cell of a result.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Int(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A type that a cell can be read as.
pub trait Column: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! column {
    ($($to:ty => $variant:ident),*) => {$(
        impl Column for $to {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some(value) } else { None }
            }
        }
    )*};
}

column!(i64 => Int, f64 => Real, String => Text, Vec<u8> => Bytes);

impl<T: Column> Column for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// A row, read from left to right.
#[derive(Debug)]
pub struct Row(std::vec::IntoIter<Value>);

impl Row {
    pub(crate) fn new(cells: Vec<Value>) -> Self {
        Self(cells.into_iter())
    }

    /// The next cell.
    pub fn take<T: Column>(&mut self) -> Result<T> {
        let wrong = || Error::Damaged(format!("a cell is not {}", std::any::type_name::<T>()));
        self.0.next().and_then(T::from_value).ok_or_else(wrong)
    }
}
