#include "tests/fuzz/settings_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return replicheck::settings::FuzzSettings(
      "topics.txt", "Topic: t PartitionCount: 1 ReplicationFactor: 3 Configs:\n", data, size);
}
