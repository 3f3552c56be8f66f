#include "checker/packing.h"

namespace replicheck::packing {

static_assert(std::endian::native == std::endian::little, "keys are stored as little-endian bytes");

bool HasBitInstructions() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

std::uint64_t GatherSlowly(std::uint64_t word, std::uint64_t mask) {
  std::uint64_t bits = 0;
  for (int at = 0; mask != 0; mask &= mask - 1)
    bits |= (word >> std::countr_zero(mask) & 1) << at++;
  return bits;
}

std::uint64_t ScatterSlowly(std::uint64_t bits, std::uint64_t mask) {
  std::uint64_t word = 0;
  for (; mask != 0; mask &= mask - 1, bits >>= 1) word |= (bits & 1) << std::countr_zero(mask);
  return word;
}

}  // namespace replicheck::packing
