#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace hooke {

/// Groups of the numbers 0…size − 1 that grow by joining.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  /// The least member of the group.
  int find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(int first, int second) {
    first = find(first);
    second = find(second);
    parent_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<int> parent_;
};

}  // namespace hooke
