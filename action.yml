name: triglot
description: Prove that the ABNF, text diagrams and Mermaid of each spec describe the same machine.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The command to run, which is `check`, `lint` or `diff`.
    default: check
  args:
    description: Paths and flags, separated by blanks or line breaks. No shell reads them.
    default: ""
  format:
    description: How to print the report. `github` annotates the lines of a pull request.
    default: github
  output:
    description: A file to write the report to, in place of the log.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    # A branch or a tag can move, so the cache goes by the source itself.
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f -not -path './.git/*' -not -path './target/*' |
          LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore triglot
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/triglot
        key: triglot-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Build triglot
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # From here, the toolchain that the checked repository pins does not apply.
        cd "$GITHUB_ACTION_PATH"
        cargo install --quiet --locked --path . --root "$RUNNER_TEMP/triglot"

    # Saved before the run, so that a check that fails does not cost the next one a build.
    - name: Save triglot
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/triglot
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run triglot
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
      run: |
        echo "$RUNNER_TEMP/triglot/bin" >> "$GITHUB_PATH"
        read -r -d '' -a words <<< "$ARGS" || true
        if [[ -n $OUTPUT ]]; then exec > "$OUTPUT"; fi
        "$RUNNER_TEMP/triglot/bin/triglot" "$COMMAND" --format "$FORMAT" "${words[@]}"
