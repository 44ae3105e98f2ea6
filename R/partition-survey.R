# The first pass. It counts the complete rows, finds the levels and draws the sample. It also takes
# each partition's triangles under that partition's own levels, which usually prove to be the
# levels of all, and so saves a pass.

# Returns the `data`, the `plan`, the `set` on the sample, and the `triangles` of all rows.
survey_partitions <- function(formulas, data, weights, subset) {
  data$digests <- new.env(parent = emptyenv())
  arguments <- lapply(list(weights, subset), function(x) if (!is.null(x)) rlang::quo_squash(x))
  wanted <- unlist(lapply(c(formulas, arguments), all.vars))
  prototype <- read_prototype(data, wanted)
  terms <- formula_terms(formulas, structure(prototype, class = "data.frame"))
  plan <- fix_bases(data, plan_partitions(terms, prototype, weights, subset, "." %in% wanted))

  found <- run_pass(
    data, plan, "Fitting", survey_step,
    function(total) c(total$sample[c("size", "cutoff")], least = total$width), add_survey,
    list(counts = 0, missing = 0, sample = new_sample(data$sample_size), width = -1)
  )
  report_missing(found, plan)
  set <- sample_set(data, plan, terms, found)
  plan$layout <- factor_layout(set$pool, plan)
  engine_input(set) # Refuses a design that is too wide before any more is read.
  if (!identical(found$layout, plan$layout)) found[c("triangles", "done")] <- list(NULL)
  triangles <- triangle_pass(data, plan, FALSE, found$triangles, setdiff(found$usable, found$done))
  list(data = data, plan = plan, set = set, triangles = triangles, usable = found$usable)
}

# On a worker. A partition with fewer than `least` levels is known to lack one.
survey_step <- function(columns, plan, index, threads, size, cutoff, least) {
  part <- complete_pool(columns, plan)
  result <- list(
    counts = c(offered = part$offered, complete = length(part$rows)), missing = part$missing
  )
  if (length(part$rows) == 0L) return(result)
  factors <- which(plan$roles == "predictor" & vapply(part$pool, is.factor, NA))
  labels <- stats::setNames(part$pool[factors], plan$names[factors])
  firsts <- first_of_each(labels)
  result$witnesses <- list(
    data = lapply(columns, take_rows, part$rows[firsts]),
    labels = lapply(labels, function(x) as.character(x[firsts]))
  )
  part <- usable_pool(part, plan)
  if (length(part$rows) == 0L) return(result)
  result$piece <- draw_piece(columns, part$rows, index, size, cutoff)

  counts <- vapply(part$pool[factors], function(x) sum(tabulate(x, nlevels(x)) > 0L), 0L)
  if (any(counts < 2L) || sum(counts) < least) return(result)
  part$pool[factors] <- Map(check_variable, part$pool[factors], plan$names[factors], "predictor")
  input <- engine_input(new_model_set(part$pool, plan$models))
  c(result, list(
    width = sum(counts), layout = factor_layout(part$pool, plan),
    triangles = cpp_partition_triangles(input, FALSE, threads)
  ))
}

# Rows among which every level of every variable occurs.
first_of_each <- function(labels) {
  sort(unique(as.integer(unlist(lapply(labels, function(x) which(!duplicated(unclass(x))))))))
}

add_survey <- function(total, result, index) {
  total$counts <- total$counts + result$counts
  total$missing <- total$missing + result$missing
  total$witnesses <- add_witnesses(total$witnesses, result$witnesses)
  if (is.null(result$piece)) return(total)
  total$usable <- c(total$usable, index)
  total$sample <- add_to_sample(total$sample, result$piece)
  if (is.null(result$triangles)) return(total)
  if (result$width > total$width) {
    total[c("width", "layout", "triangles", "done")] <- c(
      result[c("width", "layout", "triangles")], index
    )
  } else if (identical(result$layout, total$layout)) {
    total$triangles <- merge_triangles(total$triangles, result$triangles)
    total$done <- c(total$done, index)
  }
  total
}

# Witnesses are rows that show every level. Terms evaluated on them order and code their levels
# just as they would on all the rows.
add_witnesses <- function(known, new) {
  if (is.null(known) || is.null(new)) return(known %||% new)
  both <- bind_pieces(list(known, new))
  counts <- lengths(lapply(both$labels, unique))
  if (any(counts > max_columns())) abort_too_wide(names(which.max(counts)), max(counts))
  take_piece(both, first_of_each(both$labels))
}

report_missing <- function(found, plan) {
  if (!isTRUE(found$counts["offered"] > 0)) abort_bad_input("{.arg subset} leaves no rows.")
  dropped <- found$counts[["offered"]] - found$counts[["complete"]]
  counts <- paste0("`", plan$names, "` (", format_count(found$missing), ")")[found$missing > 0]
  cause <- paste0("Values are missing in ", toString(counts), ".")
  if (found$counts[["complete"]] == 0) {
    abort_bad_input(c("No row is complete in all the models.", x = "{cause}"))
  }
  if (is.null(found$usable)) abort_bad_input("Every weight is zero, so no row is left.")
  if (dropped == 0) return(invisible())
  offered <- format_count(found$counts[["offered"]])
  inform_text(c(
    paste("Dropped", format_count(dropped), "of", offered, "rows from every model."), cause
  ))
}

# The witnesses go through the checks with the sample, and then leave it.
sample_set <- function(data, plan, terms, found) {
  drawn <- sampled_rows(found$sample)
  columns <- bind_pieces(list(found$witnesses$data, drawn$data))
  count <- NROW(columns[[1L]])
  row_names <- unlist(by_row_blocks(length(drawn$row), function(k) {
    paste0(data$labels[drawn$partition[k]], ":", drawn$row[k])
  }))
  row_names <- c(rep(NA, count - length(row_names)), row_names)

  pool <- lapply(plan$expressions, evaluate_rows, columns)
  is_column <- vapply(plan$expressions, is.name, NA)
  raw <- stats::setNames(which(is_column), vapply(plan$expressions[is_column], as.character, ""))
  raw <- raw[names(raw) == plan$names[raw]]
  others <- setdiff(names(columns), names(raw))
  raw[others] <- length(pool) + seq_along(others)
  pool <- prepare_pool(
    c(pool, unname(columns[others]), list(row_names)), c(plan$names, others),
    c(plan$roles, rep("unused", length(others))), seq_along(pool)
  )$pool
  pool <- lapply(pool, take_rows, which(!is.na(pool[[length(pool)]])))

  variables <- list(
    is_column = is_column, columns = names(columns),
    raw = lapply(plan$expressions, function(expr) raw[all.vars(expr)])
  )
  rows <- list(names = length(pool), index = 0L, total = length(drawn$row))
  new_model_set(pool, Map(function(model, terms) {
    ids <- model$variables
    attr(terms, "predvars") <- as.call(c(quote(list), plan$expressions[ids]))
    model$rows <- rows
    formula_model(terms, ids, variables, model, call("fit_ols", formula = NULL))
  }, plan$models, terms))
}
