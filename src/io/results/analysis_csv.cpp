#include "hooke/modes.hpp"
#include "hooke/response.hpp"
#include "io/csv.hpp"

namespace hooke {
namespace {

void add_number(std::string& text, double value) { append_number(text += ',', value); }

}  // namespace

std::string to_csv(const Equilibrium& equilibrium) {
  std::string text = "output,value";
  for (const OutputValue& output : equilibrium.outputs) {
    append_cell(text += '\n', output.name);
    add_number(text, output.value);
  }
  return text + '\n';
}

std::string to_csv(const Modes& modes) {
  std::string text = "mode,frequency_hz,damped_hz,damping_ratio";
  int number = 0;
  for (const Mode& mode : modes.modes) {
    text += '\n' + std::to_string(++number);
    for (const double value : {mode.frequency_hz, mode.damped_hz, mode.damping_ratio}) add_number(text, value);
  }
  return text + '\n';
}

std::string shapes_csv(const Modes& modes) {
  std::string text = "output";
  for (std::size_t number = 1; number <= modes.modes.size(); ++number) text += ",mode_" + std::to_string(number);
  for (std::size_t i = 0; i < modes.shape_outputs.size(); ++i) {
    append_cell(text += '\n', modes.shape_outputs[i]);
    for (const Mode& mode : modes.modes) add_number(text, mode.outputs[i]);
  }
  return text + '\n';
}

std::string to_csv(const Response& response) {
  std::string text = "frequency_hz";
  for (const ResponseCurve& curve : response.curves)
    for (const char* part : {".magnitude", ".phase_deg"}) append_cell(text += ',', curve.output + part);
  for (std::size_t i = 0; i < response.frequencies_hz.size(); ++i) {
    append_number(text += '\n', response.frequencies_hz[i]);
    for (const ResponseCurve& curve : response.curves) {
      add_number(text, curve.magnitude[i]);
      add_number(text, curve.phase_deg[i]);
    }
  }
  return text + '\n';
}

std::string to_csv(const RandomResponse& response) {
  std::string text = "output,rms,three_sigma";
  for (const RandomCurve& curve : response.curves) {
    append_cell(text += '\n', curve.output);
    for (const double value : {curve.rms, 3 * curve.rms}) add_number(text, value);
  }
  return text + '\n';
}

}  // namespace hooke
