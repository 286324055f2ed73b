# Finds or installs the tools, for build.sh. They live in the user's cache, so every checkout shares them.
# Installers write to stderr: stdout belongs to `./build.sh env`. Runs on macOS's bash 3.2.

RUST_VERSION=1.96.0
WASM_PACK_VERSION=0.14.0
BINARYEN_VERSION=121
MDBOOK_VERSION=0.5.2
RUFF_VERSION=0.16.9
RASTERIO_VERSION=1.4.3
MKDOCS_MATERIAL_VERSION=9.6.14
SPHINX_VERSION=8.1.3
GECKODRIVER_VERSION=0.37.1
# The command line tool only reads modules made by the same version of the crate.
WASM_BINDGEN_VERSION=$(awk -F'"' '/^name = "wasm-bindgen"$/ { getline; print $2 }' Cargo.lock)

export ENDLESS_TERRAIN_CACHE=${ENDLESS_TERRAIN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/endless-terrain}
cache=$ENDLESS_TERRAIN_CACHE
tool_path=
# A tool from conda-forge may bring a Python of its own, too new for the wheels that `compat` needs.
system_python=$(command -v python3 || echo python3)

has() { command -v "$1" >/dev/null 2>&1; }
announce() { echo "build.sh: installing $1" >&2; }

# missing TOOL COMMAND: stops, and says how to install the tool.
missing() {
  printf 'build.sh: %s is missing and could not be installed. Run this, then try again:\n\n  %s\n\n' "$1" "$2" >&2
  exit 1
}

add_to_path() {
  tool_path=$1:$tool_path
  export PATH=$1:$PATH
}

# conda_install FOLDER PACKAGE...: a prefix from conda-forge. A failed attempt leaves nothing behind.
conda_install() {
  local prefix=$cache/$1
  shift
  has micromamba || return 1
  announce "$* from conda-forge"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    { rm -rf "$prefix"; return 1; }
}

# crate_tool PROGRAM CRATE VERSION
crate_tool() {
  local root=$cache/$1-$3
  if [ ! -x "$root/bin/$1" ]; then
    announce "$2 $3 (a few minutes, once)"
    cargo install --locked --root "$root" --version "$3" "$2" >&2 ||
      missing "$1" "cargo install --locked --root '$root' --version $3 $2"
  fi
  add_to_path "$root/bin"
}

# rust_tool PROGRAM VERSION: conda-forge's build, which takes seconds, or else the crate of that name.
rust_tool() {
  local folder=$1-$2
  [ -x "$cache/$folder/bin/$1" ] || conda_install "$folder" "$1=$2" || true
  crate_tool "$1" "$1" "$2"
}

# system_tool NAME DEBIAN_PACKAGES MACOS_COMMAND: installs through apt where that needs no password.
system_tool() {
  [ "$(uname)" != Darwin ] || missing "$1" "$3"
  if has apt-get && [ "$(id -u)" = 0 ]; then
    announce "$2"
    # shellcheck disable=SC2086 # The list of packages is split on purpose.
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2; } >&2 &&
      return
  fi
  missing "$1" "sudo apt-get install $2    # or your distribution's packages of the same programs"
}

rustup_ready() {
  local sysroot
  has rustup && rustup toolchain list | grep -q "^$RUST_VERSION-" || return 1
  sysroot=$(rustup run "$RUST_VERSION" rustc --print sysroot)
  [ -d "$sysroot/lib/rustlib/wasm32-unknown-unknown" ] && [ -d "$sysroot/lib/rustlib/src" ] &&
    [ -x "$sysroot/bin/cargo-clippy" ] && [ -x "$sysroot/bin/rustfmt" ]
}

conda_ready() { [ -x "$cache/conda/bin/rustc" ] && "$cache/conda/bin/rustc" -V | grep -q " $RUST_VERSION "; }

need_rust() {
  local install="rustup toolchain install $RUST_VERSION --profile minimal --no-self-update"
  install="$install --component rust-src,clippy,rustfmt --target wasm32-unknown-unknown"
  has cc || system_tool "A C linker" build-essential "xcode-select --install"
  if ! conda_ready && ! rustup_ready; then
    announce "Rust $RUST_VERSION"
    { has rustup && $install >&2; } ||
      conda_install conda "rust=$RUST_VERSION" "rust-src=$RUST_VERSION" \
        "rust-std-wasm32-unknown-unknown=$RUST_VERSION" "wasm-pack=$WASM_PACK_VERSION" "binaryen=$BINARYEN_VERSION" ||
      missing "Rust $RUST_VERSION with the wasm target" "$install    # rustup itself: https://rustup.rs"
  fi
  if conda_ready; then
    add_to_path "$cache/conda/bin"
  else
    add_to_path "$(rustup run "$RUST_VERSION" rustc --print sysroot)/bin"
  fi
}

need_node() {
  if ! { has npm && node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; }; then
    [ -x "$cache/node/bin/node" ] || conda_install node nodejs=22 ||
      missing "Node.js 20 or later" "brew install node    # or an installer from https://nodejs.org"
    add_to_path "$cache/node/bin"
  fi
  if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
    announce "the npm packages"
    # Without scripts, since the package's own `prepare` is this build.
    npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund >&2 || missing "An npm package" "npm ci"
    cp package-lock.json node_modules/.installed-lock.json
  fi
}

need_binaryen() {
  local folder=binaryen-version_$BINARYEN_VERSION platform
  if conda_ready; then return; fi
  case $(uname) in
    Darwin) platform=$(uname -m)-macos ;;
    *) platform=$(uname -m)-linux ;;
  esac
  local release=https://github.com/WebAssembly/binaryen/releases/download/version_$BINARYEN_VERSION/$folder-$platform.tar.gz
  [ -x "$cache/$folder/bin/wasm-opt" ] || conda_install "$folder" "binaryen=$BINARYEN_VERSION" ||
    { announce "binaryen $BINARYEN_VERSION" && curl --fail --silent --show-error --location "$release" | tar -xz -C "$cache"; } ||
    missing "binaryen $BINARYEN_VERSION" "curl -L $release | tar -xz -C '$cache'"
  add_to_path "$cache/$folder/bin"
}

# Sets CHROMIUM to the browser's path, unless the user has.
find_chromium() {
  local candidate
  for candidate in "${CHROMIUM:-}" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "/Applications/Chromium.app/Contents/MacOS/Chromium"; do
    if [ -n "$candidate" ] && has "$candidate"; then
      CHROMIUM=$(command -v "$candidate")
      export CHROMIUM
      return
    fi
  done
  return 1
}

need_build_tools() {
  mkdir -p "$cache"
  need_rust
  need_node
  need_binaryen
  crate_tool wasm-bindgen wasm-bindgen-cli "$WASM_BINDGEN_VERSION"
}

need_test_tools() {
  conda_ready || rust_tool wasm-pack "$WASM_PACK_VERSION"
  if ! { find_chromium && has chromedriver; }; then
    system_tool "Chromium or its driver" "chromium chromium-driver" "brew install --cask google-chrome chromedriver"
    find_chromium
  fi
  rust_tool mdbook "$MDBOOK_VERSION"
  local ruff=$cache/ruff-$RUFF_VERSION
  [ -x "$ruff/bin/ruff" ] || conda_install "ruff-$RUFF_VERSION" "ruff=$RUFF_VERSION" ||
    { python3 -m venv "$ruff" && "$ruff/bin/pip" install --quiet "ruff==$RUFF_VERSION"; } >&2 ||
    missing "Python 3 with venv, for Ruff," "sudo apt-get install python3-venv    # macOS: brew install python"
  add_to_path "$ruff/bin"
}

need_compat_tools() {
  local sites=$cache/mkdocs-material-$MKDOCS_MATERIAL_VERSION-sphinx-$SPHINX_VERSION-rasterio-$RASTERIO_VERSION
  if [ ! -x "$sites/bin/mkdocs" ]; then
    announce "MkDocs Material, Sphinx and rasterio"
    { "$system_python" -m venv --clear "$sites" &&
      "$sites/bin/pip" install --quiet "mkdocs-material==$MKDOCS_MATERIAL_VERSION" "sphinx==$SPHINX_VERSION" \
        "rasterio==$RASTERIO_VERSION"; } >&2 ||
      missing "Python 3 with venv, for MkDocs," "sudo apt-get install python3-venv    # macOS: brew install python"
  fi
  add_to_path "$sites/bin"
  # Firefox has no WebGL2 in its headless mode, so on Linux it runs on a virtual display.
  if [ "$(uname)" = Darwin ]; then
    [ -d /Applications/Firefox.app ] || missing Firefox "brew install --cask firefox"
  elif ! { { has firefox-esr || has firefox; } && has xvfb-run && has xauth; }; then
    system_tool "Firefox or Xvfb" "firefox-esr xvfb xauth libgl1 libegl1 libgl1-mesa-dri libpci3" ""
  fi
  # On macOS, Safari's own driver stands in, once `safaridriver --enable` has allowed it.
  has safaridriver || has WebKitWebDriver || system_tool "WebKit's driver" webkit2gtk-driver ""
  has geckodriver || rust_tool geckodriver "$GECKODRIVER_VERSION"
}

print_exports() {
  # shellcheck disable=SC2016 # $PATH is for the caller's shell to expand.
  printf 'export PATH=%q"$PATH"\nexport CHROMIUM=%q\n' "$tool_path" "$CHROMIUM"
  printf 'export WASM_BINDGEN_TEST_TIMEOUT=300\n'
}
