name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: release/skillshelf-${{ matrix.target }}${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: astral-sh/setup-uv@v6
      - run: deno task compile "$TARGET"
      - name: Check that the tag is the binary's version
        run: test "$("$BINARY" --version)" = "skillshelf ${GITHUB_REF_NAME#v}"
      - name: Run the end-to-end suite against the binary
        run: deno test -A --no-check --parallel tests/e2e
        env:
          SKILLSHELF_COMMAND: ${{ github.workspace }}/${{ env.BINARY }}
      - name: Pack the bundle for Claude Desktop
        run: |
          deno run -A scripts/mcpb.ts "$BINARY" bundle
          npx -y @anthropic-ai/mcpb@2 pack bundle "release/skillshelf-$TARGET.mcpb"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release/
  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum skillshelf-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md" skillshelf-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
