// A digest of a table that shows whether two reads of a partition gave the same rows. It ignores
// their order, which a database need not repeat.
#pragma once

#include <cstdint>
#include <cstring>
#include <numeric>
#include <string_view>
#include <vector>

namespace lmvet {

class Fingerprint {
 public:
  explicit Fingerprint(std::size_t rows) : rows_(rows, 0) {}

  // `word_of(i)` gives the column's value in row i as 64 bits.
  template <typename WordOf>
  void add_column(const WordOf& word_of) {
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] = mix(rows_[i] ^ word_of(i));
  }

  std::uint64_t digest() const {
    return std::accumulate(rows_.begin(), rows_.end(), std::uint64_t{rows_.size()},
                           [](std::uint64_t sum, std::uint64_t row) { return sum + mix(row); });
  }

  static std::uint64_t word(double value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  }

  static std::uint64_t word(std::string_view text) {
    std::uint64_t state = text.size();
    for (const char letter : text) state = mix(state ^ static_cast<unsigned char>(letter));
    return state;
  }

 private:
  // One-to-one, so that a change to a single value always changes the digest.
  static std::uint64_t mix(std::uint64_t bits) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 32) ^ 1) * kGoldenRatio;
    return bits ^ (bits >> 29);
  }

  std::vector<std::uint64_t> rows_;
};

}  // namespace lmvet
