//! How many scripts run at once, in all and for one subject.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use toolkit::{Caller, ToolError, lock};

pub struct Turns {
    most: usize,
    all: Arc<Semaphore>,
    shares: Mutex<HashMap<String, Weak<Semaphore>>>,
}

/// One script's turn. Dropping it lets another start.
pub struct Turn {
    _of_subject: OwnedSemaphorePermit,
    _of_all: OwnedSemaphorePermit,
}

impl Turns {
    pub fn new(most: usize) -> Self {
        Self { most, all: Arc::new(Semaphore::new(most)), shares: Mutex::default() }
    }

    pub async fn wait(&self, caller: &Caller) -> Result<Turn, ToolError> {
        let _of_subject = self.share(caller).acquire_owned().await.map_err(ToolError::internal)?;
        let _of_all = self.all.clone().acquire_owned().await.map_err(ToolError::internal)?;
        Ok(Turn { _of_subject, _of_all })
    }

    fn share(&self, caller: &Caller) -> Arc<Semaphore> {
        let mut shares = lock(&self.shares);
        if let Some(share) = shares.get(&caller.subject).and_then(Weak::upgrade) {
            return share;
        }
        shares.retain(|_, share| share.strong_count() > 0);
        // The local user has nobody to leave room for.
        let share = Arc::new(Semaphore::new(if caller.is_local() { self.most } else { self.most.div_ceil(2) }));
        shares.insert(caller.subject.clone(), Arc::downgrade(&share));
        share
    }
}
