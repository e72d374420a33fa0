//! What one script may use, and the error that names each limit.

use std::time::Duration;

use toolkit::ToolError;

/// The limits of one script, and of how many run together.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Time spent running JavaScript. Waiting for tools does not count.
    pub running_time: Duration,
    pub memory_bytes: usize,
    /// At most 8 MiB: the engine checks no stack above twice that.
    pub stack_bytes: usize,
    /// The JSON of the result, and of one call's arguments.
    pub json_bytes: usize,
    /// Console output past this is dropped, with a warning.
    pub log_bytes: usize,
    pub calls: usize,
    /// Further calls of the script wait their turn.
    pub concurrent_calls: usize,
    /// Further scripts wait their turn. One subject of a team may have half.
    pub concurrent_scripts: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            running_time: Duration::from_secs(20),
            memory_bytes: 256 << 20,
            stack_bytes: 2 << 20,
            json_bytes: 16 << 20,
            log_bytes: 256 << 10,
            calls: 1000,
            concurrent_calls: 16,
            concurrent_scripts: 8,
        }
    }
}

impl Limits {
    pub(crate) fn out_of_time(&self) -> ToolError {
        let message = format!("A script may compute for {} s", self.running_time.as_secs_f64());
        ToolError::new("SCRIPT_TIME_LIMIT", message).context("Look for an endless loop or a slow regular expression")
    }

    pub(crate) fn no_turn(&self) -> ToolError {
        ToolError::new(ToolError::DEADLINE, "The script did not start, as others had every turn").context(format!(
            "At most {} run at once. Try again, or call the tools one by one",
            self.concurrent_scripts
        ))
    }

    pub(crate) fn out_of_memory(&self) -> ToolError {
        ToolError::new("SCRIPT_MEMORY_LIMIT", format!("A script may hold {} MiB", self.memory_bytes >> 20))
    }

    pub(crate) fn out_of_stack(&self) -> ToolError {
        let message = format!("A script may use {} KiB of stack", self.stack_bytes >> 10);
        ToolError::new("SCRIPT_STACK_LIMIT", message).context("Look for endless recursion")
    }

    pub(crate) fn too_many_calls(&self) -> ToolError {
        ToolError::new("SCRIPT_CALL_LIMIT", format!("A script may make {} tool calls", self.calls))
            .context("Give a tool a list in place of one call for each item")
    }

    pub(crate) fn too_much_json(&self, what: &str) -> ToolError {
        let message = format!("{what} may take {} KiB as JSON and nest 127 deep", self.json_bytes >> 10);
        ToolError::new("SCRIPT_OUTPUT_LIMIT", message)
    }
}
