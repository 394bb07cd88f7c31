# The same project with pkg-config.
CXXFLAGS += -std=c++20 $(shell pkg-config --cflags cleat)
LDLIBS += $(shell pkg-config --libs cleat)

squares: main.cpp squares.cl.hpp
	$(CXX) $(CXXFLAGS) main.cpp $(LDLIBS) -o $@

%.cl.hpp: %.cl
	cleat-embed $< $@

-include *.cl.hpp.d
