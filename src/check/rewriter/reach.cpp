#include "reach.hpp"

#include <algorithm>
#include <bit>

namespace cleat::check::rewriter {

Reach::Node Reach::add_holder() {
    targets_.emplace_back();
    return targets_.size() - 1;
}

Reach::Node Reach::add_object(std::size_t object) {
    targets_.push_back({object});
    return targets_.size() - 1;
}

void Reach::flow(const Nodes& from, Node to) {
    for (const Node node : from) {
        flows_.emplace_back(node, to);
    }
}

std::size_t Reach::add_use(Use use) {
    uses_.push_back(std::move(use));
    return uses_.size() - 1;
}

std::set<std::size_t> Reach::objects_of(const Use& use, const std::vector<twin::Object>& objects) {
    std::set<std::size_t> found;
    for (const Node node : use.pointer) {
        found.insert(targets_[node].begin(), targets_[node].end());
    }
    if (found.erase(any_object) != 0) {
        lossy_spaces_.insert(use.space);
        for (std::size_t index = 0; index < objects.size(); ++index) {
            if (use.space == Space::generic || objects[index].space == use.space) {
                found.insert(index);
            }
        }
    }
    return found;
}

void Reach::solve(std::vector<twin::Object>& objects) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const auto& [from, to] : flows_) {
            for (const std::size_t object : targets_[from]) {
                grew = targets_[to].insert(object).second || grew;
            }
        }
    }
    for (const Use& use : uses_) {
        const std::set<std::size_t> found = objects_of(use, objects);
        const bool is_certain = found.size() == 1 && std::ranges::none_of(use.pointer, [&](Node node) {
                                    return targets_[node].contains(any_object);
                                });
        for (const std::size_t index : found) {
            twin::Object& object = objects[index];
            object.is_read = object.is_read || use.reads;
            object.takes_copies = object.takes_copies || use.copies;
            if (use.writes) {
                const auto shift = static_cast<std::uint32_t>(std::countr_zero(use.granule));
                object.is_written = true;
                object.has_plain_store = object.has_plain_store || (is_certain && !use.is_atomic);
                object.granule_shift = std::min(object.granule_shift, shift);
                object.widest_write = std::max(object.widest_write, use.widest);
            }
        }
    }
    for (const Use& use : uses_) {
        steady_.push_back(std::ranges::all_of(objects_of(use, objects), [&](std::size_t index) {
            return objects[index].parameter >= 0 && objects[index].space != Space::local &&
                   !objects[index].is_written;
        }));
    }
}

} // namespace cleat::check::rewriter
