#pragma once

namespace hooke {

/// One evaluation of the model: what parts may read, and where their forces go. T is double, or Dual for derivatives.
/// It is a view: its arrays belong to the state and to the `ForceEvaluator`, whose next evaluation overwrites them.
template <class T>
struct EvalContext {
  // The narrow members come first. With padding further in, GCC would clear each new one with a slow string
  // instruction.
  int dimensions = 2;
  /// A force that is continuous but not smooth, as where a link goes slack, takes its branch from the state and not
  /// from a discrete state. For methods that step over such kinks.
  bool follows_kinks = false;
  bool is_stiffest = false;  ///< every part is as stiff as it can get, for choosing a stable step
  bool is_static = false;    ///< time stands still, so no signal has a rate of its own
  double size = 1;           ///< the scene's
  double loss_time = -1;     ///< 1/ω at which a loss factor counts as a damper; if negative, each part's own
  T time = T(0.0);
  const T* position = nullptr;  ///< per coordinate, as are the velocity, the mass and the force
  const T* velocity = nullptr;
  const double* mass = nullptr;
  const T* internal = nullptr;  ///< the scene's `states`, and then the parts' own
  const double* discrete = nullptr;
  const double* frames = nullptr;    ///< the discrete states that `ReferenceFrame` reads
  const double* impulses = nullptr;  ///< as `State::impulses`; null if that is empty

  /// Results of the last evaluation, for signals that use them: per coordinate, and per node for contact.
  const double* acceleration = nullptr;
  const double* net_force = nullptr;
  const double* contact_force = nullptr;
  const double* observed = nullptr;  ///< per entry of `Model::observed`

  T* force = nullptr;
  double* internal_rate = nullptr;  ///< null where only forces are wanted
};

/// A context of another type of number, which lacks the time, the state vector and the forces.
template <class T, class From>
EvalContext<T> same_but_for_motion(const EvalContext<From>& context) {
  return {.dimensions = context.dimensions,
          .follows_kinks = context.follows_kinks,
          .is_stiffest = context.is_stiffest,
          .is_static = context.is_static,
          .size = context.size,
          .loss_time = context.loss_time,
          .mass = context.mass,
          .discrete = context.discrete,
          .frames = context.frames,
          .impulses = context.impulses,
          .acceleration = context.acceleration,
          .net_force = context.net_force,
          .contact_force = context.contact_force,
          .observed = context.observed};
}

/// A context together with the constraints' forces there. Outputs and events are read from one.
struct Evaluation {
  EvalContext<double> context;
  const double* multipliers = nullptr;  ///< λ, per constraint row
};

}  // namespace hooke
