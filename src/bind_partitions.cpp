// The engine's steps one at a time, with plain R lists between them, so that each can run in
// another process. `triangles` has an element for each batch, `solutions` for each candidate.
#include "binding.h"
#include "partitions/extremes.h"
#include "partitions/projection.h"

namespace {

using namespace lmvet;
using Rcpp::List;
using Rcpp::Named;

List write_triangle(const Triangle& triangle) {
  return List::create(Named("r") = to_r(triangle.r), Named("rows") = triangle.rows,
                      Named("sum_weights") = triangle.sum_weights,
                      Named("sum_log_weights") = triangle.sum_log_weights);
}

Triangle read_triangle(const List& fields) {
  Triangle triangle;
  triangle.r = matrix_view(fields["r"]);
  triangle.rows = fields["rows"];
  triangle.sum_weights = fields["sum_weights"];
  triangle.sum_log_weights = fields["sum_log_weights"];
  return triangle;
}

List write_solution(const Solution& solution, bool unsettled) {
  return List::create(
      Named("kept") = to_r(solution.kept), Named("columns") = to_r(solution.columns),
      Named("r") = to_r(solution.r), Named("r_inverse") = to_r(solution.r_inverse),
      Named("effects") = to_r(solution.effects),
      Named("coefficients") = to_r(solution.coefficients), Named("rss") = solution.rss,
      Named("residual_norm") = solution.residual_norm, Named("condition") = solution.condition,
      Named("magnitude") = solution.magnitude, Named("unsettled") = unsettled);
}

Indices read_positions(const Rcpp::IntegerVector& from_one) {
  Indices positions(from_one.begin(), from_one.end());
  for (Index& position : positions) --position;
  return positions;
}

Solution read_solution(const List& fields) {
  Solution solution;
  solution.kept = read_positions(fields["kept"]);
  solution.columns = read_positions(fields["columns"]);
  solution.r = matrix_view(fields["r"]);
  solution.r_inverse = matrix_view(fields["r_inverse"]);
  solution.effects = vector_view(fields["effects"]);
  solution.coefficients = vector_view(fields["coefficients"]);
  solution.rss = fields["rss"];
  solution.residual_norm = fields["residual_norm"];
  solution.condition = fields["condition"];
  solution.magnitude = fields["magnitude"];
  return solution;
}

Rcpp::NumericMatrix write_rows(const std::vector<ExtremeRow>& rows) {
  Matrix table(count_of(rows), 5);
  for (Index i = 0; i < table.rows(); ++i) {
    const ExtremeRow& row = rows[i];
    table.row(i) << static_cast<double>(row.row + 1), row.residual, row.leverage, row.studentized,
        row.cooks;
  }
  Rcpp::NumericMatrix named = to_r(table);
  Rcpp::colnames(named) =
      Rcpp::CharacterVector{"row", "residual", "leverage", "studentized", "cooks"};
  return named;
}

// A list of `describe(batch, batch's position, model's position in it)` for each candidate.
template <typename Describe>
List map_models(const std::vector<Batch>& batches, const Describe& describe) {
  Index candidates = 0;
  for (const Batch& batch : batches) candidates += count_of(batch.models);
  List results(candidates);
  for (Index b = 0; b < count_of(batches); ++b) {
    for (Index m = 0; m < count_of(batches[b].models); ++m) {
      results[batches[b].members[m]] = describe(batches[b], b, m);
    }
  }
  return results;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_triangles(const Rcpp::List& input, bool single_batch, int threads) {
  const Executor executor = r_executor(threads);
  List triangles;
  for (const Batch& batch : read_batches(input, single_batch)) {
    triangles.push_back(write_triangle(triangularize(batch.design, executor)));
  }
  return triangles;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_merge_triangles(const Rcpp::List& first, const Rcpp::List& second) {
  Triangle merged = read_triangle(first);
  const Triangle other = read_triangle(second);
  if (other.r.cols() != merged.r.cols()) Rcpp::stop("The triangles have different columns.");
  merged.merge(other, r_executor(1));
  return write_triangle(merged);
}

// The triangles of `narrow` from the single one of `wide`, or an empty list if it lacks a column.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_project_triangle(const Rcpp::List& triangle, const Rcpp::List& wide,
                                const Rcpp::List& joint, const Rcpp::List& narrow,
                                bool single_batch) {
  const Triangle known = read_triangle(triangle);
  const std::vector<Batch> wide_batch = read_batches(wide, true);
  const std::vector<Batch> joint_batch = read_batches(joint, true);
  List triangles;
  for (const Batch& batch : read_batches(narrow, single_batch)) {
    const auto projected = project(known, wide_batch[0], joint_batch[0], batch, r_executor(1));
    if (!projected) return List();
    triangles.push_back(write_triangle(*projected));
  }
  return triangles;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_solve(const Rcpp::List& input, const Rcpp::List& triangles, int threads) {
  const Executor executor = r_executor(threads);
  return map_models(read_batches(input), [&](const Batch& batch, Index b, Index m) {
    const Triangle triangle = read_triangle(triangles[b]);
    const Solution solution = solve(triangle, batch.models[m], kRankTolerance, executor);
    return write_solution(solution, needs_refinement(solution, triangle.rows, Accuracy::kScores));
  });
}

// For each unsettled solution, the rss and then the gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_misfits(const Rcpp::List& input, const Rcpp::List& solutions,
                                 int threads) {
  const Executor executor = r_executor(threads);
  return map_models(read_batches(input), [&](const Batch& batch, Index, Index m) {
    const List fields = solutions[batch.members[m]];
    if (!Rcpp::as<bool>(fields["unsettled"])) return Rcpp::NumericVector();
    const Misfit misfit =
        measure_misfit(batch.design, batch.models[m], read_solution(fields), executor);
    Rcpp::NumericVector sums = to_r(misfit.gradient);
    sums.push_front(misfit.rss);
    return sums;
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_correct(const Rcpp::List& fields, const Rcpp::NumericVector& sums) {
  if (sums.size() == 0) return fields;
  Solution solution = read_solution(fields);
  const bool unsettled = correct(solution, {vector_view(sums).tail(sums.size() - 1), sums[0]});
  return write_solution(solution, unsettled);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_rows(const Rcpp::List& input, const Rcpp::List& solutions,
                              double total_rows, int count, int threads) {
  std::vector<RowReport> reports;
  return map_models(read_batches(input), [&](const Batch& batch, Index, Index m) {
    if (m == 0) {
      std::vector<Solution> own;
      for (const Index member : batch.members) own.push_back(read_solution(solutions[member]));
      reports = report_rows(batch, own, total_rows, count, r_executor(threads));
    }
    const RowSums& sums = reports[m].sums;
    return List::create(
        Named("sums") = Rcpp::NumericVector{sums.press, sums.weighted_press, sums.leverage_one},
        Named("outlying") = write_rows(reports[m].outlying),
        Named("influential") = write_rows(reports[m].influential));
  });
}

// `sums` has a column for each candidate.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partition_scores(const Rcpp::List& input, const Rcpp::List& triangles,
                                const Rcpp::List& solutions, const Rcpp::NumericMatrix& sums) {
  const std::vector<Batch> batches = read_batches(input);
  const auto totals = matrix_view(sums);
  ScoreColumns scores(solutions.size());
  for (Index b = 0; b < count_of(batches); ++b) {
    const Triangle triangle = read_triangle(triangles[b]);
    for (Index m = 0; m < count_of(batches[b].models); ++m) {
      const Index i = batches[b].members[m];
      scores.set(i, batches[b].models[m], triangle, read_solution(solutions[i]),
                 {totals(0, i), totals(1, i), totals(2, i)});
    }
  }
  return scores.to_list();
}
