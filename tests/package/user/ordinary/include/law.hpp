constexpr double stiffness = 2;
