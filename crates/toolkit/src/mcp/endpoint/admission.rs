//! How many requests may be in progress, in all and for one subject.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use http::StatusCode;

use super::Rejection;
use crate::{Caller, lock};

pub(super) struct Admission {
    most: usize,
    load: Mutex<Load>,
}

#[derive(Default)]
struct Load {
    total: usize,
    by_subject: HashMap<String, usize>,
}

/// One request's place. Dropping it makes room for another.
pub(super) struct Place {
    admission: Arc<Admission>,
    subject: String,
}

impl Admission {
    pub fn new(most: usize) -> Self {
        Self { most, load: Mutex::default() }
    }

    pub fn in_progress(&self) -> usize {
        lock(&self.load).total
    }

    /// Nothing queues: a client that is told at once can try another replica.
    pub fn enter(self: &Arc<Self>, caller: &Caller) -> Result<Place, Rejection> {
        let (mut load, subject) = (lock(&self.load), caller.subject.as_str());
        let share = self.most.div_ceil(4);
        // Without tokens all callers are one subject, which has nobody to leave room for.
        if !caller.is_local() && load.by_subject.get(subject).is_some_and(|own| *own >= share) {
            let reason = format!("You have {share} requests in progress, which is the most for one subject");
            return Err(Rejection::try_later(StatusCode::TOO_MANY_REQUESTS, reason));
        }
        if load.total >= self.most {
            return Err(Rejection::try_later(StatusCode::SERVICE_UNAVAILABLE, "The server is at capacity"));
        }
        load.total += 1;
        *load.by_subject.entry(subject.to_owned()).or_default() += 1;
        Ok(Place { admission: self.clone(), subject: subject.to_owned() })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut load = lock(&self.admission.load);
        load.total -= 1;
        match load.by_subject.get_mut(&self.subject) {
            Some(own @ 2..) => *own -= 1,
            _ => drop(load.by_subject.remove(&self.subject)),
        }
    }
}
