name: check
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Set the repository variable HARNESS_SOURCE to git+URL of harness, or to a wheel's address.
      - run: pip install "harness[statement] @ ${HARNESS_SOURCE:?set this repository variable}"
        env:
          HARNESS_SOURCE: ${{ vars.HARNESS_SOURCE }}
      # A key is never written twice, so each run has its own and starts from the latest.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/harness
          key: harness-${{ github.run_id }}
          restore-keys: harness-
      - run: harness check --html check.html
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: report
          path: check.html
