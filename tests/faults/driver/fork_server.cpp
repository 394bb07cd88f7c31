// Loading a driver takes most of a short run. Preloaded with FAULT_SERVER set, this library does that once,
// before main(). For each line "WAY CALL" on standard input, it then forks a process that goes on into
// main(), in the folder "out" and with its output in the files "stdout" and "stderr". It answers with that
// one's wait status.
#include "base/opencl.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace cleat::test {
namespace {

void become_trial(const char* way, const char* call) {
    constexpr unsigned seconds_of_a_hang = 120;
    alarm(seconds_of_a_hang);
    setenv("FAULT_WAY", way, 1);
    setenv("FAULT_CALL", call, 1);
    if (std::freopen("/dev/null", "r", stdin) == nullptr || std::freopen("stdout", "w", stdout) == nullptr ||
        std::freopen("stderr", "w", stderr) == nullptr || chdir("out") != 0) {
        std::abort();
    }
    std::setvbuf(stderr, nullptr, _IONBF, 0);
}

[[gnu::constructor]] void serve_trials() {
    if (std::getenv("FAULT_SERVER") == nullptr) {
        return;
    }
    unsetenv("FAULT_SERVER");
    unsetenv("LD_PRELOAD");
    void* const list_platforms = dlsym(dlopen(CLEAT_REAL_LOADER, RTLD_LAZY), "clGetPlatformIDs");
    cl_uint platforms = 0;
    reinterpret_cast<decltype(&clGetPlatformIDs)>(list_platforms)(0, nullptr, &platforms);

    std::array<char, 32> way{};
    std::array<char, 32> call{};
    while (std::scanf("%31s %31s", way.data(), call.data()) == 2) {
        const pid_t trial = fork();
        if (trial == 0) {
            return become_trial(way.data(), call.data());
        }
        int status = -1;
        waitpid(trial, &status, 0);
        dprintf(STDOUT_FILENO, "%d\n", status);
    }
    _exit(EXIT_SUCCESS);
}

} // namespace
} // namespace cleat::test
