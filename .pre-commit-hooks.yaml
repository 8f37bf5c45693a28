# A spec can span files, of which a commit may touch or delete only one. So each hook walks the
# whole project, and is given no file names. Without `stages` a hook would run on every git hook
# that is installed, even after a checkout.
- id: triglot-check
  name: triglot check
  description: Prove that the encodings of each spec agree.
  entry: triglot check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: triglot-lint
  name: triglot lint
  description: Find faults in each grammar and diagram on its own.
  entry: triglot lint
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: triglot-sync
  name: triglot sync
  description: Rewrite stale blocks and pins from the authority of their spec.
  entry: triglot sync
  language: rust
  pass_filenames: false
  always_run: true
  # It writes files, so it runs only where they can still join the commit.
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
