#pragma once

#include "spaces.hpp"

#include <set>

namespace cleat::check::rewriter {

/// Which objects each pointer of a kernel may point into, whatever the order of its statements.
class Reach {
public:
    /// An object, or a variable or result that holds a pointer.
    using Node = std::size_t;
    using Nodes = std::vector<Node>;

    /// Stands for every object of an address space.
    static constexpr Node lost = 0;

    struct Use {
        Nodes pointer;
        Space space = Space::global;
        bool reads = false;
        bool writes = false;
        bool is_atomic = false;
        bool copies = false;
        std::uint64_t granule = 16; ///< a power of two that divides the offset and size of what it writes
        std::uint64_t widest = 1;
    };

    Node add_holder();
    Node add_object(std::size_t object);
    void flow(const Nodes& from, Node to);
    std::size_t add_use(Use use);

    /// Tells each object how it is used. The two questions below need this first.
    void solve(std::vector<twin::Object>& objects);

    /// Whether an access in this space may have to find its object by address.
    bool loses(Space space) const { return lossy_spaces_.contains(space); }

    bool loses_private() const { return loses(Space::private_memory) || loses(Space::generic); }

    /// Whether the kernel writes nothing that this use reads.
    bool is_steady(std::size_t use) const { return steady_.at(use); }

private:
    std::set<std::size_t> objects_of(const Use& use, const std::vector<twin::Object>& objects);

    static constexpr std::size_t any_object = SIZE_MAX;
    std::vector<std::set<std::size_t>> targets_{{any_object}}; ///< by node
    std::vector<std::pair<Node, Node>> flows_;
    std::vector<Use> uses_;
    std::vector<bool> steady_;
    std::set<Space> lossy_spaces_;
};

} // namespace cleat::check::rewriter
