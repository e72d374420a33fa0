# Features of this revision that are not offered.
server:
  # No tool needs a capability of the client, so none can be missing.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # Elicitation, sampling and roots: no tool asks the client for anything, so no result is `input_required`.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-non-tool-request
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-ignore-extra-params
