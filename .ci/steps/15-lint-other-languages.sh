source .ci/tools.sh
need_node
need_python
need_apt shellcheck

biome ci --error-on-warnings
tsc --project clients

mapfile -t python_files < <(git ls-files '*.py')
ruff format --check "${python_files[@]}"
ruff check "${python_files[@]}"
mypy --strict --cache-dir target/mypy "${python_files[@]}"

shellcheck --shell bash --severity warning --external-sources .ci/run .ci/tools.sh .ci/with-postgres .ci/steps/*.sh bench/run

[ -x "$tools/actionlint/bin/actionlint" ] || micromamba create -y -q -p "$tools/actionlint" -c conda-forge actionlint
"$tools/actionlint/bin/actionlint"
