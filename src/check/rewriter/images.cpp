// Image accesses whose coordinates must lie inside: writes, reads without a sampler, and reads with
// CLK_ADDRESS_NONE.
#include "steps.hpp"

namespace cleat::check::rewriter {
namespace {

/// An int4 with the image's extent. A sampler clamps the layer of an array.
std::string image_size(const std::string& image, llvm::StringRef type, bool has_sampler) {
    const std::string layers =
        type.contains("array") && !has_sampler ? fmt::format("(int)get_image_array_size({})", image) : "0";
    const bool is_line = type.contains("image1d");
    return fmt::format("(int4)(get_image_width({}), {}, {}, 0)", image,
                       is_line ? layers : fmt::format("get_image_height({})", image),
                       type.contains("image3d") ? fmt::format("get_image_depth({})", image)
                                                : (is_line ? "0" : layers));
}

} // namespace

void check_image_call(Rewrite& rewrite, const clang::CallExpr& call) {
    const bool writes = starts_with(builtin_name(call), "write");
    const bool has_sampler = call.getArg(1)->getType()->isSamplerT();
    const Origin sampler = has_sampler ? origin_of(rewrite, call.getArg(1)) : Origin{};
    const Origin image = origin_of(rewrite, call.getArg(0));
    rewrite.pointers.reach.add_use({.pointer = image.nodes, .reads = !writes, .writes = writes});
    const bool has_level = call.getNumArgs() > (writes || has_sampler ? 3U : 2U);
    if (has_level || sampler.text == "twin_nowhere(0)") {
        return;
    }

    const clang::Expr* coordinate = call.getArg(has_sampler ? 2 : 1);
    const auto* vector = coordinate->getType()->getAs<clang::VectorType>();
    const unsigned width = vector != nullptr ? vector->getNumElements() : 1;
    const bool is_float = coordinate->getType()->hasFloatingRepresentation();
    const std::string kept = rewrite.add_variable(rewrite.types.name(coordinate->getType()), "coordinate");
    const std::string size =
        image_size(rewrite.source.text(call.getArg(0)),
                   call.getArg(0)->getType().getCanonicalType().getAsString(), has_sampler);
    std::string pixel = fmt::format("({}4)({}{})", is_float ? "float" : "int", kept,
                                    width == 1 ? ", 0, 0, 0" : (width == 2 ? ", 0, 0" : ""));
    if (is_float) {
        pixel = fmt::format("twin_pixel_under({}, {}, {})", pixel, size, sampler.text);
    }
    const std::uint32_t site = rewrite.add_site(
        call.getBeginLoc(), {.reads = !writes, .writes = writes, .name = builtin_name(call).str()});
    const std::string condition =
        fmt::format("({} = ({}), {}twin_admit_pixel(twin_item, {}, {}.object, {}, {}, {}))", kept,
                    rewrite.source.text(coordinate),
                    has_sampler ? fmt::format("!({}.traits & twin_unaddressed) || ", sampler.text) : "", site,
                    image.text, writes, pixel, size);
    rewrite.source.replace(coordinate, kept);
    rewrite.source.replace(&call, guarded_call(rewrite, call, condition, coordinate));
}

} // namespace cleat::check::rewriter
