# From a partition as it was read to the model set of its usable rows. This runs on the workers,
# except for `run_pass()`, which sends it there.

# `step(columns, plan, index, threads, ...)` sees each partition that has rows.
run_pass <- function(data, plan, title, step, arguments, fold, total, ...) {
  fold_partitions(
    data, title, run_step, function(total) c(list(plan = plan, step = step), arguments(total)),
    function(total, result, index) {
      check_unchanged(data, index, result$digest)
      if (is.null(result$value)) total else fold(total, result$value, index)
    }, total, ...
  )
}

# For results that are small enough to keep.
collect_pass <- function(data, plan, title, step, ...) {
  keep <- function(total, value, index) c(total, list(value))
  run_pass(data, plan, title, step, function(total) list(...), keep, list())
}

# `data$digests` is an environment that lasts for one analysis.
check_unchanged <- function(data, index, digest) {
  key <- as.character(index)
  if ((data$digests[[key]] %||% digest) != digest) {
    label <- data$labels[[index]]
    abort_bad_input(c(
      "Partition {.val {label}} changed between two passes over the data.",
      i = "{.arg read} must give the same rows each time: read from a snapshot, and draw no lots."
    ), partition = label)
  }
  assign(key, digest, data$digests)
}

run_step <- function(frame, index, threads, plan, step, ...) {
  if (nrow(frame) == 0L) return(list(digest = "no rows"))
  rlang::local_options(!!!plan$options)
  columns <- conform_columns(frame, plan)
  list(
    digest = cpp_fingerprint(columns, nrow(frame)),
    value = step(columns, plan, index = index, threads = threads, ...)
  )
}

conform_columns <- function(frame, plan) {
  wanted <- names(plan$prototype)
  absent <- setdiff(wanted, names(frame))
  if (length(absent)) abort_bad_input("It lacks the column{?s} {.var {absent}}.")
  extra <- setdiff(names(frame), plan$all_columns %||% names(frame))
  if (length(extra)) {
    abort_bad_input("It has the column{?s} {.var {extra}}, which the first partition lacks.")
  }
  check_unambiguous(wanted, frame)
  columns <- data_columns(unclass(frame)[wanted])
  Map(conform_column, columns, plan$prototype, wanted, wanted %in% plan$coded)
}

conform_column <- function(x, model, name, coded) {
  if (is_blank(x)) return(take_rows(model, rep(NA_integer_, NROW(x))))
  if (column_kind(x) != column_kind(model)) {
    abort_bad_input(
      "{.var {name}} holds {column_kind(x)} here, but {column_kind(model)} in an earlier partition."
    )
  }
  x <- match_storage(x, model)
  if (coded && !identical(levels(x), levels(model))) {
    abort_bad_input(c(
      "A term uses the codes of the factor {.var {name}}, whose levels differ between partitions.",
      i = "Give it the same levels everywhere, in {.arg read}."
    ))
  }
  x
}

column_kind <- function(x) {
  kind <- if (is.factor(x) || is.character(x)) {
    if (is.ordered(x)) "ordered categories" else "text"
  } else if (is.numeric(x)) {
    "numbers"
  } else {
    words <- c(setdiff(class(x), "AsIs"), attr(x, "units"), attr(x, "tzone"), "values")
    paste(words[nzchar(words)], collapse = " ")
  }
  if (NCOL(x) > 1L) paste(NCOL(x), "columns of", kind) else kind
}

# Readers guess types partition by partition, and factor() labels 100000L and 1e5 differently.
match_storage <- function(x, model) {
  if (is.character(model)) return(as.character(x))
  if (is.factor(model)) return(as.factor(x))
  if (typeof(x) != typeof(model) && is.numeric(x)) {
    is_whole <- function() all(x == trunc(x) & abs(x) <= .Machine$integer.max, na.rm = TRUE)
    if (is.integer(x) || is_whole()) storage.mode(x) <- typeof(model)
  }
  x
}

# Warnings would repeat for each partition and pass; the rows that they concern are reported.
evaluate_rows <- function(expr, columns) {
  if (is.name(expr)) return(columns[[as.character(expr)]])
  inputs <- columns[all.vars(expr)]
  # poly() reads a second variable of length one as its degree.
  if (NROW(inputs[[1L]]) == 1L) {
    return(take_rows(evaluate_rows(expr, lapply(inputs, take_rows, c(1L, 1L))), 1L))
  }
  tryCatch(suppressWarnings(eval(expr, inputs, baseenv())), error = function(cause) {
    # Splines refuse a column with no values.
    if (!any(stats::complete.cases(inputs))) return(rep(NA, NROW(inputs[[1L]])))
    abort_bad_input("Can't compute {.code {shorten(deparse1(expr), 60L)}}.", parent = cause)
  })
}

# The pool on the rows that are complete, and their numbers in the partition.
complete_pool <- function(columns, plan) {
  pool <- lapply(plan$expressions, function(expr) evaluate_rows(without_coding(expr), columns))
  rows <- seq_len(NROW(columns[[1L]]))
  if (plan$subset > 0L) {
    if (!is.logical(pool[[plan$subset]])) {
      abort_bad_input("With {.fn partitions}, {.arg subset} must be TRUE or FALSE for each row.")
    }
    rows <- which(pool[[plan$subset]])
    pool <- lapply(pool, take_rows, rows)
  }
  unsure <- which(!cpp_all_finite(pool, 1L) | vapply(pool, is.object, NA))
  pool[unsure] <- Map(clean_part, pool[unsure], plan$names[unsure], plan$roles[unsure])
  gaps <- Filter(function(j) anyNA(unclass(pool[[j]])), unsure)
  present <- lapply(pool[gaps], stats::complete.cases)
  missing <- replace(numeric(length(pool)), gaps, vapply(present, function(x) sum(!x), 0))
  offered <- length(rows)
  if (length(gaps)) {
    complete <- which(Reduce(`&`, present))
    pool <- lapply(pool, take_rows, complete)
    rows <- rows[complete]
  }
  list(pool = pool, rows = rows, unsure = unsure, missing = missing, offered = offered)
}

# Whether text is really numbers is judged later, on the labels of all partitions, unless they
# are too many to collect.
clean_part <- function(x, name, role) {
  if (role != "predictor" || !(is.character(x) || is.factor(x))) {
    return(clean_variable(x, name, role))
  }
  cleaned <- as.factor(clean_variable(x, paste0("factor(", name, ")"), role))
  count <- sum(tabulate(cleaned, nlevels(cleaned)) > 0L)
  if (count > max_columns()) {
    suppressMessages(clean_variable(x, name, role))
    abort_too_wide(name, count)
  }
  cleaned
}

# Drops the rows of weight zero, and checks all but the factors.
usable_pool <- function(part, plan) {
  weights <- plan$models[[1L]]$weights
  if (weights > 0L && any(part$pool[[weights]] == 0)) {
    kept <- which(part$pool[[weights]] != 0)
    part$pool <- lapply(part$pool, take_rows, kept)
    part$rows <- part$rows[kept]
  }
  if (length(part$rows) == 0L) return(part)
  part$pool[plan$roles == "unused"] <- list(NULL)
  is_ready <- plan$roles == "predictor" & !seq_along(part$pool) %in% part$unsure &
    !vapply(part$pool, is.logical, NA)
  for (j in which(!is_ready & plan$roles != "unused" & !vapply(part$pool, is.factor, NA))) {
    part$pool[[j]] <- check_variable(part$pool[[j]], plan$names[[j]], plan$roles[[j]])
  }
  part
}

factor_layout <- function(pool, plan) {
  lapply(seq_along(plan$roles), function(j) {
    x <- pool[[j]]
    if (plan$roles[[j]] == "predictor" && is.factor(x)) {
      list(levels = levels(x), class = "factor", contrasts = attr(x, "contrasts"))
    }
  })
}

# What the engine reads, with the levels of all partitions, and `rows`. NULL if no row is left.
partition_input <- function(columns, plan) {
  part <- usable_pool(complete_pool(columns, plan), plan)
  if (length(part$rows) == 0L) return(NULL)
  is_factor <- lengths(plan$layout) > 0L
  odd <- plan$names[is_factor != vapply(part$pool, is.factor, NA)]
  if (length(odd)) abort_bad_input("{.var {odd}} must be of the same type in every partition.")
  for (j in which(is_factor)) {
    x <- part$pool[[j]]
    codes <- match(levels(x), plan$layout[[j]]$levels)[x]
    if (anyNA(codes)) {
      abort_bad_input(c(
        "{.var {plan$names[[j]]}} has a new level, {.val {as.character(x[is.na(codes)][1L])}}.",
        i = "The partition may have changed between two passes over the data."
      ))
    }
    part$pool[[j]] <- `attributes<-`(codes, plan$layout[[j]])
  }
  c(engine_input(new_model_set(part$pool, plan$models)), list(rows = part$rows))
}
