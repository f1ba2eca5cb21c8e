// A snapshot's bytes: entries as a checkpoint has them, and their checksum.

#include "api/run/run_facts.hpp"
#include "api/run/running.hpp"
#include "base/crc32.hpp"
#include "base/format.hpp"
#include "hooke/version.hpp"
#include "io/checkpoint/restart_entries.hpp"
#include "parts/registry.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {
namespace {

[[noreturn]] void refuse_snapshot(const std::string& message) { throw InputError(Diagnostic{"", 0, "", "", message}); }

std::string seal_of(std::string_view bytes) { return formatted("crc32 {:08x}\n", crc32_of(bytes)); }

std::string run_identity(const Setup& setup) {
  std::string text;
  for (const auto& [name, value] : run_facts(setup.scene, setup.compiler, setup.settings))
    text += formatted("{} {}\n", name, value);
  return seal_of(text);
}

void check_state(const State& state, const Model& model, Settings settings, const std::vector<std::uint8_t>& is_tiled) {
  // A snapshot has a restart point's state, and none of the rest.
  settings.wants_peaks = settings.wants_averages = false;
  if (std::string fault = restart_point_fault({state}, model, settings, is_tiled); !fault.empty())
    throw entries::Fault{std::move(fault)};
}

}  // namespace

std::string Snapshot::bytes() const {
  if (content_->setup.is_edited)
    refuse_snapshot("the run has been edited or held, so its snapshot can be kept only in memory.");
  std::string bytes;
  entries::Writer file(bytes);
  file.text("hooke snapshot", version());
  file.text("run", run_identity(content_->setup));
  file.number("time", content_->time);
  file.number("has_stopped", content_->has_stopped);
  write_parameters(file, content_->setup.compiler.changed());
  write_state(file, content_->state);
  return bytes + seal_of(bytes);
}

Snapshot Snapshot::from_bytes(std::string_view bytes, const Scene& scene, const RunOptions& options) {
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), seal_of("").size()));
  if (bytes.substr(body.size()) != seal_of(body))
    refuse_snapshot("the snapshot is damaged or cut short: its checksum is wrong. Use another copy of it.");
  try {
    const entries::Reader file(body);
    if (file.text("hooke snapshot") != version())
      refuse_snapshot("the snapshot is from another release of Hooke. Use that, or start the run again.");
    Simulation::Implementation own(Setup{scene, options, {scene.document(), part_types()}});
    std::shared_ptr<const Model> model = own.compile();
    if (file.text("run") != run_identity(own))
      refuse_snapshot("the snapshot is of another scene, or of other parameters or options. Give them as they were.");
    if (const ParameterValues changed = read_parameters(file); !changed.empty())
      model = own.compiler.recompile(changed);
    Content content{own, model, read_state(file, *model), 0, false};
    file.number("time", content.time, entries::not_negative);
    file.number("has_stopped", content.has_stopped);
    std::vector<std::uint8_t> is_tiled;
    if (own.settings.method == Settings::Method::verlet) is_tiled = find_tiled_nodes(*model, own.settings.outputs);
    check_state(content.state, *model, own.settings, is_tiled);
    Snapshot snapshot;
    snapshot.content_ = std::make_shared<const Content>(std::move(content));
    return snapshot;
  } catch (const entries::Fault& fault) {
    refuse_snapshot(formatted("the snapshot is not as a run leaves it, in its '{}'. Use another.", fault.name));
  }
}

}  // namespace hooke
