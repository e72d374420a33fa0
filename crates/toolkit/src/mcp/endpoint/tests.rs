//! What needs options that the product does not offer. Its own tests cover the rest.

use proptest::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;
use crate::Options;

/// All that the server sends after `request`, until it closes the connection.
async fn answer_to(request: &str, options: HttpOptions) -> String {
    let options = HttpOptions { address: ([127, 0, 0, 1], 0).into(), ..options };
    let endpoint = Endpoint::bind(Registry::new(Options::new("test", "0")), options).await.unwrap();
    let (mut stream, mut answer) = (TcpStream::connect(endpoint.address()).await.unwrap(), String::new());
    tokio::spawn(endpoint.serve_until(std::future::pending()));
    stream.write_all(request.as_bytes()).await.unwrap();
    timeout(Duration::from_secs(20), stream.read_to_string(&mut answer)).await.unwrap().unwrap();
    answer
}

#[tokio::test]
async fn a_body_that_stalls_is_refused_and_an_idle_connection_closed() {
    let (usual, short) = (HttpOptions::default, Duration::from_millis(500));
    assert_eq!((usual().longest_upload.as_secs(), usual().longest_idle.as_secs()), (30, 75));
    let stalled = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{";
    assert!(answer_to(stalled, HttpOptions { longest_upload: short, ..usual() }).await.starts_with("HTTP/1.1 408"));
    let probe = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
    assert!(answer_to(probe, HttpOptions { longest_idle: short, ..usual() }).await.ends_with("ok\n"));
}

proptest! {
    #![proptest_config(crate::tests::seeded())]

    #[test]
    fn only_a_listed_name_is_a_host_or_an_origin(before in "[a-z.-]{0,4}", after in "[a-z.-]{0,4}", port in "(:[1-9]{2})?") {
        let (allowed_hosts, allowed_origins) = (vec!["lab.example".into()], vec!["https://lab.example".parse().unwrap()]);
        let origins = Origins::new(&HttpOptions { allowed_hosts, allowed_origins, ..HttpOptions::default() });
        let passes = |host: &str, origin: Option<String>| {
            let headers = [(http::header::HOST, host.to_owned())].into_iter().chain(origin.map(|it| (http::header::ORIGIN, it)));
            origins.check(&headers.map(|(name, value)| (name, value.parse().unwrap())).collect()).is_ok()
        };
        let (name, is_listed) = (format!("{before}lab.example{after}{port}"), before.is_empty() && after.is_empty());
        prop_assert_eq!(passes(&name, None), is_listed);
        prop_assert_eq!(passes("localhost", Some(format!("https://{name}"))), is_listed && port.is_empty());
    }
}
