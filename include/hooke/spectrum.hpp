#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "hooke/error.hpp"
#include "hooke/files.hpp"

namespace hooke {

/// A base's acceleration: straight between its points, and zero before the first and after the last.
struct Record {
  std::string name{};
  std::vector<double> time{};  ///< never falling; the same time twice is a jump
  std::vector<double> acceleration{};
  std::string unit{};         ///< of `acceleration`, if it is known; it converts nothing
  std::string time_unit{};    ///< likewise
  std::string description{};  ///< the file's columns and units, in words
  /// The unit other than SI that a delimited file's header gave, and that `load` converted from unasked.
  std::string header_unit{};
  std::vector<Diagnostic> warnings{};

  /// Reads a PEER .AT2 or a delimited file, in SI. A column is a header or a number from 1; by default the time is the
  /// one headed so, and the acceleration the first after it. Throws `InputError`.
  static Record load(const std::filesystem::path& file, const std::string& column = {},
                     const std::string& time_column = {}, const FileUnits& units = {});

  /// Throws `InputError` if there is a `header_unit`: a scale might be meant to convert from it a second time.
  void require_scalable() const;
};

struct SpectrumOptions {
  double damping = 0.05;          ///< the ratio to critical, from 0 up
  std::vector<double> periods{};  ///< from 0 up; by default 100, over the range that the record can excite
  double scale = 1;               ///< multiplies the record; see `Record::require_scalable`
  /// Called with the share that is done. Returning false interrupts, and keeps the periods so far.
  std::function<bool(double)> progress{};
};

/// The peaks of one oscillator that starts at rest: between the record's points too, and after its end.
struct SpectrumPoint {
  double period = 0;
  double sd = 0;   ///< the displacement from the base
  double psv = 0;  ///< ω·sd
  double psa = 0;  ///< ω²·sd
  double sv = 0;   ///< the velocity relative to the base
  double sa = 0;   ///< the absolute acceleration: a shock response spectrum's "maximax"
};

struct Spectrum {
  double damping = 0, scale = 1;
  std::vector<SpectrumPoint> points{};
  bool interrupted = false;
};

/// Throws `InputError`.
Spectrum spectrum(const Record& record, const SpectrumOptions& options = {});

/// `period,sd,psv,psa`, and `sv,sa` if asked for.
std::string to_csv(const Spectrum& spectrum, bool with_sv_and_sa = false);

/// The spectra of several records, at the same periods.
struct Spectra {
  std::vector<std::string> names{};  ///< the records', as short as keeps them apart
  std::vector<Spectrum> each{};
  Spectrum mean{}, envelope{};  ///< the arithmetic mean, and the greatest
  bool interrupted = false;
};

/// The default periods cover every record's. Throws `InputError`.
Spectra spectra(const std::vector<Record>& records, const SpectrumOptions& options = {});

/// `period`, then `NAME.sd,NAME.psv,NAME.psa` and perhaps `NAME.sv,NAME.sa` for each record, `mean` and `envelope`.
std::string to_csv(const Spectra& spectra, bool with_sv_and_sa = false);

}  // namespace hooke
