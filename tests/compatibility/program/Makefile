CXXFLAGS += -std=c++20 $(shell pkg-config --cflags cleat)
LDLIBS += $(shell pkg-config --libs cleat) -lOpenCL

released: main.cpp basics.cl.hpp streamed.cl.hpp
	$(CXX) $(CXXFLAGS) main.cpp $(LDLIBS) -o $@

basics.cl.hpp: basics.cl
	cleat-embed $< $@

streamed.cl.hpp: streamed.cl
	cleat-embed $< $@ pieces

-include basics.cl.hpp.d streamed.cl.hpp.d
