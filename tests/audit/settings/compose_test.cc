#include "tests/audit/settings/summary.h"

namespace replicheck::settings {
namespace {

std::string OneService(const std::string& image, const std::string& rest = "") {
  return "services:\n  k:\n    image: " + image + "\n    " + rest + "\n";
}

std::string WithMinIsr(const std::string& value) {
  return OneService("apache/kafka", "environment:\n    - KAFKA_MIN_INSYNC_REPLICAS" + value);
}

TEST(Compose, TakesTheVersionFromTheImage) {
  ExpectCases({
      {OneService("mirror.example:5000/apache/kafka-native:4.1.0-rc1@sha256:ab"), "v=4.1.0"},
      {OneService("bitnamilegacy/kafka:3.6.2-debian-12-r0"), "v=3.6.2"},
      {OneService("confluentinc/cp-server:8.0.1.arm64"), "v=4.0"},
      {OneService("confluentinc/cp-kafka:6.2.0"), "v=2.8"},
      {OneService("confluentinc/cp-kafka:5.4.3"), "v=2.4"},
      {OneService("confluentinc/cp-kafka:3.3.1"), "v=0.11.0"},
      {OneService("wurstmeister/kafka:2.13-2.8.1"), "v=2.8.1"},
      {OneService("apache/kafka:${TAG:-3.8.0}"), "v=3.8.0"},
      {OneService("apache/kafka:3.8${PATCH}", "environment: {KAFKA_MIN_INSYNC_REPLICAS: 2}"),
       "isr=2", "PATCH"},
      {OneService("provectuslabs/kafka-ui:0.7.2"), "error", "no settings"},
  });
}

TEST(Compose, UsesEachImagesVariableNames) {
  const std::string both =
      "environment: {KAFKA_MIN_INSYNC_REPLICAS: 2, KAFKA_CFG_MIN_INSYNC_REPLICAS: 3}";
  ExpectCases({
      {OneService("bitnami/kafka:latest", both), "isr=3", "KAFKA_CFG_"},
      {OneService("apache/kafka", both), "isr=2", "KAFKA_CFG_MIN_INSYNC_REPLICAS has no effect"},
      {OneService("bitnami/kafka", "environment: [KAFKA_DEFAULT_REPLICATION_FACTOR=3]"), "rf=3"},
      {OneService("ours", "environment: [KAFKA_CFG_MIN_INSYNC_REPLICAS=3]"), "isr=3"},
      {OneService("quay.io/strimzi/kafka:0.40.0-kafka-3.7.0",
                  "command: bin/kafka-server-start.sh c --override min.insync.replicas=2"),
       "isr=2 v=3.7.0"},
      {OneService("wurstmeister/kafka",
                  "environment: {KAFKA_CREATE_TOPICS: 'a:1:3,b:2:1:compact'}"),
       "a rf=3; b rf=1"},
      {OneService("app", "environment: {SPRING_KAFKA_PRODUCER_ACKS: 1}"), "acks=1"},
      {OneService("apache/kafka:3.9.0", "tmpfs: /var/lib/kafka/data"), "v=3.9.0 ephemeral=true",
       "ephemeral"},
      {WithMinIsr("=2") + "  init:\n    image: apache/kafka\n    command: kafka-topics --create",
       "isr=2", "not read"},
      {WithMinIsr("=2") +
           "  list:\n    image: apache/kafka\n    environment: [KAFKA_BROKER_ID=ignored]\n"
           "    command: kafka-topics --list --zookeeper z",
       "isr=2"},
      {WithMinIsr("=2") + "    image: x", "error", "f:6: duplicate key image"},
  });
}

TEST(Compose, Interpolates) {
  const std::map<std::string, std::string> around = {
      {"SET", "3"},
      {"EMPTY", ""},
      {"SECRET", "hunter2"},
      {".env", "export SET=9\nFILED=\"4\" # four\nLOOP=$LOOP\nKAFKA_MIN_INSYNC_REPLICAS=5"}};
  for (const Case& one : std::vector<Case>{{"=$SET", "isr=3"},
                                           {"=${EMPTY:-2}", "isr=2"},
                                           {"=${EMPTY-2}", "error", "empty"},
                                           {"=${UNSET:-${FILED}}", "isr=4"},
                                           {"=${SET:+2}${UNSET+1}", "isr=2"},
                                           {"", "isr=5"},
                                           {"=${UNSET:?hunter2}", "error", "UNSET"},
                                           {"=$SECRET", "error", "variable"},
                                           {"=$$SET", "error", "whole number"},
                                           {"=$LOOP", "error", "circular"},
                                           {"=${SET", "error", "never closed"}}) {
    SCOPED_TRACE(one.text);
    ExpectSummary(Sum({{"f", WithMinIsr(one.text)}}, {}, around), one.values, one.message);
  }
  ExpectSummary(Sum({{"f", WithMinIsr("=$UNSET")}}, {{"min-isr", "2"}}), "isr=2", "replaces it");
}

TEST(Compose, FollowsEnvFilesExtendsAndOverrides) {
  const std::string project = WithMinIsr("=2") + "    env_file: [./k.env]\n";
  ExpectSummary(
      Sum({{"d/f", project}}, {},
          {{"d/k.env", "KAFKA_MIN_INSYNC_REPLICAS=1\nKAFKA_DEFAULT_REPLICATION_FACTOR=3"}}),
      "rf=3 isr=2");
  ExpectSummary(Sum({{"d/f", project}}), "isr=2", "not read");
  ExpectSummary(Sum({{"f", "services:\n  a:\n    extends: {file: base.yml, service: k}"}}, {},
                    {{"base.yml", WithMinIsr("=2")}}),
                "isr=2");
  ExpectSummary(Sum({{"f", "services:\n  a: {extends: a}"}}), "error", "circular");
  const std::string more = "services:\n  k:\n    environment: {KAFKA_MIN_INSYNC_REPLICAS: 3}";
  ExpectSummary(Sum({{"more", more}, {"f", WithMinIsr("=2")}}), "isr=3", "");
}

}  // namespace
}  // namespace replicheck::settings
