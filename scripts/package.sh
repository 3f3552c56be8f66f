#!/usr/bin/env bash
# Make a .deb and a tarball in build/packages, or in the folder that is given
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
preset=${PRESET:-release}
folder=$(readlink -m "${1:-$ROOT/build/packages}")

need_packages dpkg-dev file
build "$preset" shell_help
umask 022
cpack --config "$ROOT/build/$preset/CPackConfig.cmake" -B "$folder" >&2
rm -r "$folder/_CPack_Packages"
ls "$folder"/replicheck*
