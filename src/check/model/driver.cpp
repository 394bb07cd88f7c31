#include "check/model/driver.hpp"

namespace cleat::check {
namespace {

PreloadServices preload_services;
Driver loader_functions;

} // namespace

const Driver& driver() {
    return loader_functions;
}

const PreloadServices& preload() {
    return preload_services;
}

void connect_driver(const PreloadServices& services) {
    preload_services = services;
    const auto* function = services.loader.begin();
    loader_functions = {
#define CLEAT_CALL(name, ...) reinterpret_cast<decltype(&::name)>(*function++),
#include "check/api/calls.def"
    };
}

} // namespace cleat::check
