//! What a script threw, as an error for its author.

use rquickjs::{Coerced, Ctx, Value};
use toolkit::ToolError;

use crate::{Limits, source};

/// Why a script gave no result.
pub struct Stop {
    pub error: ToolError,
    pub line: Option<usize>,
    /// The inner call whose failure the script did not catch.
    pub call: Option<usize>,
}

impl From<ToolError> for Stop {
    fn from(error: ToolError) -> Self {
        Self { error, line: None, call: None }
    }
}

/// A text property of a thrown value, if it has one.
pub fn property(thrown: &Value, name: &str) -> Option<String> {
    or_clear(thrown.ctx(), thrown.as_object()?.get(name))?
}

/// Reading a thrown value can run the script's own code, and so throw again.
fn or_clear<T>(ctx: &Ctx, result: rquickjs::Result<T>) -> Option<T> {
    result.map_err(|_| ctx.catch()).ok()
}

pub fn explain(thrown: &Value, limits: &Limits) -> Stop {
    let name = property(thrown, "name").unwrap_or_default();
    let message = property(thrown, "message").unwrap_or_default();
    let failed = |text: String| ToolError::new("SCRIPT_ERROR", text);
    let error = match (name.as_str(), message.as_str()) {
        // The engine throws null when it has no memory left for an error.
        _ if thrown.is_null() => limits.out_of_memory(),
        ("InternalError", text) if text.starts_with("out of memory") => limits.out_of_memory(),
        ("InternalError" | "RangeError", "string too long" | "invalid string length") => limits.out_of_memory(),
        ("RangeError", "Maximum call stack size exceeded") | ("SyntaxError", "stack overflow") => limits.out_of_stack(),
        ("ReferenceError", text) if text.ends_with("is not defined") || text.contains("load module") => {
            failed(format!("{name}: {text}"))
                .context("Besides the language, a script has tools, helpers, args, console")
        }
        _ => failed(text_of(thrown).unwrap_or_else(|| "The script threw a value that cannot be shown".into())),
    };
    Stop { error, line: property(thrown, "stack").and_then(|stack| source::line_in(&stack)), call: None }
}

fn text_of(thrown: &Value) -> Option<String> {
    let ctx = thrown.ctx();
    if thrown.is_object() && !thrown.is_error() {
        return or_clear(ctx, ctx.json_stringify(thrown))??.to_string_lossy().ok();
    }
    or_clear(ctx, thrown.get::<Coerced<rquickjs::String>>())?.0.to_string_lossy().ok()
}
