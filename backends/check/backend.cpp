// A device that looks for mistakes. Its memory is the host's, but apart from the user's, as a GPU's is.
#include "backends/check/checked_step.hpp"
#include "core/runtime/host_backend.hpp"
#include "core/runtime/pinned_watch.hpp"
#include "core/support/host_memory.hpp"

namespace orime::detail::check {
namespace {

class check_backend : public host_backend {
public:
    check_backend()
        : host_backend("an interpreter that finds mistakes in kernels", 1), traits_(host_backend::traits()) {
        traits_.native = false;
        traits_.checks = true;
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate_pinned(std::size_t bytes) override { return allocate_pages(bytes).release(); }
    void wait() override { pinned_watch::end(); }

    void submit(const launch& work) override {
        if (work.checked == nullptr) return host_backend::submit(work);
        run_checked(*work.checked);
    }

private:
    device_traits traits_;
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    std::vector<std::unique_ptr<backend>> found;
    found.push_back(std::make_unique<check_backend>());
    return found;
}

} // namespace orime::detail::check
