# shellcheck shell=bash
# For the scripts that lint and test the viewer. Source it after scripts/lib.sh.

need_node_modules() {
  # Any Node from 18.18 on will do, and Debian's npm conflicts with other builds of Node.
  if ! hash node npm 2>/dev/null; then need_packages nodejs npm; fi
  if ! cmp --silent package-lock.json node_modules/installed-lock.json; then
    echo "Installing the packages of package-lock.json in node_modules" >&2
    npm ci --ignore-scripts --no-audit --no-fund --loglevel error
    cp package-lock.json node_modules/installed-lock.json
  fi
}
