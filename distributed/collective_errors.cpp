// Carries an exception from the rank that threw it to all.
#include <orime/error.hpp>
#include <orime/mpi/communicator.hpp>

#include <fmt/format.h>

#include <array>

namespace orime {
namespace {

enum class error_kind : int { input, kernel, check, device, memory, other };

struct caught_error {
    error_kind kind = error_kind::other;
    std::string message;
};

caught_error describe_current_exception(int rank) {
    const auto with_rank = [rank](const char* message) { return fmt::format("rank {}: {}", rank, message); };
    try {
        throw;
    } catch (const input_error& reason) {
        return {error_kind::input, reason.what()};
    } catch (const kernel_error& reason) {
        return {error_kind::kernel, reason.what()};
    } catch (const check_error& reason) {
        return {error_kind::check, with_rank(reason.what())};
    } catch (const device_error& reason) {
        return {error_kind::device, with_rank(reason.what())};
    } catch (const std::bad_alloc&) {
        return {error_kind::memory, {}};
    } catch (const std::exception& reason) {
        return {error_kind::other, with_rank(reason.what())};
    } catch (...) {
        return {error_kind::other, with_rank("an exception of an unknown type")};
    }
}

[[noreturn]] void throw_again(const caught_error& caught) {
    switch (caught.kind) {
    case error_kind::input: throw input_error(caught.message);
    case error_kind::kernel: throw kernel_error(caught.message);
    case error_kind::check: throw check_error(caught.message);
    case error_kind::device: throw device_error(caught.message);
    case error_kind::memory: throw std::bad_alloc();
    case error_kind::other: break;
    }
    throw error(caught.message);
}

} // namespace

void mpi::communicator::agree(const std::function<void()>& work) const {
    caught_error caught;
    int failed = size();
    try {
        work();
    } catch (...) {
        caught = describe_current_exception(rank());
        failed = rank();
    }
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, native());
    if (failed == size()) return;

    std::array<int, 2> heading{static_cast<int>(caught.kind), static_cast<int>(caught.message.size())};
    MPI_Bcast(heading.data(), 2, MPI_INT, failed, native());
    caught.kind = static_cast<error_kind>(heading[0]);
    caught.message.resize(static_cast<std::size_t>(heading[1]));
    MPI_Bcast(caught.message.data(), heading[1], MPI_CHAR, failed, native());
    throw_again(caught);
}

} // namespace orime
