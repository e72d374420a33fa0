//! A request that must work while the store does not.

use toolkit::ToolError;

use crate::wire::{self, Mishap};
use crate::{Reply, Request, Upstream};

impl Upstream {
    /// Sends `request` once, with no cache and no rate slot. The caller keeps to a pace of its own.
    pub async fn send_unpaced(&self, request: &Request) -> Result<Reply, ToolError> {
        let prepared = self.0.wire.prepare(request, self.config()).await?;
        let reply =
            async { wire::receive(wire::send(prepared, request).await.0?, request, self.store().spool()).await };
        let failed = |cause: &str| ToolError::new("NETWORK_UNAVAILABLE", format!("{}: {cause}", request.service.name));
        reply.await.map_err(|mishap| match mishap {
            Mishap::Unreachable(cause) | Mishap::Broken(cause) => failed(&cause),
            Mishap::Silent => failed("no answer in time"),
            Mishap::Final(error) => error,
        })
    }
}
