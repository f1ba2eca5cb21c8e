#include <array>
#include <cmath>
#include <cstring>

#include "api/resumed_runs.hpp"
#include "base/crc32.hpp"
#include "base/format.hpp"
#include "io/checkpoint/entries.hpp"
#include "target.hpp"

namespace hooke::fuzz {
namespace {

struct Entry {
  std::string section, name, content;
};

struct Sample {
  RunOptions options;
  std::vector<Entry> entries{};
};

constexpr std::array<std::string_view, 2> sections = {"solver_cache", "physical_state"};

void add_entries(const std::string& bytes, const std::string& section, std::vector<Entry>& entries) {
  for (std::size_t at = 0; at < bytes.size() && bytes.compare(at, 6, "crc32 ") != 0;) {
    const std::size_t start = bytes.find('\n', at) + 1, space = bytes.rfind(' ', start - 1);
    const std::size_t size = std::stoul(bytes.substr(space, start - space));
    const std::string name = bytes.substr(at, space - at), content = bytes.substr(start, size);
    if (name == sections[0] || name == sections[1])
      add_entries(content, name, entries);
    else
      entries.push_back({section, name, content});
    at = start + size + 1;
  }
}

Sample sample_of(const Scene& scene, const char* method, std::optional<double> step) {
  Sample sample{{.step = step, .method = method, .threads = 1, .peaks = true, .averages = true, .checkpoints = true}};
  Simulation simulation(scene, sample.options);
  Log log;
  log.patience = 2;
  while (simulation.time() < 0.3) log.follow(simulation);
  const std::string bytes = encode_checkpoint(reread(simulation.checkpoint()).content());
  add_entries(bytes.substr(bytes.find('\n') + 1), "", sample.entries);
  return sample;
}

/// Each three bytes of `edits` are an entry, a place in it, and what to put there.
std::string edited(Sample sample, std::string_view edits) {
  constexpr auto extremes =
      std::to_array<double>({0,      1,   -1,  2,   3,      7,     0.5,    0.299,    24,        1e-9,
                             1e-300, 1e3, 1e9, 2e9, 0x1p53, 1e300, -1e300, INFINITY, -INFINITY, NAN});
  for (; edits.size() >= 3; edits.remove_prefix(3)) {
    const auto byte = [&](int place) -> std::size_t { return static_cast<unsigned char>(edits[place]); };
    std::string& content = sample.entries[byte(0) % sample.entries.size()].content;
    const std::size_t place = sizeof(double) * (byte(1) % (content.size() / sizeof(double) + 1));
    if (const std::size_t what = byte(2) % (extremes.size() + 1); what < extremes.size())
      content.replace(place, sizeof(double), reinterpret_cast<const char*>(&extremes[what]), sizeof(double));
    else
      content.resize(place);
  }
  const auto entry = [](std::string_view name, const std::string& content) {
    return formatted("{} {}\n{}\n", name, content.size(), content);
  };
  const auto joined = [&](std::string_view wanted) {
    std::string text;
    for (const auto& [section, name, content] : sample.entries)
      if (section == wanted) text += entry(name, content);
    return text;
  };
  std::string body = joined("");
  for (const std::string_view section : sections) body += entry(section, joined(section));
  return body;
}

void go_on(Simulation& simulation) {
  Log log;
  log.patience = 4;
  log.follow(simulation);
  for (const std::vector<double>& row : log.rows)
    for (const double value : row) require(std::isfinite(value), "a row is finite");
}

}  // namespace

/// A digit first picks a sound checkpoint to edit; anything else is read as the entries of format 1. The checksum is
/// made right, or nothing behind it would be reached.
void checkpoint(std::string_view input) {
  const Spacing close(3);
  static const Scene scene = Scene::parse(sampler_scene);
  static const std::array samples = {sample_of(scene, "auto", {}), sample_of(scene, "radau", {}),
                                     sample_of(scene, "verlet", 0.004), sample_of(scene, "realtime", {}),
                                     sample_of(scene, "rk4", 0.004)};
  if (input.starts_with('h')) decode_checkpoint(input, "run.checkpoint");
  const bool is_edit = !input.empty() && input[0] >= '0' && input[0] <= '9';
  const Sample& sample = samples[is_edit ? (input[0] - '0') % samples.size() : 0];
  std::string bytes =
      is_edit ? "hooke checkpoint 2\n" + edited(sample, input.substr(1)) : "hooke checkpoint 1\n" + std::string(input);
  bytes += formatted("crc32 {:08x}\n", crc32_of(bytes));
  try {
    Simulation simulation(scene, sample.options, decode_checkpoint(bytes, "run.checkpoint"));
    go_on(simulation);
  } catch (const SolverError&) {  // NOLINT(bugprone-empty-catch): a state may be sound and yet lead nowhere
  }
}

/// The first byte picks a sound snapshot, and the rest edit it. Its two times are kept equal, since `restore` runs from
/// one to the other however long that takes.
void snapshot(std::string_view input) {
  static const Scene scene = Scene::parse(sampler_scene);
  const auto sample_by = [](const char* method, std::optional<double> step) {
    Sample sample{{.step = step, .method = method, .threads = 1}};
    Simulation simulation(scene, sample.options);
    simulation.advance_to(0.3);
    add_entries(simulation.snapshot().bytes(), "", sample.entries);
    std::erase_if(sample.entries,
                  [](const Entry& entry) { return entry.name == "time" || entry.name == "state.time"; });
    return sample;
  };
  static const std::array samples = {sample_by("auto", {}), sample_by("verlet", 0.004), sample_by("realtime", {})};
  if (input.empty()) return;
  const Sample& sample = samples[static_cast<unsigned char>(input[0]) % samples.size()];
  std::string bytes = edited(sample, input.substr(1));
  entries::Writer file(bytes);
  for (const char* name : {"time", "state.time"}) file.number(name, 0.3);
  bytes += formatted("crc32 {:08x}\n", crc32_of(bytes));
  try {
    Simulation simulation(scene, sample.options);
    simulation.restore(Snapshot::from_bytes(bytes, scene, sample.options));
    go_on(simulation);
  } catch (const SolverError&) {  // NOLINT(bugprone-empty-catch): a state may be sound and yet lead nowhere
  }
}

}  // namespace hooke::fuzz
