#include "solve/dynamics/jacobian.hpp"

#include <algorithm>

namespace hooke {

EvalContext<Dual>& Differentiator::load(const EvalContext<double>& context) {
  const int count = forces_.model().dofs.count();
  position_.assign(context.position, context.position + count);
  velocity_.assign(context.velocity, context.velocity + count);
  force_.assign(count, 0.0);
  internal_.assign(context.internal, context.internal + forces_.model().starting_internals.size());
  context_ = same_but_for_motion<Dual>(context);
  context_.time = context.time;
  context_.position = position_.data();
  context_.velocity = velocity_.data();
  context_.internal = internal_.data();
  context_.force = force_.data();
  return context_;
}

std::vector<double> Differentiator::directional(const double* multipliers) {
  for (const Batch* batch : forces_.batches())
    for (int element = 0; element < batch->size(); ++element) batch->apply(element, context_, multipliers);
  std::vector<double> slopes(force_.size());
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] = force_[i].slope[0];
  std::vector<JacobianEntry> drag;
  add_drag(drag);
  for (const JacobianEntry& entry : drag) slopes[entry.row] -= entry.damping * velocity_[entry.row].slope[0];
  return slopes;
}

void Differentiator::add(const Batch& batch, int element, const double* multipliers,
                         std::vector<JacobianEntry>& entries) {
  const Model& model = forces_.model();
  assert(std::ssize(force_) == model.dofs.count());
  if (batch.is_inert()) return;
  batch.touched(element, touched_);
  columns_.clear();
  for (const int i : touched_)
    if (model.is_free[i] != 0 || model.dofs.is_angle(i) || model.nodes[model.dofs.node_of(i)].is_driven)
      columns_.push_back(i);
  // A constraint's force depends on positions alone, so twice as many columns fit in one evaluation.
  const int lanes_each = batch.has_forces() ? 2 : 1, together = Dual::lanes / lanes_each;
  for (int first = 0; first < std::ssize(columns_); first += together) {
    const int count = std::min(together, static_cast<int>(columns_.size()) - first);
    const auto seed_columns = [&](double value) {
      for (int i = 0; i < count; ++i) {
        position_[columns_[first + i]].slope[i] = value;
        if (lanes_each == 2) velocity_[columns_[first + i]].slope[together + i] = value;
      }
    };
    seed_columns(1);
    batch.apply(element, context_, multipliers);
    seed_columns(0);
    for (const int row : touched_) {
      const auto& slope = force_[row].slope;
      for (int i = 0; i < count && model.is_free[row] != 0; ++i)
        entries.push_back({row, columns_[first + i], -slope[i], lanes_each == 2 ? -slope[together + i] : 0});
      force_[row] = 0.0;
    }
  }
}

void Differentiator::add_drag(std::vector<JacobianEntry>& entries) const {
  const Model& model = forces_.model();
  for (int node = 0; node < model.node_count() && forces_.has_drag(); ++node)
    for (const int i : model.dofs.position_of(node))
      if (model.nodes[node].drag > 0 && model.is_free[i] != 0) entries.push_back({i, i, 0, model.nodes[node].drag});
}

void Differentiator::assemble(const Evaluation& evaluation, std::vector<JacobianEntry>& entries, Terms terms) {
  load(evaluation.context);
  for (std::size_t number = 0; const Batch* batch : forces_.batches()) {
    const bool is_applied = number++ < forces_.model().batches.size() && batch->row_count() == 0;
    if (terms == (is_applied ? Terms::others : Terms::applied)) continue;
    for (int element = 0; element < batch->size(); ++element) add(*batch, element, evaluation.multipliers, entries);
  }
  if (terms != Terms::applied) add_drag(entries);
}

}  // namespace hooke
