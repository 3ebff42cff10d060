// The exceptions that Orime throws.
#pragma once

#include <stdexcept>

namespace orime {

class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument, a file or an order of calls that the caller can correct.
class input_error : public error {
public:
    using error::error;
};

/// A kernel that would not mean the same on every device.
class kernel_error : public error {
public:
    using error::error;
};

/// The check device has found a mistake in the program.
class check_error : public error {
public:
    using error::error;
};

/// A device is absent, out of memory, or has failed.
class device_error : public error {
public:
    using error::error;
};

} // namespace orime
