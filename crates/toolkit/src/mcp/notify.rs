//! What a client is told besides answers: progress, log lines and changed resources.
#![expect(deprecated, reason = "log notifications are deprecated in 2026-07-28, and older clients still use them")]

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use rmcp::model::{
    LoggingLevel, LoggingMessageNotificationParam, ProgressNotificationParam, ResourceUpdatedNotificationParam,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{Peer, RoleServer};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::sync::mpsc;
use tracing::Level;

use crate::registry::Change;
use crate::{Caller, Event, Registry, lock};

const PROGRESS_GAP: Duration = Duration::from_millis(40);

/// What a client of an older protocol revision has asked of its connection.
#[derive(Default)]
pub(super) struct Connection {
    pub log_level: Mutex<Option<LoggingLevel>>,
    subscriptions: Mutex<Option<HashSet<String>>>,
}

impl Connection {
    pub fn subscribe(self: &Arc<Self>, registry: &Registry, subject: String, uri: String, peer: Peer<RoleServer>) {
        let mut subscriptions = lock(&self.subscriptions);
        if subscriptions.is_none() {
            let (connection, mut changes) = (Arc::downgrade(self), registry.changes());
            tokio::spawn(async move {
                while let Some(uri) = next_change(&mut changes, &subject).await {
                    let Some(connection) = connection.upgrade() else { break };
                    if lock(&connection.subscriptions).as_ref().is_some_and(|uris| uris.contains(&uri)) {
                        peer.notify_resource_updated(ResourceUpdatedNotificationParam::new(uri)).await.ok();
                    }
                }
            });
        }
        subscriptions.get_or_insert_default().insert(uri);
    }

    pub fn unsubscribe(&self, uri: &str) {
        if let Some(uris) = lock(&self.subscriptions).as_mut() {
            uris.remove(uri);
        }
    }
}

/// Tells a `subscriptions/listen` stream of changes to what its caller may read, until the caller's token ends.
pub(super) async fn listen(registry: &Registry, caller: &Caller, context: &SubscriptionContext) {
    let mut changes = registry.changes();
    let relay = async {
        while let Some(uri) = next_change(&mut changes, &caller.subject).await {
            if caller.holds_all(registry.scopes_to_read(&uri)) {
                // The sink refuses what the client did not subscribe to.
                context.sink().notify_resource_updated(uri).await.ok();
            }
        }
    };
    let time_left = |end: SystemTime| end.duration_since(SystemTime::now()).unwrap_or_default();
    tokio::time::timeout(caller.expires.map_or(Duration::MAX, time_left), relay).await.ok();
}

/// The URI of the next resource of `subject` that changes.
async fn next_change(changes: &mut broadcast::Receiver<Change>, subject: &str) -> Option<String> {
    loop {
        match changes.recv().await {
            Ok(change) if change.subject == subject => return Some(change.uri),
            Ok(_) | Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return None,
        }
    }
}

/// Passes one call's events to its client.
pub(super) struct Relay<'a> {
    context: &'a RequestContext<RoleServer>,
    log_level: Option<LoggingLevel>,
    last_progress: Option<(u64, Instant)>,
}

impl<'a> Relay<'a> {
    pub fn new(context: &'a RequestContext<RoleServer>, connection: &Connection) -> Self {
        Self { context, log_level: context.meta.log_level().or(*lock(&connection.log_level)), last_progress: None }
    }

    /// Runs `call`, and sends every one of its events before its answer.
    pub async fn during<T>(mut self, mut events: mpsc::UnboundedReceiver<Event>, call: impl Future<Output = T>) -> T {
        let mut call = std::pin::pin!(call);
        let answer = loop {
            tokio::select! {
                answer = &mut call => break answer,
                Some(event) = events.recv() => self.send(event).await,
            }
        };
        while let Ok(event) = events.try_recv() {
            self.send(event).await;
        }
        answer
    }

    /// A client that has gone needs no news, so errors are dropped.
    async fn send(&mut self, event: Event) {
        match event {
            Event::Progress { done, total, message } => {
                let due =
                    |(last, at): (u64, Instant)| done > last && (at.elapsed() > PROGRESS_GAP || Some(done) == total);
                let token = self.context.meta.get_progress_token().filter(|_| self.last_progress.is_none_or(due));
                let Some(token) = token else { return };
                self.last_progress = Some((done, Instant::now()));
                let mut progress = ProgressNotificationParam::new(token, done as f64).with_message(message);
                progress.total = total.map(|total| total as f64);
                self.context.peer.notify_progress(progress).await.ok();
            }
            Event::Log(level, line) => {
                let level = match level {
                    Level::ERROR => LoggingLevel::Error,
                    Level::WARN => LoggingLevel::Warning,
                    Level::INFO => LoggingLevel::Info,
                    _ => LoggingLevel::Debug,
                };
                if self.log_level.is_some_and(|least| level as u8 >= least as u8) {
                    let message = LoggingMessageNotificationParam::new(level, line.into());
                    self.context.peer.notify_logging_message(message).await.ok();
                }
            }
        }
    }
}
