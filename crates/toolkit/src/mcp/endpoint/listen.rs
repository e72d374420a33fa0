//! Connections: accepting them, and letting their calls finish before the process ends.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use super::{Endpoint, Site};

const BACKLOG: u32 = 1024;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Time for the answer of a call that ran to its limit to be sent.
const DRAIN_MARGIN: Duration = Duration::from_secs(5);

pub(super) fn open(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

impl Endpoint {
    /// Serves until `stop`. Then it takes no new connection, and returns once the calls in flight are answered.
    pub async fn serve_until(self, stop: impl Future<Output = ()>) {
        let Self { listener, site } = self;
        let (connections, mut stop) = (TaskTracker::new(), pin!(stop));
        tracing::info!("listening on http://{}/mcp", site.options.address);
        loop {
            let accepted = tokio::select! {
                () = &mut stop => break,
                accepted = listener.accept() => accepted,
            };
            match accepted {
                Ok((stream, _)) => drop(connections.spawn(converse(site.clone(), stream))),
                Err(error) => {
                    // Usually there are no file descriptors left, and trying again at once would spin.
                    tracing::error!("a connection was not accepted: {error}");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        drop(listener);
        tracing::info!("stopping, with {} requests to finish", site.admission.in_progress());
        site.closing.cancel();
        connections.close();
        if timeout(site.registry.options().call_time + DRAIN_MARGIN, connections.wait()).await.is_err() {
            tracing::warn!("{} connections were cut off", connections.len());
        }
    }
}

async fn converse(site: Arc<Site>, stream: TcpStream) {
    stream.set_nodelay(true).ok();
    let service = service_fn(|request| {
        let site = site.clone();
        async move { Ok::<_, Infallible>(site.answer(request).await) }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(site.options.longest_idle);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    // An error here is a client that left or does not speak HTTP, and there is nobody to tell.
    if site.closing.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.ok();
    }
}

/// Ends on Ctrl-C, and on SIGTERM or the shutdown of Windows, which is caught from the time of this call.
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}
