# A tag such as v1.1.0 makes a draft release that has the files of dist/.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  bundles:
    uses: ./.github/workflows/bundles.yml

  attach:
    needs: bundles
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: The tag must name the version that was built
        run: test -f "dist/illiac-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "illiac ${GITHUB_REF_NAME#v}" dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
