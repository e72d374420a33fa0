source .ci/tools.sh
need_apt postgresql openssl
# One at a time, since some of them stop the server.
.ci/with-postgres cargo test --locked --tests -- --ignored --test-threads 1 postgres
