# The later steps drive this build.
cargo build --release --locked -p sourcebook-testbed
cargo build --release --locked -p sourcebook

# The toolkit must stand alone, with no database and no HTTP client.
if cargo tree --locked -p sourcebook-toolkit -e normal | grep -E 'sqlite|postgres|reqwest'; then
  exit 1
fi
cargo check --locked -p sourcebook-toolkit --example read_file
