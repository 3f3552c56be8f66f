#include "tests/fuzz/settings_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return replicheck::settings::FuzzSettings("configs.txt", "Dynamic configs for broker 1 are:\n",
                                            data, size);
}
