cargo fmt --check
cargo clippy --locked --workspace --all-targets -- -D warnings
