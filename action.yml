name: rankbench
description: Rerun your experiments, and fail if they no longer give the committed results

inputs:
  specs:
    description: The specs to run, separated by spaces. Patterns are expanded
    default: experiments/*.yaml
  results:
    description: The folder with a committed result folder for each spec, or that of the only spec
    default: results

runs:
  using: composite
  steps:
    - name: Install rankbench
      shell: bash
      env:
        RUSTUP_TOOLCHAIN: "1.95"
      run: |
        rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
        cargo install --locked --path "$GITHUB_ACTION_PATH"
    - name: Rerun and compare
      shell: bash
      env:
        SPECS: ${{ inputs.specs }}
        RESULTS: ${{ inputs.results }}
      run: '"$GITHUB_ACTION_PATH/scripts/check-results" "$RESULTS" $SPECS'
