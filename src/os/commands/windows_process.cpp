#include "os/commands/files.hpp"
#include "os/commands/process.hpp"
#include "os/library/windows.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>
#include <cstdlib>

namespace cleat::os {
namespace {

/// In a child, the handle of the file that holds the request. The answer is added to that.
constexpr const char* exchange_variable = "CLEAT_PARENT_EXCHANGE";

void (*tidy_up_at_interrupt)() noexcept = nullptr;
std::atomic<bool> catches_interrupt{false};
std::atomic<bool> interrupted{false};
UINT earlier_code_page = 0;

/// The console outlives the command.
void restore_console() {
    if (earlier_code_page != 0) {
        SetConsoleOutputCP(earlier_code_page);
    }
}

/// Unlike ExitProcess, this runs no driver's code, which might wait for a kernel.
void end_at_once(UINT status) {
    TerminateProcess(GetCurrentProcess(), status);
}

BOOL WINAPI on_console_event(DWORD event) {
    if (event == CTRL_C_EVENT && catches_interrupt.exchange(false)) {
        interrupted = true;
    } else {
        end_as_interrupted();
    }
    return TRUE;
}

LONG WINAPI end_without_dialog(EXCEPTION_POINTERS* crash) {
    end_at_once(crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

std::string describe_ending(DWORD status) {
    constexpr DWORD first_exception = 0x8000'0000;
    if (status < first_exception) {
        return "ended the process with status " + std::to_string(status);
    }
    std::array<char, 64> words{};
    std::snprintf(words.data(), words.size(), "crashed (exception 0x%08lX)", status);
    return words.data();
}

/// This command again. It inherits `exchange`, and prints to this one's standard error.
Handle start_again(const OpenFile& exchange) {
    SetHandleInformation(reinterpret_cast<HANDLE>(exchange.native()), HANDLE_FLAG_INHERIT,
                         HANDLE_FLAG_INHERIT);
    SetEnvironmentVariableA(exchange_variable, std::to_string(exchange.native()).c_str());
    const std::wstring program =
        text_from([](wchar_t* text, DWORD room) { return GetModuleFileNameW(nullptr, text, room); });
    std::wstring words = GetCommandLineW();
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdOutput = start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION child{};
    const BOOL has_started = CreateProcessW(program.c_str(), words.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                            nullptr, &start, &child);
    const std::error_code cause = windows_error();
    SetEnvironmentVariableA(exchange_variable, nullptr);
    if (has_started == 0) {
        throw std::system_error{cause, "cannot start a process"};
    }
    CloseHandle(child.hThread);
    return Handle{child.hProcess};
}

} // namespace

void prepare_process(void (*tidy_up)() noexcept) {
    tidy_up_at_interrupt = tidy_up;
    for (std::FILE* const stream : {stdin, stdout, stderr}) {
        std::ignore = _setmode(_fileno(stream), _O_BINARY);
    }
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_console);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS); // a library that does not load opens no dialog
}

void set_default_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) {
        std::ignore = _putenv_s(name, value);
    }
}

void catch_one_interrupt() {
    catches_interrupt = true;
}

bool was_interrupted() {
    return interrupted;
}

void end_as_interrupted() {
    tidy_up_at_interrupt();
    restore_console();
    end_at_once(STATUS_CONTROL_C_EXIT);
}

bool is_terminal(std::FILE* stream) {
    const HANDLE console = handle_of(stream);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

ChildEnd ask_child(ChildWork /*work*/, const std::string& request, std::chrono::seconds limit) {
    const OpenFile exchange = OpenFile::temporary(std::filesystem::temp_directory_path());
    exchange.write_at(0, std::as_bytes(std::span{request}));
    std::fflush(nullptr);
    const Handle child = start_again(exchange);
    if (WaitForSingleObject(child.get(), static_cast<DWORD>(std::chrono::milliseconds{limit}.count())) !=
        WAIT_OBJECT_0) {
        TerminateProcess(child.get(), 1);
        return {.failure = "did not end within " + std::to_string(limit.count()) + " s"};
    }
    DWORD status = 0;
    GetExitCodeProcess(child.get(), &status);
    std::string answer(exchange.status().size - request.size(), '\0');
    if (status != 0 || answer.empty()) {
        return {.failure = describe_ending(status)};
    }
    exchange.read_at(request.size(), std::as_writable_bytes(std::span{answer}));
    return {.answer = std::move(answer)};
}

void serve_parent(ChildWork work) {
    const char* const number = std::getenv(exchange_variable);
    if (number == nullptr) {
        return;
    }
    SetUnhandledExceptionFilter(end_without_dialog);
    const auto exchange = reinterpret_cast<HANDLE>(std::stoll(number));
    std::string request(GetFileSize(exchange, nullptr), '\0');
    OVERLAPPED start{};
    DWORD count = 0;
    if (ReadFile(exchange, request.data(), static_cast<DWORD>(request.size()), &count, &start) == 0) {
        end_at_once(1);
    }
    const std::string answer = work(request);
    end_at_once(
        WriteFile(exchange, answer.data(), static_cast<DWORD>(answer.size()), &count, nullptr) != 0 ? 0 : 1);
}

} // namespace cleat::os
