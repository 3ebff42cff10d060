CXX = orime-c++
CXXFLAGS = -O2 -fopenmp -Iinclude -DPOINTS=1000 -DPRELOAD=1 --kernel-source=force.cpp

simulation: step.o force.o main.cpp
	$(CXX) $(CXXFLAGS) $^ -o $@
