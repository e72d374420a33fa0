//! The offline tour: an MCP client drives the real server against the simulated upstreams.

mod first_steps;
mod research;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Answer, Client, Product};

/// How much of each answer is printed.
const MOST_LINES: usize = 24;

pub struct Tour<'a> {
    pub client: Client,
    /// The project folder, which outlasts the tour.
    pub folder: PathBuf,
    out: &'a mut dyn Write,
}

/// Runs the whole tour. Files go into `folder`. Panics if a step fails.
pub fn run(binary: &Path, folder: &Path, out: &mut dyn Write) {
    std::fs::create_dir_all(folder).unwrap();
    let folder = std::path::absolute(folder).unwrap();
    let product = Product::new(binary).with("SOURCEBOOK_PROJECT_ROOTS", folder.to_str().unwrap());
    let mut tour = Tour { client: product.client(), folder, out };
    tour.say("SIMULATED DATA. The server is real; every upstream is a stand-in on this machine.");
    first_steps::run(&mut tour);
    research::run(&mut tour);
    tour.say("\nAll of the above was SIMULATED DATA.");
}

impl Tour<'_> {
    pub fn say(&mut self, text: &str) {
        // The reader may be `head`.
        writeln!(self.out, "{text}").ok();
    }

    pub fn heading(&mut self, title: &str) {
        self.say(&format!("\n=== {title} (simulated) ==="));
    }

    /// Calls a tool and prints the call and its answer. Panics if it fails.
    #[track_caller]
    pub fn step(&mut self, tool: &str, arguments: Value) -> Value {
        self.show(tool, arguments).data().clone()
    }

    /// Calls a tool and prints the call and its answer, whichever it is.
    pub fn show(&mut self, tool: &str, arguments: Value) -> Answer {
        self.say(&format!("\n> {tool} {arguments}"));
        let answer = self.client.call(tool, arguments);
        let lines: Vec<_> = answer.text().lines().collect();
        self.say(&lines[..lines.len().min(MOST_LINES)].join("\n"));
        if lines.len() > MOST_LINES {
            self.say(&format!("[{} more lines]", lines.len() - MOST_LINES));
        }
        answer
    }
}
