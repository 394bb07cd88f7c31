#include "ledger.hpp"

#include <algorithm>
#include <cstring>

namespace cleat::test {
namespace {

using check::Api;
using check::Call;
using check::from_word;
using check::ObjectKind;

struct Handle {
    ObjectKind kind;
    const void* address;
};

std::vector<Handle> handles_in(const Call& call) {
    using Form = check::ParameterShape::Form;
    std::vector<Handle> handles;
    const auto words = call.arguments();
    for (std::size_t index = 0; index < words.size(); ++index) {
        const check::ParameterShape& shape = call.signature().parameters[index];
        if (shape.form == Form::handle) {
            handles.push_back({shape.kind, from_word<void*>(words[index])});
        } else if (shape.form == Form::handle_list && words[index] != 0) {
            for (const void* address : std::span{from_word<void* const*>(words[index]), words[index - 1]}) {
                handles.push_back({shape.kind, address});
            }
        }
    }
    return handles;
}

} // namespace

Ledger::Entry* Ledger::find(const void* handle) {
    const auto found = entries_.find(handle);
    return found != entries_.end() ? &found->second : nullptr;
}

void Ledger::before(const Call& call) {
    const std::scoped_lock lock{mutex_};
    if (Entry* entry = call.signature().releases ? find(handles_in(call).front().address) : nullptr) {
        --entry->references;
    }
}

void Ledger::after(const Call& call, bool has_run) {
    const std::scoped_lock lock{mutex_};
    const std::string_view name = call.signature().name;
    if (name.starts_with("clCreate") && call.signature().result == check::Signature::Result::other) {
        entries_[call.result<void*>()] = {.made_by = name,
                                          .device = device_of(call),
                                          .parent = call.get<void*>("buffer"),
                                          .is_unallocated = call.api() == Api::clCreateBuffer};
    } else if (Entry* retained =
                   name.starts_with("clRetain") ? find(handles_in(call).front().address) : nullptr) {
        ++retained->references;
    } else if (call.api() == Api::clSetKernelArg) {
        const void* handle = nullptr;
        if (const auto* value = call.get<const void*>("arg_value");
            value != nullptr && call.get<std::size_t>("arg_size") == sizeof handle) {
            std::memcpy(&handle, value, sizeof handle);
        }
        entries_.at(call.get<void*>("kernel")).arguments[call.get<cl_uint>("arg_index")] = handle;
    } else if (call.signature().enqueues) {
        for (Entry* buffer : unallocated_buffers(call)) {
            buffer->is_unallocated = !has_run;
        }
        if (const auto* event = call.get<const cl_event*>("event")) {
            entries_[*event] = {.made_by = name, .device = device_of(call), .has_failed = !has_run};
        }
    }
}

const void* Ledger::device_of(const Call& call) {
    const std::scoped_lock lock{mutex_};
    for (const Handle& handle : handles_in(call)) {
        if (handle.kind == ObjectKind::device) {
            return handle.address;
        }
        if (const Entry* entry = find(handle.address)) {
            return entry->device;
        }
    }
    return nullptr;
}

std::vector<Ledger::Entry*> Ledger::unallocated_buffers(const Call& call) {
    std::vector<Entry*> buffers;
    const auto add = [&](const void* handle) {
        Entry* entry = find(handle);
        entry = entry != nullptr && entry->parent != nullptr ? find(entry->parent) : entry;
        if (entry != nullptr && entry->is_unallocated) {
            buffers.push_back(entry);
        }
    };
    for (const Handle& handle : handles_in(call)) {
        add(handle.address);
    }
    if (const Entry* kernel = find(call.get<void*>("kernel"))) {
        for (const auto& [index, handle] : kernel->arguments) {
            add(handle);
        }
    }
    return buffers;
}

bool Ledger::is_first_use(const Call& call) {
    const std::scoped_lock lock{mutex_};
    return call.signature().enqueues && !unallocated_buffers(call).empty();
}

bool Ledger::meets_failed_event(const Call& call) {
    const std::scoped_lock lock{mutex_};
    return std::ranges::any_of(handles_in(call), [this](const Handle& handle) {
        const Entry* entry = find(handle.address);
        return entry != nullptr && entry->has_failed;
    });
}

std::vector<std::string> Ledger::imbalances() {
    const std::scoped_lock lock{mutex_};
    std::vector<std::string> lines;
    for (const auto& [handle, entry] : entries_) {
        if (entry.references != 0) {
            lines.push_back(std::string{entry.made_by} + ' ' + std::to_string(entry.references));
        }
    }
    return lines;
}

} // namespace cleat::test
