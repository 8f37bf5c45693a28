# Pushing the tag `vVERSION` builds, tries and publishes a wheel and a bare binary for each system.
# A run that is started by hand builds and tries them, and publishes nothing.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # Each builds for itself, so its own C compiler serves, and it can run what it built.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: stable
          target: ${{ matrix.target }}
          # On Linux this builds in a container with an old glibc. Older ones cannot build tree-sitter.
          manylinux: "2_28"
          args: --profile dist --strip --out files

      - name: Try the wheel
        run: |
          python -m pip install --no-index --find-links files triglot
          triglot check --strict specs
          if [[ $GITHUB_EVENT_NAME == push ]]; then
            diff <(triglot --version) <(echo "triglot ${GITHUB_REF_NAME#v}")
          fi

      # action.yml asks for it by this name.
      - name: Pack the binary
        run: |
          python -m zipfile --extract files/*.whl unpacked
          cp LICENSE-* unpacked/*.data/scripts
          mv unpacked/*.data/scripts packed
          chmod +x packed/triglot*
          tar -C packed -czf "files/triglot-$RUNNER_OS-$RUNNER_ARCH.tar.gz" .

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: files
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: files
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd files
          # By this the action knows a commit that was released.
          echo "$GITHUB_SHA" > COMMIT
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes -- *

  # Off until the repository is a trusted publisher on PyPI, and has the variable PUBLISH_TO_PYPI.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Keep only the wheels
        run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
