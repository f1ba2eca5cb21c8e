#pragma once

namespace hooke::cli {

/// Makes Ctrl-C end the program with status 130.
void handle_signals();

/// From now on Ctrl-C only sets `interrupted()`. Another, a second or two later, still ends the program at once.
void defer_interrupts();

bool interrupted();

}  // namespace hooke::cli
