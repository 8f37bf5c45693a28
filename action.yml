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
    description: A file to write the report to, in place of the log, from the folder to run in.
    default: ""
  summary:
    description: Whether to write the findings to the job summary too.
    default: "true"
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - name: Download a released triglot
      id: release
      shell: bash
      env:
        # In a composite action these two are known only here, and not in `run`.
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        [[ -n $REPOSITORY && -n $REF ]] || exit 0
        tag=v$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml" | head -n 1)
        get() { curl -fsSL --retry 3 "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$tag/$1"; }
        # A later commit has the same version and other code, so it must be built.
        [[ $REF == "$tag" || $REF == "$(get COMMIT 2> /dev/null)" ]] || exit 0
        mkdir -p "$RUNNER_TEMP/triglot/bin"
        cd "$RUNNER_TEMP/triglot/bin"
        if get "triglot-$RUNNER_OS-$RUNNER_ARCH.tar.gz" | tar -xzf - && ./triglot --version; then
          echo found=true >> "$GITHUB_OUTPUT"
        else
          echo "No binary of $tag runs here, so triglot is built from its source."
          rm -f triglot triglot.exe
        fi

    # A branch or a tag can move, so the cache goes by the source itself.
    - name: Identify the source
      id: source
      if: steps.release.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        # Not `--stdin-paths`, which in a subfolder of a repository looks for the files at its top.
        digest=$(find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f -print0 |
          LC_ALL=C sort -z | xargs -0 git hash-object -- | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore triglot
      id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/triglot
        key: triglot-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Build triglot
      id: build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # From here, the toolchain that the checked repository pins does not apply.
        cd "$GITHUB_ACTION_PATH"
        cargo install --quiet --locked --path . --root "$RUNNER_TEMP/triglot"

    # Saved before the run, so that a check that fails does not cost the next one a build.
    - name: Save triglot
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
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
        SUMMARY: ${{ inputs.summary }}
      run: |
        echo "$RUNNER_TEMP/triglot/bin" >> "$GITHUB_PATH"
        read -r -d '' -a words <<< "$ARGS" || true
        report() { "$RUNNER_TEMP/triglot/bin/triglot" "$COMMAND" --format "$1" "${words[@]}"; }
        # The runner shows only ten annotations of each level. The run below gives the status.
        if [[ $SUMMARY == true ]]; then report markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true; fi
        if [[ -n $OUTPUT ]]; then exec > "$OUTPUT"; fi
        report "$FORMAT"
