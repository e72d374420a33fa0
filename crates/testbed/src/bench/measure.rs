//! Time and memory of another process.

use std::time::{Duration, Instant};

use nix::time::ClockId;
use nix::unistd::Pid;

use crate::{Answer, Client};

/// What a running process has used so far.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// User and system time of all its threads.
    pub cpu_ms: f64,
    pub resident_mib: f64,
    pub peak_mib: f64,
}

impl Usage {
    pub fn of(pid: u32) -> Self {
        let cpu =
            ClockId::pid_cpu_clock_id(Pid::from_raw(pid as i32)).and_then(ClockId::now).expect("the process runs");
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let mib = |field: &str| {
            let kib =
                status.lines().find_map(|line| line.strip_prefix(field)?.trim_end_matches("kB").trim().parse().ok());
            kib.map(|kib: f64| kib / 1024.0).expect("the status has memory figures")
        };
        Self {
            cpu_ms: Duration::from(cpu).as_secs_f64() * 1000.0,
            resident_mib: mib("VmRSS:"),
            peak_mib: mib("VmHWM:"),
        }
    }
}

/// What a job cost a server.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall_ms: f64,
    pub cpu_ms: f64,
    /// Since the server started.
    pub peak_mib: f64,
}

/// Runs `job` on a server, and gives its result and its cost.
pub fn measure<T>(client: &mut Client, job: impl FnOnce(&mut Client) -> T) -> (T, Cost) {
    let (before, started) = (Usage::of(client.pid()), Instant::now());
    let result = job(client);
    let (wall_ms, after) = (started.elapsed().as_secs_f64() * 1000.0, Usage::of(client.pid()));
    (result, Cost { wall_ms, cpu_ms: after.cpu_ms - before.cpu_ms, peak_mib: after.peak_mib })
}

pub fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures: Vec<_> = figures.into_iter().collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

impl Cost {
    /// The median of each figure over `runs` runs.
    pub fn median_of(runs: usize, run: impl FnMut() -> Self) -> Self {
        let costs: Vec<_> = std::iter::repeat_with(run).take(runs).collect();
        let of = |figure: fn(&Self) -> f64| median(costs.iter().map(figure));
        Self { wall_ms: of(|cost| cost.wall_ms), cpu_ms: of(|cost| cost.cpu_ms), peak_mib: of(|cost| cost.peak_mib) }
    }
}

impl Answer {
    /// The bytes of the text and of the structured content. A client shows its model one of them.
    pub fn bytes(&self) -> (usize, usize) {
        (self.text().len(), self.0.get("structuredContent").map_or(0, |data| data.to_string().len()))
    }
}
