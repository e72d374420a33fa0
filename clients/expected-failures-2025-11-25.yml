# Features of this revision that are not offered over HTTP.
server:
  # Log levels and subscriptions belong to a session, and the server keeps none. They work on stdio.
  - logging-set-level
  - tools-call-with-logging
  - resources-subscribe
  - resources-unsubscribe
  # Warns that there is no session id.
  - server-sse-multiple-streams:server-sse-multiple-streams-session
  # Sampling: the server never asks the client's model for anything.
  - tools-call-sampling
  # Elicitation: a tool that lacks something fails and says what, so it never asks the user.
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
