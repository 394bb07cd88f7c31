#include "algorithms/common/outcome.hpp"

#include "base/units.hpp"
#include "core/access.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cleat::detail {
namespace {

constexpr std::string_view having_room = "an output as long as the input always has room";

} // namespace

Outcome::Outcome(const Bindings& bindings, const Destination& destination)
    : queue_{bindings.queue()}, algorithm_{bindings.algorithm()}, destination_{destination} {
    if (destination.host == nullptr) {
        bindings.require_outputs({{"result", destination.element}});
    }
}

TypedRegion Outcome::element() {
    if (destination_.host == nullptr) {
        return destination_.element;
    }
    if (!scratch_) {
        scratch_.emplace(queue_, algorithm_, destination_.element.type, 1, for_the_host);
    }
    return scratch_->array();
}

void Outcome::deliver() const {
    if (scratch_) {
        Access::read(queue_, scratch_->region(),
                     {static_cast<std::byte*>(destination_.host), scratch_->type().size});
    }
}

void Outcome::deliver(const AnyValue& value) const {
    if (destination_.host != nullptr) {
        std::memcpy(destination_.host, value.bytes.data(), value.bytes.size());
    } else {
        Access::write(queue_, destination_.element.region, std::as_bytes(std::span{value.bytes}));
    }
}

OutputCount::OutputCount(Bindings& bindings, const Destination& destination, const NamedArray& output,
                         std::uint64_t most)
    : outcome_{bindings, destination}, host_{destination.host},
      algorithm_{bindings.algorithm()}, output_{output} {
    if (host_ == nullptr && output.array.size() < most) {
        bindings.add_fault("ROOM_FAULT",
                           {fmt::format("{}: '{}'", algorithm_, output.name),
                            "{0} has room for {2}, but the result has {1} elements", having_room});
    }
}

void OutputCount::deliver() const {
    outcome_.deliver();
    std::uint64_t count = 0;
    if (host_ != nullptr) {
        std::memcpy(&count, host_, sizeof count);
    }
    if (count > output_.array.size()) {
        throw Error{fmt::format("{}: the result has {}, but '{}' has room for {}", algorithm_,
                                base::counted(count, "element"), output_.name,
                                base::with_commas(output_.array.size())),
                    std::string{having_room}};
    }
}

} // namespace cleat::detail
