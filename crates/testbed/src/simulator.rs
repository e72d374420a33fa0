//! One HTTP server on loopback that answers `/HOST/PATH` as `HOST` would, and can add delay and faults.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use axum::serve::ListenerExt;
use futures::{StreamExt, stream};
use tokio::sync::oneshot;
use url::form_urlencoded;

use crate::{Reply, Request, upstreams};

/// A simulated service. It should refuse whatever the real one refuses.
pub trait Host: Send + Sync {
    fn serves(&self, host: &str) -> bool;

    fn answer(&self, request: &Request) -> Reply;

    /// How many requests the host allows in a sliding window, and its reply to one more.
    fn limit(&self, _request: &Request) -> Option<(usize, Duration, Reply)> {
        None
    }
}

/// Something that goes wrong with one request.
#[derive(Clone)]
pub enum Fault {
    /// Nothing: lets a later fault in a sequence hit a later request.
    None,
    /// This reply instead of the right one.
    Reply(Reply),
    /// The right reply, changed by a function.
    Edit(Arc<dyn Fn(Reply) -> Reply + Send + Sync>),
    /// Half of the right reply, and then the connection closes.
    CutShort,
    /// The right reply's body over and over, with this pause before each.
    Endless(Duration),
    /// The connection closes with no reply.
    Reset,
    /// Silence for this long, and then the right reply.
    Stall(Duration),
}

type Stub = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;
type Faults = Box<dyn Iterator<Item = Fault> + Send>;

#[derive(Default)]
struct World {
    hosts: Vec<Arc<dyn Host>>,
    stubs: Vec<(String, Stub)>,
    faults: Vec<(String, Faults)>,
    requests: Vec<Request>,
    delay: Duration,
    unlimited: bool,
    over_limit: usize,
}

/// The running server. It stops when dropped.
pub struct Simulator {
    base: String,
    world: Arc<Mutex<World>>,
    _stop: oneshot::Sender<()>,
}

impl Simulator {
    /// Starts every simulated upstream on a free port.
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        listener.set_nonblocking(true).unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        let world = Arc::new(Mutex::new(World { hosts: upstreams::all(), ..World::default() }));
        let app = axum::Router::new().fallback(respond).with_state(world.clone());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(
                    axum::serve(listener.tap_io(|tcp| tcp.set_nodelay(true).unwrap_or(())), app).into_future(),
                );
                stopped.await.ok();
            });
        });
        Self { base, world, _stop: stop }
    }

    fn world(&self) -> std::sync::MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    /// The value for `SOURCEBOOK_UPSTREAM_BASE`.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// Adds a host, in front of any that serves the same name.
    pub fn add_host(&self, host: impl Host + 'static) {
        self.world().hosts.insert(0, Arc::new(host));
    }

    /// Gives `reply` to every request whose [`Request::line`] holds `text`. The latest stub wins.
    pub fn stub(&self, text: &str, reply: Reply) {
        self.stub_with(text, move |_| reply.clone());
    }

    pub fn stub_with(&self, text: &str, answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) {
        self.world().stubs.insert(0, (text.to_owned(), Arc::new(answer)));
    }

    /// Hits the next requests whose [`Request::line`] holds `text`, one fault each. The sequence may be endless.
    pub fn inject(&self, text: &str, faults: impl IntoIterator<Item = Fault, IntoIter: Send + 'static>) {
        self.world().faults.push((text.to_owned(), Box::new(faults.into_iter())));
    }

    pub fn clear_faults(&self) {
        self.world().faults.clear();
    }

    /// Delays every reply.
    pub fn set_delay(&self, delay: Duration) {
        self.world().delay = delay;
    }

    /// Stops enforcing rate limits, for measuring a program that does not keep to them.
    pub fn lift_limits(&self) {
        self.world().unlimited = true;
    }

    /// Every request so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.world().requests.clone()
    }

    /// How many requests so far hold `text` in their [`Request::line`].
    pub fn count(&self, text: &str) -> usize {
        self.world().requests.iter().filter(|request| request.line().contains(text)).count()
    }

    /// How many requests were refused for breaking a rate limit.
    pub fn over_limit(&self) -> usize {
        self.world().over_limit
    }
}

/// The most arrivals in any sliding second.
pub fn peak_per_second(requests: &[Request]) -> usize {
    let within_a_second = |first: usize| {
        requests[first..]
            .iter()
            .take_while(|next| next.arrived - requests[first].arrived < Duration::from_secs(1))
            .count()
    };
    (0..requests.len()).map(within_a_second).max().unwrap_or(0)
}

impl World {
    /// Logs a request, and decides who answers it and what goes wrong.
    fn admit(&mut self, request: &Request) -> (Stub, Fault) {
        self.requests.push(request.clone());
        let line = request.line();
        let host = self.hosts.iter().find(|host| host.serves(&request.host)).cloned();
        if let Some((most, window, refusal)) =
            host.as_ref().filter(|_| !self.unlimited).and_then(|it| it.limit(request))
        {
            let recent = self.requests.iter().rev().take_while(|earlier| request.arrived - earlier.arrived < window);
            if recent.filter(|earlier| earlier.host == request.host).count() > most {
                self.over_limit += 1;
                return (Arc::new(move |_| refusal.clone()), Fault::None);
            }
        }
        let fault =
            self.faults.iter_mut().filter(|(text, _)| line.contains(text)).find_map(|(_, faults)| faults.next());
        let answer: Stub = match (self.stubs.iter().find(|(text, _)| line.contains(text)), host) {
            (Some((_, stub)), _) => stub.clone(),
            (None, Some(host)) => Arc::new(move |request| host.answer(request)),
            (None, None) => Arc::new(|request| Reply::text(format!("{} is not simulated", request.host)).status(404)),
        };
        (answer, fault.unwrap_or(Fault::None))
    }
}

async fn read(raw: axum::extract::Request) -> Request {
    let arrived = Instant::now();
    let (parts, body) = raw.into_parts();
    let body = axum::body::to_bytes(body, 64 << 20).await.unwrap_or_default().to_vec();
    let target = &parts.uri.path()[1..];
    let (host, path) = target.split_once('/').unwrap_or((target, ""));
    let pairs = |encoded: &[u8]| form_urlencoded::parse(encoded).into_owned().collect();
    let is_form =
        parts.headers.get("content-type").is_some_and(|it| it.as_bytes().starts_with(b"application/x-www-form"));
    Request {
        method: parts.method.to_string(),
        host: host.to_owned(),
        path: format!("/{path}"),
        query: pairs(parts.uri.query().unwrap_or_default().as_bytes()),
        form: if is_form { pairs(&body) } else { Vec::new() },
        headers: parts.headers,
        body,
        arrived,
    }
}

async fn respond(State(world): State<Arc<Mutex<World>>>, raw: axum::extract::Request) -> Response {
    let request = read(raw).await;
    let ((answer, fault), delay) = {
        let mut world = world.lock().unwrap();
        (world.admit(&request), world.delay)
    };
    // Off this thread, so that building a large reply does not delay the arrival time of the next request.
    let right = tokio::task::spawn_blocking(move || answer(&request)).await;
    let right = right.unwrap_or_else(|panic| Reply::text(format!("The simulator failed: {panic}")).status(418));
    let pause = if let Fault::Stall(stall) = fault { delay + stall } else { delay };
    if !pause.is_zero() {
        tokio::time::sleep(pause).await;
    }
    let reply = match &fault {
        Fault::Reply(reply) => reply.clone(),
        Fault::Edit(edit) => edit(right),
        // Unwinding drops the connection's task, and unlike a panic prints nothing.
        Fault::Reset => std::panic::resume_unwind(Box::new(())),
        _ => right,
    };
    let mut response = Response::builder().status(reply.status);
    for (name, value) in &reply.headers {
        response = response.header(name, value);
    }
    if let Fault::Endless(pause) = fault {
        let bodies = stream::repeat(reply.body).then(move |body| async move {
            tokio::time::sleep(pause).await;
            Ok::<_, std::io::Error>(body)
        });
        return response.body(Body::from_stream(bodies)).unwrap();
    }
    if !matches!(fault, Fault::CutShort) {
        return response.body(reply.body.into()).unwrap();
    }
    let broken = stream::once(async {
        tokio::time::sleep(Duration::from_millis(20)).await;
        Err(std::io::Error::other("cut short"))
    });
    response
        .body(Body::from_stream(stream::iter([Ok(reply.body.slice(..reply.body.len() / 2))]).chain(broken)))
        .unwrap()
}
