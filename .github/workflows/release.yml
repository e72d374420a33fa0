name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x64, binary: sourcebook }
          - { runner: ubuntu-22.04-arm, platform: linux-arm64, binary: sourcebook }
          - { runner: macos-15, platform: darwin-arm64, binary: sourcebook }
          - { runner: macos-15-intel, platform: darwin-x64, binary: sourcebook }
          - { runner: windows-2022, platform: win32-x64, binary: sourcebook.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable
      - name: Build the wheel and the bundle
        run: |
          pip install maturin
          maturin build --release --out dist
          python packaging/pack.py --bundle "target/release/${{ matrix.binary }}" "${{ matrix.platform }}"
      - name: Install the wheel and call a tool
        run: |
          pip install --no-index --find-links dist sourcebook
          sourcebook sql --query "SELECT 6 * 7 AS answer" | grep "answer: 42"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Describe the release for the MCP registry
        run: |
          python3 packaging/pack.py --server-json "$GITHUB_REPOSITORY"
          test "v$(jq -r .version dist/server.json)" = "$GITHUB_REF_NAME"
          pipx run check-jsonschema --schemafile "$(jq -r '.["\u0024schema"]' dist/server.json)" dist/server.json
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
