# shellcheck shell=bash
# What the other scripts and .ci/run need from the machine. Source this file; it only defines functions.

say() {
    printf '%s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# install_packages WHAT PACKAGE...
# Installs the packages on Debian and Ubuntu. Elsewhere it says what is missing, and fails.
install_packages() {
    local what=$1 as_root=(env)
    shift
    if ! have apt-get; then
        say "Missing: $what. Install it with your package manager (Debian calls it: $*) and run this again."
        return 1
    fi
    if [ "$(id -u)" -ne 0 ]; then
        if ! have sudo; then
            say "Missing: $what. As root, run: apt-get install $*"
            return 1
        fi
        as_root=(sudo env)
    fi
    say "Missing: $what. Installing $* with apt-get."
    # One unreachable source fails the update, though the packages may well come from another.
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the package lists already here."
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

need_rust() {
    have cargo || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    if ! have cargo; then
        say "Missing: Rust 1.95 or later. Install it from https://rustup.rs and run this again."
        return 1
    fi
    if [ "$(uname -s)" = Linux ] && ! have cc; then
        install_packages "a linker" gcc libc6-dev
    fi
}

have_library() {
    local libraries
    # Without a cache to ask, as on musl and NixOS, it has to be taken on trust.
    libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null) || return 0
    [[ $libraries == *"$1"* ]]
}

have_vulkan_driver() {
    local folder
    [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || return 0
    for folder in /etc /usr/share /usr/local/share /run/opengl-driver/share "${XDG_DATA_HOME:-$HOME/.local/share}"; do
        compgen -G "$folder/vulkan/icd.d/*.json" >/dev/null && return 0
    done
    return 1
}

# macOS and Windows always have an adapter. On Linux, Mesa's drivers include one that needs no GPU.
need_adapter() {
    [ "$(uname -s)" = Linux ] || return 0
    if ! have_vulkan_driver; then
        install_packages "a Vulkan driver (Mesa's lavapipe needs no GPU)" mesa-vulkan-drivers libvulkan1
    elif ! have_library libvulkan.so.1; then
        install_packages "the Vulkan loader" libvulkan1
    fi
}

# The viewer's test opens a real window. winit loads these libraries when it runs, so no build shows one to be missing.
need_x_server() {
    [ "$(uname -s)" = Linux ] || return 0
    local pair missing=()
    have Xvfb || missing+=(xvfb)
    for pair in libX11.so.6=libx11-6 libX11-xcb.so.1=libx11-xcb1 libXcursor.so.1=libxcursor1 libXi.so.6=libxi6 \
        libxcb.so.1=libxcb1 libxkbcommon.so.0=libxkbcommon0 libxkbcommon-x11.so.0=libxkbcommon-x11-0; do
        have_library "${pair%=*}" || missing+=("${pair#*=}")
    done
    [ "${#missing[@]}" -eq 0 ] || install_packages "an X server without a screen, or its libraries" "${missing[@]}"
}

need_node() {
    have npm || install_packages "Node.js" nodejs npm
}

# Makes a Python environment in the build folder, with these packages, and puts it first on the path.
need_python_tools() {
    local tools=${CARGO_TARGET_DIR:-$PWD/target}/python-tools
    if [ ! -x "$tools/bin/pip" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python" python3 python3-venv
        python3 -m venv "$tools"
    fi
    "$tools/bin/pip" install --quiet --disable-pip-version-check "$@"
    tools=$(cd "$tools/bin" && pwd)
    # PyO3 is built again whenever the path changes.
    [[ :$PATH: == *":$tools:"* ]] || PATH=$tools:$PATH
}

tools_folder() {
    mkdir -p "${CARGO_TARGET_DIR:-target}"
    (cd "${CARGO_TARGET_DIR:-target}" && pwd)
}

need_web_packages() {
    need_node
    [ web/node_modules/.package-lock.json -nt web/package-lock.json ] || npm ci --prefix web --silent --no-audit --no-fund
}

need_chromium() {
    [ -n "${CHROMIUM:-}" ] || have chromium || have google-chrome || install_packages "Chromium" chromium
}

# It must have the very version of the crate.
need_wasm_bindgen() {
    local version
    version=$(awk -F'"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' Cargo.lock)
    PATH=$(tools_folder)/wasm-bindgen/bin:$PATH
    if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
        cargo install --quiet --debug wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root "$(tools_folder)/wasm-bindgen"
    fi
}

# need_targets TARGET...
# Makes `cross_cargo` able to build for them: by rustup or, where that cannot fetch, with a toolchain from conda-forge.
need_targets() {
    local target missing=() toolchain
    toolchain=$(tools_folder)/cross-rust
    for target in "$@"; do
        [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ] || [ -d "$toolchain/lib/rustlib/$target" ] || missing+=("$target")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    [ -d "$toolchain" ] || ! rustup target add "${missing[@]}" 2>/dev/null || return 0
    if ! have micromamba; then
        say "Missing: Rust's standard library for ${missing[*]}. Run: rustup target add ${missing[*]}"
        return 1
    fi
    micromamba "$([ -d "$toolchain" ] && echo install || echo create)" --quiet --yes --prefix "$toolchain" --channel conda-forge \
        rust=1.96.0 "${missing[@]/#/rust-std-}" >&2
}

# Another compiler's output has a folder of its own, so that neither outdates the other's.
cross_folder() {
    echo "$(tools_folder)/cross"
}

cross_cargo() {
    PATH=$(tools_folder)/cross-rust/bin:$PATH CARGO_TARGET_DIR=$(cross_folder) cargo "$@"
}

# Debug builds then leave each shader that they link there, for the tests that give them to other compilers.
keep_shaders() {
    SCUMBLE_TEST_SHADERS=$(tools_folder)/shaders
    mkdir -p "$SCUMBLE_TEST_SHADERS"
    export SCUMBLE_TEST_SHADERS
}

need_actionlint() {
    PATH=$PATH:$(tools_folder)/actionlint/bin
    have actionlint && return 0
    if have micromamba; then
        micromamba create --quiet --yes --prefix "$(tools_folder)/actionlint" --channel conda-forge actionlint >&2
    else
        have go || install_packages "Go, to build actionlint" golang-go
        GOBIN=$(tools_folder)/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
    fi
}
