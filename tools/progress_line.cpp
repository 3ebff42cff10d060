#include "progress_line.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace orime::command {
namespace {

// A line that wraps cannot be painted over.
std::size_t usable_columns() {
    winsize size{};
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80U) - 1;
}

void paint(const std::stop_token& stop, const std::function<std::string()>& describe) {
    using namespace std::chrono_literals;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    int width = 0;
    while (!pause.wait_for(lock, stop, width == 0 ? 500ms : 200ms, [&] { return stop.stop_requested(); })) {
        if (const pid_t front = tcgetpgrp(STDERR_FILENO); front > 0 && front != getpgrp())
            continue; // A background job.
        const std::string text = describe().substr(0, usable_columns());
        std::fprintf(stderr, "\r%-*s", width, text.c_str());
        width = static_cast<int>(text.size());
    }
    if (width > 0) std::fprintf(stderr, "\r%*s\r", width, "");
}

} // namespace

progress_line::progress_line(bool wanted, std::function<std::string()> describe) {
    if (wanted && isatty(STDERR_FILENO) != 0) painter_ = std::jthread(paint, std::move(describe));
}

std::string time_left(double seconds, double fraction_done) {
    if (!(fraction_done > 0 && fraction_done < 1)) return "";
    const double left = std::ceil(seconds * (1 - fraction_done) / fraction_done);
    if (left < 100) return fmt::format(", about {:.0f} s left", left);
    if (left < 6000) return fmt::format(", about {:.0f} min left", left / 60);
    return fmt::format(", about {:.0f} h left", left / 3600);
}

} // namespace orime::command
