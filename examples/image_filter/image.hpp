// Pictures in memory, and PNG files through stb.
#pragma once

#include <stb_image.h>
#include <stb_image_write.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

/// A byte for each of a pixel's one to four channels, row by row.
struct image {
    int height = 0, width = 0, channels = 0;
    std::vector<std::uint8_t> bytes;

    friend bool operator==(const image&, const image&) = default;
};

inline image read_png(const std::string& path) {
    if (!std::ifstream(path)) throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
    image picture;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load(path.c_str(), &picture.width, &picture.height, &picture.channels, 0), stbi_image_free);
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        throw std::runtime_error("cannot read " + path +
                                 " as a PNG: " + (reason && *reason ? reason : "it is damaged"));
    }
    picture.bytes.assign(pixels.get(), pixels.get() + std::int64_t{picture.height} * picture.width * picture.channels);
    return picture;
}

inline void write_png(const std::string& path, const image& picture) {
    // stb's own files would not report a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto append = [](void* stream, void* data, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    const bool encoded = file && stbi_write_png_to_func(append, &file, picture.width, picture.height, picture.channels,
                                                        picture.bytes.data(), picture.width * picture.channels) != 0;
    if (!encoded || !file.flush()) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}
