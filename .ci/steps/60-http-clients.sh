source .ci/tools.sh
need_node
need_python
cargo build --locked --workspace --examples
node --test --test-concurrency 1 clients/conformance.test.ts clients/http.test.ts
