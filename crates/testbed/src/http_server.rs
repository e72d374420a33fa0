//! A server process on Streamable HTTP.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::{HttpClient, HttpConnection, Product};

/// A server on a free port of loopback. The process is killed when this is dropped.
pub struct HttpServer {
    child: Child,
    log: NamedTempFile,
    address: SocketAddr,
}

/// Polls until `found` gives something. Panics after a minute.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Product {
    /// Starts the server over HTTP.
    pub fn serve_http(&self) -> HttpServer {
        HttpServer::start(self.command())
    }
}

impl HttpServer {
    /// Starts a server that takes a free port itself and logs it, as the product does.
    pub fn start(command: Command) -> Self {
        Self::spawn(command, 0, |server| server.log().split_once("http://")?.1.split_once("/mcp")?.0.parse().ok())
    }

    /// Starts a server that has to be given its port, as the peers do.
    pub fn start_on_given_port(command: Command) -> Self {
        let free = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).unwrap();
        Self::spawn(command, free.port(), |_| TcpStream::connect(free).ok().map(|_| free))
    }

    fn spawn(mut command: Command, port: u16, listening: impl Fn(&Self) -> Option<SocketAddr>) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.env("MCP_TRANSPORT_TYPE", "http").env("MCP_HTTP_PORT", port.to_string());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.reopen().unwrap());
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let mut server = Self { child, log, address: ([127, 0, 0, 1], port).into() };
        server.address = eventually("the server to listen", || {
            assert!(server.child.try_wait().unwrap().is_none(), "the server ended. Its log:\n{}", server.log());
            listening(&server)
        });
        server
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    /// A client still to be set up, as with a token.
    pub fn connection(&self) -> HttpConnection {
        HttpConnection::new(self.address)
    }

    pub fn client(&self) -> HttpClient {
        self.connection().blocking()
    }

    /// What the server has written to standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into_owned()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&self) {
        let kill = Command::new("sh").args(["-c", &format!("kill -TERM {}", self.pid())]).status();
        assert!(kill.unwrap().success());
    }

    pub fn wait(mut self) -> ExitStatus {
        eventually("the server to end", || self.child.try_wait().unwrap())
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
