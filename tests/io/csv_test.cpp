#include "io/csv.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <limits>

namespace hooke {
namespace {

std::string as_number(double value) {
  std::string line;
  append_number(line, value);
  return line;
}

std::string as_cell(std::string_view text) {
  std::string line;
  append_cell(line, text);
  return line;
}

TEST(CsvWriting, NumbersAreShort) {
  EXPECT_EQ(as_number(0.1), "0.1");
  EXPECT_EQ(as_number(-3), "-3");
  EXPECT_EQ(as_number(1e-30), "1e-30");
  EXPECT_EQ(as_number(-0.0), "0");
}

TEST(CsvWriting, NumbersReadBackExactly) {
  using Limits = std::numeric_limits<double>;
  for (const double value : {0.1 + 0.2, 1.0 / 3, -Limits::min(), Limits::lowest(), Limits::denorm_min(), -1e-4 / 3})
    EXPECT_EQ(std::strtod(as_number(value).c_str(), nullptr), value);
}

TEST(CsvWriting, QuotesOnlyWhereNeeded) {
  EXPECT_EQ(as_cell("left-wheel.x"), "left-wheel.x");
  EXPECT_EQ(as_cell("a,b"), R"("a,b")");
  EXPECT_EQ(as_cell(R"(6" nail)"), R"("6"" nail")");
  EXPECT_EQ(as_cell("two\nlines"), "\"two\nlines\"");
}

TEST(CsvWriting, TextCannotBecomeAFormula) {
  for (const std::string text : {"=1+1", "+1", "-1", "@SUM(A1)"}) EXPECT_EQ(as_cell(text), "'" + text);
  EXPECT_EQ(as_cell(" =1"), R"(" '=1")");
  EXPECT_EQ(as_cell("a;=1"), R"("a;'=1")");
}

}  // namespace
}  // namespace hooke
