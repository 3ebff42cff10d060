// Eigen's matrices of fixed size, as local variables and as elements.
#include "tests/ordinary/support.hpp"

#define EIGEN_DONT_VECTORIZE
#include <Eigen/Core>
#include <Eigen/Geometry>
#include <Eigen/LU>

namespace ordinary_test {

TEST_CASE("a kernel computes with Eigen's matrices of fixed size") {
    const reals numbers = random_numbers(9).doubles(3 * size_t{n});
    std::vector<Eigen::Vector3d> points(n);
    for (int i = 0; i < n; ++i) points[i] = Eigen::Vector3d::Map(&numbers[3 * size_t{1} * i]);
    Eigen::Matrix3d turn;
    turn << 0, -1, 0.5, 1, 0, 0, 0.25, 0, 1;
    const std::vector<Eigen::Vector3d> old = points;
    CHECK(changes_as_on_host(points, [&](int i) {
        const Eigen::Matrix3d local = turn + 1e-9 * old[i] * old[n - 1 - i].transpose();
        points[i] = (local.inverse() * old[i]).cross(turn.col(i % 3)).normalized() * local.determinant();
        points[i][i % 3] += old[i].dot(old[0]);
    }));
}

} // namespace ordinary_test
