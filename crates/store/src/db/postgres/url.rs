//! Where the server is, and how it is recognised.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use url::form_urlencoded;

/// A `postgres://` URL that was understood. It has no `Debug`, as it holds a password.
///
/// Unlike libpq it never uses TLS without checking the certificate and the host name, and it reaches another machine
/// without TLS only for `sslmode=disable`.
#[derive(Clone)]
pub struct PostgresUrl(Arc<Parsed>);

struct Parsed {
    config: Config,
    /// The only issuers to trust, in place of the system's.
    root_file: Option<PathBuf>,
    tls: OnceLock<MakeRustlsConnect>,
}

impl PostgresUrl {
    /// The error says what the text must be, and never quotes it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let malformed = || {
            "must be a URL such as postgres://user:password@host:5432/database, with any of @ / ? % in the password \
             percent-encoded, and only options that docs/deployment.md names"
                .to_owned()
        };
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let (mut mode, mut root_file, mut others) = (None, None, Vec::new());
        for option in query.split('&') {
            match form_urlencoded::parse(option.as_bytes()).next() {
                Some((name, value)) if name == "sslmode" => mode = Some(value),
                Some((name, value)) if name == "sslrootcert" => root_file = Some(value),
                Some(_) => others.push(option),
                None => {}
            }
        }
        // With a stray @, or none before a ?, a part of the password would be taken for the host and shown in errors.
        let is_url = address.starts_with("postgres://") || address.starts_with("postgresql://");
        if !is_url || address.matches('@').count() > 1 || (!address.contains('@') && query.contains('@')) {
            return Err(malformed());
        }
        let mut config: Config = format!("{address}?{}", others.join("&")).parse().map_err(|_| malformed())?;
        if config.get_hosts().is_empty() {
            return Err(malformed());
        }
        let is_local =
            config.get_hosts().iter().all(is_local) && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        config.ssl_mode(match mode.as_deref() {
            Some("disable") => SslMode::Disable,
            None | Some("allow" | "prefer") if is_local && root_file.is_none() => SslMode::Disable,
            None | Some("allow" | "prefer" | "require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => return Err("has an sslmode that PostgreSQL does not know".to_owned()),
        });
        if config.get_application_name().is_none() {
            config.application_name("sourcebook");
        }
        if config.get_connect_timeout().is_none() {
            // Short enough to leave time for the next of several hosts.
            config.connect_timeout(Duration::from_secs(3));
        }
        let root_file = root_file.filter(|file| file != "system").map(|file| PathBuf::from(&*file));
        Ok(Self(Arc::new(Parsed { config, root_file, tls: OnceLock::new() })))
    }

    pub(super) fn config(&self) -> &Config {
        &self.0.config
    }

    /// The database in messages, which callers see too.
    pub(super) fn place(&self) -> String {
        let config = &self.0.config;
        format!("the PostgreSQL database {}", config.get_dbname().or(config.get_user()).unwrap_or("of this user"))
    }

    pub(super) fn tls(&self) -> Result<MakeRustlsConnect, String> {
        if let Some(tls) = self.0.tls.get() {
            return Ok(tls.clone());
        }
        let tls = self.tls_config().map_err(|error| format!("the certificates to trust were not read ({error})"))?;
        Ok(self.0.tls.get_or_init(|| MakeRustlsConnect::new(tls)).clone())
    }

    fn tls_config(&self) -> Result<ClientConfig, Box<dyn std::error::Error>> {
        let provider = rustls::crypto::aws_lc_rs::default_provider();
        let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
        let mut roots = RootCertStore::empty();
        match &self.0.root_file {
            _ if self.0.config.get_ssl_mode() == SslMode::Disable => {}
            None => return Ok(builder.with_platform_verifier()?.with_no_client_auth()),
            Some(file) => {
                for certificate in CertificateDer::pem_file_iter(file)? {
                    roots.add(certificate?)?;
                }
            }
        }
        Ok(builder.with_root_certificates(roots).with_no_client_auth())
    }
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => name == "localhost" || name.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_or_an_explicit_choice_goes_without_tls() {
        for (url, mode) in [
            ("postgres://u:p@db.example/d", SslMode::Require),
            ("postgres://u:p@db.example/d?sslmode=prefer", SslMode::Require),
            ("postgres://u:p@localhost,db.example/d", SslMode::Require),
            ("postgresql://u:p@db.example/d?application_name=a&sslmode=disable", SslMode::Disable),
            ("postgres://u:p@127.0.0.1:5433/d", SslMode::Disable),
            ("postgres://u:p@[::1]/d?sslmode=verify-full", SslMode::Require),
            ("postgres://u:p@localhost/d?sslrootcert=/ca.pem", SslMode::Require),
        ] {
            assert_eq!(PostgresUrl::parse(url).unwrap().config().get_ssl_mode(), mode, "{url}");
        }
    }

    #[test]
    fn a_password_is_decoded_and_never_quoted() {
        assert_eq!(
            PostgresUrl::parse("postgres://u:a%40b%3F@h/d").unwrap().config().get_password(),
            Some(&b"a@b?"[..])
        );
        for url in [
            "mysql://u:hunter2@h/d",
            "postgres://u:a@hunter2@h/d",
            "postgres://u:12?hunter2@h/d",
            "postgres://u:hunter2@h:port/d",
            "postgres://u:hunter2@h/d?sslmode=hunter2",
            "postgres://u:p@h/d?hunter2=1",
            "host=h password=hunter2",
        ] {
            assert!(PostgresUrl::parse(url).is_err_and(|problem| !problem.contains("hunter2")), "{url}");
        }
    }
}
