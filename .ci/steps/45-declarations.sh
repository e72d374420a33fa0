# The declarations that describe_tools gives must compile, and the example scripts must fit them.
source .ci/tools.sh
need_node clients

# With a key, so that the tools that need one are declared too. Nothing is requested.
mkdir -p target
YDC_API_KEY=unused SOURCEBOOK_OFFLINE=true SOURCEBOOK_HOME="$PWD/target/declarations-home" \
  target/release/sourcebook describe-tools --query '*' >target/sourcebook.d.ts
tsc --strict --project examples
biome ci --error-on-warnings examples crates/codemode/src/prelude.js
