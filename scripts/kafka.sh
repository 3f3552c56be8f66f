#!/usr/bin/env bash
# Fetch the jars of one Kafka release, and print their folder last
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

if [[ $# -ne 1 || ! $1 =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
  echo "usage: ./dev kafka VERSION, where VERSION is a full release number such as 4.3.1" >&2
  exit 2
fi
version=$1
home="${XDG_CACHE_HOME:-$HOME/.cache}/replicheck/kafka-$version"

command -v java >/dev/null || need_packages openjdk-17-jre-headless
if [[ ! -d $home ]]; then
  command -v mvn >/dev/null || need_packages maven
  mkdir -p "$(dirname "$home")"
  work=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  dependency() {
    echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>"
  }
  # The jars name no logger, and without one a broker that fails says nothing.
  cat >"$work/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>replicheck</groupId><artifactId>kafka-jars</artifactId><version>1</version>
  <dependencies>
    $(dependency org.apache.kafka kafka_2.13 "$version")
    $(dependency org.apache.kafka kafka-tools "$version")
    $(dependency org.slf4j slf4j-simple 1.7.36)
  </dependencies>
</project>
POM
  echo "Fetching Kafka $version with Maven" >&2
  if ! mvn --batch-mode --quiet --file "$work/pom.xml" -DoutputDirectory="$work/jars" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies >&2; then
    echo "Maven could not fetch Kafka $version. Is that a release?" >&2
    exit 2
  fi
  # The folder appears only when it is whole, so an interrupted fetch is never taken for one.
  mv --no-target-directory "$work/jars" "$home"
fi
echo "$home"
