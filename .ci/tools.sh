# shellcheck shell=bash
# Installs what a step needs, once. Source it from the project's root.
tools="${SOURCEBOOK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sourcebook-tools}"
mkdir -p "$tools"

# need_apt PACKAGE...
need_apt() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# need_node [FOLDER]: Node 24 or later, and the packages of FOLDER (default: clients), on PATH.
need_node() {
  local folder="${1:-clients}"
  if ! node -e 'process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)' 2>/dev/null; then
    [ -x "$tools/node/bin/node" ] || micromamba create -y -q -p "$tools/node" -c conda-forge nodejs=24
    PATH="$tools/node/bin:$PATH"
  fi
  [ "$folder/node_modules/.package-lock.json" -nt "$folder/package-lock.json" ] ||
    (cd "$folder" && npm ci --silent --no-audit --no-fund)
  PATH="$PWD/$folder/node_modules/.bin:$PATH"
}

# need_python [FOLDER]: an environment with FOLDER/requirements.txt (default: clients), on PATH.
need_python() {
  local folder="${1:-clients}"
  local environment="$tools/python-$folder"
  [ -d "$environment" ] || python3 -m venv "$environment"
  if ! cmp -s "$folder/requirements.txt" "$environment/requirements.txt"; then
    "$environment/bin/pip" install -q -r "$folder/requirements.txt"
    cp "$folder/requirements.txt" "$environment/"
  fi
  PATH="$environment/bin:$PATH"
}
