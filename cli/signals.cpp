#include "signals.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "command.hpp"
#include "system.hpp"

namespace hooke::cli {
namespace {

std::atomic<bool> deferred = false;
std::atomic<std::time_t> first_interrupt = 0;

void note_interrupt() {
  const std::time_t now = std::time(nullptr);
  if (first_interrupt == 0) first_interrupt = now;
  // Tools such as `timeout` send one interrupt twice, so a quick second one is not impatience.
  if (!deferred || now - first_interrupt > 1) std::_Exit(static_cast<int>(Exit::interrupted));
}

}  // namespace

void handle_signals() {
  on_interrupt(note_interrupt);
  // Rows come in whole blocks, which a buffer would cut in two, with room for a signal in between.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
}

void defer_interrupts() { deferred = true; }

bool interrupted() { return first_interrupt != 0; }

}  // namespace hooke::cli
