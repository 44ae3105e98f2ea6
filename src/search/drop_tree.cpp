#include "search/drop_tree.h"

#include <algorithm>

#include "search/drop_bounds.h"

namespace lmvet {
namespace {

struct Node : OpenColumns {
  TermSet model;
};

class DropTree {
 public:
  DropTree(const Hierarchy& hierarchy, const Problem& problem, Expedition& expedition)
      : hierarchy_(hierarchy),
        discounts_(problem.discounts()),
        bounds_(discounts_),
        expedition_(expedition) {}

  void walk(const TermSet& model, const OpenFit& fit, double rss_floor) {
    const Index size = fit.coefficients.size();
    levels_.resize(fit.terms.size() + 1);
    draft_.resize(size);
    sources_.resize(draft_.stride);
    draft_.model = model;
    draft_.fixed_rank = fit.fixed_rank;
    draft_.rss = fit.rss + rss_floor;
    for (Index i = 0; i < size; ++i) std::copy_n(fit.covariance.col(i).data(), size, draft_.row(i));
    std::copy_n(fit.coefficients.data(), size, draft_.coefficients.begin());
    Index first = 0;
    for (Index i = 0; i < count_of(fit.terms); ++i) {
      draft_.terms.push_back({fit.terms[i], first, fit.widths[i]});
      first += fit.widths[i];
      nested_ = nested_ || (hierarchy_.needed_by[fit.terms[i]] & model).count() > 1;
    }
    visit(0);
  }

 private:
  // Children come last to first, so that the small subtrees of good models tighten the cutoff.
  void visit(Index depth) {
    const auto size = static_cast<double>(draft_.size);
    expedition_.nodes += std::max(1.0, 2 * size * size / kFlopsPerNode);
    Node& node = levels_[depth];
    arrange(node);
    const Index rank = node.fixed_rank + node.size;
    expedition_.offer({node.model, node.rss / discounts_[rank]});
    bounds_.bound(node, expedition_.leaders.cutoff());
    for (Index j = count_of(node.terms) - 1; j >= 0; --j) {
      if (node.terms[j].least_loss > expedition_.leaders.cutoff()) continue;
      if (expedition_.nodes >= expedition_.budget) {
        expedition_.undone.push_back(branch_of(node, j));
        continue;
      }
      draft_child(node, j);
      visit(depth + 1);
    }
  }

  // Puts the draft into `node` with its terms in falling importance, margins first, so that the
  // large subtrees lack an important term and are pruned.
  void arrange(Node& node) {
    auto& terms = draft_.terms;
    for (OpenTerm& term : terms) {
      term.importance = 0;
      for (Index i = term.first; i < term.first + term.width; ++i) {
        term.importance += draft_.rise_without(i);
      }
      if (term.width > 1) term.importance /= static_cast<double>(term.width);
    }
    if (nested_) promote_margins(terms);
    // Insertion keeps ties in order, and the parent's order is nearly right.
    for (Index i = 1; i < count_of(terms); ++i) {
      const OpenTerm term = terms[i];
      Index place = i;
      for (; place > 0 && terms[place - 1].importance < term.importance; --place) {
        terms[place] = terms[place - 1];
      }
      terms[place] = term;
    }
    node.model = draft_.model;
    node.fixed_rank = draft_.fixed_rank;
    node.rss = draft_.rss;
    node.terms = terms;
    node.size = 0;
    for (OpenTerm& term : node.terms) {
      for (Index i = 0; i < term.width; ++i) sources_[node.size + i] = term.first + i;
      term.first = node.size;
      node.size += term.width;
    }
    node.resize(node.size);
    const Index stride = node.stride;
    const Index* sources = sources_.data();
    std::fill(sources_.begin() + node.size, sources_.begin() + stride, 0);
    for (Index i = 0; i < node.size; ++i) {
      node.coefficients[i] = draft_.coefficients[sources_[i]];
      const double* from = draft_.row(sources_[i]);
      double* to = node.row(i);
      for (Index k = 0; k < stride; k += simd::kLanes) {
        to[k] = from[sources[k]];
        to[k + 1] = from[sources[k + 1]];
        to[k + 2] = from[sources[k + 2]];
        to[k + 3] = from[sources[k + 3]];
      }
    }
  }

  // Dropping a margin drops the terms that need it, which always come after it.
  void promote_margins(std::vector<OpenTerm>& terms) const {
    for (auto margin = terms.begin(); margin != terms.end(); ++margin) {
      const TermSet& needed_by = hierarchy_.needed_by[margin->id];
      for (auto term = margin + 1; term != terms.end(); ++term) {
        if (needed_by[term->id])
          margin->importance = std::max(margin->importance, term->importance);
      }
    }
  }

  void draft_child(Node& node, Index j) {
    const OpenTerm& dropped = node.terms[j];
    const TermSet& gone = hierarchy_.needed_by[dropped.id];
    const Index start = dropped.first + 1;
    draft_.model = node.model & ~gone;
    draft_.fixed_rank = node.fixed_rank + dropped.first;
    draft_.resize(node.size - start);
    drop_column(node, dropped.first, start);
    draft_.terms.clear();
    for (Index k = j; k < count_of(node.terms); ++k) {
      OpenTerm term = node.terms[k];
      term.first -= start;
      if (!gone[term.id]) {
        draft_.terms.push_back(term);
        continue;
      }
      for (Index i = std::max<Index>(term.first, 0); i < term.first + term.width; ++i) {
        drop_column(draft_, i, 0);
      }
    }
  }

  // Writes to the draft the columns of `from` after `start`, refitted without `column`. That
  // column's own row is left as it was, so that `from` may be the draft itself.
  void drop_column(Node& from, Index column, Index start) {
    const double* pivot_row = from.row(column) + start;
    const double inverse = 1 / from.row(column)[column];
    const double coefficient = from.coefficients[column];
    draft_.rss = from.rss + coefficient * coefficient * inverse;
    simd::dispatch([&] {
      const Index stride = draft_.stride;
      for (Index i = 0; i < draft_.size; ++i) {
        if (start + i == column) continue;
        const double ratio = pivot_row[i] * inverse;
        draft_.coefficients[i] = from.coefficients[start + i] - ratio * coefficient;
        const double* row = from.row(start + i) + start;
        double* out = draft_.row(i);
        for (Index k = 0; k < stride; k += simd::kLanes) {
          simd::pack(out + k) = simd::pack(row + k) - ratio * simd::pack(pivot_row + k);
        }
      }
    });
  }

  Branch branch_of(const Node& node, Index j) const {
    const TermSet model = node.model & ~hierarchy_.needed_by[node.terms[j].id];
    TermSet later;
    for (Index k = j + 1; k < count_of(node.terms); ++k) later.set(node.terms[k].id);
    return {model & ~later, model & later};
  }

  const Hierarchy& hierarchy_;
  const std::vector<double>& discounts_;
  DropBounds bounds_;
  Expedition& expedition_;
  bool nested_ = false;  // some open term needs another
  std::vector<Node> levels_;
  Node draft_;  // the next node, before its terms are arranged
  Indices sources_;
};

}  // namespace

void walk_drop_tree(const Branch& branch, const OpenFit& fit, const Hierarchy& hierarchy,
                    const Problem& problem, Expedition& expedition) {
  const auto waiting = count_of(expedition.undone);
  DropTree(hierarchy, problem, expedition).walk(branch.in | branch.open, fit, problem.rss_floor());
  std::reverse(expedition.undone.begin() + waiting, expedition.undone.end());
}

}  // namespace lmvet
