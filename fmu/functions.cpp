// The functions of FMI 2.0 for co-simulation. The standard's types are plain C ones: a Boolean is an int.

#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

#include "serial.hpp"
#include "unit.hpp"

namespace hooke::fmu {

enum class Status : int { ok = 0, warning = 1, discard = 2, error = 3 };  // NOLINT(performance-enum-size)

struct Callbacks {
  void (*logger)(void* environment, const char* instance, Status status, const char* category, const char* format, ...);
  void *allocate, *release, *step_finished, *environment;
};

struct Instance {
  void log(Status status, const char* category, const std::string& message) const {
    std::string text;
    // A single # would start a value reference.
    for (const char letter : message) text.append(letter == '#' ? 2 : 1, letter);
    if (callbacks.logger != nullptr)
      callbacks.logger(callbacks.environment, name.c_str(), status, category, "%s", text.c_str());
  }

  std::string name;
  Callbacks callbacks;
  bool logs_events;
  Status outcome = Status::ok;  ///< of the call in progress
  std::unique_ptr<Unit> unit{};
};

namespace {

/// No exception may reach the host.
Status guarded(Instance* instance, const std::function<void(Unit&)>& work) noexcept {
  if (instance == nullptr) return Status::error;
  instance->outcome = Status::ok;
  try {
    work(*instance->unit);
    return instance->outcome;
  } catch (const std::exception& error) {
    instance->unit->fail();
    instance->log(Status::error, "logStatusError", error.what());
    return Status::error;
  }
}

Status unsupported(Instance* instance, const char* message) {
  return guarded(instance, [&](Unit& /*unit*/) { throw std::runtime_error(message); });
}

Status none_of(Instance* instance, std::size_t count) {
  return count == 0 ? Status::ok : unsupported(instance, "all the unit's variables are of the type Real.");
}

std::string bytes_of(const void* state, const Unit& unit) {
  if (state == nullptr) throw std::runtime_error("there is no state to serialise. Save one first.");
  return serialised(*static_cast<const Unit::Saved*>(state), unit.resources());
}

Status has_no_derivatives(Instance* instance) {
  return unsupported(instance, "the unit neither takes nor gives derivatives.");
}

template <class Value>
Status answer(Instance* instance, bool is_known, Value* destination, const std::function<Value(const Unit&)>& ask) {
  if (instance == nullptr || destination == nullptr) return Status::error;
  if (is_known) *destination = ask(*instance->unit);
  return is_known ? Status::ok : Status::discard;
}

std::optional<double> if_defined(int is_defined, double value) {
  return is_defined != 0 ? std::optional(value) : std::nullopt;
}

constexpr int co_simulation = 1, last_successful_time = 2, terminated = 3;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): the names are the standard's
extern "C" {

const char* fmi2GetTypesPlatform() { return "default"; }
const char* fmi2GetVersion() { return "2.0"; }

void* fmi2Instantiate(const char* name, int type, const char* guid, const char* location, const void* callbacks,
                      int /*visible*/, int logging) {
  auto instance = std::make_unique<Instance>(
      Instance{name != nullptr ? name : "",
               callbacks != nullptr ? *static_cast<const Callbacks*>(callbacks) : Callbacks{}, logging != 0});
  try {
    if (type != co_simulation) throw std::runtime_error("the unit is for co-simulation, not model exchange.");
    if (guid == nullptr || location == nullptr)
      throw std::runtime_error("the unit needs its GUID and the location of its resources.");
    const auto warn = [own = instance.get()](const std::string& message) {
      own->outcome = Status::warning;
      own->log(Status::warning, "logStatusWarning", message);
    };
    const auto tell_event = [own = instance.get()](const std::string& message) {
      if (own->logs_events) own->log(Status::ok, "logEvents", message);
    };
    instance->unit = std::make_unique<Unit>(Resources(location, guid), warn, tell_event);
    return instance.release();
  } catch (const std::exception& error) {
    instance->log(Status::error, "logStatusError", error.what());
    return nullptr;
  }
}

void fmi2FreeInstance(Instance* instance) { delete instance; }

Status fmi2SetDebugLogging(Instance* instance, int is_on, std::size_t count, const char* const* categories) {
  return guarded(instance, [&](Unit& /*unit*/) {
    bool names_events = count == 0;
    for (std::size_t i = 0; i < count; ++i) names_events |= std::strcmp(categories[i], "logEvents") == 0;
    if (names_events) instance->logs_events = is_on != 0;
  });
}

Status fmi2SetupExperiment(Instance* instance, int has_tolerance, double tolerance, double start, int has_stop,
                           double stop) {
  return guarded(instance, [&](Unit& unit) {
    unit.set_up(if_defined(has_tolerance, tolerance), start, if_defined(has_stop, stop));
  });
}

Status fmi2EnterInitializationMode(Instance* instance) { return guarded(instance, &Unit::enter_initialisation); }
Status fmi2ExitInitializationMode(Instance* instance) { return guarded(instance, &Unit::exit_initialisation); }
Status fmi2Terminate(Instance* instance) { return guarded(instance, &Unit::terminate); }
Status fmi2Reset(Instance* instance) { return guarded(instance, &Unit::reset); }

Status fmi2GetReal(Instance* instance, const unsigned* references, std::size_t count, double* values) {
  return guarded(instance, [&](Unit& unit) {
    for (std::size_t i = 0; i < count; ++i) values[i] = unit.get(references[i]);
  });
}

Status fmi2SetReal(Instance* instance, const unsigned* references, std::size_t count, const double* values) {
  return guarded(instance, [&](Unit& unit) {
    for (std::size_t i = 0; i < count; ++i) unit.set(references[i], values[i]);
  });
}

Status fmi2DoStep(Instance* instance, double from, double size, int /*never_goes_back*/) {
  return guarded(instance, [&](Unit& unit) {
    if (!unit.step(from, size)) instance->outcome = Status::discard;
  });
}

Status fmi2GetFMUstate(Instance* instance, void** state) {
  return guarded(instance, [&](Unit& unit) {
    if (*state == nullptr)
      *state = new Unit::Saved(unit.save());
    else
      *static_cast<Unit::Saved*>(*state) = unit.save();
  });
}

Status fmi2SetFMUstate(Instance* instance, void* state) {
  if (state == nullptr) return unsupported(instance, "there is no state to restore. Save one first.");
  return guarded(instance, [&](Unit& unit) { unit.restore(*static_cast<const Unit::Saved*>(state)); });
}

Status fmi2FreeFMUstate(Instance*, void** state) {
  if (state != nullptr) delete static_cast<Unit::Saved*>(std::exchange(*state, nullptr));
  return Status::ok;
}

Status fmi2SerializedFMUstateSize(Instance* instance, void* state, std::size_t* size) {
  return guarded(instance, [&](Unit& unit) { *size = bytes_of(state, unit).size(); });
}

Status fmi2SerializeFMUstate(Instance* instance, void* state, char* destination, std::size_t size) {
  return guarded(instance, [&](Unit& unit) {
    const std::string bytes = bytes_of(state, unit);
    if (destination == nullptr || size != bytes.size())
      throw std::runtime_error("the state takes " + std::to_string(bytes.size()) +
                               " bytes. Give the size that fmi2SerializedFMUstateSize tells.");
    bytes.copy(destination, size);
  });
}

Status fmi2DeSerializeFMUstate(Instance* instance, const char* bytes, std::size_t size, void** state) {
  // Unlike fmi2GetFMUstate, this always makes a new state, so `*state` may hold anything.
  return guarded(instance, [&](Unit& unit) {
    *state = new Unit::Saved(deserialised({bytes, bytes != nullptr ? size : 0}, unit.resources()));
  });
}

Status fmi2GetRealStatus(Instance* instance, int kind, double* value) {
  return answer<double>(instance, kind == last_successful_time, value, &Unit::time);
}
Status fmi2GetBooleanStatus(Instance* instance, int kind, int* value) {
  return answer<int>(instance, kind == terminated, value, &Unit::has_stopped);
}
Status fmi2GetStatus(Instance*, int, Status*) { return Status::discard; }
Status fmi2GetIntegerStatus(Instance*, int, int*) { return Status::discard; }
Status fmi2GetStringStatus(Instance*, int, const char**) { return Status::discard; }

Status fmi2GetInteger(Instance* instance, const unsigned*, std::size_t count, int*) { return none_of(instance, count); }
Status fmi2GetBoolean(Instance* instance, const unsigned*, std::size_t count, int*) { return none_of(instance, count); }
Status fmi2GetString(Instance* instance, const unsigned*, std::size_t count, const char**) {
  return none_of(instance, count);
}
Status fmi2SetInteger(Instance* instance, const unsigned*, std::size_t count, const int*) {
  return none_of(instance, count);
}
Status fmi2SetBoolean(Instance* instance, const unsigned*, std::size_t count, const int*) {
  return none_of(instance, count);
}
Status fmi2SetString(Instance* instance, const unsigned*, std::size_t count, const char* const*) {
  return none_of(instance, count);
}

Status fmi2GetDirectionalDerivative(Instance* instance, const unsigned*, std::size_t, const unsigned*, std::size_t,
                                    const double*, double*) {
  return has_no_derivatives(instance);
}
Status fmi2SetRealInputDerivatives(Instance* instance, const unsigned*, std::size_t, const int*, const double*) {
  return has_no_derivatives(instance);
}
Status fmi2GetRealOutputDerivatives(Instance* instance, const unsigned*, std::size_t, const int*, double*) {
  return has_no_derivatives(instance);
}
Status fmi2CancelStep(Instance* instance) {
  return unsupported(instance, "a step is never pending, so none can be cancelled.");
}
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace hooke::fmu
