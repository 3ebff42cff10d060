// A streaming update and a gather through a neighbour list, over an ordinary std::vector of structs.
#include <orime/orime.hpp>

#include <chrono>
#include <iostream>
#include <random>
#include <vector>

// The one line to change. Try orime::aos, orime::soa or orime::aosoa<8>.
using layout = orime::automatic;

struct vec3 {
    double x, y, z;

    friend vec3 operator+(const vec3& a, const vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend vec3 operator*(double factor, const vec3& a) { return {factor * a.x, factor * a.y, factor * a.z}; }
    friend bool operator==(const vec3&, const vec3&) = default;
};
ORIME_RECORD(vec3, x, y, z);

struct particle {
    vec3 position, velocity;
    float mass;
    int kind;

    [[nodiscard]] vec3 position_after(double dt) const { return position + dt * velocity; }
};
// Listing the fields lets a device store them in another layout.
ORIME_RECORD(particle, position, velocity, mass, kind);

constexpr std::size_t neighbours = 8;

int main(int argc, char** argv) {
    const std::size_t n = argc > 1 ? std::stoul(argv[1]) : 100'000;
    constexpr int steps = 20;
    constexpr double dt = 0.01;
    std::mt19937 random(1);
    const auto number = [&] { return static_cast<double>(random() % 1000) / 999; };
    std::vector<particle> particles(n);
    for (particle& each : particles)
        each = {{number(), number(), number()}, {number(), number(), number()}, static_cast<float>(number()), 0};
    std::vector<unsigned> list(n * neighbours);
    for (unsigned& other : list) other = static_cast<unsigned>(random() % n);
    std::vector<vec3> centre(n);
    std::vector<particle> serial = particles;

    orime::data_region region(orime::copy(particles, layout{}), orime::copyin(list), orime::copyout(centre, layout{}));
    const auto time = [&](const char* name, const auto& step) {
        step(); // The first one compiles the kernel.
        const auto start = std::chrono::steady_clock::now();
        for (int k = 1; k < steps; ++k) step();
        orime::wait();
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        const orime::layout_report chosen = orime::layout_of(particles);
        std::cout << name << ": " << elapsed.count() / (steps - 1) << " ms in " << chosen.name << "; " << chosen.reason
                  << '\n';
    };
    const auto drift = [&](std::size_t i) { particles[i].position = particles[i].position_after(dt); };
    // Where the neighbours will be after dt, weighted by their mass.
    const auto look_around = [&](std::size_t i) {
        vec3 sum{};
        for (std::size_t k = 0; k < neighbours; ++k) {
            const particle& other = particles[list[i * neighbours + k]];
            sum = sum + other.mass * other.position_after(dt);
        }
        centre[i] = sum;
    };
    time("drift", [&] { orime::loop(n).named("drift").run(drift); });
    time("gather", [&] { orime::loop(n).named("gather").run(look_around); });
    region.close();

    for (particle& one : serial)
        for (int k = 0; k < steps; ++k) one.position = one.position + dt * one.velocity;
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < n; ++i) {
        vec3 sum{};
        for (const unsigned j : std::span(list).subspan(i * neighbours, neighbours)) {
            const particle& other = serial[j];
            sum = sum + other.mass * (other.position + dt * other.velocity);
        }
        wrong += sum == centre[i] && serial[i].position == particles[i].position ? 0U : 1U;
    }
    std::cout << wrong << " of " << n << " particles on " << orime::device().name() << " differ from serial code\n";
    return wrong == 0 ? 0 : 1;
}
