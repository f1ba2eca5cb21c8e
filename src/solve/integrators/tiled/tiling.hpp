#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "contact/contact_system.hpp"
#include "model/model.hpp"
#include "solve/integrators/tiled/tiled_verlet.hpp"

namespace hooke {

/// Marks the nodes that only linear links, gravity, drag and rigid contact act on, which the tuned path can move by
/// itself. Empty if the model has too few linear links for that path.
std::vector<std::uint8_t> find_tiled_nodes(const Model& model, std::span<const Output> outputs = {});

/// Whether the model is large, and the kernel by itself gives all its accelerations.
bool fits_tiles_whole(const Model& model);

/// Whether their contacts need `ParticleContacts`, as the kernel by itself knows only flat ground.
bool has_particle_contacts(const Model& model, const std::vector<std::uint8_t>& is_tiled);

/// Whether they may touch anything at all.
inline bool has_tiled_contacts(const Model& model, const std::vector<std::uint8_t>& is_tiled) {
  return !is_tiled.empty() && (!model.surfaces.half_spaces.empty() || has_particle_contacts(model, is_tiled));
}

/// Moves each of those nodes that is inside a ground to the nearest place outside all of them. Gives the deepest
/// overlap.
std::optional<ContactSystem::Overlap> lift_tiled_nodes(const Model& model, const std::vector<std::uint8_t>& is_tiled,
                                                       double* position);

/// `outside` lists the nodes that `is_tiled` leaves out.
std::unique_ptr<TiledVerlet> make_tiles(const Model& model, const std::vector<std::uint8_t>& is_tiled,
                                        const std::vector<std::int32_t>& outside, int threads, bool keeps_ledger,
                                        bool has_stages = false);

}  // namespace hooke
