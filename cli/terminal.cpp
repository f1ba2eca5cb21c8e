#include "terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "signals.hpp"
#include "system.hpp"

namespace hooke::cli {

std::string printable(std::string_view text) {
  std::string line(text);
  const auto is_control = [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; };
  std::replace_if(line.begin(), line.end(), is_control, '?');
  return line;
}

void say(std::string_view message) {
  std::string line = printable(message);
  if (!line.ends_with('\n')) line += '\n';
  std::fputs(line.c_str(), stderr);
}

void warn(const Diagnostic& warning) { say("warning: " + warning.text()); }

ProgressBar::ProgressBar(double until, bool wanted)
    : until_(until), enabled_(wanted && until > 0 && is_terminal(stderr)) {}

void ProgressBar::draw(double share, bool with_time) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);

  constexpr int width = 24;
  share = std::clamp(share, 0.0, 1.0);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string left = share > 0 ? ", " + duration_text(elapsed * (1 - share) / share) + " left" : "";
  const std::string bar(static_cast<std::size_t>(share * width), '#');
  const std::string time = with_time ? fmt::format("  t = {:.4g} s", share * until_) : "";
  const std::string line = fmt::format("\r[{:.<{}}] {:3.0f}%{}{}\x1b[K", bar, width, 100 * share, time, left);
  std::fputs(line.c_str(), stderr);
  visible_ = true;
}

std::function<bool(double)> ProgressBar::until_interrupted() {
  return [this](double share) {
    show_share(share);
    return !interrupted();
  };
}

void ProgressBar::clear() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
  visible_ = false;
}

std::string duration_text(double seconds) {
  if (seconds < 0.01) return fmt::format("{:.1f} ms", seconds * 1000);
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 120) return fmt::format("{:.1f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.3g} h", seconds / 3600);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool output_is_terminal() { return is_terminal(stdout); }

}  // namespace hooke::cli
