// Moves a cloud of bodies under their own gravity. The data stays on the device from the first step to the last.
#include "nbody.hpp"

#include <cmath>
#include <iostream>
#include <random>

using nbody::vector;

constexpr float dt = 0.001F;

void step_serially(std::vector<vector>& bodies, std::vector<vector>& velocities) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        float x = 0, y = 0, z = 0;
        for (const vector& other : bodies) {
            const float dx = other.x - bodies[i].x, dy = other.y - bodies[i].y, dz = other.z - bodies[i].z;
            const float squared = std::fma(dx, dx, std::fma(dy, dy, std::fma(dz, dz, nbody::softening)));
            const float pull = other.w / (squared * std::sqrt(squared));
            x = std::fma(pull, dx, x);
            y = std::fma(pull, dy, y);
            z = std::fma(pull, dz, z);
        }
        velocities[i].x += dt * x;
        velocities[i].y += dt * y;
        velocities[i].z += dt * z;
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        bodies[i].x += dt * velocities[i].x;
        bodies[i].y += dt * velocities[i].y;
        bodies[i].z += dt * velocities[i].z;
    }
}

int main() {
    constexpr std::size_t n = 1000;
    constexpr int steps = 3;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> number(0, 1);
    std::vector<vector> expected(n), serial_velocities(n);
    for (vector& body : expected) body = {number(random), number(random), number(random), number(random)};

    const orime::device device;
    nbody::vectors bodies(expected), velocities(n), accelerations(n);
    for (int step = 0; step < steps; ++step) {
        nbody::find_accelerations(bodies, accelerations, device);
        // A velocity's w stays 0, so the masses do not change.
        orime::loop(n).named("move").run([&](int i) {
            velocities[i] += dt * accelerations[i];
            bodies[i] += dt * velocities[i];
        });
        step_serially(expected, serial_velocities);
    }

    const std::span<const vector> found = bodies.read();
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < n; ++i)
        wrong += found[i].x == expected[i].x && found[i].y == expected[i].y && found[i].z == expected[i].z ? 0U : 1U;
    std::cout << wrong << " of " << n << " bodies on " << device.name() << " differ from serial code\n";
    return wrong == 0 ? 0 : 1;
}
