name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out dist
      - name: Try the wheel
        shell: bash
        run: |
          pip install dist/*.whl
          rankbench run experiments/voting.yaml --out "$RUNNER_TEMP/voting"
          python -c "import rankbench; rankbench.Auto().fit([[0], [1], [2], [3]] * 9, [0, 0, 1, 2] * 9)"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist
