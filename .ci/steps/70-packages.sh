# Installs the product in each way that a user can, outside the checkout, and calls a tool through each.
source .ci/tools.sh
need_node
need_python
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

calls_a_tool() {
  (cd / && SOURCEBOOK_HOME="$scratch/home" "$1" sql --query "SELECT 6 * 7 AS answer") | grep "answer: 42"
}

python packaging/pack.py --into "$scratch/dist" --bundle target/release/sourcebook linux-x64 --server-json example/sourcebook
mcpb unpack "$scratch/dist/sourcebook-linux-x64.mcpb" "$scratch/bundle"
mcpb validate "$scratch/bundle/manifest.json"
calls_a_tool "$scratch/bundle/sourcebook"

maturin build --release --quiet --out "$scratch/dist"
python -m venv "$scratch/wheel"
"$scratch/wheel/bin/pip" install -q --no-index --find-links "$scratch/dist" sourcebook
calls_a_tool "$scratch/wheel/bin/sourcebook"

cd "$scratch" || exit
cargo install --quiet --locked --target-dir "$checkout/target" --root from-path --path "$checkout/crates/sourcebook"
calls_a_tool "$scratch/from-path/bin/sourcebook"
cargo install --quiet --locked --target-dir "$checkout/target" --root from-git --git "file://$checkout" sourcebook
calls_a_tool "$scratch/from-git/bin/sourcebook"
