#include "interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace orime::command {
namespace {

using signal_clock = std::chrono::steady_clock;
constinit std::atomic<signal_clock::time_point> first_signal{};

// `timeout` and some launchers send one signal twice: to the process, and to its group.
void note_signal(int signal) {
    signal_clock::time_point earlier;
    if (first_signal.compare_exchange_strong(earlier, signal_clock::now())) return;
    if (signal_clock::now() - earlier < std::chrono::seconds(1)) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

void defer_interruption() {
    struct sigaction note{};
    note.sa_handler = note_signal;
    note.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) {
        struct sigaction earlier{};
        sigaction(signal, nullptr, &earlier);
        if (earlier.sa_handler != SIG_IGN) sigaction(signal, &note, nullptr); // Background jobs ignore it.
    }
}

bool is_interrupted() { return first_signal.load() != signal_clock::time_point(); }

} // namespace orime::command
