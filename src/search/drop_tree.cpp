#include "search/drop_tree.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace lmvet {
namespace {

// See DropTree::bound_column(). Any value from 0 to 1 gives a valid bound; this one pruned best.
static const double kDamping = getenv("DAMP") ? atof(getenv("DAMP")) : 0.7;
static const double kCap = getenv("CAP") ? atof(getenv("CAP")) : 1;

struct OpenTerm {
  Index id;
  Index first;  // column
  Index width;
  double importance;
};

// The covariance is square and symmetric, `size` by `size`.
struct Node {
  void reserve(Index columns) {
    if (count_of(coefficients) >= columns) return;
    covariance.resize(columns * columns);
    coefficients.resize(columns);
    multipliers.resize(columns);
    costs.resize(columns + 1);
  }
  double* row(Index i) { return covariance.data() + i * size; }

  TermSet model;
  std::vector<OpenTerm> terms;
  Index size = 0;
  Index fixed_rank = 0;
  double rss = 0;
  std::vector<double> covariance;
  std::vector<double> coefficients;
  std::vector<double> multipliers;
  std::vector<double> costs;  // of the columns bounded so far, rising
};

class DropTree {
 public:
  DropTree(const Hierarchy& hierarchy, const Problem& problem, Expedition& expedition)
      : hierarchy_(hierarchy), discounts_(problem.discounts()), expedition_(expedition) {}

  void walk(const TermSet& model, const OpenFit& fit, double rss_floor) {
    const Index size = fit.coefficients.size();
    levels_.resize(fit.terms.size() + 1);
    sources_.resize(size);
    draft_.reserve(size);
    draft_.model = model;
    draft_.size = size;
    draft_.fixed_rank = fit.fixed_rank;
    draft_.rss = fit.rss + rss_floor;
    std::copy_n(fit.covariance.data(), size * size, draft_.covariance.begin());
    std::copy_n(fit.coefficients.data(), size, draft_.coefficients.begin());
    Index first = 0;
    for (Index i = 0; i < count_of(fit.terms); ++i) {
      draft_.terms.push_back({fit.terms[i], first, fit.widths[i], 0});
      first += fit.widths[i];
      nested_ = nested_ || (hierarchy_.needed_by[fit.terms[i]] & model).count() > 1;
    }
    visit(0);
  }

 private:
  // The largest rss with which a model of this rank joins the leaders.
  double allowance(Index rank) const { return expedition_.leaders.cutoff() * discounts_[rank]; }

  // Children come last to first, so that the small subtrees of good models tighten the cutoff.
  void visit(Index depth) {
    ++expedition_.nodes;
    Node& node = levels_[depth];
    arrange(node);
    const Index rank = node.fixed_rank + node.size;
    if (node.rss <= allowance(rank)) expedition_.offer({node.model, node.rss / discounts_[rank]});
    for (Index j = count_of(node.terms) - 1; j >= 0; --j) {
      if (!is_promising(node, node.terms[j])) continue;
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
        term.importance += rise_without(draft_, i);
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
    node.reserve(node.size);
    for (Index i = 0; i < node.size; ++i) {
      node.coefficients[i] = draft_.coefficients[sources_[i]];
      const double* from = draft_.row(sources_[i]);
      double* to = node.row(i);
      for (Index k = 0; k < node.size; ++k) to[k] = from[sources_[k]];
    }
  }

  // Dropping a margin drops the terms that need it, which always come after it.
  void promote_margins(std::vector<OpenTerm>& terms) const {
    for (auto margin = terms.begin(); margin != terms.end(); ++margin) {
      const TermSet& needed_by = hierarchy_.needed_by[margin->id];
      for (auto term = margin + 1; term != terms.end(); ++term) {
        if (needed_by[term->id]) margin->importance = std::max(margin->importance, term->importance);
      }
    }
  }

  static double rise_without(Node& node, Index column) {
    return node.coefficients[column] * node.coefficients[column] / node.row(column)[column];
  }

  // Whether a model that drops `term`, and keeps the terms before it, might join the leaders.
  // Terms must be asked about from last to first, since each builds on the later ones' costs.
  bool is_promising(Node& node, const OpenTerm& term) {
    const Index end = term.first + term.width;
    const Index rank = node.fixed_rank + term.first;
    const double price = kCap * (allowance(rank) - allowance(rank + 1));
    double exact_rise = 0;
    double rise = 0;
    for (Index i = end - 1; i >= term.first; --i) {
      exact_rise = std::max(exact_rise, rise_without(node, i));
      const ColumnBound bound = bound_column(node, i, price);
      rise += i == term.first ? bound.if_first : bound.cost;
      node.costs[node.size - 1 - i] = bound.cost;
    }
    const Index later = node.size - end;
    bool promising = false;
    if (node.rss + exact_rise <= allowance(rank)) {
      double rss = node.rss + rise;
      for (Index dropped = 0; dropped <= later && !promising; ++dropped) {
        promising = rss <= allowance(rank + later - dropped);
        rss += node.costs[dropped];
      }
    }
    for (Index i = later; i < later + term.width; ++i) {
      for (Index k = i; k > 0 && node.costs[k - 1] > node.costs[k]; --k) {
        std::swap(node.costs[k - 1], node.costs[k]);
      }
    }
    return promising;
  }

  struct ColumnBound {
    double cost;      // the least that dropping the column adds to any set of later columns
    double if_first;  // the same, when no earlier column goes too
  };

  // For coefficients b with covariance V, dropping a set of columns raises the rss by at least
  // 2 t'b - t'Vt over that set, whatever the multipliers t. Charging each positive cross term to
  // the earlier of its two columns gives every column a cost, and the costs of any set add up to
  // a lower bound. A multiplier is kept below its own optimum, and below what lifts the cost past
  // the `price` of keeping the column, since a large one burdens the earlier columns.
  static ColumnBound bound_column(Node& node, Index column, double price) {
    const double* row = node.row(column);
    const double sign = std::copysign(1.0, node.coefficients[column]);
    double burden = 0;
    for (Index k = column + 1; k < node.size; ++k) {
      const double cross = sign * row[k] * node.multipliers[k];
      burden += cross + std::abs(cross);
    }
    const double slack = std::max(0.0, std::abs(node.coefficients[column]) - burden / 2);
    const double optimum = slack / row[column];
    const double most = slack * optimum;
    double share = kDamping;
    if (most * share * (2 - share) > price) share = 1 - std::sqrt(1 - price / most);
    node.multipliers[column] = sign * share * optimum;
    return {most * share * (2 - share), most};
  }

  void draft_child(Node& node, Index j) {
    const OpenTerm& dropped = node.terms[j];
    const TermSet& gone = hierarchy_.needed_by[dropped.id];
    const Index start = dropped.first + 1;
    draft_.model = node.model & ~gone;
    draft_.fixed_rank = node.fixed_rank + dropped.first;
    draft_.size = node.size - start;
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
    for (Index i = 0; i < draft_.size; ++i) {
      if (start + i == column) continue;
      const double ratio = pivot_row[i] * inverse;
      draft_.coefficients[i] = from.coefficients[start + i] - ratio * coefficient;
      using Row = Eigen::Map<const Vector>;
      Eigen::Map<Vector>(draft_.row(i), draft_.size) =
          Row(from.row(start + i) + start, draft_.size) - ratio * Row(pivot_row, draft_.size);
    }
  }

  Branch branch_of(const Node& node, Index j) const {
    const TermSet model = node.model & ~hierarchy_.needed_by[node.terms[j].id];
    TermSet later;
    for (Index k = j + 1; k < count_of(node.terms); ++k) later.set(node.terms[k].id);
    return {model & ~later, model & later};
  }

  const Hierarchy& hierarchy_;
  const std::vector<double>& discounts_;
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
