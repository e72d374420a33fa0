//! Values that exist for as long as somebody is using their key.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

pub(crate) struct Keyed<T>(Mutex<HashMap<String, Weak<T>>>);

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Keyed<T> {
    pub fn get(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let mut live = toolkit::lock(&self.0);
        if let Some(value) = live.get(key).and_then(Weak::upgrade) {
            return value;
        }
        // Sweeping only when the map would grow keeps the cost for each key constant.
        if live.len() == live.capacity() {
            live.retain(|_, value| value.strong_count() > 0);
        }
        let value = Arc::new(make());
        live.insert(key.to_owned(), Arc::downgrade(&value));
        value
    }

    /// Once the guard is dropped, newcomers get a new value even if others still hold the old one.
    pub fn retire_after<'a>(&'a self, key: &'a str) -> Retirement<'a, T> {
        Retirement(self, key)
    }
}

pub(crate) struct Retirement<'a, T>(&'a Keyed<T>, &'a str);

impl<T> Drop for Retirement<'_, T> {
    fn drop(&mut self) {
        toolkit::lock(&self.0.0).remove(self.1);
    }
}
