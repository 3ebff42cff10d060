/// \file
/// The exceptions that Orime throws.
#pragma once

#include <stdexcept>

namespace orime {

/// The base class of Orime's exceptions.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument, a file or an order of calls is wrong, and the caller can correct it.
class input_error : public error {
public:
    using error::error;
};

/// A kernel would not mean the same on every device, or a compiler flag would change its bits.
class kernel_error : public error {
public:
    using error::error;
};

/// The `check` device has found a mistake in the program, such as a race, a bad index or a forgotten update.
class check_error : public error {
public:
    using error::error;
};

/// A device is absent, is out of memory, has failed, or lacks a feature that a kernel needs.
class device_error : public error {
public:
    using error::error;
};

} // namespace orime
