#include "hooke/results.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <list>
#include <optional>
#include <utility>

#include "base/format.hpp"
#include "io/checkpoint/content.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "scene/json/value_builder.hpp"

namespace hooke {
namespace {

std::string peaks_csv(const std::vector<Peak>& peaks) {
  std::string text = "output,min,t_min,max,t_max\n";
  for (const Peak& peak : peaks) {
    // A run that failed at its start has seen no value.
    if (!(peak.min <= peak.max)) continue;
    append_cell(text, peak.output);
    for (const double value : {peak.min, peak.time_of_min, peak.max, peak.time_of_max}) {
      text += ',';
      append_number(text, value);
    }
    text += '\n';
  }
  return text;
}

std::string statistics_json(const Statistics& run) {
  return formatted(R"({{
  "method": "{}",
  "steps": {},
  "rejected": {},
  "evaluations": {},
  "events": {},
  "nodes": {},
  "links": {},
  "threads": {},
  "simd": "{}",
  "setup_seconds": {},
  "step_seconds": {},
  "energy_drift": {},
  "stepped_over": {},
  "tuned_share": {},
  "untuned_part": {},
  "untuned_field": {}
}}
)",
                   run.method, run.steps, run.rejected, run.evaluations, run.events, run.nodes, run.links, run.threads,
                   run.simd, run.setup_seconds, run.step_seconds, run.energy_drift, run.stepped_over, run.tuned_share(),
                   write_compact_json(json_of(run.untuned_part)), write_compact_json(json_of(run.untuned_field)));
}

/// A CSV file that grows, and may go on from what an earlier run left of it.
struct Stream {
  /// Changes nothing yet. `counted` is what the checkpoint, if the run has one, knows of the file.
  void prepare(std::string first_line, const CheckpointContent* checkpoint, const std::optional<FileMark>& counted) {
    header = std::move(first_line);
    mark.add(header);
    if (file == nullptr || checkpoint == nullptr || !file->is_plain()) return;
    if (counted && file->mark(counted->bytes) == *counted) {
      mark = *counted;
      is_continued = true;
      return;
    }
    // A header, or less, is nothing to lose.
    const FileMark held = file->mark(mark.bytes + 1);
    FileMark beginning;
    beginning.add(std::string_view(header).substr(0, held.bytes));
    if (held != beginning)
      checkpoint->refuse(formatted(
          "{} does not hold what the checkpoint's run had written, and is left as it is. Name the file that the run "
          "wrote, or a new one for the rest.",
          file->name()));
  }

  void begin() const {
    if (file == nullptr) return;
    file->begin(is_continued ? mark.bytes : 0);
    if (!is_continued) file->write(header);
    file->flush();
  }

  void write(std::string_view line, bool is_counted) {
    if (file == nullptr) return;
    file->write(line);
    if (is_counted) mark.add(line);
  }

  [[nodiscard]] std::optional<FileMark> counted() const { return file != nullptr ? std::optional(mark) : std::nullopt; }

  OutputFile* file = nullptr;
  std::string header;
  FileMark mark;
  bool is_continued = false;
};

}  // namespace

struct ResultWriter::Implementation {
  using Clock = std::chrono::steady_clock;

  explicit Implementation(const Simulation& observed) : simulation(observed) {}

  void claim_files(const ResultFiles& wanted) {
    std::vector<std::filesystem::path> inputs = simulation.input_files();
    inputs.insert(inputs.end(), wanted.inputs.begin(), wanted.inputs.end());
    if (wanted.checkpoint == "-")
      throw InputError(Diagnostic{"", 0, "", "", "A checkpoint cannot go to standard output. Name a file."});
    checkpoint = claim(files, wanted.checkpoint, inputs);
    if (const std::optional<Checkpoint>& resumed = simulation.resumed_from()) inputs.push_back(resumed->content().file);
    rows.file = claim(files, wanted.rows, inputs);
    events.file = claim(files, wanted.events, inputs);
    peaks = claim(files, wanted.peaks, inputs);
    stats = claim(files, wanted.stats, inputs);
    const std::size_t own = files.size();
    for (const std::filesystem::path& other : wanted.others) claim(files, other, inputs);
    while (files.size() > own) files.pop_back();
    for (OutputFile* file : {rows.file, events.file, checkpoint})
      if (file != nullptr) file->reserve();
  }

  void begin() {
    if (has_begun) return;
    // The checkpoint goes first: a kill must not leave an earlier run's beside files that are no longer that run's.
    if (opening) save(*std::exchange(opening, std::nullopt));
    has_begun = true;
    rows.begin();
    events.begin();
  }

  void flush_if_due(Clock::time_point now) {
    if (now < next_flush) return;
    next_flush = now + std::chrono::milliseconds(200);
    for (OutputFile& file : files) file.flush();
  }

  void save(const Checkpoint& reached) {
    using std::chrono::seconds;
    const Clock::time_point before = Clock::now();
    for (OutputFile& file : files) file.secure();
    CheckpointContent content = reached.content();
    content.rows_file = rows.counted();
    content.events_file = events.counted();
    checkpoint->replace(encode_checkpoint(content));
    // A kill costs at most a tenth of the run so far, or a minute; and the saving at most a hundredth.
    const Clock::time_point now = Clock::now();
    next_save =
        now + std::max(100 * (now - before), std::clamp<Clock::duration>((now - start) / 10, seconds(1), seconds(60)));
  }

  void save_present() {
    if (checkpoint == nullptr) return;
    if (const std::optional<Checkpoint> present = simulation.checkpoint()) save(*present);
  }

  const Simulation& simulation;
  std::list<OutputFile> files;
  Stream rows, events;
  OutputFile *peaks = nullptr, *stats = nullptr, *checkpoint = nullptr;
  std::optional<Checkpoint> opening;
  std::vector<std::filesystem::path> partial_files;
  bool has_begun = false;
  std::string line;
  std::int64_t row_count = 0;
  Clock::time_point start = Clock::now(), next_flush, next_save;
};

ResultWriter::ResultWriter(const Simulation& simulation, const ResultFiles& files)
    : implementation_(std::make_unique<Implementation>(simulation)) {
  Implementation& self = *implementation_;
  self.claim_files(files);
  if (self.checkpoint != nullptr) {
    self.opening = simulation.checkpoint();
    if (!self.opening)
      throw InputError(Diagnostic{"", 0, "", "", "This simulation gives no checkpoints. Set RunOptions::checkpoints."});
  }

  std::string header = "t";
  for (const std::string& column : simulation.columns()) {
    header += ',';
    append_cell(header, column);
  }
  const std::optional<Checkpoint>& resumed = simulation.resumed_from();
  const CheckpointContent* earlier = resumed ? &resumed->content() : nullptr;
  self.rows.prepare(header + '\n', earlier, earlier != nullptr ? earlier->rows_file : std::nullopt);
  self.events.prepare("t,part,event\n", earlier, earlier != nullptr ? earlier->events_file : std::nullopt);
  if (earlier == nullptr) return;
  if (self.rows.file != nullptr && !self.rows.is_continued && earlier->rows.count > 0)
    self.partial_files.push_back(files.rows);
  if (self.events.file != nullptr && !self.events.is_continued && earlier->events > 0)
    self.partial_files.push_back(files.events);
  // It may have nothing more to give.
  self.begin();
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::row(double time, std::span<const double> values) {
  Implementation& self = *implementation_;
  self.line.clear();
  append_number(self.line, time);
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (!std::isfinite(values[column])) {
      const std::string& output = self.simulation.columns()[column];
      throw SolverError(
          time, output.substr(0, output.rfind('.')),
          formatted("'{}' is not finite. Check the signals that it depends on, or take a smaller step.", output));
    }
    self.line += ',';
    append_number(self.line, values[column]);
  }
  self.line += '\n';
  self.begin();
  self.rows.write(self.line, self.checkpoint != nullptr);
  ++self.row_count;
  self.flush_if_due(Implementation::Clock::now());
}

void ResultWriter::event(const Event& event) {
  Implementation& self = *implementation_;
  self.begin();
  if (self.events.file == nullptr) return;
  self.line.clear();
  append_number(self.line, event.time);
  self.line += ',';
  append_cell(self.line, event.part);
  self.line += ',';
  append_cell(self.line, event.name);
  self.line += '\n';
  self.events.write(self.line, self.checkpoint != nullptr);
}

bool ResultWriter::progress(double /*time*/) {
  Implementation& self = *implementation_;
  self.begin();
  const Implementation::Clock::time_point now = Implementation::Clock::now();
  self.flush_if_due(now);
  if (now >= self.next_save) self.save_present();
  return true;
}

void ResultWriter::finish() {
  Implementation& self = *implementation_;
  // One file's failure must not cost the others their content.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& write) {
    try {
      if (self.has_begun) write();
    } catch (const OutputError&) {
      failure = std::current_exception();
    }
  };
  attempt([&] { self.save_present(); });
  for (OutputFile& file : self.files) {
    attempt([&] {
      if (&file == self.peaks) file.replace(peaks_csv(self.simulation.peaks()));
      if (&file == self.stats) file.replace(statistics_json(self.simulation.statistics()));
      file.close();
    });
  }
  self.rows.file = self.events.file = self.peaks = self.stats = self.checkpoint = nullptr;
  self.opening.reset();
  self.files.clear();
  if (failure) std::rethrow_exception(failure);
}

std::int64_t ResultWriter::rows() const { return implementation_->row_count; }

const std::vector<std::filesystem::path>& ResultWriter::partial_files() const { return implementation_->partial_files; }

}  // namespace hooke
