//! The E-utilities: how a request is made, and a reader for each utility's reply.

pub mod dates;
pub mod link;
pub mod reply;
pub mod search;
pub mod small;
pub mod text;

use std::time::Duration;

use secrecy::SecretString;
use toolkit::ToolError;
use upstream::{Pace, Request, Service, Upstream};

const BASE: &str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/";
/// NCBI asks for POST above this.
const LONGEST_GET: usize = 1000;

pub const HOUR: Duration = Duration::from_secs(3600);
/// Records change daily at most, and a retraction should not stay unseen for longer.
pub const DAY: Duration = Duration::from_secs(24 * 3600);

/// The parameters of one request.
pub type Params = Vec<(&'static str, String)>;

/// The way to NCBI.
#[derive(Clone)]
pub struct Ncbi {
    pub(crate) upstream: Upstream,
    service: Service,
    key: Option<SecretString>,
    email: Option<SecretString>,
}

/// A set of records on NCBI's history server, which forgets it after some idle hours.
#[derive(Clone, Debug)]
pub struct History {
    pub web_env: String,
    pub query_key: u32,
}

impl History {
    pub fn page(&self, start: usize, count: usize) -> Params {
        [self.params(), vec![("retstart", start.to_string()), ("retmax", count.to_string())]].concat()
    }

    pub fn params(&self) -> Params {
        vec![("WebEnv", self.web_env.clone()), ("query_key", self.query_key.to_string())]
    }
}

impl Ncbi {
    /// A key raises the rate from 3 to 10 requests a second. NCBI asks for an e-mail address, to write before it blocks.
    pub fn new(upstream: &Upstream, key: Option<SecretString>, email: Option<String>) -> Self {
        // NCBI counts by key if there is one, and otherwise by address.
        let pace = if key.is_some() { Pace::per_second("ncbi-key", 10) } else { Pace::per_second("ncbi", 3) };
        Self { upstream: upstream.clone(), service: Service::new("NCBI", pace), key, email: email.map(Into::into) }
    }

    pub(crate) fn request(&self, utility: &str, params: &Params) -> Result<Request, ToolError> {
        let request = self.signed(Request::get(&self.service, BASE)?.segment(utility), params);
        Ok(self.key.iter().fold(request, |request, key| request.secret_param("api_key", key)))
    }

    /// Adds the parameters, and who is asking. The address stays out of cache keys and logs.
    pub(crate) fn signed(&self, request: Request, params: &Params) -> Request {
        let length: usize = params.iter().map(|(name, value)| name.len() + value.len() + 2).sum();
        let add = |request: Request, (name, value): (&str, &str)| match length > LONGEST_GET {
            true => request.form(name, value),
            false => request.query(name, value),
        };
        let all = params.iter().map(|(name, value)| (*name, value.as_str())).chain([("tool", "sourcebook")]);
        self.email.iter().fold(all.fold(request, add), |request, email| request.secret_param("email", email))
    }

    /// The least time that this many more requests take.
    pub(crate) fn time_for(&self, requests: usize) -> Duration {
        self.service.pace.interval() * requests as u32
    }
}
