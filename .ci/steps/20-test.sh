cargo test --locked
# The tests that need recorded replies. Those that need PostgreSQL have a step of their own.
cargo test --locked --tests -- --ignored --skip postgres
