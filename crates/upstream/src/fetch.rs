//! The path of a request: cache, merge, pace, send, read, retry.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use store::Pause;
use toolkit::{Session, ToolError};

use crate::checkpoint::Checkpoint;
use crate::pacer::{blocked, try_again_in};
use crate::wire::{self, Mishap};
use crate::{Answer, Fault, Reply, Request, Upstream};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
/// Reading a body of this size takes less time than handing it to another thread.
const READ_IN_PLACE: u64 = 32 << 10;

/// An answer and its age.
#[derive(Clone, Debug)]
pub struct Fetched<T> {
    pub value: T,
    /// When the upstream sent it, also on a cache hit.
    pub retrieved_at: Timestamp,
}

impl<T> Fetched<T> {
    /// What `change` makes of the value, with the same age.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Fetched<U> {
        Fetched { value: change(self.value), retrieved_at: self.retrieved_at }
    }

    /// [`Self::map`] with a change that can fail.
    pub fn try_map<U, E>(self, change: impl FnOnce(T) -> Result<U, E>) -> Result<Fetched<U>, E> {
        Ok(Fetched { value: change(self.value)?, retrieved_at: self.retrieved_at })
    }
}

/// What a reader gives, without its type, so that the path of a request is compiled once and not for every reader.
type Parsed = Box<dyn Any + Send>;
type Reader = Arc<dyn Fn(&Reply) -> Result<Answer<Parsed>, Fault> + Send + Sync>;

/// One request on its way.
struct Errand<'a> {
    upstream: &'a Upstream,
    session: &'a Session,
    request: &'a Request,
    reader: Reader,
    key: String,
    checkpoint: Arc<Checkpoint>,
}

/// An attempt that gave no answer.
struct Setback {
    error: ToolError,
    /// How many attempts in all this kind of setback is worth.
    attempts: u32,
}

impl From<ToolError> for Setback {
    fn from(error: ToolError) -> Self {
        Self { error, attempts: 1 }
    }
}

impl Upstream {
    /// Gets an answer to `request`, from the cache or the service. `read` may run more than once, on any thread.
    ///
    /// If the session's time runs out first, the error [`ToolError::is_deadline`].
    pub async fn fetch<T: Send + 'static>(
        &self,
        session: &Session,
        request: Request,
        read: impl Fn(&Reply) -> Result<Answer<T>, Fault> + Send + Sync + 'static,
    ) -> Result<Fetched<T>, ToolError> {
        let reader = Arc::new(move |reply: &Reply| Ok(read(reply)?.map(|value| Box::new(value) as Parsed)));
        let fetched = Box::pin(self.fetch_parsed(session, request, reader)).await?.try_map(Parsed::downcast);
        Ok(fetched.map_err(|_| ToolError::internal("A reader gave another type"))?.map(|value| *value))
    }

    async fn fetch_parsed(
        &self,
        session: &Session,
        request: Request,
        reader: Reader,
    ) -> Result<Fetched<Parsed>, ToolError> {
        if request.guarded {
            self.config().guard.check(&request.url)?;
        }
        let key = request.cache_key(self.cache_scope(session));
        let errand = Errand { upstream: self, session, request: &request, reader, key, checkpoint: session.state() };
        errand.run().await.map_err(|error| {
            if error.is_deadline() {
                errand.checkpoint.note_deadline();
            }
            ToolError { message: request.redact(&error.message), context: request.redact(&error.context), ..error }
        })
    }
}

impl Errand<'_> {
    fn name(&self) -> &str {
        &self.request.service.name
    }

    async fn run(&self) -> Result<Fetched<Parsed>, ToolError> {
        // Taken before the cache is read, so that a request which ends in between is not sent again.
        let in_flight = self.upstream.0.in_flight.get(&self.key, Default::default);
        if let Some(cached) = self.cached().await {
            return Ok(cached);
        }
        if self.upstream.config().offline {
            let missing = ToolError::new("OFFLINE", format!("{}: the cache has no answer to this", self.name()));
            return Err(missing.context("Unset SOURCEBOOK_OFFLINE to ask the service"));
        }
        let late = || {
            let message = format!("{}: no answer within this call's time", self.name());
            ToolError::new(ToolError::DEADLINE, message).context("Try again")
        };
        if self.session.time_left().is_zero() {
            return Err(late());
        }
        let mut own = None;
        let merged = in_flight.get_or_try_init(|| async {
            let (answer, reply) = self.ask().await?;
            own = Some(answer);
            Ok::<_, ToolError>(reply)
        });
        // Nothing is sent after the deadline, but a reply on its way is awaited, so that the next run need not ask again.
        let reply = tokio::time::timeout(self.session.time_left_to_finish(), merged).await.map_err(|_| late())??;
        let answer = match own {
            Some(answer) => {
                let _shared_until_saved = self.upstream.0.in_flight.retire_after(&self.key);
                self.save(reply, answer.lifetime(self.request.lifetime)).await;
                answer
            }
            None => match self.read(reply).await {
                Ok(answer) => answer,
                Err(fault) => return Err(self.setback(fault, reply, 1).await.error),
            },
        };
        Ok(Fetched { value: answer.into_value(), retrieved_at: reply.retrieved_at })
    }

    async fn read(&self, reply: &Reply) -> Result<Answer<Parsed>, Fault> {
        if reply.body.len() <= READ_IN_PLACE && !self.request.slow_to_read {
            return (self.reader)(reply);
        }
        let (reader, reply) = (self.reader.clone(), reply.clone());
        self.session.blocking(move || reader(&reply)).await?
    }

    async fn cached(&self) -> Option<Fetched<Parsed>> {
        if self.request.lifetime.is_zero() {
            return None;
        }
        let (offline, refresh) = (self.upstream.config().offline, self.session.refresh());
        let wanted = move |fresh: bool, pinned: bool| offline || pinned || (fresh && !refresh);
        let hit = self.upstream.store().cache().get(&self.key, self.checkpoint.call(self.session), wanted).await;
        let hit = hit.unwrap_or_else(|error| {
            self.session.warn(ToolError::new("CACHE_UNAVAILABLE", error.to_string()));
            None
        })?;
        let reply = Reply::from(hit.entry);
        // An entry that this version cannot read is a miss.
        let answer = self.read(&reply).await.ok()?;
        if offline && (refresh || !hit.fresh) {
            let stale = ToolError::new("STALE", "Offline, so this is an old answer from the cache");
            self.session.warn(stale.context(format!(
                "{} on {}",
                self.name(),
                reply.retrieved_at.strftime("%F %R UTC")
            )));
        }
        self.checkpoint.note(self.session, &self.key, self.request, hit.pinned);
        Some(Fetched { value: answer.into_value(), retrieved_at: reply.retrieved_at })
    }

    async fn save(&self, reply: &Reply, lifetime: Duration) {
        if lifetime.is_zero() {
            return;
        }
        let pin = self.checkpoint.note(self.session, &self.key, self.request, false);
        if let Err(error) = self.upstream.store().cache().put(&self.key, reply.clone().into(), lifetime, pin).await {
            self.session.warn(ToolError::new("CACHE_UNAVAILABLE", error.to_string()));
        }
    }

    /// Sends until there is an answer, or no attempt or time is left.
    async fn ask(&self) -> Result<(Answer<Parsed>, Reply), ToolError> {
        let mut attempt = 1;
        loop {
            let setback = match self.attempt(attempt).await {
                Ok(answered) => return Ok(answered),
                Err(setback) => setback,
            };
            let backoff = (FIRST_BACKOFF * 2u32.pow(attempt.min(6) - 1)).mul_f64(0.75 + fastrand::f64() / 2.0);
            if attempt >= setback.attempts.min(self.request.attempts) || backoff * 2 >= self.session.time_left() {
                return Err(setback.error);
            }
            self.session.log(tracing::Level::DEBUG, &self.request.redact(&format!("trying again: {}", setback.error)));
            tokio::time::sleep(backoff).await;
            attempt += 1;
        }
    }

    async fn attempt(&self, attempt: u32) -> Result<(Answer<Parsed>, Reply), Setback> {
        let (inner, request) = (&self.upstream.0, self.request);
        let prepared = inner.wire.prepare(request, &inner.config).await?;
        let turn = inner.pacer.turn(&inner.store, self.session, request).await?;
        let (response, took) = wire::send(prepared, request).await;
        inner.pacer.settle(&inner.store, request, &turn, took).await;
        let reply = async { wire::receive(response?, request, inner.store.spool()).await }.await;
        drop(turn);
        let reply = reply.map_err(|mishap| self.mishap(mishap))?;
        tracing::debug!("{} {} gave {} in {} ms", request.method(), request.url, reply.status, took.as_millis());
        if let Some(length) = (request.service.cool_down)(&reply) {
            self.pause(length, false, "it reports a high load").await;
        }
        match self.read(&reply).await {
            Ok(answer) => Ok((answer, reply)),
            Err(fault) => Err(self.setback(fault, &reply, attempt).await),
        }
    }

    async fn pause(&self, length: Duration, blocked: bool, reason: &str) {
        let pause = Pause { length, blocked, reason: self.request.redact(reason) };
        if let Err(error) = self.upstream.store().slots().pause(&self.request.service.pace.key, pause).await {
            self.session.warn(error.into());
        }
    }

    /// A setback after which the service may already have done the work.
    fn doubtful(&self, code: &'static str, what: &str, attempts: u32) -> Setback {
        let error = ToolError::new(code, format!("{}: {what}", self.name()));
        match self.request.at_most_once {
            true => error.context("Not sent again, since it may have been carried out").into(),
            false => Setback { error: error.context("This says nothing about the data. Try again later"), attempts },
        }
    }

    fn mishap(&self, mishap: Mishap) -> Setback {
        match mishap {
            Mishap::Unreachable(cause) => {
                let error = ToolError::new("NETWORK_UNAVAILABLE", format!("Cannot reach {}: {cause}", self.name()));
                Setback { error: error.context("Check the connection and any proxy setting"), attempts: 2 }
            }
            Mishap::Silent => {
                self.doubtful("UPSTREAM_TIMEOUT", &format!("silent for {} s", self.request.silence.as_secs_f64()), 2)
            }
            Mishap::Broken(cause) => self.doubtful("UPSTREAM_BAD_REPLY", &format!("the reply broke off ({cause})"), 3),
            Mishap::Final(error) => error.into(),
        }
    }

    async fn setback(&self, fault: Fault, reply: &Reply, attempt: u32) -> Setback {
        match fault {
            Fault::Unavailable(what) => {
                let mut setback = self.doubtful("UPSTREAM_UNAVAILABLE", &what, u32::MAX);
                if let Some(wait) = reply.retry_after() {
                    self.pause(wait, false, "it asked for a pause").await;
                    if wait >= self.session.time_left().min(self.request.longest_wait) {
                        setback = setback.error.context(try_again_in(wait)).into();
                    }
                }
                setback
            }
            Fault::BadReply(what) => self.doubtful("UPSTREAM_BAD_REPLY", &what, 3),
            Fault::RateLimited => {
                let unstated = self.request.service.pace.window.min(Duration::from_secs(60)) * attempt;
                let wait = reply.retry_after().unwrap_or(unstated);
                self.pause(wait, false, "it has had too many requests").await;
                let error =
                    ToolError::new("UPSTREAM_RATE_LIMITED", format!("{}: it has had too many requests", self.name()));
                Setback { error: error.context(try_again_in(wait)), attempts: u32::MAX }
            }
            Fault::Blocked { reason, rest } => {
                let rest = reply.retry_after().unwrap_or(rest);
                self.pause(rest, true, &reason).await;
                blocked(self.request, &reason, rest).into()
            }
            Fault::Final(error) if error.code == "UPSTREAM_REFUSED" => {
                ToolError { message: format!("{}: {}", self.name(), error.message), ..error }.into()
            }
            Fault::Final(error) => error.into(),
        }
    }
}
