#pragma once

#include "check/model/command.hpp"

#include <functional>
#include <span>

namespace cleat::check {

constexpr std::uint32_t name_key(std::string_view name) {
    std::uint32_t key = 0;
    for (const char character : name) {
        key = key * 31 + static_cast<std::uint32_t>(character);
    }
    return key;
}

/// A parameter's name in calls.def, turned into a number by the compiler.
struct ParameterName {
    consteval ParameterName(const char* name) : key{name_key(name)} {}

    std::uint32_t key;
};

/// What a function's declaration says about one parameter.
struct ParameterShape {
    enum class Form : std::uint8_t { other, pointer, handle, handle_list, new_event, status };

    std::string_view name;
    Form form = Form::other; ///< a handle_list has its length in the parameter before it
    ObjectKind kind{};       ///< of a handle or a handle_list
};

struct Signature {
    enum class Result : std::uint8_t { status, other };

    std::string_view name;
    std::vector<ParameterShape> parameters;
    Result result = Result::other;
    Word (*invoke)(void* function, const Word* arguments) = nullptr;
    bool enqueues = false;
    bool releases = false;

    /// A hash table of the parameters by name_key(). An empty slot has the index most_parameters.
    struct Slot {
        std::uint32_t key = 0;
        std::uint32_t index = most_parameters;
    };
    std::array<Slot, 64> slots;

    /// The slot that holds a key, or else the one that would.
    std::size_t slot_for(std::uint32_t key) const {
        std::size_t slot = key % slots.size();
        while (slots[slot].key != key && slots[slot].index != most_parameters) {
            slot = (slot + 1) % slots.size();
        }
        return slot;
    }
};

const Signature& signature_of(Api api);

/// An extension function that has the parameters and the meaning of one in calls.def.
struct Alias {
    Api api{};
    Signature signature; ///< under its own name
    void* function = nullptr;
};

/// One OpenCL call of the program.
class Call {
public:
    Call(Api api, const Word* arguments, const Stack* stack);
    Call(const Alias& alias, const Word* arguments, const Stack* stack);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    Api api() const { return api_; }
    const Signature& signature() const { return signature_; }
    void* function() const { return function_; } ///< the driver's
    const Stack* stack() const { return stack_; }
    std::span<const Word> arguments() const { return {arguments_.data(), signature_.parameters.size()}; }

    /// Parameters go by their names in calls.def. One that the function lacks reads as zero.
    bool has(ParameterName parameter) const { return index_of(parameter) < most_parameters; }
    template <typename T>
    T get(ParameterName parameter) const {
        return from_word<T>(arguments_[index_of(parameter)]);
    }
    template <typename T>
    void set(ParameterName parameter, T value) {
        set_at(index_of(parameter), to_word(value));
    }
    void set_at(std::size_t index, Word value) {
        if (index < most_parameters) {
            arguments_[index] = value;
        }
    }

    /// The model's object for a handle parameter, or null where the model does not know the handle.
    template <typename T = Object>
    std::shared_ptr<T> object(ParameterName parameter) const {
        return std::static_pointer_cast<T>(objects[index_of(parameter)]);
    }

    /// Calls the driver with the arguments as they are now.
    cl_int forward();

    /// Sets the outcome without the driver.
    void answer(cl_int status);

    bool was_forwarded() const { return was_forwarded_; }
    cl_int status() const { return status_; }

    /// The function's return value.
    template <typename T>
    T result() const {
        return from_word<T>(result_);
    }
    void set_result(Word result) { result_ = result; }

    /// Passes the status on through errcode_ret, and gives the return value.
    Word finish() const;

    std::array<std::shared_ptr<Object>, most_parameters + 1> objects; ///< by parameter
    std::vector<std::shared_ptr<Object>> listed_objects;              ///< known ones from all handle lists
    const Command* command = nullptr;                                 ///< of a clEnqueue... call

    /// Why the call is wrong, where an adapter or a rule knows.
    std::string cause;

    /// The failure is a normal answer, or another rule reports it.
    bool failure_is_expected = false;

    /// Reports what a rule has against the call, where a failure would be reported in its place.
    std::function<void()> on_success;

private:
    Call(Api api, const Signature& signature, void* function, const Word* arguments, const Stack* stack);

    std::size_t index_of(ParameterName name) const {
        return signature_.slots[signature_.slot_for(name.key)].index;
    }

    Api api_;
    const Signature& signature_;
    void* function_;
    const Stack* stack_;
    std::array<Word, most_parameters + 1> arguments_{};
    cl_int* programs_status_ = nullptr;
    Word result_ = 0;
    cl_int status_ = CL_SUCCESS;
    bool was_forwarded_ = false;
};

} // namespace cleat::check
