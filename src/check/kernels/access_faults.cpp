// The findings about one access.
#include "base/units.hpp"
#include "check/kernels/fault_describer.hpp"

namespace cleat::check::kernels {

Finding FaultDescriber::describe() {
    finding_.kernel = launch_.kernel;
    finding_.sites = {kernel_site("access", site_.place, site_.column)};
    if (record_.fault() == twin_divergence) {
        describe_divergence();
    } else if (record_.fault() == twin_bad_member_index) {
        describe_member_index();
    } else if (record_.fault() == twin_unset_variable) {
        describe_unset_variable();
    } else if (record_.object() >= launch_.bindings.size()) {
        describe_stray_pointer();
    } else {
        describe_access();
        finding_.sites.push_back(object_site());
    }
    finding_.sites.push_back(launch_.site());
    return finding_;
}

Site FaultDescriber::object_site() const {
    const std::string size = base::format_bytes(binding().size);
    if (object().parameter < 0 || binding().created_at == nullptr) {
        return kernel_site("declared", object().declared, 0, object().parameter < 0 ? size + "," : "null,");
    }
    if (object().space == twin::Space::local) {
        return host_site("local", binding().created_at, size + ", set");
    }
    const std::string part =
        binding().is_sub_buffer ? fmt::format(" from byte {} of its parent", binding().origin) : "";
    return host_site(object().kind == twin::Object::Kind::image ? "image" : "buffer", binding().created_at,
                     size + part + ", created");
}

void FaultDescriber::describe_access() {
    const bool is_inside =
        record_.offset >= 0 && static_cast<std::uint64_t>(record_.offset) + site_.size <= binding().size;
    if (record_.fault() == twin_bad_pixel) {
        describe_pixel();
    } else if (record_.fault() == twin_unwritten_read) {
        describe_unwritten();
    } else if (record_.fault() == twin_race) {
        describe_race();
    } else if (!is_inside) {
        describe_overrun();
    } else if (record_.offset % site_.alignment != 0) {
        describe_misalignment();
    } else {
        describe_mode();
    }
}

void FaultDescriber::describe_overrun() {
    const auto end = static_cast<std::int64_t>(binding().size - binding().lead);
    const std::uint64_t elements = binding().size / object().element_size;
    const std::uint64_t items = launch_.range.work_items();
    const std::int64_t bad_byte = record_.offset < 0 ? offset() : std::max(offset(), end);
    // It has no element of its own, and either indexes by its id or stands in a range that was rounded up.
    const std::uint64_t id = items_.linear_id(record_.worker);
    const bool is_spare_item = record_.offset >= 0 && id >= elements &&
                               (index_at(bad_byte) == static_cast<std::int64_t>(id) || items < 2 * elements);
    std::string help =
        fmt::format("check the index, and that '{}' is as large as the kernel assumes", object().name);
    const bool has_a_byte_each =
        object().element_size > 1 && binding().size <= items && 4 * items < 5 * binding().size;
    if (object().space == twin::Space::global && has_a_byte_each) {
        help = fmt::format("'{}' has about one byte for each work-item, and an element takes {}: a buffer's "
                           "size is in bytes",
                           object().name, object().element_size);
    } else if (binding().size % object().element_size != 0) {
        help = fmt::format("{} is no multiple of the {} of an element on the device: compare the type on "
                           "the host, where a 3-vector must take the room of 4",
                           base::format_bytes(binding().size), base::format_bytes(object().element_size));
    } else if (object().space == twin::Space::global && is_spare_item) {
        help =
            fmt::format("the launch has {} than '{}' has elements: return early when the id is past the end",
                        base::counted(items - elements, "more work-item"), object().name);
    }
    headline(RuleId::out_of_bounds,
             fmt::format("{} {} '{}'", verb(), record_.offset < 0 ? "before the start of" : "past the end of",
                         object().name),
             help);
    std::string text = fmt::format("{} by {}; ", element(bad_byte), who());
    text += elements == 0
                ? "no index is valid"
                : fmt::format("valid indexes are {}..{}",
                              index_at(-static_cast<std::int64_t>(binding().lead)), index_at(end) - 1);
    if (site_.size != object().element_size) {
        text += fmt::format(" (bytes {}..{} of {})", record_.offset,
                            record_.offset + static_cast<std::int64_t>(site_.size) - 1, binding().size);
    }
    finding_.details = {{verb(), text + "; blocked"}};
}

void FaultDescriber::describe_misalignment() {
    headline(RuleId::misaligned_access,
             fmt::format("{} '{}' at an address that is no multiple of {}", verb(), object().name,
                         site_.alignment),
             "a pointer must be aligned to the size of its type: use vloadN and vstoreN, which need only "
             "the alignment of an element");
    finding_.details = {{verb(), fmt::format("{} at byte {} by {}; blocked", base::format_bytes(site_.size),
                                             record_.offset, who())}};
}

void FaultDescriber::describe_mode() {
    const bool wrote = (binding().flags & CL_MEM_READ_ONLY) != 0;
    headline(RuleId::access_mode,
             fmt::format("{} '{}', which is {}", wrote ? "wrote" : "read", object().name,
                         wrote ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"),
             "these flags say what kernels may do, not the host: create the buffer with CL_MEM_READ_WRITE");
    finding_.details = {{wrote ? "wrote" : "read", fmt::format("{} by {}", element(offset()), who())}};
}

void FaultDescriber::describe_stray_pointer() {
    headline(RuleId::out_of_bounds,
             fmt::format("{} through a pointer that is null or points into no object", verb()),
             "set the pointer before it is used; an address from the host means nothing on the device");
    finding_.details = {{verb(), fmt::format("address {:#x} by {}; blocked",
                                             static_cast<std::uint64_t>(record_.offset), who())}};
}

void FaultDescriber::describe_member_index() {
    headline(RuleId::out_of_bounds, fmt::format("went outside the array '{}' in a struct", site_.name),
             "check the index: it reaches the struct's other members");
    finding_.details = {{"used", fmt::format("{}[{}] by {}; valid indexes are 0..{}", site_.name,
                                             record_.offset, who(), site_.size - 1)}};
}

void FaultDescriber::describe_pixel() {
    const Size3& pixels = binding().pixels;
    const unsigned dimensions = pixels[2] > 1 ? 3 : 2;
    std::vector<std::int64_t> at;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
        const std::uint64_t biased = bit_field(static_cast<std::uint64_t>(record_.offset),
                                               dimension * twin_coordinate_bits, twin_coordinate_bits);
        at.push_back(static_cast<std::int64_t>(biased) - (1 << (twin_coordinate_bits - 1)));
    }
    headline(RuleId::out_of_bounds, fmt::format("{} outside the image '{}'", verb(), object().name),
             site_.writes ? "return early when the coordinates are outside the image"
                          : "check the coordinates, or read with a sampler that clamps them");
    finding_.details = {{verb(), fmt::format("pixel ({}) by {}; the image is {}; blocked",
                                             fmt::join(at, ", "), who(), format_size(pixels, dimensions))}};
}

void FaultDescriber::describe_unwritten() {
    headline(RuleId::uninitialized_read,
             fmt::format("read from '{}' what nothing has written", object().name),
             object().space == twin::Space::local
                 ? "local memory starts with no value: write it, and pass a barrier, before the read"
                 : "a new buffer does not start as zeros: write or fill it, or see that the launch before "
                   "covers it");
    finding_.details = {
        {"read",
         fmt::format("{} by {}{}", element(offset()), who(),
                     record_.other == twin_copied_unwritten ? "; it is a copy of unwritten memory" : "")}};
}

void FaultDescriber::describe_unset_variable() {
    headline(RuleId::uninitialized_read,
             fmt::format("read the variable '{}' before it had a value", site_.name),
             "a variable does not start as zero: give it a value where it is declared");
    finding_.details = {{"read", fmt::format("{} by {}", site_.name, who())}};
    const twin::Site& declaration = launch_.twin->sites.at(static_cast<std::size_t>(site_.related));
    finding_.sites.push_back(kernel_site("declared", declaration.place, declaration.column));
}

} // namespace cleat::check::kernels
