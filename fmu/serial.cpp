// The bytes are a line with the unit's GUID, the numbers of its `State`, any snapshot, and a checksum of all those.

#include "serial.hpp"

#include <zlib.h>

#include <cstring>
#include <stdexcept>

namespace hooke::fmu {
namespace {

std::string first_line(const Resources& resources) { return resources.guid + " state\n"; }

std::string checksum_of(std::string_view bytes) {
  const auto sum = static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

[[noreturn]] void refuse_as_damaged() {
  throw std::runtime_error("the serialised state is damaged or cut short. Use another copy of it.");
}

}  // namespace

std::string serialised(const Unit::Saved& saved, const Resources& resources) {
  std::string bytes = first_line(resources);
  const auto add = [&](double number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof(number)); };
  const Unit::State& state = saved.state;
  add(static_cast<int>(state.phase));
  add(state.start_time);
  for (const std::optional<double>& setting : {state.stop_time, state.tolerance}) {
    add(setting ? 1 : 0);
    add(setting.value_or(0));
  }
  for (const std::vector<double>* values : {&state.parameters, &state.starting})
    for (const double value : *values) add(value);
  if (saved.snapshot) bytes += saved.snapshot->bytes();
  return bytes + checksum_of(bytes);
}

Unit::Saved deserialised(std::string_view bytes, const Resources& resources) {
  std::string_view rest = bytes.substr(0, bytes.size() - std::min(bytes.size(), sizeof(std::uint32_t)));
  if (rest.empty() || bytes.substr(rest.size()) != checksum_of(rest)) refuse_as_damaged();
  if (!rest.starts_with(first_line(resources)))
    throw std::runtime_error("the serialised state is another unit's. Give it to the unit that made it.");
  rest.remove_prefix(first_line(resources).size());
  const auto take = [&] {
    double number = 0;
    if (rest.size() < sizeof(number)) refuse_as_damaged();
    std::memcpy(&number, rest.data(), sizeof(number));
    rest.remove_prefix(sizeof(number));
    return number;
  };
  Unit::Saved saved;
  Unit::State& state = saved.state;
  const double phase = take();
  state.start_time = take();
  if (!(phase >= 0 && phase < static_cast<int>(Unit::Phase::failed) && state.start_time >= 0)) refuse_as_damaged();
  state.phase = static_cast<Unit::Phase>(static_cast<int>(phase));
  for (std::optional<double>* setting : {&state.stop_time, &state.tolerance}) {
    const bool is_given = take() != 0;
    if (const double value = take(); is_given) *setting = value;
  }
  for (std::vector<double>* values : {&state.parameters, &state.starting})
    for (std::size_t i = 0; i < resources.parameters.size(); ++i) values->push_back(take());
  if (state.phase >= Unit::Phase::running)
    saved.snapshot = Snapshot::from_bytes(rest, resources.scene_with(state.starting), {.tolerance = state.tolerance});
  return saved;
}

}  // namespace hooke::fmu
