# A nightly campaign in shards. Copy it to .github/workflows/.
# It builds twinfall from the repository that it runs in; elsewhere, change the build job.
name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of a campaign to run again
        required: false

permissions:
  contents: read

env:
  # A run's id is the same in all its jobs, and when one of them is run again.
  SEED: ${{ inputs.seed || github.run_id }}
  CASES: "20000000"

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --locked --release
      - uses: actions/upload-artifact@v7
        with:
          name: twinfall
          path: target/release/twinfall
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: twinfall
          path: bin
      # --time stops a slow shard while it can still upload; merge then calls it unfinished.
      # Statuses 1 and 3 are results, which the merge job reports.
      - name: Search
        run: |
          chmod +x bin/twinfall
          status=0
          bin/twinfall stress all --seed "$SEED" --cases "$CASES" --time 5h --keep-going \
            --shard "$SHARD/$SHARDS" --out "shards/shard-$SHARD" || status=$?
          case $status in 0 | 1 | 3 | 4) ;; *) exit "$status" ;; esac
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/*/campaign.json
          overwrite: true

  merge:
    needs: [build, shard]
    # Also after a shard is lost: the others' failures are still wanted.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: twinfall
          path: bin
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Merge
        run: |
          chmod +x bin/twinfall
          bin/twinfall merge shards/* --corpus found
      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with:
          name: failing-cases
          path: found
          if-no-files-found: ignore
          overwrite: true
