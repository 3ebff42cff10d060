#include "core/runtime/watch/profile.hpp"

#include "core/runtime/watch/settings.hpp"

#include <fmt/format.h>

#include <chrono>
#include <deque>
#include <fstream>

namespace orime::detail::watch {
namespace {

/// Beyond this many unfinished spans, the host waits for the oldest, so that markers do not pile up.
constexpr std::size_t most_pending = 4096;
constexpr std::size_t most_timeline_spans = 1'000'000;

class profiler {
public:
    std::unique_ptr<marker> begin(device_state& device) {
        if (!origins_.contains(&device)) {
            std::unique_ptr<marker> origin = device.queues().commands().mark();
            origin->wait();
            origins_[&device] = {std::move(origin), std::chrono::duration<double>(clock::now() - began_).count()};
            // Exit handlers run in reverse, so this comes before the driver's own. Only the first to run reports.
            std::atexit([] { instance().report(); });
        }
        return device.queues().commands().mark();
    }

    void end(device_state& device, std::unique_ptr<marker> start, const span_subject& subject) {
        std::unique_ptr<marker> finish = device.queues().commands().mark();
        // The user's memory has no name, so all loops that copy one range share the row of the first.
        const std::string key = subject.transient == nullptr
                                    ? subject.name
                                    : fmt::format("{} {}", fmt::ptr(subject.transient->data), subject.transient->size);
        const auto row =
            rows_.try_emplace({&device, key}, profile_row{subject.name, device.name(), subject.transient != nullptr});
        pending_.push_back({&device, &row.first->second, subject.kind, device.queues().current_for_user(),
                            subject.bytes, std::move(start), std::move(finish)});
        if (pending_.size() > most_pending) settle_oldest();
    }

    static profiler& instance() {
        static profiler& only = *new profiler; // It is never destroyed, since drivers may exit before it.
        return only;
    }

private:
    using clock = std::chrono::steady_clock;

    struct open_span {
        device_state* device;
        profile_row* row;
        span_kind kind;
        std::size_t queue;
        double bytes;
        std::unique_ptr<marker> start;
        std::unique_ptr<marker> finish;
    };

    void settle_oldest() {
        const open_span span = std::move(pending_.front());
        pending_.pop_front();
        span.finish->wait();
        const double seconds = span.finish->seconds_since(*span.start);
        span_total& total = span.row->totals[static_cast<std::size_t>(span.kind)];
        total = {total.calls + 1, total.seconds + seconds, total.bytes + span.bytes};
        if (settings().timeline.empty() || ++span_count_ > most_timeline_spans) return;
        const auto& [origin, origin_time] = origins_.at(span.device);
        spans_.push_back(
            {span.row, span.kind, span.queue, origin_time + span.start->seconds_since(*origin), seconds, span.bytes});
    }

    void report() noexcept try {
        const runtime_lock lock;
        if (std::exchange(reported_, true) || generation_ != fork_generation()) return;
        while (!pending_.empty()) settle_oldest();
        if (settings().timeline.empty()) {
            std::vector<profile_row> rows;
            rows.reserve(rows_.size());
            for (const auto& [key, row] : rows_) rows.push_back(row);
            return fmt::print(stderr, "{}", format_table(std::move(rows)));
        }
        std::ofstream file(settings().timeline);
        write_timeline(file, spans_);
        if (!file.flush())
            fmt::print(stderr, "orime: could not write the timeline \"{}\"\n", settings().timeline.string());
        if (span_count_ > spans_.size())
            fmt::print(stderr, "orime: the timeline has the first {} of {} events\n", spans_.size(), span_count_);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: there is no profile: %s\n", failure.what());
    }

    clock::time_point began_ = clock::now();
    int generation_ = fork_generation();
    bool reported_ = false;
    std::map<const device_state*, std::pair<std::unique_ptr<marker>, double>> origins_;
    std::map<std::pair<const device_state*, std::string>, profile_row> rows_;
    std::deque<open_span> pending_;
    std::vector<timed_span> spans_;
    std::size_t span_count_ = 0;
};

} // namespace

std::unique_ptr<marker> begin_span(device_state& device) { return profiler::instance().begin(device); }

void end_span(device_state& device, std::unique_ptr<marker> start, const span_subject& subject) {
    profiler::instance().end(device, std::move(start), subject);
}

} // namespace orime::detail::watch
