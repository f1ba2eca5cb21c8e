#include "hooke/sweep.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "studies/random_law.hpp"

namespace hooke {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// m.x is x0·cos(√k·t), and is sampled only at the run's ends.
Scene oscillator(const std::string& more = "") {
  return Scene::parse(R"({"hooke": 1, "dimensions": 1, "parameters": {"k": "1 N/m", "x0": 2}, "parts": [
    {"type": "particle", "id": "m", "mass": 1, "position": ["x0"]},
    {"type": "spring", "a": [0], "b": "m", "stiffness": "k", "rest_length": 0, "axis": [1]}],
    "run": {"until": 3, "sample": 3})" +
                      more + "}");
}

std::vector<SweepRow> rows_of(const Sweep& sweep) {
  std::vector<SweepRow> rows;
  EXPECT_TRUE(sweep.run([&](const SweepRow& row) { rows.push_back(row); }));
  return rows;
}

TEST(Sweep, ReadsListsAndRanges) {
  EXPECT_THAT(value_list("-0.1:0.3:5", "1"), ElementsAre(-0.1, 0, 0.1, 0.2, 0.3));
  EXPECT_THAT(value_list("1 ms:1:4:log, max(2, 7)", "s"), ElementsAre(0.001, 0.01, 0.1, 1, 7));
  for (const char* bad : {"", "1,,2", "1:2", "0:1:0.1", "1:2:1", "0:1:3:log", "1 kg"})
    EXPECT_THROW(value_list(bad, "s"), InputError) << bad;
}

TEST(Sweep, MeasuresTheMotionAndNotItsSamples) {
  for (const char* method : {"auto", "radau", "verlet"}) {
    const Sweep sweep(oscillator(), {.vary = {"k=4,25"},
                                     .measures = {"min(m.x)", "max_abs(m.vx)", "mean(m.x)", "rms(m.x)", "last(m.x)"},
                                     .run = {.method = method}});
    EXPECT_EQ(sweep.measures()[1].unit, "m/s");
    for (const SweepRow& row : rows_of(sweep)) {
      const double omega = std::sqrt(row.parameters[0]), phase = 3 * omega;
      const std::vector<double> exact = {-2, 2 * omega, 2 * std::sin(phase) / phase,
                                         std::sqrt(2 + std::sin(2 * phase) / phase), 2 * std::cos(phase)};
      EXPECT_THAT(row.measures, testing::Pointwise(testing::DoubleNear(5e-5), exact)) << method;
    }
  }
}

TEST(Sweep, MeasuresUpToAStop) {
  const Sweep sweep(oscillator(R"(, "changes": [{"when": "m.x < 0", "stop": true}])"),
                    {.vary = {"k=4"}, .measures = {"last(t)", "mean(m.x)", "t_min(m.vx)"}});
  const std::vector<double> exact = {std::numbers::pi / 4, 4 / std::numbers::pi, std::numbers::pi / 4};
  EXPECT_THAT(sweep.row(0).measures, testing::Pointwise(testing::DoubleNear(1e-4), exact));
}

TEST(Sweep, RowsAreTheSameOnAnyThreadsAndAlone) {
  SweepOptions options = {.vary = {"k=-1,1,900"}, .random = {"x0=normal(1, 0.3)"}, .runs = 20, .seed = 7};
  options.run.threads = 1;
  const Sweep alone(oscillator(), options);
  options.run.threads = 5;
  const std::vector<SweepRow> serial = rows_of(alone), parallel = rows_of(Sweep(oscillator(), options));
  ASSERT_EQ(parallel.size(), 60U);
  for (int run = 0; run < 60; ++run) {
    EXPECT_EQ(to_csv(alone, parallel[run]), to_csv(alone, serial[run]));
    EXPECT_EQ(to_csv(alone, alone.row(run)), to_csv(alone, serial[run]));
    EXPECT_EQ(serial[run].parameters[1], serial[run % 20].parameters[1]);
    EXPECT_EQ(serial[run].measures.empty(), run < 20);
  }
  EXPECT_THAT(serial[0].failure, HasSubstr("stiffness"));
  options.seed = 8;
  EXPECT_NE(Sweep(oscillator(), options).row(0).parameters, serial[0].parameters);
}

TEST(Sweep, InterruptKeepsRowsInOrder) {
  for (const int threads : {1, 3}) {
    std::vector<std::int64_t> runs;
    const Sweep sweep(oscillator(), {.random = {"k=uniform(1, 2)"}, .runs = 100'000'000, .run = {.threads = threads}});
    EXPECT_FALSE(
        sweep.run([&](const SweepRow& row) { runs.push_back(row.run); }, [&](double) { return runs.size() < 5; }));
    EXPECT_GE(runs.size(), 5U);
    EXPECT_TRUE(std::is_sorted(runs.begin(), runs.end()));
  }
}

TEST(Sweep, RefusesBadOptionsBeforeAnyRun) {
  const std::vector<SweepOptions> bad = {{},
                                         {.vary = {"q=1"}},
                                         {.vary = {"k=1 kg"}},
                                         {.vary = {"k=1", "k=2"}},
                                         {.vary = {"k=1"}, .runs = 5},
                                         {.random = {"k=uniform(1,2)"}},
                                         {.random = {"k=uniform(2,1)"}, .runs = 5},
                                         {.random = {"k=gauss(2,1)"}, .runs = 5},
                                         {.vary = {"k=1"}, .measures = {"peak(m.x)"}},
                                         {.vary = {"k=1"}, .measures = {"max(n.x)"}}};
  for (const SweepOptions& options : bad) EXPECT_THROW(Sweep(oscillator(), options), InputError);
}

TEST(RandomLaw, HasItsMeanAndVariance) {
  constexpr int draws = 20'000;
  const double pi = std::numbers::pi, e = std::numbers::e;
  const std::vector<std::tuple<const char*, double, double>> laws = {
      {"uniform(2, 8)", 5, 3},
      {"normal(3, 2)", 3, 4},
      {"normal(0, 1, 0, 99)", std::sqrt(2 / pi), 1 - 2 / pi},
      {"lognormal(0, 0.25)", std::exp(1 / 32.0), std::exp(1 / 8.0) - std::exp(1 / 16.0)},
      {"loguniform(1, exp(1))", e - 1, (e * e - 1) / 2 - (e - 1) * (e - 1)},
      {"triangular(0, 1, 5)", 2, 21 / 18.0},
      {"exponential(3)", 3, 9},
      {"weibull(1, 2)", std::sqrt(pi) / 2, 1 - pi / 4},
      {"choice(1, 2, 6)", 3, 14 / 3.0}};
  for (const auto& [text, mean, variance] : laws) {
    const RandomLaw law(text, "1", Scene::parse(R"({"hooke": 2, "parts": []})"));
    double sum = 0, squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const double deviation = law.quantile(random_share(3, text, draw)) - mean;
      sum += deviation;
      squares += deviation * deviation;
    }
    EXPECT_NEAR(sum / draws, 0, 4 * std::sqrt(variance / draws)) << text;
    EXPECT_NEAR(squares / draws / variance, 1, 0.08) << text;
  }
  EXPECT_NEAR(RandomLaw("normal(0, 1)", "1", Scene::parse(R"({"hooke": 2, "parts": []})")).quantile(0.975),
              1.959963984540054, 1e-14);
}

TEST(RandomLaw, StreamsAndDrawsAreUncorrelated) {
  constexpr int draws = 50'000;
  double streams = 0, seeds = 0, neighbours = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const double share = random_share(0, "a", draw) - 0.5;
    streams += share * (random_share(0, "b", draw) - 0.5);
    seeds += share * (random_share(1, "a", draw) - 0.5);
    neighbours += share * (random_share(0, "a", draw + 1) - 0.5);
  }
  for (const double sum : {streams, seeds, neighbours}) EXPECT_LT(std::abs(12 * sum), 4 * std::sqrt(draws));
}

}  // namespace
}  // namespace hooke
