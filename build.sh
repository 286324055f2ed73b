#!/usr/bin/env bash
# The project's one entry point. It installs the tools that a command needs, then hands over to scripts/.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/tools.sh

usage() {
  cat <<'END'
./build.sh                           build, then serve the page and print its URL (PORT picks the port)
./build.sh build [--dev [MODULE...]] write dist/; --dev skips optimising (modules: view threads codecs sim schema types js)
./build.sh test [STEP [ARG...]]      run every check, or one: lint types native wasm wasm-threads node browser
./build.sh bench [NAME...]           print the benchmark tables
./build.sh compat [ARG...]           the slower checks of sites, bundlers and other browsers
./build.sh soak [ARG...]             the long runs
./build.sh env                       print the exports that put the tools on PATH
END
}

command=${1:-serve}
[ $# -eq 0 ] || shift
case $command in
  serve | build) need_build_tools ;;
  test | bench | soak | env) need_build_tools; need_test_tools ;;
  compat) need_build_tools; need_test_tools; need_compat_tools ;;
  help | -h | --help) usage; exit ;;
  *) echo "build.sh: unknown command '$command'" >&2; usage >&2; exit 2 ;;
esac

if [ "$command" = env ]; then print_exports; else exec node scripts/main.js "$command" "$@"; fi
