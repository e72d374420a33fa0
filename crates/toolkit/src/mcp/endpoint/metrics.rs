//! Counts in Prometheus's text format. No label holds anything that a caller chose.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use http::StatusCode;

use crate::lock;

const BUCKET_SECONDS: [f64; 9] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 30.0, f64::INFINITY];

pub(super) struct Metrics {
    prefix: String,
    responses: Mutex<BTreeMap<u16, u64>>,
    tools: Mutex<BTreeMap<String, Calls>>,
}

#[derive(Default)]
struct Calls {
    by_outcome: BTreeMap<String, u64>,
    within: [u64; BUCKET_SECONDS.len()],
    seconds: f64,
}

/// Text that is safe as a name and as a label's value.
fn plain(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

impl Metrics {
    pub fn new(server: &str) -> Self {
        Self { prefix: plain(server), responses: Mutex::default(), tools: Mutex::default() }
    }

    pub fn count_response(&self, status: StatusCode) {
        *lock(&self.responses).entry(status.as_u16()).or_default() += 1;
    }

    pub fn count_call(&self, tool: &str, failure: Option<&str>, took: Duration) {
        let (name, outcome, seconds) = (tool.to_owned(), plain(failure.unwrap_or("ok")), took.as_secs_f64());
        let mut tools = lock(&self.tools);
        let calls = tools.entry(name).or_default();
        *calls.by_outcome.entry(outcome).or_default() += 1;
        calls.seconds += seconds;
        for (count, bound) in calls.within.iter_mut().zip(BUCKET_SECONDS) {
            *count += u64::from(seconds <= bound);
        }
    }

    pub fn render(&self, in_progress: usize) -> String {
        let (responses, tools) = (lock(&self.responses).clone(), lock(&self.tools));
        let responses = responses.iter().map(|(status, count)| format!(r#"{{status="{status}"}} {count}"#));
        let outcomes = tools.iter().flat_map(|(tool, calls)| {
            calls.by_outcome.iter().map(move |(outcome, n)| format!(r#"{{tool="{tool}",outcome="{outcome}"}} {n}"#))
        });
        let times = tools.iter().flat_map(|(tool, calls)| calls.histogram(tool));
        [
            self.family("http_requests_in_progress", "gauge", "MCP requests being served", [format!(" {in_progress}")]),
            self.family("http_responses_total", "counter", "HTTP responses by status", responses),
            self.family("tool_calls_total", "counter", "Tool calls by outcome: ok or an error code", outcomes),
            self.family("tool_call_seconds", "histogram", "How long tool calls took", times),
        ]
        .concat()
    }

    /// Each sample is what follows the family's name on its line.
    fn family(&self, name: &str, kind: &str, help: &str, samples: impl IntoIterator<Item = String>) -> String {
        let name = format!("{}_{name}", self.prefix);
        let lines: String = samples.into_iter().map(|sample| format!("{name}{sample}\n")).collect();
        format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{lines}")
    }
}

impl Calls {
    fn histogram(&self, tool: &str) -> Vec<String> {
        let bucket = |(bound, count): (f64, u64)| {
            let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".to_owned() };
            format!(r#"_bucket{{tool="{tool}",le="{bound}"}} {count}"#)
        };
        let count: u64 = self.by_outcome.values().sum();
        let totals =
            [format!(r#"_sum{{tool="{tool}"}} {}"#, self.seconds), format!(r#"_count{{tool="{tool}"}} {count}"#)];
        BUCKET_SECONDS.into_iter().zip(self.within).map(bucket).chain(totals).collect()
    }
}
