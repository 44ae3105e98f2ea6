#include "search/model_count.h"

#include <unordered_map>

namespace lmvet {
namespace {

// Groups of terms that do not need each other multiply; within a group, one term is in or out.
class Counter {
 public:
  Counter(const Hierarchy& hierarchy, const Executor& executor)
      : hierarchy_(hierarchy), executor_(executor) {}

  double count(TermSet open) {
    double product = 1;
    for (const Index term : list_of(open)) {
      if (!open[term]) continue;
      const TermSet group = group_of(term, open);
      open &= ~group;
      product *= group.count() == 1 ? 2 : count_group(group);
    }
    return product;
  }

 private:
  TermSet relatives(Index term, const TermSet& open) const {
    return (hierarchy_.needs[term] | hierarchy_.needed_by[term]) & open;
  }

  TermSet group_of(Index term, const TermSet& open) const {
    TermSet group = relatives(term, open);
    for (TermSet seen = TermSet().set(term); seen != group;) {
      const Indices fresh = list_of(group & ~seen);
      seen = group;
      for (const Index member : fresh) group |= relatives(member, open);
    }
    return group;
  }

  double count_group(const TermSet& group) {
    if (const auto found = known_.find(group); found != known_.end()) return found->second;
    executor_.poll();
    const Indices members = list_of(group);
    Index hub = members.front();
    for (const Index term : members) {
      if (relatives(term, group).count() > relatives(hub, group).count()) hub = term;
    }
    const double total =
        count(group & ~hierarchy_.needs[hub]) + count(group & ~hierarchy_.needed_by[hub]);
    known_.emplace(group, total);
    return total;
  }

  const Hierarchy& hierarchy_;
  const Executor& executor_;
  std::unordered_map<TermSet, double> known_;
};

}  // namespace

double count_models(const SearchSpace& space, const Executor& executor) {
  const Hierarchy hierarchy(space);
  return Counter(hierarchy, executor).count(hierarchy.optional);
}

std::vector<Indices> list_models(const SearchSpace& space) {
  const Hierarchy hierarchy(space);
  std::vector<TermSet> sets{hierarchy.kept};
  for (const Index term : list_of(hierarchy.optional)) {
    const Index without = count_of(sets);
    for (Index i = 0; i < without; ++i) {
      const TermSet larger = TermSet(sets[i]).set(term);
      if ((hierarchy.needs[term] & ~larger).none()) sets.push_back(larger);
    }
  }
  std::vector<Indices> models;
  models.reserve(sets.size());
  for (const TermSet& set : sets) models.push_back(list_of(set));
  return models;
}

}  // namespace lmvet
