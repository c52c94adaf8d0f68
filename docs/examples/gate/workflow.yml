# SPDX-License-Identifier: GPL-2.0-or-later
# For GitHub Actions. Copy it to .github/workflows/, and compare-commits to ci/. Set the repository's
# variable GATE_IMAGE to an image that has git, your runtime and jitreg, and put in your benchmark.
name: Performance gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    container: ${{ vars.GATE_IMAGE }}
    steps:
      # This checks out the pull request merged into its base, so HEAD^ is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - name: Trust the checkout, which belongs to the runner's user
        run: git config --global --add safe.directory '*'
      - name: Compare with the base
        run: ci/compare-commits HEAD^ HEAD node bench.js
        env:
          GATE_FILTER: --not-category=compiler,naming
          GATE_LIMITS: --fail-above=1 --fail-function-above=10
      - name: Show the verdict
        if: always()
        run: cat gate-results/comment.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate-results
          path: gate-results
