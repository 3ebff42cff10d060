// A real backend, wrapped so that a test can hold up its calls, or make one kind of them start to fail.
#pragma once

#include "core/runtime/device/device_state.hpp"
#include "core/support/out_of_memory.hpp"

#include <deque>
#include <mutex>
#include <set>

namespace core_test {

class faulty_backend : public orime::detail::backend {
public:
    using kernel_arg = orime::detail::kernel_arg;
    using host_side = orime::detail::host_side;
    using launch = orime::detail::launch;
    using command_queue = orime::detail::command_queue;
    using marker = orime::detail::marker;

    explicit faulty_backend(backend& real) : claimed(real.traits()), real_(real) {}

    orime::detail::device_traits claimed; ///< A test may change these before the device's first use.
    std::function<void(std::string_view)> before_each_call;

    void fail(std::string_view operation, int successes_first) { failing_ = operation, successes_ = successes_first; }
    void mend() { failing_ = ""; }
    [[nodiscard]] bool has_failed() const { return successes_ < 0; }
    [[nodiscard]] std::size_t buffers() const { return buffers_.size(); }
    [[nodiscard]] bool released_a_stranger() const { return released_a_stranger_; }

    [[nodiscard]] const orime::detail::device_traits& traits() const override { return claimed; }
    void* allocate(std::size_t bytes) override {
        void* buffer = attempt("allocate").allocate(bytes);
        const std::scoped_lock lock(buffers_mutex_);
        return *buffers_.insert(buffer).first;
    }
    void release(void* buffer) noexcept override {
        const std::scoped_lock lock(buffers_mutex_);
        if (buffers_.erase(buffer) == 0) released_a_stranger_ = true;
        real_.release(buffer);
    }
    std::unique_ptr<orime::detail::planner> make_planner(orime::detail::device_state& device) override {
        return real_.make_planner(device);
    }
    std::unique_ptr<command_queue> make_queue() override {
        return std::make_unique<faulty_queue>(*this, real_.make_queue());
    }
    void* allocate_pinned(std::size_t bytes) override { return attempt("allocate").allocate_pinned(bytes); }
    void release_pinned(void* memory) noexcept override { real_.release_pinned(memory); }
    std::unique_ptr<orime::detail::program> build(const orime::detail::ir::kernel& kernel) override {
        return attempt("build").build(kernel);
    }

private:
    class faulty_sequence : public orime::detail::sequence {
    public:
        faulty_sequence(faulty_backend& owner, std::unique_ptr<sequence> real)
            : owner_(owner), real_(std::move(real)) {}
        void run(std::int64_t repeats) override {
            owner_.attempt("launch");
            real_->run(repeats);
        }

    private:
        faulty_backend& owner_;
        std::unique_ptr<sequence> real_;
    };

    class faulty_queue : public command_queue {
    public:
        faulty_queue(faulty_backend& owner, std::unique_ptr<command_queue> real)
            : owner_(owner), real_(std::move(real)) {}

        void zero(kernel_arg target, std::size_t bytes) override { attempt("zero").zero(target, bytes); }
        void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override {
            attempt("upload").upload(target, source, bytes, kind);
        }
        void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override {
            attempt("download").download(target, source, bytes, kind);
        }
        void submit(const launch& work) override { attempt("launch").submit(work); }
        std::unique_ptr<orime::detail::sequence> prepare(std::vector<launch> launches, kernel_arg guard) override {
            return std::make_unique<faulty_sequence>(owner_, attempt("launch").prepare(std::move(launches), guard));
        }
        void wait() override {
            real_->wait(); // A driver reports a failure once the work has ended.
            attempt("wait");
        }
        std::unique_ptr<marker> mark() override { return attempt("mark").mark(); }
        void follow(const marker& reached) override { attempt("mark").follow(reached); }
        void* native() override { return real_->native(); }

    private:
        command_queue& attempt(std::string_view operation) {
            owner_.attempt(operation);
            return *real_;
        }

        faulty_backend& owner_;
        std::unique_ptr<command_queue> real_;
    };

    backend& attempt(std::string_view operation) {
        if (before_each_call) before_each_call(operation);
        if (operation != failing_ || --successes_ >= 0) return real_;
        if (operation == "allocate") throw orime::detail::out_of_memory("injected failure");
        throw orime::device_error("injected failure");
    }

    backend& real_;
    std::string_view failing_;
    int successes_ = 0;
    std::mutex buffers_mutex_;
    std::set<void*> buffers_;
    bool released_a_stranger_ = false;
};

/// A second instance of the default device's backend.
inline orime::detail::backend& spare_backend() {
    static auto& found = *new std::vector<std::unique_ptr<orime::detail::backend>>;
    const orime::device chosen;
    const std::string& name = chosen.name();
    for (const orime::detail::backend_entry& entry : orime::detail::backend_list())
        if (found.empty() && name.starts_with(entry.name)) found = entry.discover();
    return *found.at(std::stoul(name.substr(name.find(':') + 1)));
}

using faulty_device = std::pair<orime::device, faulty_backend*>;

inline std::deque<orime::detail::device_state>& faulty_states() {
    static auto& states = *new std::deque<orime::detail::device_state>;
    return states;
}

/// It has built no kernel and has no spare memory. Like any device, it lives until the program ends.
inline faulty_device new_faulty_device() {
    auto wrapped = std::make_unique<faulty_backend>(spare_backend());
    faulty_backend* backend = wrapped.get();
    return {orime::detail::access::handle(&faulty_states().emplace_back("faulty", std::move(wrapped))), backend};
}

} // namespace core_test
