#pragma once

#include <bit>
#include <cstdint>

namespace replicheck::kafka {

// A set of the ids from 1 to the width of `Bits`.
template <class Bits>
struct SmallSet {
  class Iterator {
   public:
    explicit Iterator(unsigned rest) : rest_(rest) {}
    std::uint8_t operator*() const { return std::countr_zero(rest_) + 1; }
    void operator++() { rest_ &= rest_ - 1; }
    bool operator==(const Iterator&) const = default;

   private:
    unsigned rest_;
  };

  // The id 0 stands for "nobody", and gives the empty set.
  static constexpr SmallSet Of(int id) { return {static_cast<Bits>((1U << id) >> 1)}; }
  static constexpr SmallSet UpTo(int id) { return {static_cast<Bits>((1U << id) - 1)}; }

  bool contains(int id) const { return (bits & Of(id).bits) != 0; }
  bool includes(SmallSet other) const { return (other - *this).empty(); }
  bool empty() const { return bits == 0; }
  int size() const {
    int count = 0;
    for (unsigned rest = bits; rest != 0; rest &= rest - 1) ++count;
    return count;
  }
  void insert(int id) { bits |= Of(id).bits; }
  void erase(int id) { bits &= ~Of(id).bits; }

  SmallSet operator|(SmallSet other) const { return {static_cast<Bits>(bits | other.bits)}; }
  SmallSet operator&(SmallSet other) const { return {static_cast<Bits>(bits & other.bits)}; }
  SmallSet operator-(SmallSet other) const { return {static_cast<Bits>(bits & ~other.bits)}; }
  bool operator==(const SmallSet&) const = default;

  Iterator begin() const { return Iterator(bits); }
  Iterator end() const { return Iterator(0); }

  Bits bits = 0;
};

}  // namespace replicheck::kafka
