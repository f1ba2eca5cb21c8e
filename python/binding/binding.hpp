#pragma once

// What the files of the binding share. Results cross as dictionaries and arrays, which hooke/*.py make into classes.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <utility>

#include "hooke/simulation.hpp"

namespace hooke::python {

namespace nb = nanobind;

using Texts = std::vector<std::string>;
using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Makes a report's page, given the command to show in it.
struct Page {
  std::function<std::string(const std::string&)> make;
};

/// Lets other threads run Python for as long as it lives.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  /// `call` must not throw.
  template <class Call>
  void locked(Call call) {
    lock();
    call();
    state_ = PyEval_SaveThread();
  }

 private:
  void lock();
  PyThreadState* state_;
};

template <class Work>
auto unlocked(Work work) {
  const Unlocked others_may_run;
  return work();
}

/// Long work, which Ctrl-C or an exception in `progress` interrupts.
class Watch {
 public:
  using KeepGoing = std::function<bool(double)>;

  explicit Watch(nb::handle progress) : progress_(progress) {}

  /// Does `work` without the interpreter's lock. Returns the Python exception that ended it early, or None.
  nb::object attempt(const std::function<void(const KeepGoing&)>& work);
  /// Raises that exception.
  void complete(const std::function<void(const KeepGoing&)>& work);

 private:
  nb::handle progress_;
};

/// Sets Python's error for one of Hooke's exceptions, and throws any other again.
void translate(const std::exception_ptr& exception, void* /*payload*/ = nullptr);

/// Bytes that are not UTF-8, as a file's name may have, are replaced.
nb::object text(std::string_view bytes);
nb::dict dictionary(std::initializer_list<std::pair<const char*, nb::object>> members);
nb::list diagnostics(const std::vector<Diagnostic>& all);
nb::dict layout_of(Layout layout);
nb::dict frame_of(Frame frame);
RunOptions run_options(const nb::dict& given);

template <class Number>
nb::object array(std::vector<Number> numbers) {
  auto kept = std::make_unique<std::vector<Number>>(std::move(numbers));
  const nb::capsule owner(kept.get(), [](void* own) noexcept { delete static_cast<std::vector<Number>*>(own); });
  std::vector<Number>& own = *kept.release();
  own.reserve(1);  // NumPy wants an address even for no numbers
  return nb::ndarray<nb::numpy, Number>(own.data(), {own.size()}, owner).cast();
}

/// One member of each item.
template <class Item, class Number>
nb::object column(const std::vector<Item>& items, Number Item::*member) {
  std::vector<Number> numbers;
  numbers.reserve(items.size());
  for (const Item& item : items) numbers.push_back(item.*member);
  return array(std::move(numbers));
}

template <class Item, class Convert>
nb::list list_of(const std::vector<Item>& items, Convert convert) {
  nb::list list;
  for (const Item& item : items) list.append(convert(item));
  return list;
}

inline std::vector<double> copied(const Numbers& numbers) { return {numbers.data(), numbers.data() + numbers.size()}; }

void bind_simulation(nb::module_& module);
void bind_analyses(nb::module_& module);
void bind_sweep(nb::module_& module);
void bind_exchange(nb::module_& module);

}  // namespace hooke::python
