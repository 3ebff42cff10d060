// A real backend, wrapped so that one kind of operation starts to fail at a chosen call.
#pragma once

#include "core/runtime/backend.hpp"

#include <orime/error.hpp>

#include <set>

namespace core_test {

class faulty_backend : public orime::detail::backend {
public:
    using slot = orime::detail::slot;
    using host_side = orime::detail::host_side;
    using launch = orime::detail::launch;
    using marker = orime::detail::marker;

    explicit faulty_backend(backend& real) : real_(real) {}

    void fail(std::string_view operation, int successes_first) { failing_ = operation, successes_ = successes_first; }
    void mend() { failing_ = ""; }
    [[nodiscard]] bool has_failed() const { return successes_ < 0; }
    [[nodiscard]] std::size_t buffers() const { return buffers_.size(); }
    [[nodiscard]] bool released_a_stranger() const { return released_a_stranger_; }

    [[nodiscard]] const orime::detail::device_traits& traits() const override { return real_.traits(); }
    void* allocate(std::size_t bytes) override { return *buffers_.insert(attempt("allocate").allocate(bytes)).first; }
    void release(void* buffer) noexcept override {
        if (buffers_.erase(buffer) == 0) released_a_stranger_ = true;
        real_.release(buffer);
    }
    void zero(slot target, std::size_t bytes) override { attempt("zero").zero(target, bytes); }
    void upload(slot target, const void* source, std::size_t bytes, host_side kind) override {
        attempt("upload").upload(target, source, bytes, kind);
    }
    void download(void* target, slot source, std::size_t bytes, host_side kind) override {
        attempt("download").download(target, source, bytes, kind);
    }
    void* allocate_pinned(std::size_t bytes) override { return attempt("allocate").allocate_pinned(bytes); }
    void release_pinned(void* memory) noexcept override { real_.release_pinned(memory); }
    std::unique_ptr<orime::detail::program> build(const orime::detail::ir::kernel& kernel) override {
        return attempt("build").build(kernel);
    }
    void submit(const launch& work) override { attempt("launch").submit(work); }
    std::unique_ptr<orime::detail::sequence> prepare(std::vector<launch> launches, slot guard) override {
        return std::make_unique<faulty_sequence>(*this, attempt("launch").prepare(std::move(launches), guard));
    }
    void select_queue(std::size_t number) noexcept override { real_.select_queue(number); }
    void* native_queue() override { return real_.native_queue(); }
    std::unique_ptr<marker> mark() override { return attempt("wait").mark(); }
    void follow(const marker& reached) override { attempt("wait").follow(reached); }
    void wait() override {
        real_.wait(); // A driver reports a failure once the work has ended.
        attempt("wait");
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

    backend& attempt(std::string_view operation) {
        if (operation == failing_ && --successes_ < 0) throw orime::device_error("injected failure");
        return real_;
    }

    backend& real_;
    std::string_view failing_;
    int successes_ = 0;
    std::set<void*> buffers_;
    bool released_a_stranger_ = false;
};

} // namespace core_test
