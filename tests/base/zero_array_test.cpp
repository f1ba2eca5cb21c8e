#include "base/zero_array.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace hooke {
namespace {

TEST(ZeroArray, CopiesAndClearsAtAnyLength) {
  for (const std::size_t count : {2, 300'001}) {
    std::vector<double> values(count);
    values.front() = -0.0;
    values.back() = 7;
    const ZeroArray array(values);
    EXPECT_TRUE(std::equal(array.begin(), array.end(), values.begin(), values.end()));
    EXPECT_TRUE(std::signbit(array[0]));
    array.clear();
    EXPECT_EQ(std::count(array.begin(), array.end(), 0.0), count);
  }
}

}  // namespace
}  // namespace hooke
