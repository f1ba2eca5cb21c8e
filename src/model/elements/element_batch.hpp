#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "model/elements/batch.hpp"
#include "model/elements/geometry.hpp"

namespace hooke {

/// The most rows in one element: a slider with its limits, friction and drive.
inline constexpr int most_rows = most_dimensions + 4;

/// Adds to some of the lists that lie in `items`, each from its entry of `starts` to the next.
inline void merge_lists(std::vector<int>& starts, std::vector<int>& items,
                        const std::map<int, std::vector<int>>& more) {
  std::vector<int> merged;
  for (int list = 0; list + 1 < std::ssize(starts); ++list) {
    const int first = static_cast<int>(merged.size());
    merged.insert(merged.end(), items.begin() + std::exchange(starts[list], first), items.begin() + starts[list + 1]);
    if (const auto added = more.find(list); added != more.end())
      for (const int item : added->second)
        if (std::find(merged.begin() + first, merged.end(), item) == merged.end()) merged.push_back(item);
  }
  starts.back() = static_cast<int>(merged.size());
  items = std::move(merged);
}

/// A batch of one type of element. The element has whichever of these it needs:
///
///     template <class T> void apply(const EvalContext<T>&) const;         adds its forces
///     StoredEnergy stored(const EvalContext<double>&) const;
///     void add_power(const EvalContext<double>&, Power&) const;           what it supplies and dissipates
///     void check_events(EventContext&) const;                             its zero-crossing functions
///     std::optional<double> inversion(const EvalContext<double>& before, const EvalContext<double>& after,
///                                     double miss) const;
///     double output(int which, const Evaluation&) const;
///     Wrench<double> reaction(const Evaluation&) const;
///     void count_turns(const EvalContext<double>&, double* discrete) const;
///
/// A constraint also has the members `first_row` and `row_count`, and
///
///     template <class T> void residual(const EvalContext<T>&, Measure<T>* rows) const;             g and g′
///     template <class T> void apply_multipliers(const EvalContext<T>&, const double* λ) const;     adds Gᵀ·λ
///     void set_bounds(const EvalContext<double>&, Constraint* rows) const;                         its kind and limits
///     void add_gains(const EvalContext<double>&, std::vector<ConstraintRows::Gain>&) const;        if it has any
///     void set_rows(const EvalContext<double>&, ConstraintRows&) const;         g, g′ and G at once, if that is
///     quicker
template <class Element>
class ElementBatch final : public Batch {
 public:
  Element& add(Element element, Label label, std::span<const int> coordinates) {
    if constexpr (is_joint) assert(element.row_count <= most_rows);
    labels_.push_back(label);
    coordinates_.insert(coordinates_.end(), coordinates.begin(), coordinates.end());
    starts_.push_back(static_cast<int>(coordinates_.size()));
    if constexpr (is_joint) row_count_ += element.row_count;
    return elements_.emplace_back(std::move(element));
  }

  /// Numbers the rows from `first`, once all the elements are in.
  void number_rows(int first) override {
    if constexpr (is_joint)
      for (Element& element : elements_) first = (element.first_row = first) + element.row_count;
  }

  [[nodiscard]] int first_row([[maybe_unused]] int element) const override {
    if constexpr (is_joint) return elements_[element].first_row;
    return 0;
  }

  void add_impulses([[maybe_unused]] const double* impulses, [[maybe_unused]] double* totals) const override {
    if constexpr (requires(const Element& joint) { joint.force_rows; })
      for (const Element& joint : elements_) totals[joint.first_row] += joint.force(impulses);
  }

  [[nodiscard]] int size() const override { return static_cast<int>(elements_.size()); }
  [[nodiscard]] Label label(int element) const override { return labels_[element]; }
  [[nodiscard]] bool has_forces() const override { return applies_forces; }
  [[nodiscard]] int row_count() const override { return row_count_; }

  void touched(int element, std::vector<int>& coordinates) const override {
    const std::span<const int> own = coordinates_of(element);
    coordinates.assign(own.begin(), own.end());
  }

  void touch_more(const std::map<int, std::vector<int>>& more) override { merge_lists(starts_, coordinates_, more); }

  void apply([[maybe_unused]] const EvalContext<double>& context) const override {
    if constexpr (applies_forces)
      for (const Element& element : elements_) element.apply(context);
  }

  void apply(int element, const EvalContext<Dual>& context, [[maybe_unused]] const double* multipliers) const override {
    if constexpr (applies_forces) elements_[element].apply(context);
    if constexpr (is_joint)
      if (const Element& joint = elements_[element]; multipliers != nullptr)
        favouring_plane(
            context, [&](const EvalContext<Dual>& at) { joint.apply_multipliers(at, multipliers + joint.first_row); });
  }

  void add_energy([[maybe_unused]] const EvalContext<double>& context, [[maybe_unused]] double& energy,
                  [[maybe_unused]] std::vector<StoredEnergy>* activations) const override {
    if constexpr (requires { &Element::stored; }) {
      for (const Element& element : elements_) {
        const StoredEnergy stored = element.stored(context);
        energy += stored.activation * stored.energy;
        if (activations != nullptr) activations->push_back(stored);
      }
    }
  }

  void add_power([[maybe_unused]] const EvalContext<double>& context, [[maybe_unused]] Power& power) const override {
    if constexpr (requires { &Element::add_power; })
      for (const Element& element : elements_) element.add_power(context, power);
  }

  void check_events([[maybe_unused]] EventContext& events) const override {
    if constexpr (requires { &Element::check_events; }) {
      for (int i = 0; i < size(); ++i) {
        events.owner = labels_[i];
        elements_[i].check_events(events);
      }
    }
  }

  void find_inversions([[maybe_unused]] const EvalContext<double>& before,
                       [[maybe_unused]] const EvalContext<double>& after, [[maybe_unused]] double miss,
                       [[maybe_unused]] std::vector<Inversion>& found) const override {
    if constexpr (requires { &Element::inversion; })
      for (int i = 0; i < size(); ++i)
        if (const std::optional<double> share = elements_[i].inversion(before, after, miss))
          found.push_back({labels_[i], *share});
  }

  [[nodiscard]] double output([[maybe_unused]] int element, [[maybe_unused]] int which,
                              [[maybe_unused]] const Evaluation& evaluation) const override {
    if constexpr (requires { &Element::output; }) return elements_[element].output(which, evaluation);
    return 0;
  }

  [[nodiscard]] Wrench<double> reaction([[maybe_unused]] int element, const Evaluation& evaluation) const override {
    if constexpr (requires { &Element::reaction; }) return elements_[element].reaction(evaluation);
    return Wrench<double>(evaluation.context.dimensions);
  }
  void count_turns([[maybe_unused]] const EvalContext<double>& context,
                   [[maybe_unused]] double* discrete) const override {
    if constexpr (requires { &Element::count_turns; })
      for (const Element& element : elements_) element.count_turns(context, discrete);
  }

  void lay_out_rows([[maybe_unused]] ConstraintRows& rows) const override {
    if constexpr (is_joint)
      for (int i = 0; i < size(); ++i)
        for (int row = 0; row < elements_[i].row_count; ++row) rows.add({.owner = labels_[i]}, coordinates_of(i));
  }

  void update_rows([[maybe_unused]] const EvalContext<double>& context,
                   [[maybe_unused]] ConstraintRows& rows) const override {
    if constexpr (is_joint) {
      for (const Element& element : elements_) element.set_bounds(context, &rows.rows[element.first_row]);
      if constexpr (requires { &Element::add_gains; })
        for (const Element& element : elements_) element.add_gains(context, rows.gains);
      favouring_plane(context, [&](const EvalContext<double>& at) {
        for (const Element& element : elements_) set_rows(element, at, rows);
      });
    }
  }

  void acceleration_bias([[maybe_unused]] const EvalContext<Dual>& context,
                         [[maybe_unused]] double* bias) const override {
    if constexpr (is_joint) {
      favouring_plane(context, [&](const EvalContext<Dual>& at) {
        std::array<Measure<Dual>, most_rows> residuals;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        for (const Element& element : elements_) {
          element.residual(at, residuals.data());
          for (int row = 0; row < element.row_count; ++row)
            bias[element.first_row + row] = residuals[row].rate.slope[0];
        }
      });
    }
  }

 private:
  static constexpr bool applies_forces = requires(const Element& element, const EvalContext<double>& context) {
    element.apply(context);
  };
  static constexpr bool is_joint = requires(const Element& element) { element.row_count; };

  static void set_rows(const Element& element, const EvalContext<double>& context, ConstraintRows& rows) {
    if constexpr (requires { &Element::set_rows; }) {
      element.set_rows(context, rows);
    } else {
      std::array<Measure<double>, most_rows> residuals;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::array<double, most_rows> unit;                // NOLINT(cppcoreguidelines-pro-type-member-init)
      element.residual(context, residuals.data());
      for (int row = 0; row < element.row_count; ++row) {
        // The generalised force of a unit multiplier is the row of G.
        for (int other = 0; other < element.row_count; ++other) unit[other] = other == row ? 1 : 0;
        element.apply_multipliers(context, unit.data());
        rows.set(element.first_row + row, residuals[row].value, residuals[row].rate, context.force);
      }
    }
  }
  [[nodiscard]] std::span<const int> coordinates_of(int element) const {
    return {coordinates_.data() + starts_[element], coordinates_.data() + starts_[element + 1]};
  }

  std::vector<Element> elements_;
  std::vector<Label> labels_;
  std::vector<int> starts_{0}, coordinates_;
  int row_count_ = 0;
};

}  // namespace hooke
