// example_image_filter [IN.png OUT.png]: blurs a picture. Without arguments it makes one of its own.
#include "image.hpp"

#include <orime/orime.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <iostream>

// A 5 x 5 Gaussian, as the product of a weight for the row and one for the column.
constexpr std::array weights{1, 4, 6, 4, 1};
constexpr int radius = 2, total_weight = 16 * 16;

// Pixels beyond an edge repeat the one at the edge.
void blur(const image& in, image& out, int y, int x, int channel) {
    const auto at = [&](int row, int column) {
        const std::int64_t pixel =
            std::int64_t{std::clamp(row, 0, in.height - 1)} * in.width + std::clamp(column, 0, in.width - 1);
        return static_cast<std::size_t>(pixel * in.channels + channel);
    };
    int sum = total_weight / 2;
    for (std::size_t i = 0; i < weights.size(); ++i)
        for (std::size_t j = 0; j < weights.size(); ++j)
            sum += weights[i] * weights[j] * in.bytes[at(y + int(i) - radius, x + int(j) - radius)];
    out.bytes[at(y, x)] = static_cast<std::uint8_t>(sum / total_weight);
}

image blurred(const image& in) {
    image out = in;
    orime::loop(in.height, in.width, in.channels).named("blur").run([&](int y, int x, int channel) {
        blur(in, out, y, x, channel);
    });
    return out;
}

image blurred_serially(const image& in) {
    image out = in;
    for (int y = 0; y < in.height; ++y)
        for (int x = 0; x < in.width; ++x)
            for (int channel = 0; channel < in.channels; ++channel) blur(in, out, y, x, channel);
    return out;
}

/// Gives whether the file that was written holds what serial code computes.
bool blur_file(const std::string& from, const std::string& to) {
    const image original = read_png(from);
    write_png(to, blurred(original));
    const bool agrees = read_png(to) == blurred_serially(original);
    std::cout << "the " << original.width << " x " << original.height << " picture blurred on "
              << orime::device().name() << (agrees ? " equals" : " DIFFERS from") << " the serial code's\n";
    return agrees;
}

bool blur_test_picture() {
    image pattern{101, 157, 3, {}};
    for (int y = 0; y < pattern.height; ++y)
        for (int x = 0; x < pattern.width; ++x)
            for (const int value : {x ^ y, x * y, (x / 8 + y / 8) % 2 * 255})
                pattern.bytes.push_back(static_cast<std::uint8_t>(value));

    std::string folder = std::filesystem::temp_directory_path() / "image_filter_XXXXXX";
    if (mkdtemp(folder.data()) == nullptr)
        throw std::runtime_error("cannot make " + folder + ": " + std::strerror(errno));
    const auto remove = [](const std::string* path) { std::filesystem::remove_all(*path); };
    const std::unique_ptr<const std::string, decltype(remove)> remover(&folder);
    write_png(folder + "/in.png", pattern);
    return blur_file(folder + "/in.png", folder + "/out.png");
}

int main(int argc, char** argv) try {
    if (argc != 1 && argc != 3) {
        std::cerr << "usage: example_image_filter [IN.png OUT.png]\n";
        return 2;
    }
    return (argc == 3 ? blur_file(argv[1], argv[2]) : blur_test_picture()) ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << "example_image_filter: " << failure.what() << '\n';
    return 1;
}
