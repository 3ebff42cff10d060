# A project outside Orime's tree, which knows only the installed package.
cmake_minimum_required(VERSION 3.22...3.31)
project(user LANGUAGES CXX)

find_package(orime REQUIRED)
add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE orime::orime)
