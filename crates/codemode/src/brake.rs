//! Stopping a script that spends its time in built-in functions.
//!
//! The engine asks whether to stop once in 10,000 jumps and calls, so a loop that copies or searches something large
//! would run on for minutes. But it checks the stack before every call. With no stack left each call fails at once, and
//! even a loop that catches these errors soon comes to the question.

use std::sync::Mutex;

use rquickjs::{Context, qjs};
use toolkit::lock;

/// Shared by the script's thread, which fits it, and the host, which pulls it.
#[derive(Default)]
pub struct Brake(Mutex<Option<Engine>>);

struct Engine(*mut qjs::JSRuntime);

#[expect(unsafe_code, reason = "the pointer is used only by `pull`")]
unsafe impl Send for Engine {}

impl Brake {
    /// Runs `work`, during which [`Self::pull`] acts on the engine of `context`.
    pub fn fitted_to<T>(&self, context: &Context, work: impl FnOnce() -> T) -> T {
        struct Fitted<'a>(&'a Brake);
        impl Drop for Fitted<'_> {
            fn drop(&mut self) {
                *lock(&self.0.0) = None;
            }
        }
        *lock(&self.0) = Some(Engine(context.get_runtime_ptr()));
        let _fitted = Fitted(self);
        work()
    }

    pub fn pull(&self) {
        if let Some(Engine(runtime)) = *lock(&self.0) {
            // While the lock is held the engine cannot be freed. The call stores two machine words, which the script's
            // thread only compares with its stack pointer, and either value is a valid limit.
            #[expect(unsafe_code, reason = "the safe setter waits for the script to end")]
            unsafe {
                qjs::JS_SetMaxStackSize(runtime, 1);
            }
        }
    }
}
